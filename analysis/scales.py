"""Whether some attributes, given as their extents, form one of the five standard scales.

Each test takes time linear in the number of attributes, and none builds the lattice. No extent may
be empty.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from operator import and_

from topiclattice.analysis.columns import Columns
from topiclattice.analysis.view import Motif, MotifType


def is_nominal(extents: Sequence[int]) -> bool:
    """Each has rows of its own, and a row that holds two of them holds all."""
    kernel, seen = extents[0] & extents[1], extents[0]
    for extent in extents[1:]:
        if extent & seen != kernel:
            return False
        seen |= extent
    return kernel not in extents


def is_ordinal(extents: Sequence[int]) -> bool:
    """Each lies strictly within the one before."""
    return all(wide & narrow == narrow != wide for wide, narrow in pairwise(extents))


def is_interordinal(extents: Sequence[int]) -> bool:
    """Every row holds an interval of this order, and every proper prefix and suffix is a row."""
    first, last, ended = extents[0], extents[-1], 0
    for left, right in pairwise(extents):
        shared = left & right
        ending, starting = left ^ shared, right ^ shared
        if right & ended or not ending & first or not starting & last:
            return False
        ended |= ending
    return True


def is_contranominal(extents: Sequence[int]) -> bool:
    """For each of them, some row holds all the others and not that one."""
    first, second, *rest = extents
    lacks_none, lacks_one = first & second, first ^ second
    for extent in rest:
        kept = lacks_none & extent
        lacks_one, lacks_none = lacks_one & extent | lacks_none ^ kept, kept
    return all(lacks_one & extent != lacks_one for extent in extents)


def is_crown(extents: Sequence[int]) -> bool:
    """Rows that hold all aside, each shares rows with its two neighbours in this cycle and no other."""
    kernel = reduce(and_, extents)
    first, *path = (extent ^ kernel for extent in extents)
    earlier = 0
    for left, right in pairwise(path):
        if not left & right or right & earlier:
            return False
        earlier |= left
    return bool(first & path[0] and first & path[-1]) and not any(first & inner for inner in path[1:-1])


_TESTS: dict[MotifType, Callable[[Sequence[int]], bool]] = {
    "nominal": is_nominal,
    "ordinal": is_ordinal,
    "interordinal": is_interordinal,
    "contranominal": is_contranominal,
    "crown": is_crown,
}


def is_motif(columns: Columns, motif: Motif) -> bool:
    """Whether these rows show the motif in its order, maximal or not.

    Support counts for nominal motifs alone, where it tells attributes that meet from ones that never do.
    """
    extents = [columns.extents.get(attribute, 0) for attribute in motif.attributes]
    if not all(extents) or (motif.type == "nominal" and bool(extents[0] & extents[1]) != motif.supported):
        return False
    return _TESTS[motif.type](extents)


def scale_rows(motif: Motif) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """The proper subsets that a motif needs as rows, each with the next larger set of its family."""
    order = motif.attributes
    if motif.type == "nominal":
        return [((attribute,), order) for attribute in order]
    if motif.type == "crown":
        return [(edge, order) for edge in pairwise((*order, order[0]))]
    if motif.type == "contranominal":
        return [(order[:i] + order[i + 1 :], order) for i in reversed(range(len(order)))]
    rows = [(order[:end], order[: end + 1]) for end in range(1, len(order))]
    if motif.type == "interordinal":
        rows += [(order[start:], order[start - 1 :]) for start in range(1, len(order))]
    return rows
