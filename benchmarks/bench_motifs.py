"""Ordinal motifs: all those of a dense context, and those of many small views and of a wide one."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from benchmarks.harness import DATA, Row, measure, workloads
from topiclattice.analysis.analyze import make_view
from topiclattice.analysis.context import Context
from topiclattice.analysis.explanation import describe_motifs
from topiclattice.analysis.motifs import LEAST_SIZE, find_motifs
from topiclattice.loader.contexts import read_context

# Per type, from nominal to crown.
SEASONINGS = {"all": [2305, 12, 3952, 2219, 614], "maximal": [527, 12, 2549, 1288, 614]}


def seasonings() -> Iterator[Row]:
    context = read_context(DATA / "contexts" / "seasoningplanner_de.cxt")
    intents = make_view(context, core=(0, 0), min_support=0, motifs="none").motif_rows()
    for mode in ("all", "maximal"):
        timing = measure(lambda mode=mode: find_motifs(intents, mode))  # type: ignore[misc]
        motifs, incomplete = timing.result
        counts = Counter(motif.type for motif in motifs)
        assert ([counts[kind] for kind in LEAST_SIZE], incomplete) == (SEASONINGS[mode], [])
        yield Row(f"Motifs of seasoningplanner_de, {mode}", timing, limit=1, note=f"{len(motifs):,} motifs")


def small_views(seed: int | None) -> Iterator[Row]:
    tables = workloads().entities(*[] if seed is None else [seed])
    names = [f"Topic {topic}" for topic in range(tables[0].shape[1])]
    views = [make_view(Context(table, names)) for table in tables]
    timing = measure(lambda: [find_motifs(view.motif_rows())[0] for view in views])
    assert timing.result == [view.motifs for view in views]
    note = f"{sum(map(len, timing.result)):,} motifs; {1000 * timing.seconds / len(views):.2f} ms a view"
    yield Row(f"Maximal motifs of {len(views):,} entity views", timing, limit=len(views) / 1000, note=note)
    timing = measure(lambda: [len(describe_motifs(view)["explanation"]) for view in views])
    note = f"{1000 * timing.seconds / len(views):.2f} ms a view"
    yield Row("Their witnesses, near motifs and explanations", timing, note=note)


def wide_view(seed: int | None) -> Row:
    """Ten top terms for each of 200 topics, from a vocabulary in which a few words are common."""
    generator, chances = np.random.default_rng(seed or 0), np.arange(10, 3010) ** -0.7
    table = np.zeros((len(chances), 200), bool)
    for column in table.T:
        column[generator.choice(len(chances), 10, replace=False, p=chances / chances.sum())] = True
    context = Context(table, [f"Topic {topic}" for topic in range(200)])
    timing = measure(lambda: make_view(context, core=(1, 1), min_support=0, noun="terms"))
    view = timing.result
    note = f"{len(view.motifs):,} motifs; marked incomplete: {', '.join(view.incomplete) or 'none'}"
    return Row("A term view of 200 topics, with maximal motifs", timing, note=note)


def rows(seed: int | None) -> Iterator[Row]:
    yield from seasonings()
    yield from small_views(seed)
    yield wide_view(seed)
