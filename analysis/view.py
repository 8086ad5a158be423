"""A conceptual view as plain data: what is printed, stored and drawn.

Attributes are positions in `View.attributes` and concepts are positions in `View.intents`, so
renaming a topic changes one string. Reading a view needs no numerical library.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from topiclattice.analysis.trust import Trust

MotifType = Literal["nominal", "ordinal", "interordinal", "contranominal", "crown"]


@dataclass(frozen=True)
class Parameters:
    """The values that a view was made with."""

    threshold: float | None = None  # None for term contexts and cross tables
    core: tuple[int, int] = (0, 0)
    min_support: float = 0.0
    min_confidence: float = 0.5


class Pattern(NamedTuple):
    """The subject's objects that have exactly these of the view's attributes.

    They lie in the core where there are at least p attributes. Patterns give the real count of any
    combination, also of one that the iceberg leaves out.
    """

    attributes: tuple[int, ...]
    size: int
    examples: tuple[str, ...]


class Rule(NamedTuple):
    """A Luxenburger rule, from the upper concept of a cover to the lower."""

    upper: int
    lower: int


class Implication(NamedTuple):
    """An exact rule, from a minimal generator to the rest of its concept's intent."""

    premise: tuple[int, ...]
    concept: int


class Motif(NamedTuple):
    """An ordinal motif. Crowns, chains (widest extent first) and intervals are in their order."""

    type: MotifType
    attributes: tuple[int, ...]
    supported: bool


class Period(NamedTuple):
    """The view's concepts among the documents of the years `start` to `end`, both included."""

    start: int
    end: int
    objects: int
    sizes: list[int]
    closed: list[bool]


@dataclass(frozen=True)
class View:
    """The concepts of a subject's core, with what was derived from them. Concept 0 is the top.

    Concepts come by falling size, so each is after all those above it. Intents are in rising order.
    """

    attributes: list[str]  # those left after the core
    columns: list[int]  # their columns in the whole context: topic indices
    objects: int  # in the core
    total: int  # of the subject, before anything was left out
    parameters: Parameters
    intents: list[tuple[int, ...]]
    sizes: list[int]
    covers: list[tuple[int, int]]  # (lower, upper)
    patterns: list[Pattern]
    width: int | None = None
    rules: list[Rule] = field(default_factory=list)
    implications: list[Implication] = field(default_factory=list)
    motifs: list[Motif] = field(default_factory=list)
    incomplete: list[str] = field(default_factory=list)  # motif types that reached their limit
    periods: list[Period] = field(default_factory=list)
    noun: str = "documents"  # what the objects are: documents, terms or objects
    implications_complete: bool = True  # False where they reached their limit
    total_attributes: int = 0  # of the whole context
    blank_objects: int = 0  # of the subject, with no attribute at all
    unused_attributes: int = 0  # of the whole context, that none of the subject's objects has
    undated: list[int] = field(default_factory=list)  # per concept, where periods were asked for
    zoom: int | None = None  # the attribute that all concepts hold, in a zoom; `objects` are those with it
    trust: Trust | None = None  # on request

    def names(self, attributes: Iterable[int]) -> list[str]:
        return [self.attributes[attribute] for attribute in attributes]

    def motif_rows(self) -> list[tuple[int, ...]]:
        """What motifs are sought in: the intents that have objects, less the attribute of a zoom."""
        rows = [intent for intent, size in zip(self.intents, self.sizes, strict=True) if size]
        return rows if self.zoom is None else [tuple(a for a in row if a != self.zoom) for row in rows]

    def emptiness(self) -> str | None:
        """Why the view has no objects and what to do about it, where it has none."""
        if self.objects:
            return None
        if not self.total:
            return f"There are no {self.noun}, so the view is empty."
        if self.blank_objects == self.total:
            if self.parameters.threshold is None:
                return f"None of the {self.noun} has an attribute, so the view is empty."
            return f"None of the {self.noun} has a topic, so the view is empty; lower --threshold."
        p, q = self.parameters.core
        return f"The {p},{q}-core holds none of the {self.noun}; lower --core, or leave it out."
