"""A stored model with planted structure, among nodes that are not its own, and its views by brute force."""

from dataclasses import dataclass
from functools import cached_property

import naive_fca
import numpy as np
import pandas as pd
import pytest

from topiclattice.analysis.model import TopicModel
from topiclattice.queries import library

NAMES = ["ore", "it's `x`", "{a: $b}", 'say "hi"', "a, b", "中文 🎓", "=1+1", "tea"]
THRESHOLD, RESAMPLES = 0.2, 20
RING = [(0, 1), (1, 2), (2, 3), (3, 0), (2, 4), (4, 5), (5, 0)]
# Each author's sets of topics. The two Zoes differ by an accent, and the venue Triple shares a name.
HABITS = {
    "Ring": [*RING * 6, (0,), (6,), (0, 1, 7), ()],
    "Triple": [(0, 1), (1, 2), (0, 2), (0, 1, 2), (3, 4), (3, 4, 5), (0, 6)] * 5 + [(0, 3)],
    "Zoë İ. Ørsted 🎓": [(0, 1), (1, 6), (6, 7), (7, 0), (0, 1, 6, 7), (2,)] * 5,
    "Zoe I. Ørsted 🎓": [(0,), (0, 1), (2, 3), (3, 0), ()],
    "Chain": [(4,), (4, 5), (4, 5, 3)] * 8,
}

# Other people's nodes, with our labels, names and edges; then what a killed write leaves behind.
INTRUDERS = """
MATCH (c:Corpus WHERE c.tl_parts IS NOT NULL)-[:HAS_MODEL]->(m)
MATCH (m)-[:HAS_TOPIC]->(t)
WITH c, m, collect(t) AS topics,
  COLLECT { MATCH (e:Entity) WHERE e.tl_part IN c.tl_parts RETURN e } AS entities,
  COLLECT { MATCH (d:Document) WHERE d.tl_part IN c.tl_parts RETURN d LIMIT 300 } AS documents
UNWIND [null, 7] AS part
CREATE (:Corpus {name: c.name, tl_part: part})-[:HAS_MODEL]->(m),
  (d:Document {corpus: c.name, id: 'x', title: 'x', year: 2003, position: 0, tl_part: part}),
  (other:Model {name: 'x', start: 1900, end: 1900, tl_part: part})-[:HAS_TOPIC]->
    (topic:Topic {index: 0, name: 'x', tl_part: part}),
  (term:Term {text: 'x', tl_part: part})
FOREACH (t IN topics |
  CREATE (d)-[:ABOUT {weight: 1.0}]->(t), (term)-[:DESCRIBES {rank: 1, weight: 1.0}]->(t),
    (topic)-[:MERGED_INTO {similarity: 1.0}]->(t))
FOREACH (ours IN documents | CREATE (ours)-[:ABOUT {weight: 1.0}]->(topic))
FOREACH (e IN entities |
  CREATE (e)-[:HAS_DOCUMENT]->(d), (other)-[:HAS_VIEW]->(:View {kind: 'entity', tl_part: part})-[:OF]->(e),
    (twin:Entity {corpus: c.name, kind: e.kind, name: e.name, tl_name: e.tl_name, tl_part: part})
  FOREACH (ours IN documents | CREATE (twin)-[:HAS_DOCUMENT]->(ours)))
"""


@pytest.fixture(scope="session")
def intrude():
    return lambda db: db.cypher(INTRUDERS, write=True)


def planted():
    random = np.random.default_rng(3)
    rows = [(author, topics) for author, habits in HABITS.items() for topics in habits]
    papers = pd.DataFrame(
        {
            "id": [f"p{i}" for i in range(len(rows))],
            "title": [f"Paper {i}" for i in range(len(rows))],
            "authors": [author for author, _ in rows],
            "venue": random.choice(["Triple", "Main"], len(rows)),
            "year": pd.array(random.choice([*range(2000, 2012), None], len(rows)), "Int32"),
        }
    )
    weights, components = np.zeros((len(rows), len(NAMES))), np.zeros((len(NAMES), 48))
    for row, (_, topics) in zip(weights, rows, strict=True):
        row[list(topics)] = 1 / max(1, len(topics))
    for row in components:
        row[random.choice(len(row), 32, replace=False)] = np.arange(32, 0, -1) / 528
    vocabulary = [f"w{i:02}" for i in range(components.shape[1])]
    arrays = components.astype(np.float32), vocabulary, weights.round(4).astype(np.float32)
    return papers, TopicModel(
        *arrays, NAMES, [True] * len(NAMES), len(rows), "planted", papers["id"].tolist()
    )


