"""Motifs straight from their definition, by trying every subset and every order."""

from itertools import combinations, permutations

from hypothesis import strategies as st

from topiclattice.analysis.view import Motif, Parameters, Pattern, View

LEAST = {"nominal": 2, "ordinal": 2, "interordinal": 3, "contranominal": 3, "crown": 4}


def intersections(rows):
    closed = set()
    for row in map(frozenset, rows):
        closed |= {row, *(row & other for other in closed)}
    return closed


def family(rows, attributes):
    whole = frozenset(attributes)
    return intersections([whole, *(whole.intersection(row) for row in rows)])


def scale(kind, order):
    """The family of a motif on the attributes in this order."""
    n = len(order)
    singletons = [(a,) for a in order]
    sets = {
        "nominal": lambda: singletons,
        "ordinal": lambda: [order[:end] for end in range(1, n)],
        "interordinal": lambda: [order[start:end] for start, end in combinations(range(n + 1), 2)],
        "contranominal": lambda: [subset for k in range(n) for subset in combinations(order, k)],
        "crown": lambda: singletons + [(order[i - 1], order[i]) for i in range(n)],
    }[kind]()
    return {frozenset(), frozenset(order), *map(frozenset, sets)}


def order_of(kind, sets, attributes):
    """The least order in which the family is of this type, or None."""
    if kind == "ordinal":
        sets = sets | {frozenset()}
    if len(attributes) < LEAST[kind] or len(sets) != len(scale(kind, attributes)):
        return None
    orders = [attributes] if kind in ("nominal", "contranominal") else permutations(attributes)
    return next((order for order in orders if scale(kind, order) == sets), None)


def subsets(rows):
    attributes = sorted({a for row in rows for a in row})
    return [subset for k in range(2, len(attributes) + 1) for subset in combinations(attributes, k)]


def naive_motifs(rows, mode):
    found = set()
    for subset in subsets(rows):
        sets = family(rows, subset)
        for kind in LEAST:
            if order := order_of(kind, sets, subset):
                found.add(Motif(kind, order, any(set(subset) <= set(row) for row in rows)))
    if mode == "all":
        return found
    return {
        m for m in found if not any(m.type == o.type and set(m.attributes) < set(o.attributes) for o in found)
    }


def scale_rows(kind, order):
    """The fewest rows that make an unsupported motif of this type; a chain is always supported."""
    order, n = tuple(order), len(order)
    rows = {
        "nominal": [(a,) for a in order],
        "ordinal": [order[: i + 1] for i in range(n)],
        "interordinal": [part for i in range(1, n) for part in (order[:i], order[i:])],
        "contranominal": [order[:i] + order[i + 1 :] for i in range(n)],
        "crown": [(order[i - 1], order[i]) for i in range(n)],
    }[kind]
    return [tuple(sorted(row)) for row in rows]


def random_rows(width=7, most=12):
    return st.lists(st.sets(st.integers(0, width - 1)).map(lambda row: tuple(sorted(row))), max_size=most)


@st.composite
def planted_rows(draw, kind, width=7):
    """Rows with a motif of this type among random other attributes, and the motif's attributes."""
    order = draw(st.permutations(range(width)))
    size = draw(st.integers(LEAST[kind], width - 1))
    inside, outside = order[:size], order[size:]
    rows = scale_rows(kind, inside) + [tuple(inside)] * draw(st.booleans())
    rows += draw(st.lists(st.sampled_from([(), *rows]), max_size=4))
    return [tuple(sorted({*row, *draw(st.sets(st.sampled_from(outside)))})) for row in rows], set(inside)


def naive_view(rows, motifs=(), min_size=1, names=None, **fields):
    """The view of these rows with the concepts of `min_size` objects or more."""
    width = 1 + max((a for row in rows for a in row), default=-1)
    sizes = {tuple(sorted(s)): sum(s <= set(row) for row in rows) for s in intersections(rows)}
    intents = sorted((i for i in sizes if sizes[i] >= min_size), key=lambda i: (len(i), i))
    examples = {row: tuple(f"d{i}" for i, other in enumerate(rows) if other == row)[:3] for row in rows}
    return View(
        attributes=names or [f"T{a}" for a in range(width)],
        columns=list(range(width)),
        objects=len(rows),
        total=len(rows),
        parameters=Parameters(min_support=min_size / len(rows) if min_size > 1 else 0.0),
        intents=intents,
        sizes=[sizes[intent] for intent in intents],
        covers=[],
        patterns=[Pattern(row, rows.count(row), examples[row]) for row in examples],
        motifs=list(motifs),
        **fields,
    )
