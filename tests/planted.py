"""Generated subjects in which the truth is known, for the tests and for benchmarks/bench_trust.py."""

from functools import cache
from itertools import combinations

import numpy as np
from naive_motifs import scale_rows

from topiclattice.analysis.analyze import make_view
from topiclattice.analysis.context import Context
from topiclattice.analysis.robustness import assess
from topiclattice.analysis.weights import incidence, shares

TOPICS, THRESHOLD = 12, 0.25
NAMES = [f"T{topic}" for topic in range(TOPICS)]
SIZES = {"nominal": 3, "ordinal": 3, "interordinal": 4, "contranominal": 3, "crown": 5}


def random_focus(generator):
    """A subject's share of each topic: a few large ones, and a long tail."""
    popularity = generator.permutation(1 / np.arange(1, TOPICS + 1))
    return popularity / popularity.sum()


@cache
def _sets(length):
    return np.array([np.isin(range(TOPICS), members) for members in combinations(range(TOPICS), length)])


def unrelated_topics(generator, documents, focus):
    """Documents of one to three topics, among which all tables with equal margins are equally likely."""
    lengths = generator.choice([1, 2, 3], documents, p=[0.6, 0.3, 0.1])
    table = np.zeros((documents, TOPICS), bool)
    for length in (1, 2, 3):
        chances = np.exp(_sets(length) @ np.log(focus))
        drawn = generator.choice(
            _sets(length), np.count_nonzero(lengths == length), p=chances / chances.sum()
        )
        table[lengths == length] = drawn
    return table


def mixtures(generator, documents, focus):
    """Weights as LDA assumes them, in which no topic attracts another."""
    return shares(generator.dirichlet(2 * focus, documents))


def with_surprise(generator, documents, length, planted):
    """A table in which `planted` documents have one set of topics, and that set."""
    table = unrelated_topics(generator, documents, random_focus(generator))
    members = tuple(sorted(generator.choice(TOPICS, length, replace=False).tolist()))
    table[:planted] = np.isin(range(TOPICS), members)
    return table, members


def with_changes(generator, documents, starts):
    """A table and its years, 2000 to 2023. In each of the years `starts`, the focus is drawn anew."""
    years = generator.integers(2000, 2024, documents)
    periods, table = np.searchsorted(starts, years, side="right"), np.zeros((documents, TOPICS), bool)
    for period in np.unique(periods):
        weights = mixtures(generator, np.count_nonzero(periods == period), random_focus(generator))
        table[periods == period] = incidence(weights, THRESHOLD)
    return table, years.astype(float)


def with_motif(generator, documents, kind, strays=0):
    """Weights in which most documents follow a motif, and the motif's topics in order.

    A fifth are about the topics outside the motif, and `strays` about any two topics.
    """
    order = generator.permutation(TOPICS)[: SIZES[kind]].tolist()
    rows = np.array([np.isin(range(TOPICS), row) for row in scale_rows(kind, order)])
    priors = 2 + 500.0 * generator.choice(rows, documents)
    priors[: documents // 5] = 1e-4 + 0.2 * ~rows.any(axis=0)
    priors[documents - strays :] = 2 + 500 * generator.choice(_sets(2), strays)
    return shares(generator.gamma(priors)), order


def view_of(weights):
    context = Context(incidence(weights, THRESHOLD), NAMES)
    return make_view(context, core=(1, 1), min_support=0.03, threshold=THRESHOLD, motifs="all")


def firm_motifs(weights, resamples=200):
    """The view's motifs and its firm ones, each with the topics' own numbers."""
    view = assess(view_of(weights), weights, resamples=resamples)
    motifs = [m._replace(attributes=tuple(view.columns[a] for a in m.attributes)) for m in view.motifs]
    return motifs, [m for m, f in zip(motifs, view.trust.motifs, strict=True) if view.trust.is_firm(f)]
