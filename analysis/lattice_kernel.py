"""The compiled loops behind `lattice`: joining equal rows, and walking down the covers.

Below a concept, each attribute outside its intent cuts the extent down to a column. The lower covers
are the maximal columns (Lindig, "Fast Concept Analysis", over attributes). The walk is depth-first.
Extents and columns are bitsets over a *frame* of rows; once an extent fills little of its frame, its
rows get a frame of their own, much as LCM projects its database. So the cost of a concept follows its
extent, in sparse and in dense contexts alike.

Bitsets are int64 words, because numba turns a mix of signed and unsigned integers into floats. The
kernels allocate nothing, so they go without reference counts (`_nrt`), which would triple a look-up.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

Words = NDArray[np.int64]
Indices = NDArray[np.int32]

SHRINK = 8  # an extent gets its own frame when it fills at most 1 / SHRINK of the one it is in
EMPTY = -1  # stands for the empty bottom concept in a cover
CONCEPTS, COVERS, PENDING, HASHED = range(4)  # the counters that `descend` resumes from
_STEPS = 20_000_000  # word operations, roughly, between returns to Python, which is when Ctrl-C acts
_MIX = -0x61C8864680B583EB  # 2**64 / golden ratio

F = TypeVar("F", bound=Callable[..., Any])
_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "_nrt": False}
_instruction: Callable[[Any], Callable[[Any], int]] = intrinsic


def _kernel(function: F) -> F:
    return cast(F, njit(**_OPTIONS)(function))


@_instruction
def _lowest(typing_context: Any, word: Any) -> Any:
    """The position of the lowest set bit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.int64(types.int64), generate


