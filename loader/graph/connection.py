"""A connection to Neo4j, whose failures come out as one clear line."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from topiclattice.analysis.errors import TopicLatticeError

Row = dict[str, Any]
T = TypeVar("T")

# The driver logs each retry; the error that follows says it once.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Connection:
    def __init__(self, uri: str, username: str, password: str | None, database: str | None) -> None:
        if "@" in uri:
            raise TopicLatticeError(
                "The server's address must not hold a user or password: "
                "set NEO4J_USERNAME and NEO4J_PASSWORD instead."
            )
        self.uri, self._database = uri, database
        # Every session waits for the writes of the others, also on a cluster's other members.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._new_driver = partial(
            neo4j.GraphDatabase.driver,
            uri,
            auth=None if password is None else (username, password),
            connection_timeout=10,
            max_transaction_retry_time=5,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
        try:
            _ = urlsplit(uri).port
            self.driver = self._new_driver()
        except (exceptions.ConfigurationError, ValueError) as error:
            raise TopicLatticeError(
                f"{uri!r} is not a Neo4j address: --uri looks like bolt://localhost:7687 or neo4j+s://HOST."
            ) from error
        try:
            with self.session(neo4j.READ_ACCESS) as session:
                session.run("RETURN 1").consume()  # unlike a managed transaction, this fails at once
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.driver.close()

    @contextmanager
    def session(self, access: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        session = self.driver.session(
            database=self._database,
            default_access_mode=access,
            bookmark_manager=self._bookmarks,
            fetch_size=-1,
        )
        try:
            with session:
                try:
                    yield session
                except KeyboardInterrupt:
                    # Closing the sockets ends the work on the server; closing the session would wait for it.
                    interrupted, self.driver = self.driver, self._new_driver()
                    interrupted.close()
                    raise
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise TopicLatticeError(self._explain(error)) from error

    def transact(self, work: Callable[[neo4j.ManagedTransaction], T]) -> T:
        with self.session() as session:
            return session.execute_write(work)

    def write(self, cypher: str, /, **parameters: Any) -> None:
        self.transact(lambda transaction: transaction.run(cypher, parameters).consume())

    def read(self, cypher: str, /, **parameters: Any) -> list[Row]:
        def work(transaction: neo4j.ManagedTransaction) -> list[Row]:
            return [dict(record) for record in transaction.run(cypher, parameters)]

        with self.session(neo4j.READ_ACCESS) as session:
            return session.execute_read(work)

    def ask(
        self, cypher: str, parameters: Mapping[str, Any], *, write: bool = False, timeout: float | None = None
    ) -> tuple[list[str], list[Row]]:
        """Run a user's statement once, and return its columns and rows as plain values."""
        with self.session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
            result = session.run(neo4j.Query(cypher, timeout=timeout), dict(parameters))
            return list(result.keys()), [record.data() for record in result]

    def _explain(self, error: Exception) -> str:
        code = getattr(error, "code", None) or ""
        if isinstance(error, exceptions.AuthError) or "AuthenticationRateLimit" in code:
            return (
                f"Neo4j at {self.uri} refused the user or password: check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if isinstance(error, exceptions.DriverError):
            return f"Neo4j at {self.uri} cannot be reached: check that it runs and that the address is right."
        if code.endswith("AccessMode"):
            return "This statement writes, and `cypher` is read-only unless --write is given."
        if "TransactionTimedOut" in code:
            return "The query reached its time limit and was stopped: narrow it, or raise --timeout."
        return "Neo4j says: " + str(getattr(error, "message", error)).strip().partition("\n")[0]
