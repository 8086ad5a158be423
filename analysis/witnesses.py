"""The documents or terms behind a motif, and the real count of any combination of attributes."""

from collections.abc import Iterable
from typing import NamedTuple

from topiclattice.analysis.columns import Columns
from topiclattice.analysis.scales import scale_rows
from topiclattice.analysis.view import Motif, View

EXAMPLES = 3


class Witness(NamedTuple):
    """The objects of the core that have these of a motif's attributes, and do not go on to more."""

    attributes: tuple[int, ...]
    size: int
    examples: tuple[str, ...]


class Evidence:
    """A view's patterns, indexed. A set of patterns is an integer with one bit for each."""

    def __init__(self, view: View) -> None:
        # The plainest patterns first: they give the examples, and those outside the core are a prefix.
        self.patterns = sorted(view.patterns, key=lambda pattern: len(pattern.attributes))
        self._columns = Columns([pattern.attributes for pattern in self.patterns])
        outside = sum(len(pattern.attributes) < view.parameters.core[0] for pattern in self.patterns)
        self.core = self._columns.every_row >> outside << outside
        # One set per binary digit of the sizes, so that a count need not visit the patterns.
        sizes = [pattern.size for pattern in reversed(self.patterns)]
        self._digits = [
            int("".join(["01"[size >> digit & 1] for size in sizes]), 2)
            for digit in reversed(range(max(sizes, default=0).bit_length()))
        ]
        self._described: dict[int, tuple[int, tuple[str, ...]]] = {}

    def holding(self, attributes: Iterable[int]) -> int:
        return self._columns.extent(attributes)

    def size(self, patterns: int) -> int:
        """How many objects have one of these patterns."""
        total = 0
        for digit in self._digits:
            total += total + (patterns & digit).bit_count()
        return total

    def count(self, attributes: Iterable[int]) -> int:
        """How many of the subject's objects have all the attributes, whatever the view left out."""
        return self.size(self._columns.extent(attributes))

    def examples(self, patterns: int) -> tuple[str, ...]:
        """A few of the objects that have one of these patterns, the plainest first."""
        examples: tuple[str, ...] = ()
        for _ in range(EXAMPLES):
            if patterns and len(examples) < EXAMPLES:
                examples += self.patterns[(patterns & -patterns).bit_length() - 1].examples
                patterns &= patterns - 1
        return examples[:EXAMPLES]

    def _describe(self, patterns: int) -> tuple[int, tuple[str, ...]]:
        if patterns not in self._described:
            self._described[patterns] = self.size(patterns), self.examples(patterns)
        return self._described[patterns]

    def witnesses(self, motif: Motif) -> list[Witness]:
        """Who makes each part of the motif: a crown's edges in order, say. Last, who supports it."""
        whole = self.holding(motif.attributes)
        found = []
        for part, larger in scale_rows(motif):
            further = whole if larger is motif.attributes else self.holding(larger)
            found.append(Witness(part, *self._describe(self.holding(part) & self.core & ~further)))
        if motif.supported:
            found.append(Witness(motif.attributes, *self._describe(whole & self.core)))
        return found