@dataclass
class Expected:
    """A view from the definitions. Only its values and its concepts' numbers come from the product."""

    scope: dict  # the query parameters that choose it
    table: np.ndarray  # the subject's objects by all topics
    objects: pd.DataFrame
    stored: object
    zoom: int | None = None

    @cached_property
    def core(self):
        rows, columns = naive_fca.core(self.table, *self.stored.parameters.core)
        return rows, columns

    @cached_property
    def cut(self):
        """The table with nothing outside the core."""
        table = np.zeros_like(self.table)
        table[np.ix_(*self.core)] = self.table[np.ix_(*self.core)]
        return table

    @cached_property
    def sizes(self):
        found = naive_fca.concepts(self.table[np.ix_(*self.core)], str(self.stored.parameters.min_support))
        sizes = {frozenset(self.core[1][a] for a in intent): size for intent, size in found.items()}
        return {intent: size for intent, size in sizes.items() if self.zoom is None or self.zoom in intent}

    @cached_property
    def number(self):
        return {frozenset(self.topics(intent)): i for i, intent in enumerate(self.stored.intents)}

    @cached_property
    def intents(self):
        """Those that have objects, by number."""
        return sorted((intent for intent, size in self.sizes.items() if size), key=self.number.get)

    @cached_property
    def covers(self):
        return naive_fca.covers(self.sizes)

    @property
    def rows(self):
        return [tuple(sorted(intent - {self.zoom})) for intent in self.intents]

    def topics(self, attributes):
        return [self.stored.columns[attribute] for attribute in attributes]

    def extent(self, intent):
        return [row for row in self.core[0] if self.table[row, sorted(intent)].all()]

    def concept(self, topics):
        """The intent of the largest concept with these topics."""
        return min((intent for intent in self.intents if intent >= set(topics)), key=len, default=None)


class World:
    def __init__(self, db):
        self.db, (self.papers, self.arrays) = db, planted()
        self.table = self.arrays.weights >= THRESHOLD
        db.load_corpus(self.papers, "planted")
        self.model = db.load_model(self.arrays, "main", "planted")
        # Views that were never published, with other concepts than the published ones.
        self.model.analyze(threshold=THRESHOLD, min_documents=1)
        db.cypher("MATCH (:Model)-[r:HAS_VIEW]->() DELETE r", write=True)
        self.model.analyze(periods=4, resamples=RESAMPLES)
        self.model.view("Ring", core=(2, 2), min_support=0.05, periods=4, resamples=RESAMPLES, store=True)
        self.model.view("Zoë İ. Ørsted 🎓", core=(1, 1), min_support=0, periods=4, store=True)
        self.model.view(
            "Triple", kind="author", core=(1, 1), min_support=0.05, resamples=RESAMPLES, store=True
        )
        self.model.terms(zoom=0, store=True)
        db.cypher(INTRUDERS, write=True)

        self.members = {
            (name, kind): np.flatnonzero(self.papers[column] == name)
            for column, kind in (("authors", "author"), ("venue", "venue"))
            for name in self.papers[column].unique()
        }
        self.entities = {
            (name, kind): self._of_documents(rows, entity=name, kind=kind)
            for (name, kind), rows in self.members.items()
            if len(rows) >= 20
        }
        self.corpus = self._of_documents(np.arange(len(self.papers)))
        top = np.sort(self.arrays.components)[:, -10] <= self.arrays.components.T
        terms = top[top.any(axis=1)], pd.DataFrame({"title": self.arrays.vocabulary})[top.any(axis=1)]
        self.terms = Expected({"terms": True}, *terms, self.model.terms().data)
        self.zoom = Expected({"zoom": NAMES[0]}, *terms, self.model.terms(zoom=0).data, 0)
        self.ring = self.entities["Ring", "author"]
        self.of_documents = [*self.entities.values(), self.corpus]
        self.views = [*self.of_documents, self.terms, self.zoom]

    def _of_documents(self, rows, **scope):
        return Expected(scope, self.table[rows], self.papers.iloc[rows], self.model.view(**scope).data)

    def ask(self, query, view=None, **parameters):
        """The rows as tuples."""
        rows = self.model.query(query, **(view.scope if view else {}), **parameters)
        return [tuple(row.values()) for row in rows]

    @staticmethod
    def names(topics):
        """A set's names by index, and a sequence's in its order."""
        return [NAMES[topic] for topic in (sorted(topics) if isinstance(topics, set | frozenset) else topics)]


@pytest.fixture(scope="session")
def least():
    """For each query, values for the parameters that it cannot do without."""

    def values(query, entity):
        known = {"entity": entity, "topic": 0, "topics": [0], "first": [0], "second": [1], "type": "nominal"}
        if query.name == "shared_terms":
            known["topics"] = [0, 1]
        return {
            p.name: known[p.name] for p in query.parameters if p.required or p.name in ("entity", "topics")
        }

    return lambda entity: {name: values(library.load(name), entity) for name in library.names()}


@pytest.fixture(scope="module")
def world(module_db):
    return World(module_db)
