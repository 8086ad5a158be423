"""Concept lattices and icebergs with their covers, for any number of attributes."""

from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis import lattice_kernel as kernel
from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.lattice_kernel import Indices, Words
from topiclattice.analysis.ratios import least_size

Scalar = TypeVar("Scalar", bound=np.generic)

MAX_CONCEPTS = 2_000_000
_FEW_ROWS = 20_000  # topic contexts seldom have more distinct rows, and a table for these fits the cache
_BYTES_PER_CONCEPT = 256  # for an intent, and again for covers: wider or denser lattices get fewer concepts


class TooManyConcepts(TopicLatticeError):
    """The lattice is larger than the caller allowed."""


class DistinctRows(NamedTuple):
    """A table with equal rows joined, in the order of their first appearance."""

    rows: Words  # packed: attribute a is bit a % 64 of word a // 64
    weights: Words  # how many objects have each row
    inverse: Indices  # each object's row


@dataclass(frozen=True, eq=False)
class Lattice:
    """Concepts by falling size, so the top is first and every concept comes after those above it.

    The order does not depend on that of the objects, and an iceberg is a prefix of the whole lattice.
    """

    intents: Words  # packed like `DistinctRows.rows`
    sizes: Words  # of the extents
    covers: Indices  # (lower, upper) rows

    def __len__(self) -> int:
        return len(self.sizes)

    def intent(self, concept: int) -> tuple[int, ...]:
        """A concept's attributes, as rising column numbers."""
        return unpack(self.intents[concept][np.newaxis])[0]


def concept_lattice(
    context: Context, min_support: float = 0.0, *, max_concepts: int = MAX_CONCEPTS
) -> Lattice:
    """The concepts that hold at least `min_support` of the objects; with 0, an empty bottom too.

    Raises `TooManyConcepts` as soon as there are more than `max_concepts`.

    >>> lattice = concept_lattice(Context(np.array([[1, 0], [1, 1], [1, 0]]), ["a", "b"]))
    >>> [lattice.intent(0), lattice.intent(1)], lattice.sizes.tolist(), lattice.covers.tolist()
    ([(0,), (0, 1)], [3, 1], [[1, 0]])
    """
    objects, width = context.incidence.shape
    min_size = least_size(min_support, objects)
    rows, weights, _ = distinct_rows(context.incidence)
    return weighted_lattice(rows, weights, width, min_size, max_concepts=max_concepts)


