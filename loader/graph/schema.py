"""The graph's schema, declared once. The write path, the sweep and export all work from it.

Every node of ours carries `tl_part`, the number of the unit that it is published and removed with:
a batch of documents, a model, or a view. Nodes without it are other people's, whatever their label.
"""

from dataclasses import dataclass

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.graph.connection import Connection

FORMAT = 1


@dataclass(frozen=True)
class Node:
    label: str
    properties: tuple[str, ...]


@dataclass(frozen=True)
class Edge:
    type: str
    properties: tuple[str, ...] = ()


def _node(label: str, properties: str) -> Node:
    return Node(label, ("tl_part", *properties.split()))


CORPUS = _node("Corpus", "name documents fingerprint")
DOCUMENT = _node("Document", "corpus id position title untitled text year doi")
ENTITY = _node("Entity", "corpus kind name position identifiers tl_name")
MODEL = _node("Model", "name threshold source topics documents seen start end stale tl_recipe tl_analysis")
TOPIC = _node("Topic", "index name named terms documents coherence recurrence")
TERM = _node("Term", "text name")
CHUNK = _node("TopicLatticeChunk", "name position bytes")
VIEW = _node(
    "View",
    "name kind p q min_support min_confidence objects total width incomplete top zoom resamples stale "
    "tl_request tl_record",
)
_TRUST = " recurrence holds_from holds_to"
CONCEPT = _node("Concept", "name index size support intent terms stability stability_upper" + _TRUST)
MOTIF = _node("Motif", "name type size supported incomplete topics" + _TRUST)
RULE = _node("Rule", "name support joint_support confidence lift premise conclusion" + _TRUST)
IMPLICATION = _node("Implication", "name size support premise conclusion")
PERIOD = _node("Period", "name start end documents")
SURPRISE = _node("Surprise", "name size expected q_value topics")

# Leaves first, which is the cheapest order to delete in.
_OF_VIEWS = (SURPRISE, IMPLICATION, RULE, MOTIF, CONCEPT, PERIOD, VIEW)
NODES = (*_OF_VIEWS, CHUNK, TERM, ENTITY, DOCUMENT, TOPIC, MODEL, CORPUS)

HAS_MODEL = Edge("HAS_MODEL")
HAS_PART = Edge("HAS_PART")
HAS_TOPIC = Edge("HAS_TOPIC")
HAS_CHUNK = Edge("HAS_CHUNK")
HAS_DOCUMENT = Edge("HAS_DOCUMENT")
ABOUT = Edge("ABOUT", ("weight",))
DESCRIBES = Edge("DESCRIBES", ("weight", "rank"))
MERGED_INTO = Edge("MERGED_INTO", ("similarity",))
HAS_VIEW = Edge("HAS_VIEW")
OF = Edge("OF")
HAS_ATTRIBUTE = Edge("HAS_ATTRIBUTE")
HAS_CONCEPT = Edge("HAS_CONCEPT")
HAS_INTENT = Edge("HAS_INTENT")
SUBCONCEPT_OF = Edge("SUBCONCEPT_OF")
HAS_PERIOD = Edge("HAS_PERIOD")
IN_PERIOD = Edge("IN_PERIOD", ("size", "support", "closed"))
HAS_MOTIF = Edge("HAS_MOTIF")
HAS_SURPRISE = Edge("HAS_SURPRISE")
INCLUDES = Edge("INCLUDES", ("position",))
HAS_RULE = Edge("HAS_RULE")
HAS_IMPLICATION = Edge("HAS_IMPLICATION")
PREMISE = Edge("PREMISE")
CONCLUSION = Edge("CONCLUSION")

EDGES = tuple(value for value in list(globals().values()) if isinstance(value, Edge))

# Both rest on a label or property of our own, so they never touch other people's nodes.
INDEXES = (
    "CREATE CONSTRAINT topiclattice_graph IF NOT EXISTS FOR (g:TopicLattice) REQUIRE g.name IS UNIQUE",
    "CREATE INDEX topiclattice_entity IF NOT EXISTS FOR (e:Entity) ON (e.tl_name)",
)


def check_format(connection: Connection) -> bool:
    """Refuse a graph of a newer format, and say whether there is a graph at all."""
    rows = connection.read("MATCH (g:TopicLattice) RETURN g.format AS format")
    for row in rows:
        require_format(row["format"], "This graph")
    return bool(rows)


def require_format(found: int, what: str) -> None:
    if found > FORMAT:
        raise TopicLatticeError(
            f"{what} has format {found}, and this topiclattice reads up to format {FORMAT}: upgrade it."
        )


def ensure_schema(connection: Connection) -> None:
    if check_format(connection):
        return
    first = "MERGE (g:TopicLattice {name: 'topiclattice'}) ON CREATE SET g.format = $format"
    for statement in (*INDEXES, "CALL db.awaitIndex('topiclattice_entity')", first):
        connection.write(statement, format=FORMAT)
