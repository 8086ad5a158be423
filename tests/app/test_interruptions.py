"""All or nothing, whenever the client or the server dies. TOPICLATTICE_KILLS=50 makes a long run."""

import os
import random
import signal
import subprocess
import sys
import time

import killing
import pytest
from generated import papers
from neo4j_fixtures import emptied
from snapshots import snapshot

from topiclattice import connect

JOBS = {
    "run": ["run", "OTHER", "--corpus", "papers", "--topics", 5, "--replace", "--out", "OUT"],
    "append": ["load", "corpus", "OTHER", "--append"],
    "fit": ["fit", "--topics", 4, "--replace"],
    "merge": ["merge", "nmf", "second", "--into", "both"],
    "analyze": ["analyze", "--model", "nmf", "--threshold", 0.2],
    "drop": ["drop", "--corpus", "papers"],
    "load": ["load", "corpus", "OTHER"],
}
KILLS = int(os.environ.get("TOPICLATTICE_KILLS", len(JOBS)))
ENDLESS = "UNWIND range(1, 2000000000) AS endless RETURN sum(sin(endless))"


def begin(home):
    with emptied(home) as db:
        db.run(papers(200), "papers", topics=6)
        db.fit("second", topics=3)


def state(home, published=False):
    with connect(home=home, progress=False) as db:
        if published:
            answers = [
                db.query("topics", corpus=r["corpus"], model=r["model"]) for r in db.list() if r["model"]
            ]
            return snapshot(db, published=True), db.list(), answers
        return snapshot(db)


@pytest.mark.parametrize("name", JOBS)
def test_a_killed_command_leaves_the_old_state_or_the_new(home, tmp_path, name):
    papers(200, seed=1, prefix="q").to_csv(tmp_path / "other.csv", index=False)
    arguments = [{"OTHER": tmp_path / "other.csv", "OUT": tmp_path}.get(word, word) for word in JOBS[name]]
    begin(home)
    old = state(home, published=True)
    code, calls = killing.run(arguments, home)
    new, whole = state(home, published=True), state(home)
    assert code == 0 and old != new
    for seed in range(list(JOBS).index(name), KILLS, len(JOBS)):
        chance = random.Random(seed)
        victim = "server" if seed % 5 == 4 else "client"
        kill = chance.randint(calls // 5, calls), chance.choice([0, 0.002, 0.01]), victim
        begin(home)
        code, _ = killing.run(arguments, home, kill)
        left = state(home, published=True)
        print(f"kill {kill} of {calls} calls: exit {code}, {'old' if left == old else 'new'} state")
        assert left in (old, new) and (code or left == new)
        code, _ = killing.run(arguments, home)
        assert code == 0 or (name, left) == ("drop", new)  # there is nothing more to drop
        assert state(home) == whole


def running(db, text):
    return any(text in row["currentQuery"] for row in db.cypher("SHOW TRANSACTIONS YIELD currentQuery"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def interrupted(db, arguments, query):
    """Ctrl-C, once the command's query runs on the server. The query must then end there too."""
    process = subprocess.Popen(
        [sys.executable, "-m", "topiclattice", *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until(lambda: running(db, query))
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    finally:
        process.kill()
    assert process.returncode == 130 and "Traceback" not in said
    wait_until(lambda: not running(db, query))


def test_ctrl_c_stops_a_query_on_the_server(db):
    interrupted(db, ["cypher", ENDLESS], "endless")


def test_ctrl_c_ends_a_writer_that_waits_its_turn(db):
    db.load_corpus(papers(50))
    with db.workspace.writing():
        interrupted(db, ["drop", "--corpus", "corpus"], "SET g.locked")
    assert db.list()
