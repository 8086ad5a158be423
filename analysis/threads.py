"""Using all cores without letting their number change a result.

Work is cut into blocks of a fixed size, and their results are added up in order. BLAS would cut it by the
number of cores, so it is held to one thread meanwhile.
"""

import functools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 16  # each holds a block's temporary arrays

_lock = threading.Lock()
_blas_limit = ExitStack()
_blas_users = 0


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


def slices(length: int, size: int) -> list[slice]:
    """Equal slices of at most `size`. Their number is one or even, which keeps two cores equally busy."""
    count = -(-length // size)
    count += count % 2 if count > 1 else 0
    return [slice(length * index // count, length * (index + 1) // count) for index in range(count)]


def in_threads(job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. Only a few items run ahead, which bounds memory and keeps Ctrl-C prompt."""
    threads = thread_count()
    with ThreadPoolExecutor(threads) as pool:
        yield from in_order((pool.submit(job, item) for item in items), 2 * threads)


def in_order(futures: Iterable[Future[Result]], ahead: int) -> Iterator[Result]:
    """The results of futures that are made on demand, at most `ahead` of them beyond the one awaited."""
    running: deque[Future[Result]] = deque()
    for future in futures:
        running.append(future)
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread. The limit is the whole process's, so the last fit to finish lifts it."""
    global _blas_users
    with _lock:
        if not _blas_users:
            _blas_limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()


@functools.cache
def _controller() -> Any:
    return ThreadpoolController()
