"""Models into the graph: topics, their terms and the incidence."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from topiclattice.analysis.model import PRECISION, TopicModel
from topiclattice.analysis.terms import top_terms
from topiclattice.analysis.weights import incidence
from topiclattice.loader.graph import schema
from topiclattice.loader.graph.arrays import stage_arrays
from topiclattice.loader.graph.catalog import StoredModel
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.graph.corpora import CorpusNodes
from topiclattice.loader.graph.write import Nodes, Write

STORED_TERMS = 30
SHOWN_TERMS = 10

Span = tuple[int, int] | None  # the first and last year of the documents that a model was fitted on


@dataclass(frozen=True)
class ModelNodes:
    """What views attach to."""

    part: int
    model: Nodes
    topics: Nodes
    names: list[str]

    @classmethod
    def of(cls, stored: StoredModel) -> "ModelNodes":
        return cls(stored.part, Nodes([stored.id]), Nodes(stored.topic_ids), stored.topics)


class Header(NamedTuple):
    name: str
    threshold: float
    recipe: Mapping[str, Any]
    span: Span


def stage_model(write: Write, corpus: CorpusNodes, model: TopicModel, header: Header) -> ModelNodes:
    """Stage a model whose rows are the corpus's first documents. It is published with the write."""
    part, every = write.part(), np.arange(len(model.names))
    documents, about = np.nonzero(incidence(model.weights, header.threshold))
    terms = top_terms(model, STORED_TERMS)
    recipe = json.dumps(header.recipe, sort_keys=True)
    node = _stage_node(
        write, part, header.name, model, header.span, threshold=[float(header.threshold)], tl_recipe=[recipe]
    )
    coherence = np.full(len(every), np.nan) if model.coherence is None else model.coherence
    topics = _stage_topics(
        write,
        part,
        node,
        model,
        terms,
        documents=np.bincount(about, minlength=len(every)),
        coherence=[None if np.isnan(value) else round(value, 4) for value in coherence.tolist()],
    )
    # Created topic by topic, since a node's edges are then linked while its record is at hand.
    order = np.argsort(about, kind="stable")
    documents, about = documents[order], about[order]
    weight = np.rint(model.weights[documents, about] * PRECISION).astype(np.float64) / PRECISION
    write.edges(schema.ABOUT, (corpus.documents, documents), (topics, about), weight=weight)
    _stage_terms(write, part, topics, terms)
    stage_arrays(write, part, node, model)
    write.on_publish(
        "MATCH (c), (m) WHERE elementId(c) = $corpus[0] AND elementId(m) = $model[0] "
        "CREATE (c)-[:HAS_MODEL]->(m) SET m.stale = m.documents < c.documents",
        corpus=corpus.corpus,
        model=node,
    )
    return ModelNodes(part, node, topics, model.names)


def _stage_node(write: Write, part: int, name: str, model: TopicModel, span: Span, **more: Any) -> Nodes:
    start, end = span or (None, None)
    return write.nodes(
        schema.MODEL,
        part,
        name=[name],
        source=[model.source],
        topics=[len(model.names)],
        documents=[len(model.weights)],
        seen=[model.seen],
        start=[start],
        end=[end],
        **more,
    )


def _stage_topics(
    write: Write,
    part: int,
    owner: Nodes,
    model: TopicModel,
    terms: list[list[tuple[str, float]]],
    **more: Any,
) -> Nodes:
    every = np.arange(len(model.names))
    shown = [[term for term, _ in ranked[:SHOWN_TERMS]] for ranked in terms]
    topics = write.nodes(
        schema.TOPIC, part, index=every, name=model.names, named=model.named, terms=shown, **more
    )
    write.edges(schema.HAS_TOPIC, (owner, 0), (topics, every))
    return topics


def _stage_terms(write: Write, part: int, topics: Nodes, terms: list[list[tuple[str, float]]]) -> None:
    rows = [
        (term, topic, w, rank) for topic, top in enumerate(terms) for rank, (term, w) in enumerate(top, 1)
    ]
    if rows:
        words, described, weights, ranks = zip(*rows, strict=True)
        position = {term: i for i, term in enumerate(sorted(set(words)))}
        nodes = write.nodes(schema.TERM, part, text=list(position), name=list(position))
        sources = [position[term] for term in words]
        rounded = [float(f"{weight:.5g}") for weight in weights]
        write.edges(schema.DESCRIBES, (nodes, sources), (topics, described), weight=rounded, rank=list(ranks))


def stage_part(write: Write, owner: ModelNodes, name: str, model: TopicModel, span: Span) -> ModelNodes:
    """Stage a model that lives on only as another's origin: a year's fit, a shard, an earlier state."""
    node = _stage_node(write, owner.part, name, model, span)
    write.edges(schema.HAS_PART, (owner.model, 0), (node, 0))
    topics = _stage_topics(write, owner.part, node, model, top_terms(model, SHOWN_TERMS))
    stage_arrays(write, owner.part, node, model)
    return ModelNodes(owner.part, node, topics, model.names)


# Merged models outlive their sources, and keep a copy of the source's topics as a part.
_KEEP_AS_PART = """
MATCH (owner)-[:HAS_PART*0..1]->(old)-[:HAS_TOPIC]->(a)-[r:MERGED_INTO]->(t)
WHERE elementId(owner) = $old AND t.tl_part <> owner.tl_part
MATCH (:Corpus)-[:HAS_MODEL]->(merged:Model {tl_part: t.tl_part})
WITH old, merged, collect([a, r, t]) AS steps
CREATE (merged)-[:HAS_PART]->(p:Model)
SET p = old {.name, .source, .topics, .seen, .start, .end, tl_part: merged.tl_part}
WITH p, steps UNWIND steps AS step
WITH p, step[0] AS a, step[1] AS r, step[2] AS t
CREATE (p)-[:HAS_TOPIC]->(b:Topic)-[:MERGED_INTO {similarity: r.similarity}]->(t)
SET b = a {.index, .name, .named, .terms, tl_part: p.tl_part}
DELETE r
"""


def note_recurrence(write: Write, model: ModelNodes, recurrence: Sequence[float | None]) -> None:
    """Keep how often each topic recurs in refits."""
    write.on_publish(
        "UNWIND $topics AS id MATCH (t) WHERE elementId(t) = id SET t.recurrence = $recurrence[t.index]",
        topics=model.topics,
        recurrence=recurrence,
    )


def read_recurrence(connection: Connection, model: StoredModel) -> list[float | None]:
    rows = connection.read(
        "MATCH (m)-[:HAS_TOPIC]->(t) WHERE elementId(m) = $id RETURN t.recurrence AS share ORDER BY t.index",
        id=model.id,
    )
    return [row["share"] for row in rows]


def withdraw_model(write: Write, model: StoredModel) -> None:
    """Unpublish a model with its views."""
    views = write.connection.read(
        "MATCH (m)-[:HAS_VIEW]->(v) WHERE elementId(m) = $id RETURN collect(v.tl_part) AS parts", id=model.id
    )
    write.on_publish(_KEEP_AS_PART, old=model.id)
    write.on_publish("MATCH ()-[r:HAS_MODEL]->(m) WHERE elementId(m) = $id DELETE r", id=model.id)
    write.retire([model.part, *views[0]["parts"]])
