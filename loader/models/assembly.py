"""From tables that may be unlabelled or transposed to a model: which is which, and which way round."""

import re
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.weights import scaled_model
from topiclattice.loader.formats.cells import words
from topiclattice.loader.formats.files import listed, warn
from topiclattice.loader.models.matrices import NUMBERED_TOPIC, Axis, Matrix

_HINTS: dict[Axis, set[str]] = {
    "documents": {"doc", "docs", "document", "documents", "theta", "gamma"},
    "terms": {"term", "terms", "word", "words", "phi", "beta", "components"},
}
_DEFAULT_NAME = re.compile(r"(topic|component|nmf|lda|[tvxk])?[ _.#-]*\d*", re.IGNORECASE)
_OUTLIERS = re.compile(r"(topic[ _]?)?-1(_.*)?", re.IGNORECASE)
_SAY = "head its first column id, term or topic, after what its rows are"


@dataclass
class Parts:
    """What a model's files hold, gathered from all of them."""

    matrices: list[Matrix] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)  # of terms, documents or topics
    top_terms: Matrix | None = None  # serves where no file has the full term weights
    embeddings: Any = None
    source: str = "tables"


def distributions(table: Any) -> NDArray[np.float64]:
    """Rows that sum to 1. Term weights in this form leave a model's document weights as they are."""
    values = np.asarray(table.toarray() if hasattr(table, "toarray") else table, np.float64)
    sums = np.abs(values).sum(axis=-1, keepdims=True)
    return values / np.where(np.isfinite(sums) & (sums > 0), sums, 1.0)


def assemble(parts: Parts) -> TopicModel:
    matrices = parts.matrices
    if parts.top_terms and not any("terms" in (matrix.row_axis, matrix.column_axis) for matrix in matrices):
        matrices = [*matrices, parts.top_terms]
    if not 0 < len(matrices) <= 2:
        raise TopicLatticeError(
            f"Found {len(matrices)} tables of weights "
            f"({listed([matrix.name for matrix in matrices]) or 'none'}); "
            "give one of documents by topics, one of topics by terms, or both."
        )
    matrices = [_by_number(_without_outliers(matrix)) for matrix in _topics_across(matrices)]
    tables = dict(zip(_row_axes(matrices, parts.lists), matrices, strict=True))
    documents, terms = tables.get("documents"), tables.get("terms")
    if documents and terms:
        terms = _in_topic_order(terms, documents)
    vocabulary = parts.lists.get("terms") or (terms.rows if terms else None)
    if terms and vocabulary is None:
        raise TopicLatticeError(f"{terms.name} does not name its terms; add a file with one term a line.")
    components = terms.values.T if terms else None
    if documents and terms and _are_shares(documents.values):
        components = distributions(components)
    labels = [parts.lists.get("topics"), *(matrix.columns for matrix in (documents, terms) if matrix)]
    names = next((names for names in labels if names and not all(map(_DEFAULT_NAME.fullmatch, names))), None)
    return scaled_model(
        documents.values if documents else None,
        components,
        vocabulary,
        names=names and [None if _DEFAULT_NAME.fullmatch(name) else name for name in names],
        source=parts.source,
        ids=parts.lists.get("documents") or documents.rows if documents else None,
        embeddings=parts.embeddings,
    )


def _sum_to_one(values: NDArray[np.floating]) -> bool:
    sums = values.sum(axis=1)
    return bool(sums.any() and np.allclose(sums[sums != 0], 1, atol=0.02))


def _are_shares(values: NDArray[np.floating]) -> bool:
    """Also where small shares were left out, as gensim does, or the weights are per cent."""
    sums = values.sum(axis=1)
    return any(sums.max() <= 1.02 * whole and np.median(sums) >= 0.8 * whole for whole in (1, 100))


def _topic_evidence(matrix: Matrix) -> int:
    """How surely the columns are topics, by their own and the rows' labels."""
    if matrix.column_axis == "topics" or matrix.row_axis in ("documents", "terms"):
        return 2
    return int(bool(matrix.columns) and all(map(NUMBERED_TOPIC.match, matrix.columns or [])))