def distinct_rows(incidence: NDArray[np.bool_]) -> DistinctRows:
    """Pack a table's rows and join the equal ones."""
    objects, width = incidence.shape
    stream = np.zeros(incidence.size // 64 + 2, np.int64)
    packed = np.packbits(incidence, bitorder="little")
    stream.view(np.uint8)[: len(packed)] = packed
    inverse = np.empty(objects, np.int32)
    room = min(objects + 1, _FEW_ROWS)
    while True:
        rows, weights = np.empty((room, (width + 63) // 64 or 1), np.int64), np.empty(room, np.int64)
        count = kernel.join(stream, width, rows, weights, inverse, _table(room))
        if count < room:
            return DistinctRows(rows[:count], weights[:count], inverse)
        room = objects + 1


def unpack(sets: Words) -> list[tuple[int, ...]]:
    """Packed rows or intents as tuples of column numbers."""
    found: list[tuple[int, ...]] = []
    step = 1 + (1 << 18) // sets.shape[1]  # bounds the unpacked block
    for start in range(0, len(sets), step):
        bits = np.unpackbits(sets[start : start + step].view(np.uint8), axis=1, bitorder="little")
        columns = tuple((np.flatnonzero(bits.view(np.bool_)) % bits.shape[1]).tolist())
        ends = np.bitwise_count(sets[start : start + step].view(np.uint64)).sum(axis=1).cumsum().tolist()
        found += [columns[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]
    return found


def weighted_lattice(
    rows: Words, weights: Words, width: int, min_size: int = 0, *, max_concepts: int = MAX_CONCEPTS
) -> Lattice:
    """The concepts of at least `min_size` objects, and the top, where row i stands for `weights[i]` objects.

    `rows` are packed as by `distinct_rows`, with `width` attributes. A row of weight 0 is left out, so
    a resample or a period is just another vector of weights.
    """
    weights = np.ascontiguousarray(weights, np.int64)
    present = weights.nonzero()[0]
    words, span = rows.shape[1], (len(present) + 63) // 64
    everything = _ones(width, words)
    if not span:
        return Lattice(everything[np.newaxis].copy(), np.zeros(1, np.int64), np.empty((0, 2), np.int32))

    # Each frame spans at most a SHRINK-th of the one before, rounded up.
    frame_words = 2 * span + span // (kernel.SHRINK - 1) + 12
    frames, members = np.empty(frame_words * width, np.int64), np.empty(frame_words * 64, np.int32)
    members[: len(present)] = present
    maximal, firsts = np.empty(words, np.int64), np.empty(width, np.int64)
    longest = min(width, len(present)) + 2  # of a chain
    path = np.empty((longest, 2 + words + span), np.int64)
    path[0, 0], path[0, 1] = 0, span
    path[0, 2 : 2 + words], path[0, 2 + words :] = everything, _ones(len(present), span)

    budget = max(max_concepts, MAX_CONCEPTS) * _BYTES_PER_CONCEPT // 8
    limit = min(max_concepts, budget // words)
    spare = min(width, limit) + 1  # an expansion that finds more concepts is past the limit
    room = 512 + spare
    intents, sizes = np.empty((room, words), np.int64), np.empty(room, np.int64)
    pending, covers = np.empty((room, 3), np.int32), np.empty((4 * room + width, 2), np.int32)
    intents[0], sizes[0], pending[0] = np.bitwise_and.reduce(rows[present]), weights.sum(), (0, 1, 0)
    counters, table = np.array([1, 0, 1, 0]), _table(room)
    while True:
        kernel.descend(
            *(rows, weights, width, min_size, spare, counters, path, frames, members, maximal, firsts),
            *(intents, sizes, pending, covers, table),
        )
        count, edges, waiting, _ = counters.tolist()
        if count > limit or edges > budget:
            raise _refusal(min(count - 1, limit))
        if not waiting:
            break
        if count + spare >= len(sizes):
            room = min(4 * room, limit + spare + 1)
            intents, sizes = _grown(intents, count, room), _grown(sizes, count, room)
            pending, table, counters[kernel.HASHED] = _grown(pending, waiting, room), _table(room), 0
        if edges + width >= len(covers):
            covers = _grown(covers, edges, min(4 * len(covers), budget + width + 1))

    if edges and covers[:edges, 0].min() == kernel.EMPTY:
        if count == max_concepts:
            raise _refusal(count)
        intents[count], sizes[count] = everything, 0
        count += 1
    order = (-sizes[:count]).argsort(kind="stable")
    rank = np.empty(count, np.int32)
    rank[order] = np.arange(count, dtype=np.int32)
    return Lattice(intents.take(order, axis=0), sizes[order], rank[covers[:edges]])  # EMPTY ranks last


def _refusal(count: int) -> TooManyConcepts:
    return TooManyConcepts(
        f"The lattice has more than {count:,} concepts, which is past the limit; "
        "keep the frequent ones with a higher --min-support, or reduce the context with --core."
    )


def _ones(bits: int, words: int) -> Words:
    return np.frombuffer(((1 << bits) - 1).to_bytes(8 * words, "little"), np.int64)


def _table(entries: int) -> Indices:
    return np.zeros(1 << (entries + entries // 2).bit_length(), np.int32)


def _grown(array: NDArray[Scalar], used: int, length: int) -> NDArray[Scalar]:
    larger = np.empty((length, *array.shape[1:]), array.dtype)
    larger[:used] = array[:used]
    return larger
