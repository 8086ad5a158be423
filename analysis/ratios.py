"""Supports and confidences as exact fractions, so that 0.03 of 100 objects is 3."""

from fractions import Fraction
from functools import lru_cache

from topiclattice.analysis.errors import TopicLatticeError


@lru_cache(maxsize=256)
def exact_ratio(value: float, option: str) -> tuple[int, int]:
    """The numerator and denominator that the user meant: 3/100 for 0.03, and 5/6 for `5 / 6`."""
    if not 0 <= value <= 1:
        raise TopicLatticeError(f"{option} is a share from 0 to 1, not {value}; write 3% as 0.03.")
    written = Fraction(str(value))
    simple = written.limit_denominator(10_000_000)
    return (simple if float(simple) == float(written) else written).as_integer_ratio()


def least_size(min_support: float, objects: int) -> int:
    """The fewest of `objects` that reach a minimum support."""
    numerator, denominator = exact_ratio(min_support, "--min-support")
    return -(-numerator * objects // denominator)


def share(part: float, whole: float) -> float:
    """A ratio as it is printed: to six places, and 0 of nothing."""
    return round(part / whole, 6) if whole else 0.0
