"""The tables of a view."""

from collections.abc import Iterator, Mapping
from typing import Any

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.rows import Rows

# The columns that a table has even where it has no rows.
_COLUMNS = {
    "concepts": "intent size support",
    "rules": "premise conclusion support confidence joint_support lift size",
    "implications": "premise conclusion size support",
    "motifs": "type attributes supported together",
    "near_motifs": "type attributes supported missing size",
    "periods": "start end intent size support closed",
    "surprises": "attributes size expected q_value",
}
TABLES = tuple(_COLUMNS)


def view_table(summary: Mapping[str, Any], table: str) -> Rows:
    if table not in TABLES:
        raise TopicLatticeError(f"A view has no table {table!r}, but {', '.join(TABLES)}.")
    if table not in summary:
        option = "--periods" if table == "periods" else "--resamples"
        raise TopicLatticeError(f"This view has no {table}: ask for them with {option}.")
    rows = list(_periods(summary) if table == "periods" else summary[table])
    return Rows(rows, None if rows else _COLUMNS[table].split())


def _periods(summary: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for period in summary["periods"]:
        for at, concept in enumerate(summary["concepts"]):
            yield {
                "start": period["start"],
                "end": period["end"],
                "intent": concept["intent"],
                "size": period["sizes"][at],
                "support": period["supports"][at],
                "closed": period["closed"][at],
            }
