"""Merge the topics of several models, given as matrices with one row per topic and the same columns.

The methods, names and arguments are Turftopic's. Here weights always apply, and a mean is that of all
members, not of the last one and the mean so far.
"""

import inspect
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.merge_methods import MATCH_THRESHOLD
from topiclattice.analysis.similarity import (
    Matrix,
    Row,
    Search,
    SimilarityFunction,
    cosine_similarity,
    search_for,
    stack,
)

Aggregation = Callable[..., Any]
History = list[list[int]]  # per model, the merged index of each of its topics

STRIP = 1 << 24  # the most similarities that are held at once
_MEANS = (np.average, np.mean, np.nanmean)


def keep_first(a: Any, axis: int = 0) -> Any:
    """The aggregation that leaves a topic as it was first found."""
    return np.take(a, 0, axis=axis)


def symmetric_merge(
    component_matrices: Sequence[Matrix],
    weights: ArrayLike | None = None,
    match_threshold: float = MATCH_THRESHOLD,
    agg: Aggregation = np.average,
    sim_fn: SimilarityFunction = cosine_similarity,
    allow_within_model_match: bool = False,
) -> tuple[Matrix, History]:
    """All models at once: each connected component of the graph of matches becomes one topic.

    Topics match where `sim_fn(a, b)`, a matrix over their rows, is strictly above the threshold. `weights`
    has one entry per model. `agg(members, axis=0)` makes one row of several, and is given their `weights` if
    it has that parameter. Returns the merged topics, sparse if any input is, and the history.

    >>> topics, history = symmetric_merge([[[1, 0], [0, 1]], [[2, 0]]], weights=[9, 1])
    >>> topics.tolist(), history
    ([[1.1, 0.0], [0.0, 1.0]], [[0, 1], [0]])
    """
    members = _members(component_matrices, weights, agg)
    history = members.match_all(match_threshold, sim_fn, allow_within_model_match)
    return members.merged(history), history


def asymmetric_merge(
    component_matrices: Sequence[Matrix],
    weights: ArrayLike | None = None,
    match_threshold: float = MATCH_THRESHOLD,
    agg: Aggregation = keep_first,
    sim_fn: SimilarityFunction = cosine_similarity,
) -> tuple[Matrix, History]:
    """Model by model: a topic joins the most similar of those that stood before its model, or is appended.

    Old indices never change. The arguments and the result are those of `symmetric_merge`.

    >>> topics, history = asymmetric_merge([[[1, 0]], [[0, 1], [2, 0]]])
    >>> topics.tolist(), history
    ([[1.0, 0.0], [0.0, 1.0]], [[0], [1, 0]])
    """
    members = _members(component_matrices, weights, agg)
    history = members.match_in_turn(match_threshold, sim_fn)
    return members.merged(history), history


class Members:
    """The topics that go into a merge, numbered through all models, each with its weight."""

    def __init__(self, matrices: Sequence[Matrix], weights: NDArray[np.float64], agg: Aggregation) -> None:
        self.matrices, self.weights, self.agg = matrices, weights, agg
        self.sparse = sparse.issparse(matrices[0])
        self.rows: list[Row] = [
            matrix[row : row + 1] if self.sparse else matrix[row]
            for matrix in matrices
            for row in range(matrix.shape[0])
        ]
        self.starts = np.cumsum([0, *(matrix.shape[0] for matrix in matrices)])

    def match_all(
        self, threshold: float, sim_fn: SimilarityFunction = cosine_similarity, within_models: bool = False
    ) -> History:
        search, count = self._search(sim_fn, threshold), len(self.rows)
        search.put(range(count), self.rows)
        models = np.repeat(np.arange(len(self.matrices)), np.diff(self.starts))
        labels = np.arange(count, dtype=np.int32)  # the first member of each topic's component
        for strip in _strips(0, count, count, most=512):
            found = search.bounds(strip, strip.stop if search.symmetric else count) > np.float64(threshold)
            for topic, row in enumerate(found, strip.start):
                others = np.flatnonzero(row[:topic] if search.symmetric else row)
                others = others if within_models else others[models[others] != models[topic]]
                # One match with a component is enough, which spares settling the others.
                while len(others := others[labels[others] != labels[topic]]):
                    other, others = int(others[0]), others[1:]
                    if search.exact(topic, other) > threshold:
                        first, second = sorted(labels[[topic, other]])
                        labels[labels == second] = first
        merged = np.unique(labels, return_inverse=True)[1]
        return [part.tolist() for part in np.split(merged, self.starts[1:-1])]

    def match_in_turn(self, threshold: float, sim_fn: SimilarityFunction = cosine_similarity) -> History:
        search = self._search(sim_fn, threshold)
        topics: list[_Topic] = []
        history: History = []
        for start, stop in zip(self.starts, self.starts[1:], strict=False):
            standing, incoming = len(topics), range(start, stop)
            best: list[int | None] = [None] * len(incoming)
            if standing and incoming:
                search.put(range(standing, standing + len(incoming)), self.rows[start:stop])
                best = [
                    _best_match(search, slot, bounds, threshold)
                    for strip in _strips(standing, standing + len(incoming), standing)
                    for slot, bounds in enumerate(search.bounds(strip, standing), strip.start)
                ]
            history.append([])
            for member, target in zip(incoming, best, strict=True):
                if target is None:
                    target = len(topics)
                    topics.append(_Topic(self, []))
                topics[target].members.append(member)
                history[-1].append(target)
            changed = sorted({t for t in history[-1] if t >= standing or self.agg is not keep_first})
            if changed:
                search.put(changed, [topics[target].row() for target in changed])
        return history

    def merged(self, history: History) -> Matrix:
        """One row per merged topic: in float32 if all matrices are, and otherwise in float64."""
        groups: dict[int, list[int]] = {}
        for member, target in enumerate(target for targets in history for target in targets):
            groups.setdefault(target, []).append(member)
        rows = [_Topic(self, groups[target]).row() for target in range(len(groups))]
        return stack(rows, np.result_type(*{matrix.dtype for matrix in self.matrices}))

    def _search(self, sim_fn: SimilarityFunction, threshold: float) -> Search:
        if not np.isfinite(threshold) or (sim_fn is cosine_similarity and abs(threshold) > 1):
            raise TopicLatticeError(
                f"A cosine lies between -1 and 1, but the threshold is {threshold}; change --match-threshold."
            )
        return search_for(self.matrices, sim_fn, threshold)


