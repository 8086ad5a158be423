"""Near motifs: sets that one more row would make a contranominal motif or a crown."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from topiclattice.analysis.columns import Columns, Work, bits, take
from topiclattice.analysis.motif_search import Attributes, kernel_graphs
from topiclattice.analysis.motifs import MOTIF_LIMIT, motif_columns
from topiclattice.analysis.view import MotifType, View
from topiclattice.analysis.witnesses import Evidence


class NearMotif(NamedTuple):
    """A near crown is in the order of its path, whose two ends are the missing combination.

    `size` is how many of the subject's objects really have that combination: too few for the view,
    or outside its core. Where the view has all the attributes together, those objects are not counted.
    """

    type: MotifType
    attributes: Attributes
    supported: bool
    missing: Attributes
    size: int


def _near_contranominal(columns: Columns, work: Work) -> Iterator[Attributes]:
    """An attribute, then a set that is free among that attribute's rows and has no row elsewhere."""
    extents, overlaps = columns.extents, columns.overlaps
    for hub, within in extents.items():
        # A free set, its extent, per member the hub's rows that lack it alone, and what may join it.
        stack: list[tuple[Attributes, int, list[int], int]] = []
        later = overlaps[hub] | columns.below[hub]
        for a in bits(later):
            later ^= 1 << a
            stack.append(((hub, a), extents[a], [within & ~extents[a]], later))
        while stack:
            chosen, common, lacking, later = stack.pop()
            for a in bits(later):
                later ^= 1 << a
                work.spend(len(chosen) + 1)
                extent = extents[a]
                still = [rows & extent for rows in lacking]
                still.append(common & within & ~extent)
                if all(still):
                    shared = common & extent
                    if shared & within == shared:
                        yield (*chosen, a)
                    if shared & within:
                        stack.append(((*chosen, a), shared, still, later & overlaps[a]))


def _near_crowns(columns: Columns, work: Work) -> Iterator[Attributes]:
    """The chordless paths of four or more attributes, in the graph of each kernel."""
    for graph in chain([columns.neighbours], (graph for _, graph in kernel_graphs(columns, work, 4))):
        paths: list[tuple[Attributes, int]] = [((a,), ~(1 << a)) for a in graph]
        for path, free in paths:  # grows as it is read, so the short ones come first
            steps = graph[path[-1]] & free
            work.spend(1 + 20 * steps.bit_count())  # a step kept in memory weighs more
            free ^= steps
            for a in bits(steps):
                if len(path) >= 3 and path[0] < a:
                    yield (*path, a)
                if graph[a] & free:
                    paths.append(((*path, a), free))


def near_motifs(
    view: View, *, limit: int = MOTIF_LIMIT, evidence: Evidence | None = None
) -> tuple[list[NearMotif], list[str]]:
    """The near motifs, those with most objects in the missing combination first.

    The second result names the types whose list is incomplete, as in `find_motifs`.
    """
    columns, evidence = motif_columns(view.motif_rows()), evidence or Evidence(view)
    stars, all_stars = take(_near_contranominal(columns, Work(limit, columns)), limit)
    paths, all_paths = take(_near_crowns(columns, Work(limit, columns)), limit)
    sizes: dict[Attributes, int] = {}

    def near(kind: MotifType, attributes: Attributes, missing: Attributes) -> NearMotif:
        if missing not in sizes:
            sizes[missing] = evidence.count(missing)
        if columns.extent(attributes):
            return NearMotif(kind, attributes, True, missing, sizes[missing] - evidence.count(attributes))
        return NearMotif(kind, attributes, False, missing, sizes[missing])

    found = [near("contranominal", tuple(sorted(star)), star[1:]) for star in stars]
    found += [near("crown", path, (path[0], path[-1])) for path in paths]
    found.sort(key=lambda motif: (-motif.size, len(motif.attributes), motif.attributes))
    return found, ["contranominal"] * (not all_stars) + ["crown"] * (not all_paths)
