"""How often a view's findings recur when its documents are drawn again, with replacement."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.columns import Columns
from topiclattice.analysis.context import core_columns
from topiclattice.analysis.lattice import distinct_rows, unpack, weighted_lattice
from topiclattice.analysis.ratios import least_size
from topiclattice.analysis.scales import is_motif
from topiclattice.analysis.view import View


def resamples_of(weights: NDArray[np.int64], resamples: int, seed: int) -> Iterator[NDArray[np.int64]]:
    """How often each distinct row is drawn, where row i stands for `weights[i]` objects."""
    generator, total = np.random.default_rng(seed), int(weights.sum())
    return (generator.multinomial(total, weights / total) for _ in range(resamples))


def recurrences(
    view: View,
    incidence: NDArray[np.bool_],
    resamples: int,
    seed: int,
    progress: Callable[[str], None] | None,
) -> tuple[list[float], list[float], list[float]]:
    """For each concept, rule and motif, the share of the resamples in which it holds."""
    _, weights, inverse = distinct_rows(incidence)
    rows = incidence[np.unique(inverse, return_index=True)[1]]
    # In an order of their own, so that the same documents give the same figures in any order.
    order = np.lexsort(np.packbits(rows, axis=1).T)
    rows, weights = rows[order], weights[order]
    hits = np.zeros(len(view.intents) + len(view.rules) + len(view.motifs), np.int64)
    for done, drawn in enumerate(resamples_of(weights, resamples, seed)):
        if progress:
            progress(f"Resample {done + 1:,} of {resamples:,}")
        hits += findings_in(view, rows, drawn)
    shares = (hits / resamples).tolist()
    concepts, rules = len(view.intents), len(view.intents) + len(view.rules)
    return shares[:concepts], shares[concepts:rules], shares[rules:]


def findings_in(view: View, rows: NDArray[np.bool_], weights: NDArray[np.int64]) -> list[bool]:
    """Which of the view's concepts, rules and motifs hold where row i occurs `weights[i]` times.

    The core and the iceberg are made anew, with the view's values. A concept holds where its intent
    is one there, a rule where it has the support and confidence, and a motif where it is one.
    """
    (p, q), min_support = view.parameters.core, view.parameters.min_support
    # The core cannot tell q copies of a row from more.
    columns = core_columns(np.repeat(rows, np.minimum(weights, q), axis=0), p, q)
    rows = rows.take(columns, axis=1)
    weights = weights * (rows.sum(axis=1) >= p)
    packed, _, inverse = distinct_rows(rows)
    weights = np.bincount(inverse, weights, len(packed)).astype(np.int64)
    lattice = weighted_lattice(packed, weights, len(columns), least_size(min_support, int(weights.sum())))

    # An attribute that is new to the core gets a position past the view's own.
    own = {column: position for position, column in enumerate(view.columns)}
    positions = [own.get(column, len(own) + column) for column in columns.tolist()]
    found = {
        tuple([positions[attribute] for attribute in intent]): size
        for intent, size in zip(unpack(lattice.intents), lattice.sizes.tolist(), strict=True)
        if size
    }
    if view.zoom is not None:
        found = {intent: size for intent, size in found.items() if view.zoom in intent}
    table, sizes = Columns(list(found)), list(found.values())

    def size_of(concept: int) -> int:
        """That of the intent's closure, which is the largest concept to hold it; 0 where it is rare."""
        extent = table.extent(view.intents[concept])
        return sizes[(extent & -extent).bit_length() - 1] if extent else 0

    return [
        *(
            intent in found if view.sizes[concept] else not size_of(concept)
            for concept, intent in enumerate(view.intents)
        ),
        *(
            size_of(lower) >= max(1, least_size(view.parameters.min_confidence, size_of(upper)))
            for upper, lower in view.rules
        ),
        *(is_motif(table, motif) for motif in view.motifs),
    ]
