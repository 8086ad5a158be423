"""The width of a lattice: its largest number of concepts of which no two are comparable."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

MAX_STEPS = 500_000_000  # concepts and covers, times passes over them: a few seconds


def width(concepts: int, covers: NDArray[np.integer]) -> int | None:
    """The size of the largest antichain, or None where `MAX_STEPS` do not settle it.

    By Dilworth's theorem that is the fewest chains that hold all concepts. Each concept matched to one
    anywhere below it saves a chain, so this is a maximum matching, found without listing the order.

    >>> width(4, np.array([[1, 0], [2, 0], [3, 1], [3, 2]]))
    2
    """
    by_upper = covers[:, 1].argsort(kind="stable")
    starts = covers[by_upper, 1].searchsorted(np.arange(concepts + 1))
    lower = covers[by_upper, 0].astype(np.int32, copy=False)
    links = np.full((2, concepts), -1, np.int32)
    scratch = np.empty((6, concepts), np.int32)
    chains = concepts
    for _ in range(MAX_STEPS // (concepts + len(covers) + 1)):
        joined = _join_chains(
            starts, lower, links[0], links[1], scratch[0], scratch[1], scratch[2:].reshape(-1, 2)
        )
        if not joined:
            return chains
        chains -= joined
    return None


@njit(cache=True, nogil=True)
def _join_chains(
    starts: NDArray[np.int64],
    lower: NDArray[np.int32],
    above: NDArray[np.int32],
    below: NDArray[np.int32],
    reached_from: NDArray[np.int32],
    origin: NDArray[np.int32],
    queue: NDArray[np.int32],
) -> int:
    """Search breadth-first from the ends of all chains at once, and count the augmenting paths taken.

    `above` and `below` are a concept's neighbours in its chain. The queue holds (a concept that seeks a
    new successor, a concept at or under it whose lower covers are to be tried).
    """
    head = tail = joined = 0
    for concept in range(len(above)):
        reached_from[concept] = -1
        if below[concept] < 0:
            origin[concept] = queue[tail, 0] = queue[tail, 1] = concept
            tail += 1
    while head < tail:
        seeker, at = queue[head, 0], queue[head, 1]
        head += 1
        for edge in range(starts[at], starts[at + 1]):
            if below[origin[seeker]] >= 0:
                break
            concept = lower[edge]
            if reached_from[concept] >= 0:
                continue
            reached_from[concept] = seeker
            rival = above[concept]
            if rival >= 0:
                origin[rival] = origin[seeker]
                queue[tail, 0], queue[tail, 1] = seeker, concept
                queue[tail + 1, 0] = queue[tail + 1, 1] = rival
                tail += 2
                continue
            joined += 1
            while concept >= 0:
                upper = reached_from[concept]
                above[concept] = upper
                below[upper], concept = concept, below[upper]
    return joined
