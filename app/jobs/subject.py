"""The documents that a view or a table is about."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.weights import incidence
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.graph.arrays import read_weights
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.graph.corpora import read_members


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
        if not model.documents:
            raise TopicLatticeError(
                f"Model {model.name!r} has no document weights: `terms` shows its term lattice."
            )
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
