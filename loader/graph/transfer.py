"""A corpus with its models and views, to a file and back.

The file is a zip archive: `manifest.json`, then pages of nodes and of edges as JSON, by column. Nodes
are numbered in the order of their pages, and edges name their ends by those numbers.
"""

import base64
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.graph import schema
from topiclattice.loader.graph.catalog import StoredCorpus
from topiclattice.loader.graph.connection import Connection, Row
from topiclattice.loader.graph.write import Nodes, Write

PAGE_ROWS = 5000
MOST_PAGE_BYTES = 2**31
_BINARY = ("bytes", "tl_record")


def _published(connection: Connection, corpus: StoredCorpus) -> list[Row]:
    """The corpus's parts, with all else that a write can change in them."""
    return connection.read(
        "MATCH (c) WHERE elementId(c) = $id AND c.tl_parts IS NOT NULL RETURN c.tl_parts AS own, "
        "COLLECT { MATCH (c)-[:HAS_MODEL]->()-[:HAS_VIEW*0..1]->(n) RETURN n.tl_part AS part ORDER BY part } "
        "AS parts, COLLECT { MATCH (c)-[:HAS_MODEL]->()-[:HAS_TOPIC]->(t) "
        "RETURN t.name ORDER BY t.tl_part, t.index } AS names",
        id=corpus.id,
    )


def _pages(connection: Connection, match: str, columns: dict[str, str], parts: list[int]) -> list[Row]:
    lists = ", ".join(f"[x IN page | {value}] AS {key}" for key, value in columns.items())
    return connection.read(
        f"{match} WITH collect(x) AS xs UNWIND range(0, size(xs) - 1, {PAGE_ROWS}) AS start "
        f"WITH xs[start..start + {PAGE_ROWS}] AS page WHERE page <> [] RETURN {lists}",
        parts=parts,
    )


def _tables(connection: Connection, parts: list[int]) -> Iterator[tuple[str, Row]]:
    numbers: dict[str, int] = {}
    for node in schema.NODES:
        columns = {"node": "elementId(x)"} | {key: f"x.{key}" for key in node.properties}
        for page in _pages(connection, f"MATCH (x:{node.label}) WHERE x.tl_part IN $parts", columns, parts):
            for id_ in page.pop("node"):
                numbers[id_] = len(numbers)
            for key in page.keys() & _BINARY:
                page[key] = [base64.b64encode(value).decode() for value in page[key]]
            yield node.label, page
    for edge in schema.EDGES:
        match = f"MATCH (a)-[x:{edge.type}]->(b) WHERE a.tl_part IN $parts AND b.tl_part IN $parts"
        ends = {"source": "elementId(startNode(x))", "target": "elementId(endNode(x))"}
        for page in _pages(connection, match, ends | {key: f"x.{key}" for key in edge.properties}, parts):
            yield edge.type, page | {end: [numbers.get(id_) for id_ in page[end]] for end in ends}


def export_corpus(connection: Connection, corpus: StoredCorpus, path: Path) -> None:
    """The file appears whole or not at all. Readers take no lock, so a write meanwhile is an error."""
    before, partial = _published(connection, corpus), path.with_name(f".{path.name}.partial")
    try:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            pages: list[str] = []
            for kind, page in _tables(connection, [p for row in before for p in row["own"] + row["parts"]]):
                archive.writestr(f"{len(pages)}.json", json.dumps(page, separators=(",", ":")))
                pages.append(kind)
            if not before or before != _published(connection, corpus):
                raise TopicLatticeError(f"Another command changed {corpus.name!r} meanwhile: run this again.")
            manifest = {
                "format": schema.FORMAT,
                "corpus": corpus.name,
                "parts": before[0]["own"],
                "pages": pages,
            }
            archive.writestr("manifest.json", json.dumps(manifest))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except TopicLatticeError:
        raise
    except OSError as error:
        raise TopicLatticeError(f"{path} cannot be read: {error.strerror}.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise TopicLatticeError(f"{path} is damaged, or is not a file that `export` saved.") from error


def _read(archive: zipfile.ZipFile, name: str) -> Any:
    if archive.getinfo(name).file_size > MOST_PAGE_BYTES:
        raise ValueError(name)
    return json.loads(archive.read(name))


def exported_name(path: Path) -> str:
    with _opened(path) as archive:
        manifest = _read(archive, "manifest.json")
        schema.require_format(manifest["format"], str(path))
        return str(manifest["corpus"])


def stage_export(write: Write, path: Path, name: str) -> None:
    """Stage everything at once: until its Corpus node is published, nothing leads to it."""
    node_kinds, edge_kinds = {n.label: n for n in schema.NODES}, {e.type: e for e in schema.EDGES}
    nodes, count, corpus, parts = Nodes(), 0, None, dict[int, int]()
    with _opened(path) as archive:
        manifest = _read(archive, "manifest.json")
        for number, kind in enumerate(manifest["pages"]):
            page = _read(archive, f"{number}.json")
            if len(set(map(len, page.values()))) != 1:
                raise ValueError(kind)
            if kind in edge_kinds:
                ends = page["source"], page["target"]
                if not all(0 <= min(end) <= max(end) < count for end in ends):
                    raise ValueError(kind)
                columns = {key: page[key] for key in edge_kinds[kind].properties}
                write.edges(edge_kinds[kind], (nodes, ends[0]), (nodes, ends[1]), **columns)
                continue
            columns = {key: page[key] for key in node_kinds[kind].properties}
            old_parts = columns.pop("tl_part")
            parts |= {part: write.part() for part in dict.fromkeys(old_parts) if part not in parts}
            for key in columns.keys() & _BINARY:
                columns[key] = [base64.b64decode(value) for value in columns[key]]
            if kind == schema.CORPUS.label:
                corpus, columns["name"] = count, [name]
            elif "corpus" in columns:
                columns["corpus"] = [name] * len(old_parts)
            write.nodes(node_kinds[kind], [parts[part] for part in old_parts], nodes, **columns)
            count += len(old_parts)
        if corpus is None:
            raise ValueError("no corpus")
        own = [parts.get(part) or write.part() for part in manifest["parts"]]
    write.on_publish(
        "MATCH (c) WHERE elementId(c) = $corpus[0] SET c.tl_parts = $parts",
        corpus=write.pick(nodes, corpus),
        parts=own,
    )
