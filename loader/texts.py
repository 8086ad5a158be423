"""A corpus's texts, which are most of its bytes, kept out of the process's own memory."""

import mmap
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Self, overload

import numpy as np
import pandas as pd
import pyarrow as pa

PAGE = 5000  # texts that are in memory at a time


class TextFile:
    """Texts are added to a nameless temporary file, and come back as a column that maps it."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets = [np.zeros(1, np.int64)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()  # a column keeps the bytes for as long as it lives

    def add(self, texts: "pd.Series[str] | list[str]") -> None:
        for chunk in pa.chunked_array(pa.array(texts, pa.large_string())).chunks:
            _, offsets, data = chunk.buffers()
            ends = np.frombuffer(offsets, np.int64, len(chunk) + 1, 8 * chunk.offset)
            self._offsets.append(ends[1:] - ends[0] + self._file.tell())
            self._file.write(data[ends[0] : ends[-1]])

    def column(self) -> "pd.Series[str]":
        self._file.write(b"\0")  # an empty file cannot be mapped
        self._file.flush()
        data, offsets = (
            mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ),
            np.concatenate(self._offsets),
        )
        array = pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))
        return pd.Series(array, dtype=str)


def on_disk(pages: Iterable["pd.Series[str] | list[str]"]) -> "pd.Series[str]":
    with TextFile() as file:
        for page in pages:
            file.add(page)
        return file.column()


class TitledTexts(Sequence[str]):
    """Each document's title and text as one string, made when it is asked for."""

    def __init__(self, titles: "pd.Series[str]", texts: "pd.Series[str]") -> None:
        self._titles, self._texts = (pa.array(column, pa.large_string()) for column in (titles, texts))

    def __len__(self) -> int:
        return len(self._texts)

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> list[str]: ...
    def __getitem__(self, at: int | slice) -> str | list[str]:
        if isinstance(at, slice):
            return list(map("{}\n{}".format, self._titles[at].to_pylist(), self._texts[at].to_pylist()))
        return f"{self._titles[at]}\n{self._texts[at]}"

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), PAGE):
            yield from self[start : start + PAGE]
