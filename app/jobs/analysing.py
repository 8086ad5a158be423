"""Storing views: all of a model's for `analyze`, or the one that `--store` asks for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.periods import calendar_step
from topiclattice.analysis.threads import slices
from topiclattice.analysis.view import View
from topiclattice.jobs.subject import Subject
from topiclattice.jobs.views import document_view, document_views, term_view
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.graph.arrays import read_model, read_topics
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel
from topiclattice.loader.graph.corpora import CorpusNodes, read_corpus
from topiclattice.loader.graph.lineage import inherit_lineage
from topiclattice.loader.graph.models import (
    Header,
    ModelNodes,
    note_recurrence,
    read_recurrence,
    stage_model,
    withdraw_model,
)
from topiclattice.loader.graph.view_reading import find_view, read_views
from topiclattice.loader.graph.view_writing import Entry, note_analysis, stage_views, withdraw_views
from topiclattice.loader.graph.write import Nodes, Write
from topiclattice.loader.progress import Progress
from topiclattice.options import MIN_DOCUMENTS, TOP_TERMS, Analysing, only
from topiclattice.workspace import Workspace

Key = tuple[str, int | None]  # a view's kind, and its entity's position or the topic that it zooms in on
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # like `map`

VIEWS_PER_TASK = 50


@dataclass(frozen=True)
class Analysis:
    """Which views a model has, and how each is made."""

    corpus: Corpus
    model: TopicModel
    threshold: float
    options: Mapping[str, Any] | None  # of `Analysing`; None for no views but the requested ones
    requests: Mapping[Key, Mapping[str, Any]]  # views that the user stored, with their options

    @cached_property
    def _first_links(self) -> NDArray[np.intp]:
        return self.corpus.links[:, 0].searchsorted(np.arange(len(self.corpus.entities) + 1))

    def members(self, entity: int) -> NDArray[np.int32]:
        """The rows of the entity's documents that the model has weights for."""
        rows = self.corpus.links[self._first_links[entity] : self._first_links[entity + 1], 1]
        return rows[rows < len(self.model.weights)]

    def keys(self) -> list[Key]:
        if self.options is None:
            return list(self.requests)
        least = self.options.get("min_documents", MIN_DOCUMENTS)
        if least < 1:
            raise TopicLatticeError(f"--min-documents must be at least 1, not {least}.")
        links = self.corpus.links[self.corpus.links[:, 1] < len(self.model.weights)]
        keys: list[Key] = [("corpus", None)] if len(self.model.weights) else []
        keys += [("terms", None)] if self.model.vocabulary else []
        keys += [("entity", entity) for entity in np.flatnonzero(np.bincount(links[:, 0]) >= least).tolist()]
        return list(dict.fromkeys([*keys, *self.requests]))

    def views(self, progress: Progress, mapper: Mapper = map) -> Iterator[tuple[Key, View]]:
        everyone, keys = Subject.of(self.corpus, self.model), self.keys()
        shared = {
            key: value for key, value in (self.options or {}).items() if key in ("periods", "resamples")
        }

        def options(key: Key) -> dict[str, Any]:
            return {**defaults, **self.requests.get(key, {}), "threshold": self.threshold}

        defaults = {**_calendar(everyone.years), **shared}
        entities = [at for kind, at in keys if kind == "entity" and at is not None]
        tasks = (
            [(everyone.select(self.members(at)), options(("entity", at))) for at in entities[run]]
            for run in slices(len(entities), VIEWS_PER_TASK)
        )
        of_entities = chain.from_iterable(mapper(document_views, tasks))
        for count, key in enumerate(keys):
            progress.detail(f"{count:,} of {len(keys):,}")
            if key[0] == "entity":
                yield key, next(of_entities)
            elif key[0] == "corpus":
                yield key, document_view(everyone, options(key))
            else:
                yield key, term_view(self.model, options(key), key[1])


def _calendar(years: NDArray[np.float64]) -> dict[str, int]:
    return {} if np.isnan(years).all() else {"periods": calendar_step(years)}


def _entry(
    key: Key, name: str, view: View, subject: tuple[Nodes, int], request: Mapping[str, Any] | None
) -> Entry:
    kind, at = key
    top = (request or {}).get("top", TOP_TERMS) if kind in ("terms", "zoom") else None
    return Entry(kind, name, view, subject, request, top, at if kind == "zoom" else None)


