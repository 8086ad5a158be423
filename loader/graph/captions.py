"""The names that Neo4j Browser shows on concepts, motifs and rules, and renaming what they rest on."""

from collections.abc import Mapping, Sequence
from typing import Any

from topiclattice.loader.graph.catalog import StoredModel
from topiclattice.loader.graph.write import Write


def caption(node: Mapping[str, Any], names: Sequence[str]) -> str:
    """From a node's properties, whose lists of topics hold indices into `names`."""

    def joined(key: str, between: str = " + ") -> str:
        return between.join([names[index] for index in node[key]]) or "any topic"

    if "intent" in node:
        return joined("intent")
    if "premise" in node:
        return f"{joined('premise')} → {joined('conclusion')}"
    return f"{node['type']}: {joined('topics', ', ')}" if "type" in node else joined("topics")


def rename_topic(write: Write, model: StoredModel, index: int, name: str) -> None:
    names = [name if i == index else old for i, old in enumerate(model.topics)]
    rows = write.connection.read(
        "MATCH (m)-[:HAS_VIEW]->(v)-[:HAS_ATTRIBUTE]->({index: $index}) WHERE elementId(m) = $model "
        "MATCH (v)-[:HAS_CONCEPT|HAS_MOTIF|HAS_RULE|HAS_IMPLICATION|HAS_SURPRISE]->(n) "
        "WHERE $index IN coalesce(n.intent, n.topics, n.premise + n.conclusion) "
        "RETURN elementId(n) AS id, n {.intent, .premise, .conclusion, .type, .topics} AS node",
        model=model.id,
        index=index,
    )
    nodes = [{key: value for key, value in row["node"].items() if value is not None} for row in rows]
    write.on_publish(
        "UNWIND range(0, size($ids) - 1) AS i MATCH (n) WHERE elementId(n) = $ids[i] SET n.name = $names[i]",
        ids=[row["id"] for row in rows],
        names=[caption(node, names) for node in nodes],
    )
    write.on_publish(
        "MATCH (t) WHERE elementId(t) = $id SET t.name = $name, t.named = true",
        id=model.topic_ids[index],
        name=name,
    )
