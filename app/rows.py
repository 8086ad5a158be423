"""A tabular result."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


class Rows(list[dict[str, Any]]):
    """A list of dicts that knows its columns even when it is empty, and shows as a table in Jupyter."""

    def __init__(self, rows: Iterable[dict[str, Any]], columns: Sequence[str] | None = None) -> None:
        super().__init__(rows)
        self.columns = list(columns or dict.fromkeys(key for row in self for key in row))

    @classmethod
    def from_frame(cls, frame: "pd.DataFrame") -> "Rows":
        records = frame.astype(object).where(frame.notna(), None).to_dict("records")
        return cls(
            ({str(k): v for k, v in record.items()} for record in records), list(map(str, frame.columns))
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(list(self), columns=self.columns)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(max_rows=60, index=False)