def _topics_across(matrices: list[Matrix]) -> list[Matrix]:
    """Each table turned so that its columns are the topics: the side labelled so, shared, or shorter."""
    ways = []
    for matrix in matrices:
        both = [matrix, matrix.transposed()]
        ways.append([way for way in both if _topic_evidence(way) == max(map(_topic_evidence, both))])
    ways = [[way for way in each if way.values.size] for each in ways]
    if not all(ways):
        raise TopicLatticeError(
            f"{matrices[[bool(each) for each in ways].index(False)].name} is empty; export it again."
        )
    shared = set.intersection(*({_without_outliers(way).values.shape[1] for way in each} for each in ways))
    if not shared:
        shapes = " and ".join(f"{m.name} ({m.values.shape[0]:,} x {m.values.shape[1]:,})" for m in matrices)
        raise TopicLatticeError(f"{shapes} differ in their number of topics; take both from the same model.")
    turned = []
    for each in ways:
        each = [way for way in each if _without_outliers(way).values.shape[1] == min(shared)]
        if len(each) > 1 and len(matrices) > 1:  # a square table: its rows are what the other's are not
            each = [way for way in each if _sum_to_one(way.values) == (_hinted(way) != "terms")] or each
        if len(each) > 1 and not (_sum_to_one(each[0].values) and _hinted(each[0]) != "terms"):
            raise TopicLatticeError(f"{each[0].name} is square, so either side may be the topics; {_SAY}.")
        turned.append(each[0])
    return turned


def _without_outliers(matrix: Matrix) -> Matrix:
    """BERTopic's topic -1 collects what fits no topic."""
    labels = matrix.columns or []
    kept = [at for at, label in enumerate(labels) if not _OUTLIERS.fullmatch(label)]
    return matrix if len(kept) == len(labels) else _with_columns(matrix, kept)


def _by_number(matrix: Matrix) -> Matrix:
    """Numbered topics in their order, as a program may have sorted `topic_10` before `topic_2`."""
    labels = matrix.columns or []
    if not (labels and all(_DEFAULT_NAME.fullmatch(label) and label[-1:].isdecimal() for label in labels)):
        return matrix
    return _with_columns(
        matrix, np.argsort([int(re.sub(r"\D", "", label)[:18]) for label in labels]).tolist()
    )


def _with_columns(matrix: Matrix, columns: list[int]) -> Matrix:
    labels = matrix.columns
    return replace(
        matrix, values=matrix.values[:, columns], columns=labels and [labels[at] for at in columns]
    )


def _hinted(matrix: Matrix) -> Axis | None:
    if matrix.holds:
        return matrix.holds
    named = set(words(PurePath(matrix.name).name))
    hinted = [axis for axis, hints in _HINTS.items() if hints & named]
    return hinted[0] if len(hinted) == 1 else None


def _row_axes(matrices: list[Matrix], lists: dict[str, list[str]]) -> list[Axis]:
    """Whether each table's rows are documents or terms, by the first kind of evidence that tells."""

    def by_list(matrix: Matrix) -> Axis | None:
        fitting = [axis for axis in _HINTS if len(lists.get(axis, ())) == len(matrix.values)]
        return fitting[0] if len(fitting) == 1 else None

    def by_sums(matrix: Matrix) -> Axis | None:
        across, down = _sum_to_one(matrix.values), _sum_to_one(matrix.values.T)
        return None if across == down else "documents" if across else "terms"

    def by_labels(matrix: Matrix) -> Axis | None:
        share = np.mean(
            [not re.search(r"\d", label) and label.count(" ") < 3 for label in matrix.rows or ["0"]]
        )
        return "terms" if share > 0.7 else "documents" if share < 0.3 else None

    for evidence in (lambda matrix: matrix.row_axis, _hinted, by_list, by_sums, by_labels):
        found = [evidence(matrix) for matrix in matrices]
        if (
            len(found) == 2
            and found[0] == found[1]
            and found[0]
            and all(matrix.row_axis for matrix in matrices)
        ):
            raise TopicLatticeError(
                f"{matrices[0].name} and {matrices[1].name} both list {found[0]}; give one of them."
            )
        if any(found) and len(set(found)) == len(found):
            other: Axis = "terms" if "documents" in found else "documents"
            axes = [axis or other for axis in found]
            if evidence is by_labels:
                warn(f"{matrices[0].name} is taken to list {axes[0]}; if it does not, {_SAY}.")
            return axes
    raise TopicLatticeError(f"Cannot tell whether {matrices[0].name} lists documents or terms; {_SAY}.")


def _in_topic_order(terms: Matrix, documents: Matrix) -> Matrix:
    """Topics that both tables name are matched by name, and others by position."""
    ours, theirs = ([label.casefold() for label in matrix.columns or []] for matrix in (terms, documents))
    if sorted(ours) == sorted(theirs) and len(set(ours)) == len(ours) > 0:
        return _with_columns(terms, [ours.index(label) for label in theirs])
    if ours == theirs or any(all(map(_DEFAULT_NAME.fullmatch, labels)) for labels in (ours, theirs)):
        return terms
    raise TopicLatticeError(
        f"{terms.name} and {documents.name} name their topics differently "
        f"({listed(sorted(set(ours) ^ set(theirs)) or ours, 4)}); use the same distinct names in both."
    )
