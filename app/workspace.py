"""Which Neo4j and which cluster a job works on, each reached at first use, and where the job reports."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.browser import browser_pages
from topiclattice.loader.graph.catalog import Catalog, read_catalog
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.progress import Progress
from topiclattice.loader.server.process import PrivateServer, Running

if TYPE_CHECKING:
    from topiclattice.cluster import Cluster
    from topiclattice.loader.graph.write import Write


class Workspace:
    def __init__(
        self,
        uri: str | None,
        login: tuple[str | None, str | None],
        database: str | None,
        home: str | Path | None,
        progress: Progress,
        dask: tuple[str | None, str | Path | None] = (None, None),
    ) -> None:
        # A home that is named in the call outranks a server that only the environment names.
        self.uri = uri or (None if home else os.environ.get("NEO4J_URI"))
        self.server = PrivateServer(home)
        self.progress = progress
        self._login, self._database = login, database
        self.scheduler, self._partitions = dask
        if self._partitions and not self.scheduler:
            raise TopicLatticeError("--partitions goes with --scheduler.")

    @cached_property
    def connection(self) -> Connection:
        if not self.uri:
            return Connection(self.start().uri, "neo4j", self.server.password(), "neo4j")
        username, password = self._login
        return Connection(
            self.uri,
            username or os.environ.get("NEO4J_USERNAME") or "neo4j",
            password or os.environ.get("NEO4J_PASSWORD"),
            self._database or os.environ.get("NEO4J_DATABASE"),
        )

    @cached_property
    def cluster(self) -> "Cluster | None":
        if not self.scheduler:
            return None
        from topiclattice.cluster import Cluster

        return Cluster(self.scheduler, self._partitions, self.progress)

    def start(self) -> Running:
        return self.server.start(self.progress, browser_pages)

    def start_meanwhile(self) -> bool:
        """Begin to start the private server if it is down, and say so: there is time for other work."""
        if self.uri or self.server.running():
            return False

        def start() -> None:
            with suppress(TopicLatticeError):  # connecting meets the same error, and raises it
                self.start()

        self.server.check()
        threading.Thread(target=start, daemon=True).start()
        return True

    def catalog(self) -> Catalog:
        return read_catalog(self.connection)

    @contextmanager
    def writing(self) -> Iterator[tuple["Write", Catalog]]:
        """A write, and what is published, which cannot change until the write ends."""
        from topiclattice.loader.graph.write import writing

        with writing(self.connection, self.progress) as write:
            yield write, self.catalog()

    def close(self) -> None:
        for name in ("connection", "cluster"):
            if opened := vars(self).pop(name, None):
                opened.close()
