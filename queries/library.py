"""Reading and running the library's `.cypher` files.

A file runs unchanged in Neo4j Browser, because its parameters are literals in a leading WITH:

    // The question, in one line.
    WITH
      'Abraham Lincoln' AS entity,  // ENTITY, required: what it means
      0 AS topic,                   // TOPIC, optional: null where it is left out
      10 AS top                     // INTEGER: the example is the default

The runner puts real parameters in place of the literals, so values never become Cypher text.
Cypher has no includes, so the files repeat their `// Scope:` blocks, which a test keeps equal.
"""

import difflib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

FOLDER = Path(__file__).parent
# Every file, in the order in which a newcomer needs them.
SECTIONS = {
    "Topics and entities": "topics entities topic_entities topic_shares combinations_by_year topic_lineage",
    "Concepts": "entity_lattice lattice_paths view_summary concept_documents concept_neighbours "
    "meet_and_join similar_lattices",
    "Motifs": "motifs crowns crown_paths motif_entities crown_entities live_crowns live_cycles live_triples",
    "Rules and periods": "rules implications view_periods period_changes",
    "Terms": "shared_terms topic_zoom",
    "Trust": "firm_concepts firm_motifs firm_rules surprises",
}
_PARAMETER = re.compile(r"  (.+) AS (\w+),? +// ([A-Z<>]+)(?:, (required|optional))?: (.+)")
# Cypher cannot raise an error, so a file refuses by handing date() a message, which the server quotes.
_REFUSAL = re.compile(r'"topiclattice: (.+)"$', re.MULTILINE)


class QueryError(ValueError):
    """An unknown query, parameters that do not fit it, or its refusal."""


class Connection(Protocol):
    def ask(
        self, cypher: str, parameters: Mapping[str, Any], *, timeout: float | None = None
    ) -> tuple[list[str], list[dict[str, Any]]]: ...


class Parameter(NamedTuple):
    name: str
    type: str
    default: Any
    required: bool
    meaning: str


@dataclass(frozen=True)
class Query:
    name: str
    text: str
    question: str
    parameters: list[Parameter]
    statement: str  # with $parameters

    def bind(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Every parameter's value, of its declared type. Text, as a command line gives it, is converted."""
        bound = self._with_defaults(values)
        for parameter in self.parameters:
            if parameter.name not in bound:
                raise QueryError(f"Query {self.name} needs -p {parameter.name}=...: {parameter.meaning}.")
        return bound

    def filled(self, values: Mapping[str, Any]) -> str:
        """The file, for Browser, with these values in place of its examples."""
        if all(value is None for value in values.values()):
            return self.text
        bound = self._with_defaults(values)

        def fill(line: re.Match[str]) -> str:
            if line[2] not in bound:
                return line[0]
            value = _indices(bound[line[2]]) if "TOPIC" in line[3] else bound[line[2]]
            # JSON's literals are Cypher's too.
            return f"  {json.dumps(value, ensure_ascii=False)}{line.string[line.end(1) : line.end()]}"

        return _PARAMETER.sub(fill, self.text)

    def _with_defaults(self, values: Mapping[str, Any]) -> dict[str, Any]:
        known = {parameter.name: parameter for parameter in self.parameters}
        bound = {name: parameter.default for name, parameter in known.items() if not parameter.required}
        for name, value in values.items():
            if name not in known:
                raise QueryError(f"Query {self.name} has no parameter {name!r}, but {', '.join(known)}.")
            if value is not None:
                convert, description = _TYPES[known[name].type]
                try:
                    bound[name] = convert(value)
                except (KeyError, TypeError, ValueError):
                    raise QueryError(f"{name} must be {description}, not {value!r}.") from None
        return bound

    def run(
        self, connection: Connection, values: Mapping[str, Any], timeout: float | None = None
    ) -> tuple[list[str], list[dict[str, Any]]]:
        """The columns and rows, for values as `bind` gives them. A path comes as its nodes' captions."""
        try:
            # As one map, so that the server plans a query once, whichever values are null.
            columns, rows = connection.ask(self.statement, {"values": dict(values)}, timeout=timeout)
        except Exception as error:
            if refusal := _REFUSAL.search(str(getattr(error.__cause__ or error, "message", ""))):
                raise QueryError(refusal[1]) from None
            raise
        if "path" in columns:
            rows = [row | {"path": [node["name"] for node in row["path"][::2]]} for row in rows]
        return columns, rows


def _within(value: float, most: float) -> float:
    if not 0 <= value <= most:
        raise ValueError
    return value


def _topic(value: Any) -> str | int:
    return value if isinstance(value, str) else int(str(value))


def _topics(value: Any) -> list[str | int]:
    if isinstance(value, str):
        items = (item.strip() for item in value.split(","))
        value = json.loads(value) if value.startswith("[") else filter(None, items)
    return [_topic(item) for item in (value if isinstance(value, Iterable) else [value])]


def _indices(topics: Any) -> Any:
    """A command line gives an index as text, which Cypher would take for a name."""
    if isinstance(topics, list):
        return [_indices(topic) for topic in topics]
    return int(topics) if re.fullmatch("[0-9]{1,9}", str(topics)) else topics


class _Type(NamedTuple):
    convert: Callable[[Any], Any]
    description: str


_TYPES = {
    "STRING": _Type(str, "text"),
    "ENTITY": _Type(str, "a name"),
    "TOPIC": _Type(_topic, "a topic's index or name"),
    "LIST<TOPIC>": _Type(_topics, "topics' indices or names, with commas between them or as a JSON list"),
    "INTEGER": _Type(lambda value: _within(int(str(value)), 10**9), "a whole number from 0 to a billion"),
    "SHARE": _Type(lambda value: _within(float(value), 1), "a number from 0 to 1"),
    "BOOLEAN": _Type(lambda value: {"true": True, "false": False}[str(value).lower()], "true or false"),
}


def names() -> list[str]:
    return " ".join(SECTIONS.values()).split()


def load(name: str) -> Query:
    name = name.removesuffix(".cypher").replace("-", "_")
    if name not in names():
        near = difflib.get_close_matches(name, names(), 3, 0.5)
        hint = f"the nearest are {', '.join(near)}" if near else "`topiclattice query` lists them"
        raise QueryError(f"There is no query {name!r}: {hint}.")
    text = (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
    lines = text.splitlines()
    start = end = lines.index("WITH") + 1
    parameters = []
    while match := _PARAMETER.fullmatch(lines[end]):
        example, key, kind, need, meaning = match.groups()
        default = None if need else json.loads(example)
        parameters.append(Parameter(key, kind, default, need == "required", meaning))
        end += 1
    header = ", ".join(f"$values.{parameter.name} AS {parameter.name}" for parameter in parameters)
    statement = "\n".join([*lines[:start], header, *lines[end:]])
    return Query(name, text, lines[0].removeprefix("// "), parameters, statement)
