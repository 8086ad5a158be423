"""Formal concept analysis straight from the definitions, and random contexts to check against it."""

from fractions import Fraction
from itertools import chain, combinations

import numpy as np
from hypothesis import strategies as st

from topiclattice.analysis.context import Context


def context_of(incidence):
    incidence = np.asarray(incidence, bool)
    return Context(incidence, [f"t{column}" for column in range(incidence.shape[1])])


@st.composite
def tables(draw, objects=12, attributes=7):
    """Sparse to dense tables, with rows and columns that are repeated, empty or full."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = rng.integers(0, objects + 1), rng.integers(0, attributes + 1)
    table = rng.random(shape) < rng.choice([0.1, 0.3, 0.5, 0.7, 0.9])
    if table.size and draw(st.booleans()):
        table = table[rng.integers(shape[0], size=shape[0])][:, rng.integers(shape[1], size=shape[1])]
    return table


def rows_of(table):
    return [frozenset(np.flatnonzero(row).tolist()) for row in table]


def closure(table, attributes):
    return frozenset(np.flatnonzero(table[table[:, sorted(attributes)].all(axis=1)].all(axis=0)).tolist())


def size(table, attributes):
    return int(table[:, sorted(attributes)].all(axis=1).sum())


def concepts(table, min_support="0"):
    """Intent -> size."""
    intents = {frozenset(range(table.shape[1]))}
    for row in set(rows_of(table)):
        intents |= {intent & row for intent in intents}
    sizes = {intent: size(table, intent) for intent in intents}
    return {intent: n for intent, n in sizes.items() if n >= Fraction(min_support) * len(table)}


def covers(intents):
    found = set()
    for upper in intents:
        below = [intent for intent in intents if intent > upper]
        found |= {(lower, upper) for lower in below if not any(other < lower for other in below)}
    return found


def core(table, p, q):
    rows, columns = list(range(table.shape[0])), list(range(table.shape[1]))
    while True:
        kept_rows = [row for row in rows if table[row, columns].sum() >= p]
        kept_columns = [column for column in columns if table[rows, column].sum() >= q]
        if (kept_rows, kept_columns) == (rows, columns):
            return rows, columns
        rows, columns = kept_rows, kept_columns


def subsets(items):
    return map(frozenset, chain.from_iterable(combinations(items, n) for n in range(len(items) + 1)))


def implications(table, intents):
    """(minimal generator, intent) wherever the two differ and the intent has objects."""
    return {
        (premise, intent)
        for intent in intents
        for premise in subsets(intent)
        if premise != intent
        and size(table, intent)
        and closure(table, premise) == intent
        and all(closure(table, premise - {attribute}) != intent for attribute in premise)
    }
