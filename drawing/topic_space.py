"""How alike topics are, and an order and a plane that keep similar ones together."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, squareform

from topiclattice.analysis.errors import TopicLatticeError

CELLS_PER_TOPIC = 1.7
ANCHOR = 0.15  # how much a topic's place in the plane counts, against the length of one of its links


def similarities(components: NDArray[np.floating]) -> NDArray[np.float64]:
    """The cosines of the topics' term weights."""
    if not components.size:
        raise TopicLatticeError("This model has no term weights to compare its topics by; load them too.")
    products = (components @ components.T).astype(np.float64)
    lengths = np.sqrt(products.diagonal())
    cosines: NDArray[np.float64] = products / np.maximum(np.outer(lengths, lengths), 1e-30)
    np.fill_diagonal(cosines, 1)
    return np.minimum((cosines + cosines.T) / 2, 1)


def seriation(similarity: NDArray[np.float64]) -> list[int]:
    """The leaves of an average-linkage tree, turned so that neighbours are most alike."""
    if len(similarity) < 3:
        return list(range(len(similarity)))
    tree = hierarchy.linkage(squareform(1 - similarity), "average", optimal_ordering=True)
    return [int(leaf) for leaf in hierarchy.leaves_list(tree)]


def links(similarity: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The symmetric matrix that joins each topic to the one most like it, if they have a term in common."""
    others = similarity - np.eye(len(similarity))
    nearest: NDArray[np.bool_] = np.eye(len(others), dtype=bool)[others.argmax(axis=1)] & (others > 0)
    return nearest | nearest.T


def _plane(similarity: NDArray[np.float64]) -> NDArray[np.float64]:
    """Isomap on ranks. Topics are nearly orthogonal, so their plain distances are all about equal."""
    ranks = (-similarity).argsort(axis=1, kind="stable").argsort(axis=1)
    squares = shortest_path(np.minimum(ranks, ranks.T) + 0.25 * np.maximum(ranks, ranks.T) + 1) ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    axes = np.linalg.eigh(-centred)[1][:, [-1, -min(2, len(centred))]]
    points: NDArray[np.float64] = axes * np.where((axes**3).sum(axis=0) < 0, -1, 1)  # eigh's signs are free
    return points


def _shorten(
    cells: NDArray[np.intp],
    joined: NDArray[np.bool_],
    apart: NDArray[np.float64],
    misfit: NDArray[np.float64],
) -> None:
    """Moves topics to other cells, or swaps them, while that lowers the links' lengths plus the misfit."""
    costs = misfit + joined @ apart[cells]  # of each topic in each cell, with the others where they are
    topics, moved = np.arange(len(cells)), True
    while moved:
        moved = False
        for topic in topics:
            here = cells[topic]
            change = costs[topic] - costs[topic, here]
            change[cells] += costs[:, here] - costs[topics, cells] + 2 * joined[topic] * apart[here, cells]
            if change[there := change.argmin()] < -1e-6:
                for mover, cell in [*((other, here) for other in topics[cells == there]), (topic, there)]:
                    costs[joined[mover]] += apart[cell] - apart[cells[mover]]
                    cells[mover], moved = cell, True


def places(similarity: NDArray[np.float64], width: float, height: float) -> NDArray[np.float64]:
    """The centres of cells of this size, laid like bricks, one for each topic: so no labels overlap."""
    cells = CELLS_PER_TOPIC * len(similarity)
    columns = max(1, round(np.sqrt(1.4 * cells * height / width)))
    row, column = np.divmod(np.arange(columns * int(np.ceil(cells / columns))), columns)
    grid = np.column_stack([(column + row % 2 / 2) * width, row * height])
    points = _plane(similarity)
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9) * grid.max(axis=0)
    misfit = ANCHOR * cdist(points, grid, "sqeuclidean")
    taken = linear_sum_assignment(misfit)[1]
    _shorten(taken, links(similarity), cdist(grid, grid, "sqeuclidean"), misfit)
    chosen: NDArray[np.float64] = grid[taken]
    chosen -= chosen.min(axis=0)
    return chosen
