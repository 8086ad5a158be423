"""The one write path: lock, stage in batches, publish in one small transaction, sweep.

A writer holds an open transaction that locks the `TopicLattice` node, so writers queue, and a
killed writer's lock ends with its socket. That same transaction publishes, so nothing is published
without the lock. Until then `TopicLatticeRemains` nodes mark everything staged as garbage;
publishing swaps them for a mark on what was replaced. Each write sweeps the marks before and after.
"""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import neo4j
import numpy as np
from numpy.typing import ArrayLike, NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.graph import schema
from topiclattice.loader.graph.connection import Connection, Row
from topiclattice.loader.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

BATCH_ROWS = 10_000  # the state of a larger transaction outlives the young generation of the JVM
BATCH_BYTES = 8_000_000  # an oversized transaction fails as transient, and is retried in vain
PARTS_PER_WRITE = 2**24

_MARK = "UNWIND $lanes AS lane CREATE (:TopicLatticeRemains {name: lane, write: $n, batches: 0})"
# Locking its mark makes a sweep wait for a batch that a killed writer left in flight.
_TOUCH = (
    "MATCH (r:TopicLatticeRemains {name: $lane, write: $n}) SET r.batches = r.batches + 1 "
    "WITH r WHERE r.batches IS NOT NULL"
)

Column: TypeAlias = "Sequence[Any] | NDArray[Any] | pd.Series[str]"


@dataclass
class Nodes:
    """Nodes by position. Those being staged get their ids batch by batch."""

    ids: list[str] = field(default_factory=list)
    coming: list[tuple[int, Future[None]]] = field(default_factory=list)  # each batch's end, and its job

    def planned(self) -> int:
        return self.coming[-1][0] if self.coming else len(self.ids)

    def at(self, positions: list[int]) -> list[str]:
        """The ids at these ascending positions, as soon as they are written."""
        if positions[-1] >= len(self.ids):
            next(job for end, job in self.coming if end > positions[-1]).result()
        return [self.ids[position] for position in positions]


