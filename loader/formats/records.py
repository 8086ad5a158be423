"""Any source of documents as named columns."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.bibliographies import WOS, bibliography_parser
from topiclattice.loader.formats.cells import TOTAL, Cell, as_cell, as_text, column_key, tidy
from topiclattice.loader.formats.files import File, files_at, listed, reading
from topiclattice.loader.formats.json_records import is_json, json_records
from topiclattice.loader.formats.tables import Table, read_parquet, read_tables

Source = str | Path | pd.DataFrame
# Long texts are far smaller and faster in Arrow; lists need Python.
Column: TypeAlias = pa.ChunkedArray | list[Cell]

_TEXTS = (".txt", ".text", ".md", ".rst", "")
_DATA = ".csv .tsv .tab .txt .xlsx .xlsm .xls .ods .parquet .json .jsonl .ndjson .bib .ris .ciw".split()  # noqa: SIM905
_WOS_KEYS = [tag.lower() for tags in WOS.values() for tag in tags.split()]


@dataclass(frozen=True)
class Records:
    name: str
    count: int
    names: list[str]  # of all columns
    columns: list[tuple[str, Column]]  # the wanted ones
    notes: list[str] = field(default_factory=list)
    sheet: bool = False  # one of several in a workbook, so it need not hold documents


def read_records(
    sources: Sequence[Source], wanted: Collection[str], encoding: str | None
) -> Iterator[Records]:
    """One `Records` for each file, sheet or DataFrame, and one for all plain texts in a folder."""
    loose: list[File] = []
    for source in sources:
        if isinstance(source, pd.DataFrame):
            yield _from_frame("DataFrame", source, wanted)
            continue
        found = files_at(source, encoding)
        if found[0].inner is not None:
            yield from _from_folder(str(source), found, wanted)
        elif len(sources) > 1 and _is_plain_text(found[0], wanted):
            loose += found
        else:
            yield from _from_file(found[0], wanted)
    if loose:
        yield _from_texts("Text files", loose, wanted)


def _from_file(file: File, wanted: Collection[str]) -> Iterator[Records]:
    if file.is_parquet:
        yield _from_frame(file.name, read_parquet(file), wanted)
    elif file.is_text and (parser := bibliography_parser(file)):
        yield _from_dicts(file.name, parser(file), wanted)
    elif file.is_text and is_json(file):
        yield _from_dicts(file.name, json_records(file), wanted)
    else:
        tables = read_tables(file, {*wanted, *_WOS_KEYS})
        yield from (_from_table(table, wanted, sheet=len(tables) > 1) for table in tables)


def _is_plain_text(file: File, wanted: Collection[str]) -> bool:
    if file.suffix not in _TEXTS or not file.is_text or bibliography_parser(file) or is_json(file):
        return False
    header = set(map(column_key, re.split(r"[\t;|,]", file.head[:2000].partition("\n")[0])))
    return len(header.intersection([*wanted, *_WOS_KEYS])) < 2


def _from_folder(name: str, found: list[File], wanted: Collection[str]) -> Iterator[Records]:
    """A folder holds documents, one a file, or else the parts of an export."""
    texts: list[File] = []
    exports: list[File] = []
    for file in found:
        if re.fullmatch(r"(readme|licen[cs]e)(\.\w+)?", file.inner or "", re.IGNORECASE):
            continue
        if _is_plain_text(file, wanted):
            texts.append(file)
        elif file.suffix in _DATA:
            exports.append(file)
    if len(texts) <= len(exports):  # notes beside exports, not metadata beside texts
        texts = []
    taken = texts or exports
    if not taken:
        raise TopicLatticeError(f"{name} holds no text files or exports; save the documents as .txt files.")
    parts = [_from_texts(name, texts, wanted)] if texts else [r for f in taken for r in _from_file(f, wanted)]
    if left := sorted({file.inner or "" for file in found} - {file.inner for file in taken}):
        parts[0].notes.append(f"{name}: other files were not read ({len(left):,}): {listed(left, 3)}.")
    yield from parts


def _from_texts(name: str, texts: list[File], wanted: Collection[str]) -> Records:
    paths = [file.inner or file.name for file in texts]
    years = [re.search(r"(?<![^\W_])(1[5-9]|20)\d\d(?![^\W_])", path) for path in paths]
    dated = all(years)  # otherwise the numbers in the names are not years
    records = (
        {"id": path, "text": file.text(), "folder": Path(path).parent.name}
        | ({"year": year[0]} if year and dated else {})
        for file, path, year in zip(texts, paths, years, strict=True)
    )
    return _from_dicts(name, records, wanted)


def _from_dicts(name: str, records: Iterable[dict[str, Any]], wanted: Collection[str]) -> Records:
    is_wanted: dict[str, bool] = {}
    kept = []
    for record in records:
        is_wanted.update({key: column_key(key) in wanted for key in record if key not in is_wanted})
        kept.append({key: as_cell(value) for key, value in record.items() if is_wanted[key]})
    columns: list[tuple[str, Column]] = [
        (as_text(key), [record.get(key, "") for record in kept]) for key in is_wanted if is_wanted[key]
    ]
    return Records(name, len(kept), list(is_wanted), columns)


def _from_frame(name: str, frame: pd.DataFrame, wanted: Collection[str]) -> Records:
    series = [(str(label), values) for label, values in frame.items()]
    for level, label in enumerate(frame.index.names):
        if label is not None and label not in frame.columns:
            series.append((str(label), frame.index.get_level_values(level).to_series()))
    columns: list[tuple[str, Column]] = []
    with reading(name, "a table"):
        for label, values in series:
            if column_key(label) not in wanted:
                continue
            if isinstance(values.dtype, pd.StringDtype):
                columns.append(
                    (label, pa.chunked_array(pa.array(values)).cast(pa.large_string()).fill_null(""))
                )
            else:
                columns.append((label, [as_cell(value) for value in values.tolist()]))
    return Records(name, len(frame), [label for label, _ in series], columns)


def _from_table(table: Table, wanted: Collection[str], sheet: bool) -> Records:
    names = list(table.header)
    places = list(range(len(names)))
    if {"PT", "TI", "SO"} <= (tags := {name.upper(): at for at, name in enumerate(names)}).keys():
        names = ["keywords plus" if name.upper() == "ID" else name for name in names]  # Web of Science
        for name, of in WOS.items():
            found = [tags[tag] for tag in of.split() if tag in tags]
            found = [at for at in found if any(row[at:] and row[at] for row in table.sample)][:1]
            names, places = names + [name] * len(found), places + found
    kept = [(name, at) for name, at in zip(names, places, strict=True) if column_key(name) in wanted]
    chunks: list[list[pa.Array]] = [[] for _ in kept]
    notes, count = table.notes(), 0
    rows = _regular_rows(table, notes)
    while batch := list(islice(rows, 2048)):
        count += len(batch)
        for arrays, (_, at) in zip(chunks, kept, strict=True):
            arrays.append(pa.array([cells[at] for cells in batch], pa.large_string()))
    columns = [
        (name, pa.chunked_array(arrays, pa.large_string()))
        for (name, _), arrays in zip(kept, chunks, strict=True)
    ]
    return Records(table.name, count, names, columns, notes, sheet)


def _regular_rows(table: Table, notes: list[str]) -> Iterator[list[str]]:
    """Rows as wide as the header, without its repeats in joined exports or a last row of totals."""
    header = table.header
    width, short = len(header), []
    # Scopus writes as many funding texts as a paper has, whatever the header says.
    funding = max(
        (at for at, name in enumerate(header) if name.lower().startswith("funding text")), default=0
    )
    last: list[str] = []
    for line, cells in table.rows:
        if len(cells) != width:
            if funding and len(cells) > width and cells[-1].startswith("2-s2.0-"):
                del cells[funding + 1 : funding + 1 + len(cells) - width]
            elif len(cells) < width and header[len(cells)]:
                short.append(line)
            cells = table.fit((line, cells), width)
        # A part's byte-order mark stands before its first quote, and so hides it from the parser.
        if width > 1 and cells[-1] == header[-1] and [tidy(cells[0]).strip('"'), *cells[1:]] == header:
            notes.append(f"{table.name}: skipped line {line}, which repeats the header.")
            continue
        if last:
            yield last
        last = cells
    if (
        width > 1
        and last
        and TOTAL.fullmatch(last[0].strip())
        and not re.search(r"[^\W\d]", "".join(last[1:]))
    ):
        notes.append(f"{table.name}: skipped the last row, which holds totals.")
    elif last:
        yield last
    if short:
        notes.append(
            f"{table.name}: rows with fewer fields than the header ({len(short):,}, "
            f"first on line {short[0]}) "
            "were filled up with empty ones."
        )
