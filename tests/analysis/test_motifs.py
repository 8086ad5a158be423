from collections import Counter
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_motifs import (
    LEAST,
    family,
    intersections,
    naive_motifs,
    planted_rows,
    random_rows,
    scale,
    scale_rows,
)

from topiclattice.analysis.analyze import make_view
from topiclattice.analysis.columns import Columns
from topiclattice.analysis.motifs import find_motifs
from topiclattice.analysis.scales import is_motif
from topiclattice.analysis.view import Motif
from topiclattice.loader.contexts import read_context


def assert_as_defined(rows):
    intents = [tuple(sorted(intent)) for intent in intersections(rows)]
    for mode in ("all", "maximal"):
        found, incomplete = find_motifs(intents, mode)
        assert sorted(found) == sorted(naive_motifs(rows, mode))
        assert incomplete == []
        assert find_motifs(rows, mode)[0] == found


@settings(max_examples=120)
@given(random_rows())
def test_random_contexts_agree_with_the_definition(rows):
    assert_as_defined(rows)


@pytest.mark.parametrize("kind", LEAST)
@settings(max_examples=25)
@given(data=st.data())
def test_planted_motifs_are_found_and_all_else_agrees_with_the_definition(kind, data):
    rows, planted = data.draw(planted_rows(kind))
    assert any(m.type == kind and set(m.attributes) == planted for m in find_motifs(rows, "all")[0])
    assert_as_defined(rows)


@pytest.mark.parametrize("kind", LEAST)
@settings(max_examples=25)
@given(data=st.data())
def test_a_single_motif_is_recognised_in_its_order_only(kind, data):
    rows = data.draw(planted_rows(kind, width=5))[0] + data.draw(random_rows(5, most=1))
    columns = Columns(rows)
    for size in range(LEAST[kind], 6):
        for order in permutations(columns.extents, size):
            sets = family(rows, order) | ({frozenset()} if kind == "ordinal" else set())
            supported = any(set(order) <= set(row) for row in rows)
            expected = sets == scale(kind, order)
            assert is_motif(columns, Motif(kind, order, supported)) == expected
            assert is_motif(columns, Motif(kind, order, not supported)) == (expected and kind != "nominal")


@pytest.mark.parametrize("kind", LEAST)
def test_a_scale_of_seventy_attributes_is_one_maximal_motif(kind):
    order = tuple(range(0, 210, 3))
    found, incomplete = find_motifs(scale_rows(kind, order), "maximal")
    assert [m.attributes for m in found if m.type == kind] == [order]
    assert kind not in incomplete


def test_deep_searches_need_no_recursion():
    found, incomplete = find_motifs([(a,) for a in range(3000)], "maximal")
    assert (found, incomplete) == ([Motif("nominal", tuple(range(3000)), False)], [])


def test_no_rows_and_one_attribute_give_no_motif():
    assert find_motifs([], "all") == find_motifs([(), (0,)], "all") == ([], [])


def test_the_limit_marks_only_a_list_that_it_cut():
    rows = [(a,) for a in range(4)]  # 11 nominal sets
    assert find_motifs(rows, "all", limit=11)[1] == []
    found, incomplete = find_motifs(rows, "all", limit=10)
    assert (len(found), incomplete) == (10, ["nominal"])


def test_an_explosion_of_maximal_motifs_stops_at_the_limit_and_keeps_the_supported_ones():
    pairs = [(a, a + 1) for a in range(0, 200, 2)]  # 2 ** 100 maximal nominal sets
    rows = pairs + [(a,) for a in range(200)]
    found, incomplete = find_motifs(rows, "maximal", limit=300)
    assert (len(found), incomplete) == (300, ["nominal"])
    assert [m.attributes for m in found if m.supported] == pairs
    assert all(len(m.attributes) == 100 for m in found if not m.supported)


def test_large_motifs_end_the_list_sooner():
    rows = [(a, a + 1) for a in range(0, 200, 2)] + [(a,) for a in range(200)]
    found, incomplete = find_motifs(rows, "maximal")
    assert (sum(len(motif.attributes) for motif in found), incomplete) == (100_000, ["nominal"])


def test_a_search_that_runs_out_of_steps_is_marked_and_right_so_far(monkeypatch):
    rows = list(combinations(range(9), 3))
    whole = find_motifs(rows, "maximal")[0]
    monkeypatch.setattr("topiclattice.analysis.columns.LEAST_STEPS", 1000)
    monkeypatch.setattr("topiclattice.analysis.columns.STEPS_PER_RESULT", 0)
    found, incomplete = find_motifs(rows, "maximal")
    assert "contranominal" in incomplete
    assert set() < set(found) < set(whole)


def motifs_of(path, mode="maximal", core=(0, 0), min_support=0):
    view = make_view(read_context(path), core=core, min_support=min_support, motifs=mode)
    assert view.incomplete == []
    return [motif._replace(attributes=view.names(motif.attributes)) for motif in view.motifs]


@pytest.mark.parametrize(
    ("name", "mode", "counts"),
    [
        ("livingbeings_en", "all", [25, 24, 8, 4, 0]),
        ("livingbeings_en", "maximal", [16, 6, 8, 4, 0]),
        ("bodiesofwater_en", "all", [6, 4, 1, 1, 0]),
        ("bodiesofwater_en", "maximal", [6, 4, 1, 1, 0]),
        ("seasoningplanner_de", "all", [2305, 12, 3952, 2219, 614]),
        ("seasoningplanner_de", "maximal", [527, 12, 2549, 1288, 614]),
    ],
)
def test_motif_counts_of_public_contexts(data, name, mode, counts):
    found = Counter(motif.type for motif in motifs_of(data / "contexts" / f"{name}.cxt", mode))
    assert [found[kind] for kind in LEAST] == counts


def test_the_icebergs_of_the_paper(data):
    def shapes(name):
        found = motifs_of(data / "ssh21" / name, core=(2, 8), min_support=0.03)
        return Counter((motif.type, len(motif.attributes)) for motif in found)

    nejdl, recsys = shapes("nejdl.cxt"), shapes("recsys.cxt")
    assert nejdl["contranominal", 3] == 9
    assert {shape: n for shape, n in recsys.items() if shape[0] in ("contranominal", "ordinal")} == {
        ("ordinal", 2): 3
    }


def test_the_geometric_structure_of_figure_13(data):
    found = motifs_of(data / "ssh21" / "terms_from_figure13.cxt")
    triples = [motif.attributes for motif in found if motif.type == "contranominal"]
    assert [len(triple) for triple in triples] == [3] * 8
    most = Counter(name for triple in triples for name in triple).most_common(2)
    assert most == [("Semantic Web", 5), ("Matrix Methods", 4)]
    assert Counter(len(m.attributes) for m in found if m.type == "crown") == {4: 5, 5: 3, 6: 3, 7: 1}
