"""The tables by which the paper chooses its parameters: Figures 4 and 10, and Table 1.

A number of concepts is missing (`pd.NA`) where it is past the limit of `lattice.MAX_CONCEPTS`.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topiclattice.analysis.context import Context
from topiclattice.analysis.lattice import TooManyConcepts
from topiclattice.analysis.reduction import PAPER_CORE, PAPER_SUPPORT, Core
from topiclattice.analysis.weights import incidence

THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
WHOLE_CORPUS = "(corpus)"


def threshold_sweep(
    weights: NDArray[np.float32],
    thresholds: Iterable[float] = THRESHOLDS,
    entities: Mapping[str, NDArray[Any]] | None = None,
) -> pd.DataFrame:
    """Density and lattice size by threshold, for the whole corpus and for entities given by their rows.

    Density and topics per document count all documents; `documents_with_topic` says how many have any.
    """
    subjects: list[tuple[str, Any]] = [(WHOLE_CORPUS, slice(None)), *(entities or {}).items()]
    records = []
    for threshold in thresholds:
        whole = incidence(weights, threshold)
        for name, rows in subjects:
            table = whole[rows]
            density, labelled = _density(table), int(table.any(axis=1).sum())
            concepts = _concepts(Core(table, 0, 0))
            records.append(
                (name, threshold, len(table), labelled, density, density * table.shape[1], concepts)
            )
    return _frame(
        records, "subject threshold documents documents_with_topic density topics_per_document concepts"
    )


def core_sweep(
    context: Context, ps: Iterable[int] = (1, 2, 3), qs: Iterable[int] = (1, 2, 4, 8, 16, 32)
) -> pd.DataFrame:
    """The size of each p,q-core, and of its lattice.

    >>> print(core_sweep(Context(np.array([[1, 1], [1, 0], [0, 1]]), ["a", "b"]), [1, 2], [1]))
       p  q  objects  attributes  concepts
    0  1  1        3           2         4
    1  2  1        1           2         1
    """
    cores = (Core(context.incidence, p, q) for p, q in product(ps, qs))
    records = [(core.p, core.q, core.objects, len(core.columns), _concepts(core)) for core in cores]
    return _frame(records, "p q objects attributes concepts")


def term_sweep(
    term_context: Callable[[int], Context], tops: Iterable[int] = (5, 10, 15, 20, 25, 30, 40, 50)
) -> pd.DataFrame:
    """The size of the term lattice by the number of top terms that each topic is given."""
    records = []
    for top in tops:
        table = term_context(top).incidence
        lengths = table.sum(axis=1)
        records.append(
            (top, int((lengths > 0).sum()), int((lengths > 1).sum()), _concepts(Core(table, 0, 0)))
        )
    return _frame(records, "top terms shared_terms concepts")


def entity_table(
    contexts: Mapping[str, Context], core: tuple[int, int] = PAPER_CORE, min_support: float = PAPER_SUPPORT
) -> pd.DataFrame:
    """The paper's Table 1: each entity's concepts in all, in its core, and in the core's iceberg."""
    records = []
    for name, context in contexts.items():
        table = context.incidence
        reduced = Core(table, *core)
        whole = (name, *table.shape, _density(table), _concepts(Core(table, 0, 0)))
        counts = (_concepts(reduced), _concepts(reduced, min_support))
        records.append((*whole, reduced.objects, len(reduced.columns), *counts))
    return _frame(
        records,
        "subject documents topics density concepts core_documents core_topics core_concepts view_concepts",
    )


def _density(table: NDArray[np.bool_]) -> float:
    return int(np.count_nonzero(table)) / max(table.size, 1)


def _concepts(core: Core, min_support: float = 0.0) -> int | None:
    try:
        return len(core.iceberg(min_support))
    except TooManyConcepts:
        return None


def _frame(records: list[Any], header: str) -> pd.DataFrame:
    columns = header.split()
    frame = pd.DataFrame(records, columns=columns)
    return frame.astype({column: "Int64" for column in columns if column.endswith("concepts")})