class _Topic:
    """A merged topic. Its sum is kept, so that a mean costs no more than the members added since."""

    def __init__(self, source: Members, members: list[int]) -> None:
        self.source, self.members = source, members
        self.total: Row = 0
        self.summed = 0

    def row(self) -> Row:
        source = self.source
        rows, weights = [source.rows[member] for member in self.members], source.weights[self.members]
        if source.agg is keep_first or (source.agg in _MEANS and len(rows) == 1):
            return rows[0]
        if not weights.any():
            weights = np.ones(len(rows))  # models of weight 0 still have their own topics
        elif source.agg in _MEANS:
            for row, weight in zip(rows[self.summed :], weights[self.summed :], strict=True):
                self.total += row.astype(np.float64, copy=False) * weight
            self.summed = len(rows)
            return self.total / weights.sum()
        table = stack(rows).toarray() if source.sparse else stack(rows)
        result = np.asarray(
            source.agg(table, axis=0, **({"weights": weights} if _weighs(source.agg) else {}))
        )
        if result.shape != table.shape[1:]:
            raise TopicLatticeError(f"agg gave shape {result.shape}; return one row of {table.shape[1]:,}.")
        return sparse.csr_array(result[None]) if source.sparse else result


def checked_matrices(matrices: Sequence[Matrix], what: str = "topics") -> list[Matrix]:
    """As float matrices of equal width, all dense or all sparse."""
    try:
        given = [matrix if sparse.issparse(matrix) else np.asarray(matrix) for matrix in matrices]
        given = [m if m.dtype == np.float32 else m.astype(np.float64, copy=False) for m in given]
    except (TypeError, ValueError) as error:
        raise TopicLatticeError(
            f"The {what} are not numbers; give a list with a matrix per model."
        ) from error
    for number, matrix in enumerate(given, 1):
        if matrix.ndim != 2 or not matrix.shape[1]:
            raise TopicLatticeError(
                f"The {what} of model {number} have shape {matrix.shape}; give a list of matrices."
            )
        if matrix.shape[1] != given[0].shape[1]:
            raise TopicLatticeError(
                f"The {what} of model {number} have {matrix.shape[1]:,} columns, and those of model 1 have "
                f"{given[0].shape[1]:,}; give all models the same columns."
            )
        if not np.isfinite(sparse.csr_array(matrix).data if sparse.issparse(matrix) else matrix).all():
            raise TopicLatticeError(f"The {what} of model {number} hold NaN or infinity; give numbers.")
    if not any(matrix.shape[0] for matrix in given):
        raise TopicLatticeError("There are no topics to merge; give at least one model that has some.")
    return [sparse.csr_array(matrix) for matrix in given] if any(map(sparse.issparse, given)) else given


def checked_weights(weights: ArrayLike, models: int) -> NDArray[np.float64]:
    try:
        values = np.asarray(weights, np.float64)
    except (TypeError, ValueError) as error:
        raise TopicLatticeError("The weights are not numbers; give one number per model.") from error
    if values.shape != (models,):
        raise TopicLatticeError(
            f"The weights have shape {values.shape}; give one for each of {models} models."
        )
    if not np.isfinite(values).all() or (values < 0).any() or not values.any():
        raise TopicLatticeError("The weights are negative, NaN, infinite or all zero; give positive numbers.")
    return values


def _members(matrices: Sequence[Matrix], weights: ArrayLike | None, agg: Aggregation) -> Members:
    matrices = checked_matrices(matrices)
    values = np.ones(len(matrices)) if weights is None else checked_weights(weights, len(matrices))
    if weights is not None and not (agg is keep_first or agg in _MEANS or _weighs(agg)):
        warnings.warn(
            "agg has no parameter named weights, so the weights change nothing.", TopicLatticeWarning, 3
        )
    return Members(matrices, np.repeat(values, [matrix.shape[0] for matrix in matrices]), agg)


def _weighs(agg: Aggregation) -> bool:
    try:
        return "weights" in inspect.signature(agg).parameters
    except ValueError:  # some compiled functions state no signature
        return False


def _strips(start: int, stop: int, others: int, most: int = STRIP) -> list[slice]:
    size = max(1, min(most, STRIP // others))
    return [slice(first, min(first + size, stop)) for first in range(start, stop, size)]


def _best_match(search: Search, slot: int, bounds: NDArray[np.floating], threshold: float) -> int | None:
    """The most similar topic above the threshold; of several, the first."""
    others = np.flatnonzero(bounds > np.float64(threshold))
    best, highest = None, threshold
    for other in sorted(others.tolist(), key=bounds.__getitem__, reverse=True):
        if float(bounds[other]) < highest:
            break
        similarity = search.exact(slot, other)
        if similarity > highest or (similarity == highest and best is not None and other < best):
            best, highest = other, similarity
    return best
