from itertools import combinations
from math import comb

import naive_fca as naive
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive_fca import context_of, tables

from topiclattice.analysis import width as width_module
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.lattice import concept_lattice, distinct_rows, unpack, weighted_lattice
from topiclattice.analysis.ratios import least_size
from topiclattice.analysis.width import width
from topiclattice.loader.contexts import read_context

supports = st.sampled_from(["0", "0", "0.01", "0.1", "0.25", "0.5", "1"])


def check(lattice, table, min_support="0"):
    intents = [frozenset(intent) for intent in unpack(lattice.intents)]
    expected = naive.concepts(table, min_support)
    assert len(lattice) == len(expected)
    assert dict(zip(intents, lattice.sizes.tolist(), strict=True)) == expected
    covers = [(intents[lower], intents[upper]) for lower, upper in lattice.covers]
    assert len(covers) == len(set(covers))
    assert set(covers) == naive.covers(expected)
    assert (np.diff(lattice.sizes) <= 0).all()


@given(st.one_of(tables(), tables(7, 200), tables(1500, 7)), supports)
def test_concepts_and_covers_equal_brute_force(table, min_support):
    check(concept_lattice(context_of(table), float(min_support)), table, min_support)


@pytest.mark.parametrize("attributes", [63, 64, 65, 127, 128, 129, 200])
@pytest.mark.parametrize("min_support", ["0", "0.004"])
def test_sparse_contexts_around_word_boundaries(attributes, min_support):
    table = np.random.default_rng(attributes).random((700, attributes)) < 2 / attributes
    table[:3, -1] = True
    check(concept_lattice(context_of(table), float(min_support)), table, min_support)


def test_a_concept_may_have_more_lower_covers_than_there_are_objects():
    """Each attribute is 6 of 13 objects, so the extents are all smaller sets, and the whole."""
    table = np.array([np.isin(range(13), chosen) for chosen in combinations(range(13), 6)]).T
    lattice = concept_lattice(context_of(table))
    assert len(lattice) == 1 + sum(comb(13, size) for size in range(7))
    assert len(lattice.covers) == comb(13, 6) + sum(size * comb(13, size) for size in range(7))
    with pytest.raises(TopicLatticeError, match="more than 50 concepts"):
        concept_lattice(context_of(table), max_concepts=50)


def test_a_long_chain():
    lattice = concept_lattice(context_of(np.tri(1500)))
    assert lattice.sizes.tolist() == list(range(1500, 0, -1))
    assert lattice.intent(1499) == tuple(range(1500))
    assert width(len(lattice), lattice.covers) == 1


@given(tables(200, 9), supports)
def test_an_iceberg_is_a_prefix_of_the_lattice_in_any_order_of_objects(table, min_support):
    whole = concept_lattice(context_of(table))
    iceberg = concept_lattice(context_of(np.asfortranarray(table[::-1])), float(min_support))
    assert np.array_equal(iceberg.intents, whole.intents[: len(iceberg)])


@given(tables(), st.integers(0, 99))
def test_weights_stand_for_repeated_or_absent_rows(table, seed):
    rows, _, inverse = distinct_rows(table)
    times = np.random.default_rng(seed).integers(0, 3, len(table))
    weights = np.bincount(inverse.repeat(times), minlength=len(rows))
    check(weighted_lattice(rows, weights, table.shape[1]), table.repeat(times, axis=0))


@pytest.mark.parametrize(
    ("support", "objects", "size"),
    [(0.03, 100, 3), (0.07, 100, 7), (0.03, 101, 4), (5 / 6, 6, 5), (1e-12, 5, 1), (np.float32(0.1), 10, 1)],
)
def test_ratios_are_exact(support, objects, size):
    assert least_size(support, objects) == size


@pytest.mark.parametrize("support", [-0.1, 3, float("nan")])
def test_a_support_is_a_share(support):
    with pytest.raises(TopicLatticeError, match="--min-support"):
        concept_lattice(context_of([[1]]), support)


def test_a_huge_lattice_is_refused_but_not_its_iceberg():
    context = context_of(~np.eye(40, dtype=bool))
    with pytest.raises(TopicLatticeError, match=r"2,000,000 concepts.*--min-support"):
        concept_lattice(context)
    assert len(concept_lattice(context, 0.95)) == 1 + 40 + 780


def test_the_limit_counts_every_concept():
    context = context_of(~np.eye(10, dtype=bool))
    assert len(concept_lattice(context, max_concepts=1024)) == 1024
    with pytest.raises(TopicLatticeError, match="more than 1,023 concepts"):
        concept_lattice(context, max_concepts=1023)


@pytest.mark.parametrize(
    ("name", "concepts", "covers"),
    [
        ("contexts/livingbeings_en.cxt", 19, 32),
        ("contexts/bodiesofwater_en.cxt", 12, 18),
        ("contexts/seasoningplanner_de.cxt", 532, 1593),
        ("contexts/music_en.cxt", 163, None),
        ("contexts/driveconcepts_de.cxt", 24, None),
        ("contexts/Diagnosis.ctx", 88, None),
        ("contexts/crlf_10x100.cxt", 129, None),
        ("contexts/bob-ross.cxt", 3463, None),
        ("contexts/mushroom.dat.gz", 238_710, 1_370_991),
        ("ssh21/terms_from_figure13.cxt", 51, None),
    ],
)
def test_published_counts(data, name, concepts, covers):
    lattice = concept_lattice(read_context(data / name))
    assert len(lattice) == concepts
    assert covers in (None, len(lattice.covers))


@given(tables(14, 9), supports)
def test_width_equals_a_matching_on_the_whole_order(table, min_support):
    lattice = concept_lattice(context_of(table), float(min_support))
    intents = [frozenset(intent) for intent in unpack(lattice.intents)]
    graph = nx.Graph(((0, upper), (1, lower)) for upper in intents for lower in intents if upper < lower)
    matching = nx.bipartite.maximum_matching(graph, [node for node in graph if node[0]])
    assert width(len(lattice), lattice.covers) == len(lattice) - len(matching) // 2


def test_width_of_a_boolean_lattice_is_its_middle_layer():
    lattice = concept_lattice(context_of(~np.eye(14, dtype=bool)))
    assert width(len(lattice), lattice.covers) == 3432


def test_width_is_unknown_past_its_limit(monkeypatch):
    lattice = concept_lattice(context_of(~np.eye(8, dtype=bool)))
    monkeypatch.setattr(width_module, "MAX_STEPS", 2000)
    assert width(len(lattice), lattice.covers) is None
