"""JSON and JSON Lines, with OpenAlex works among them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.files import File, reading

_SPACE = re.compile(r"[\s\ufeff]*")
_WRAPPERS = ("results", "data", "records", "documents", "items", "papers")


def is_json(file: File) -> bool:
    return file.suffix in (".json", ".jsonl", ".ndjson") or bool(re.match(r'\[?\s*\{\s*"', file.head))


def json_values(file: File, parse_float: type = float) -> Iterator[Any]:
    """Each value in the file, whether it holds one, one a line, or several indented ones."""
    decoder = json.JSONDecoder(parse_float=parse_float, strict=False)
    # JSON Lines are read a line at a time, since the file can be far larger than what is kept of it.
    by_line = re.match(r"\{[^\n]*\}[ \t]*\n\s*\{", file.head)
    for before, text in enumerate(file.lines() if by_line else [file.text()]):
        at = 0
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            with reading(file.name, "JSON"):
                try:
                    value, at = decoder.raw_decode(text, space.end())
                except json.JSONDecodeError as error:
                    line = before + 1 if by_line else error.lineno
                    raise TopicLatticeError(
                        f"{file.name}, line {line}: not valid JSON ({error.msg}); mend it or export it again."
                    ) from None
            yield value


def json_records(file: File) -> Iterator[dict[str, Any]]:
    for value in json_values(file, parse_float=str):  # so that the id 2020.10 keeps its zero
        for record in _unwrapped(value):
            if isinstance(record, str):
                record = {"text": record}
            if not isinstance(record, dict):
                raise TopicLatticeError(f"{file.name} must hold one JSON object for each document.")
            if "authorships" in record or "abstract_inverted_index" in record:
                with reading(file.name, "OpenAlex works"):
                    record = record | _openalex(record)
            yield record | {
                f"{outer}.{inner}": value
                for outer, nested in record.items()
                if isinstance(nested, dict) and outer != "abstract_inverted_index"
                for inner, value in nested.items()
            }


def _unwrapped(value: Any) -> list[Any]:
    """The records in a list, in an API's page of results, or in the columns that pandas writes."""
    if isinstance(value, list):
        return [
            record for item in value for record in (_unwrapped(item) if isinstance(item, dict) else [item])
        ]
    if isinstance(value, dict) and not value.keys() & {"id", "doi"} - {
        k for k in value if isinstance(value[k], dict)
    }:
        for key in _WRAPPERS:
            if isinstance(value.get(key), list) and all(isinstance(item, dict) for item in value[key]):
                return list(value[key])
        if value and all(isinstance(column, dict) for column in value.values()):
            rows = dict.fromkeys(row for column in value.values() for row in column)
            if all(row.isdigit() for row in rows):
                return [{name: column.get(row) for name, column in value.items()} for row in rows]
    return [value]


def _openalex(work: dict[str, Any]) -> dict[str, Any]:
    index = work.get("abstract_inverted_index") or {}
    placed = sorted((float(position), word) for word, positions in index.items() for position in positions)
    authorships = work.get("authorships") or []
    return {
        "title": work.get("title") or work.get("display_name"),
        "abstract": " ".join(word for _, word in placed) or work.get("abstract"),
        "authors": [
            author
            if (author := each.get("author") or {}).get("display_name")
            else each.get("raw_author_name")
            for each in authorships
        ],
        "institutions": [place for each in authorships for place in each.get("institutions") or []],
        "venue": (work.get("primary_location") or {}).get("source") or work.get("host_venue"),
    }
