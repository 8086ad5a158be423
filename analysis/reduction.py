"""Conceptual data reduction, section 5.2 of the paper, with values that adapt to the subject.

The paper's 2,8-core and 3% support suit its data, but leave most authors of other corpora nothing.
So they are tried first, and given up step by step until the view is readable.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.context import core_columns
from topiclattice.analysis.lattice import (
    MAX_CONCEPTS,
    Lattice,
    TooManyConcepts,
    distinct_rows,
    weighted_lattice,
)
from topiclattice.analysis.ratios import least_size

MAX_VIEW = 500_000  # concepts; with their covers and rules as Python objects, a few gigabytes
FEWEST, COMFORTABLE, MOST = 5, 30, 50  # concepts in a readable view
PAPER_CORE, PAPER_SUPPORT = (2, 8), 0.03
_LOWER_QS = (8, 6, 5, 4, 3, 2, 1)
_NARROWER = (20, 15, 10)  # topics to keep where there are so many that they crowd out all combinations
_HIGHER_SUPPORTS = tuple(
    percent / 100 for percent in (4, 5, 6, 8, 10, 12, 15, 20, 25, *range(30, 91, 10), 95, 100)
)
_LOWER_SUPPORTS = (
    *(0.025, 0.02, 0.015, 0.012, 0.01),
    *(
        float(f"{digits}e-{places}")
        for places in (4, 5, 6)
        for digits in (80, 60, 50, 40, 30, 25, 20, 15, 12, 10)
    ),
)


class Core:
    """A p,q-core, as the subject's distinct rows on the core's attributes."""

    def __init__(self, incidence: NDArray[np.bool_], p: int, q: int) -> None:
        self.p, self.q, self.columns = p, q, core_columns(incidence, p, q)
        self.incidence = incidence.take(self.columns, axis=1)  # of all the subject's objects
        self.distinct = distinct_rows(self.incidence)
        self.inside = _lengths(self.distinct.rows) >= p  # per distinct row
        self.weights = self.distinct.weights * self.inside
        self.objects = int(self.weights.sum())

    def iceberg(self, min_support: float, max_concepts: int = MAX_CONCEPTS) -> Lattice:
        min_size = least_size(min_support, self.objects)
        return weighted_lattice(
            self.distinct.rows, self.weights, len(self.columns), min_size, max_concepts=max_concepts
        )


@dataclass(frozen=True)
class Reduction:
    """A core, a support and the iceberg that they give."""

    core: Core
    min_support: float
    lattice: Lattice

    @cached_property
    def combinations(self) -> int:
        """The concepts in which two or more attributes occur together."""
        return int(np.count_nonzero((_lengths(self.lattice.intents) > 1) & (self.lattice.sizes > 0)))

    @property
    def is_rich(self) -> bool:
        """Whether there is a combination for every three single attributes."""
        return 4 * self.combinations >= len(self.lattice) - 1 and self.combinations > 0

    def holds(self, column: int) -> bool:
        """Whether an attribute of the whole context is in a concept that has objects."""
        columns = self.core.columns.tolist()
        if column not in columns:
            return False
        word, bit = divmod(columns.index(column), 64)
        return bool((self.lattice.intents[self.lattice.sizes > 0, word] >> bit & 1).any())


def reduce_context(
    incidence: NDArray[np.bool_], core: tuple[int, int] | None = None, min_support: float | None = None
) -> Reduction:
    """Apply the given values exactly, and choose those that are None.

    The core is the first of `_cores` whose view has 5 to 50 concepts, holds the most frequent attribute
    and shows combinations. Where none does, it is the first that comes closest.
    """
    if core is not None:
        return _settle(Core(incidence, *core), min_support)
    heights = incidence.sum(axis=0)
    best, best_merit, crowded = None, (False, False), None
    for candidate in _cores(incidence, heights, narrow=min_support is None):
        found = _adapt_support(candidate) if min_support is None else _attempt(candidate, min_support)
        if found is None:
            crowded = crowded or candidate
        elif len(found.lattice) >= FEWEST and found.holds(int(heights.argmax())):
            if found.is_rich:
                return found
            merit = (True, found.combinations > 0)
            if merit > best_merit:
                best, best_merit = found, merit
    return best or _settle(crowded or Core(incidence, 1, 1), min_support)


def common_values(
    tables: Sequence[NDArray[np.bool_]], core: tuple[int, int] | None, min_support: float | None
) -> tuple[tuple[int, int], float]:
    """One core and support for views that are compared, where they are not given.

    That is the lowest p and q that any would choose, then the lowest support that leaves all readable.
    """
    if core is None:
        own = [reduce_context(table, None, min_support).core for table in tables]
        core = min(chosen.p for chosen in own), min(chosen.q for chosen in own)
    if min_support is not None:
        return core, min_support
    views = [reduce_context(table, core) for table in tables]
    supports = sorted(view.min_support for view in views)
    return core, next(support for support in supports if all(_attempt(view.core, support) for view in views))


def _cores(incidence: NDArray[np.bool_], heights: NDArray[np.int64], narrow: bool) -> Iterator[Core]:
    """The cores worth trying, best first: the paper's, then p = 1 with falling q, then with a high q.

    The paper's core must keep a fifth of the objects, and the next ones over half of those that have an
    attribute. The narrow ones must keep a tenth, which the 20 largest of 200 topics can.
    """
    core = Core(incidence, *PAPER_CORE)
    if 5 * core.objects >= len(incidence):
        yield core
    falling = sorted(heights.tolist(), reverse=True)
    labelled = np.count_nonzero(incidence.any(axis=1))
    tried = 2  # two attributes give at most four concepts
    for q in _LOWER_QS:
        if tried < len(falling) and falling[tried] >= q:
            core = Core(incidence, 1, q)
            tried = len(core.columns)
            if 2 * core.objects > labelled:
                yield core
    for kept in _NARROWER if narrow else ():
        if kept < len(falling) and falling[kept] >= PAPER_CORE[1]:
            core = Core(incidence, 1, _round_up(falling[kept] + 1))
            if 10 * core.objects >= len(incidence):
                yield core


def _settle(core: Core, min_support: float | None) -> Reduction:
    """The view of a core that is settled, readable or not."""
    if min_support is not None:
        return Reduction(core, min_support, core.iceberg(min_support, MAX_VIEW))
    found = _adapt_support(core)
    assert found  # a support of 1 leaves the top alone
    return found


def _adapt_support(core: Core) -> Reduction | None:
    """The round support nearest to 3% that gives a readable view with combinations.

    It rises while there are over 50 concepts, and on to 30 as long as the combinations stay. It falls
    while there are too few concepts or combinations, as long as 50 concepts are not passed.
    """
    found = _attempt(core, PAPER_SUPPORT)
    if found is None or (len(found.lattice) > COMFORTABLE and found.is_rich):
        for support in _distinct_supports(core, _HIGHER_SUPPORTS):
            higher = _attempt(core, support)
            if found and higher and not (higher.is_rich and len(higher.lattice) >= FEWEST):
                break
            found = higher
            if found and len(found.lattice) <= COMFORTABLE:
                break
        return found
    for support in _distinct_supports(core, _LOWER_SUPPORTS):
        if found.is_rich and len(found.lattice) >= FEWEST:
            break
        lower = _attempt(core, support)
        if lower is None:
            break
        if len(lower.lattice) > len(found.lattice):
            found = lower
    return found


def _distinct_supports(core: Core, supports: tuple[float, ...]) -> Iterator[float]:
    """Those supports that ask for another number of objects than the one before."""
    size = least_size(PAPER_SUPPORT, core.objects)
    for support in supports:
        if size <= 1 and support < PAPER_SUPPORT:
            return
        before, size = size, least_size(support, core.objects)
        if size != before:
            yield support


def _attempt(core: Core, min_support: float) -> Reduction | None:
    """The view at a support, unless it is too large to read."""
    with suppress(TooManyConcepts):
        return Reduction(core, min_support, core.iceberg(min_support, MOST))
    return None


def _lengths(sets: NDArray[np.int64]) -> NDArray[np.uint64]:
    lengths: NDArray[np.uint64] = np.bitwise_count(sets.view(np.uint64)).sum(axis=1)
    return lengths


def _round_up(number: int) -> int:
    """To two significant digits."""
    unit = int(10 ** max(len(str(number)) - 2, 0))
    return -(-number // unit) * unit
