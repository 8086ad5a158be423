"""`view` and `terms`: the stored view where it answers the question, else a computed one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.view import View
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel
from topiclattice.loader.graph.view_reading import find_view
from topiclattice.workspace import Workspace


def stored_view(
    workspace: Workspace, model: StoredModel, kind: str, entity: StoredEntity | None, zoom: int | None
) -> View | None:
    found = find_view(workspace.connection, model, kind, entity, zoom)
    if found is None:
        return None
    # Calendar periods are stored for Cypher's sake, and shown only to those who ask for periods.
    asked = "periods" in (found.request or {}) or "periods" in (model.analysis or {})
    return found.view(model) if asked else replace(found.view(model), periods=[], undated=[])


def documents(
    workspace: Workspace, model: StoredModel, entity: StoredEntity | None, options: Mapping[str, Any]
) -> View:
    if not options and (
        view := stored_view(workspace, model, "entity" if entity else "corpus", entity, None)
    ):
        return view
    from topiclattice.jobs.views import Subject, document_view

    if not model.documents:
        raise TopicLatticeError(
            f"Model {model.name!r} has no document weights: `terms` shows its term lattice."
        )
    with workspace.progress.step("Computing the view"):
        subject = Subject.read(workspace.connection, model, entity)
        return document_view(subject, {"threshold": model.threshold, **options})


def terms(workspace: Workspace, model: StoredModel, zoom: int | None, options: Mapping[str, Any]) -> View:
    if not options and (
        view := stored_view(workspace, model, "terms" if zoom is None else "zoom", None, zoom)
    ):
        return view
    from topiclattice.jobs.views import term_view
    from topiclattice.loader.graph.arrays import read_topics

    with workspace.progress.step("Computing the term view"):
        return term_view(read_topics(workspace.connection, model), options, zoom)
