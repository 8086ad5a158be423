"""The round trips of the paper's section 5.3. Unlike crowns, they may have chords."""

from collections.abc import Iterator

from topiclattice.analysis.columns import Columns, Work, bits, take
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.motif_search import Attributes, Graph
from topiclattice.analysis.motifs import MOTIF_LIMIT
from topiclattice.analysis.view import View


def _of_length(graph: Graph, length: int, work: Work) -> Iterator[Attributes]:
    for first in graph:
        later = -1 << first + 1
        stack: list[tuple[Attributes, int]] = [
            ((first, a), later ^ 1 << a) for a in bits(graph[first] & later)
        ]
        while stack:
            path, free = stack.pop()
            # Of a cycle's two directions, take the one whose second attribute is less than its last.
            closing = graph[first] & free & -1 << path[1]
            steps = graph[path[-1]] & free
            work.spend(3 + steps.bit_count())
            if len(path) == length - 1:
                yield from ((*path, last) for last in bits(steps & closing))
            elif closing:
                stack.extend(((*path, vertex), free ^ 1 << vertex) for vertex in bits(steps))


def cycles(view: View, max_length: int, *, limit: int = MOTIF_LIMIT) -> tuple[list[Attributes], bool]:
    """Closed walks through distinct attributes whose neighbours share a non-empty concept.

    Each is given once, from its least attribute, the shortest first. The second result is false
    where the list was cut at `limit`, or the search took too many steps.
    """
    if max_length < 3:
        raise TopicLatticeError(f"A cycle cannot have {max_length} attributes: give a length of 3 or more.")
    columns = Columns(view.motif_rows())
    graph, work = columns.neighbours, Work(limit, columns)
    lengths = range(3, min(max_length, len(graph)) + 1)
    found, complete = take((cycle for n in lengths for cycle in _of_length(graph, n, work)), limit)
    return sorted(found, key=lambda cycle: (len(cycle), cycle)), complete
