"""Two views under the same values: of two entities, or from before and after a merge."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from topiclattice.analysis import comparison
from topiclattice.analysis.analyze import make_view
from topiclattice.analysis.changes import structure_changes, topic_spans
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.names import listing
from topiclattice.analysis.reduction import common_values
from topiclattice.analysis.summary import summarize
from topiclattice.jobs.subject import Subject
from topiclattice.jobs.views import reducing
from topiclattice.loader.graph.arrays import read_topics
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.graph.corpora import read_members
from topiclattice.loader.graph.lineage import Source, read_origins, read_sources
from topiclattice.rows import Findings, Rows
from topiclattice.workspace import Workspace


def compare(
    workspace: Workspace, model: StoredModel, pair: Sequence[StoredEntity], options: Mapping[str, Any]
) -> Findings:
    threshold = options.get("threshold", model.threshold)
    with workspace.progress.step("Comparing"):
        first, second = (
            Subject.read(workspace.connection, model, entity).context(threshold) for entity in pair
        )
        names = [entity.name for entity in pair]
        found = comparison.compare(first, second, names, threshold=threshold, **reducing(options))
    rows = (
        {
            "topic": topic["topic"],
            "partner": partner["topic"],
            "entity": name,
            "documents": partner["sizes"][side],
            "share": partner["shares"][side],
        }
        for topic in found["shared"]
        for partner in topic["partners"]
        for side, name in enumerate(names)
    )
    return Findings(found, Rows(rows, ["topic", "partner", "entity", "documents", "share"]))


def changes(
    workspace: Workspace,
    model: StoredModel,
    entity: StoredEntity | None,
    name: str | None,
    options: Mapping[str, Any],
) -> Findings:
    connection, threshold = workspace.connection, options.get("threshold", model.threshold)
    sources = read_sources(connection, model)
    source = next((s for s in sources if name is None or s.model.name == str(name)), None)
    if source is None:
        known = listing([source.model.name for source in sources])
        raise TopicLatticeError(f"Model {model.name!r} has no source {name!r}, but {known}.")
    with workspace.progress.step("Comparing"):
        now = Subject.read(connection, model, entity)
        contexts = _earlier(connection, source, entity, now).context(threshold), now.context(threshold)
        values = reducing(options)
        tables = [context.incidence for context in contexts]
        values["core"], values["min_support"] = common_values(
            tables, values.get("core"), values.get("min_support")
        )
        before, after = (make_view(context, threshold=threshold, **values) for context in contexts)
        found = structure_changes(before, after, source.targets)
    origins = read_origins(connection, model)
    topics = [
        {"topic": model.topics[span.pop("topic")], "first_fitted": _first_fitted(origins, topic), **span}
        for topic, span in enumerate(topic_spans(tables[1], now.years))
        if span["documents"]
    ]
    subject = {"subject": (entity or model.corpus).name, "source": source.model.name, "model": model.name}
    whole = subject | {"parameters": summarize(after)["parameters"], **found, "topics": topics}
    return Findings(whole, _change_rows(found))


def _earlier(connection: Connection, source: Source, entity: StoredEntity | None, now: Subject) -> Subject:
    """The subject as the source weighed it. A year's or a shard's fit weighs the same documents anew."""
    if not source.kept:
        raise TopicLatticeError(
            f"Source {source.model.name!r} was dropped or replaced: choose another --source."
        )
    if source.model.documents:
        return Subject.read(connection, source.model, entity)
    from topiclattice.analysis.fitting import derive_weights

    texts = read_members(connection, source.model.corpus, entity, text=True)["text"].tolist()[: len(now.ids)]
    weights = derive_weights(read_topics(connection, source.model), texts)
    return replace(now, weights=weights, topics=source.model.topics)


def _first_fitted(origins: Sequence[Source], topic: int) -> str:
    return next(origin.model.name for origin in origins if topic in origin.targets)


def _change_rows(found: Mapping[str, Any]) -> Rows:
    rows = (
        {
            "what": kind.removesuffix("s"),
            "change": fate,
            "before": [entry["name"] for entry in change["before"]],
            "size_before": [entry["size"] for entry in change["before"]],
            "after": change["after"] and change["after"]["name"],
            "size_after": change["after"]["size"] if change["after"] else change.get("size_after"),
        }
        for kind in ("concepts", "rules", "motifs")
        for fate in ("appeared", "vanished", "fused")
        for change in found[kind][fate]
    )
    return Rows(rows, ["what", "change", "before", "size_before", "after", "size_after"])
