"""Corpora into the graph and back."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topiclattice.analysis.names import fold
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.graph import schema
from topiclattice.loader.graph.catalog import StoredCorpus, StoredEntity, require_published
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.graph.write import Nodes, Write
from topiclattice.loader.texts import PAGE, on_disk

CAPTION_LENGTH = 80
_TITLE = "CASE WHEN n.untitled THEN '' ELSE n.title END"


@dataclass(frozen=True)
class CorpusNodes:
    """What models and views attach to, by position."""

    corpus: Nodes
    documents: Nodes
    entities: Nodes


def fingerprint(corpus: Corpus) -> str:
    """Equal for equal content, whichever file it came from."""
    digest = hashlib.sha256(np.ascontiguousarray(corpus.links, np.int32).tobytes())
    digest.update(corpus.documents["year"].to_numpy(np.int64, na_value=-(2**40)).tobytes())
    for table in (corpus.documents.drop(columns="year"), corpus.entities):
        for name in sorted(table.columns):
            if len(table) and table[name].ne("").any():
                digest.update(name.encode() + table[name].str.len().to_numpy(np.int64).tobytes())
                for start in range(0, len(table), PAGE):
                    digest.update("".join(table[name].iloc[start : start + PAGE].tolist()).encode())
    return digest.hexdigest()


def stage_corpus(write: Write, name: str, corpus: Corpus, stored: CorpusNodes | None = None) -> CorpusNodes:
    """Stage a corpus, or what it adds to the stored one that its tables begin with."""
    part = write.part()
    stored = stored or CorpusNodes(write.nodes(schema.CORPUS, part, name=[name]), Nodes(), Nodes())
    known_documents, known_entities = len(stored.documents.ids), len(stored.entities.ids)
    documents, entities = corpus.documents.iloc[known_documents:], corpus.entities.iloc[known_entities:]
    names = entities["name"].tolist()
    write.nodes(
        schema.ENTITY,
        part,
        stored.entities,
        corpus=[name] * len(names),
        kind=entities["kind"].tolist(),
        name=names,
        position=entities.index.to_numpy(),
        identifiers=_optional(entities, "key"),
        tl_name=[fold(name) for name in names],
    )
    ids, titles = (documents[key].tolist() for key in ("id", "title"))
    write.nodes(
        schema.DOCUMENT,
        part,
        stored.documents,
        corpus=[name] * len(ids),
        id=ids,
        position=documents.index.to_numpy(),
        title=captions(documents),
        untitled=[None if title else True for title in titles],
        text=documents["text"],
        doi=_optional(documents, "doi"),
        year=[None if year is pd.NA else year for year in documents["year"].tolist()],
    )
    links = corpus.links[corpus.links[:, 1] >= known_documents]
    links = links[np.argsort(links[:, 1], kind="stable")]  # so each batch follows on its documents' batch
    write.edges(schema.HAS_DOCUMENT, (stored.entities, links[:, 0]), (stored.documents, links[:, 1]))
    write.on_publish(
        "MATCH (c) WHERE elementId(c) = $corpus[0] "
        "SET c.tl_parts = coalesce(c.tl_parts, []) + $part, c.documents = $documents, c.fingerprint = $print "
        "WITH c MATCH (c)-[:HAS_MODEL]->(m) SET m.stale = m.documents < c.documents "
        "WITH m MATCH (m)-[:HAS_VIEW]->(v) SET v.stale = m.stale",
        corpus=stored.corpus,
        part=part,
        documents=len(corpus.documents),
        print=fingerprint(corpus),
    )
    return stored


def _optional(table: pd.DataFrame, column: str) -> list[str | None]:
    return [value or None for value in table[column].tolist()] if column in table else []


def captions(documents: pd.DataFrame) -> list[str]:
    """Browser, the queries and the report show the title, so a document without one gets its first words."""
    titles: list[str] = documents["title"].tolist()
    if all(titles):
        return titles
    openings = documents["text"].str.slice(0, 2 * CAPTION_LENGTH).tolist()
    rows = zip(titles, openings, documents["id"].tolist(), strict=True)
    return [title or _opening(text) or id_ for title, text, id_ in rows]


def _opening(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= CAPTION_LENGTH else words[:CAPTION_LENGTH].rsplit(" ", 1)[0] + "…"


def withdraw_corpus(write: Write, corpus: StoredCorpus) -> None:
    """Unpublish a corpus. Its models are withdrawn on their own."""
    write.on_publish("MATCH (c) WHERE elementId(c) = $id REMOVE c.tl_parts", id=corpus.id)
    write.retire(corpus.parts)


def _columns(
    connection: Connection, match: str, columns: dict[str, str], **parameters: Any
) -> dict[str, list[Any]]:
    """One list per expression over the nodes `n`, by position. Pages of columns unpack fastest."""
    lists = ", ".join(f"[n IN nodes | {value}] AS {key}" for key, value in columns.items())
    pages = connection.read(
        f"{match} WITH n, n.position AS position ORDER BY position "
        f"WITH position / 5000 AS page, collect(n) AS nodes ORDER BY page RETURN {lists}",
        **parameters,
    )
    return {key: [value for page in pages for value in page[key]] for key in columns}


def read_corpus(connection: Connection, stored: StoredCorpus, *, text: bool) -> tuple[Corpus, CorpusNodes]:
    """The stored corpus. Without `text`, texts are left empty and titles are captions."""
    wanted = {"node": "elementId(n)", "id": "n.id", "year": "n.year", "title": "n.title"}
    if text:
        wanted |= {"title": _TITLE, "doi": "coalesce(n.doi, '')"}
    documents = _columns(
        connection, "MATCH (n:Document) WHERE n.tl_part IN $parts", wanted, parts=stored.parts
    )
    entities = _columns(
        connection,
        "MATCH (n:Entity) WHERE n.tl_part IN $parts",
        {
            "node": "elementId(n)",
            "kind": "n.kind",
            "name": "n.name",
            "key": "coalesce(n.identifiers, '')",
            "documents": "[(n)-[:HAS_DOCUMENT]->(d) WHERE d.tl_part IN $parts | d.position]",
        },
        parts=stored.parts,
    )
    nodes = CorpusNodes(Nodes([stored.id]), Nodes(documents.pop("node")), Nodes(entities.pop("node")))
    texts = on_disk(_text_pages(connection, nodes.documents.ids)) if text else ""
    require_published(connection, stored)
    links = [(entity, row) for entity, rows in enumerate(entities.pop("documents")) for row in sorted(rows)]
    years = pd.array(documents.pop("year"), dtype="Int32")
    table = pd.DataFrame(documents, dtype="str").assign(text=texts, year=years)
    corpus = Corpus(
        table,
        pd.DataFrame(entities, dtype="str"),
        np.array(links, np.int32).reshape(-1, 2),
    )
    return corpus, nodes


def _text_pages(connection: Connection, ids: list[str]) -> Iterator[list[str]]:
    statement = "UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id RETURN collect(n.text) AS texts"
    return (
        connection.read(statement, ids=ids[at : at + PAGE])[0]["texts"] for at in range(0, len(ids), PAGE)
    )


def read_members(
    connection: Connection, stored: StoredCorpus, entity: StoredEntity | None, *, text: bool = False
) -> pd.DataFrame:
    """The `id`, `year` (NaN for none) and fitted `text` of an entity's documents, or all, by position."""
    match = (
        "MATCH (e)-[:HAS_DOCUMENT]->(n) WHERE elementId(e) = $id AND"
        if entity
        else "MATCH (n:Document) WHERE"
    )
    wanted = {"position": "n.position", "id": "n.id", "year": "n.year"}
    if text:
        wanted["text"] = f"{_TITLE} + '\\n' + n.text"
    rows = _columns(
        connection, f"{match} n.tl_part IN $parts", wanted, parts=stored.parts, id=entity and entity.id
    )
    require_published(connection, stored)
    index = np.array(rows.pop("position"), np.int64)
    return pd.DataFrame(rows | {"year": np.array(rows["year"], float)}, index=index)
