"""How long jobs tell what they are doing. The base class says nothing."""

from collections.abc import Iterator
from contextlib import contextmanager


class Progress:
    @contextmanager
    def step(self, doing: str) -> Iterator[None]:
        """Wraps work that may take a while. Steps may nest, and overlap across threads."""
        yield

    def detail(self, text: str) -> None:
        """Where the calling thread's current step stands."""

    def note(self, *lines: str) -> None:
        """Lines that the user should keep."""
