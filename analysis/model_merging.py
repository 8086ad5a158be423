"""Merge whole models: their topics, terms, names and document weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topiclattice.analysis.alignment import SharedDocuments, SharedTerms, shared_documents, shared_terms
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.fitting import coherence, weighed
from topiclattice.analysis.merge_methods import MATCH_THRESHOLD, METHODS
from topiclattice.analysis.merging import History, Members, checked_matrices, checked_weights, keep_first
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.terms import topic_names
from topiclattice.analysis.tokens import has_text
from topiclattice.analysis.weights import rounded


class Bridge(NamedTuple):
    """Topics of one model that a symmetric merge joined, since each matched a topic of another model."""

    model: int
    topics: list[int]
    topic: int  # what they became


@dataclass(frozen=True, eq=False)
class Merge:
    model: TopicModel
    history: History
    similarities: list[list[float]]  # like the history: each topic's cosine with what it became
    bridges: list[Bridge]


def merge_models(
    models: Sequence[TopicModel],
    method: str = "symmetric_mean",
    match_threshold: float = MATCH_THRESHOLD,
    *,
    match_on: Literal["terms", "embeddings"] = "terms",
    texts: Sequence[str] | None = None,
    ids: Sequence[str] | None = None,
    weights: ArrayLike | None = None,
) -> Merge:
    """One model of several, each of which weighs as many as the documents it saw, or by `weights`.

    `texts` and `ids` describe the corpus, and give the result its rows. With the texts, and models that were
    all fitted here, every document is weighed anew. Otherwise it gets the sums of its members' weights.
    """
    check_merge(method, match_threshold)
    if match_on not in ("terms", "embeddings"):
        raise TopicLatticeError(f"Topics match on terms or embeddings, not {match_on!r}; change --match-on.")
    _check_models(models)
    sizes = _sizes(models) if weights is None else checked_weights(weights, len(models))
    documents = shared_documents(models, ids, None if texts is None else len(texts))
    terms = shared_terms(models, method == "keep_first")
    if match_on == "terms":
        _check_overlap(terms)
    backing = np.repeat(sizes, [len(model.names) for model in models])
    merge = _merge(models, terms, backing, method, match_threshold, match_on)
    model = replace(merge.model, ids=documents.ids, backing=None)
    if all(len(source.weights) for source in models):  # a document that several models saw counts once
        model = replace(model, seen=min(model.seen, max(documents.count, *(m.seen for m in models))))
    texts = texts if texts is not None and has_text(texts).any() else None
    if texts is not None and model.idf is not None:
        return replace(merge, model=weighed(model, texts))
    model = replace(model, weights=_summed_weights(models, sizes, merge, documents))
    if texts is not None and model.vocabulary:
        model = replace(model, coherence=coherence(model, texts))
    return replace(merge, model=model)


def merge_parts(
    parts: Sequence[TopicModel], method: str = "symmetric_mean", match_threshold: float = MATCH_THRESHOLD
) -> Merge:
    """Merge fits of different documents. It needs no texts, and gives no document weights.

    A part may be an earlier result. Its topics then weigh as their members did, so that merging batch by
    batch gives what one asymmetric merge of all batches gives.
    """
    check_merge(method, match_threshold)
    _check_models(parts)
    backing = [
        np.full(len(part.names), size) if part.backing is None else part.backing
        for part, size in zip(parts, _sizes(parts), strict=True)
    ]
    terms = shared_terms(parts, method == "keep_first")
    return _merge(parts, terms, np.concatenate(backing), method, match_threshold, "terms")


def check_merge(method: str, match_threshold: float) -> None:
    if method not in METHODS:
        raise TopicLatticeError(f"There is no merge method {method!r}; choose one of {', '.join(METHODS)}.")
    if not 0 <= match_threshold <= 1:
        raise TopicLatticeError(
            f"The match threshold must lie between 0 and 1, not {match_threshold}; change --match-threshold."
        )


def _merge(
    models: Sequence[TopicModel],
    terms: SharedTerms,
    backing: NDArray[np.float64],
    method: str,
    threshold: float,
    match_on: str,
) -> Merge:
    keeps = method == "keep_first"
    tables = {"terms": [terms.components(model, number) for number, model in enumerate(models)]}
    embeddings = [model.embeddings for model in models if model.embeddings is not None]
    if match_on == "embeddings" and len(embeddings) < len(models):
        lacking = [model.embeddings is None for model in models].index(True) + 1
        raise TopicLatticeError(f"Model {lacking} has no topic embeddings; give --match-on terms.")
    if len(embeddings) == len(models) and (
        match_on == "embeddings" or len({table.shape[1] for table in embeddings}) == 1
    ):
        tables["embeddings"] = checked_matrices(embeddings, "topic embeddings")
    members = {
        key: Members(table, backing, keep_first if keeps else np.average) for key, table in tables.items()
    }
    symmetric = method == "symmetric_mean"
    history = (members[match_on].match_all if symmetric else members[match_on].match_in_turn)(threshold)
    merged = {key: value.merged(history) for key, value in members.items()}
    components = merged["terms"]
    sums = components.sum(axis=1, dtype=np.float64)
    short = (sums > 0) & (sums < 0.9999)  # a member had no term weights
    components[short] /= sums[short, None]

    given, named = _given_names(models, history, len(components), keeps)
    fit = {
        key: models[0].settings[key] for key in ("topics", "seed", "recognised") if key in models[0].settings
    }
    model = TopicModel(
        components=components,
        vocabulary=terms.vocabulary,
        weights=np.zeros((0, len(components)), np.float32),
        names=[],
        named=named,
        seen=sum(model.seen for model in models),
        source="merged",
        idf=terms.idf(models, keeps),
        settings=terms.options.settings() | fit | {"method": method, "match_threshold": float(threshold)},
        embeddings=merged.get("embeddings"),
        backing=np.bincount(np.concatenate(history), backing).astype(np.float64),
    )
    similarities = [
        _cosines(table, merged[match_on][targets])
        for table, targets in zip(tables[match_on], history, strict=True)
    ]
    model = replace(model, names=topic_names(model, given))
    return Merge(model, history, similarities, _bridges(history) if symmetric else [])


def _sizes(models: Sequence[TopicModel]) -> NDArray[np.float64]:
    """A model that came without its documents still counts."""
    return np.array([model.seen or 1 for model in models], np.float64)


def _cosines(first: NDArray[np.float32], second: NDArray[np.float32]) -> list[float]:
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    cosines: list[float] = np.minimum((first * second).sum(axis=1) / lengths.clip(1e-30), 1).tolist()
    return cosines


def _given_names(
    models: Sequence[TopicModel], history: History, topics: int, keeps: bool
) -> tuple[list[str | None], list[bool]]:
    """The names that are settled, and whether a user chose them. Several users' names stand side by side."""
    chosen: list[dict[str, None]] = [{} for _ in range(topics)]
    for model, targets in zip(models, history, strict=True):
        for name, named, target in zip(model.names, model.named, targets, strict=True):
            if named:
                chosen[target][name] = None
    given, flags = [" + ".join(names) or None for names in chosen], [bool(names) for names in chosen]
    if keeps:
        old = len(models[0].names)
        given[:old], flags[:old] = models[0].names, models[0].named
    return given, flags


