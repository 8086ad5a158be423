"""From a model's raw tables to weights on one scale, and from weights to the incidence of a context."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.model import PRECISION, TopicModel
from topiclattice.analysis.terms import topic_names

DENSITY = 1.3  # topics per document in the paper
PAPER_THRESHOLD = 0.25
_BLOCK = 16_384  # rows at a time, so that no float64 copy of a large table is made


def scaled_model(
    weights: ArrayLike | None,
    components: ArrayLike | None,
    vocabulary: Sequence[str] | None,
    *,
    names: Sequence[str | None] | None = None,
    source: str,
    ids: Sequence[str] | None = None,
    embeddings: ArrayLike | None = None,
    seen: int | None = None,
    settings: dict[str, Any] | None = None,
) -> TopicModel:
    """A model from its documents x topics and topics x terms tables, either of which may be missing.

    Each topic's term weights are made to sum to 1, and its document weights take the inverse factor, which
    leaves the product of the tables as it was. Where the document weights are probabilities already (LDA),
    pass term weights that sum to 1. Topics with an entry in `names` count as named by the user.
    """
    documents = None if weights is None else _table(weights, "document-topic weights")
    terms = None if components is None else _table(components, "topic-term weights")
    if terms is None:
        if documents is None:
            raise TopicLatticeError(
                "The model has neither document nor term weights; give one table or both."
            )
        terms, vocabulary = np.zeros((documents.shape[1], 0)), []
    topics = len(terms)
    if documents is None:
        documents = np.zeros((0, topics))
    if not topics:
        raise TopicLatticeError("The model has no topics; give a table with at least one.")
    _check_count(documents.shape[1], "columns of document weights", topics, "topics")
    words = _labels(
        [] if vocabulary is None else vocabulary, "terms", terms.shape[1], "columns of term weights"
    )
    given = [None] * topics if names is None else [name and name.strip() for name in names]
    _check_count(len(given), "topic names", topics, "topics")
    vectors = None if embeddings is None else _table(embeddings, "topic embeddings", signed=True)
    if vectors is not None:
        _check_count(len(vectors), "topic embeddings", topics, "topics")

    scales = terms.sum(axis=1, dtype=np.float64)
    scales[scales == 0] = 1
    model = TopicModel(
        components=(terms / scales[:, None]).astype(np.float32, order="C"),
        vocabulary=words,
        weights=shares(documents, scales),
        names=[],
        named=[bool(name) for name in given],
        seen=len(documents) if seen is None else seen,
        source=source,
        ids=None if ids is None else _labels(ids, "document ids", len(documents), "rows of document weights"),
        settings=settings or {},
        embeddings=None if vectors is None else vectors.astype(np.float32),
    )
    return replace(model, names=topic_names(model, given))


def shares(weights: NDArray[Any], scales: NDArray[np.float64] | float = 1.0) -> NDArray[np.float32]:
    """Each row, times the topics' `scales`, as rounded shares of its sum. A row of zeros stays one."""
    result = np.empty(weights.shape, np.float32)
    for rows in _blocks(weights):
        block = weights[rows].astype(np.float64, order="C") * scales
        sums = block.sum(axis=1, keepdims=True)
        result[rows] = rounded(block / np.where(sums > 0, sums, 1))
    return result


def rounded(weights: NDArray[Any]) -> NDArray[np.float32]:
    """The weights at the stored precision."""
    return np.asarray(np.rint(weights * PRECISION) / PRECISION, np.float32)


def choose_threshold(weights: NDArray[np.float32]) -> float:
    """The positive weight at which documents with words have, on average, nearest to 1.3 topics.

    >>> choose_threshold(np.float32([[0.6, 0.4], [0.9, 0.1], [0.2, 0.8]]))
    0.4
    """
    counts = np.zeros(PRECISION + 1, np.int64)
    documents = 0
    for rows in _blocks(weights):
        block = weights[rows]
        counts += np.bincount(np.rint(block[block > 0] * PRECISION).astype(np.intp), minlength=len(counts))
        documents += int(block.any(axis=1).sum())
    candidates = np.flatnonzero(counts[1:])[::-1] + 1
    if not len(candidates):
        return PAPER_THRESHOLD
    threshold = (
        int(candidates[np.argmin(np.abs(np.cumsum(counts[candidates]) - DENSITY * documents))]) / PRECISION
    )
    if not any(incidence(weights[rows], threshold).sum(axis=1).max() > 1 for rows in _blocks(weights)):
        warnings.warn(
            "The model gives each document one topic, so its lattices are flat. For mixtures, fit with more "
            "--topics, or load a model's topic distributions (in BERTopic, approximate_distribution).",
            TopicLatticeWarning,
            stacklevel=2,
        )
    return threshold


def incidence(weights: NDArray[np.float32], threshold: float) -> NDArray[np.bool_]:
    """Which document has which topic: those whose rounded weight reaches the threshold.

    >>> incidence(np.float32([[0.7, 0.3]]), 0.7).tolist()
    [[True, False]]
    """
    if not 0 < threshold <= 1:
        raise TopicLatticeError(
            f"The threshold must be above 0 and at most 1, not {threshold}; change --threshold."
        )
    # In binary, 0.7 is a little off, in a weight and in the threshold. Halfway between two steps is safe.
    steps = max(1, math.ceil(float(threshold) * PRECISION - 1e-3))
    return weights > (steps - 0.5) / PRECISION


def _blocks(table: NDArray[Any]) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, len(table), _BLOCK))


def _table(values: Any, what: str, signed: bool = False) -> NDArray[Any]:
    try:
        table = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
        table = table if table.dtype == np.float32 else table.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise TopicLatticeError(
            f"The {what} are not a table of numbers; give rows of equal length."
        ) from error
    if table.ndim != 2:
        raise TopicLatticeError(f"The {what} have shape {table.shape}; give a table with rows and columns.")
    if not np.isfinite(table).all():
        raise TopicLatticeError(
            f"The {what} hold NaN or infinity {_place(~np.isfinite(table))}; give a number."
        )
    if not signed and (table < 0).any():
        raise TopicLatticeError(
            f"The {what} are negative {_place(table < 0)}; split each signed topic into its two poles."
        )
    return table


def _place(faults: NDArray[np.bool_]) -> str:
    row, column = divmod(int(faults.argmax()), faults.shape[1])
    return f"in row {row + 1}, column {column + 1}"


def _check_count(count: int, what: str, expected: int, of: str) -> None:
    if count != expected:
        raise TopicLatticeError(
            f"There are {count:,} {what} for {expected:,} {of}; take both from the same model."
        )


def _labels(labels: Sequence[str], what: str, expected: int, of: str) -> list[str]:
    texts = [str(label) for label in labels]
    _check_count(len(texts), what, expected, of)
    if len(set(texts)) < len(texts):
        raise TopicLatticeError(
            f"The {what} repeat {Counter(texts).most_common(1)[0][0]!r}; make them distinct."
        )
    return texts
