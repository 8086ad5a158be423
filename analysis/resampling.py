"""How often a view's findings recur when its documents are drawn again, with replacement."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.columns import Columns
from topiclattice.analysis.context import core_columns
from topiclattice.analysis.lattice import DistinctRows, distinct_rows, unpack, weighted_lattice
from topiclattice.analysis.ratios import least_size
from topiclattice.analysis.scales import is_motif
from topiclattice.analysis.view import View

Intent = tuple[int, ...]
_KEPT = 64  # cores and icebergs: a few documents give the same ones again and again


def resamples_of(
    incidence: NDArray[np.bool_], resamples: int, seed: int
) -> tuple[NDArray[np.bool_], Iterator[NDArray[np.int64]]]:
    """The distinct rows, and for each resample how often each of them is drawn."""
    _, weights, inverse = distinct_rows(incidence)
    rows = incidence[np.unique(inverse, return_index=True)[1]]
    # In an order of their own, so that the same documents give the same figures in any order.
    order = np.lexsort(np.packbits(rows, axis=1).T)
    generator, chances = np.random.default_rng(seed), weights[order] / len(incidence)
    return rows[order], (generator.multinomial(len(incidence), chances) for _ in range(resamples))


def recurrences(
    view: View,
    incidence: NDArray[np.bool_],
    resamples: int,
    seed: int,
    progress: Callable[[str], None] | None,
) -> tuple[list[float], list[float], list[float]]:
    """For each concept, rule and motif, the share of the resamples in which it holds.

    The core and the iceberg are made anew, with the view's values. A concept holds where its intent
    is one there, a rule where it has the support and confidence, and a motif where it is one.
    """
    rows, draws = resamples_of(incidence, resamples, seed)
    iceberg_of, confidence = _icebergs(view, rows), view.parameters.min_confidence
    own = [tuple(view.columns[a] for a in intent) for intent in view.intents]
    motifs = [m._replace(attributes=tuple(view.columns[a] for a in m.attributes)) for m in view.motifs]

    @lru_cache(_KEPT)
    def shape(intents: frozenset[Intent]) -> tuple[NDArray[np.bool_], list[tuple[Intent | None, ...]]]:
        """Which concepts and motifs hold, and the closures of each rule's two intents; None where rare."""
        table = Columns(ordered := sorted(intents, key=len, reverse=True))

        def closure(intent: Intent) -> Intent | None:
            extent = table.extent(intent)
            return ordered[extent.bit_length() - 1] if extent else None

        holds = [
            i in intents if size else closure(i) is None for i, size in zip(own, view.sizes, strict=True)
        ]
        holds += [is_motif(table, motif) for motif in motifs]
        return np.array(holds), [(closure(own[upper]), closure(own[lower])) for upper, lower in view.rules]

    hits, rule_hits = np.zeros(len(own) + len(motifs), np.int64), [0] * len(view.rules)
    for done, drawn in enumerate(draws):
        if progress:
            progress(f"Resample {done + 1:,} of {resamples:,}")
        sizes = iceberg_of(drawn)
        holds, rules = shape(frozenset(sizes))
        hits += holds
        for rule, (premise, joint) in enumerate(rules):
            if premise is not None and joint is not None:
                rule_hits[rule] += sizes[joint] >= least_size(confidence, sizes[premise])
    shares = (hits / resamples).tolist()
    return shares[: len(own)], [count / resamples for count in rule_hits], shares[len(own) :]


def _icebergs(view: View, rows: NDArray[np.bool_]) -> Callable[[NDArray[np.int64]], dict[Intent, int]]:
    """From how often each row occurs to the intents, as columns of the whole context, and their sizes."""
    (p, q), min_support = view.parameters.core, view.parameters.min_support
    width = rows.shape[1]

    @lru_cache(_KEPT)
    def cut_to(columns: Intent) -> tuple[DistinctRows, NDArray[np.bool_]]:
        kept = np.zeros(width, np.bool_)
        kept[list(columns)] = True
        table = rows & kept
        return distinct_rows(table), table.sum(axis=1) >= p

    def iceberg(weights: NDArray[np.int64]) -> dict[Intent, int]:
        # The core cannot tell q copies of a row from more.
        columns = core_columns(rows.repeat(np.minimum(weights, q), axis=0), p, q)
        (packed, _, inverse), inside = cut_to(tuple(columns.tolist()))
        weights = np.bincount(inverse, weights * inside, len(packed)).astype(np.int64)
        lattice = weighted_lattice(packed, weights, width, least_size(min_support, int(weights.sum())))
        found = zip(unpack(lattice.intents), lattice.sizes.tolist(), strict=True)
        focus = None if view.zoom is None else view.columns[view.zoom]
        return {intent: size for intent, size in found if size and (focus is None or focus in intent)}

    return iceberg
