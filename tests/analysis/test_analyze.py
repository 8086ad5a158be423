import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import naive_fca as naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive_fca import context_of, tables

from topiclattice.analysis.analyze import entity_views, make_view, zoom
from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.rules import exact_implications
from topiclattice.analysis.summary import from_record, summarize, to_record
from topiclattice.analysis.trust import Firmness, Stability, Surprise, Trust
from topiclattice.loader.contexts import read_context

pytestmark = pytest.mark.filterwarnings("ignore::topiclattice.analysis.errors.TopicLatticeWarning")

WHOLE = {"core": (0, 0), "min_support": 0}
cores = st.tuples(st.integers(0, 2), st.integers(0, 3))


def columns_of(names):
    return frozenset(int(name[1:]) for name in names)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("nejdl", (387, 58, (73, 7), 28, 21, 33, 5, 13)),
        ("recsys", (856, 60, (195, 10), 29, 16, 20, 6, 9)),
        ("neurips", (6233, 212, (1994, 20), 202, 25, 32, 0, 16)),
    ],
)
def test_the_papers_values(data, name, expected):
    context = read_context(data / "ssh21" / f"{name}.cxt")
    whole = make_view(context, motifs="none", **WHOLE)
    core = make_view(context, core=(2, 8), min_support=0, motifs="none")
    view = make_view(context, core=(2, 8), min_support=0.03)
    sizes = whole.objects, len(whole.sizes), context.core(2, 8).incidence.shape, len(core.sizes)
    assert (*sizes, len(view.sizes), len(view.covers), len(view.rules), view.width) == expected


def test_the_papers_rules_and_motifs_for_nejdl(data):
    summary = summarize(make_view(read_context(data / "ssh21/nejdl.cxt"), core=(2, 8), min_support=0.03))
    truncated = [(int(100 * rule["support"]), int(100 * rule["confidence"])) for rule in summary["rules"]]
    assert sorted(truncated) == [(10, 50), (10, 62), (16, 50), (36, 51), (100, 61)]
    assert sum(motif["type"] == "contranominal" for motif in summary["motifs"]) == 9


@given(tables(25), cores, st.sampled_from(["0", "0.2"]), st.sampled_from(["0.1", "0.5", "1"]))
def test_rules_and_their_figures_equal_brute_force(table, core, support, confidence):
    view = make_view(
        context_of(table), core=core, min_support=float(support), min_confidence=float(confidence)
    )
    rows, columns = naive.core(table, *core)
    sizes = {
        frozenset(columns[a] for a in intent): size
        for intent, size in naive.concepts(table[rows][:, columns], support).items()
    }
    expected = {
        (upper, lower - upper): (
            sizes[upper] / len(rows),
            sizes[lower] / len(rows),
            sizes[lower] / sizes[upper],
            sizes[lower] / sizes[upper] * len(rows) / naive.size(table[rows], lower - upper),
        )
        for lower, upper in naive.covers(sizes)
        if Fraction(sizes[lower], sizes[upper]) >= Fraction(confidence)
    }
    rules = summarize(view)["rules"]
    assert len(rules) == len(expected)
    for rule in rules:
        figures = [rule[key] for key in ("support", "joint_support", "confidence", "lift")]
        assert figures == pytest.approx(
            expected[columns_of(rule["premise"]), columns_of(rule["conclusion"])], abs=1e-6
        )


@given(tables(14, 9), st.sampled_from([0, 0.2]))
def test_implications_equal_brute_force(table, support):
    view = make_view(context_of(table), core=(0, 0), min_support=support, motifs="none")
    found = [(frozenset(premise), frozenset(view.intents[concept])) for premise, concept in view.implications]
    assert Counter(found) == Counter(naive.implications(table, map(frozenset, view.intents)))


def test_too_many_implications_are_marked():
    view = make_view(context_of(np.repeat(~np.eye(4, dtype=bool), 2, axis=1)), motifs="none", **WHOLE)
    arguments = view.intents, view.sizes, view.covers
    assert exact_implications(*arguments, limit=64) == (view.implications, True)
    assert exact_implications(*arguments, limit=63) == (view.implications[:63], False)


@given(tables(30), cores)
def test_every_object_and_attribute_is_accounted_for(table, core):
    view = make_view(context_of(table), core=core, noun="terms")
    rows = naive.rows_of(table[:, view.columns])
    assert sorted((int(label), set(p.attributes)) for p in view.patterns for label in p.examples) == list(
        enumerate(rows)
    )
    assert all(pattern.size == len(pattern.examples) for pattern in view.patterns)
    left_out = summarize(view)["left_out"]
    assert left_out["objects_without_attributes"] == ((~table.any(axis=1)).sum() if core[0] else 0)
    assert view.objects + left_out["objects_without_attributes"] + left_out["objects_outside_core"] == len(
        table
    )
    gone = left_out["attributes_without_objects"] + left_out["attributes_outside_core"]
    assert len(view.attributes) + gone == table.shape[1]


def test_documents_keep_three_examples():
    [pattern] = make_view(Context(np.ones((5, 1), bool), ["a"], list("vwxyz"))).patterns
    assert pattern == ((0,), 5, ("v", "w", "x"))


@given(tables(30))
def test_an_entity_view_is_the_view_of_its_rows(table):
    context, years = context_of(table), 2000.0 + np.arange(len(table))
    groups = [np.arange(0, len(table), 2), table.sum(axis=1) > 1, np.array([], int)]
    for rows, view in zip(groups, entity_views(context, groups, years=years, periods=10), strict=True):
        assert view == make_view(context.select(rows), years=years[rows], periods=10)


@given(tables(30))
def test_a_record_survives_json(table):
    years = np.where(np.arange(len(table)) % 4, 2000.0 + np.arange(len(table)), np.nan)
    view = make_view(context_of(table), threshold=0.25, years=years, periods=10)
    record = to_record(view)
    assert json.loads(json.dumps(record)) == record
    assert from_record(json.loads(json.dumps(record))) == view
    assert json.loads(json.dumps(summarize(view), allow_nan=False)) == summarize(view)


def test_trust_is_shown_beside_each_finding_and_survives_json():
    plain = make_view(context_of([[1, 0], [1, 1], [0, 1]]))
    lists = [
        [Firmness(0.1, 0.2 + at, at / 10) for at in range(len(findings))]
        for findings in (plain.intents, plain.rules, plain.motifs)
    ]
    stability = [Stability(at / 8, 1.0) for at in range(4)]
    trust = Trust(lists[0], stability, lists[1], lists[2], [Surprise((0, 1), 1, 0.5, 0.04)], 200, 7)
    view = replace(plain, trust=trust)
    assert from_record(json.loads(json.dumps(to_record(view)))) == view
    summary = summarize(view)
    for kind, figures in zip(("concepts", "rules", "motifs"), lists, strict=True):
        assert [(*entry["holds"], entry["recurrence"]) for entry in summary[kind]] == figures != []
    assert summary["concepts"][2]["stability"] == [0.25, 1]
    assert summary["surprises"] == [{"attributes": ["t0", "t1"], "size": 1, "expected": 0.5, "q_value": 0.04}]
    assert summary["trust"] == {"resamples": 200, "seed": 7, "top": None}
    assert "trust" not in summarize(plain)
    assert zoom(view, "t0").trust is None


def test_a_summary_needs_no_numerical_library():
    script = "import sys, topiclattice.analysis.summary; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_an_empty_core_is_an_empty_view_with_a_warning():
    with pytest.warns(TopicLatticeWarning, match="2,8-core holds none.*--core"):
        view = make_view(context_of(np.eye(9)), core=(2, 8))
    assert (view.objects, view.total, view.attributes, view.sizes, view.rules) == (0, 9, [], [0], [])


def test_a_huge_view_is_refused_unless_the_support_may_adapt():
    context = context_of(~np.eye(40, dtype=bool))
    with pytest.raises(TopicLatticeError, match=r"500,000 concepts.*--min-support"):
        make_view(context, **WHOLE)
    assert len(make_view(context, motifs="none").sizes) <= 50


def test_one_topic_gives_a_view_with_no_motif():
    summary = summarize(make_view(context_of([[1], [1], [0]]), years=np.full(3, 2001.0), periods=5))
    assert summary["concepts"] == [{"intent": ["t0"], "size": 2, "support": 1}]
    assert (summary["width"], summary["covers"], summary["rules"], summary["motifs"]) == (1, [], [], [])
    assert summary["periods"][0]["closed"] == [True]


def test_documents_without_topics_point_to_the_threshold():
    with pytest.warns(TopicLatticeWarning, match="--threshold"):
        make_view(context_of(np.zeros((3, 2))), threshold=0.9)


@given(tables(14).filter(lambda table: table[:, :1].any()))
def test_a_zoom_keeps_the_concepts_with_the_attribute(table):
    years = 2000.0 + np.arange(len(table)) % 3
    whole = make_view(context_of(table), years=years, periods=1, **WHOLE)
    view = zoom(whole, "t0")
    assert view == zoom(context_of(table), 0, years=years, periods=1, **WHOLE)
    expected = {intent: size for intent, size in naive.concepts(table).items() if 0 in intent}
    intents = [frozenset(intent) for intent in view.intents]
    assert dict(zip(intents, view.sizes, strict=True)) == expected
    assert {(intents[lower], intents[upper]) for lower, upper in view.covers} == naive.covers(expected)
    assert view.objects == table[:, 0].sum() == sum(period.objects for period in view.periods)
    for premise, concept in view.implications:
        assert 0 in premise and naive.closure(table, premise) == intents[concept] != set(premise)
    assert not any(0 in motif.attributes for motif in view.motifs)
    assert summarize(view)["left_out"]["objects_outside_zoom"] == len(table) - view.objects


@pytest.mark.parametrize("wanted", [2, "2", "T2"])
def test_a_number_is_a_topic_index_also_where_the_view_lacks_topics(wanted):
    view = zoom(make_view(context_of([[0, 1, 0, 1], [0, 1, 1, 0]])), wanted)
    assert view.attributes[view.zoom] == "t2"


def test_a_zoom_finds_the_motifs_below_its_attribute():
    table = np.column_stack([np.ones(3), ~np.eye(3, dtype=bool)])
    view = zoom(context_of([*table, [0, 1, 1, 1]]), "T0", noun="terms")
    assert ("contranominal", (1, 2, 3), False) in view.motifs


@pytest.mark.parametrize(
    ("attribute", "message"), [("t9", "no topic 't9'"), ("t1", "in no concept"), (7, "are 't0', 't1'")]
)
def test_a_zoom_on_an_unknown_or_unused_attribute_is_refused(attribute, message):
    with pytest.raises(TopicLatticeError, match=message):
        zoom(context_of([[1, 0]]), attribute)
