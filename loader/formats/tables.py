"""The one place that reads tables, as people save them: delimited text, workbooks and Parquet."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

import pandas as pd

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats import files
from topiclattice.loader.formats.cells import as_text, column_key, tidy
from topiclattice.loader.formats.files import File, reading, warn

Row = tuple[int, list[str]]  # a line number and its cells

SAMPLE = 100  # rows from which the separator and the header are told
_SEPARATORS = "\t;|,"  # of two that fit equally the first wins, since `0,5;0,5` has decimal commas
_NO_SEPARATOR = "\x1e"
_VALUE = re.compile(r"-?\d.*|.?|true|false", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of text, without the empty ones and those above the header. `rows` can be read once."""

    name: str
    header: list[str]  # the first row proper, which in a table of bare numbers is data
    sample: list[list[str]]  # the first of `rows`
    rows: Iterator[Row]
    above: list[str]  # what stood above the header
    empty_rows: list[int]  # the lines of bare separators that `rows` has passed

    def notes(self) -> list[str]:
        if not self.above:
            return []
        return [f"{self.name}: skipped what stands above the header: {files.listed(self.above, 3)}."]

    def labelled_header(self) -> list[str]:
        """The header with a cell above the row names, which R leaves out."""
        if self.sample and all(len(row) == len(self.header) + 1 for row in self.sample):
            return ["", *self.header] if any(row[-1].strip() for row in self.sample) else self.header
        return self.header

    def fit(self, row: Row, width: int) -> list[str]:
        """A row's cells, `width` of them. Only empty ones are ever cut off."""
        line, cells = row
        if len(cells) > width and "".join(cells[width:]).strip():
            raise TopicLatticeError(
                f"{self.name}, line {line}: {len(cells)} fields under a header of {width}; "
                "name every column, and put quotes around text that holds the separator."
            )
        return cells[:width] + [""] * (width - len(cells))


def read_parquet(file: File) -> pd.DataFrame:
    import pyarrow.parquet as pq

    with reading(file.name, "Parquet"):
        parquet = pq.ParquetFile(file.binary())
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        files.check_unpacked(file.name, sum(group.total_byte_size for group in groups))
        frame: pd.DataFrame = parquet.read().to_pandas(integer_object_nulls=True)
    return frame


def read_sheets(file: File, known: Collection[str] = ()) -> dict[str, Iterable[Row]]:
    """All rows of a file, or of each sheet of a workbook, by the name that messages give them."""
    if file.is_workbook:
        return _sheets(file)
    if file.is_parquet:
        frame = read_parquet(file)
        if not isinstance(frame.index, pd.RangeIndex):
            frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
        return {file.name: _typed(chain([frame.columns], frame.itertuples(index=False)))}
    return {file.name: _delimited(file, known)}


def read_tables(file: File, known: Collection[str] = ()) -> list[Table]:
    """A file's table, or a workbook's, one per filled sheet. `known` column keys help to find the header."""
    tables = [
        table for name, rows in read_sheets(file, known).items() if (table := _table(name, rows, known))
    ]
    if not tables:
        raise TopicLatticeError(f"{file.name} is empty; export it again.")
    return tables


def read_wide_tables(file: File, known: Collection[str] = ()) -> list[Table]:
    """Like `read_tables`, without a workbook's sheets of notes. Warns of all that is skipped."""
    tables = read_tables(file, known)
    wide = [table for table in tables if len(table.header) > 1] or tables
    for table in tables:
        for note in table.notes() if table in wide else [f"Skipped {table.name}, which has only one column."]:
            warn(note)
    return wide


def read_table(file: File, known: Collection[str] = ()) -> Table:
    first, *others = read_wide_tables(file, known)
    if others:
        raise TopicLatticeError(
            f"{file.name} has {len(others) + 1} sheets of tables; save the one to read alone."
        )
    return first


def _typed(rows: Iterable[Iterable[object]]) -> Iterator[Row]:
    return ((line, [as_text(value) for value in row]) for line, row in enumerate(rows, 1))


def _sheets(file: File) -> dict[str, Iterable[Row]]:
    from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

    def rows(name: str) -> Iterator[Row]:
        # A cell that shows `#DIV/0!` is not a blank one.
        cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(preserve_errors=True)
        return _typed([c.value if isinstance(c, CellError) else c for c in row] for row in cells)

    with reading(file.name, "a workbook"):
        book = CalamineWorkbook.from_filelike(file.binary())
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return {f"{file.name} [{name}]" if len(names) > 1 else file.name: rows(name) for name in names}


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def is_blank(cells: list[str]) -> bool:
    if len(cells) == 1 and cells[0].startswith("```"):  # the fence around a pasted table
        return True
    return not any(map(str.strip, cells))


