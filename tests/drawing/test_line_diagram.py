from itertools import combinations

import numpy as np
import pytest
from drawing_quality import crossings, faults, parts_of
from drawing_views import motif_of, random_view, table_view

from topiclattice.analysis.analyze import make_view
from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.view import Motif
from topiclattice.drawing.line_diagram import line_diagram, period_diagrams
from topiclattice.loader.contexts import read_context


def drawn(view, **options):
    return parts_of(line_diagram(view, **options).svg())


def cards(view, parts):
    """Each concept's card, by the letters of its intent."""
    return {"".join(view.names(view.intents[card.ids[0]])): card for card in parts["concept"]}


def marked(parts, kind):
    return [part for part in parts[kind] if "marked" in part.classes]


def assert_sound(view, parts):
    """The nonempty concepts and their covers are all there, each cover running down from card to card."""
    shapes = {card.ids[0]: card.shape for card in parts["concept"]}
    assert sorted(shapes) == [concept for concept, size in enumerate(view.sizes) if size]
    assert sorted(edge.ids for edge in parts["cover"]) == [c for c in view.covers if view.sizes[c[0]]]
    for edge in parts["cover"]:
        lower, upper = edge.ids
        start, end = edge.shape.boundary.geoms
        assert start.distance(shapes[upper]) < 0.1 > end.distance(shapes[lower])
        assert np.diff(edge.shape.xy[1]).min() >= 0
    assert not faults(parts)


@pytest.mark.parametrize("seed", range(8))
def test_random_views_are_drawn_whole_with_nothing_overlapping(seed):
    view = random_view(seed)
    assert_sound(view, drawn(view, seed=seed))


@pytest.mark.parametrize("name", ["nejdl", "recsys", "neurips"])
def test_the_papers_icebergs_are_drawn_whole_with_nothing_overlapping(data, name):
    view = make_view(read_context(data / "ssh21" / f"{name}.cxt"), core=(2, 8), min_support=0.03)
    assert_sound(view, drawn(view))


def test_a_topic_is_named_once_at_its_highest_concept_above_the_size():
    view = table_view("a a ab abc d", noun="documents")
    shown = cards(view, drawn(view))
    lines = {intent: card.lines for intent, card in shown.items()}
    assert lines == {
        "": ["5 documents"],
        "a": ["a", "4"],
        "ab": ["b", "2"],
        "abc": ["c", "1"],
        "d": ["d", "1"],
    }
    name, size = shown["ab"].boxes
    assert name.centroid.y < size.centroid.y


def test_topics_with_the_same_documents_share_a_card():
    view = table_view("ab c", noun="documents")
    assert cards(view, drawn(view))["ab"].lines == ["•\xa0a", "•\xa0b", "1"]


def test_the_objects_of_a_small_table_are_named_at_their_lowest_concept():
    view = table_view("a b ab")
    assert cards(view, drawn(view))["ab"].lines == ["1", "ab"]


def test_the_bottom_is_drawn_only_where_it_has_objects():
    empty, filled = table_view("a b"), table_view("a b ab")
    assert len(empty.intents) == len(filled.intents) == 4
    assert (len(drawn(empty)["concept"]), len(drawn(filled)["concept"])) == (3, 4)


def test_topics_below_the_minimum_support_are_named_in_the_legend():
    [legend] = drawn(table_view("a a a b b c", min_support=0.3))["legend"]
    assert legend.lines == ["Below the minimum support, and not drawn: c"]


def test_a_fence_has_no_crossing_in_whatever_order_its_topics_come():
    assert crossings(drawn(table_view("ae eb bg gc cf fd a b c d e f g"))) == 0


def test_a_seed_fixes_the_drawing():
    view = random_view(3)
    first, again, other = (line_diagram(view, seed=seed).svg() for seed in (1, 1, 2))
    assert first == again != other


def test_a_highlight_colours_the_motifs_concepts_and_covers_alone():
    view = table_view("ab bc cd da ae e")
    parts = drawn(view, highlight=motif_of(view, "crown"))
    plain = {intent for intent, card in cards(view, parts).items() if "marked" not in card.classes}
    assert plain == {"e", "ae"}
    assert len(marked(parts, "cover")) == 4 + 8
    assert "crown" in parts["legend"][0].lines[0]
    assert_sound(view, parts)


@pytest.mark.parametrize("seed", range(5))
def test_a_contranominal_triple_is_a_tulip(seed):
    """The two outer topics meet below the other pairs, so no edge of the motif crosses another."""
    view = table_view("ab bc ac ad be cf d e f")
    parts = drawn(view, highlight=motif_of(view, "contranominal"), seed=seed)
    centres = {intent: card.shape.centroid for intent, card in cards(view, parts).items()}
    left, _, right = sorted("abc", key=lambda topic: centres[topic].x)
    assert max(["ab", "bc", "ac"], key=lambda pair: centres[pair].y) == "".join(sorted(left + right))
    assert crossings(parts | {"cover": marked(parts, "cover")}) == 0


def test_a_motif_of_another_view_is_refused():
    with pytest.raises(TopicLatticeError, match="not of this view"):
        line_diagram(table_view("a b"), highlight=Motif("nominal", (0, 7), False))


@pytest.fixture(scope="module")
def periods():
    """In the first period b comes only with a, and c not at all."""
    years = np.array([1990, 1990, 2000, 2000, 2000, 2000.0])
    view = table_view("a ab a b c ab", years=years, periods=[(1990, 1999), (2000, 2000)], noun="documents")
    parts = parts_of(period_diagrams(view).svg())
    half = len(parts["concept"]) // 2
    return parts, [cards(view, {"concept": parts["concept"][at : at + half]}) for at in (0, half)]


def test_periods_repeat_one_layout_side_by_side(periods):
    parts, (early, late) = periods
    shifts = np.array([np.subtract(late[key].shape.bounds, early[key].shape.bounds) for key in early])
    assert np.allclose(shifts, [shifts[0, 0], 0] * 2)
    assert [panel.lines[0] for panel in parts["period"]] == ["1990–1999 · 2 documents", "2000 · 4 documents"]
    assert not faults(parts)


def test_periods_give_supports_and_mark_empty_and_unclosed_concepts(periods):
    _, (early, late) = periods
    assert {intent: (card.lines[-1], card.classes[1]) for intent, card in early.items()} == {
        "": ("100%", "open"),
        "a": ("100%", "plain"),
        "b": ("50%", "open"),
        "c": ("0%", "faded"),
        "ab": ("50%", "plain"),
    }
    assert {card.classes[1] for card in late.values()} == {"plain"}


def test_periods_must_be_there_to_be_drawn():
    with pytest.raises(TopicLatticeError, match="--periods"):
        period_diagrams(table_view("a b"))


@pytest.mark.parametrize(("noun", "option"), [("documents", "--min-support"), ("terms", "--top")])
def test_a_lattice_too_large_to_read_names_the_option_that_reduces_it(noun, option):
    view = table_view(" ".join(map("".join, combinations("abcdefgh", 7))), noun=noun, motifs="none")
    with pytest.raises(TopicLatticeError, match=f"255 concepts are too many .*150.* {option}"):
        line_diagram(view)


def test_one_topic_is_one_card():
    [card] = drawn(table_view("a a", noun="documents"))["concept"]
    assert card.lines == ["a", "2 documents"]


def test_an_empty_view_says_why_it_is_empty():
    with pytest.warns(TopicLatticeWarning):
        view = table_view("a b", core=(2, 8), noun="documents")
    parts = drawn(view)
    assert "--core" in " ".join(parts["legend"][0].lines)
    assert not faults(parts)
