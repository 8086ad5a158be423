"""A greedy covering of a view's concepts by motifs: which of them explain most."""

import heapq
from collections.abc import Collection, Iterator
from itertools import accumulate, pairwise
from operator import and_
from typing import NamedTuple

from topiclattice.analysis.motifs import motif_columns
from topiclattice.analysis.view import Motif, View

# Among motifs that account for as many concepts, take the type that says most, then the best attested.
_RANK = {"contranominal": 0, "crown": 1, "ordinal": 2, "interordinal": 3, "nominal": 4}


class Pick(NamedTuple):
    """A position in `View.motifs`, and the concepts that no earlier pick accounts for."""

    motif: int
    concepts: list[int]


def _scale_extents(motif: Motif, extents: list[int], every_row: int) -> list[int]:
    """The extent of each set in the motif's family, from those of its attributes."""
    found = [every_row]
    if motif.type == "contranominal":
        for extent in extents:
            found += [extent & other for other in found]
    elif motif.type == "interordinal":
        for start in range(len(extents)):
            found += accumulate(extents[start:], and_)
    elif motif.type == "crown":
        found += [*extents, extents[0] & extents[2]]
        found += [left & right for left, right in pairwise([*extents, extents[0]])]
    else:
        found += [*extents, extents[0] & extents[1]]
    return found


def covering(view: View, *, first: Collection[int] = ()) -> Iterator[Pick]:
    """Pick motifs, each time the one that accounts for most concepts not yet covered.

    A motif accounts for the closures of the sets in its family. The motifs at the positions `first`
    are used up before any other. The picks end when no motif adds a concept.
    """
    rows = view.motif_rows()
    columns = motif_columns(rows)
    position = dict(zip(rows, (concept for concept, size in enumerate(view.sizes) if size), strict=True))
    # An extent's last row is its closure, and the empty extent belongs to the empty bottom concept.
    closure = [view.sizes.index(0) if 0 in view.sizes else 0, *(position[tuple(r)] for r in columns.rows)]
    heap = []
    for index, motif in enumerate(view.motifs):
        extents = _scale_extents(motif, [columns.extents[a] for a in motif.attributes], columns.every_row)
        concepts = {closure[extent.bit_length()] for extent in extents}
        weakest = min(view.sizes[concept] or view.objects for concept in concepts)
        tie = (_RANK[motif.type], -len(motif.attributes), -weakest, index)
        heap.append((index not in first, -len(concepts), tie, concepts))
    heapq.heapify(heap)
    covered: set[int] = set()
    while heap:
        # A gain can only fall, so the best motif is the first whose recorded gain is still true.
        later, gain, tie, concepts = heapq.heappop(heap)
        concepts -= covered
        if len(concepts) == -gain:
            covered |= concepts
            yield Pick(tie[-1], sorted(concepts))
        elif concepts:
            heapq.heappush(heap, (later, -len(concepts), tie, concepts))
