"""What is derived from motifs: witnesses, cycles, near motifs, the covering and the sentences."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_motifs import LEAST, family, naive_view, order_of, planted_rows, random_rows, scale_rows, subsets

from topiclattice.analysis.covering import covering
from topiclattice.analysis.cycles import cycles
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.explanation import describe_motifs, explain
from topiclattice.analysis.motifs import find_motifs
from topiclattice.analysis.near_motifs import near_motifs
from topiclattice.analysis.view import Motif, Parameters, Pattern
from topiclattice.analysis.witnesses import Evidence

any_rows = st.one_of(random_rows(6), *(planted_rows(kind, 6).map(lambda drawn: drawn[0]) for kind in LEAST))


def view_of(rows, min_size=1, mode="maximal", **fields):
    view = naive_view(rows, min_size=min_size, **fields)
    return replace(view, motifs=find_motifs(view.motif_rows(), mode)[0])


def holding(rows, attributes):
    return [row for row in rows if set(attributes) <= set(row)]


@given(any_rows.filter(len), st.integers(1, 2))
def test_witnesses_are_the_objects_that_make_each_part_of_a_motif(rows, min_size):
    view = view_of(rows, min_size, "all")
    evidence = Evidence(view)
    for motif in view.motifs:
        sets, witnesses = family(view.motif_rows(), motif.attributes), evidence.witnesses(motif)
        assert family([w.attributes for w in witnesses], motif.attributes) | {frozenset()} == sets | {
            frozenset()
        }
        assert (witnesses[-1].attributes == motif.attributes) == motif.supported
        for part, size, examples in witnesses:
            larger = min((s for s in sets if s > set(part)), key=len, default={-1})
            behind = {
                f"d{i}" for i, row in enumerate(rows) if set(part) <= set(row) and not larger <= set(row)
            }
            assert size == len(behind) > 0
            assert len(examples) == min(size, 3)
            assert set(examples) <= behind


@settings(max_examples=150)
@given(any_rows.filter(len), st.integers(0, 20), st.integers(1, 2))
def test_near_motifs_are_those_that_one_more_row_completes(rows, dropped, min_size):
    rows = rows[:dropped] + rows[dropped + 1 :] + [()]
    view = view_of(rows, min_size)
    intents, expected = view.motif_rows(), set()
    for subset in subsets(intents):
        sets = family(intents, subset)
        for row in subsets([subset]):
            if frozenset(row) not in sets and len(row) in (2, len(subset) - 1):
                for kind in ("contranominal", "crown"):
                    if order_of(kind, family([*sets, row], subset), subset):
                        supported = bool(holding(intents, subset))
                        size = len(holding(rows, row)) - supported * len(holding(rows, subset))
                        expected.add((kind, subset, supported, row, size))
    found, incomplete = near_motifs(view)
    assert sorted(n._replace(attributes=tuple(sorted(n.attributes))) for n in found) == sorted(expected)
    assert [n.size for n in found] == sorted((n.size for n in found), reverse=True)
    assert incomplete == []


def test_a_near_crown_is_a_path_with_the_real_count_of_its_ends():
    view = view_of([(0, 2), (1, 2), (1, 3)] * 2 + [(0, 3)], min_size=2)
    assert near_motifs(view)[0][0] == ("crown", (0, 2, 1, 3), False, (0, 3), 1)
    assert near_motifs(view, limit=1)[1] == ["contranominal"]


@given(any_rows, st.integers(3, 7))
def test_cycles_are_the_closed_walks_each_once(rows, max_length):
    expected = [
        walk
        for length in range(3, max_length + 1)
        for walk in permutations(range(6), length)
        if walk[0] == min(walk) and walk[1] < walk[-1]
        if all(holding(rows, (walk[i - 1], walk[i])) for i in range(length))
    ]
    assert cycles(view_of(rows), max_length) == (expected, True)


def test_the_empty_bottom_makes_no_cycle():
    view = view_of([(0,), (1,), (2,)])
    assert cycles(replace(view, intents=[*view.intents, (0, 1, 2)], sizes=[*view.sizes, 0]), 3) == ([], True)


def test_too_many_cycles_are_cut_and_too_short_ones_refused():
    view = view_of([tuple(range(30))])
    found, complete = cycles(view, 30)
    assert (len(found), complete) == (10_000, False)
    assert sum(len(cycle) == 3 for cycle in found) == 30 * 29 * 28 // 6
    with pytest.raises(TopicLatticeError, match="3 or more"):
        cycles(view, 2)


@given(any_rows.filter(len), st.booleans())
def test_each_pick_of_the_covering_is_maximal_and_accounts_for_most(rows, with_bottom):
    view = view_of(rows, mode="all")
    everything = tuple(range(len(view.attributes)))
    if with_bottom and everything not in view.intents:
        view = replace(view, intents=[*view.intents, everything], sizes=[*view.sizes, 0])
    closures = [
        {
            view.intents.index(min(holding(view.intents, part), key=len))
            for part in family(rows, motif.attributes)
            if holding(view.intents, part)
        }
        for motif in view.motifs
    ]
    covered = set()
    for motif, concepts in covering(view):
        assert set(concepts) == closures[motif] - covered
        assert len(concepts) == max(len(other - covered) for other in closures) > 0
        assert view.motifs[motif] in find_motifs(rows, "maximal")[0]
        covered |= set(concepts)
    assert covered == set().union(*closures)


@pytest.mark.parametrize(
    ("rows", "kind", "sentence"),
    [
        (
            scale_rows("contranominal", range(3)) * 3 + [(0, 1, 2), (0, 1)],
            "contranominal",
            '"T0", "T1" and "T2" combine freely: any two of them share 4 to 5 documents, '
            "and 1 document has all 3.",
        ),
        (
            scale_rows("crown", (0, 2, 1, 3)) * 2 + [(0, 1)],
            "crown",
            '"T0", "T2", "T1" and "T3" form a ring in this order: neighbours share 2 documents, '
            "and any other two at most 1 document.",
        ),
        (
            [(0,), (1,), (1,), (2,)] * 2 + [(0, 2)],
            "nominal",
            '"T1", "T0" and "T2" keep apart: any two of them share at most 1 document.',
        ),
        (
            [(0,), (1,), (2,), (0, 1, 2)] * 2,
            "nominal",
            '"T0", "T1" and "T2" meet all at once or hardly at all: any two of them share no document '
            "beyond the 2 with all of them.",
        ),
        (
            scale_rows("interordinal", range(3)) * 2 + [(0, 2)],
            "interordinal",
            '"T1" links "T0" (2 documents shared) with "T2" (2); those two share 1 document.',
        ),
        (
            scale_rows("ordinal", range(3)) * 2,
            "ordinal",
            '"T2" (2 documents) lies within "T1" (4), which lies within "T0" (6).',
        ),
    ],
)
def test_sentences_give_the_real_count_of_what_the_iceberg_hides(rows, kind, sentence):
    view = view_of(rows, min_size=2)
    assert view.motifs[next(covering(view)).motif].type == kind
    assert explain(view)[1] == sentence


def test_a_chain_names_its_exceptions_outside_the_core():
    view = naive_view([(0, 1), (0, 1), (0, 2)], [Motif("ordinal", (0, 1), True)])
    view = replace(view, parameters=Parameters(core=(2, 1)), patterns=[*view.patterns, Pattern((1,), 7, ())])
    assert explain(view)[:2] == [
        'Among the view\'s 3 documents, the most frequent topics are "T0" (3), "T1" (2) and "T2" (1).',
        '"T1" (2 documents) lies within "T0" (3), but for 7 documents outside the view.',
    ]


def test_an_incomplete_list_is_marked_in_the_json_and_the_sentences():
    described = describe_motifs(view_of([(0,), (1,)], incomplete=["crown"]))
    assert described["incomplete"] == ["crown"]
    assert "crown motifs is incomplete" in described["explanation"][-1]


@given(any_rows, st.sampled_from(["documents", "terms", "objects"]))
def test_any_view_is_described_in_plain_json(rows, noun):
    view = view_of(rows, noun=noun)
    described = describe_motifs(view)
    assert json.loads(json.dumps(described)) == described
    assert described["explanation"] == explain(view)
    assert [(m["type"], m["attributes"], m["together"]) for m in described["motifs"]] == [
        (m.type, [f"T{a}" for a in m.attributes], len(holding(rows, m.attributes))) for m in view.motifs
    ]


def test_explaining_loads_no_numerical_library():
    script = "import sys, topiclattice.analysis.explanation; print({'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