def stage_analysis(
    workspace: Workspace, write: Write, analysis: Analysis, corpus: CorpusNodes, model: ModelNodes
) -> dict[Key, View]:
    progress, cluster = workspace.progress, workspace.cluster
    with progress.step("Computing views"):
        views = analysis.views(progress, cluster.map if cluster else map)
        return stage_computed(write, analysis, views, corpus, model)


def stage_computed(
    write: Write,
    analysis: Analysis,
    views: Iterable[tuple[Key, View]],
    corpus: CorpusNodes,
    model: ModelNodes,
) -> dict[Key, View]:
    """Stage views as they come, and give them all."""
    staged: dict[Key, View] = {}
    names: Sequence[str] = analysis.corpus.entities["name"].tolist()

    def entries() -> Iterator[Entry]:
        for key, view in views:
            staged[key] = view
            kind, at = key
            if kind == "entity" and at is not None:
                name, subject = names[at], (corpus.entities, at)
            else:
                name, subject = kind, (corpus.corpus if kind == "corpus" else model.model, 0)
            yield _entry(key, name, view, subject, analysis.requests.get(key))

    stage_views(write, model, entries())
    if analysis.options is not None:
        years = analysis.corpus.documents["year"].to_numpy(float, na_value=np.nan)
        note_analysis(write, model, {**analysis.options, "calendar": _calendar(years)})
    return staged


def stored_line(views: Mapping[Key, View], threshold: float) -> str:
    entities = sum(kind == "entity" for kind, _ in views)
    return f"Stored {len(views):,} views at threshold {threshold:g}, {entities:,} of them of entities."


def stored_options(model: StoredModel) -> dict[str, Any] | None:
    """The options of the last `analyze`."""
    return model.analysis and only(model.analysis, Analysing)


def stored_requests(workspace: Workspace, model: StoredModel) -> dict[Key, Mapping[str, Any]]:
    stored = read_views(workspace.connection, model, records=False)
    return {view.key: view.request for view in stored if view.request is not None}


def analyze(workspace: Workspace, names: tuple[str | None, str | None], options: Mapping[str, Any]) -> None:
    """Replace a model's views, and with a new threshold its incidence too."""
    with workspace.writing() as (write, catalog):
        stored, connection = catalog.model(*names), workspace.connection
        with workspace.progress.step("Reading the model"):
            corpus, nodes = read_corpus(connection, stored.corpus, text=False)
            model = read_model(connection, stored)
        threshold = options.get("threshold", stored.threshold)
        if threshold == stored.threshold:
            target = ModelNodes.of(stored)
            withdraw_views(
                write, target, [view.part for view in read_views(connection, stored, records=False)]
            )
        else:
            target = stage_model(
                write, nodes, model, Header(stored.name, threshold, stored.recipe, stored.span)
            )
            inherit_lineage(write, stored, target)
            note_recurrence(write, target, read_recurrence(connection, stored))
            withdraw_model(write, stored)
        analysis = Analysis(corpus, model, threshold, options, stored_requests(workspace, stored))
        views = stage_analysis(workspace, write, analysis, nodes, target)
    workspace.progress.note(stored_line(views, threshold))


def store_view(
    workspace: Workspace,
    seen: StoredModel,
    kind: str,
    at: StoredEntity | int | None,
    options: Mapping[str, Any],
) -> None:
    """Compute one view and store it in place of its subject's view."""
    with workspace.writing() as (write, catalog):
        stored, connection = catalog.current(seen), workspace.connection
        if options.get("threshold", stored.threshold) != stored.threshold:
            raise TopicLatticeError(
                f"A stored view has its model's threshold, {stored.threshold}: leave out --store, "
                f"or run `analyze --threshold {options['threshold']}` first."
            )
        request = {key: value for key, value in options.items() if key != "threshold"}
        entity, zoom = (at, None) if isinstance(at, StoredEntity) else (None, at)
        if kind in ("terms", "zoom"):
            view, owner = term_view(read_topics(connection, stored), request, zoom), stored.id
        else:
            subject, analysis = Subject.read(connection, stored, entity), stored.analysis or {}
            periods = {"periods": analysis["periods"]} if "periods" in analysis else analysis.get("calendar")
            defaults = _calendar(subject.years) if periods is None else periods
            view = document_view(subject, {**defaults, **request, "threshold": stored.threshold})
            owner = (entity or stored.corpus).id
        target = ModelNodes.of(stored)
        if old := find_view(connection, stored, kind, entity, zoom):
            withdraw_views(write, target, [old.part])
        entry = _entry((kind, zoom), entity.name if entity else kind, view, (Nodes([owner]), 0), request)
        stage_views(write, target, [entry])
