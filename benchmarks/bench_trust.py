"""What the trust figures cost on the ACL Anthology, and how often they are right on generated subjects."""

import importlib
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.harness import ACL, Row, measure
from topiclattice.analysis.analyze import entity_views, make_view
from topiclattice.analysis.change_points import ERROR_RATE, auto_periods
from topiclattice.analysis.columns import Columns
from topiclattice.analysis.context import Context
from topiclattice.analysis.fitting import fit_model
from topiclattice.analysis.robustness import assess
from topiclattice.analysis.scales import is_motif
from topiclattice.analysis.surprise import FALSE_DISCOVERY_RATE, surprises
from topiclattice.analysis.weights import choose_threshold, incidence
from topiclattice.loader.reading import read_corpus

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
planted = importlib.import_module("planted")  # the generators that the tests use


def trials(job: str, count: int, trial: Callable[[], Any], note: str) -> Row:
    """`note` is filled with the means of what the trials return."""
    timing = measure(lambda: np.mean([trial() for _ in range(count)], axis=0), repeat=1)
    return Row(f"{job}, {count:,} subjects", timing, note=note.format(*np.atleast_1d(timing.result)))


def acl(generator: Generator) -> Iterator[Row]:
    corpus, _ = read_corpus([ACL])
    model = fit_model(corpus.texts(), 22)
    weights, years = model.weights, corpus.documents["year"].to_numpy(float, na_value=np.nan)
    threshold = choose_threshold(weights)
    context = Context(incidence(weights, threshold), model.names)
    groups = np.split(corpus.links[:, 1], np.flatnonzero(np.diff(corpus.links[:, 0])) + 1)
    kinds = corpus.entities["kind"]
    authors = [rows for rows, kind in zip(groups, kinds, strict=True) if kind == "author" and len(rows) >= 20]
    authors.sort(key=len, reverse=True)
    views = list(entity_views(context, authors, threshold=threshold))

    timing = measure(lambda: assess(views[0], weights[authors[0]]))
    note = f"{len(authors[0])} documents; with ranges, stability and surprise"
    yield Row("200 resamples of the most prolific ACL author", timing, limit=2, note=note)
    whole = make_view(context, threshold=threshold)
    yield Row("The same for the whole corpus", measure(lambda: assess(whole, weights), repeat=1))

    timing = measure(
        lambda: [assess(v, weights[rows]).trust for v, rows in zip(views, authors, strict=True)], 1
    )
    firm = np.mean([trust.is_firm(motif) for trust in timing.result for motif in trust.motifs])
    surprising = np.mean([bool(trust.surprises) for trust in timing.result])
    note = f"{firm:.1%} of their motifs are firm; {surprising:.1%} of them have a surprise"
    yield Row(f"The same for all {len(authors):,} authors with 20+ papers", timing, note=note)

    some = iter(authors[::2])

    def split() -> list[bool]:
        rows = next(some)
        dates = years[rows], generator.permutation(years[rows])
        return [len(auto_periods(context.incidence[rows], own)) > 1 for own in dates]

    note = f"{{:.1%}} are split; with their years shuffled, {{:.1%}} (stated rate {ERROR_RATE:.0%})"
    yield trials("Periods of ACL authors", len(authors[::2]), split, note)


def motifs(generator: Generator) -> Iterator[Row]:
    def recovered(kind: str) -> list[bool]:
        found = []
        for strays in (0, 10):
            weights, order = planted.with_motif(generator, 200, kind, strays)
            firm = planted.firm_motifs(weights)[1]
            found.append(any(m.type == kind and set(m.attributes) == set(order) for m in firm))
        return found

    for kind, size in planted.SIZES.items():
        note = "found and firm in {:.0%}; with 5% stray documents, in {:.0%}"
        yield trials(f"A planted {kind} motif of {size} topics", 20, partial(recovered, kind), note)

    # A motif is false where 50,000 documents from the same source do not show it.
    counts = np.zeros((2, 2), int)
    firm_crowns = []

    def unplanted() -> None:
        for _ in range(50):
            focus = planted.random_focus(generator)
            truth = planted.view_of(planted.mixtures(generator, 50_000, focus))
            table = Columns([[truth.columns[a] for a in row] for row in truth.motif_rows()])
            found, firm = planted.firm_motifs(planted.mixtures(generator, 100, focus))
            counts[:] += [[len(some), sum(not is_motif(table, m) for m in some)] for some in (found, firm)]
            firm_crowns.append(any(motif.type == "crown" for motif in firm))

    timing = measure(unplanted, repeat=1)
    (found, false), (firm, false_firm) = counts
    note = (
        f"false: {false / found:.1%} of {found:,} motifs, {false_firm / firm:.1%} of the {firm:,} firm ones; "
        f"{sum(firm_crowns)} subjects have a firm crown"
    )
    yield Row("Motifs with none planted, 100 documents, 50 subjects", timing, note=note)


def surprise(generator: Generator) -> Iterator[Row]:
    def false_findings(documents: int) -> list[bool]:
        focus = planted.random_focus(generator)
        mixed = incidence(planted.mixtures(generator, documents, focus), planted.THRESHOLD)
        return [bool(surprises(t)) for t in (planted.unrelated_topics(generator, documents, focus), mixed)]

    def recovered(length: int, documents: int) -> list[float]:
        table, members = planted.with_surprise(generator, 100, length, documents)
        found = [set(surprise.attributes) for surprise in surprises(table)]
        unrelated = sum(len(other.intersection(members)) < 2 for other in found)
        return [set(members) in found, unrelated / max(1, len(found))]

    note = (
        "any finding in {:.1%} under the exact null, and in {:.1%} of Dirichlet mixtures "
        f"(stated rate {FALSE_DISCOVERY_RATE:.0%})"
    )
    for documents, count in (40, 400), (200, 300), (2000, 50):
        yield trials(
            f"No surprise planted, {documents:,} documents", count, partial(false_findings, documents), note
        )
    for length, documents in (2, 6), (2, 15), (3, 6):
        job = f"{length} topics planted in {documents} of 100 documents"
        note = "found in {:.0%}; on average {:.1%} of the findings hold no planted pair"
        yield trials(job, 100, partial(recovered, length, documents), note)


def changes(generator: Generator) -> Iterator[Row]:
    def recovered(documents: int, starts: list[int]) -> list[bool]:
        found = [start for start, _ in auto_periods(*planted.with_changes(generator, documents, starts))[1:]]
        right = len(found) == len(starts) and all(abs(a - b) <= 1 for a, b in zip(found, starts, strict=True))
        return [len(found) > len(starts), right]

    for documents in (30, 200):
        note = f"split in {{:.1%}} (stated rate {ERROR_RATE:.0%})"
        yield trials(f"A steady focus, {documents} documents", 1000, partial(recovered, documents, []), note)
    for documents, starts in (60, [2012]), (200, [2012]), (200, [2008, 2016]):
        job = f"Changes of focus in {' and '.join(map(str, starts))}, {documents} documents"
        note = "exactly those found, to within a year, in {1:.0%}; too many in {0:.1%}"
        yield trials(job, 150, partial(recovered, documents, starts), note)


def rows(seed: int | None) -> Iterator[Row]:
    for part in (acl, motifs, surprise, changes):
        yield from part(np.random.default_rng(seed or 0))