@_instruction
def _count(typing_context: Any, word: Any) -> Any:
    """The number of set bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@njit(inline="always")
def _slot(table: Indices, sets: Words, index: int) -> int:
    """Where a hash table holds 1 + the position of a set equal to `sets[index]`, or else 0."""
    first = sets[index, 0]  # mostly the only word
    code = first * _MIX
    for word in range(1, sets.shape[1]):
        code = (code ^ code >> 32 ^ sets[index, word]) * _MIX
    slot: int = (code ^ code >> 32) * _MIX >> 32
    while True:
        slot &= len(table) - 1
        other = table[np.uint64(slot)] - 1
        if other < 0:
            return slot
        difference = sets[other, 0] ^ first
        for word in range(1, sets.shape[1]):
            difference |= sets[other, word] ^ sets[index, word]
        if not difference:
            return slot
        slot += 1


@njit(inline="always")
def _word(stream: Words, start: int, length: int) -> int:
    """Up to 64 of the `length` bits from `start` on."""
    at, shift = np.uint64(start >> 6), start & 63
    bits: int = stream[at] >> shift & ~(-2 << 63 - shift) | stream[at + np.uint64(1)] << 1 << 63 - shift
    return bits if length >= 64 else bits & ~(-1 << length)


@_kernel
def join(stream: Words, width: int, rows: Words, weights: Words, inverse: Indices, table: Indices) -> int:
    """Cut a stream of bits into rows of `width` and keep each distinct one once.

    Returns their number, and stops early where that fills `rows`.
    """
    count = 0
    for row in range(len(inverse)):
        rows[count, 0] = _word(stream, row * width, width)
        for word in range(1, rows.shape[1]):
            rows[count, word] = _word(stream, row * width + 64 * word, width - 64 * word)
        slot = np.uint64(_slot(table, rows, count))
        if not table[slot]:
            weights[count] = 0
            count += 1
            table[slot] = count
            if count == len(rows):
                break
        inverse[row] = table[slot] - 1
        weights[table[slot] - 1] += 1
    return count


@_kernel
def descend(
    rows: Words,
    weights: Words,
    width: int,
    min_size: int,
    spare: int,
    counters: Words,
    path: Words,
    frames: Words,
    members: Indices,
    maximal: Words,
    firsts: Words,
    intents: Words,
    sizes: Words,
    pending: Indices,
    covers: Indices,
    table: Indices,
) -> None:
    """Expand pending concepts until there are none, an array is nearly full or a while has passed.

    `pending` is a stack of (concept, depth, the attribute that led to it). Row d of `path` describes the
    concept at depth d of the walk: where its frame starts and how many words it spans, then its live
    attributes (those that can still give a subconcept), then its extent. Depth 0 holds all rows, in no
    frame. A frame has each attribute's column in `frames`, and the row behind each bit in `members`.
    Scratch: `maximal` marks the columns not yet found within another, and `firsts` has each column's
    first word that is not empty. An expansion starts with room for `spare` more concepts. If it finds
    more, the walk ends with `sizes` full and cannot be resumed.
    """
    words = rows.shape[1]
    live, extent = 2, 2 + words
    count, edges, waiting = counters[CONCEPTS], counters[COVERS], counters[PENDING]
    for concept in range(counters[HASHED], count):
        table[_slot(table, intents, concept)] = concept + 1
    steps = 0
    # A concept has at most one lower cover for each attribute.
    while waiting and count + spare < len(sizes) and edges + width < len(covers) and steps < _STEPS:
        waiting -= 1
        concept, depth, attribute = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2]
        start, span = path[depth - 1, 0], path[depth - 1, 1]
        filled = 0
        for at in range(span):
            bits = path[depth - 1, extent + at]
            if depth > 1:
                bits &= frames[start * width + attribute * span + at]
            path[depth, extent + at] = bits
            filled += _count(bits)
        outside = 0
        for word in range(words):
            path[depth, live + word] = path[depth - 1, live + word] & ~intents[concept, word]
            outside += _count(path[depth, live + word])
        steps += (outside + 1) * (span + words) + filled

        if depth == 1 or (span > 1 and filled * SHRINK <= span * 64):
            old_start, old_span = start, span
            start, span = start + span, (filled + 63) >> 6
            frames[start * width : (start + span) * width] = 0
            position = 0
            for at in range(old_span):
                bits = path[depth, extent + at]
                while bits:
                    row = members[(old_start + at) * 64 + _lowest(bits)]
                    bits &= bits - 1
                    members[start * 64 + position] = row
                    for word in range(words):
                        crosses = rows[row, word] & path[depth, live + word]
                        while crosses:
                            cell = start * width + (word * 64 + _lowest(crosses)) * span + (position >> 6)
                            frames[cell] |= 1 << (position & 63)
                            crosses &= crosses - 1
                    position += 1
            for at in range(span):
                path[depth, extent + at] = -1 if filled - at * 64 >= 64 else ~(-1 << filled - at * 64)
        path[depth, 0], path[depth, 1] = start, span
        base = start * width

        for word in range(words):
            unvisited = path[depth, live + word]
            while unvisited:
                bit = _lowest(unvisited)
                unvisited &= unvisited - 1
                column, at = base + (word * 64 + bit) * span, 0
                while at < span and not frames[column + at] & path[depth, extent + at]:
                    at += 1
                firsts[word * 64 + bit] = at
                path[depth, live + word] ^= (at == span) << bit
            maximal[word] = path[depth, live + word]

        edges_before = edges
        for word in range(words):
            unvisited = path[depth, live + word]
            while unvisited:
                bit = _lowest(unvisited)
                unvisited &= unvisited - 1
                attribute = word * 64 + bit
                column, first = base + attribute * span, firsts[attribute]
                # Only an attribute of the column's first two rows can hold the whole column.
                bits = frames[column + first] & path[depth, extent + first]
                row = members[(start + first) * 64 + _lowest(bits)]
                second = members[(start + first) * 64 + _lowest(bits & bits - 1 or bits)]
                maximal[word] ^= 1 << bit
                # Two rounds: a maximal column that holds this one rules it out; others join its intent.
                is_cover = True
                for turn in range(2 * words):
                    rivals = turn < words
                    other_word = turn if rivals else turn - words
                    added = (other_word == word) << bit
                    others = maximal[other_word] if rivals else ~maximal[other_word] & ~added
                    others &= path[depth, live + other_word]
                    others &= rows[row, other_word] & rows[second, other_word]
                    while others and is_cover:
                        other_bit = _lowest(others)
                        others &= others - 1
                        other, at = base + (other_word * 64 + other_bit) * span, first
                        while at < span and not (
                            frames[column + at] & path[depth, extent + at] & ~frames[other + at]
                        ):
                            at += 1
                        if at == span:
                            added |= 1 << other_bit
                            is_cover = not rivals
                    if not is_cover:
                        break
                    intents[count, other_word] = intents[concept, other_word] | added
                if not is_cover:
                    continue
                maximal[word] ^= 1 << bit

                slot = _slot(table, intents, count)
                if not table[slot]:
                    size = 0
                    for at in range(first, span):
                        bits = frames[column + at] & path[depth, extent + at]
                        while bits:
                            size += weights[members[(start + at) * 64 + _lowest(bits)]]
                            bits &= bits - 1
                    if size < min_size:
                        path[depth, live + word] ^= 1 << bit
                        continue
                    sizes[count] = size
                    pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = (
                        count,
                        depth + 1,
                        attribute,
                    )
                    waiting += 1
                    count += 1
                    table[slot] = count
                    if count == len(sizes):
                        counters[CONCEPTS] = count
                        return
                covers[edges, 0], covers[edges, 1] = table[slot] - 1, concept
                edges += 1

        if edges == edges_before and not min_size:
            held = 0
            for word in range(words):
                held += _count(intents[concept, word])
            if held < width:
                covers[edges, 0], covers[edges, 1] = EMPTY, concept
                edges += 1
    counters[CONCEPTS], counters[COVERS], counters[PENDING], counters[HASHED] = count, edges, waiting, count
