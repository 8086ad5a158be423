"""What is stored, and library queries. Names are resolved first, so a wrong one is an error, not no rows."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.names import find_topic
from topiclattice.loader.graph.catalog import find_entity
from topiclattice.loader.graph.view_reading import find_view
from topiclattice.queries import library
from topiclattice.rows import Rows
from topiclattice.workspace import Workspace


def questions() -> Rows:
    def shown(parameter: library.Parameter) -> str:
        return parameter.name if parameter.required else f"[{parameter.name}]"

    return Rows(
        {
            "query": query.name,
            "question": query.question,
            "parameters": " ".join(
                shown(p) for p in query.parameters if p.name not in ("corpus", "model", "kind")
            ),
        }
        for query in map(library.load, library.names())
    )


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except library.QueryError as error:
        raise TopicLatticeError(str(error)) from None


def text(name: str) -> str:
    with _clear_errors():
        return library.load(name).text


def query(workspace: Workspace, name: str, values: Mapping[str, Any], timeout: float | None) -> Rows:
    with _clear_errors():
        question = library.load(name)
        bound = question.bind(values)
    model = workspace.catalog().model(bound["corpus"], bound["model"])
    if model.stale:
        warnings.warn(model.staleness, TopicLatticeWarning, stacklevel=3)
    bound |= {"corpus": model.corpus.name, "model": model.name}
    entities = []
    for parameter in question.parameters:
        key, value = parameter.name, bound[parameter.name]
        if value is None:
            continue
        if parameter.type == "ENTITY":
            entities.append(find_entity(workspace.connection, model.corpus, value, bound.get("kind")))
            bound[key] = entities[-1].name
        elif parameter.type == "TOPIC":
            bound[key] = find_topic(value, model.topics)
        elif parameter.type == "LIST<TOPIC>":
            bound[key] = [find_topic(topic, model.topics) for topic in value]
    if entities and bound.get("kind"):
        bound["kind"] = entities[0].kind
    columns, rows = question.run(workspace.connection, bound, timeout)
    if not rows and ":View" in question.statement:
        for entity in entities:
            if not find_view(workspace.connection, model, "entity", entity):
                raise TopicLatticeError(
                    f"{entity.name!r} has no stored view to query: `view NAME --store` stores one."
                )
        if not model.views:
            raise TopicLatticeError(f"Model {model.name!r} has no stored views: `analyze` stores them.")
    return Rows(rows, columns)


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
