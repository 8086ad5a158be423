"""A real Dask scheduler with two worker processes on loopback gives the graph of a local run."""

import os
import signal
import socket

import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from generated import papers
from neo4j_fixtures import emptied
from snapshots import snapshot

RUN = ["--corpus", "papers", "--topics", 6, "--min-documents", 5]


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": 0}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def parts(tmp_path):
    """A corpus in Parquet partitions, with enough entities for several tasks."""
    table = papers(600)
    table["venue"] = [f"Venue {row % 110}" for row in table.index]
    (tmp_path / "parts").mkdir()
    for start in range(0, 600, 200):
        table[start : start + 200].to_parquet(tmp_path / "parts" / f"{start}.parquet", index=False)
    return tmp_path / "parts"


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def graph_after(command, home, *arguments):
    with emptied(home) as db:
        outcome = command(*arguments)
        assert outcome.code == 0, outcome.err
        return snapshot(db)


@pytest.mark.parametrize("batches", [("--shards", 4), ("--per", "year")])
def test_workers_give_the_local_result(command, home, cluster, parts, tmp_path, batches):
    local, before = graph_after(command, home, "run", parts, *RUN, *batches), tasks_done(cluster)
    (shared := tmp_path / "shared").mkdir()
    dask = "--scheduler", cluster.scheduler.address, "--partitions", shared
    assert graph_after(command, home, "run", parts, *RUN, *batches, *dask) == local
    assert all(count > before[worker] for worker, count in tasks_done(cluster).items())
    assert not any(shared.iterdir())


def test_a_killed_worker_changes_nothing(command, home, cluster, parts, tmp_path):
    mark = str(tmp_path / "killed")

    class DieOnce(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing" and key.startswith("call"):
                try:
                    os.mkdir(mark)  # noqa: PTH102
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    with emptied(home) as db:
        db.run(parts, "papers", topics=6, shards=4, min_documents=5)
        local = snapshot(db)
    cluster.register_plugin(DieOnce())
    with emptied(home) as db:
        db.load_corpus(parts, "papers")
        dask = "--scheduler", cluster.scheduler.address
        assert command("fit", "--topics", 6, "--shards", 4, *dask).code == 0
        assert command("analyze", "--min-documents", 5, *dask).code == 0
        assert (tmp_path / "killed").exists()
        assert snapshot(db) == local


def test_mistakes_are_one_line_and_store_nothing(command, db, cluster, parts, monkeypatch):
    monkeypatch.setattr("topiclattice.cluster.CONNECT_SECONDS", 0.2)
    dask = "--scheduler", cluster.scheduler.address
    assert "add --shards" in command("run", parts, *dask).error()
    assert "not a folder" in command("run", parts, "--shards", 2, *dask, "--partitions", "none").error()
    assert "goes with --scheduler" in command("run", parts, "--partitions", ".").error()
    assert (
        "no usable words"
        in command("run", parts, "--text", "year", "--title", "year", "--shards", 2, *dask).error()
    )
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "No Dask scheduler" in command("run", parts, "--shards", 2, "--scheduler", address).error()
    assert not db.list()
