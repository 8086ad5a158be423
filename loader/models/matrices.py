"""A table of numbers with its labels, from a file or a DataFrame."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from topiclattice.analysis.context import check_size
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.cells import TOTAL, column_key, tidy
from topiclattice.loader.formats.files import listed, shown, warn
from topiclattice.loader.formats.tables import Row, Table

Axis = Literal["topics", "documents", "terms"]

_AXES: dict[Axis, str] = {
    "topics": "topic topics topicid topicname",
    "documents": "id doc docs document documents docid documentid paperid eid doi key file filename",
    "terms": "term terms word words token tokens vocab vocabulary feature",
}
AXIS_OF = {key: axis for axis, keys in _AXES.items() for key in keys.split()}
NUMBERED_TOPIC = re.compile(r"topic[ _.#-]*\d+", re.IGNORECASE)
_VALUE_COLUMNS = ("weight", "beta", "gamma", "probability", "prob", "value", "count", "score", "share")
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d., ]*([eE][-+]?\d+)? ?%?")
_SHARE = re.compile(r"0([.,]\d*)?|1([.,]0*)?|[\d.,]+[eE]-\d+")
_THOUSANDS_POINTS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|[\d. ]*,(\d{1,2}|\d{4,})|\d+[. ]\d{3},\d+|\d+,\d+[eE].*) ?%?")


@dataclass(frozen=True)
class Matrix:
    """Labels are None where the table has none. An axis is None until it is known what it lists."""

    name: str
    values: NDArray[np.floating]
    rows: list[str] | None = None
    columns: list[str] | None = None
    row_axis: Axis | None = None
    column_axis: Axis | None = None
    holds: Axis | None = None  # documents or terms, on whichever side

    def transposed(self) -> "Matrix":
        sides = self.columns, self.rows, self.column_axis, self.row_axis
        return Matrix(self.name, self.values.T, *sides, self.holds)


def counts_up(labels: list[str]) -> bool:
    """The labels are only row or column numbers."""
    start = int(labels[:1] == ["1"])
    return all(label == str(number) for number, label in enumerate(labels, start))


def read_matrix(table: Table) -> Matrix:
    header, rows, sample = table.labelled_header(), table.rows, table.sample
    if not _is_header(table):
        rows, sample = chain([(len(table.above) + 1, table.header)], rows), [table.header, *sample]
        header = [""] * len(table.header)
    if not sample:
        raise TopicLatticeError(f"{table.name} has a header and no rows; export it again.")
    cells = [[tidy(row[at]) for row in sample if at < len(row)] for at in range(len(header))]
    keys = [column_key(name) for name in header]
    used = [at for at in range(len(header)) if any(cells[at]) or NUMBERED_TOPIC.fullmatch(header[at])]
    if long := _long_columns({keys[at]: at for at in used}):
        return _pivoted(table, rows, header, sample, *long)
    label, columns = _column_roles(header, cells, used)
    _check_weights(table.name, header, cells, columns)
    if others := [header[at] or f"column {at + 1}" for at in used if at != label and at not in columns]:
        warn(f"{table.name}: skipped the columns that hold no weights: {listed(others, 5)}.")
    values, (names, *_) = _numbers(table, rows, header, sample, columns, [label or 0])
    matrix = Matrix(table.name, values, columns=[header[at] for at in columns] if any(header) else None)
    if label is None:
        return matrix
    if TOTAL.fullmatch(names[-1]) and np.allclose(values[:-1].sum(axis=0), values[-1], rtol=0.02, atol=0.01):
        warn(f"{table.name}: skipped the last row, which holds totals.")
        names, matrix = names[:-1], replace(matrix, values=values[:-1])
    if not keys[label] and counts_up(list(map(without_point, names))):
        return matrix
    axis = AXIS_OF.get(keys[label])
    return replace(matrix, rows=list(map(without_point, names)) if axis == "topics" else names, row_axis=axis)


def _column_roles(header: list[str], cells: list[list[str]], used: list[int]) -> tuple[int | None, list[int]]:
    """The column that labels the rows, and the columns of weights."""
    numbered = [at for at in used if NUMBERED_TOPIC.fullmatch(header[at])]
    worded = [
        at
        for at in used
        if at not in numbered and 2 * sum(map(is_number, cells[at])) < len(list(filter(None, cells[at])))
    ]
    # Only an outer column can be headed `id` or `word` without being the weights of that term.
    named = [
        at
        for at in (*used[:1], *used[-1:], *worded)
        if (axis := AXIS_OF.get(column_key(header[at]))) and _are_labels(cells[at], axis)
    ]
    label = next(iter(named + worded), None)
    if label is None and used and _numbers_rows(header, cells, used):
        label = used[0]
    columns = [at for at in used if at != label and at not in worded]
    if len(numbered) > 1:  # beside `topic_0` and `topic_1`, a column such as `year` is not a topic
        columns = [at for at in columns if at in numbered or not all(map(_is_whole, cells[at]))]
    # Nor is it beside shares, whatever they are called.
    shares = [at for at in columns if all(map(_SHARE.fullmatch, cells[at]))]
    counts = [at for at in columns if at not in shares and at not in numbered]
    if sum(_are_fractions(cells[at]) for at in shares) > 1:
        columns = [at for at in columns if at not in counts or not all(map(_is_whole, cells[at]))]
    return label, columns


def _check_weights(name: str, header: list[str], cells: list[list[str]], columns: list[int]) -> None:
    """Other tables have numbers too: a corpus its years, a list of assignments its topics."""
    keys = {column_key(header[at]) for at in columns}
    if "topic" in keys and keys <= {"topic", *_VALUE_COLUMNS}:
        raise TopicLatticeError(
            f"{name} has a row's topic as a number; give a column of weights for each topic, "
            "or only the three columns document (or term), topic and weight."
        )
    if any(NUMBERED_TOPIC.fullmatch(header[at]) for at in columns):
        return
    has_abstracts = {"abstract", "abstractnote"} & set(map(column_key, header)) - keys
    if len(columns) < 2 or (has_abstracts and sum(_are_fractions(cells[at]) for at in columns) < 2):
        raise TopicLatticeError(
            f"{name} holds no table of weights; give a column of numbers for each topic, "
            "or read documents with `load corpus`."
        )


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(unicodedata.normalize("NFKC", cell)))


def without_point(cell: str) -> str:
    """A whole number that was saved as `3.0`, as `3`."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell)