def _recognised(cells: list[str], known: Collection[str]) -> int:
    return len({column_key(cell) for cell in cells if len(cell) < 200}.intersection(known)) if known else 0


def _table(name: str, rows: Iterable[Row], known: Collection[str]) -> Table | None:
    empty: list[int] = []

    def filled_rows() -> Iterator[Row]:
        for row in rows:
            if not is_blank(row[1]):
                yield row
            elif len(row[1]) > 1:
                empty.append(row[0])

    rest = filled_rows()
    first = list(islice(rest, SAMPLE))
    if not first:
        return None
    sample = [cells for _, cells in first]
    at = _header_at(sample, known)
    if at + 1 < len(first) and re.fullmatch(r"[-\s]+", "".join(sample[at + 1])):  # a rule under the header
        empty.append(first.pop(at + 1)[0])
        del sample[at + 1]
    above = [tidy(" ".join(cells)) for cells in sample[:at]]
    header = [tidy(cell) for cell in sample[at]]
    return Table(name, header, sample[at + 1 :], chain(first[at + 1 :], rest), above, empty)


def _header_at(sample: list[list[str]], known: Collection[str]) -> int:
    """Titles and export details above a table fill fewer of its columns than the header does."""
    filled = [_filled(cells) for cells in sample]
    scores = [(_recognised(cells, known), count) for cells, count in zip(sample[:30], filled, strict=False)]
    best = scores.index(max(scores))
    if scores[best][0] and all(count <= 2 or count < filled[best] for count in filled[:best]):
        return best
    width = max(filled)
    for at, cells in enumerate(sample):
        # R writes no cell above the row names, so its header is told from a title by the values below it.
        above_values = any(
            _VALUE.fullmatch(cell.strip()) for row in sample[at + 1 : at + 2] for cell in row[1:]
        )
        lacks_only_corner = filled[at] == width - 1 and (
            not cells[0].strip() or (filled[at] > 1 and above_values)
        )
        if filled[at] == width or lacks_only_corner or filled[at] > max(2, width / 2):
            return at
    raise AssertionError("the widest row is always taken")


def _delimited(file: File, known: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), files.MAX_FIELD))
    lines = file.lines()
    if stated := re.match(r'"?sep=([^"\n])"?[,;\t]*\n', file.head):  # Excel's own hint
        separator = stated[1]
        lines = ("" if line.lstrip('"').startswith("sep=") else line for line in lines)
    else:
        separator = _separator(file, known)
    literal = separator == "\t" and _quotes_are_text(file)
    reader = csv.reader(
        lines,
        delimiter=separator,
        skipinitialspace=True,
        strict=True,  # or else a stray quote swallows the rows after it
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            files.check_field(file.name, files.MAX_FIELD + 1)
        raise TopicLatticeError(
            f"{file.name}, line {line}: a quote is not closed where its field ends; "
            'write "" for a quote in text.'
        ) from None


def _separator(file: File, known: Collection[str]) -> str:
    """The one under which most column names are known, and then most rows are equally wide."""

    def score(separator: str) -> tuple[int, float]:
        rows: list[list[str]] = []
        reader = csv.reader(
            file.lines(), delimiter=separator, skipinitialspace=True, strict=separator != "\t"
        )
        with suppress(csv.Error):  # the rows before a fault still count
            rows.extend(islice((cells for cells in reader if not is_blank(cells)), 30))
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        names = max((_recognised(cells, known) for cells in rows), default=0)
        if names and len(rows[_header_at(rows, known)]) == 1:
            return names, 0.0
        return names, max(widths.values(), default=0) / max(len(rows), 1)

    scores = {separator: score(separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if not known and scores[best][1] < 0.5 < score(" ")[1]:
        return " "
    return best if scores[best][1] else _NO_SEPARATOR


def _quotes_are_text(file: File) -> bool:
    """Web of Science and many scripts write tabs with no quoting, so a title may begin with a quote."""
    stray = re.compile(r'(?:^|\t)"(?!(?:[^"\t]|"")*+" *(?:\t|$))')
    widths, found = set(), False
    for line in file.lines():
        if line.strip():
            widths.add(line.count("\t"))
            found = found or ('"' in line and bool(stray.search(line)))
    return found and max(widths) - min(widths) <= (max(widths) > 20)  # its rows may end in one tab more
