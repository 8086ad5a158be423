"""Whether some attributes, given as their extents, form one of the five standard scales.

After Hirth, Horn, Stumme and Hanika, "Ordinal motifs in lattices". Each test takes time linear in
the number of attributes, and none builds the lattice. No extent may be empty.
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


TESTS: dict[MotifType, Callable[[Sequence[int]], bool]] = {
    "nominal": is_nominal,
    "ordinal": is_ordinal,
    "interordinal": is_interordinal,
    "contranominal": is_contranominal,
    "crown": is_crown,
}


def is_motif(columns: Columns, motif: Motif) -> bool:
    """Whether these rows show the motif, maximal or not: its type, its order and its support."""
    extents = [columns.extents.get(attribute, 0) for attribute in motif.attributes]
    return all(extents) and bool(reduce(and_, extents)) == motif.supported and TESTS[motif.type](extents)
