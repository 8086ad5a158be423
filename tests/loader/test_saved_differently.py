"""However a table was saved, each reader gives the clean file's result."""

import csv
import io
import re
import unicodedata

import openpyxl
import pytest

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.contexts import read_context
from topiclattice.loader.importing import read_model
from topiclattice.loader.reading import ReadOptions, read_corpus

pytestmark = pytest.mark.filterwarnings("ignore::topiclattice.analysis.errors.TopicLatticeWarning")


def as_corpus(path, encoding):
    corpus, _ = read_corpus([path], ReadOptions(encoding=encoding))
    return corpus.documents.to_numpy().tolist(), corpus.entities["name"].tolist()


def as_context(path, encoding):
    context = read_context(path, encoding=encoding)
    return context.objects, context.attributes, context.incidence.tolist()


def as_model(path, encoding):
    model = read_model([path], encoding=encoding)
    return model.ids, (model.weights * 100).round().tolist()


WEIGHTS = (["café", "None", "c"], [[75, 25], [50, 50], [10, 90]])
READERS = {
    "corpus": (
        as_corpus,
        [
            ["id", "abstract", "authors", "year"],
            ["café", 'A, "b"; c', "Zoé; Alpha", "2019"],
            ["007", "None", "Zoé", "2020"],
        ],
        ([["café", "", 'A, "b"; c', 2019], ["007", "", "None", 2020]], ["Alpha", "Zoé"]),
    ),
    "context": (
        as_context,
        [["object", "süß", "None"], ["café", "1", "0"], ["NA", "1", "1"]],
        (["café", "NA"], ["süß", "None"], [[True, False], [True, True]]),
    ),
    "model": (
        as_model,
        [["id", "topic_0", "topic_1"], ["café", "0.75", "0.25"], ["None", "0.5", "0.5"], ["c", "0.1", "0.9"]],
        WEIGHTS,
    ),
    "mallet": (
        as_model,
        [["0", "café", "0.75", "0.25"], ["1", "None", "0.5", "0.5"], ["2", "c", "0.1", "0.9"]],
        WEIGHTS,
    ),
    "mallet pairs": (
        as_model,
        [
            ["0", "café", "0", "0.75", "1", "0.25"],
            ["1", "None", "1", "0.5", "0", "0.5"],
            ["2", "c", "1", "0.9", "0", "0.1"],
        ],
        WEIGHTS,
    ),
}


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def each(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [
        ["Report"],
        [],
        *each(rows, lambda c: float(c) if re.fullmatch(r"0\.\d+|[1-9]\d*", c) else c),
    ]:
        book.active.append(row)
    book.create_sheet("Notes").append(["Saved for a test"])
    book.save(content)
    return content.getvalue()


WAYS = {
    "clean": saved,
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "bars": lambda rows: saved(rows, delimiter="|"),
    "decimal commas": lambda rows: saved(each(rows, lambda c: c.replace("0.", "0,")), delimiter=";"),
    "quoted decimal commas": lambda rows: saved(each(rows, lambda c: c.replace("0.", "0,"))),
    "separator line": lambda rows: b"sep=;\n" + saved(rows, delimiter=";"),
    "all quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "CRLF": lambda rows: saved(rows, lineterminator="\r\n"),
    "CR": lambda rows: saved(rows, lineterminator="\r"),
    "byte-order mark": lambda rows: saved(rows, "utf-8-sig"),
    "UTF-16": lambda rows: saved(rows, "utf-16", delimiter="\t", lineterminator="\r\n"),
    "title": lambda rows: saved([["Report"], ["Exported", "today"], [], *rows]),
    "padded title": lambda rows: saved([["Report"] + [""] * (len(rows[0]) - 1), *rows]),
    "empty rows": lambda rows: saved([*rows[:2], [], [""] * len(rows[0]), *rows[2:], [" "]]),
    "trailing separator": lambda rows: saved([[*row, ""] for row in rows]),
    "header case": lambda rows: saved(
        [
            [re.sub(r"^(id|a\w+|year|object|topic_.)$", lambda m: f" {m[0].upper()} ", c) for c in rows[0]],
            *rows[1:],
        ]
    ),
    "whole numbers with a point": lambda rows: saved(
        each(rows, lambda c: re.sub(r"^(\d|\d{4})$", r"\1.0", c))
    ),
    "NFD": lambda rows: saved(each(rows, lambda c: unicodedata.normalize("NFD", c))),
    "workbook": workbook,
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("reader", READERS)
def test_same_result(tmp_path, reader, way):
    read, rows, expected = READERS[reader]
    path = tmp_path / ("a.xlsx" if way == "workbook" else "a.csv")
    path.write_bytes(WAYS[way](rows))
    assert read(path, None) == expected


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("reader", READERS)
def test_an_unmarked_encoding_is_asked_for(tmp_path, reader, encoding):
    read, rows, expected = READERS[reader]
    (path := tmp_path / "a.csv").write_bytes(saved(rows, encoding))
    with pytest.raises(TopicLatticeError, match="--encoding"):
        read(path, None)
    assert read(path, encoding) == expected


@pytest.mark.parametrize("reader", [as_corpus, as_context, as_model])
def test_ascii_in_unmarked_utf16_does_not_pass_for_utf8(tmp_path, reader):
    (path := tmp_path / "a.csv").write_bytes("id,text\na,1\n".encode("utf-16-le"))
    with pytest.raises(TopicLatticeError, match="--encoding"):
        reader(path, None)


def test_a_spreadsheet_error_is_no_blank(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(workbook([["object", "a", "b"], ["p", "#DIV/0!", "X"]]))
    with pytest.raises(TopicLatticeError, match="#DIV/0!"):
        read_context(path)
