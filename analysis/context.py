"""Formal contexts, which say which object has which attribute, and their p,q-cores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topiclattice.analysis.errors import TopicLatticeError

MAX_CELLS = 1_000_000_000  # a byte each: five million documents with 200 topics


@dataclass(frozen=True, eq=False)
class Context:
    """A cross table. Without `objects`, an object is labelled by its row number."""

    incidence: NDArray[np.bool_]
    attributes: Sequence[str]
    objects: Sequence[str] | None = None

    def __post_init__(self) -> None:
        incidence = crosses(self.incidence)
        object.__setattr__(self, "incidence", incidence)
        rows, columns = incidence.shape
        if len(self.attributes) != columns:
            raise TopicLatticeError(
                f"The table has {columns} columns but {len(self.attributes)} attribute names; give one each."
            )
        if self.objects is not None and len(self.objects) != rows:
            raise TopicLatticeError(
                f"The table has {rows} rows but {len(self.objects)} object names; give one each."
            )
        if len(set(self.attributes)) != columns:
            [(name, _)] = Counter(self.attributes).most_common(1)
            raise TopicLatticeError(f"Several attributes are named {name!r}; give each its own name.")

    def labels(self, rows: Sequence[int]) -> list[str]:
        """The labels of the objects in these rows."""
        objects = self.objects
        return list(map(str, rows)) if objects is None else [objects[row] for row in rows]

    def select(self, rows: NDArray[np.integer] | NDArray[np.bool_]) -> "Context":
        """The context of some objects, given by row numbers or a mask. They keep their labels."""
        rows = row_numbers(rows)
        return Context(self.incidence[rows], self.attributes, self.labels(rows.tolist()))

    def core(self, p: int, q: int) -> "Context":
        """The largest sub-context in which every object has p attributes and every attribute q objects.

        >>> Context(np.array([[1, 1, 0], [1, 1, 0], [0, 1, 1]]), ["a", "b", "c"]).core(2, 2).attributes
        ['a', 'b']
        """
        columns = core_columns(self.incidence, p, q)
        incidence = self.incidence.take(columns, axis=1)
        return Context(incidence, [self.attributes[column] for column in columns], self.objects).select(
            incidence.sum(axis=1) >= p
        )


def check_size(objects: int, attributes: int) -> None:
    """Refuse a table of more than `MAX_CELLS` cells, before any memory is spent on it."""
    if objects * attributes > MAX_CELLS:
        raise TopicLatticeError(
            f"A table of {objects:,} objects and {attributes:,} attributes is past the limit of "
            f"{MAX_CELLS:,} cells; leave out rare attributes or take a sample of the objects."
        )


def crosses(table: ArrayLike) -> NDArray[np.bool_]:
    """A table of 0 and 1 as a bool array. Anything else is an error."""
    try:
        table = np.asarray(table)
    except ValueError:
        raise TopicLatticeError("The rows of the table differ in length; fill them up with 0.") from None
    if table.ndim != 2:
        raise TopicLatticeError(f"A context has rows and columns, not shape {table.shape}; give a 2-D table.")
    check_size(*table.shape)
    if table.dtype != np.bool_ and not ((table == 0) | (table == 1)).all():
        raise TopicLatticeError(
            "A context holds only 0 and 1, or False and True; for weights, pass `weights >= threshold`."
        )
    return table.astype(np.bool_, copy=False)


def row_numbers(rows: NDArray[np.integer] | NDArray[np.bool_]) -> NDArray[np.intp]:
    """Row numbers, from row numbers or a mask."""
    rows = np.asarray(rows)
    return np.flatnonzero(rows) if rows.dtype == np.bool_ else rows.astype(np.intp, copy=False)


def core_columns(incidence: NDArray[np.bool_], p: int, q: int) -> NDArray[np.intp]:
    """The attributes of the p,q-core (Hanika and Hirth). Its objects are those with p of them."""
    if p < 0 or q < 0 or p != int(p) or q != int(q):
        raise TopicLatticeError(f"A core takes two whole numbers from 0 up, not {p},{q}; try --core 2,8.")
    heights = incidence.sum(axis=0)
    if p <= 1:  # an object that leaves has no cross left to take with it
        return np.flatnonzero(heights >= q)
    lengths = incidence.sum(axis=1)
    rows, columns = np.ones(len(lengths), np.bool_), np.ones(len(heights), np.bool_)
    while True:
        short = rows & (lengths < p)
        rows ^= short
        heights -= incidence[short].sum(axis=0)
        rare = columns & (heights < q)
        if not rare.any():
            return np.flatnonzero(columns)
        columns ^= rare
        lengths -= incidence[:, rare].sum(axis=1)
