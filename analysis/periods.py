"""Conceptual views over time: section 5.4 of the paper. Years are floats, with NaN for no date."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.view import Period

Periods = Sequence[tuple[int, int]] | int  # (first year, last year) ranges, or every N calendar years

_USAGE = "give ranges such as --periods 1987-1999,2000-2008, or --periods 5 for every five years"
_STEPS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500)
_HANDFUL = 6


def parse_periods(text: str) -> list[tuple[int, int]] | int:
    """Ranges and single years, in rising order, or a step: a lone number of up to three digits.

    >>> parse_periods("2000-2008, 1999"), parse_periods("2020"), parse_periods("5")
    ([(1999, 1999), (2000, 2008)], [(2020, 2020)], 5)
    """
    if re.fullmatch(r"\s*\d{1,3}\s*", text):
        return checked_periods(int(text))
    ranges = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", part)
        if not match:
            raise TopicLatticeError(f"{part.strip()!r} is not a year or a range of years; {_USAGE}.")
        ranges.append((int(match[1]), int(match[2] or match[1])))
    return checked_periods(ranges)


def checked_periods(periods: Periods) -> list[tuple[int, int]] | int:
    """A positive step as it is, or ranges in rising order. Reversed and overlapping ones are errors."""
    if isinstance(periods, int | np.integer):
        if periods < 1:
            raise TopicLatticeError(f"A period cannot last {periods} years; {_USAGE}.")
        return int(periods)
    ranges = sorted((int(start), int(end)) for start, end in periods)
    for start, end in ranges:
        if start > end:
            raise TopicLatticeError(
                f"The period {start}-{end} ends before it starts; give --periods the earlier year first, "
                "and both in full."
            )
    for (start, end), (later, last) in pairwise(ranges):
        if later <= end:
            raise TopicLatticeError(
                f"The periods {start}-{end} and {later}-{last} overlap; both end years count, "
                "so let each of --periods start after the one before has ended."
            )
    return ranges


def calendar_step(years: NDArray[np.floating]) -> int:
    """The shortest round step that puts nine in ten dated documents into a handful of periods.

    The oldest tenth is set aside so that a thin early tail does not make all periods long.

    >>> calendar_step(np.arange(2000.0, 2026.0))
    5
    """
    dated = np.sort(years[~np.isnan(years)])
    bulk = np.unique(dated[len(dated) // 10 :])
    return next((step for step in _STEPS if len(np.unique(bulk // step)) <= _HANDFUL), 1000)


def period_ranges(periods: Periods, years: NDArray[np.floating]) -> Sequence[tuple[int, int]]:
    """Given ranges as they are; for a step, the periods from a multiple of it that hold any of `years`."""
    if not isinstance(periods, int):
        return periods
    starts = np.unique(years[~np.isnan(years)] // periods).tolist()
    return [(int(start) * periods, (int(start) + 1) * periods - 1) for start in starts]


def concepts_by_period(
    incidence: NDArray[np.bool_],
    years: NDArray[np.floating],
    intents: Sequence[tuple[int, ...]],
    ranges: Sequence[tuple[int, int]],
) -> tuple[list[Period], list[int]]:
    """The periods of the intents, and each one's size among the objects with no date.

    An intent is closed in a period where it is an intent of that period's objects alone.
    """
    order = years.argsort(kind="stable")  # NaN is last
    limits = [year for start, end in ranges for year in (start, end + 1)]
    *bounds, dated = years[order].searchsorted([*limits, np.inf]).tolist()
    packed = np.packbits(incidence[order], axis=0, bitorder="little").T
    columns = [int.from_bytes(column.tobytes(), "little") for column in packed]
    periods = [
        Period(start, end, high - low, *_among(columns, low, high, intents))
        for (start, end), low, high in zip(ranges, bounds[::2], bounds[1::2], strict=True)
    ]
    return periods, _among(columns, dated, len(years), intents)[0]


def _among(
    columns: list[int], low: int, high: int, intents: Sequence[tuple[int, ...]]
) -> tuple[list[int], list[bool]]:
    """The size and closedness of intents among the objects `low` to `high`, which are bits of `columns`."""
    everyone = (1 << high - low) - 1
    columns = [column >> low & everyone for column in columns]
    used = [column for column in columns if column]
    sizes, closed = [], []
    for intent in intents:
        extent = everyone
        for attribute in intent:
            extent &= columns[attribute]
        shared = [extent & column for column in used].count(extent) if extent else len(columns)
        sizes.append(extent.bit_count())
        closed.append(shared == len(intent))
    return sizes, closed


def topic_shares(
    weights: NDArray[np.floating], years: NDArray[np.floating]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The years in rising order, and for each the topics' shares of its weight, which sum to 1.

    Documents with no date or no words have no part in it, nor has a year with only such documents.

    >>> years, shares = topic_shares(np.array([[1, 0], [0.5, 0.5], [0, 1]]), np.array([2020, 2020, np.nan]))
    >>> years.tolist(), shares.tolist()
    ([2020], [[0.75, 0.25]])
    """
    found = np.unique(np.floor(years[~np.isnan(years) & weights.any(axis=1)]))
    sums = np.zeros((len(found), weights.shape[1]))
    for row, year in enumerate(found):
        sums[row] = weights[np.floor(years) == year].sum(axis=0, dtype=np.float64)
    return found.astype(np.int64), sums / sums.sum(axis=1, keepdims=True)