class Write:
    """Stages on two threads, so that the caller computes on while the server works.

    One creates the nodes and the other the edges. Two that created edges would wait for each other's locks.
    """

    def __init__(self, connection: Connection, lock: neo4j.Transaction) -> None:
        self.connection, self._lock = connection, lock
        self._number = secrets.randbits(29)  # parts stay below 2**53, which Browser shows exactly
        self._parts = 0
        self._lanes = {"nodes": ThreadPoolExecutor(1), "edges": ThreadPoolExecutor(1)}
        self._jobs: list[Future[None]] = []
        self._failures: list[BaseException] = []  # the first is the cause of the others
        self._publishing: list[tuple[str, Mapping[str, Any]]] = []
        self._retired: list[int] = []
        self._rows: list[int] = []  # of each job

    def part(self) -> int:
        """A number for a new unit of nodes."""
        self._parts += 1
        return self._number * PARTS_PER_WRITE + self._parts

    def nodes(
        self, kind: schema.Node, part: int | Sequence[Any], after: Nodes | None = None, /, **columns: Column
    ) -> Nodes:
        """Stage one node per row of the columns, as new positions of `after`. None leaves a property out."""
        count = len(next(iter(columns.values())))
        columns["tl_part"] = [part] * count if isinstance(part, int) else part
        columns = {key: column for key, column in columns.items() if any(v is not None for v in column)}
        statement = (
            f"UNWIND range(0, $count - 1) AS i CREATE (n:{kind.label} {_properties(kind, columns)}) "
            "RETURN collect(elementId(n)) AS answer"
        )
        nodes = after or Nodes()

        known = nodes.planned()

        def stage(rows: slice) -> None:
            nodes.ids += self._send("nodes", statement, rows, columns)

        for rows in _batches(count, columns):
            nodes.coming.append((known + rows.stop, self._submit("nodes", stage, rows)))
        return nodes

    def edges(
        self,
        kind: schema.Edge,
        sources: tuple[Nodes, ArrayLike],
        targets: tuple[Nodes, ArrayLike],
        **columns: Column,
    ) -> None:
        """Stage edges between nodes given by position. A single position serves for every edge."""
        starts, ends = np.broadcast_arrays(
            *(np.atleast_1d(np.asarray(positions, dtype=np.int64)) for _, positions in (sources, targets))
        )
        # Each node is looked up once a batch, by id and not through an index.
        statement = (
            "UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id WITH collect(n) AS nodes "
            "CALL (nodes) { UNWIND range(0, $count - 1) AS i WITH i, nodes[$a[i]] AS a, nodes[$b[i]] AS b "
            f"CREATE (a)-[:{kind.type} {_properties(kind, columns)}]->(b) }} "
            "RETURN size(nodes) = size($ids) AS answer"
        )

        def stage(rows: slice) -> None:
            left, a = np.unique(starts[rows], return_inverse=True)
            right, b = np.unique(ends[rows], return_inverse=True)
            ids, b = sources[0].at(left.tolist()) + targets[0].at(right.tolist()), b + len(left)
            if not self._send("edges", statement, rows, columns, ids=ids, a=a.tolist(), b=b.tolist()):
                raise TopicLatticeError("Nodes were deleted by hand during this write: run it again.")

        for rows in _batches(len(starts), columns):
            self._submit("edges", stage, rows)

    def pick(self, nodes: Nodes, position: int) -> Nodes:
        """One of many staged nodes, on its own."""
        picked = Nodes()
        self._submit("edges", lambda _: picked.ids.extend(nodes.at([position])), slice(0, 0))
        return picked

    def on_publish(self, cypher: str, /, **parameters: Any) -> None:
        """Add a statement to the publishing transaction. A `Nodes` parameter arrives as its ids."""
        self._publishing.append((cypher, parameters))

    def retire(self, parts: Sequence[int]) -> None:
        """Have these parts swept once the publishing transaction has cut them off."""
        self._retired += parts

    def catch_up(self, behind: int, report: Callable[[str], None] = lambda _: None) -> None:
        """Wait until the server has written all but so many rows, which are held in memory till then."""
        written, planned = 0, sum(self._rows)
        for job, rows in zip(self._jobs, self._rows, strict=True):
            if behind and planned - written <= behind:
                return
            report(f"{written:,} of {planned:,} nodes and edges")
            if job.exception():
                raise self._failures[0]
            written += rows

    def publish(self, progress: Progress) -> None:
        with progress.step("Writing to Neo4j"):
            self.catch_up(0, progress.detail)
            for cypher, parameters in self._publishing:
                plain = {key: v.ids if isinstance(v, Nodes) else v for key, v in parameters.items()}
                self._lock.run(cypher, plain).consume()
            self._lock.run("MATCH (r:TopicLatticeRemains {write: $n}) DELETE r", n=self._number).consume()
            if self._retired:
                mark = "CREATE (:TopicLatticeRemains {name: 'replaced', parts: $parts})"
                self._lock.run(mark, parts=self._retired).consume()
            self._lock.commit()

    def abandon(self, wait: bool) -> None:
        for job in self._jobs:
            job.cancel()
        for lane in self._lanes.values():
            lane.shutdown(wait=wait)

    def _submit(self, lane: str, job: Callable[[slice], None], rows: slice) -> Future[None]:
        def guarded() -> None:
            try:
                if self._failures:  # this job may need the ids that an earlier one did not get
                    raise self._failures[0]
                job(rows)
            except BaseException as error:
                self._failures.append(error)
                raise

        if not self._jobs:
            self.connection.write(_MARK, n=self._number, lanes=list(self._lanes))
        self._rows.append(rows.stop - rows.start)
        self._jobs.append(self._lanes[lane].submit(guarded))
        return self._jobs[-1]

    def _send(
        self, lane: str, statement: str, rows: slice, columns: Mapping[str, Column], **more: Any
    ) -> Any:
        cut: dict[str, Any] = {key: column[rows] for key, column in columns.items()}
        values = {key: v.tolist() if hasattr(v, "tolist") else v for key, v in cut.items()}
        values |= {"count": rows.stop - rows.start, "n": self._number, "lane": lane, **more}
        guarded = f"{_TOUCH} CALL () {{ {statement} }} RETURN answer"
        answers = self.connection.transact(lambda transaction: transaction.run(guarded, values).value())
        if not answers:
            raise TopicLatticeError("The write lock was lost, and nothing was stored: run this again.")
        return answers[0]


