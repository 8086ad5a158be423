"""A private Neo4j for the benchmarks, the ACL corpus stored in it, and commands run on it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from benchmarks.harness import ACL, Timing
from topiclattice import Database, Model, connect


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


def command(database: Database, *words: object, cwd: Path | None = None, **environment: str) -> Timing:
    """`topiclattice` as a whole process, with its peak memory and what it printed."""
    environment |= {"TOPICLATTICE_HOME": str(database.workspace.server.folder.parent), "NEO4J_URI": ""}
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, "-m", "topiclattice", *map(str, words)],
            env=os.environ | environment,
            cwd=cwd,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        # Sampled, since the system's own peak counts this process's memory from before the fork.
        while process.poll() is None:
            time.sleep(0.005)
            peak = max(peak, process.memory_info().rss)
        seconds = time.perf_counter() - start
        output.seek(0)
        printed = output.read()
    assert process.returncode == 0, printed
    return Timing(seconds, peak / 1e6, printed)
