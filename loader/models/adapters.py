"""Fitted objects of other libraries, read through their attributes so that none of them is imported."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.weights import scaled_model
from topiclattice.loader.formats.files import warn
from topiclattice.loader.models.assembly import distributions

Ids = Sequence[str] | None


def _dense(table: Any) -> NDArray[np.float64]:
    return np.array(table.toarray() if hasattr(table, "toarray") else table, np.float64)


def _poles(weights: Any, components: Any) -> tuple[Any, NDArray[np.float64]]:
    """Each signed axis as two topics: its positive pole, then its negative one."""

    def split(table: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.stack([table.clip(min=0), (-table).clip(min=0)], axis=-1).reshape(len(table), -1)

    return None if weights is None else split(_dense(weights)), split(_dense(components).T).T


def from_sklearn(
    fitted: Any,
    *,
    vectorizer: Any = None,
    texts: Iterable[str] | None = None,
    matrix: Any = None,
    vocabulary: Sequence[str] | None = None,
    ids: Ids = None,
) -> TopicModel:
    if hasattr(fitted, "steps"):  # a pipeline that ends in the topic model
        vectorizer, fitted = fitted[:-1], fitted[-1]
    if not hasattr(fitted, "components_"):
        raise TopicLatticeError(
            f"This {type(fitted).__name__} has no components_; pass a fitted topic model."
        )
    if vectorizer is None and (vocabulary is None or texts is not None):
        raise TopicLatticeError("A scikit-learn model does not know its terms; pass vectorizer=.")
    if matrix is None and texts is not None:
        matrix = vectorizer.transform(texts)
    components, weights = fitted.components_, None
    if matrix is not None:
        if np.shape(matrix)[1:] != components.shape[1:]:
            raise TopicLatticeError(
                f"The matrix has shape {np.shape(matrix)}, but the model has {components.shape[1]:,} terms; "
                "use the vectorizer that it was fitted with."
            )
        weights = fitted.transform(matrix)
        weights[np.asarray(abs(matrix).sum(axis=1)).ravel() == 0] = 0  # LDA gives these its prior
    if hasattr(fitted, "doc_topic_prior_"):  # LDA's components are counts, but its weights shares
        components = distributions(components)
    elif (components < 0).any():
        weights, components = _poles(weights, components)
    terms = vectorizer.get_feature_names_out() if vocabulary is None else vocabulary
    return scaled_model(weights, components, terms, source="scikit-learn", ids=ids)


def from_gensim(fitted: Any, *, corpus: Iterable[Any] | None = None, ids: Ids = None) -> TopicModel:
    if not hasattr(fitted, "get_topics"):
        raise TopicLatticeError(
            f"A gensim {type(fitted).__name__} has no topics; pass an LDA, NMF, HDP or LSI model."
        )
    components = fitted.get_topics()
    weights = None
    if corpus is not None:
        rows = []
        for bow in corpus:
            if len(bow) and isinstance(bow[0], str):
                raise TopicLatticeError("corpus= holds words; pass bags of words, from dictionary.doc2bow.")
            rows.append(row := np.zeros(len(components)))
            if not len(bow):  # which would get the prior
                continue
            full = hasattr(fitted, "get_document_topics")
            for topic, weight in (
                fitted.get_document_topics(bow, minimum_probability=0) if full else fitted[bow]
            ):
                row[topic] = weight
        weights = np.reshape(rows, (len(rows), len(components)))
    if (components < 0).any():
        weights, components = _poles(weights, components)
    vocabulary = [fitted.id2word[term] for term in range(components.shape[1])]
    return scaled_model(weights, distributions(components), vocabulary, source="gensim", ids=ids)


def from_bertopic(fitted: Any, *, texts: Sequence[str] | None = None, ids: Ids = None) -> TopicModel:
    if fitted.topics_ is None:
        raise TopicLatticeError("This BERTopic is not fitted; fit it first.")
    numbers = sorted(topic for topic in fitted.topic_representations_ if topic != -1)
    count = len(numbers)
    if not count:
        raise TopicLatticeError("This BERTopic found only outliers; fit it with a lower min_topic_size.")

    def of_topics(rows: Any) -> Any:
        """Without the outliers' row, which comes first. None for a table that a reduction left behind."""
        return rows[-count:] if rows is not None and np.shape(rows)[0] in (count, count + 1) else None

    if fitted.c_tf_idf_ is not None:
        components = _dense(of_topics(fitted.c_tf_idf_))
        vocabulary = fitted.vectorizer_model.get_feature_names_out()
    elif texts is None:  # `merge_models`, and `save` by default, keep only the top terms
        top = pd.DataFrame([dict(fitted.topic_representations_[topic]) for topic in numbers])
        top = top.drop(columns="", errors="ignore").fillna(0)
        components, vocabulary = _dense(top), list(top.columns)
    else:
        raise TopicLatticeError("This BERTopic has no c_tf_idf_ to weigh texts= by; call its update_topics.")
    if texts is not None:
        weights = fitted.approximate_distribution(list(texts))[0]
    elif np.ndim(fitted.probabilities_) == 2 and (columns := of_topics(fitted.probabilities_.T)) is not None:
        weights = columns.T.clip(min=0)
        if np.median(weights.sum(axis=1)) > 1.01:
            warn("This BERTopic's probabilities_ are similarities, not mixtures; for those, pass texts=.")
    else:
        weights = np.asarray(fitted.topics_)[:, None] == numbers
    return scaled_model(
        weights,
        distributions(components.clip(min=0)),
        vocabulary,
        names=_bertopic_names(fitted, numbers),
        source="bertopic",
        ids=ids,
        embeddings=of_topics(fitted.topic_embeddings_),
        seen=len(fitted.topics_),
    )


