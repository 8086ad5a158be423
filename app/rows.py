"""Results that are plain lists and dicts, turn into DataFrames, and show themselves in Jupyter."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topiclattice.analysis.errors import TopicLatticeError

if TYPE_CHECKING:
    import pandas as pd

    from topiclattice.drawing.picture import Picture


class Rows(list[dict[str, Any]]):
    """A list of dicts that knows its columns even when it is empty."""

    def __init__(
        self, rows: Iterable[dict[str, Any]], columns: Sequence[str] | None = None, *, complete: bool = True
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns or dict.fromkeys(key for row in self for key in row))
        self.complete = complete  # false where a stated limit was reached

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(list(self), columns=self.columns)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(max_rows=60, index=False)


class Chart(Rows):
    """Rows that have a picture."""

    def __init__(self, frame: "pd.DataFrame", picture: Callable[[], "Picture"]) -> None:
        columns = list(map(str, frame.columns))
        cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        super().__init__((dict(zip(columns, row, strict=True)) for row in cells), columns)
        self._picture = picture

    def draw(self, path: str | Path | None = None) -> "Picture":
        return saved(self._picture(), path)

    def _repr_html_(self) -> str:
        try:
            return self.draw().svg()
        except TopicLatticeError:  # nothing to draw, or too much
            return super()._repr_html_()


class Findings(dict[str, Any]):
    """The JSON object that a command prints, with its main table."""

    def __init__(self, whole: Mapping[str, Any], rows: Rows) -> None:
        super().__init__(whole)
        self._rows = rows

    def rows(self) -> Rows:
        return self._rows

    def to_frame(self) -> "pd.DataFrame":
        return self._rows.to_frame()

    def _repr_html_(self) -> str:
        return self._rows._repr_html_()


def saved(picture: "Picture", path: str | Path | None) -> "Picture":
    if path is not None:
        picture.save(path)
    return picture
