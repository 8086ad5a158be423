"""Finding the topics that are more similar than a threshold, a strip of the similarity matrix at a time.

A search holds topics in numbered slots. `bounds` compares some slots with the first so many, and never gives
less than the similarity; `exact` then settles a single pair of that strip.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiclattice.analysis.errors import TopicLatticeError

Matrix = Any  # a numpy array or a CSR array
Row = Any  # a 1-D numpy array, or a CSR array of one row
SimilarityFunction = Callable[[Any, Any], Any]

GROUPS = 1024  # of columns, in a sketch
STEP = 128  # groups
CROWDED = 0.04  # with more of a strip left to settle pair by pair, a tighter bound is cheaper


def cosine_similarity(first: Matrix, second: Matrix) -> NDArray[np.float64]:
    """Between each row of `first` and each row of `second`, dense or sparse. A row of zeros gives 0."""
    products = _unit(first) @ _unit(second).T
    dense: NDArray[np.float64] = products.toarray() if sparse.issparse(products) else products
    return np.minimum(dense, 1, dtype=np.float64)


def stack(rows: Sequence[Row | Matrix], dtype: Any = None) -> Matrix:
    return sparse.vstack(rows, "csr", dtype) if sparse.issparse(rows[0]) else np.vstack(rows, dtype=dtype)


class CosineSearch:
    """Cosines of dense rows, most of which are never computed.

    A row's sketch is its length within each group of columns. By Cauchy-Schwarz, the product of two sketches
    bounds that of their rows, and tightly so for topics, whose weight lies on few terms. Where that rules out
    too little, the groups give way to their own columns, step by step, up to the whole product in float32.
    """

    symmetric = True

    def __init__(self, slots: int, dimensions: int, threshold: float) -> None:
        self.threshold = threshold
        self.slack = np.float32((dimensions + 64) * np.finfo(np.float32).eps)  # more than rounding can take
        groups = GROUPS if dimensions > 2 * GROUPS else 1
        self.edges = np.arange(groups + 1) * dimensions // groups
        self.rows: dict[int, Row] = {}
        self.squares = np.empty(slots)
        self.sketches = np.empty((slots, groups), np.float32)
        self.units = np.empty((slots, dimensions), np.float32)  # takes memory only once it is filled
        self.filled = np.zeros(slots, bool)

    def put(self, slots: Sequence[int], rows: Sequence[Row]) -> None:
        for slot, row in zip(slots, rows, strict=True):
            self.rows[slot], self.filled[slot] = row, False
            self.squares[slot] = _dot(row, row) or 1
            groups = np.add.reduceat(np.square(row, dtype=np.float64), self.edges[:-1])
            self.sketches[slot] = np.sqrt(groups / self.squares[slot])

    def bounds(self, strip: slice, others: int) -> NDArray[np.floating]:
        def products(table: NDArray[np.float32], start: int, stop: int) -> NDArray[np.float32]:
            return table[strip, start:stop] @ table[:others, start:stop].T

        groups = len(self.edges) - 1
        bounds = products(self.sketches, 0, groups)
        bounds += self.slack
        for start in range(0, groups, STEP):
            if np.count_nonzero(bounds > self.threshold) <= CROWDED * bounds.size:
                break
            for slot in np.flatnonzero(~self.filled[: strip.stop]).tolist():
                self.units[slot], self.filled[slot] = self.rows[slot] / np.sqrt(self.squares[slot]), True
            stop = min(start + STEP, groups)
            bounds -= products(self.sketches, start, stop)
            bounds += products(self.units, self.edges[start], self.edges[stop])
        return bounds

    def exact(self, slot: int, other: int) -> float:
        lengths = np.sqrt(self.squares[slot] * self.squares[other])
        return min(float(_dot(self.rows[slot], self.rows[other]) / lengths), 1.0)


class FunctionSearch:
    """Any similarity function, on dense or sparse rows. Its bounds are exact."""

    def __init__(self, function: SimilarityFunction) -> None:
        self.function = function
        self.symmetric = function is cosine_similarity
        self.table: Matrix = None

    def put(self, slots: Sequence[int], rows: Sequence[Row]) -> None:
        known = [] if self.table is None else [self.table]
        count = sum(table.shape[0] for table in known)
        order = np.arange(max(count, max(slots) + 1))
        order[slots] = count + np.arange(len(slots))
        self.table = stack([*known, *rows])[order]

    def bounds(self, strip: slice, others: int) -> NDArray[np.floating]:
        found = self.function(self.table[:others], self.table[strip])
        self.start, self.found = (
            strip.start,
            np.asarray(found.toarray() if sparse.issparse(found) else found).T,
        )
        if self.found.shape != (strip.stop - strip.start, others) or np.isnan(self.found).any():
            raise TopicLatticeError(
                "sim_fn(a, b) gave NaN or the wrong shape; return a number per row of a and row of b."
            )
        return self.found

    def exact(self, slot: int, other: int) -> float:
        return float(self.found[slot - self.start, other])


Search = CosineSearch | FunctionSearch


def search_for(matrices: Sequence[Matrix], function: SimilarityFunction, threshold: float) -> Search:
    """An empty search with room for all rows of the matrices."""
    # scikit-learn's is Turftopic's default. It is known by name, since importing it takes a second.
    name = getattr(function, "__module__", None), getattr(function, "__name__", None)
    if name == ("sklearn.metrics.pairwise", "cosine_similarity"):
        function = cosine_similarity
    if function is cosine_similarity and not sparse.issparse(matrices[0]):
        return CosineSearch(sum(map(len, matrices)), matrices[0].shape[1], threshold)
    return FunctionSearch(function)


def _dot(first: Row, second: Row) -> float:
    """In float64, and without BLAS, whose last digit depends on the number of cores."""
    return float(np.einsum("i,i", first, second, dtype=np.float64))


def _unit(matrix: Matrix) -> Matrix:
    matrix = sparse.csr_array(matrix, dtype=float) if sparse.issparse(matrix) else np.asarray(matrix, float)
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix
