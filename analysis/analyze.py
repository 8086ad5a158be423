"""From a context to its conceptual view: section 5 of the paper, put together."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.context import Context, row_numbers
from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.lattice import DistinctRows, unpack
from topiclattice.analysis.motifs import find_motifs
from topiclattice.analysis.names import find_topic
from topiclattice.analysis.periods import Periods, checked_periods, concepts_by_period, period_ranges
from topiclattice.analysis.reduction import reduce_context
from topiclattice.analysis.rules import exact_implications, luxenburger_basis
from topiclattice.analysis.view import Parameters, Pattern, Period, View
from topiclattice.analysis.width import width

MotifMode = Literal["maximal", "all", "none"]

EXAMPLES = 3  # labels that a pattern of documents keeps


def make_view(
    context: Context,
    *,
    core: tuple[int, int] | None = None,
    min_support: float | None = None,
    min_confidence: float = 0.5,
    motifs: MotifMode = "maximal",
    threshold: float | None = None,
    years: NDArray[np.floating] | None = None,
    periods: Periods | None = None,
    noun: str = "documents",
) -> View:
    """The concepts of a context's core, with their rules, motifs and periods.

    `core` and `min_support` adapt where they are None, and `core=(0, 0), min_support=0` reduces nothing.
    `threshold` is only recorded. `years` has one year per object, NaN for none. An empty core gives a
    warning and a view of one empty concept.

    >>> view = make_view(Context(np.array([[1, 0], [1, 1], [0, 1]]), ["a", "b"]))
    >>> view.intents, view.sizes, view.parameters.core
    ([(), (0,), (1,), (0, 1)], [3, 2, 2, 1], (1, 1))
    """
    recipe = _Recipe(core, min_support, min_confidence, motifs, threshold, years, periods, noun)
    [view] = recipe.views(context, [np.arange(len(context.incidence))])
    if note := view.emptiness():
        warnings.warn(note, TopicLatticeWarning, stacklevel=2)
    return view


def entity_views(context: Context, groups: Iterable[NDArray[Any]], **options: Any) -> Iterator[View]:
    """A view for each group of rows, given by row numbers or a mask, with the options of `make_view`.

    `years` are those of the whole context. An empty core gives an empty view with no warning.
    """
    return _Recipe(**options).views(context, groups)


def zoom(
    source: View | Context, attribute: str | int, *, motifs: MotifMode = "maximal", **options: Any
) -> View:
    """The concepts whose intent holds an attribute, given by name or by its column in the whole context.

    The attribute's own concept becomes the top, so supports are shares of the objects that have it.
    Every implication has it in its premise, and no motif includes it. A context is first made into a
    view, with the `options` of `make_view`; by default that leaves out only empty rows and columns.
    """
    if isinstance(source, Context):
        attribute = find_topic(attribute, source.attributes)
        name = source.attributes[attribute]
        reduced = {"core": (1, 1), "min_support": 0} | {k: v for k, v in options.items() if v is not None}
        [view] = entity_views(source, [np.arange(len(source.incidence))], motifs="none", **reduced)
    elif source.zoom is not None:
        raise TopicLatticeError("This view is a zoom already; zoom in on the view that it came from.")
    elif options:
        raise TopicLatticeError(
            f"A view keeps its values; zoom in on its context to set {', '.join(options)}."
        )
    else:
        view, name = source, f"Topic {attribute}"
        if attribute in view.attributes or not str(attribute).isdecimal():
            position = find_topic(attribute, view.attributes)
            attribute, name = view.columns[position], view.attributes[position]
        attribute = int(attribute)
    focus = view.columns.index(attribute) if attribute in view.columns else -1
    kept = [concept for concept, intent in enumerate(view.intents) if focus in intent]
    if not kept or not view.sizes[kept[0]]:
        raise TopicLatticeError(
            f"{name!r} is in no concept of the view that has {view.noun}; "
            "lower --core and --min-support, or zoom in on another."
        )
    renumbered = {concept: position for position, concept in enumerate(kept)}
    periods = [
        Period(start, end, sizes[kept[0]], [sizes[at] for at in kept], [closed[at] for at in kept])
        for start, end, _, sizes, closed in view.periods
    ]
    zoomed = replace(
        view,
        objects=view.sizes[kept[0]],
        intents=[view.intents[concept] for concept in kept],
        sizes=[view.sizes[concept] for concept in kept],
        covers=[
            (renumbered[lower], renumbered[upper]) for lower, upper in view.covers if upper in renumbered
        ],
        patterns=[pattern for pattern in view.patterns if focus in pattern.attributes],
        periods=periods,
        undated=[view.undated[concept] for concept in kept] if view.undated else [],
        zoom=focus,
        trust=None,
    )
    return _derive(zoomed, motifs)


@dataclass(frozen=True)
class _Recipe:
    """The options of `make_view`."""

    core: tuple[int, int] | None = None
    min_support: float | None = None
    min_confidence: float = 0.5
    motifs: MotifMode = "maximal"
    threshold: float | None = None
    years: NDArray[np.floating] | None = None
    periods: Periods | None = None
    noun: str = "documents"

    def views(self, context: Context, groups: Iterable[NDArray[Any]]) -> Iterator[View]:
        if self.periods is None:
            return (self._view(context, row_numbers(rows)) for rows in groups)
        if self.years is None or len(self.years) != len(context.incidence):
            raise TopicLatticeError("Periods need a year for each object, NaN for none; leave out --periods.")
        dated = replace(
            self, years=np.floor(np.asarray(self.years, float)), periods=checked_periods(self.periods)
        )
        return (dated._view(context, row_numbers(rows)) for rows in groups)

    def _view(self, context: Context, rows: NDArray[np.intp]) -> View:
        incidence = context.incidence.take(rows, axis=0)
        reduction = reduce_context(incidence, self.core, self.min_support)
        core, lattice = reduction.core, reduction.lattice
        columns, intents = core.columns.tolist(), unpack(lattice.intents)
        periods: list[Period] = []
        undated: list[int] = []
        if self.periods is not None and self.years is not None:
            inside = core.inside[core.distinct.inverse]
            years = self.years[rows[inside]]
            ranges = period_ranges(self.periods, years)
            periods, undated = concepts_by_period(core.incidence[inside], years, intents, ranges)
        view = View(
            attributes=[context.attributes[column] for column in columns],
            columns=columns,
            objects=core.objects,
            total=len(rows),
            parameters=Parameters(
                None if self.threshold is None else float(self.threshold),
                (int(core.p), int(core.q)),
                float(str(reduction.min_support)),
                float(str(self.min_confidence)),
            ),
            intents=intents,
            sizes=lattice.sizes.tolist(),
            covers=sorted(zip(*lattice.covers.T.tolist(), strict=True)),
            patterns=_patterns(context, rows, core.distinct, EXAMPLES if self.noun == "documents" else None),
            periods=periods,
            noun=self.noun,
            total_attributes=incidence.shape[1],
            blank_objects=len(rows) - int(np.count_nonzero(incidence.any(axis=1))),
            unused_attributes=incidence.shape[1] - int(np.count_nonzero(incidence.any(axis=0))),
            undated=undated,
        )
        return _derive(view, self.motifs)


def _patterns(
    context: Context, rows: NDArray[np.intp], distinct: DistinctRows, examples: int | None
) -> list[Pattern]:
    """The distinct rows, most frequent first, each with the labels of its first objects."""
    grouped = rows[distinct.inverse.argsort(kind="stable")].tolist()
    patterns, start = [], 0
    for attributes, size in zip(unpack(distinct.rows), distinct.weights.tolist(), strict=True):
        labels = context.labels(grouped[start : start + min(size, examples or size)])
        patterns.append(Pattern(attributes, size, tuple(labels)))
        start += size
    return sorted(patterns, key=lambda pattern: (-pattern.size, pattern.attributes))


def _derive(view: View, mode: MotifMode) -> View:
    """Add what follows from the concepts and their covers: width, rules, implications and motifs."""
    if mode not in ("maximal", "all", "none"):
        raise TopicLatticeError(f"{mode!r} is no choice of motifs; give --motifs maximal, all or none.")
    given = () if view.zoom is None else (view.zoom,)
    implications, complete = exact_implications(view.intents, view.sizes, view.covers, given=given)
    motifs, incomplete = ([], []) if mode == "none" else find_motifs(view.motif_rows(), mode)
    return replace(
        view,
        width=width(len(view.sizes), np.array(view.covers, np.int32).reshape(-1, 2)),
        rules=luxenburger_basis(view.sizes, view.covers, view.parameters.min_confidence),
        implications=implications,
        implications_complete=complete,
        motifs=motifs,
        incomplete=incomplete,
    )
