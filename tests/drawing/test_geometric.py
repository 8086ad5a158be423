import math
import re
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely
from drawing_quality import blemishes, chained_in, crossings, faults, parts_of
from drawing_views import motif_of, random_view, table_view

from topiclattice.analysis.analyze import make_view, zoom
from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.drawing.geometric import geometric_drawing
from topiclattice.loader.contexts import read_context


def drawn(view, **options):
    parts = parts_of(geometric_drawing(view, **options).svg())
    assert not faults(parts, chained_in(view))
    return parts


def by_letters(view, parts):
    return {"".join(sorted(view.names(part.ids))): part for part in parts}


def legend(parts):
    return " ".join(parts["legend"][0].lines)


def test_nominal_an_edge_joins_each_pair_that_shares_objects_and_names_them():
    view = table_view("a b c abc d")
    parts = drawn(view)
    nodes, edges, labels = (by_letters(view, parts[kind]) for kind in ("topic", "edge", "witness"))
    assert {pair: label.lines for pair, label in labels.items()} == {p: ["abc"] for p in ("ab", "ac", "bc")}
    assert edges.keys() == labels.keys()
    for pair, edge in edges.items():
        assert all(edge.shape.intersects(part.shape) for part in (labels[pair], *map(nodes.get, pair)))
    assert not parts["contranominal"]


def test_nominal_no_edge_is_drawn_without_a_shared_object():
    parts = drawn(table_view("a b c"))
    assert (len(parts["topic"]), len(parts["edge"])) == (3, 0)


def test_the_legend_gives_what_a_lone_topic_really_shares():
    assert "Shares no objects with" in legend(drawn(table_view("a b")))
    parts = drawn(table_view("a a a b b b ab", min_support=0.3))
    assert not parts["edge"]
    assert "Shares at most 1 object with" in legend(parts)


def test_documents_are_counted_and_not_named():
    [label] = drawn(table_view("a b ab ab ab", noun="documents"))["witness"]
    assert label.lines == ["3"]


@pytest.mark.parametrize("letters", ["abc", "abcd", "abcde"])
def test_contranominal_a_filled_polygon_has_a_corner_at_each_topic(letters):
    view = table_view(" ".join(map("".join, combinations(letters, len(letters) - 1))))
    parts = drawn(view)
    [polygon] = parts["contranominal"]
    centres = shapely.MultiPoint([node.shape.centroid for node in parts["topic"]]).convex_hull
    assert len(centres.exterior.coords) == len(letters) + 1
    assert polygon.shape.hausdorff_distance(centres) < 1
    assert len(parts["witness"]) == math.comb(len(letters), 2)


def test_polygons_that_must_overlap_are_hollowed_and_the_others_stay_whole():
    view = table_view("ab ac ad bc bd cd de df ef")
    parts = drawn(view)
    polygons = by_letters(view, parts["contranominal"])
    assert all(polygon.shape.is_valid for polygon in polygons.values())
    whole = {
        key for key, polygon in polygons.items() if polygon.shape.area > 0.9 * polygon.shape.convex_hull.area
    }
    assert (len(polygons), whole) == (5, {"def"})
    assert not blemishes(parts)


@pytest.mark.parametrize("order", ["adbc", "aebfcd", "agbfcedh"])
def test_crown_a_coloured_cycle_looks_like_a_ring(order):
    view = table_view(" ".join(map("".join, pairwise(order + order[0]))))
    parts = drawn(view)
    assert [edge.classes for edge in parts["edge"]] == [["edge", "crown"]] * len(order)
    ring = shapely.MultiLineString([edge.shape for edge in parts["edge"]])
    radii = np.hypot(*(shapely.get_coordinates(ring) - ring.centroid.coords[0]).T)
    assert radii.min() > 0.85 * radii.max()
    assert crossings(parts) == 0


def test_ordinal_a_node_lies_over_the_next_lower_one_and_notes_its_own_objects():
    view = table_view("a ab abc abcd -")
    parts = drawn(view)
    nodes = by_letters(view, parts["topic"])
    overlapping = {a + b for a, b in combinations("abcd", 2) if nodes[a].shape.intersects(nodes[b].shape)}
    assert overlapping == {"ab", "bc", "cd"}
    assert list(nodes) == list("dcba")  # what is drawn later lies on top
    notes = {letter: note.lines for letter, note in by_letters(view, parts["note"]).items()}
    assert notes == {"a": ["a"], "b": ["ab"], "c": ["abc"], "d": ["abcd"]}