def _is_whole(cell: str) -> bool:
    return without_point(cell).removeprefix("-").isdecimal()


def _are_fractions(cells: list[str]) -> bool:
    return 2 * sum(is_number(cell) and not _is_whole(cell) for cell in cells) > len(cells)


def _are_labels(cells: list[str], axis: Axis) -> bool:
    """Not the weights of a term that happens to be called `word` or `document`. An id may be `2020.10`."""
    if axis != "documents":
        return len(set(cells)) == len(cells) and not _are_fractions(cells)
    return not any(re.fullmatch(r"0[.,]\d*[1-9]\d*|[\d.,]+[eE]-\d+", cell) for cell in cells)


def _is_header(table: Table) -> bool:
    first = table.header
    if len(first) < 2 and not is_number(first[0]):
        return True
    if _are_fractions(first):
        return False
    if not first[0] or column_key(first[0]) in AXIS_OF or any(c and not is_number(c) for c in first[1:-1]):
        return True
    if first[-1] and not is_number(first[-1]) and all(is_number(row[-1].strip()) for row in table.sample):
        return True
    # pandas heads columns with 0, 1, 2, ...; two such cells could also be the weights of a first row.
    numbers = [cell for cell in first if is_number(cell)]
    whole = all(_is_whole(cell.strip()) for row in table.sample for cell in row if is_number(cell.strip()))
    return (len(numbers) > 1 and counts_up(numbers) and (len(numbers) > 2 or not whole)) or not numbers


def _numbers_rows(header: list[str], cells: list[list[str]], used: list[int]) -> bool:
    """The first column holds numbers that are ids: it lacks a heading, or they alone are whole."""
    first, *others = used
    if any(header) and not header[first]:
        return True
    if NUMBERED_TOPIC.fullmatch(header[first]) or not all(map(_is_whole, cells[first])):
        return False
    return len(set(cells[first])) == len(cells[first]) > 2 and any(
        not _is_whole(cell) for at in others for cell in cells[at]
    )


