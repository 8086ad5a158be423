"""A model's full weights, kept compactly as compressed chunks and not as edges.

`weights` chunks are blocks of rows of little-endian 16-bit multiples of 1 / PRECISION, so that an
entity's documents can be read without the rest. `topics` chunks are the pieces of one .npz file.
"""

import dataclasses
import io
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.model import PRECISION, TopicModel
from topiclattice.loader.graph import schema
from topiclattice.loader.graph.catalog import StoredModel, require_published
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.graph.write import Nodes, Write

BLOCK_ROWS = 1024
PIECE_BYTES = 1 << 20
# Names live on the Topic nodes, where `rename` changes them, and rows follow the corpus.
_ELSEWHERE = {"weights", "names", "named", "ids"}


def stage_arrays(write: Write, part: int, owner: Nodes, model: TopicModel) -> None:
    fields = {f.name: getattr(model, f.name) for f in dataclasses.fields(model) if f.name not in _ELSEWHERE}
    arrays: dict[str, Any] = {key: value for key, value in fields.items() if isinstance(value, np.ndarray)}
    plain = json.dumps({key: value for key, value in fields.items() if key not in arrays}, sort_keys=True)
    file = io.BytesIO()
    np.savez(file, plain=np.frombuffer(plain.encode(), np.uint8), **arrays)
    packed = zlib.compress(file.getvalue(), 1)
    blocks = (model.weights[start : start + BLOCK_ROWS] for start in range(0, len(model.weights), BLOCK_ROWS))
    for name, pieces in {
        "topics": [packed[start : start + PIECE_BYTES] for start in range(0, len(packed), PIECE_BYTES)],
        "weights": [zlib.compress(np.rint(block * PRECISION).astype("<u2").tobytes(), 1) for block in blocks],
    }.items():
        positions = np.arange(len(pieces))
        chunks = write.nodes(schema.CHUNK, part, name=[name] * len(pieces), position=positions, bytes=pieces)
        write.edges(schema.HAS_CHUNK, (owner, 0), (chunks, positions))


def _read_chunks(
    connection: Connection, model: StoredModel, name: str, only: list[int] | None = None
) -> list[bytes]:
    rows = connection.read(
        "MATCH (m)-[:HAS_CHUNK]->(c {name: $name}) WHERE elementId(m) = $owner "
        "AND ($only IS NULL OR c.position IN $only) WITH c ORDER BY c.position RETURN c.bytes AS bytes",
        owner=model.id,
        name=name,
        only=only,
    )
    require_published(connection, model)
    return [row["bytes"] for row in rows]


def read_weights(connection: Connection, model: StoredModel, rows: NDArray[np.int64]) -> NDArray[np.float32]:
    """The weights of the documents at these ascending positions."""
    blocks, starts = np.unique(rows // BLOCK_ROWS, return_index=True)
    weights = np.empty((len(rows), len(model.topics)), np.float32)
    chunks = _read_chunks(connection, model, "weights", blocks.tolist())
    for chunk, start, end in zip(chunks, starts, [*starts[1:], len(rows)], strict=False):
        block = np.frombuffer(zlib.decompress(chunk), "<u2").reshape(-1, len(model.topics))
        weights[start:end] = block[rows[start:end] % BLOCK_ROWS] / PRECISION
    return weights


def read_topics(connection: Connection, model: StoredModel) -> TopicModel:
    """A stored model, with its document table left empty."""
    topics = connection.read(
        "MATCH (m)-[:HAS_TOPIC]->(t) WHERE elementId(m) = $id RETURN t.name AS name, t.named AS named "
        "ORDER BY t.index",
        id=model.id,
    )
    packed = b"".join(_read_chunks(connection, model, "topics"))
    arrays = dict(np.load(io.BytesIO(zlib.decompress(packed))))
    return TopicModel(
        **json.loads(arrays.pop("plain").tobytes()),
        **arrays,
        weights=np.empty((0, len(topics)), np.float32),
        names=[topic["name"] for topic in topics],
        named=[topic["named"] for topic in topics],
    )


def read_model(connection: Connection, model: StoredModel) -> TopicModel:
    weights = read_weights(connection, model, np.arange(model.documents))
    return dataclasses.replace(read_topics(connection, model), weights=weights)
