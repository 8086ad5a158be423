"""Reading and running the library's `.cypher` files.

A file runs unchanged in Neo4j Browser, because its parameters are literals in a leading WITH:

    // The question, in one line.
    WITH
      'Abraham Lincoln' AS entity,  // ENTITY, required: what it means
      10 AS top                     // INTEGER: the example is the default

The runner puts real parameters in place of the literals, so values never become Cypher text.
"""

import difflib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

FOLDER = Path(__file__).parent
_PARAMETER = re.compile(r"  (.+) AS (\w+),? +// ([A-Z<>]+)(, required)?: (.+)")


class QueryError(ValueError):
    """An unknown query, or parameters that do not fit it."""


class Connection(Protocol):
    def ask(
        self, cypher: str, parameters: Mapping[str, Any], *, timeout: float | None = None
    ) -> tuple[list[str], list[dict[str, Any]]]: ...


class Parameter(NamedTuple):
    name: str
    type: str
    example: Any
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
        known = [parameter.name for parameter in self.parameters]
        for name in values.keys() - set(known):
            raise QueryError(f"Query {self.name} has no parameter {name!r}, but {', '.join(known)}.")
        bound = {}
        for parameter in self.parameters:
            value = values.get(parameter.name)
            if value is None and parameter.required:
                raise QueryError(f"Query {self.name} needs -p {parameter.name}=...: {parameter.meaning}.")
            try:
                bound[parameter.name] = (
                    parameter.example if value is None else _convert(parameter.type, value)
                )
            except (KeyError, TypeError, ValueError):
                raise QueryError(
                    f"{parameter.name} must be of type {parameter.type}, not {value!r}."
                ) from None
        return bound

    def run(
        self, connection: Connection, values: Mapping[str, Any], timeout: float | None = None
    ) -> tuple[list[str], list[dict[str, Any]]]:
        return connection.ask(self.statement, self.bind(values), timeout=timeout)


_TYPES: dict[str, Callable[[Any], Any]] = {
    "STRING": str,
    "ENTITY": str,
    "TOPIC": lambda value: value,  # a name or an index
    "INTEGER": lambda value: int(str(value)),
    "FLOAT": float,
    "BOOLEAN": lambda value: {"true": True, "false": False}[str(value).lower()],
}


def _convert(kind: str, value: Any) -> Any:
    if not kind.startswith("LIST<"):
        return _TYPES[kind](value)
    if isinstance(value, str):
        value = (
            json.loads(value) if value.startswith("[") else [v.strip() for v in value.split(",") if v.strip()]
        )
    return [_TYPES[kind[5:-1]](item) for item in value]


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.cypher"))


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
        literal, key, kind, required, meaning = match.groups()
        parameters.append(
            Parameter(key, kind, json.loads(literal.replace("'", '"')), bool(required), meaning)
        )
        end += 1
    header = ", ".join(f"${parameter.name} AS {parameter.name}" for parameter in parameters)
    statement = "\n".join([*lines[:start], header, *lines[end:]])
    return Query(name, text, lines[0].removeprefix("// "), parameters, statement)
