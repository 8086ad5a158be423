"""Ordinal motifs: the sets of attributes on which a lattice looks like a standard scale.

Together they are the geometric structure of Hirth and Hanika, "The Geometric Structure of Topic
Models", section 6. For a set N of n attributes, cut every row down to N and take N and all
intersections of those rows. N is a motif where this family is

- nominal: the empty set, the singletons and N (n >= 2);
- ordinal: a chain of n non-empty sets, with or without the empty set (n >= 2);
- interordinal: the empty set and the intervals of a linear order (n >= 3);
- contranominal: all subsets (n >= 3);
- crown: the empty set, the singletons, the edges of one cycle through N, and N (n >= 4).
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from topiclattice.analysis import motif_search
from topiclattice.analysis.columns import Columns, Work, take
from topiclattice.analysis.motif_search import Attributes
from topiclattice.analysis.view import Motif, MotifType

MOTIF_LIMIT = 10_000  # per type

_SEARCHES = {
    "nominal": motif_search.nominal,
    "ordinal": motif_search.ordinal,
    "interordinal": motif_search.interordinal,
    "contranominal": motif_search.contranominal,
    "crown": motif_search.crown,
}
LEAST_SIZE: dict[MotifType, int] = {
    "nominal": 2,
    "ordinal": 2,
    "interordinal": 3,
    "contranominal": 3,
    "crown": 4,
}


def motif_columns(rows: Sequence[Attributes]) -> Columns:
    """The rows with the short ones last. If they are intents, an extent's last row is then its closure."""
    return Columns(sorted(rows, key=len, reverse=True))


def _in_order(kind: MotifType, attributes: Attributes) -> Attributes:
    """The one spelling of a motif: from its least attribute, where its order leaves a choice."""
    if kind == "ordinal":
        return attributes
    if kind == "interordinal":
        return attributes if attributes[0] < attributes[-1] else attributes[::-1]
    if kind == "crown":
        start = attributes.index(min(attributes))
        rest = attributes[start + 1 :] + attributes[:start]
        return (attributes[start], *min(rest, rest[::-1]))
    return tuple(sorted(attributes))


def _with_subsets(kind: MotifType, maximal: Iterator[Attributes]) -> Iterator[Attributes]:
    """The maximal motifs, and then every motif within one of them, each once."""
    queue: deque[Attributes] = deque()
    for attributes in maximal:
        queue.append(attributes)
        yield attributes
    seen = set()
    while queue:
        attributes = queue.popleft()
        if len(attributes) > LEAST_SIZE[kind]:
            for position in range(len(attributes)):
                subset = _in_order(kind, attributes[:position] + attributes[position + 1 :])
                if subset not in seen:
                    seen.add(subset)
                    queue.append(subset)
                    yield subset


def find_motifs(
    rows: Sequence[tuple[int, ...]], mode: Literal["maximal", "all"] = "maximal", *, limit: int = MOTIF_LIMIT
) -> tuple[list[Motif], list[str]]:
    """The motifs of the rows, by type and then largest first, and the types whose list is incomplete.

    A list is incomplete where there are more than `limit` motifs, where they hold over 100,000
    attributes together, or where the search takes too many steps. What it holds is right even so.

    >>> motifs, incomplete = find_motifs([(0, 1), (1, 2), (2, 3), (0, 3)])
    >>> motifs[-1], incomplete
    (Motif(type='crown', attributes=(0, 1, 2, 3), supported=False), [])
    """
    columns = motif_columns(rows)
    # No motif holds two attributes with one extent, and either can stand in for the other.
    twins: dict[int, list[int]] = {}
    for attribute, extent in columns.extents.items():
        twins.setdefault(extent, []).append(attribute)
    stand_ins = {group[0]: group for group in twins.values()}
    distinct = columns
    if len(stand_ins) < len(columns.extents):
        distinct = Columns([[a for a in row if a in stand_ins] for row in columns.rows])

    motifs: list[Motif] = []
    incomplete: list[str] = []
    for kind in LEAST_SIZE:
        found = _SEARCHES[kind](distinct, Work(limit, columns))
        if distinct is not columns:
            found = (twin for motif in found for twin in product(*(stand_ins[a] for a in motif)))
        found = (_in_order(kind, attributes) for attributes in found)
        if mode == "all" and kind != "crown":
            found = _with_subsets(kind, found)
        listed, complete = take(found, limit)
        listed.sort()
        listed.sort(key=len, reverse=True)
        motifs += [Motif(kind, attributes, bool(columns.extent(attributes))) for attributes in listed]
        if not complete:
            incomplete.append(kind)
    return motifs, incomplete
