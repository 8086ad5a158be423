"""One file's columns, in their roles, as document fields and mentions of entities."""

import unicodedata
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.corpora.duplicates import content_ids
from topiclattice.loader.corpora.entities import PLACEHOLDER, Mentions
from topiclattice.loader.corpora.names import split_authors, split_names
from topiclattice.loader.corpora.roles import Columns, Roles
from topiclattice.loader.corpora.years import read_years
from topiclattice.loader.formats.cells import WITH_ID, Cell, tidy
from topiclattice.loader.formats.files import check_field, listed
from topiclattice.loader.formats.records import Column, Records

_TEXT = pa.large_string()
_NAMES = pa.large_list(_TEXT)


def document_fields(records: Records, roles: Roles, date_was_named: bool) -> pd.DataFrame:
    """A row for each record, with `id`, `title`, `text`, `year` and `doi`. Adds to the records' notes."""

    def first_filled(columns: Columns, one_line: bool = True) -> pa.ChunkedArray:
        arrays = [_strings(records.name, column, one_line) for _, column in columns]
        return (
            reduce(_or, arrays)
            if arrays
            else pa.chunked_array([pa.repeat(pa.scalar("", _TEXT), records.count)])
        )

    texts = [first_filled(columns, one_line=False) for columns in roles.texts or [[]]]
    text = texts[0]
    if len(texts) > 1:
        text = pc.utf8_trim_whitespace(pc.binary_join_element_wise(*texts, pa.scalar("\n", _TEXT)))
    years = np.zeros(records.count, np.int32)
    for name, column in roles.date:
        if not years.all():
            undated = pc.if_else(years == 0, first_filled([(name, column)]), "")
            found, unread = read_years(undated, f"{records.name}, column {name!r}")
            if unread and date_was_named and not found.any():
                raise TopicLatticeError(
                    f"{records.name}: column {name!r} holds no dates ({listed(unread, 3)}); "
                    "give --date another."
                )
            if unread:
                records.notes.append(
                    f"{records.name}: no year in these values of {name!r}: {listed(unread, 3)}."
                )
            years += found
    doi = pc.extract_regex(pc.utf8_lower(first_filled(roles.doi)), r"(?P<doi>10\.\d+(?:\.\d+)*/\S+)")
    doi = pc.struct_field(doi, "doi").fill_null("")
    fields = {
        "id": _or(first_filled(roles.id), doi),
        "title": first_filled(roles.title),
        "text": text,
        "doi": doi,
    }
    documents: pd.DataFrame = pa.table(fields).to_pandas()
    documents.insert(3, "year", pd.Series(pd.arrays.IntegerArray(years, years == 0)))
    if (lacking := documents["id"] == "").any():
        documents.loc[lacking, "id"] = content_ids(documents[lacking])
    return documents


def entity_mentions(roles: Roles, first: int) -> list[Mentions]:
    mentions = []
    for kind, columns in roles.entities:
        if kind == "venue" and len(columns) == 1 and not isinstance(column := columns[0][1], list):
            coded = column.combine_chunks().dictionary_encode()  # a few venues have all the documents
            names = pa.array([split_names(cell, None) for cell in coded.dictionary.to_pylist()], _NAMES)
            names = names.take(coded.indices)
        elif kind == "author":
            ids = _cells(roles.author_ids) if roles.author_ids else None
            names = pa.array(split_authors(_cells(columns), ids), _NAMES)
        else:
            names = pa.array(
                [split_names(cell, None if kind == "venue" else ";") for cell in _cells(columns)], _NAMES
            )
        mentions.append(Mentions(kind, first, names))
    return mentions


def _or(values: pa.ChunkedArray, others: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(values, ""), others, values)


def _cells(columns: Columns) -> list[Cell]:
    lists = [column if isinstance(column, list) else column.to_pylist() for _, column in columns]
    return reduce(lambda cells, others: [a or b for a, b in zip(cells, others, strict=True)], lists)


def _strings(name: str, column: Column, one_line: bool) -> pa.ChunkedArray:
    if isinstance(column, list):
        flat = [
            c if isinstance(c, str) else " ".join(item.partition(WITH_ID)[0] for item in c) for c in column
        ]
        column = pa.chunked_array([flat], _TEXT)
    if len(column):
        check_field(name, pc.max(pc.utf8_length(column)).as_py())
    pieces = [chunk.slice(at, 4096) for chunk in column.chunks for at in range(0, len(chunk), 4096)]
    return pa.chunked_array([_cleaned(piece, one_line) for piece in pieces], _TEXT)


def _cleaned(values: pa.Array, one_line: bool) -> pa.Array:
    """Trimmed and in NFC. Only the few values that need it pass through Python."""
    odd = (
        pc.match_substring_regex(values, r"[^ -~]|  ") if one_line else pc.invert(pc.string_is_ascii(values))
    )
    clean = tidy if one_line else lambda text: unicodedata.normalize("NFC", text)
    before = values.filter(odd).to_pylist()
    if (after := [clean(value) for value in before]) != before:
        values = pc.replace_with_mask(values, odd, pa.array(after, _TEXT))
    values = pc.utf8_trim_whitespace(values)
    placeholder = pc.match_substring_regex(values, PLACEHOLDER)
    return pc.if_else(placeholder, "", values) if placeholder.true_count else values
