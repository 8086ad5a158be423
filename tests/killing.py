"""Runs a command in a process of its own, and kills it or its server at one of its calls to Neo4j."""

import multiprocessing
import os
import signal
import threading

import neo4j

from topiclattice.cli.main import main
from topiclattice.loader.server.process import PrivateServer

CALLS = [(neo4j.Session, "run"), (neo4j.Transaction, "run"), (neo4j.ManagedTransaction, "run")]
CALLS += [(neo4j.Transaction, "commit")]

# Forked from a process that has done the imports, so that a run takes a fraction of a second.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(
    [f"topiclattice.{name}" for name in ("jobs.appending", "jobs.merging", "jobs.reporting", "cli.main")]
)


def _run(arguments, home, calls, kill):
    os.environ["TOPICLATTICE_HOME"] = home
    at, delay, victim = kill or (None, 0, None)
    pid = os.getpid() if victim == "client" else PrivateServer().running().pid

    def counting(original):
        def call(*args, **kwargs):
            calls.value += 1
            if calls.value == at and delay:  # while the call is under way
                threading.Timer(delay, os.kill, [pid, signal.SIGKILL]).start()
            elif calls.value == at:
                os.kill(pid, signal.SIGKILL)
            return original(*args, **kwargs)

        return call

    for kind, name in CALLS:
        setattr(kind, name, counting(getattr(kind, name)))
    main(arguments)


def run(arguments, home, kill=None):
    """The exit code, and the number of calls. `kill` is the call, a delay, and "client" or "server"."""
    calls = processes.Value("i", 0, lock=False)
    process = processes.Process(target=_run, args=(list(map(str, arguments)), str(home), calls, kill))
    process.start()
    process.join(300)
    assert process.exitcode is not None, "the command hangs"
    return process.exitcode, calls.value
