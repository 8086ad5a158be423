"""Bring several models onto one vocabulary and one list of documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.inflections import inflection_keys
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.text import TextOptions


@dataclass(frozen=True, eq=False)
class SharedTerms:
    """All terms of some models, in the order in which they first appear."""

    vocabulary: list[str]
    columns: list[NDArray[np.intp]]  # per model, the position of each of its terms
    options: TextOptions  # by which text is read so that all the terms are found

    def components(self, model: TopicModel, number: int) -> NDArray[np.float32]:
        """A missing term weighs 0, and inflections that became one term add up."""
        table = np.empty((len(model.components), len(self.vocabulary)), np.float32)
        for target, row in zip(table, model.components, strict=True):
            target[:] = np.bincount(self.columns[number], row, len(self.vocabulary))
        return table

    def idf(self, models: Sequence[TopicModel], keep_first: bool) -> NDArray[np.float32] | None:
        """From each term's mean share of the models' documents. None unless all were fitted here."""
        total = np.zeros(len(self.vocabulary))
        for model, columns in zip(models, self.columns, strict=True):
            if model.idf is None:
                return None
            shares = np.full(len(total), 1 / (1 + model.seen))  # the smoothed share of a term in no document
            np.maximum.at(shares, columns, np.exp(1 - model.idf.astype(np.float64)))
            total += model.seen * shares
        idf = (1 - np.log(total / sum(model.seen for model in models))).astype(np.float32)
        if keep_first:  # the old topics' weights mean what they did only beside the old idf
            idf[self.columns[0]] = models[0].idf
        return idf


def shared_terms(models: Sequence[TopicModel], keep_first: bool) -> SharedTerms:
    """Where a model joins inflections, its "model" is another's "models", so terms are aligned by word.

    A word keeps the spelling that weighs most, or under keep_first the first model's.
    """
    deciding = models[:1] if keep_first else models
    votes: Counter[str] = Counter()
    for model in deciding:
        votes[model.language] += model.seen
    language = max(sorted(votes), key=votes.__getitem__)
    each = [TextOptions.from_settings(model.settings) for model in models]
    options = replace(
        each[0],
        languages=(language, *sorted({code for one in each for code in one.languages} - {language})),
        stop_words=tuple(sorted(set.intersection(*(set(one.stop_words) for one in each)))),
        bigrams=any(one.bigrams for one in each),
        keep_inflections=not any(model.joins_inflections for model in deciding),
    )
    usage = dict.fromkeys((term for model in models for term in model.vocabulary), 0.0)
    for model in deciding:
        for term, weight in zip(model.vocabulary, model.components.mean(axis=0).tolist(), strict=True):
            usage[term] += model.seen * weight
    terms = list(usage)
    keys = terms if options.keep_inflections else inflection_keys(terms, language)
    spelled: dict[str, str] = {}
    for term, key in zip(terms, keys, strict=True):
        if usage[term] > usage[spelled.setdefault(key, term)]:
            spelled[key] = term
    key_columns = {key: column for column, key in enumerate(spelled)}
    term_columns = {term: key_columns[key] for term, key in zip(terms, keys, strict=True)}
    columns = [np.array([term_columns[term] for term in model.vocabulary], np.intp) for model in models]
    return SharedTerms(list(spelled.values()), columns, options)


@dataclass(frozen=True, eq=False)
class SharedDocuments:
    count: int
    ids: list[str] | None
    rows: list[NDArray[np.intp]]  # per model, the position of each of its documents


def shared_documents(
    models: Sequence[TopicModel], ids: Sequence[str] | None, count: int | None
) -> SharedDocuments:
    """The corpus that `ids` or `count` describe, or else all documents of the models.

    A model without ids has the first documents of that corpus.
    """
    weighed = [model for model in models if len(model.weights)]
    if ids is not None:
        ids = [str(one) for one in ids]
        if count not in (None, len(ids)):
            raise TopicLatticeError(f"There are {len(ids):,} ids for {count:,} texts; give one id per text.")
    elif any(model.ids is not None for model in weighed):
        if count is not None and len({tuple(model.ids or ()) for model in weighed}) > 1:
            raise TopicLatticeError("The models have different documents; give the ids of the texts.")
        if any(model.ids is None for model in weighed):
            raise TopicLatticeError("Only some of the models have document ids; give ids for all documents.")
        ids = list(dict.fromkeys(one for model in weighed for one in model.ids or ()))
        return shared_documents(models, ids, count)
    elif count is None and len({len(model.weights) for model in weighed}) > 1:
        raise TopicLatticeError(
            "The models have different numbers of documents and no ids to match them by; give each its ids."
        )
    positions = {one: position for position, one in enumerate(ids or ())}
    if ids is not None and len(positions) < len(ids):
        raise TopicLatticeError(f"The ids repeat {Counter(ids).most_common(1)[0][0]!r}; make them distinct.")
    if count is None:
        count = max(len(model.weights) for model in models) if ids is None else len(ids)
    rows = [_rows(model, number, positions, count) for number, model in enumerate(models, 1)]
    return SharedDocuments(count, None if ids is None else list(ids), rows)


def _rows(model: TopicModel, number: int, positions: dict[str, int], count: int) -> NDArray[np.intp]:
    documents = len(model.weights)
    if model.ids is None or not documents:
        if documents > count:
            raise TopicLatticeError(
                f"Model {number} has {documents:,} documents and the corpus {count:,}; give all of them."
            )
        return np.arange(documents)
    if not documents == len(model.ids) == len(set(model.ids)):
        raise TopicLatticeError(f"Model {number} lacks a distinct id for each document; give one per row.")
    for one in model.ids:
        if one not in positions:
            raise TopicLatticeError(
                f"Model {number} has a document {one!r} that is not among the ids; add it."
            )
    return np.array([positions[one] for one in model.ids], np.intp)
