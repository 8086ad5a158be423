"""Which of a view's findings to trust: other parameters, other documents, and chance."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import PRECISION
from topiclattice.analysis.ranges import Levels, Ranges, Span
from topiclattice.analysis.resampling import recurrences
from topiclattice.analysis.stability import stabilities
from topiclattice.analysis.surprise import surprises
from topiclattice.analysis.trust import Firmness, Trust
from topiclattice.analysis.view import View
from topiclattice.analysis.weights import incidence

MOST_RESAMPLES = 100_000
TOP_TRIED = 50  # or three times the view's own number of top terms, if that is more


def assess(
    view: View,
    weights: NDArray[np.float32],
    *,
    resamples: int = 200,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> View:
    """The view with its `trust`. `weights` are those of all the subject's documents, on all topics.

    Whatever varies, the view's core, support and confidence stay as they are.
    """
    threshold = view.parameters.threshold
    if not 1 <= resamples <= MOST_RESAMPLES:
        raise TopicLatticeError(f"Give --resamples a number from 1 to {MOST_RESAMPLES:,}, not {resamples:,}.")
    if seed < 0:
        raise TopicLatticeError(f"The seed must not be negative, but is {seed}; change --seed.")
    if threshold is None:
        raise TopicLatticeError("Only a view of documents has a threshold to vary; give make_view its own.")
    if not view.total:
        raise TopicLatticeError("A view with no documents cannot be resampled; leave out --resamples.")
    crosses = incidence(weights, threshold)
    _check_source(view, crosses)

    # Only the weights that occur are levels, so that a few documents make for short histograms.
    steps = np.array([np.rint(column * PRECISION).astype(np.int16) for column in weights.T])
    occurs = np.zeros(PRECISION + 1, np.bool_)
    occurs[[0, PRECISION]] = True
    for column in steps:
        occurs[column] = True
    values, level_of = np.flatnonzero(occurs), (occurs.cumsum() - 1).astype(np.int16)
    for column in steps:
        column[:] = level_of[column]
    own = int(np.count_nonzero(~incidence((values / PRECISION).astype(np.float32), threshold)))
    bounds = values.tolist()

    def firmness(spans: list[Span], shares: Sequence[float]) -> list[Firmness]:
        return [
            Firmness(min(threshold, (bounds[low - 1] + 1) / PRECISION), bounds[high] / PRECISION, share)
            for (low, high), share in zip(spans, shares, strict=True)
        ]

    spans = _spans(view, steps, own, len(values) - 1)
    concepts, rules, motifs = map(firmness, spans, recurrences(view, crosses, resamples, seed, progress))
    surprising = surprises(crosses, among=view.columns, seed=seed, progress=progress)
    return replace(view, trust=Trust(concepts, stabilities(view), rules, motifs, surprising, resamples, seed))


def assess_terms(view: View, context_at: Callable[[int], Context], top: int) -> View:
    """A term view with its `trust`. `context_at(n)` is the context of each topic's n top terms.

    Terms are not a sample of anything, so there are ranges and stabilities, and no resamples.
    """
    most = max(TOP_TRIED, 3 * top)
    _check_source(view, context_at(top).incidence)
    widest = context_at(most)
    row_of = {term: row for row, term in enumerate(widest.objects or ())}
    levels = np.zeros(widest.incidence.shape[::-1], np.int32)
    for n in range(1, most + 1):
        context = context_at(n)
        levels[:, [row_of[term] for term in context.objects or ()]] += context.incidence.T
    # A term that no topic has among its top n is no object of that context, whatever the core.
    p, q = view.parameters.core
    strict = replace(view, parameters=replace(view.parameters, core=(max(p, 1), q)))
    concepts, rules, motifs = (
        [Firmness(most + 1 - high, most + 1 - low, None) for low, high in spans]
        for spans in _spans(strict, levels, most + 1 - top, most)
    )
    return replace(view, trust=Trust(concepts, stabilities(view), rules, motifs, [], top=top, most_top=most))


def _spans(view: View, levels: Levels, own: int, highest: int) -> tuple[list[Span], list[Span], list[Span]]:
    ranges = Ranges(view, levels, own, highest)
    return (
        [ranges.concept(concept) for concept in range(len(view.intents))],
        [ranges.rule(rule) for rule in range(len(view.rules))],
        [ranges.motif(motif) for motif in view.motifs],
    )


def _check_source(view: View, crosses: NDArray[np.bool_]) -> None:
    """Figures from other data than the view's would look right and be wrong."""
    heights = [0] * len(view.columns)
    for attributes, size, _ in view.patterns:
        for attribute in attributes:
            heights[attribute] += size
    if crosses.shape == (view.total, view.total_attributes):
        if view.zoom is not None:
            crosses = crosses[crosses[:, view.columns[view.zoom]]]
        if crosses.sum(axis=0)[view.columns].tolist() == heights:
            return
    raise TopicLatticeError(f"The view was not made from these {view.noun}; give its own, with all topics.")
