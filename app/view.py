"""The public face of a conceptual view: JSON, DataFrames, sentences and pictures."""

import warnings
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topiclattice.analysis import view as plain
from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.summary import summarize
from topiclattice.rows import Rows, saved
from topiclattice.view_tables import view_table

if TYPE_CHECKING:
    import pandas as pd

    from topiclattice.drawing.picture import Picture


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
        """Concepts, rules, implications, motifs, near_motifs, surprises, or periods by concept."""
        return view_table(self._summary, table)

    def to_frame(self, table: str = "concepts") -> "pd.DataFrame":
        return self.rows(table).to_frame()

    def explain(self) -> list[str]:
        """The view in a few plain sentences."""
        return list(self._summary["explanation"])

    def cycles(self, max_length: int = 5) -> Rows:
        """Round trips through distinct attributes whose neighbours share a concept. Chords are allowed."""
        from topiclattice.analysis.cycles import cycles

        found, complete = cycles(self.data, max_length)
        if not complete:
            note = f"These {len(found):,} cycles are not all, as there are too many: ask for shorter ones."
            warnings.warn(note, TopicLatticeWarning, stacklevel=2)
        return Rows(
            ({"attributes": self.data.names(cycle)} for cycle in found), ["attributes"], complete=complete
        )

    def draw(
        self, path: str | Path | None = None, *, highlight: int | None = None, seed: int = 0
    ) -> "Picture":
        """The line diagram, one for each period where there are any. `highlight` is a motif's position."""
        from topiclattice.drawing.line_diagram import line_diagram, period_diagrams

        if highlight is None and self.data.periods:
            return saved(period_diagrams(self.data, seed=seed), path)
        return saved(line_diagram(self.data, highlight=self._motif(highlight), seed=seed), path)

    def geometry(
        self, path: str | Path | None = None, *, highlight: int | None = None, seed: int = 0
    ) -> "Picture":
        """The geometric drawing."""
        from topiclattice.drawing.geometric import geometric_drawing

        return saved(geometric_drawing(self.data, highlight=self._motif(highlight), seed=seed), path)

    def _motif(self, position: int | None) -> plain.Motif | None:
        count = len(self.data.motifs)
        if position is not None and not 0 <= position < count:
            raise TopicLatticeError(
                f"The view has {count} motifs, numbered from 0: --highlight {position} is none."
            )
        return None if position is None else self.data.motifs[position]

    def _repr_svg_(self) -> str | None:
        try:
            return self.draw().svg()
        except TopicLatticeError:  # too large to read: Jupyter shows the text form
            return None