def _long_columns(keys: dict[str, int]) -> tuple[int, int, int, Axis] | None:
    """The topic, label and weight columns of a table with one weight a row, as tidytext writes."""
    keys = {key: at for key, at in keys.items() if key}
    axes = {AXIS_OF[key]: at for key, at in keys.items() if key in AXIS_OF}
    value = next((keys[key] for key in _VALUE_COLUMNS if key in keys), None)
    if len(keys) > 4 or value is None or len(axes) != 2 or "topics" not in axes:
        return None
    topic = axes.pop("topics")
    axis, label = axes.popitem()
    return topic, label, value, axis


def _pivoted(
    table: Table,
    rows: Iterator[Row],
    header: list[str],
    sample: list[list[str]],
    topic: int,
    label: int,
    value: int,
    axis: Axis,
) -> Matrix:
    weights, (topics, labels) = _numbers(table, rows, header, sample, [value], [topic, label])
    columns = list(dict.fromkeys(topics))
    codes, names = pd.factorize(np.array(labels, object))
    check_size(len(names), len(columns))
    places = codes * len(columns) + pd.Index(columns).get_indexer(pd.Index(topics))
    if (again := pd.Index(places).duplicated()).any():
        at = int(again.argmax())
        raise TopicLatticeError(
            f"{table.name} has two weights for {shown(labels[at])} in topic {topics[at]}; keep one."
        )
    values = np.zeros((len(names), len(columns)))
    values.flat[places] = weights[:, 0]
    return Matrix(table.name, values, names.tolist(), list(map(without_point, columns)), axis, "topics")


def _numbers(
    table: Table,
    rows: Iterator[Row],
    header: list[str],
    sample: list[list[str]],
    columns: list[int],
    labels: list[int],
) -> tuple[NDArray[np.float64], list[list[str]]]:
    """The numbers in `columns` and the texts in `labels`, a batch of rows at a time."""
    mark = _decimal_mark([tidy(row[at]) for row in sample for at in columns if at < len(row)])
    blocks, names = [], [list[str]() for _ in labels]
    while batch := list(islice(rows, 1 + 100_000 // len(header))):
        fitted = [table.fit(row, len(header)) for row in batch]
        for texts, at in zip(names, labels, strict=True):
            texts += [tidy(cells[at]) for cells in fitted]
        flat = [cells[at] for cells in fitted for at in columns]
        block = _plain_numbers(flat) if mark == "." else None
        if block is None:
            block = np.array([_spelt_number(cell, mark) for cell in flat])
        if not np.isfinite(block).all():
            row, at = divmod(fault := int(np.isfinite(block).argmin()), len(columns))
            cause = "is ambiguous" if is_number(tidy(flat[fault])) else "is not a number"
            raise TopicLatticeError(
                f"{table.name}, line {batch[row][0]}, column {columns[at] + 1}: "
                f"{shown(flat[fault])} {cause}; write weights like 0, 1234 or 1234.5."
            )
        blocks.append(block.reshape(len(batch), len(columns)))
    return np.concatenate(blocks), names


def _decimal_mark(cells: list[str]) -> str | None:
    """None where `2.802` stands among whole numbers, so that its point may separate thousands."""
    if any("," in cell and _DECIMAL_COMMA.fullmatch(cell) for cell in cells):
        return ","
    pointed = [cell for cell in cells if "." in cell]
    counts = any(cell.isdecimal() and cell != "0" for cell in cells)
    return None if pointed and counts and all(map(_THOUSANDS_POINTS.fullmatch, pointed)) else "."


def _plain_numbers(cells: list[str]) -> NDArray[np.float64] | None:
    try:
        return np.asarray(pa.array(cells, pa.string()).cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _spelt_number(cell: str, decimal_mark: str | None) -> float:
    """NaN where the cell is no number, or could be two: is 1,234 more than a thousand?"""
    text = unicodedata.normalize("NFKC", cell).strip()
    scale = 100 if text.endswith("%") else 1
    text = re.sub(r"(?<=\d) (?=\d{3})", "", text.removesuffix("%"))
    if "." in text and not (decimal_mark == "." or (decimal_mark and _THOUSANDS_POINTS.fullmatch(text))):
        return np.nan
    if decimal_mark == ",":
        text = text.replace(".", "").replace(",", ".")
    elif re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+|,\d{3})", text):
        text = text.replace(",", "")
    try:
        return float(text.replace("_", "?")) / scale
    except ValueError:
        return np.nan
