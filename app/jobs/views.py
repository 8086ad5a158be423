"""Computing the view of a set of documents, or of a model's terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.analyze import make_view, zoom
from topiclattice.analysis.context import Context
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.periods import Periods, parse_periods
from topiclattice.analysis.terms import term_context
from topiclattice.analysis.view import View
from topiclattice.analysis.weights import incidence
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.graph.arrays import read_weights
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.graph.corpora import read_members
from topiclattice.options import TOP_TERMS, Reducing, only


@dataclass(frozen=True)
class Subject:
    """The documents of a corpus or an entity, as one model weighs them."""

    weights: NDArray[np.float32]
    topics: list[str]
    ids: NDArray[np.object_]
    years: NDArray[np.float64]  # NaN for none
    noun: str = "documents"

    @classmethod
    def of(cls, corpus: Corpus, model: TopicModel) -> "Subject":
        documents = corpus.documents.iloc[: len(model.weights)]
        years = documents["year"].to_numpy(float, na_value=np.nan)
        return cls(model.weights, model.names, documents["id"].to_numpy(object), years, _noun(model.source))

    @classmethod
    def read(cls, connection: Connection, model: StoredModel, entity: StoredEntity | None) -> "Subject":
        members = read_members(connection, model.corpus, entity)
        members = members[members.index < model.documents]
        weights = read_weights(connection, model, members.index.to_numpy())
        ids, years = members["id"].to_numpy(object), members["year"].to_numpy()
        return cls(weights, model.topics, ids, years, _noun(model.source))

    def select(self, rows: NDArray[np.integer]) -> "Subject":
        return Subject(self.weights[rows], self.topics, self.ids[rows], self.years[rows], self.noun)

    def context(self, threshold: float) -> Context:
        return Context(incidence(self.weights, threshold), self.topics, self.ids.tolist())


def _noun(source: str) -> str:
    return "objects" if source == "context" else "documents"


def document_view(subject: Subject, options: Mapping[str, Any]) -> View:
    """`options` are those of `Viewing`, and hold a threshold."""
    context = subject.context(options["threshold"])
    view = make_view(
        context,
        threshold=options["threshold"],
        years=subject.years,
        periods=_periods(options, context, subject),
        noun=subject.noun,
        **_reducing(options),
    )
    if "resamples" not in options:
        return view
    from topiclattice.analysis.robustness import assess

    return assess(view, subject.weights, resamples=options["resamples"], seed=options.get("seed", 0))


def _periods(options: Mapping[str, Any], context: Context, subject: Subject) -> Periods | None:
    periods = options.get("periods")
    if periods == "auto":
        from topiclattice.analysis.change_points import auto_periods

        return auto_periods(context.incidence, subject.years, seed=options.get("seed", 0))
    return parse_periods(periods) if isinstance(periods, str) else periods


def term_view(model: TopicModel, options: Mapping[str, Any], topic: int | None = None) -> View:
    """`options` are those of `TermViewing`. Like the paper, it reduces nothing unless asked."""

    def context_at(top: int) -> Context:
        return term_context(model, top, options.get("keep_inflections", False))

    top, reducing = options.get("top", TOP_TERMS), {"core": (1, 1), "min_support": 0} | _reducing(options)
    if topic is None:
        view = make_view(context_at(top), noun="terms", **reducing)
    else:
        view = zoom(context_at(top), topic, noun="terms", **reducing)
    if "resamples" not in options:
        return view
    from topiclattice.analysis.robustness import assess_terms

    return assess_terms(view, context_at, top)


def _reducing(options: Mapping[str, Any]) -> dict[str, Any]:
    return only(options, Reducing) | ({"core": tuple(options["core"])} if "core" in options else {})
