"""Results on standard output, as a table, JSON or CSV."""

import base64
import csv
import json
import sys
from collections.abc import Callable
from typing import Any

import click

from topiclattice.rows import Rows
from topiclattice.terminal import printable

TABLE_ROWS = 1000  # more than anyone reads in a terminal
PIPE_WIDTH = 240
FORMULA = ("=", "+", "-", "@", "\t", "\r")


def chosen_format() -> str:
    return str(click.get_current_context().meta.get("format", "table"))


def print_result(value: Any, rows: Callable[[], Rows], for_people: Callable[[], None]) -> None:
    """A result of several parts: whole as JSON, its main rows as CSV, or laid out for reading."""
    {"json": lambda: print_json(value), "csv": lambda: print_csv(rows()), "table": for_people}[
        chosen_format()
    ]()


def print_rows(rows: Rows) -> None:
    print_result(rows, lambda: rows, lambda: print_table(rows))


def _plain(value: Any) -> str:
    """Cypher's values that JSON lacks: bytes, dates, durations and points."""
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def print_json(value: Any) -> None:
    try:
        text = json.dumps(value, ensure_ascii=False, default=_plain, allow_nan=False)
    except ValueError:  # JSON has no NaN or infinity
        return print_json(json.loads(json.dumps(value, default=_plain), parse_constant=lambda _: None))
    click.echo(text)


def _cell(value: Any, number: Callable[[float], str]) -> str:
    if isinstance(value, list | tuple):
        if any(isinstance(item, list | tuple | dict) for item in value):
            return json.dumps(value, ensure_ascii=False, default=_plain)
        return "; ".join(_cell(item, number) for item in value)
    if isinstance(value, dict | bool):
        return json.dumps(value, ensure_ascii=False, default=_plain)
    return "" if value is None else number(value) if isinstance(value, float) else _plain(value)


def print_csv(rows: Rows) -> None:
    def guarded(value: Any) -> str:
        text = _cell(value, repr)
        # An apostrophe keeps a spreadsheet from running the text as a formula.
        return f"'{text}" if not isinstance(value, int | float) and text.startswith(FORMULA) else text

    writer = csv.writer(sys.stdout)
    writer.writerow(map(guarded, rows.columns))
    writer.writerows([guarded(row.get(column)) for column in rows.columns] for row in rows)


def print_lines(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def print_table(rows: Rows, title: str = "") -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if title:
        click.echo("\n" + click.style(printable(title), bold=True))
    if not rows:
        return click.echo("(none)")
    shown, table = (
        rows[:TABLE_ROWS],
        Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)),
    )
    for key in rows.columns:
        numeric = all(type(row.get(key)) in (int, float, type(None)) for row in shown)
        table.add_column(Text(printable(key)), justify="right" if numeric else "left", overflow="fold")
    for row in shown:
        table.add_row(*(Text(printable(_cell(row.get(key), _rounded))) for key in rows.columns))
    console = Console(width=None if sys.stdout.isatty() else PIPE_WIDTH)
    with console.capture() as drawn:
        console.print(table)
    click.echo("\n".join(line.rstrip(" ") for line in drawn.get().splitlines()))
    if len(rows) > TABLE_ROWS:
        click.echo(f"... and {len(rows) - TABLE_ROWS:,} more rows, which --format csv or json prints.")


def _rounded(number: float) -> str:
    return f"{number:.3g}" if abs(number) < 1e-3 else f"{number:.4f}".rstrip("0").removesuffix(".")
