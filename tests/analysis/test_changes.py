import json
from collections import Counter

import naive_fca as naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive_fca import context_of, tables

from topiclattice.analysis.analyze import make_view
from topiclattice.analysis.changes import structure_changes, topic_spans
from topiclattice.analysis.errors import TopicLatticeError

pytestmark = pytest.mark.filterwarnings("ignore::topiclattice.analysis.errors.TopicLatticeWarning")

KINDS = ("concepts", "motifs", "rules")


def view_of(table, min_support=0):
    return make_view(context_of(table), core=(0, 1), min_support=min_support)


def merged(table, mapping):
    return table @ np.eye(max(mapping, default=0) + 1, dtype=bool)[mapping]


def topics(names):
    return [int(name[1:]) for name in names]


def ring(size):
    return np.eye(size, dtype=bool) | np.roll(np.eye(size, dtype=bool), 1, axis=1)


def spellings(entry, mapping):
    """Every way to write a finding in merged topics."""
    image = {
        key: [mapping[t] for t in topics(names)] for key, names in entry.items() if isinstance(names, list)
    }
    if "intent" in image:
        return [set(image["intent"])]
    if "premise" in image:
        return [(set(image["premise"]), set(image["conclusion"]) - set(image["premise"]))]
    kind, order = entry["type"], image["attributes"]
    order = [t for at, t in enumerate(order) if t != order[at - 1] or (not at and kind != "crown")]
    turns = [order[at:] + order[:at] for at in range(len(order))]
    orders = {
        "ordinal": [order],
        "interordinal": [order, order[::-1]],
        "crown": turns + [turn[::-1] for turn in turns],
    }.get(kind, [set(image["attributes"])])
    return [(kind, entry["supported"], order) for order in orders]


@given(tables(14, 8), st.integers(0, 999), st.sampled_from([0, 0.2]))
def test_changes_equal_a_comparison_of_all_pairs(table, seed, support):
    rng = np.random.default_rng(seed)
    mapping = np.minimum(rng.permutation(table.shape[1]), max(table.shape[1] - 2, 0)).tolist()
    later = merged(table, mapping)
    later = np.vstack([later, rng.random((2, later.shape[1])) < 0.3])
    before, after = view_of(table, support), view_of(later, support)
    changes = structure_changes(before, after, mapping)
    assert json.loads(json.dumps(changes)) == changes

    for kind in KINDS:
        listed = [(fate, change) for fate, group in changes[kind].items() for change in group]
        old = [entry for _, change in listed for entry in change["before"]]
        new = [change["after"] for _, change in listed if change["after"]]
        for view, entries in ((before, old), (after, new)):
            count = len(view.motif_rows() if kind == "concepts" else getattr(view, kind))
            assert len({entry["name"] for entry in entries}) == len(entries) == count
        for fate, change in listed:
            if change["after"]:
                wanted = spellings(change["after"], range(9))[0]
                assert change["before"] == [entry for entry in old if wanted in spellings(entry, mapping)]
                assert fate == {0: "appeared", 1: "stayed"}.get(len(change["before"]), "fused")
            else:
                assert fate == "vanished"

    for group in changes["concepts"].values():
        for change in group:
            for entry in change["before"]:
                assert entry["size"] == naive.size(table, topics(entry["intent"]))
    for change in changes["concepts"]["vanished"]:
        [image] = spellings(change["before"][0], mapping)
        assert change["size_after"] == naive.size(later, image)


@given(tables(14, 7), st.integers(0, 99))
def test_renumbering_the_topics_changes_nothing(table, seed):
    mapping = np.random.default_rng(seed).permutation(table.shape[1])
    changes = structure_changes(view_of(table), view_of(table[:, mapping.argsort()]), mapping)
    assert not any(changes[kind][fate] for kind in KINDS for fate in ("appeared", "vanished", "fused"))


def test_two_topics_fuse_with_their_combination():
    table = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1]], bool)
    changes = structure_changes(view_of(table), view_of(merged(table, [0, 0, 1])), [0, 0, 1])
    [fused] = changes["concepts"]["fused"]
    assert {entry["name"]: entry["size"] for entry in fused["before"]} == {"t0": 2, "t1": 2, "t0 + t1": 1}
    assert fused["after"] == {"name": "t0", "intent": ["t0"], "size": 3}
    assert [change["after"]["name"] for change in changes["rules"]["fused"]] == ["all documents → t0"]


@pytest.mark.parametrize(
    ("mapping", "fates"),
    [([3, 0, 1, 2, 3], {"stayed": 1}), ([0, 2, 1, 3, 3], {"appeared": 1, "vanished": 1})],
)
def test_a_crown_stays_only_in_its_order(mapping, fates):
    motifs = structure_changes(view_of(ring(5)), view_of(ring(4)), mapping)["motifs"]
    crowns = [
        fate
        for fate, group in motifs.items()
        for change in group
        if (change["after"] or change["before"][0])["type"] == "crown"
    ]
    assert Counter(crowns) == fates


def test_a_topic_outside_the_later_core_has_no_count():
    changes = structure_changes(view_of(np.eye(2)), view_of([[1, 0]]), [0, 1])
    assert [change["size_after"] for change in changes["concepts"]["vanished"]] == [1, None]


def test_a_mapping_for_another_model_is_refused():
    with pytest.raises(TopicLatticeError, match="only 2 entries"):
        structure_changes(view_of(np.eye(3)), view_of(np.eye(2)), [0, 1])


@given(tables())
def test_spans_equal_brute_force(table):
    years = np.random.default_rng(len(table)).choice([np.nan, 1999, 2005.5, 2020], len(table))
    expected = []
    for topic, column in enumerate(table.T):
        dated = [int(year) for year in years[column] if not np.isnan(year)]
        span = {"first_year": min(dated, default=None), "last_year": max(dated, default=None)}
        expected.append({"topic": topic, **span, "documents": column.sum()})
    assert topic_spans(table, years) == expected


def test_spans_need_a_year_for_each_document():
    with pytest.raises(TopicLatticeError, match="1 years for 2 documents"):
        topic_spans(np.eye(2, dtype=bool), np.array([2000.0]))
