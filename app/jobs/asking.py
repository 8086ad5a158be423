"""What is stored, and library queries. Names are resolved first, so a wrong one is an error, not no rows."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.names import find_topic
from topiclattice.analysis.names import listing as quoted
from topiclattice.loader.graph.catalog import StoredModel, find_entity
from topiclattice.queries import library
from topiclattice.rows import Rows
from topiclattice.workspace import Workspace


def questions() -> Rows:
    def usage(question: library.Query) -> str:
        own = (p for p in question.parameters if p.name not in ("corpus", "model"))
        return " ".join(p.name if p.required else f"[{p.name}]" for p in own)

    return Rows(
        {"query": question.name, "question": question.question, "parameters": usage(question)}
        for question in map(library.load, library.names())
    )


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except library.QueryError as error:
        raise TopicLatticeError(str(error)) from None


def text(name: str, values: Mapping[str, Any]) -> str:
    with _clear_errors():
        return library.load(name).filled(values)


def query(workspace: Workspace, name: str, values: Mapping[str, Any], timeout: float | None) -> Rows:
    with _clear_errors():
        question = library.load(name)
        bound = question.bind(values)
        model = workspace.catalog().model(bound["corpus"], bound["model"])
        if model.stale:
            warnings.warn(model.staleness, TopicLatticeWarning, stacklevel=3)
        bound |= _resolved(workspace, model, question, bound)
        columns, rows = question.run(workspace.connection, bound, timeout)
    if not rows and bound.get("kind") and not bound.get("entity"):
        _check_kind(workspace, model, bound["kind"])
    complete = not any(row.get("incomplete") is True for row in rows)
    if not complete:
        note = "A search reached its limit when the view was stored, so rows marked incomplete are not all."
        warnings.warn(note, TopicLatticeWarning, stacklevel=3)
    return Rows(rows, columns, complete=complete)


def _resolved(
    workspace: Workspace, model: StoredModel, question: library.Query, bound: Mapping[str, Any]
) -> dict[str, Any]:
    """Exact names and indices, in place of what the user typed."""
    exact: dict[str, Any] = {"corpus": model.corpus.name, "model": model.name}
    for parameter in question.parameters:
        key, value = parameter.name, bound[parameter.name]
        if value is None:
            continue
        if parameter.type == "ENTITY":
            entity = find_entity(workspace.connection, model.corpus, value, bound["kind"])
            exact |= {key: entity.name, "kind": entity.kind}
        elif parameter.type == "TOPIC":
            exact[key] = find_topic(value, model.topics)
        elif parameter.type == "LIST<TOPIC>":
            exact[key] = [find_topic(topic, model.topics) for topic in value]
    return exact


def _check_kind(workspace: Workspace, model: StoredModel, kind: str) -> None:
    ours = "MATCH (e:Entity) WHERE e.tl_part IN $parts RETURN DISTINCT e.kind AS kind ORDER BY kind"
    kinds = [row["kind"] for row in workspace.connection.read(ours, parts=model.corpus.parts)]
    if kind.lower() not in map(str.lower, kinds):
        raise TopicLatticeError(f"There is no kind {kind!r}: there are {quoted(kinds) or 'none'}.")


def cypher(
    workspace: Workspace, text: str, values: Mapping[str, Any], write: bool, timeout: float | None
) -> Rows:
    if not text.strip():
        raise TopicLatticeError("The Cypher statement is empty.")
    columns, rows = workspace.connection.ask(text, values, write=write, timeout=timeout)
    return Rows(rows, columns)


def listing(workspace: Workspace) -> Rows:
    catalog, rows = workspace.catalog(), []
    for corpus in catalog.corpora:
        models = [
            {
                "model": model.name,
                "source": model.source,
                "topics": len(model.topics),
                "threshold": model.threshold,
                "views": model.views,
                "stale": model.stale,
            }
            for model in catalog.models_of(corpus)
        ]
        rows += [{"corpus": corpus.name, "documents": corpus.documents, **model} for model in models or [{}]]
    columns = ["corpus", "documents", "model", "source", "topics", "threshold", "views", "stale"]
    return Rows(({column: row.get(column) for column in columns} for row in rows), columns)
