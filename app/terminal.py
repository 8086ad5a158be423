"""Progress on standard error: a spinner on a terminal, and a line for each slow step elsewhere."""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from topiclattice.loader.progress import Progress

if TYPE_CHECKING:
    from rich.status import Status

QUIET_SECONDS = 0.7  # a step that ends sooner is not shown, and rich is not even imported


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._steps: dict[int, list[str]] = {}  # by thread, the innermost last
        self._spinner: Status | None = None

    @contextmanager
    def step(self, doing: str) -> Iterator[None]:
        with self._lock:
            steps = self._steps.setdefault(threading.get_ident(), [])
            shown = any(doing in others for others in self._steps.values())  # two threads may await one step
            steps.append(doing)
        timer = threading.Timer(QUIET_SECONDS, self._show, [doing])
        timer.daemon = True
        if not shown:
            timer.start()
        try:
            yield
        finally:
            timer.cancel()
            with self._lock:
                steps.pop()
                self._redraw()

    def detail(self, text: str) -> None:
        with self._lock:
            if steps := self._steps.get(threading.get_ident()):
                steps[-1] = f"{steps[-1].partition(': ')[0]}: {text}"
                self._redraw()

    def note(self, *lines: str) -> None:
        with self._lock:
            print(
                *map(printable, lines), sep="\n", file=sys.stderr
            )  # a running spinner moves it above itself

    def _show(self, doing: str) -> None:
        if not sys.stderr.isatty():
            return self.note(f"{doing} ...")
        from rich.console import Console

        with self._lock:
            if self._spinner is None:
                self._spinner = Console(stderr=True, markup=False).status("")
                self._spinner.start()
            self._redraw()

    def _redraw(self) -> None:
        if self._spinner is None:
            return
        from rich.text import Text

        if current := [steps[-1] for steps in self._steps.values() if steps]:
            self._spinner.update(Text(printable("; ".join(dict.fromkeys(current)))))
        else:
            self._spinner.stop()
            self._spinner = None