def _bertopic_names(fitted: Any, numbers: list[int]) -> list[str | None]:
    labels = fitted.topic_labels_  # of zero-shot topics, these are the user's
    if len(fitted.custom_labels_ or ()) == len(labels):
        labels = dict(zip(sorted(labels), fitted.custom_labels_, strict=True))
    elif fitted.custom_labels_:
        warn("This BERTopic's custom labels are of topics that it no longer has; set them again.")
    return [_own_name(labels[topic]) for topic in numbers]


def _own_name(label: str) -> str | None:
    """BERTopic and Turftopic call a topic `3_word_word` until the user names it."""
    return None if re.match(r"\d+_", label) else label


def from_turftopic(fitted: Any, *, texts: Sequence[str] | None = None, ids: Ids = None) -> TopicModel:
    """From a fitted model, or from the TopicData that its `prepare_topic_data` returns."""
    model = fitted
    if hasattr(fitted, "topic_term_matrix"):
        model = getattr(fitted.transform, "__self__", None)  # the one that prepared it
        weights, components = fitted.document_topic_matrix, fitted.topic_term_matrix
        vocabulary, labels = fitted.vocab, fitted.topic_names
    elif hasattr(fitted, "components_"):
        weights = None if texts is None else fitted.transform(list(texts))
        components, vocabulary, labels = fitted.components_, fitted.get_vocab(), fitted.topic_names
    else:
        raise TopicLatticeError(f"This {type(fitted).__name__} is not fitted; fit it first.")
    classes = getattr(fitted, "classes_", [str(label).partition("_")[0] for label in labels])
    kept = np.array([str(number) != "-1" for number in classes])
    components = _dense(components)[kept]
    weights = None if weights is None else _dense(weights)[:, kept]
    names = [_own_name(str(label)) for label in np.array(labels)[kept]]
    embeddings = _turftopic_embeddings(model)
    if fitted.has_negative_side:
        weights, components = _poles(weights, components)
        names = [name and f"{name} ({sign})" for name in names for sign in "+-"]
    # Elsewhere a negative score only says that a term or document is far from the topic.
    return scaled_model(
        None if weights is None else weights.clip(min=0),
        distributions(components.clip(min=0)),
        vocabulary,
        names=names,
        source="turftopic",
        ids=ids,
        embeddings=embeddings[kept] if len(embeddings) == len(kept) else None,
    )


def _turftopic_embeddings(model: Any) -> NDArray[np.float64]:
    """A row for each class of a model whose topics are points in its encoder's space, and else none."""
    if type(model).__name__ == "SensTopic":
        return _dense(model.decomposition.components_)
    if hasattr(model, "clustering"):
        return _dense([model.embeddings[model.labels_ == label].mean(axis=0) for label in model.classes_])
    return np.empty((0, 0))


def from_tomotopy(
    fitted: Any, *, tokens: Iterable[Sequence[str]] | None = None, ids: Ids = None
) -> TopicModel:
    if not fitted.global_step:  # asking an untrained model for its topics ends the process
        raise TopicLatticeError("This tomotopy model is not trained; call its train method first.")
    live = [k for k in range(fitted.k) if not hasattr(fitted, "is_live_topic") or fitted.is_live_topic(k)]
    try:
        components = [fitted.get_topic_word_dist(k) for k in live]
        weights = np.array([doc.get_topic_dist() for doc in fitted.docs]).reshape(len(fitted.docs), -1)[
            :, live
        ]
    except (TypeError, ValueError, IndexError) as error:
        raise TopicLatticeError(
            f"A {type(fitted).__name__} has no plain topics; export them as tables."
        ) from error
    known = len(fitted.used_vocabs)  # words that were removed have the higher numbers
    weights[[not (np.asarray(doc.words) < known).any() for doc in fitted.docs]] = 0
    if tokens is not None:
        added = np.array([len(words) > 0 for words in tokens])
        if added.sum() != len(weights) and len(added) != len(weights):
            raise TopicLatticeError(
                f"tokens= has {added.sum():,} documents with words, the model {len(weights):,}; "
                "pass those it was given."
            )
        if len(added) > len(weights):
            weights, present = np.zeros((len(added), len(live))), weights
            weights[added] = present
    elif ids is not None and len(ids) != len(weights):
        raise TopicLatticeError(
            f"There are {len(ids):,} ids for {len(weights):,} documents. tomotopy skips empty ones; "
            "pass tokens= too."
        )
    return scaled_model(
        weights, distributions(components), list(fitted.used_vocabs), source="tomotopy", ids=ids
    )
