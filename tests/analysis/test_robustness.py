"""Ranges, recurrences and stabilities against views made anew and against every subset."""

import json
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_motifs import LEAST, family, intersections, naive_view, planted_rows, random_rows, scale
from planted import firm_motifs, with_motif

from topiclattice.analysis.analyze import make_view, zoom
from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.explanation import explain
from topiclattice.analysis.resampling import resamples_of
from topiclattice.analysis.robustness import assess, assess_terms
from topiclattice.analysis.stability import stabilities
from topiclattice.analysis.summary import from_record, summarize, to_record
from topiclattice.analysis.weights import incidence

pytestmark = pytest.mark.filterwarnings("ignore::topiclattice.analysis.errors.TopicLatticeWarning")

WIDTH = 6
NAMES = [f"T{a}" for a in range(WIDTH)]
any_rows = st.one_of(
    random_rows(WIDTH).filter(len), *(planted_rows(kind, WIDTH).map(lambda drawn: drawn[0]) for kind in LEAST)
)


def holding(rows, attributes):
    return [row for row in rows if set(attributes) <= set(row)]


def naive_findings(view, table):
    """Whether each concept, rule and motif of the view holds in another table, from the definitions."""
    (p, q), rows, before = view.parameters.core, [set(np.flatnonzero(row)) for row in table], None
    while rows != before:
        before = rows
        rows = [{a for a in row if len(holding(before, [a])) >= q} for row in rows if len(row) >= p]
    least = max(1, Fraction(str(view.parameters.min_support)) * len(rows))
    if view.zoom is not None:
        rows = holding(rows, [view.columns[view.zoom]])
    intents = [intent for intent in intersections(rows) if len(holding(rows, intent)) >= least]
    own = [frozenset(view.columns[a] for a in intent) for intent in view.intents]
    sizes = [len(holding(rows, intent)) for intent in own]
    confidence = Fraction(str(view.parameters.min_confidence))

    def is_motif(kind, attributes, supported):
        order = [view.columns[a] for a in attributes]
        sets = family(intents, order) | ({frozenset()} if kind == "ordinal" else set())
        alike = kind != "nominal" or bool(holding(intents, order)) == supported
        return all(holding(intents, [a]) for a in order) and sets == scale(kind, order) and alike

    return [
        *(own[at] in intents if size else not sizes[at] for at, size in enumerate(view.sizes)),
        *(sizes[lower] >= max(least, confidence * sizes[upper]) for upper, lower in view.rules),
        *(is_motif(*motif) for motif in view.motifs),
    ]


def runs_around(own, holds):
    """Per finding, the first and last key of the unbroken run around `own` in which it holds."""
    runs = []
    for finding in range(len(holds[own])):
        failing = [key for key in holds if not holds[key][finding]]
        assert own not in failing
        low = max((key + 1 for key in failing if key < own), default=min(holds))
        runs.append((low, min((key - 1 for key in failing if key > own), default=max(holds))))
    return runs


def findings(view):
    return view.trust.concepts + view.trust.rules + view.trust.motifs


@st.composite
def views(draw):
    """A view at the threshold 0.5, perhaps a zoom, and its weights in tenths."""
    rows = draw(any_rows) * draw(st.integers(1, 3)) + draw(random_rows(WIDTH, most=2))
    generator = np.random.default_rng(draw(st.integers(0, 1000)))
    tenths = generator.choice(5, (len(rows), WIDTH), p=[0.8, 0.05, 0.05, 0.05, 0.05])
    for at, row in enumerate(rows):
        tenths[at, list(row)] = generator.choice([5, 6, 7, 8, 9, 9, 9, 9, 10, 10], len(row))
    view = make_view(
        Context(tenths >= 5, NAMES),
        core=draw(st.sampled_from([(0, 0), (1, 1), (1, 3), (2, 2), (3, 2)])),
        min_support=draw(st.sampled_from([0, 0.1, 0.25])),
        motifs="all",
        threshold=0.5,
    )
    if draw(st.booleans()) and draw(st.booleans()) and (shown := sorted(set().union(*view.motif_rows()))):
        view = zoom(view, view.columns[draw(st.sampled_from(shown))], motifs="all")
    return view, tenths


@settings(max_examples=150)
@given(views())
def test_ranges_and_recurrences_are_those_of_the_definitions(drawn):
    view, tenths = drawn
    assessed = assess(view, np.float32(tenths / 10), resamples=4, seed=3)
    runs = runs_around(5, {tenth: naive_findings(view, tenths >= tenth) for tenth in range(1, 11)})
    assert [(f.low, f.high) for f in findings(assessed)] == [
        (((low - 1) * 1000 + 1) / 10_000, high / 10) for low, high in runs
    ]
    assert explain(assessed)[-1].startswith("A finding is firm where")
    rows, draws = resamples_of(tenths >= 5, 4, seed=3)
    expected = np.mean([naive_findings(view, rows.repeat(drawn, axis=0)) for drawn in draws], axis=0)
    assert [f.recurrence for f in findings(assessed)] == expected.tolist()


