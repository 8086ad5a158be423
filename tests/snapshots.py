"""A whole graph as a value, in which the arbitrary numbers of nodes and parts do not show."""

import hashlib
from collections import Counter, defaultdict

PUBLISHED_PARTS = """
MATCH (c:Corpus) WHERE c.tl_parts IS NOT NULL
UNWIND c.tl_parts + [(c)-[:HAS_MODEL]->(m) | m.tl_part]
  + [(c)-[:HAS_MODEL]->()-[:HAS_VIEW]->(v) | v.tl_part] AS part
RETURN part
"""


def _digest(value):
    return hashlib.blake2b(repr(value).encode(), digest_size=8).hexdigest()


def snapshot(db, published=False):
    """The nodes and edges, counted by content. With `published`, only those that commands can reach."""
    rows = db.cypher("MATCH (n) WHERE NOT n:TopicLattice RETURN elementId(n) AS id, labels(n) AS labels, n")
    if published:
        parts = {row["part"] for row in db.cypher(PUBLISHED_PARTS)}
        rows = [row for row in rows if row["n"].get("tl_part") in parts]
    members, nodes = defaultdict(list), {}
    for row in rows:
        content = _digest(sorted(item for item in row["n"].items() if not item[0].startswith("tl_part")))
        members[row["n"].get("tl_part")].append(content)
        nodes[row["id"]] = *row["labels"], row["n"].get("name"), content, row["n"].get("tl_part")
    parts = {part: _digest(sorted(contents)) for part, contents in members.items()}
    nodes = {id_: (*node[:-1], parts[node[-1]]) for id_, node in nodes.items()}
    edges = db.cypher(
        "MATCH (a)-[r]->(b) RETURN collect([elementId(a), type(r), properties(r), elementId(b)]) AS all"
    )
    return Counter(nodes.values()) + Counter(
        (nodes[a], kind, repr(sorted(properties.items())), nodes[b])
        for a, kind, properties, b in edges[0]["all"]
        if a in nodes and b in nodes
    )


def concepts_off_their_size(db):
    """The number of stored concepts of documents, and of those whose size the graph's edges do not give."""
    [row] = db.cypher(
        """
        MATCH (c:Corpus)-[:HAS_MODEL]->(:Model)-[:HAS_VIEW]->(v:View)-[:OF]->(s) WHERE s:Entity OR s:Corpus
        CALL (c, v, s) {
          CALL (c, s) {
            MATCH (s)-[:HAS_DOCUMENT]->(d) RETURN d
            UNION ALL WITH * WHERE s:Corpus
            MATCH (d:Document {corpus: c.name}) WHERE d.tl_part IS NOT NULL RETURN d
          }
          WITH d, [(v)-[:HAS_ATTRIBUTE]->(t) | t] AS attributes
          WITH [(d)-[:ABOUT]->(t) WHERE t IN attributes | t] AS topics WHERE size(topics) >= v.p
          WITH topics, count(*) AS documents RETURN collect([topics, documents]) AS rows
        }
        MATCH (v)-[:HAS_CONCEPT]->(concept)
        WITH concept, rows, [(concept)-[:HAS_INTENT]->(t) | t] AS intent
        WITH concept,
          reduce(n = 0, row IN [r IN rows WHERE all(t IN intent WHERE t IN r[0])] | n + row[1]) AS found
        RETURN count(*) AS concepts, count(CASE WHEN found <> concept.size THEN 1 END) AS wrong
        """
    )
    return row["concepts"], row["wrong"]
