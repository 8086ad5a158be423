"""The exact range of a parameter over which each finding of a view holds.

The parameter, a threshold or a number of top terms, is given as a *level* per cell: the cell has a
cross at every level up to its own. A lattice per level would be thousands of lattices, huge ones at
the low end. But each finding comes down to conditions on the sizes of a few sets of attributes, and
one histogram gives a set's size at all levels.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.ratios import least_size
from topiclattice.analysis.scales import scale_rows
from topiclattice.analysis.view import Motif, View

Levels = NDArray[np.signedinteger]
Span = tuple[int, int]  # of levels, both included
Topics = frozenset[int]  # columns of the whole context


def core_levels(levels: Levels, p: int, q: int, highest: int) -> tuple[Levels, Levels]:
    """Attributes x objects: the levels up to which each cell, and each object, is in the p,q-core.

    Cores shrink as the level rises, so all of them are peeled at once.
    """

    def kept_until(table: Levels, least: int, axis: int) -> Levels:
        if not 0 < least <= table.shape[axis]:
            return np.full(table.shape[1 - axis], 0 if least else highest, table.dtype)
        return np.asarray(np.partition(table, -least, axis=axis).take(-least, axis=axis))

    levels = levels.copy()
    while True:
        np.minimum(levels, kept_until(levels, q, axis=1)[:, np.newaxis], out=levels)
        objects = kept_until(levels, p, axis=0)
        if (levels.max(axis=0) <= objects).all():
            return levels, objects
        np.minimum(levels, objects, out=levels)


class Ranges:
    """The spans of levels, from 1 to `highest`, around the level `own` at which the view was made."""

    def __init__(self, view: View, levels: Levels, own: int, highest: int) -> None:
        self._view, self._own, self._highest = view, own, highest
        self._levels, self._objects = core_levels(levels, *view.parameters.core, highest)
        self._focus = frozenset(() if view.zoom is None else [view.columns[view.zoom]])
        self._sizes = lru_cache(maxsize=4096)(self._count)
        self._least = np.maximum(1, _least_sizes(view.parameters.min_support, self._sizes(frozenset())))
        self._frequent = self._spans(self._is_frequent)
        self._splits, self._implies = self._spans(self._does_split), self._spans(self._does_imply)

    def concept(self, concept: int) -> Span:
        """Where the intent is closed and frequent; for the empty bottom, where it stays empty."""
        intent = self._topics(self._view.intents[concept])
        if not self._view.sizes[concept]:
            return self._span(self._sizes(intent) == 0)
        reach = self._reach(intent)
        objects = np.flatnonzero(reach)
        # With the objects that stay longest first, the extent at any level is a prefix of them.
        others = self._levels.take(objects[(-reach[objects]).argsort(kind="stable")], axis=1)
        others[list(intent)] = 0
        shared = np.minimum.accumulate(others, axis=1, out=others).max(axis=0)
        closed = shared.take(self._sizes(intent) - 1, mode="clip") < np.arange(self._highest + 1)
        return self._span(self._is_frequent(intent) & closed)

    def rule(self, rule: int) -> Span:
        """Where the rule has the view's support and confidence."""
        premise, joint = (self._topics(self._view.intents[concept]) for concept in self._view.rules[rule])
        needed = _least_sizes(self._view.parameters.min_confidence, self._sizes(premise))
        return self._span(self._is_frequent(joint) & (self._sizes(joint) >= needed))

    def motif(self, motif: Motif) -> Span:
        """Where the rows that the motif needs are there, and no other row is."""
        attributes = motif.attributes
        if motif.type == "nominal" and not motif.supported:
            spans = [self._frequent(self._topics([a])) for a in attributes]
            lows, highs = self._apart[:, list(attributes)][:, :, list(attributes)]
            return _common([*spans, (int(lows.max()), int(highs.min()))])
        whole, rows = self._topics(attributes), [self._topics(row) for row, _ in scale_rows(motif)]
        spans = [self._frequent(row) for row in rows]
        spans += [self._splits(row, row | {other}) for row in rows for other in whole - row]
        if motif.type in ("nominal", "ordinal"):
            spans.append(self._frequent(whole))
        # In all five scales, whatever a set implies follows from its members and their pairs.
        for premise in map(self._topics, [*combinations(attributes, 1), *combinations(attributes, 2)]):
            closure = whole.intersection(*(row for row in rows if premise <= row))
            if closure != premise:
                spans.append(self._implies(premise, closure))
        return _common(spans)

    @cached_property
    def _apart(self) -> NDArray[np.int32]:
        """For each two of the view's attributes, the first and the last level at which they are rare.

        Nominal motifs can be many and large, so their pairs are looked up all at once.
        """
        columns = self._view.columns
        spans = np.empty((2, len(columns), len(columns)), np.int32)
        spans[0], spans[1] = 1, self._highest
        for a in range(len(columns)):
            meets = np.asarray(self._levels[:, self._reach(self._topics([a])) > 0].any(axis=1))[columns]
            for b in np.flatnonzero(meets[:a]).tolist():
                spans[:, a, b] = self._span(self._is_rare(self._topics((a, b))))
        return spans

    def _topics(self, attributes: Iterable[int]) -> Topics:
        return self._focus.union([self._view.columns[attribute] for attribute in attributes])

    def _reach(self, topics: Topics) -> Levels:
        """Per object, the level up to which it is in the core and has all the topics."""
        reach: Levels = self._levels[list(topics)].min(axis=0) if topics else self._objects
        return reach

    def _count(self, topics: Topics) -> NDArray[np.int32]:
        leaving = np.bincount(self._reach(topics), minlength=self._highest + 1)
        return leaving[::-1].cumsum(dtype=np.int32)[::-1]

    def _is_frequent(self, topics: Topics) -> NDArray[np.bool_]:
        return self._sizes(topics) >= self._least

    def _is_rare(self, topics: Topics) -> NDArray[np.bool_]:
        return ~self._is_frequent(topics)

    def _does_split(self, topics: Topics, larger: Topics) -> NDArray[np.bool_]:
        return self._sizes(larger) < self._sizes(topics)

    def _does_imply(self, premise: Topics, closure: Topics) -> NDArray[np.bool_]:
        return self._is_rare(premise) | ~self._does_split(premise, closure)

    def _spans(self, condition: Callable[..., NDArray[np.bool_]]) -> Callable[..., Span]:
        """Motifs share most of their conditions, so the span of each is kept."""
        return cache(lambda *topics: self._span(condition(*topics)))

    def _span(self, holds: NDArray[np.bool_]) -> Span:
        marks = holds.tobytes() + b"\0"
        return max(1, marks.rfind(0, 0, self._own) + 1), marks.index(0, self._own) - 1


def _common(spans: list[Span]) -> Span:
    lows, highs = zip(*spans, strict=True)
    return max(lows), min(highs)


def _least_sizes(share: float, objects: NDArray[np.int32]) -> NDArray[np.int64]:
    distinct, inverse = np.unique(objects, return_inverse=True)
    return np.array([least_size(share, count) for count in distinct.tolist()])[inverse]
