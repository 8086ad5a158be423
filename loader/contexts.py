"""Cross tables in files: Burmeister's .cxt, CSV and other tables, and FIMI."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from xopen import xopen

from topiclattice.analysis.context import Context, check_size
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.cells import TOTAL, column_key, tidy
from topiclattice.loader.formats.files import File, file_at, shown, suffix_of, warn
from topiclattice.loader.formats.tables import Table, read_table

_MARKS = dict.fromkeys(["x", "×", "true", "wahr", "yes", "y", "✓", "✔", "+"], 1)
_MARKS |= dict.fromkeys(["", ".", "false", "falsch", "no", "n", "-"], 0)
_NO_MARK = 2
_NAME_COLUMNS = ("", "id", "name", "object", "objects", "index")
# A spreadsheet would run such a name as a formula, so it is written after an apostrophe.
_FORMULA = re.compile(r"'*[=+\-@]")


def read_context(path: str | Path, *, encoding: str | None = None) -> Context:
    """Read a .cxt file, a FIMI file or a table with a row for each object, compressed or not."""
    file = file_at(path, encoding)
    if file.is_text and file.suffix not in (".csv", ".tsv"):
        if file.suffix == ".cxt" or re.match(r"B\s*\n", file.head):
            return _read_burmeister(file)
        if file.head and _is_fimi(file):
            return _read_fimi(file)
    return _read_cross_table(read_table(file))


def write_context(context: Context, path: str | Path) -> None:
    """Write the format that the extension names: .cxt, .csv, or .dat for FIMI; add .gz to compress."""
    writers = {".cxt": _burmeister_lines, ".csv": _csv_lines, ".dat": _fimi_lines, ".fimi": _fimi_lines}
    if (suffix := suffix_of(path)) not in writers:
        raise TopicLatticeError(
            f"Cannot tell a format from {path}; end its name in .cxt, .csv or .dat (FIMI)."
        )
    objects = [tidy(name) for name in context.labels(range(len(context.incidence)))]
    lines = writers[suffix](context, objects, [tidy(name) for name in context.attributes])
    try:
        with xopen(Path(path).expanduser(), "wt", encoding="utf-8", newline="", threads=0) as file:
            file.writelines(line + "\n" for line in lines)
    except OSError as error:
        raise TopicLatticeError(f"Cannot write {path} ({error.strerror}); choose another path.") from error


def _read_burmeister(file: File) -> Context:
    lines = [(number, tidy(line)) for number, line in enumerate(file.lines(), 1)]
    filled = [line for _, line in lines if line]
    # The context's name may be blank, absent, or itself a number.
    order = (2, 1) if lines[1:] and lines[1][1] else (1, 2)
    starts = [at for at in order if re.fullmatch(r"[0-9]{1,12} [0-9]{1,12}", " ".join(filled[at : at + 2]))]
    if filled[:1] != ["B"] or not starts:
        raise TopicLatticeError(
            f"{file.name} is not a .cxt file: it must begin with B, a name line, and the two counts."
        )
    numbers = [number for number, line in lines if line]
    for at in starts:
        n, m = int(filled[at]), int(filled[at + 1])
        check_size(n, m)
        size, rest = n + m + (n if m else 0), lines[numbers[at + 1] :]
        body = [entry for entry in rest if entry[1]]
        if len(body) < size < len(rest) and not rest[0][1] and not any(line for _, line in rest[size + 1 :]):
            body = rest[1 : size + 1]  # some names are blank
        if len(body) == size:
            break
    else:
        raise TopicLatticeError(
            f"{file.name} announces {n:,} objects and {m:,} attributes, which take {size:,} lines, "
            f"but has {len(body):,}; correct the counts."
        )
    for number, row in body[n + m :]:
        if len(row) != m or row.strip("Xx.10"):
            raise TopicLatticeError(
                f"{file.name}, line {number}: {shown(row)} is not {m} marks; write X or . for each."
            )
    marks = np.frombuffer("".join(row for _, row in body[n + m :]).encode(), np.uint8).reshape(n, m)
    names = [name for _, name in body[: n + m]]
    return Context(marks > ord("0"), names[n:], names[:n])


def _is_fimi(file: File) -> bool:
    rows = [line.split() for line in file.head[:10_000].split("\n")]
    if set(chain(*rows)) <= {"0", "1"} and any(len(row) > len(set(row)) for row in rows):
        return False  # a matrix of 0 and 1
    return file.suffix in (".dat", ".fimi") or all(item.isdecimal() for item in chain(*rows))


def _read_fimi(file: File) -> Context:
    lines = list(file.lines())
    while lines[-1].isspace() and lines[-1] != " \n":
        lines.pop()
    if blank := sum(line.isspace() and line != " \n" for line in lines):
        warn(f"{file.name}: each blank line ({blank:,}) is read as an object without attributes.")
    for number, line in enumerate(lines, 1):
        if odd := re.search(r"[^0-9\s]\S*|[0-9]{19,}", line):
            raise TopicLatticeError(
                f"{file.name}, line {number}: {shown(odd[0])} is not an item number; "
                "FIMI has whole numbers between spaces. End a table's name in .csv."
            )
    items = np.fromiter(map(int, chain.from_iterable(map(str.split, lines))), np.int64)
    attributes, columns = np.unique(items, return_inverse=True)
    check_size(len(lines), len(attributes))
    incidence = np.zeros((len(lines), len(attributes)), np.bool_)
    incidence[np.repeat(np.arange(len(lines)), [len(line.split()) for line in lines]), columns] = True
    return Context(incidence, [str(item) for item in attributes])


def _mark(cell: str) -> int:
    text = unicodedata.normalize("NFKC", tidy(cell)).lower()
    if number := re.fullmatch(r"([01])([.,]0*)?(e[-+]?0+)?", text):
        return int(number[1])
    return _MARKS.get(text, _NO_MARK)


def _name_column(header: list[str], sample: list[list[str]]) -> int | None:
    """Objects are named in the first column, or else in the last, or not at all."""

    def holds_names(at: int) -> bool:
        names = [row[at] for row in sample if at < len(row) and _mark(row[at]) == _NO_MARK]
        # Remarks repeat, and a mistyped mark is the exception in its column.
        return 2 * len(names if at == 0 else set(names)) > len(sample)

    last = len(header) - 1
    if holds_names(0):
        return 0
    if holds_names(last):
        return last
    return next((at for at in (0, last) if column_key(header[at]) in _NAME_COLUMNS[at > 0 :]), None)


def _read_cross_table(table: Table) -> Context:
    header, rows = table.labelled_header(), table.rows
    if set(table.header) <= {"0", "1"} and len(table.header) > 2:  # no header
        header, rows = [str(at + 1) for at in range(len(table.header))], chain([(1, table.header)], rows)
    label = _name_column(header, table.sample)
    attributes = [_unescaped(name) for at, name in enumerate(header) if at != label]
    objects, marks, spellings = [], bytearray(), dict[str, int]()
    for row in rows:
        cells = table.fit(row, len(header))
        name = "" if label is None else _unescaped(tidy(cells.pop(label)))
        spellings.update({cell: _mark(cell) for cell in set(cells) - spellings.keys()})
        crosses = bytes(map(spellings.__getitem__, cells))
        if _NO_MARK in crosses:
            if TOTAL.fullmatch(name) and next(rows, None) is None:
                warn(f"{table.name}: skipped the last row, which holds totals.")
                break
            at = crosses.index(_NO_MARK)
            raise TopicLatticeError(
                f"{table.name}, line {row[0]}: {shown(cells[at])} under {shown(attributes[at])} is neither "
                "a cross nor a blank; write X or 1, and nothing or 0, or remove that column."
            )
        objects.append(name)
        marks += crosses
        check_size(len(objects), len(attributes))
    if label is None and spellings.keys() & {"", "-"} and table.empty_rows:
        raise TopicLatticeError(
            f"{table.name}, line {table.empty_rows[0]}: this empty row may be an object; "
            "add a first column of names."
        )
    incidence = np.frombuffer(marks, np.bool_).reshape(len(objects), len(attributes))
    used = [at for at, name in enumerate(attributes) if name or incidence[:, at].any()]
    if not used and objects and column_key(header[0]) not in _NAME_COLUMNS:
        raise TopicLatticeError(f"{table.name} is not a cross table; give it a column for each attribute.")
    if {"", "0"} <= spellings.keys() and len(used) == len(attributes):
        warn(f"{table.name} has empty cells beside its zeros; they are read as 0.")
    return Context(incidence[:, used], [attributes[at] for at in used], None if label is None else objects)


def _unescaped(name: str) -> str:
    return name.removeprefix("'") if _FORMULA.match(name) else name


def _burmeister_lines(context: Context, objects: list[str], attributes: list[str]) -> Iterator[str]:
    yield from ["B", "", str(len(objects)), str(len(attributes)), "", *objects, *attributes]
    yield from (np.where(row, b"X", b".").tobytes().decode() for row in context.incidence)


def _csv_lines(context: Context, objects: list[str], attributes: list[str]) -> Iterator[str]:
    def quoted(names: list[str]) -> str:
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(
            "'" * bool(_FORMULA.match(name)) + name for name in names
        )
        return line.getvalue().rstrip()

    yield quoted(["object", *attributes])
    for name, row in zip(objects, context.incidence, strict=True):
        yield quoted([name]) + np.where(row, b",1", b",0").tobytes().decode()


def _fimi_lines(context: Context, objects: list[str], attributes: list[str]) -> Iterator[str]:
    numbered = all(re.fullmatch(r"0|[1-9][0-9]{0,17}", name) for name in attributes)
    items = np.array(attributes if numbered else range(1, len(attributes) + 1), dtype=np.int64)
    # A space keeps an object without attributes apart from blank lines at the end of a file.
    return (" ".join(map(str, items[row].tolist())) or " " for row in context.incidence)
