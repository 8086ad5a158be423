"""A private Neo4j for the benchmarks, and the ACL corpus stored in it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.harness import DATA
from topiclattice import Database, Model, connect

ACL = DATA / "acl.csv.gz"


@contextmanager
def scratch() -> Iterator[Database]:
    """An empty database, whose server and files go when the block ends."""
    with tempfile.TemporaryDirectory() as home, connect(home=home, progress=False) as database:
        try:
            yield database
        finally:
            database.workspace.server.stop()


@contextmanager
def acl() -> Iterator[Model]:
    """The default run on ACL. BENCH_HOME names a home that keeps it for the next benchmark."""
    home = os.environ.get("BENCH_HOME")
    with connect(home=home, progress=False) if home else scratch() as database:
        stored = any(row["corpus"] == "acl" for row in database.list())
        yield database.model("nmf", "acl") if stored else database.run(ACL, "acl")
