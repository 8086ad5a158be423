"""`view` and `terms`: the stored view where it answers the question, else a computed one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from topiclattice.analysis.view import View
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel
from topiclattice.loader.graph.view_reading import find_view
from topiclattice.workspace import Workspace


def _stored_view(
    workspace: Workspace,
    model: StoredModel,
    kind: str,
    at: StoredEntity | int | None,
    options: Mapping[str, Any],
    store: bool,
) -> View | None:
    if store:
        from topiclattice.jobs.analysing import store_view

        store_view(workspace, model, kind, at, options)
    elif options:
        return None
    entity, zoom = (at, None) if isinstance(at, StoredEntity) else (None, at)
    found = find_view(workspace.connection, model, kind, entity, zoom)
    if found is None:
        return None
    # Calendar periods are stored for Cypher's sake, and shown only to those who ask for periods.
    asked = "periods" in (found.request or {}) or "periods" in (model.analysis or {})
    return found.view(model) if asked else replace(found.view(model), periods=[], undated=[])


def documents(
    workspace: Workspace,
    model: StoredModel,
    entity: StoredEntity | None,
    options: Mapping[str, Any],
    store: bool,
) -> View:
    if view := _stored_view(workspace, model, "entity" if entity else "corpus", entity, options, store):
        return view
    with workspace.progress.step("Computing the view"):
        from topiclattice.jobs.subject import Subject
        from topiclattice.jobs.views import document_view

        subject = Subject.read(workspace.connection, model, entity)
        return document_view(subject, {"threshold": model.threshold, **options})


def terms(
    workspace: Workspace, model: StoredModel, zoom: int | None, options: Mapping[str, Any], store: bool
) -> View:
    if view := _stored_view(workspace, model, "terms" if zoom is None else "zoom", zoom, options, store):
        return view
    with workspace.progress.step("Computing the term view"):
        from topiclattice.jobs.views import term_view
        from topiclattice.loader.graph.arrays import read_topics

        return term_view(read_topics(workspace.connection, model), options, zoom)
