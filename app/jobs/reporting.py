"""Gathering what the HTML report shows."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.terms import top_terms
from topiclattice.analysis.view import View
from topiclattice.analysis.weights import incidence
from topiclattice.jobs.analysing import Analysis, Key, stored_requests
from topiclattice.jobs.subject import Subject
from topiclattice.loader.graph.arrays import read_model
from topiclattice.loader.graph.catalog import StoredModel
from topiclattice.loader.graph.corpora import captions, read_corpus
from topiclattice.loader.graph.lineage import read_origins
from topiclattice.loader.graph.models import read_recurrence
from topiclattice.loader.graph.view_reading import read_views
from topiclattice.loader.progress import Progress
from topiclattice.options import TOP_TERMS
from topiclattice.workspace import Workspace


def report_path(out: str | Path | None, corpus: str) -> Path:
    """Where the report goes. A place that cannot be written is refused before any work is done."""
    plain_name = "".join(c if c.isalnum() or c in "-_" else "_" for c in corpus[:50])
    path = Path(out or f"{plain_name}-report")
    if path.suffix.lower() not in (".html", ".htm"):
        path /= "report.html"
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise TopicLatticeError(f"The report cannot be written into {folder}: choose another --out.")
    return path


def write(
    path: Path,
    names: tuple[str, str],
    analysis: Analysis,
    views: Mapping[Key, View],
    progress: Progress,
    lineage: tuple[Sequence[str], Sequence[Sequence[int]]] | None = None,
    recurrence: Sequence[float | None] = (),
    warning: str = "",
) -> None:
    """`lineage` has the names of the models that were merged, and the history of that merge."""
    from topiclattice.drawing.report import Lineage, ReportData, ReportEntity, write_report

    model, everyone = analysis.model, Subject.of(analysis.corpus, analysis.model)
    kinds, entities = (analysis.corpus.entities[column].tolist() for column in ("kind", "name"))
    with progress.step("Writing the report"):
        data = ReportData(
            *names,
            model=model,
            terms=top_terms(model, TOP_TERMS),
            threshold=analysis.threshold,
            ids=everyone.ids.tolist(),
            titles=captions(analysis.corpus.documents.iloc[: len(model.weights)]),
            years=everyone.years,
            incidence=incidence(model.weights, analysis.threshold),
            corpus_view=views.get(("corpus", None)),
            term_view=views.get(("terms", None)),
            entities=[
                ReportEntity(kinds[at], entities[at], analysis.members(at), view)
                for (kind, at), view in views.items()
                if kind == "entity" and at is not None
            ],
            lineage=Lineage(*lineage) if lineage else None,
            recurrence=recurrence,
            warning=warning,
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        write_report(path, data)
    progress.note(f"Wrote {path}")


def report(workspace: Workspace, stored: StoredModel, path: Path) -> None:
    """Of the stored views. For a model that was not analysed, the usual views are computed too."""
    connection, progress = workspace.connection, workspace.progress
    with progress.step("Reading the model"):
        corpus, _ = read_corpus(connection, stored.corpus, text=False)
        model = read_model(connection, stored)
        views = {view.key: view.view(stored) for view in read_views(connection, stored, records=True)}
        recurrence, lineage = read_recurrence(connection, stored), None
        with suppress(TopicLatticeError):  # it was not merged
            origins = read_origins(connection, stored)
            lineage = [origin.model.name for origin in origins], [origin.targets for origin in origins]
    analysis = Analysis(corpus, model, stored.threshold, {}, stored_requests(workspace, stored))
    if stored.analysis is None:
        with progress.step("Computing views"):
            views = dict(analysis.views(progress))
    names, warning = (stored.corpus.name, stored.name), stored.staleness if stored.stale else ""
    write(path, names, analysis, views, progress, lineage, recurrence, warning)
