"""The keyword arguments that several methods share. Each has a command-line option of the same name."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

from topiclattice.analysis.errors import TopicLatticeError

MODEL = "nmf"
TOPICS = 22
TOP_TERMS = 10
MIN_DOCUMENTS = 20
UNREDUCED: dict[str, Any] = {"core": (0, 0), "min_support": 0}  # the default for cross tables
SWEEPS = ("threshold", "core", "terms", "entities", "topics")

Periods = str | int | Sequence[tuple[int, int]]  # "1987-1999,2000-2008", every N years, ranges, or "auto"


class Columns(TypedDict, total=False):
    """How to read a corpus. Whatever is left out is recognised."""

    text: str | Sequence[str]
    entities: str | Sequence[str]
    title: str
    date: str
    id: str
    aliases: str | Path
    encoding: str


class Fitting(TypedDict, total=False):
    topics: int
    seed: int
    languages: str | Sequence[str]
    stop_words: Path | Sequence[str]
    bigrams: bool
    keep_inflections: bool
    max_terms: int
    per: Literal["year"]
    shards: int
    merge: str
    match_threshold: float


class Analysing(TypedDict, total=False):
    threshold: float
    min_documents: int
    periods: Periods
    resamples: int


class Running(Columns, Fitting, Analysing, total=False):
    pass


class Reducing(TypedDict, total=False):
    """`core` and `min_support` adapt where they are left out, but for a plain context."""

    core: tuple[int, int]
    min_support: float
    min_confidence: float
    motifs: Literal["maximal", "all", "none"]


class Viewing(Reducing, total=False):
    threshold: float
    periods: Periods
    resamples: int
    seed: int


class TermViewing(Reducing, total=False):
    top: int
    keep_inflections: bool
    ranges: bool


class Comparing(Reducing, total=False):
    threshold: float


class Appending(Columns, total=False):
    topics: int
    merge: str
    match_threshold: float


def given(options: Mapping[str, Any], kind: Any) -> dict[str, Any]:
    """The options that have a value. A misspelt one is an error and not ignored."""
    for name in options.keys() - kind.__annotations__.keys():
        raise TopicLatticeError(f"There is no option {name!r} here, but {', '.join(kind.__annotations__)}.")
    return only(options, kind)


def only(options: Mapping[str, Any], kind: Any) -> dict[str, Any]:
    """The options of one kind that have a value, with numpy's numbers as Python's."""
    return {
        name: value.tolist() if hasattr(value, "tolist") else value
        for name, value in options.items()
        if name in kind.__annotations__ and value is not None and value is not False and value != ()
    }
