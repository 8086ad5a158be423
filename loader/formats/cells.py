"""Single values: any of them as text, and the forms in which two are compared."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

# A name and its identifier travel as one string, joined by a character that tidy text never holds.
WITH_ID = "\x1f"
TOTAL = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_WORD = re.compile(r"[^\W_]+")

Cell = str | list[str]


def tidy(name: str) -> str:
    """One spelling for all that look the same: NFC, with single plain spaces."""
    if not name.isprintable():
        name = _UNPRINTABLE.sub("", name)
    return unicodedata.normalize("NFC", " ".join(name.split()))


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def column_key(name: str) -> str:
    """`Source title`, `source_title` and ` SOURCE TITLE` name one column."""
    return "".join(words(name)) or name.strip()


def as_text(value: Any) -> str:
    """A value from JSON, a workbook or a DataFrame, as it would be typed."""
    if isinstance(value, str):
        # JSON can hold half of a surrogate pair, which no database can store.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, Mapping):
        return _named(value).partition(WITH_ID)[0]
    if isinstance(value, list | tuple | np.ndarray):
        return " ".join(map(as_text, value))
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 2**53:
        return str(int(value))
    return str(value)


def as_cell(value: Any) -> Cell:
    """Like `as_text`, but a list stays a list, and an object keeps its identifier."""
    if isinstance(value, Mapping):
        return [_named(value)]
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple | np.ndarray):
        return [_named(item) if isinstance(item, Mapping) else as_text(item) for item in value]
    return as_text(value)


def _named(item: Mapping[str, Any]) -> str:
    def first(*keys: str) -> str:
        return next(filter(None, (as_text(item.get(key)) for key in keys)), "")

    name = first("display_name", "name", "full_name", "literal", "text", "value", "date-parts")
    name = name or ", ".join(filter(None, [first("family", "last"), first("given", "first")]))
    key = first("id", "authorId", "author_id", "orcid", "ORCID")
    return name + WITH_ID + key if name and key else name
