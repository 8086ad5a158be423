"""Non-negative matrix factorisation, X ≈ W H, with the least squared error.

The start is NNDSVDa (Boutsidis and Gallopoulos 2008) from a randomised SVD. The updates are HALS with several
sweeps per product (Gillis and Glineur 2012), and H is extrapolated between them (Ang and Gillis 2019).
H is held transposed, so that both factors have one column per topic and share one update.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiclattice.analysis.nmf_kernels import LANES, Table, descend, multiply
from topiclattice.analysis.threads import in_threads, serial_blas, slices

BLOCK = 7500  # rows: a block of W stays in the cache while the terms gather from it
SWEEPS = 2
POWER_ITERATIONS = 5
# The fit ends once PATIENCE rounds together explain less than TOLERANCE of what is explained already.
TOLERANCE = 2e-5
PATIENCE = 5
MOST_ROUNDS = 500


@dataclass(frozen=True, eq=False)
class _Block:
    rows: slice
    documents: sparse.csr_array
    terms: sparse.csr_array  # the same, transposed


def factorize(
    matrix: sparse.csr_array, topics: int, seed: int = 0, progress: Callable[[int], None] | None = None
) -> tuple[Table, Table]:
    """W (documents x topics) and H (topics x terms). `progress` is told the number of each round."""

    def cut(rows: slice) -> _Block:
        part = _rows(matrix, rows)
        return _Block(rows, part, part.T.tocsr())

    blocks = list(in_threads(cut, slices(matrix.shape[0], BLOCK)))
    with serial_blas():
        w, h = _start(matrix, blocks, topics, seed)
        ahead, step, ceiling = h, 0.5, 1.0
        explained = [0.0]  # |X|² - |X - WH|², after each round
        for number in range(1, MOST_ROUNDS + 1):
            products, gram = _update_documents(blocks, w, ahead, topics)
            before, (h, gain) = h, _update_terms(ahead, products, gram)
            if gain < explained[-1]:  # the step was too bold
                ahead, step, ceiling = h, step / 1.5, step
            else:
                ahead = _table(len(h), topics)
                np.maximum(h + np.float32(step) * (h - before), 0, out=ahead)
                step, ceiling = min(ceiling, step * 1.05), min(1.0, ceiling * 1.01)
            explained.append(gain)
            if progress:
                progress(number)
            if number > PATIENCE and np.ptp(explained[-PATIENCE - 1 :]) <= TOLERANCE * gain:
                break
    return w[:, :topics], np.ascontiguousarray(h[:, :topics].T)


def project(matrix: sparse.csr_array, components: Table) -> Table:
    """The best W for given topics, none of them empty. A row depends on its own document alone."""
    topics = len(components)
    lengths = np.linalg.norm(components.astype(np.float64), axis=1)
    h = _table(components.shape[1], topics)
    h[:, :topics] = components.T / lengths  # at length 1, one tolerance suits all topics
    with serial_blas():
        gram = _gram(h.astype(np.float64), topics).astype(np.float32)
    w = np.zeros((matrix.shape[0], topics), np.float32)

    def solve(rows: slice) -> None:
        descend(w[rows], _product(_rows(matrix, rows), h), gram, 1000, 2e-7)
        w[rows] /= lengths

    list(in_threads(solve, slices(len(w), BLOCK // 4)))
    return w


def _update_documents(blocks: list[_Block], w: Table, h: Table, topics: int) -> tuple[Table, Table]:
    """Improve W in place. Returns XᵀW and WᵀW, which are all that H needs of it."""
    h_gram = _gram(h, topics)

    def update(block: _Block) -> tuple[Table, Table]:
        part = w[block.rows]
        descend(part, _product(block.documents, h), h_gram, SWEEPS, 0.0)
        return _product(block.terms, part), _gram(part, topics)

    products, gram = np.zeros_like(h), np.zeros((topics, topics))
    for block_products, block_gram in in_threads(update, blocks):
        products += block_products
        gram += block_gram
    return products, gram.astype(np.float32)


def _update_terms(start: Table, products: Table, gram: Table) -> tuple[Table, float]:
    """A better H, and how much of |X|² it explains."""
    h = _table(len(start), len(gram))

    def update(rows: slice) -> float:
        h[rows] = start[rows]
        descend(h[rows], products[rows], gram, SWEEPS, 0.0)
        fitted = (_gram(h[rows], len(gram)) * gram).sum(dtype=np.float64)
        return float(2 * (h[rows] * products[rows]).sum(dtype=np.float64) - fitted)

    return h, sum(in_threads(update, slices(len(h), BLOCK // 2)))


def _start(matrix: sparse.csr_array, blocks: list[_Block], topics: int, seed: int) -> tuple[Table, Table]:
    """NNDSVDa: of each pair of singular vectors, the positive or the negative part, whichever is larger."""
    documents, terms = matrix.shape
    right = _singular_vectors(blocks, terms, topics, seed)
    w, h = _table(documents, topics), _table(terms, topics)
    squares = np.zeros((2, topics))
    for block in blocks:
        w[block.rows] = _product(block.documents, right)  # the left vectors, times their singular values
        squares += _signed_squares(w[block.rows, :topics])
    left_lengths, right_lengths = np.sqrt(squares), np.sqrt(_signed_squares(right[:, :topics]))
    side = (left_lengths * right_lengths).argmax(axis=0), np.arange(topics)
    scales = (1 - 2 * side[0]) * np.sqrt(left_lengths[side] * right_lengths[side])
    w[:, :topics] *= (scales / np.maximum(left_lengths[side], 1e-30)).astype(np.float32)
    h[:, :topics] = right[:, :topics] * (scales / np.maximum(right_lengths[side], 1e-30))
    for factor in (w[:, :topics], h[:, :topics]):
        np.copyto(factor, matrix.data.sum(dtype=np.float64) / (documents * terms), where=factor < 1e-6)
    return w, h


def _singular_vectors(blocks: list[_Block], terms: int, topics: int, seed: int) -> Table:
    """The leading right singular vectors of X, by subspace iteration on XᵀX."""
    size = min(_width(topics + 10), terms)
    basis, image = _table(terms, size), _table(terms, size)
    image[:, :size] = np.random.default_rng(seed).standard_normal((terms, size), np.float32)
    for _ in range(POWER_ITERATIONS + 1):
        basis[:, :size] = np.linalg.qr(image[:, :size])[0]
        image[:] = 0
        for part in in_threads(lambda block: _product(block.terms, _product(block.documents, basis)), blocks):
            image += part
    _, rotation = np.linalg.eigh((basis[:, :size].T @ image[:, :size]).astype(np.float64))
    vectors = _table(terms, topics)
    vectors[:, :topics] = basis[:, :size] @ rotation[:, ::-1][:, :topics]
    return vectors


def _signed_squares(vectors: Table) -> NDArray[np.float64]:
    return np.array(
        [np.square(np.maximum(part, 0)).sum(axis=0, dtype=np.float64) for part in (vectors, -vectors)]
    )


def _width(columns: int) -> int:
    return -(-columns // LANES) * LANES


def _table(rows: int, columns: int) -> Table:
    """Zeros, as wide as the kernels need, with every row starting on a cache line."""
    size = rows * _width(columns)
    memory = np.zeros(size + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + size].reshape(rows, _width(columns))


def _rows(matrix: sparse.csr_array, rows: slice) -> sparse.csr_array:
    """Some rows, in the types that the kernels are compiled for."""
    start, stop = matrix.indptr[[rows.start, rows.stop]]
    offsets = (matrix.indptr[rows.start : rows.stop + 1] - start).astype(np.int32)
    values, indices = matrix.data[start:stop].astype(np.float32), matrix.indices[start:stop].astype(np.int32)
    return sparse.csr_array((values, indices, offsets), (len(offsets) - 1, matrix.shape[1]))


def _product(matrix: sparse.csr_array, table: Table) -> Table:
    out = _table(matrix.shape[0], table.shape[1])
    multiply(matrix.indptr, matrix.indices, matrix.data, table, out)
    return out


def _gram(factor: NDArray[np.floating], topics: int) -> Table:
    gram: Table = factor[:, :topics].T @ factor[:, :topics]
    return gram