@settings(max_examples=15)
@given(st.integers(0, 1000), st.booleans(), st.sampled_from([(0, 0), (1, 1), (2, 2)]))
def test_term_ranges_are_those_of_the_definitions(seed, zoomed, core):
    generator = np.random.default_rng(seed)
    ranks = np.array([generator.permutation(16) for _ in NAMES]).T

    def context_at(top):
        terms = np.flatnonzero((ranks < top).any(axis=1))
        return Context(ranks[terms] < top, NAMES, [f"term {term}" for term in terms])

    view = make_view(context_at(4), core=core, min_support=0, noun="terms")
    view = zoom(view, view.columns[0]) if zoomed else view
    assessed = assess_terms(view, context_at, 4)
    holds = {top: naive_findings(view, context_at(top).incidence) for top in range(1, 17)}
    holds |= dict.fromkeys(range(17, 51), holds[16])
    assert findings(assessed) == [(*run, None) for run in runs_around(4, holds)]
    assert [assessed.trust.is_firm(f) for f in findings(assessed)] == [
        all(found) for found in zip(holds[3], holds[4], holds[5], strict=True)
    ]


@settings(max_examples=60)
@given(random_rows(5, most=9).filter(len))
def test_stability_is_the_share_of_subsets_with_the_same_intent(rows):
    view = naive_view(rows)
    everything = set(range(len(view.attributes)))
    for intent, exact, bounds in zip(
        view.intents, stabilities(view), stabilities(view, steps=0), strict=True
    ):
        extent = holding(rows, intent)
        subsets = [subset for size in range(len(extent) + 1) for subset in combinations(extent, size)]
        share = sum(everything.intersection(*subset) == set(intent) for subset in subsets) / len(subsets)
        assert exact.low == exact.high == pytest.approx(share)
        assert bounds.low - 1e-12 <= share <= bounds.high + 1e-12


@pytest.mark.parametrize("kind", LEAST)
def test_a_planted_motif_is_firm(kind):
    weights, order = with_motif(np.random.default_rng(0), 200, kind)
    assert (kind, set(order)) in [(m.type, set(m.attributes)) for m in firm_motifs(weights, resamples=40)[1]]


def ring(copies, *extra):
    """Weights whose view is a crown on four topics, with some more documents."""
    rows = [(a, (a + 1) % 4) for a in range(4)] * copies + list(extra)
    weights = np.zeros((len(rows), WIDTH), np.float32)
    for at, row in enumerate(rows):
        weights[at, list(row)] = 1 / len(row)
    context = Context(incidence(weights, 0.25), NAMES)
    return make_view(context, core=(1, 1), min_support=0, threshold=0.25), weights


def test_a_concept_of_one_document_recurs_as_often_as_that_is_drawn():
    view, weights = ring(25, (4, 5))
    assessed = assess(view, weights, resamples=1000)
    lone = assessed.trust.concepts[view.intents.index((4, 5))]
    assert lone.recurrence == pytest.approx(1 - (100 / 101) ** 101, abs=0.05)
    assert assessed.trust.motifs[-1] == (0.0001, 0.5, 1.0)
    assert view.motifs[-1].type == "crown"


def test_figures_follow_the_seed_and_not_the_order_of_the_documents():
    view, weights = ring(2, (0,), (4, 5))
    trust = assess(view, weights, resamples=30).trust
    assert assess(view, weights[::-1], resamples=30).trust == trust
    assert assess(view, weights, resamples=30, seed=1).trust.motifs != trust.motifs


def test_figures_survive_the_record_and_reach_the_summary():
    view = assess(*ring(25), resamples=10)
    assert view.trust.surprises
    assert from_record(json.loads(json.dumps(to_record(view)))) == view
    crown = summarize(view)["motifs"][-1]
    assert (crown["type"], crown["holds"], crown["recurrence"]) == ("crown", [0.0001, 0.5], 1.0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"resamples": 0}, "--resamples"),
        ({"resamples": 10**6}, "--resamples"),
        ({"seed": -1}, "--seed"),
        ({"weights": ring(3)[1]}, "not made from these"),
        ({"weights": ring(2)[1][:, ::-1]}, "not made from these"),
        ({"view": make_view(Context(np.eye(WIDTH), NAMES))}, "threshold"),
    ],
)
def test_bad_input_is_refused(change, message):
    view, weights = ring(2)
    with pytest.raises(TopicLatticeError, match=message):
        assess(**{"view": view, "weights": weights} | change)
