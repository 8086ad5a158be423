"""The two compiled loops of NMF. Factors are float32 tables whose width is a multiple of `LANES`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 32

Table = NDArray[np.float32]

_instructions: Callable[[Any], Callable[..., None]] = intrinsic


@_instructions
def _combine(
    _: Any, out: Any, at: Any, values: Any, indices: Any, start: Any, stop: Any, table: Any, column: Any
) -> Any:
    """Set `LANES` entries of `out` to a weighted sum of slices of rows of `table`.

        out.flat[at : at + LANES] = values[start:stop] @ table[indices[start:stop], column : column + LANES]

    It is spelled in LLVM's vector type, so that the sum stays in registers. Numba would store it after each
    row, since it cannot know that `out` and `table` do not overlap.
    """

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        (out, at, values, indices, start, stop, table, column), kinds = given, signature.args
        out, values, indices, table = (
            context.make_array(kinds[i])(context, builder, given[i]) for i in (0, 2, 3, 6)
        )
        vector, int32 = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
        width = builder.extract_value(table.shape, 1)

        def lanes(array: Any, offset: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [offset]), vector.as_pointer())

        total = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, stop, start=start) as loop:
            index = builder.sext(builder.load(builder.gep(indices.data, [loop.index])), width.type)
            row = builder.load(lanes(table, builder.add(builder.mul(index, width), column)), align=4)
            value = builder.load(builder.gep(values.data, [loop.index]))
            first = builder.insert_element(vector(None), value, int32(0))
            spread = builder.shuffle_vector(first, first, ir.VectorType(int32, LANES)(None))
            builder.store(builder.fadd(builder.load(total), builder.fmul(spread, row)), total)
        builder.store(builder.load(total), lanes(out, at), align=4)
        return context.get_dummy_value()

    return types.void(out, at, values, indices, start, stop, table, column), generate


@njit(cache=True, nogil=True)
def multiply(
    offsets: NDArray[np.int32], indices: NDArray[np.int32], values: Table, table: Table, out: Table
) -> None:
    """Set `out` to the product of a CSR matrix and `table`."""
    width = table.shape[1]
    for column in range(0, width, LANES):
        for row in range(len(out)):
            start, stop = np.intp(offsets[row]), np.intp(offsets[row + 1])
            _combine(out, row * width + column, values, indices, start, stop, table, column)


@njit(cache=True, nogil=True, error_model="numpy")
def descend(factor: Table, products: Table, gram: Table, sweeps: int, tolerance: float) -> None:
    """Coordinate descent on each row f >= 0 of `factor`, to lower `f @ gram @ f / 2 - f @ product`.

    `LANES` rows are turned on their side and updated together. Each stops on its own, after `sweeps` or once
    no entry moves by more than `tolerance`, so that it does not depend on its neighbours.
    """
    topics = len(gram)
    tile = np.empty((topics, LANES), np.float32)
    targets = np.empty((topics, LANES), np.float32)
    sums, moving, moved = (
        np.empty(LANES, np.float32),
        np.empty(LANES, np.float32),
        np.empty(LANES, np.float32),
    )
    every = np.empty(topics, np.int32)
    for topic in range(topics):
        every[topic] = topic
    for first in range(0, len(factor), LANES):
        rows = min(LANES, len(factor) - first)
        for lane in range(LANES):
            row = first + min(lane, rows - 1)
            moving[lane] = 1
            for topic in range(topics):
                tile[topic, lane] = factor[row, topic]
                targets[topic, lane] = products[row, topic]
        for _ in range(sweeps):
            for lane in range(LANES):
                moved[lane] = 0
            for topic in range(topics):
                rate = np.float32(1) / gram[topic, topic] if gram[topic, topic] > 0 else np.float32(0)
                _combine(sums, np.intp(0), gram[topic], every, np.intp(0), topics, tile, np.intp(0))
                for lane in range(len(sums)):
                    old = tile[topic, lane]
                    new = max(old + (targets[topic, lane] - sums[lane]) * rate * moving[lane], np.float32(0))
                    tile[topic, lane] = new
                    moved[lane] = max(moved[lane], abs(new - old))
            unsettled = 0
            for lane in range(LANES):
                moving[lane] = moved[lane] > tolerance
                unsettled += moved[lane] > tolerance
            if not unsettled:
                break
        for lane in range(rows):
            for topic in range(topics):
                factor[first + lane, topic] = tile[topic, lane]
