"""What all benchmarks share: the inputs, the clock and the row that they report."""

import importlib.util
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATA = SHARED / "data"
ACL = DATA / "acl.csv.gz"


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # peak resident memory above that at the start
    result: Any


@dataclass(frozen=True)
class Row:
    """One job. `target` is the least ratio of the peer's time to ours; `limit` is in seconds."""

    job: str
    ours: Timing
    peer: Timing | None = None
    peer_name: str = ""
    target: float | None = None
    limit: float | None = None
    note: str = ""


def load_module(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def workloads() -> ModuleType:
    return load_module(SHARED / "workloads.py")


def measure(job: Callable[[], Any], repeat: int = 3) -> Timing:
    """The best of `repeat` runs, so that a compile or a cold cache in the first does not count."""
    process, done = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.01):
            samples.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    times = []
    try:
        for _ in range(repeat):
            result = None  # the last run's result is not part of this run's memory
            start = time.perf_counter()
            result = job()
            times.append(time.perf_counter() - start)
            samples.append(process.memory_info().rss)
    finally:
        done.set()
    return Timing(min(times), (max(samples) - samples[0]) / 1e6, result)
