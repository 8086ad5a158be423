"""The report: one HTML file that works offline."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.view import View
from topiclattice.drawing.picture import write_file


class ReportEntity(NamedTuple):
    kind: str
    name: str
    rows: NDArray[np.integer]  # of its documents
    view: View


@dataclass(frozen=True, eq=False)
class ReportData:
    """One model and its stored views. The documents are the rows of `model.weights`, and may be none."""

    corpus_name: str
    model_name: str
    model: TopicModel
    terms: Sequence[Sequence[tuple[str, float]]]  # as `top_terms` gives them; may be empty
    threshold: float
    ids: Sequence[str]
    titles: Sequence[str]  # empty where missing
    years: NDArray[np.floating]  # NaN where missing
    incidence: NDArray[np.bool_]  # documents x topics, at the threshold
    corpus_view: View | None = None
    term_view: View | None = None
    entities: Sequence[ReportEntity] = ()


def write_report(path: str | PathLike[str], data: ReportData) -> None:
    items = "".join(f"<li>{html.escape(name)}" for name in data.model.names)
    write_file(Path(path), f"<!doctype html><meta charset=utf-8><ol>{items}</ol>".encode())
