"""The public face of a conceptual view: JSON, DataFrames, sentences and pictures."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topiclattice.analysis import view as plain
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.summary import summarize
from topiclattice.rows import Rows

if TYPE_CHECKING:
    import pandas as pd

    from topiclattice.drawing.picture import Picture

TABLES = ("concepts", "rules", "implications", "motifs", "near_motifs", "periods", "surprises")


class View:
    """The concepts of a corpus, an entity, a model's terms or a cross table, and what follows from them."""

    def __init__(self, data: plain.View, title: str = "") -> None:
        self.data, self.title = data, title

    def __len__(self) -> int:
        return len(self.data.intents)

    def __repr__(self) -> str:
        return f"<View {self.title!r}: {len(self)} concepts over {self.data.objects} {self.data.noun}>"

    @cached_property
    def _summary(self) -> dict[str, Any]:
        return summarize(self.data)

    def to_dict(self) -> dict[str, Any]:
        """The JSON object that `view`, `terms` and `context` print."""
        return {"subject": self.title, **self._summary}

    def rows(self, table: str = "concepts") -> Rows:
        """One of `TABLES`. Periods have a row for each concept and period."""
        if table not in TABLES:
            raise TopicLatticeError(f"A view has no table {table!r}, but {', '.join(TABLES)}.")
        return Rows(self._periods() if table == "periods" else self._summary.get(table, ()))

    def _periods(self) -> Iterator[dict[str, Any]]:
        for period in self._summary.get("periods", ()):
            for at, concept in enumerate(self._summary["concepts"]):
                yield {
                    "start": period["start"],
                    "end": period["end"],
                    "intent": concept["intent"],
                    "size": period["sizes"][at],
                    "support": period["supports"][at],
                    "closed": period["closed"][at],
                }

    def to_frame(self, table: str = "concepts") -> "pd.DataFrame":
        return self.rows(table).to_frame()

    def explain(self) -> list[str]:
        """The view in a few plain sentences."""
        return list(self._summary["explanation"])

    def cycles(self, max_length: int = 5) -> list[list[str]]:
        """Round trips through distinct attributes whose neighbours share a concept. Chords are allowed."""
        from topiclattice.analysis.cycles import cycles

        return [self.data.names(cycle) for cycle in cycles(self.data, max_length)]

    def draw(
        self, path: str | Path | None = None, *, highlight: int | None = None, seed: int = 0
    ) -> "Picture":
        """The line diagram, one for each period where there are any. `highlight` is a motif's position."""
        from topiclattice.drawing.line_diagram import line_diagram, period_diagrams

        if highlight is None:
            drawn = period_diagrams if self.data.periods else line_diagram
            return saved(drawn(self.data, seed=seed), path)
        if not 0 <= highlight < len(self.data.motifs):
            raise TopicLatticeError(
                f"The view has {len(self.data.motifs)} motifs, numbered from 0, so --highlight {highlight} is none."
            )
        return saved(line_diagram(self.data, highlight=self.data.motifs[highlight], seed=seed), path)

    def geometry(self, path: str | Path | None = None, *, seed: int = 0) -> "Picture":
        """The geometric drawing."""
        from topiclattice.drawing.geometric import geometric_drawing

        return saved(geometric_drawing(self.data, seed=seed), path)

    def _repr_svg_(self) -> str | None:
        try:
            return self.draw().svg()
        except TopicLatticeError:  # too large to read: Jupyter shows the text form
            return None


def saved(picture: "Picture", path: str | Path | None) -> "Picture":
    if path is not None:
        picture.save(path)
    return picture
