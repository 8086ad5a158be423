"""The year in a date of any spelling. Day and month are not needed, so their order never matters."""

import re
import unicodedata
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.files import shown

_NUMBER = re.compile(r"(\d{1,19})(?:[.,]0*)?|(\d{5}|\d{9,10})[.,]\d+", re.ASCII)
_YEAR = re.compile(
    r"(?<![\d+])(?<!:\d\d[ ][-])(?<!:\d\d[-.])(1\d{3}|2[01]\d\d)(?:(?!\d)|[01]\d[0-3]\dT)", re.ASCII
)
_GROUPED = re.compile(r"[12][,. ]\d{3}|\d\.\d{1,9}[eE]\+?0?3", re.ASCII)
_SHORT_YEAR = re.compile(r"\d\d?[-/. ]+(\d\d?|[^\W\d]{3,9})[-/., ]+\d\d\b|[^\W\d]{3,9}[- ](\d\d?, )?\d\d$")


def year_of(value: str) -> int:
    """0 where the value holds none."""
    value = unicodedata.normalize("NFKC", value).strip()
    if _GROUPED.fullmatch(value):  # a spreadsheet's 2,019 or 2.019E+03
        value = f"{float(value):.0f}" if "e" in value.lower() else value[0] + value[2:]
    if not (number := _NUMBER.fullmatch(value)):
        return int(found[1]) if (found := _YEAR.search(value)) else 0
    digits = number[1] or number[2]
    if len(digits) in (3, 4):
        return int(digits) if 100 <= int(digits) < 2200 else 0
    if len(digits) == 5:  # a spreadsheet's count of days
        return (date(1899, 12, 30) + timedelta(int(digits))).year if 0 < int(digits) < 80_000 else 0
    if re.fullmatch(r"(1[5-9]|20)\d\d(0[1-9]|1[0-2])([0-3]\d(\d{4}|\d{6})?)?", digits):  # 20190304
        return int(digits[:4])
    if len(digits) >= 9:  # Unix time, in seconds or their thousandths, millionths or billionths
        seconds = int(digits) // 1000 ** ((len(digits) - 8) // 3)
        return (date(1970, 1, 1) + timedelta(seconds=seconds)).year if seconds < 2**32 else 0
    return 0


def read_years(values: pa.ChunkedArray, where: str) -> tuple[NDArray[np.int32], list[str]]:
    """Each value's year or 0, and the distinct values that were filled but held none."""
    coded = values.combine_chunks().dictionary_encode()
    distinct = coded.dictionary.to_pylist()
    years = np.array([year_of(value) for value in distinct], np.int32)
    unread = [value for value, year in zip(distinct, years, strict=True) if value and not year]
    if short := next((value for value in unread if _SHORT_YEAR.match(value)), None):
        raise TopicLatticeError(
            f"{where}: the year in {shown(short)} is ambiguous; write years with four digits, "
            "or name another column with --date."
        )
    return years[coded.indices.to_numpy()], unread