def test_interordinal_an_enclosure_holds_the_topics_with_each_ranking_on_its_own_side():
    view = table_view("a ab abc abcd bcd cd d e")
    parts = drawn(view)
    [enclosure], nodes = parts["interordinal"], by_letters(view, parts["topic"])
    assert {letter for letter, node in nodes.items() if enclosure.shape.covers(node.shape)} == set("abcd")
    assert enclosure.shape.disjoint(nodes["e"].shape)
    first, last = nodes["a"].shape.centroid, nodes["d"].shape.centroid
    sides = {True: set(), False: set()}
    for note in parts["note"]:
        sides[shapely.LinearRing([first, last, note.shape.centroid]).is_ccw].update(note.lines)
    assert sorted(map(sorted, sides.values())) == [["a", "ab", "abc", "abcd"], ["abcd", "bcd", "cd", "d"]]


@pytest.mark.parametrize("seed", range(8))
def test_random_views_show_every_polygon_with_nothing_overlapping(seed):
    view = random_view(seed)
    polygons = {frozenset(polygon.ids) for polygon in drawn(view, seed=seed)["contranominal"]}
    assert polygons == {frozenset(m.attributes) for m in view.motifs if m.type == "contranominal"}


@pytest.mark.parametrize("seed", [0, 1])
def test_the_papers_figure_13_has_full_names_and_eight_clear_triangles(data, seed):
    context = read_context(data / "ssh21" / "terms_from_figure13.cxt")
    view = make_view(context, core=(0, 0), min_support=0, noun="terms")
    parts = drawn(view, seed=seed)
    assert sorted(" ".join(node.lines) for node in parts["topic"]) == sorted(context.attributes)
    triangles = parts["contranominal"]
    corners = Counter(name for triangle in triangles for name in view.names(triangle.ids))
    assert (len(triangles), corners["Semantic Web"], corners["Matrix Methods"]) == (8, 5, 4)
    assert all(a.shape.intersection(b.shape).area < 1 for a, b in combinations(triangles, 2))
    assert not blemishes(parts)


def test_a_seed_fixes_the_drawing():
    view = table_view("ab bc ac cd de")
    first, again, other = (geometric_drawing(view, seed=seed).svg() for seed in (1, 1, 2))
    assert first == again != other


def test_a_highlighted_crown_is_the_only_ring():
    view = table_view("ab bc cd da de ef fg gh hd")
    crown = next(m for m in view.motifs if m.type == "crown" and len(m.attributes) == 4)
    parts = drawn(view, highlight=crown)
    nodes, edges = by_letters(view, parts["topic"]), by_letters(view, parts["edge"])
    assert {letter for letter, node in nodes.items() if "marked" in node.classes} == set("abcd")
    assert {pair for pair, edge in edges.items() if "crown" in edge.classes} == {"ab", "bc", "cd", "ad"}
    assert "1 of 2 crowns" in legend(parts)


def test_a_highlighted_polygon_alone_keeps_a_colour():
    view = table_view("ab bc ac cd de ce ef fg eg")
    markup = geometric_drawing(view, highlight=motif_of(view, "contranominal")).svg()
    fills = Counter(re.findall(r'<path [^>]*fill="(#\w+)"[^>]*class="contranominal"', markup))
    assert sorted(fills.values()) == [1, 2]


def test_a_zoom_names_its_topic_in_the_legend_and_not_in_a_node():
    view = zoom(table_view("abz bcz acz a", noun="terms"), "z")
    parts = drawn(view)
    assert set(by_letters(view, parts["topic"])) == set("abc")
    assert "Only the terms of z" in legend(parts)


def test_too_many_edges_name_the_option_that_reduces_them():
    view = table_view(" ".join(map("".join, combinations("abcdefghijklmnopqr", 2))), motifs="none")
    with pytest.raises(TopicLatticeError, match=r"153 pairs .* too many .* --min-support"):
        geometric_drawing(view)


def test_one_topic_is_one_node():
    [node] = drawn(table_view("a a"))["topic"]
    assert node.lines == ["a"]


def test_an_empty_view_says_why_it_is_empty():
    with pytest.warns(TopicLatticeWarning):
        view = table_view("a b", core=(2, 8), noun="documents")
    parts = drawn(view)
    assert not parts["topic"]
    assert "--core" in legend(parts)
