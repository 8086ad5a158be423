"""Tables read off a stored model: shares by year, lineage, recurrence and its arrays."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.periods import topic_shares
from topiclattice.jobs.subject import Subject
from topiclattice.loader.graph.arrays import read_model, read_topics
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel
from topiclattice.loader.graph.corpora import read_corpus, read_members
from topiclattice.loader.graph.lineage import read_origins
from topiclattice.rows import Chart
from topiclattice.workspace import Workspace

if TYPE_CHECKING:
    from topiclattice.drawing.picture import Picture


def arrays(workspace: Workspace, model: StoredModel) -> TopicModel:
    ids = read_members(workspace.connection, model.corpus, None)["id"].tolist()
    return replace(read_model(workspace.connection, model), ids=ids[: model.documents])


def shares(workspace: Workspace, model: StoredModel, entity: StoredEntity | None) -> Chart:
    with workspace.progress.step("Reading the weights"):
        subject = Subject.read(workspace.connection, model, entity)
    years, table = topic_shares(subject.weights, subject.years)
    if not len(years):
        raise TopicLatticeError("No document here has both a date and a topic: load dates with --date.")
    if undated := int(np.isnan(subject.years).sum()):
        workspace.progress.note(f"Documents left out for having no date: {undated:,}.")
    documents = pd.Series(subject.years[subject.weights.any(axis=1)]).value_counts().reindex(years).to_numpy()
    frame = pd.DataFrame(
        {
            "year": years.repeat(len(model.topics)),
            "documents": documents.repeat(len(model.topics)),
            "topic": model.topics * len(years),
            "share": table.ravel(),
        }
    )

    def picture() -> "Picture":
        from topiclattice.drawing.charts import topics_by_year

        return topics_by_year(years, table, model.topics, (entity or model.corpus).name, documents)

    return Chart(frame[frame["share"] > 0].sort_values(["year", "share"], ascending=[True, False]), picture)


def lineage(workspace: Workspace, model: StoredModel) -> Chart:
    sources = read_origins(workspace.connection, model)
    rows = [
        (
            target,
            model.topics[target],
            source.model.name,
            source.model.start,
            source.model.end,
            name,
            similarity,
        )
        for source in sources
        for name, target, similarity in zip(
            source.model.topics, source.targets, source.similarities, strict=True
        )
    ]
    columns = ["index", "topic", "source", "start", "end", "source_topic", "similarity"]
    frame = pd.DataFrame(rows, columns=columns).astype({"start": "Int64", "end": "Int64"})

    def picture() -> "Picture":
        from topiclattice.drawing.charts import lineage_plot

        return lineage_plot(
            [s.model.name for s in sources], [s.targets for s in sources], model.topics, model.name
        )

    return Chart(frame.sort_values("index", kind="stable"), picture)


def recurrence(
    workspace: Workspace, model: StoredModel, refits: int | None, seed: int, store: bool
) -> list[float]:
    from topiclattice.analysis.refits import topic_recurrence
    from topiclattice.loader.graph.models import ModelNodes, note_recurrence

    if refits is None:
        raise TopicLatticeError("--store keeps the result of --refits: give both.")
    connection, progress = workspace.connection, workspace.progress
    with progress.step("Refitting"):
        texts = read_corpus(connection, model.corpus, text=True)[0].texts()
        topics = read_topics(connection, model)
        found: list[float] = topic_recurrence(
            topics, texts, refits=refits, seed=seed, progress=progress.detail
        ).tolist()
    if store:
        with workspace.writing() as (write, catalog):
            note_recurrence(write, ModelNodes.of(catalog.current(model)), found)
    return found
