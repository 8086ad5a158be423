"""Cross tables in files."""

from pathlib import Path

import fsspec
import numpy as np

from topiclattice.analysis.context import Context


def read_context(path: str | Path, *, encoding: str | None = None) -> Context:
    with fsspec.open(str(path), "rt", compression="infer", encoding=encoding or "utf-8-sig") as file:
        lines = file.read().splitlines()
    if lines[0] == "B":
        n, m = int(lines[2]), int(lines[3])
        rows = [[mark in "Xx" for mark in line] for line in lines[5 + n + m : 5 + 2 * n + m]]
        return Context(np.array(rows, bool).reshape(n, m), lines[5 + n : 5 + n + m], lines[5 : 5 + n])
    items = sorted({item for line in lines for item in line.split()}, key=int)
    return Context(np.array([[item in row for item in items] for row in map(str.split, lines)]), items)
