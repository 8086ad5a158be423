"""Periods from the data: the years in which a subject's topics change.

Within a period each topic is taken to occur at a steady rate. `ruptures` places a given number of
changes best. A permutation test decides that number, since a penalty would give no error rate.
"""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

ERROR_RATE = 0.05  # the chance that a steady focus is split
MOST_PERIODS = 6
LEAST_DOCUMENTS = 5  # in a period
_SHUFFLES = 199

Counts = NDArray[np.int64]  # the last axis has the documents of each topic, and then all documents


def auto_periods(
    incidence: NDArray[np.bool_],
    years: NDArray[np.floating],
    *,
    seed: int = 0,
    most_periods: int = MOST_PERIODS,
) -> list[tuple[int, int]]:
    """Periods that run without a gap from the first dated document to the last; none without dates.

    One more is added for as long as the best further split beats those of documents shuffled within
    their periods. Thousands of documents show even a slight drift, and get the `most_periods` best.

    >>> incidence = np.repeat([[True, False], [False, True]], 20, axis=0)
    >>> auto_periods(incidence, np.repeat(np.arange(2000.0, 2010.0), 4))
    [(2000, 2004), (2005, 2009)]
    """
    years = np.floor(years)
    dated = ~np.isnan(years)
    if not dated.any():
        return []
    usable = dated & incidence.any(axis=1)
    incidence, own_years = incidence[usable], years[usable]
    order = np.lexsort((*np.packbits(incidence, axis=1).T, own_years))
    calendar, slots = np.unique(own_years[order], return_inverse=True)
    rows, topics = np.nonzero(incidence[order])
    width, generator = incidence.shape[1] + 1, np.random.default_rng(seed)
    documents = np.bincount(slots)

    def running_counts(slot_of_row: NDArray[np.intp]) -> Counts:
        """Row i counts what came before the i-th year."""
        counts = np.bincount((slot_of_row[rows] + 1) * width + topics, minlength=(len(calendar) + 1) * width)
        counts[2 * width - 1 :: width] = documents
        return counts.reshape(-1, width).cumsum(axis=0)

    def changes_within(cuts: list[int]) -> bool:
        gain = _best_gain(counts, cuts)
        shuffled, bounds, spare = slots.copy(), counts[cuts, -1], round(ERROR_RATE * (_SHUFFLES + 1))
        for _ in range(_SHUFFLES):
            for start, end in pairwise(bounds):
                generator.shuffle(shuffled[start:end])
            spare -= _best_gain(running_counts(shuffled), cuts) >= gain * (1 - 1e-9)
            if not spare:
                return False
        return True

    cuts = [0, len(calendar)]
    if len(calendar) > 1:
        counts = running_counts(slots)
        finer = _best_cuts(counts)
        while len(cuts) <= most_periods and changes_within(cuts):
            cuts = next(finer)
    starts = [int(years[dated].min()), *(int(calendar[cut]) for cut in cuts[1:-1])]
    return [(start, end - 1) for start, end in pairwise([*starts, int(years[dated].max()) + 1])]


def _cost(counts: Counts) -> Any:
    """Minus the log-likelihood of a period at its own rates; infinite with too few documents."""
    having, documents = counts[..., :-1], counts[..., -1:]
    lacking = documents - having
    cost = (xlogy(documents, documents) - xlogy(having, having) - xlogy(lacking, lacking)).sum(axis=-1)
    return np.where(documents[..., 0] < LEAST_DOCUMENTS, np.inf, cost)


def _best_gain(counts: Counts, cuts: list[int]) -> float:
    """The most that splitting one of the periods lowers the cost."""
    best = 0.0
    for start, end in pairwise(cuts):
        inner = counts[start + 1 : end]
        split = (_cost(inner - counts[start]) + _cost(counts[end] - inner)).min(initial=np.inf)
        if split < np.inf:
            best = max(best, float(_cost(counts[end] - counts[start]) - split))
    return round(best, 6)  # what is left of equal costs is no gain


def _best_cuts(counts: Counts) -> Iterator[list[int]]:
    """The best cuts with one change, then with two, and so on."""
    import ruptures  # slow to load, and a steady focus does without it

    costs = [_cost(counts[start:] - counts[start]).tolist() for start in range(len(counts))]

    class PeriodCost(ruptures.base.BaseCost):  # type: ignore[misc]
        model, min_size, signal = "topic rates", 1, counts[1:]

        def fit(self, signal: Counts) -> None:
            """The costs are known already."""

        def error(self, start: int, end: int) -> float:
            return float(costs[start][end - start])

    search = ruptures.Dynp(custom_cost=PeriodCost(), min_size=1, jump=1).fit(counts[1:])
    for changes in count(1):
        yield [0, *search.predict(changes)]