@contextmanager
def writing(connection: Connection, progress: Progress) -> Iterator[Write]:
    """Everything staged in the block is published when it ends, or not at all."""
    schema.ensure_schema(connection)
    try:
        with _locked(connection, progress) as lock:
            write = Write(connection, lock)
            try:
                yield write
                write.publish(progress)
            except BaseException as error:
                write.abandon(wait=isinstance(error, Exception))
                raise
    except Exception:  # not on Ctrl-C, which must be prompt: the next write sweeps
        with suppress(TopicLatticeError):
            _tidy(connection, progress)
        raise
    write.abandon(wait=True)
    _tidy(connection, progress)


@contextmanager
def _locked(connection: Connection, progress: Progress) -> Iterator[neo4j.Transaction]:
    with connection.session() as session:
        lock = session.begin_transaction(timeout=0)  # it ends with the session
        with progress.step("Waiting for another command to finish writing"):
            lock.run("MATCH (g:TopicLattice) SET g.locked = true REMOVE g.locked").consume()
        if _marks(connection):
            with progress.step("Clearing what is no longer published"):
                _sweep(connection)
        yield lock


def _tidy(connection: Connection, progress: Progress) -> None:
    if _marks(connection):
        with _locked(connection, progress):
            pass


def _marks(connection: Connection) -> list[Row]:
    return connection.read("MATCH (r:TopicLatticeRemains) RETURN r.write AS write, r.parts AS parts")


def _sweep(connection: Connection) -> None:
    with connection.session() as session:
        session.run("MATCH (r:TopicLatticeRemains) REMOVE r.batches").consume()
        marks = _marks(connection)
        garbage = {
            "writes": [mark["write"] for mark in marks if mark["write"] is not None],
            "parts": [part for mark in marks for part in mark["parts"] or ()],
        }
        for kind in schema.NODES:
            doomed = (
                f"MATCH (n:{kind.label}) WHERE n.tl_part IS NOT NULL "
                f"AND (n.tl_part IN $parts OR n.tl_part / {PARTS_PER_WRITE} IN $writes) "
            )
            batched = f"IN TRANSACTIONS OF {BATCH_ROWS // 2} ROWS"
            if kind is schema.TOPIC:  # one topic can have more edges than a transaction should hold
                session.run(
                    f"{doomed} MATCH (n)<-[r:ABOUT]-() CALL (r) {{ DELETE r }} {batched}", garbage
                ).consume()
            session.run(f"{doomed} CALL (n) {{ DETACH DELETE n }} {batched}", garbage).consume()
        session.run("MATCH (r:TopicLatticeRemains) DELETE r").consume()


def _properties(kind: schema.Node | schema.Edge, columns: Mapping[str, Column]) -> str:
    undeclared = set(columns) - set(kind.properties)
    assert not undeclared, f"{kind} does not declare {undeclared}"
    return "{" + ", ".join(f"{key}: ${key}[i]" for key in kind.properties if key in columns) + "}"


def _batches(count: int, columns: Mapping[str, Column]) -> Iterator[slice]:
    """Row ranges bounded by rows and by bytes."""
    sizes = np.full(count, BATCH_BYTES // BATCH_ROWS, dtype=np.int64)
    lengths = np.zeros(count, dtype=np.int64)
    for column in columns.values():
        if hasattr(column, "str"):
            lengths += column.str.len().to_numpy()
        elif isinstance(next((v for v in column if v is not None), None), str | bytes | list):
            lengths += np.fromiter((len(v) if v else 0 for v in column), np.int64, count)
    total = np.cumsum(np.maximum(sizes, lengths))
    ends = [*(np.flatnonzero(np.diff(total // (BATCH_BYTES + 1))) + 1).tolist(), count]
    return (slice(start, end) for start, end in zip([0, *ends], ends, strict=False) if end > start)
