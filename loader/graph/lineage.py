"""Where merged topics came from: the MERGED_INTO edges."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.graph import schema
from topiclattice.loader.graph.catalog import StoredModel
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.graph.models import ModelNodes
from topiclattice.loader.graph.write import Write


class Source(NamedTuple):
    """A model that was merged directly into another."""

    model: StoredModel  # it has weights for the corpus's first `documents`, and a year's fit for none
    earlier: bool  # an earlier version of a model, with sources of its own
    kept: bool  # its term weights are still stored
    targets: list[int]  # the merged topic of each of its topics
    similarities: list[float]


def stage_lineage(
    write: Write,
    source: ModelNodes,
    merged: ModelNodes,
    targets: Sequence[int],
    similarities: Sequence[float],
) -> None:
    write.edges(
        schema.MERGED_INTO,
        (source.topics, np.arange(len(targets))),
        (merged.topics, targets),
        similarity=[round(float(value), 4) for value in similarities],
    )


def inherit_lineage(
    write: Write, old: StoredModel, new: ModelNodes, earlier: ModelNodes | None = None
) -> None:
    """Hand a model's lineage to its successor, which has the same topic indices.

    Where the old version lives on as the part `earlier`, that takes its place in all merges.
    """
    both = "MATCH (old), (new) WHERE elementId(old) = $old AND elementId(new) = $new[0] "
    pairs = both + "MATCH (old)-[:HAS_TOPIC]->(a) MATCH (new)-[:HAS_TOPIC]->(b {index: a.index}) "
    moved = "[:MERGED_INTO {similarity: r.similarity}]"
    write.on_publish(
        both + "MATCH (old)-[r:HAS_PART]->(p) CREATE (new)-[:HAS_PART]->(p) DELETE r "
        "WITH new, p MATCH (p)-[:HAS_TOPIC|HAS_CHUNK*0..1]->(n) SET n.tl_part = new.tl_part",
        old=old.id,
        new=new.model,
    )
    for move in (
        f"MATCH (s)-[r:MERGED_INTO]->(a) CREATE (s)-{moved}->(b) DELETE r",
        f"MATCH (a)-[r:MERGED_INTO]->(t) CREATE (b)-{moved}->(t) DELETE r",
    ):
        write.on_publish(pairs + move, old=old.id, new=(earlier or new).model)


def read_sources(connection: Connection, model: StoredModel) -> list[Source]:
    """The direct sources, the one with most documents first. They are read as `model` is."""
    rows = connection.read(
        "MATCH (m)-[:HAS_TOPIC]->(t)<-[r:MERGED_INTO]-(a)<-[:HAS_TOPIC]-(s) WHERE elementId(m) = $id "
        "WITH * ORDER BY a.index WITH s, collect(a.name) AS topics, collect(t.index) AS targets, "
        "collect(r.similarity) AS similarities, coalesce(s.documents, 0) AS documents "
        "RETURN s {id: elementId(s), .name, .source, .start, .end, documents, topics} AS fields, "
        "EXISTS { ()-[:HAS_PART]->(s)-[:HAS_TOPIC]->()<-[:MERGED_INTO]-() } AS earlier, "
        "EXISTS { (s)-[:HAS_CHUNK]->() } AS kept, targets, similarities "
        "ORDER BY documents DESC, s.seen DESC, s.name",
        id=model.id,
    )
    if not rows:
        raise TopicLatticeError(
            f"Model {model.name!r} was not merged: see `merge`, `fit --per year` and --append."
        )
    return [Source(replace(model, **row.pop("fields")), **row) for row in rows]


def read_origins(connection: Connection, model: StoredModel) -> list[Source]:
    """The sources, with each earlier version replaced by its own, in order of time."""
    origins = []
    for source in read_sources(connection, model):
        if source.earlier:
            for origin in read_origins(connection, source.model):
                origins.append(origin._replace(targets=[source.targets[topic] for topic in origin.targets]))
        else:
            origins.append(source)
    # Shorter names first, so that shard 2 comes before shard 10.
    return sorted(
        origins, key=lambda s: (s.model.start is None, s.model.span or (), len(s.model.name), s.model.name)
    )
