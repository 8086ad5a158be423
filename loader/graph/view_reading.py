"""Stored views read back, without any numerical library."""

import json
import zlib
from dataclasses import replace
from typing import Any, NamedTuple

from topiclattice.analysis.summary import from_record
from topiclattice.analysis.view import View
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel, require_published
from topiclattice.loader.graph.connection import Connection


class StoredView(NamedTuple):
    part: int
    kind: str
    entity: int | None  # its position in the corpus
    zoom: int | None
    request: dict[str, Any] | None
    record: bytes | None

    @property
    def key(self) -> tuple[str, int | None]:
        return self.kind, self.zoom if self.entity is None else self.entity

    def view(self, model: StoredModel) -> View:
        assert self.record is not None
        view = from_record(json.loads(zlib.decompress(self.record)))
        return replace(view, attributes=[model.topics[column] for column in view.columns])


def _read(connection: Connection, model: StoredModel, match: str, **parameters: Any) -> list[StoredView]:
    rows = connection.read(
        f"{match} AND elementId(m) = $model RETURN v.tl_part AS part, v.kind AS kind, s.position AS entity, "
        "v.zoom AS zoom, v.tl_request AS request, CASE WHEN $records THEN v.tl_record END AS record "
        "ORDER BY entity, kind, zoom",
        model=model.id,
        **parameters,
    )
    require_published(connection, model)
    return [StoredView(**{**row, "request": json.loads(row["request"] or "null")}) for row in rows]


def read_views(connection: Connection, model: StoredModel, *, records: bool) -> list[StoredView]:
    return _read(connection, model, "MATCH (m)-[:HAS_VIEW]->(v)-[:OF]->(s) WHERE true", records=records)


def find_view(
    connection: Connection,
    model: StoredModel,
    kind: str,
    entity: StoredEntity | None,
    zoom: int | None = None,
) -> StoredView | None:
    subject = entity.id if entity else model.corpus.id if kind == "corpus" else model.id
    found = _read(
        connection,
        model,
        "MATCH (s)<-[:OF]-(v {kind: $kind}) WHERE elementId(s) = $subject AND coalesce(v.zoom = $zoom, true) "
        "WITH s, v MATCH (v)<-[:HAS_VIEW]-(m) WHERE true",
        kind=kind,
        subject=subject,
        zoom=zoom,
        records=True,
    )
    return found[0] if found else None