def _bridges(history: History) -> list[Bridge]:
    return [
        Bridge(model, [topic for topic, one in enumerate(targets) if one == target], target)
        for model, targets in enumerate(history)
        for target in np.flatnonzero(np.bincount(targets) > 1).tolist()
    ]


def _summed_weights(
    models: Sequence[TopicModel], sizes: NDArray[np.float64], merge: Merge, documents: SharedDocuments
) -> NDArray[np.float32]:
    """Per document, the weighted mean over the models in which it has topics."""
    count = documents.count if any(len(model.weights) for model in models) else 0
    totals, mass = np.zeros((len(merge.model.names), count)), np.zeros(count)
    # A model of weight 0 decides only where no other has the document.
    sizes = np.maximum(sizes / sizes.max(), 1e-12)
    for model, size, targets, rows in zip(models, sizes, merge.history, documents.rows, strict=True):
        mass[rows] += size * model.weights.any(axis=1)
        for column, target in zip(model.weights.T, targets, strict=True):
            totals[target, rows] += size * column
    totals /= np.where(mass > 0, mass, 1)
    return np.ascontiguousarray(rounded(np.minimum(totals, 1, out=totals)).T)


def _check_models(models: Sequence[TopicModel]) -> None:
    if not models:
        raise TopicLatticeError("There is nothing to merge; give at least one model.")
    for number, model in enumerate(models, 1):
        topics = len(model.names)
        if (
            not topics
            or model.components.shape != (topics, len(model.vocabulary))
            or model.weights.shape[1:] != (topics,)
            or (model.embeddings is not None and len(model.embeddings) != topics)
        ):
            raise TopicLatticeError(
                f"The tables of model {number} do not fit its {topics:,} topics and "
                f"{len(model.vocabulary):,} terms; take them all from the same model."
            )
        if not all(((table >= 0) & (table < np.inf)).all() for table in (model.components, model.weights)):
            raise TopicLatticeError(f"Model {number} has NaN, infinite or negative weights; load it again.")


def _check_overlap(terms: SharedTerms) -> None:
    holders = np.bincount(np.concatenate([np.unique(columns) for columns in terms.columns]))
    for number, columns in enumerate(terms.columns, 1):
        if not len(columns):
            raise TopicLatticeError(
                f"Model {number} has no term weights; load it with them, or give --match-on embeddings."
            )
    for number, columns in enumerate(terms.columns, 1):
        if len(terms.columns) > 1 and holders[columns].max() == 1:
            raise TopicLatticeError(
                f"Model {number} has no term in common with the others; check its vocabulary, "
                "or give --match-on embeddings."
            )
