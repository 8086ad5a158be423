"""A small cross table as Python integers, one bit per row or attribute: what motifs are found in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

# What one search may spend: a few seconds' worth, or more where the caller asks for more results.
LEAST_STEPS = 10_000_000
STEPS_PER_RESULT = 1_000
# How many attributes its results may hold together, likewise. Each is a witness and an edge to store.
LEAST_MEMBERS = 100_000
MEMBERS_PER_RESULT = 10


def bits(mask: int) -> list[int]:
    """The positions of the set bits, lowest first."""
    positions = []
    while mask:
        lowest = mask & -mask
        positions.append(lowest.bit_length() - 1)
        mask ^= lowest
    return positions


class Columns:
    """The extent of each attribute that some row holds, and how the extents lie to each other."""

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        self.rows = rows
        length = len(rows) // 8 + 1
        cells: dict[int, bytearray] = defaultdict(lambda: bytearray(length))
        for position, row in enumerate(rows):
            byte, bit = position >> 3, 1 << (position & 7)
            for attribute in row:
                cells[attribute][byte] |= bit
        self.extents = {a: int.from_bytes(cells[a], "little") for a in sorted(cells)}
        self.every_row = (1 << len(rows)) - 1

    def extent(self, attributes: Iterable[int]) -> int:
        """The rows that hold all the attributes."""
        common = self.every_row
        for attribute in attributes:
            common &= self.extents.get(attribute, 0)
        return common

    @cached_property
    def _company(self) -> tuple[dict[int, int], dict[int, int]]:
        """Per attribute, the others that some of its rows hold, and that all of them hold."""
        some, every = dict.fromkeys(self.extents, 0), dict.fromkeys(self.extents, -1)
        for row in self.rows:
            mask = 0
            for attribute in row:
                mask |= 1 << attribute
            for attribute in row:
                some[attribute] |= mask
                every[attribute] &= mask
        return {a: m ^ 1 << a for a, m in some.items()}, {a: m ^ 1 << a for a, m in every.items()}

    @property
    def neighbours(self) -> dict[int, int]:
        """The co-occurrence graph: per attribute, the others that share a row with it."""
        return self._company[0]

    @property
    def above(self) -> dict[int, int]:
        """Per attribute, the others whose extents hold its own."""
        return self._company[1]

    @cached_property
    def below(self) -> dict[int, int]:
        below = dict.fromkeys(self.extents, 0)
        for attribute, wider in self.above.items():
            for other in bits(wider):
                below[other] |= 1 << attribute
        return below

    @cached_property
    def overlaps(self) -> dict[int, int]:
        """Per attribute, the neighbours whose extents neither hold nor lie within its own."""
        above, below = self.above, self.below
        return {a: mask & ~(above[a] | below[a]) for a, mask in self.neighbours.items()}


class OutOfWork(Exception):
    """A search has used up its steps."""


class Work:
    """Counts a search's steps. Steps, unlike seconds, end it at the same point on every machine."""

    def __init__(self, limit: int, columns: Columns) -> None:
        steps = max(LEAST_STEPS, STEPS_PER_RESULT * limit)
        # A step is an operation on extents, and takes longer where those are long.
        self.left = steps // (1 + len(columns.rows) // 8192)

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfWork


def take(found: Iterator[tuple[int, ...]], limit: int) -> tuple[list[tuple[int, ...]], bool]:
    """Up to `limit` results of a search, or fewer where they are large, and whether it ran to its end."""
    taken: list[tuple[int, ...]] = []
    room = max(LEAST_MEMBERS, MEMBERS_PER_RESULT * limit)
    try:
        for attributes in found:
            room -= len(attributes)
            if len(taken) == limit or room < 0:
                return taken, False
            taken.append(attributes)
    except OutOfWork:
        return taken, False
    return taken, True
