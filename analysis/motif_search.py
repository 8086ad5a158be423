"""One search per motif type. Each lists the maximal motifs without listing their subsets.

Nominal motifs and crowns share a structure. Call the rows that hold all of a motif its *kernel*,
and join two attributes where they share a row outside it. Then the nominal motifs of that kernel
are the graph's independent sets, and its crowns are the chordless cycles.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from topiclattice.analysis.columns import Columns, Work, bits
from topiclattice.analysis.scales import is_contranominal, is_interordinal

Attributes = tuple[int, ...]
Graph = dict[int, int]  # each vertex's neighbours, as a mask


def kernel_graphs(columns: Columns, work: Work, least: int) -> Iterator[tuple[int, Graph]]:
    """Each non-empty kernel that `least` attributes or more hold, with its graph on them."""
    extents, neighbours, seen = columns.extents, columns.neighbours, set()
    for a, overlapping in columns.overlaps.items():
        for b in bits(overlapping >> a << a):
            shared = neighbours[a] & neighbours[b]
            work.spend(1)
            if shared.bit_count() < least - 2:
                continue
            kernel = extents[a] & extents[b]
            # Whatever holds the kernel is in each of its rows, so any one of them names the candidates.
            row = columns.rows[kernel.bit_length() - 1]
            work.spend(len(row))
            members = tuple(m for m in row if extents[m] & kernel == kernel)
            if len(members) < least or members in seen:
                continue
            seen.add(members)
            work.spend(len(members) ** 2)
            petals = [(m, extents[m] ^ kernel) for m in members]
            yield (
                kernel,
                {m: sum(1 << n for n, other in petals if other & own and n != m) for m, own in petals},
            )


def independent_sets(graph: Graph, work: Work) -> Iterator[Attributes]:
    """The maximal ones of two or more vertices: Bron and Kerbosch's search, with Tomita's pivot."""
    stack: list[tuple[Attributes, int, int]] = [((), sum(1 << vertex for vertex in graph), 0)]
    while stack:
        chosen, free, barred = stack.pop()
        work.spend(1 + 2 * (free | barred).bit_count())
        for vertex in bits(free):
            if not free & graph[vertex]:  # nothing can keep it out
                chosen += (vertex,)
                free ^= 1 << vertex
                barred &= ~graph[vertex]
        if not free:
            if not barred and len(chosen) > 1:
                yield chosen
            continue
        # A maximal set holds each vertex or one of its neighbours, so branch on the fewest such.
        branches = min([free & (graph[v] | 1 << v) for v in bits(free | barred)], key=int.bit_count)
        for vertex in bits(branches):
            free ^= 1 << vertex
            stack.append(((*chosen, vertex), free & ~graph[vertex], barred & ~graph[vertex]))
            barred |= 1 << vertex


def nominal(columns: Columns, work: Work) -> Iterator[Attributes]:
    # The supported ones come first: they are fewer, say more, and are the ones that get drawn.
    for kernel, graph in kernel_graphs(columns, work, 2):
        if len(graph) == 2:
            yield tuple(graph)
        else:
            yield from independent_sets({m: graph[m] for m in graph if columns.extents[m] != kernel}, work)
    yield from independent_sets(columns.neighbours, work)


def ordinal(columns: Columns, work: Work) -> Iterator[Attributes]:
    """The paths from top to bottom through the covers of the attribute order."""
    below, covers = columns.below, {}
    stack: list[Attributes] = [(a,) for a in below if below[a] and not columns.above[a]]
    while stack:
        chain = stack.pop()
        last = chain[-1]
        if last not in covers:
            direct = below[last]
            work.spend(direct.bit_count())
            for lower in bits(direct):
                direct &= ~below[lower]
            covers[last] = bits(direct)
        work.spend(1)
        if not covers[last]:
            yield chain
        stack.extend((*chain, lower) for lower in covers[last])


def maximal_sets(
    free: list[int], barred: list[int], valid: Callable[[Attributes], bool], work: Work
) -> Iterator[Attributes]:
    """The maximal valid sets that have no barred member, where subsets of a valid set are valid.

    Each member must be valid alone. A step grows one maximal set greedily. Any other has a member
    outside that one, so only those are branched on, and no subset of it is ever visited.
    """
    stack: list[tuple[Attributes, list[int], list[int]]] = [((), free, barred)]
    while stack:
        chosen, free, barred = stack.pop()
        work.spend((len(chosen) + 3) * (len(free) + len(barred)))
        if chosen:
            free = [member for member in free if valid((*chosen, member))]
        grown, outside = (*chosen, *free), []
        if len(free) > 1 and not valid(grown):
            grown = (*chosen, free[0])
            for member in free[1:]:
                work.spend(len(grown) + 3)
                if valid((*grown, member)):
                    grown += (member,)
                else:
                    outside.append(member)
        if not any(valid((*grown, member)) for member in barred):
            yield grown
        if outside and chosen:
            barred = [member for member in barred if valid((*chosen, member))]
        for member in outside:
            free = [other for other in free if other != member]
            stack.append(((*chosen, member), free, barred))
            barred = [*barred, member]


def interordinal(columns: Columns, work: Work) -> Iterator[Attributes]:
    """For each two ends, the longest runs between them that nothing prolongs."""
    extents, overlaps = columns.extents, columns.overlaps

    def valid(order: Attributes) -> bool:
        return is_interordinal([extents[a] for a in order])

    def lined_up(first: int, last: int, inner: Attributes) -> Attributes:
        start = extents[first]
        return (first, *sorted(inner, key=lambda a: -(start & extents[a]).bit_count()), last)

    def valid_between(first: int, last: int, inner: Attributes) -> bool:
        return valid(lined_up(first, last, inner))

    def prolonged(order: Attributes) -> bool:
        # Only the two ends of an interordinal motif can fail to overlap.
        before = overlaps[order[0]]
        for attribute in order[1:-1]:
            before &= overlaps[attribute]
        before &= ~(1 << order[-1])
        work.spend(len(order) + 3 * before.bit_count())
        return bool(before) and any(valid((a, *order)) for a in bits(before))

    for first, near in overlaps.items():
        reach = 0
        for middle in bits(near):
            reach |= overlaps[middle]
        for last in bits(reach >> first + 1 << first + 1):
            inner = bits(near & overlaps[last])
            work.spend(1 + len(inner))
            if both := extents[first] & extents[last]:
                inner = [a for a in inner if extents[a] & both == both and valid((first, a, last))]
            if len(inner) > 1 and any(overlaps[a] >> b & 1 for a in inner for b in inner):
                runs = maximal_sets(inner, [], partial(valid_between, first, last), work)
                orders: Iterator[Attributes] = map(partial(lined_up, first, last), runs)
            else:
                orders = ((first, a, last) for a in inner)
            for order in orders:
                if not prolonged(order) and not prolonged(order[::-1]):
                    yield order


def contranominal(columns: Columns, work: Work) -> Iterator[Attributes]:
    """For each two attributes, the maximal motifs in which they are the first two."""
    extents, overlaps = columns.extents, columns.overlaps

    def valid(a: int, b: int, others: Attributes) -> bool:
        return is_contranominal([extents[m] for m in (a, b, *others)])

    for a, near in overlaps.items():
        for b in bits(near >> a << a):
            shared = near & overlaps[b]
            work.spend(1 + 3 * shared.bit_count())
            if shared >> b:
                thirds = [c for c in bits(shared) if valid(a, b, (c,))]
                if later := [c for c in thirds if c > b]:
                    for others in maximal_sets(later, thirds[: -len(later)], partial(valid, a, b), work):
                        yield (a, b, *others)


def _joined(graph: Graph, start: int, within: int, goal: int, work: Work) -> bool:
    """Whether a path leads from `start` through `within` to `goal`."""
    front = graph[start]
    while front and not front & goal:
        front &= within
        within ^= front
        work.spend(1 + front.bit_count())
        reached = 0
        for vertex in bits(front):
            reached |= graph[vertex]
        front = reached
    return bool(front)


def chordless_cycles(graph: Graph, work: Work) -> Iterator[Attributes]:
    """Those of four or more vertices, shortest first. No path is followed that cannot be closed."""
    # A path from its cycle's least vertex, the vertices that may go on with it, and those that close it.
    queue: deque[tuple[Attributes, int, int]] = deque()
    later = sum(1 << vertex for vertex in graph)
    for first in sorted(graph):
        later ^= 1 << first
        ends = graph[first] & later
        for second in bits(ends):
            ends ^= 1 << second
            work.spend(1)
            if closing := ends & ~graph[second]:
                queue.append(((first, second), later & ~graph[first], closing))
    while queue:
        path, free, closing = queue.popleft()
        steps = graph[path[-1]] & free
        free ^= steps
        for vertex in bits(steps):
            work.spend(3)
            for last in bits(graph[vertex] & closing):
                yield (*path, vertex, last)
            still = closing & ~graph[vertex]
            if still and _joined(graph, vertex, free, still, work):
                queue.append(((*path, vertex), free, still))


def crown(columns: Columns, work: Work) -> Iterator[Attributes]:
    yield from chordless_cycles(columns.neighbours, work)
    for _, graph in kernel_graphs(columns, work, 4):
        yield from chordless_cycles(graph, work)
