"""Library queries, with names resolved first so that a wrong one is an error and not an empty answer."""

from collections.abc import Mapping
from typing import Any

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.graph.catalog import find_entity
from topiclattice.loader.graph.names import find_topic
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


def query(workspace: Workspace, name: str, values: Mapping[str, Any], timeout: float | None) -> Rows:
    try:
        question = library.load(name)
        bound = question.bind(values)
    except library.QueryError as error:
        raise TopicLatticeError(str(error)) from None
    model = workspace.catalog().model(bound["corpus"], bound["model"])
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
                    f"{entity.name!r} has no stored view for this query to read: `view NAME --store` stores one."
                )
        if not model.views:
            raise TopicLatticeError(f"Model {model.name!r} has no stored views: `analyze` stores them.")
    return Rows(rows, columns)
