"""Pairs and triples of topics that a subject combines more often than chance would.

A document has few topics, so independence is the wrong null: it expects documents that cannot be.
Here every table is equally likely in which each document has as many topics, and each topic as many
documents, as in the real one. Such tables are drawn by swapping topics between documents.
"""

from collections.abc import Callable, Sequence
from math import comb

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.special import bdtrc, gammainc

from topiclattice.analysis.lattice_kernel import _count as popcount
from topiclattice.analysis.trust import Surprise

FALSE_DISCOVERY_RATE = 0.05
LEAST_SIZE = 3  # fewer objects are no finding
FEWEST_TABLES, USUAL_TABLES, MOST_TABLES = 200, 2_000, 20_000
_CROSSES = 10_000_000  # in all the tables drawn, within those bounds
_WARM_UP, _SWEEPS = 10, 2  # tables discarded at the start, and swaps tried per cross between two tables

Counts = NDArray[np.int64]
Figures = NDArray[np.float64]


def surprises(
    incidence: NDArray[np.bool_],
    *,
    among: Sequence[int] | None = None,
    rate: float = FALSE_DISCOVERY_RATE,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> list[Surprise]:
    """The surprising sets, the surest first. On average at most `rate` of them are chance.

    With `among`, only sets of those columns are reported, as positions in it. They may have been
    chosen by looking at the data: the correction is for all sets that the margins allow.
    """
    heights = incidence.sum(axis=0)
    columns = np.arange(len(heights)) if among is None else np.array(among, np.intp)
    # Long rows first, so that counting can stop early; then by content, so that their order is no matter.
    lengths = incidence.sum(axis=1)
    order = np.lexsort((*np.packbits(incidence, axis=1).T, -lengths))[: np.count_nonzero(lengths)]
    incidence = incidence[order]
    long_rows = {n: int(np.count_nonzero(lengths >= n)) for n in (2, 3)}
    sets, sizes = _frequent_sets(incidence[: long_rows[2]][:, columns], long_rows[3])
    if not sets:
        return []
    triples = np.array([columns[[*members, members[-1]][:3]] for members in sets])  # a pair repeats its last
    words = np.array([(long_rows[len(members)] + 63) // 64 for members in sets])
    most = np.minimum(heights[triples].min(axis=1), [long_rows[len(members)] for members in sets])
    # Benjamini and Hochberg's procedure, weighted so that pairs are not drowned by the many triples.
    eligible = int(np.count_nonzero(heights >= LEAST_SIZE))
    families = {n: comb(eligible, n) for n in (2, 3) if long_rows[n] >= LEAST_SIZE and eligible >= n}
    weights = np.array([len(families) * families[len(members)] for members in sets])
    affordable = max(_CROSSES // int(lengths.sum()), FEWEST_TABLES)
    for tables in sorted({min(affordable, USUAL_TABLES), min(affordable, MOST_TABLES)}):
        reached, mean, variance = _null_counts(incidence, triples, words, sizes, tables, seed, progress)
        # No count of tables can show a p-value below 1 / tables, and among many sets only those matter.
        tail = np.where(reached, 1, _far_tail(sizes, most, mean, variance, tables))
        weighted = weights * np.minimum((reached + 1) / (tables + 1), tail)
        ranked = np.argsort(weighted, kind="stable")
        q_values = np.minimum.accumulate((weighted[ranked] / np.arange(1, len(sets) + 1))[::-1])[::-1]
        if not np.any((reached[ranked] == 0) & (q_values > rate)):  # else more tables may settle it
            break
    return [
        Surprise(sets[at], int(sizes[at]), float(mean[at]), q_value)
        for at, q_value in zip(ranked.tolist(), np.minimum(q_values, 1).tolist(), strict=True)
        if q_value <= rate
    ]


def _far_tail(sizes: Counts, most: Counts, mean: Figures, variance: Figures, tables: int) -> Figures:
    """The chance of a size that no drawn table reached, erring high.

    A size is taken as a sum of at most `most` independent coins. Among such sums, a binomial has the
    longest tail for its mean, and a shifted Poisson for its mean and variance. Both are raised by twice
    their error.
    """
    error = 2 * np.sqrt(mean / tables) + 3 / tables
    mean = mean + error
    variance = np.minimum(variance * (1 + 2 * np.sqrt(2 / tables)) + error, mean)
    binomial = bdtrc(sizes - 1, most, np.minimum(mean / most, 1))
    tail: Figures = np.minimum(binomial, gammainc(np.maximum(sizes - mean + variance, 0), variance))
    return tail


def _frequent_sets(rows: NDArray[np.bool_], long_rows: int) -> tuple[list[tuple[int, ...]], Counts]:
    """The pairs and triples that enough rows have, and how many. Only the first rows have triples."""
    sets: list[tuple[int, ...]] = []
    sizes: list[int] = []
    for first in range(rows.shape[1]):
        pairs = rows[rows[:, first], first + 1 :].sum(axis=0)
        others = first + 1 + np.flatnonzero(pairs >= LEAST_SIZE)
        sets += [(first, other) for other in others.tolist()]
        sizes += pairs[pairs >= LEAST_SIZE].tolist()
        holding = rows[:long_rows][rows[:long_rows, first]][:, others].astype(np.float64)
        triples = np.triu(holding.T @ holding, 1)
        frequent = np.argwhere(triples >= LEAST_SIZE)
        sets += [(first, second, third) for second, third in others[frequent].tolist()]
        sizes += triples[triples >= LEAST_SIZE].tolist()
    return sets, np.array(sizes, np.int64)


def _null_counts(
    incidence: NDArray[np.bool_],
    triples: NDArray[np.intp],
    words: Counts,
    sizes: Counts,
    tables: int,
    seed: int,
    progress: Callable[[str], None] | None,
) -> tuple[Counts, Figures, Figures]:
    """Per set, in how many of the tables it reached its real size, and its mean and variance."""
    crosses = np.ascontiguousarray(np.argwhere(incidence), np.int32)
    packed = np.zeros((incidence.shape[1], (len(incidence) + 63) // 64 * 8), np.uint8)
    packed[:, : (len(incidence) + 7) // 8] = np.packbits(incidence, axis=0, bitorder="little").T
    extents, generator = packed.view(np.int64), np.random.default_rng(seed)

    def draw(tables: int) -> Counts:
        counts = np.empty((tables, len(triples)), np.int64)
        partners = generator.integers(len(crosses), size=(tables, _SWEEPS, len(crosses)), dtype=np.int32)
        _swap_and_count(crosses, extents, partners, triples, words, counts)
        return counts

    for _ in range(_WARM_UP):
        draw(1)
    batch = 1 + 200_000 // (len(crosses) + len(triples))
    reached, totals, squares = np.zeros((3, len(sizes)), np.int64)
    for done in range(0, tables, batch):
        if progress:
            progress(f"Comparing with chance, table {done + 1:,} of {tables:,}")
        counts = draw(min(batch, tables - done))
        reached += (counts >= sizes).sum(axis=0)
        totals += counts.sum(axis=0)
        squares += (counts**2).sum(axis=0)
    return reached, totals / tables, squares / tables - (totals / tables) ** 2


@njit(cache=True, nogil=True)
def _swap_and_count(
    crosses: NDArray[np.int32],
    extents: NDArray[np.int64],
    partners: NDArray[np.int32],
    triples: NDArray[np.intp],
    words: Counts,
    counts: Counts,
) -> None:
    """Each cross in turn trades its column with its partner's, unless a row would get one twice.

    A trade undoes itself and a refused one still counts as a step, so all tables stay equally likely.
    """
    for table in range(len(counts)):
        for sweep in range(partners.shape[1]):
            for one in range(len(crosses)):
                two = partners[table, sweep, one]
                row, a, other, b = crosses[one, 0], crosses[one, 1], crosses[two, 0], crosses[two, 1]
                bit, other_bit = 1 << (row & 63), 1 << (other & 63)
                if not (extents[b, row >> 6] & bit | extents[a, other >> 6] & other_bit):
                    crosses[one, 1], crosses[two, 1] = b, a
                    extents[a, row >> 6] ^= bit
                    extents[b, row >> 6] ^= bit
                    extents[a, other >> 6] ^= other_bit
                    extents[b, other >> 6] ^= other_bit
        for at in range(len(triples)):
            x, y, z, count = triples[at, 0], triples[at, 1], triples[at, 2], 0
            for word in range(words[at]):
                count += popcount(extents[x, word] & extents[y, word] & extents[z, word])
            counts[table, at] = count
