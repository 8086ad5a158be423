"""How firm a view's findings are, as plain data. `robustness` computes it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

FIRM = 0.9  # of the resamples
FIRM_MARGIN = 0.2  # of the number of top terms, either way: terms are not resampled


class Firmness(NamedTuple):
    """A finding holds at every threshold, or number of top terms, from `low` to `high`."""

    low: float
    high: float
    recurrence: float | None  # the share of the resamples in which it holds; None without resamples


class Stability(NamedTuple):
    """Bounds on the share of an extent's subsets that have the same intent. Equal where exact."""

    low: float
    high: float


class Surprise(NamedTuple):
    """Two or three attributes that more of the subject's objects have than chance would give."""

    attributes: tuple[int, ...]
    size: int
    expected: float
    q_value: float  # the least false discovery rate at which it would be reported


@dataclass(frozen=True)
class Trust:
    """`concepts`, `stability`, `rules` and `motifs` are in the order of the view's own lists."""

    concepts: list[Firmness]
    stability: list[Stability]
    rules: list[Firmness]
    motifs: list[Firmness]
    surprises: list[Surprise]
    resamples: int = 0
    seed: int = 0
    top: int | None = None  # of a term view, whose ranges are numbers of top terms
    most_top: int | None = None  # the largest that was tried

    @property
    def firm_tops(self) -> tuple[int, int]:
        """The numbers of top terms over which a firm finding of a term view holds."""
        top = self.top or 0
        margin = max(1, round(FIRM_MARGIN * top))
        return max(1, top - margin), top + margin

    def is_firm(self, finding: Firmness) -> bool:
        if finding.recurrence is not None:
            return finding.recurrence >= FIRM
        low, high = self.firm_tops
        return finding.low <= low and finding.high >= high

    def to_record(self) -> dict[str, Any]:
        """As dicts, lists and numbers."""
        tables = {name: [list(row) for row in getattr(self, name)] for name in _TABLES}
        return vars(self) | tables | {"surprises": [[list(s.attributes), *s[1:]] for s in self.surprises]}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Trust":
        tables = {name: [kind(*row) for row in record[name]] for name, kind in _TABLES.items()}
        surprises = [Surprise(tuple(attributes), *rest) for attributes, *rest in record["surprises"]]
        fields: dict[str, Any] = record | tables | {"surprises": surprises}
        return cls(**fields)


_TABLES: dict[str, Any] = {
    "concepts": Firmness,
    "stability": Stability,
    "rules": Firmness,
    "motifs": Firmness,
}
