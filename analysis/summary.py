"""A view as plain JSON values: with names for people, and without loss for the database."""

from typing import Any

from topiclattice.analysis.explanation import describe_motifs
from topiclattice.analysis.view import Implication, Motif, Parameters, Pattern, Period, Rule, View

_DIGITS = 6


def summarize(view: View) -> dict[str, Any]:
    """The JSON object that `view`, `terms` and `context` print."""
    summary = {
        "objects": view.objects,
        "attributes": list(view.attributes),
        "width": view.width,
        "parameters": _parameters(view.parameters),
        "noun": view.noun,
        **_coverage(view),
        "concepts": [
            {"intent": view.names(intent), "size": size, "support": _share(size, view.objects)}
            for intent, size in zip(view.intents, view.sizes, strict=True)
        ],
        "covers": [list(cover) for cover in view.covers],
        "rules": _rules(view),
        "implications": [
            {
                "premise": view.names(premise),
                "conclusion": view.names(a for a in view.intents[concept] if a not in premise),
                "size": view.sizes[concept],
                "support": _share(view.sizes[concept], view.objects),
            }
            for premise, concept in view.implications
        ],
        "implications_complete": view.implications_complete,
        **describe_motifs(view),
    }
    if view.zoom is not None:
        summary["zoom"] = view.attributes[view.zoom]
    if view.undated or view.periods:
        summary["periods"] = [
            period._asdict() | {"supports": [_share(size, period.objects) for size in period.sizes]}
            for period in view.periods
        ]
        summary["undated"] = undated = view.undated[0] if view.undated else 0
        summary["outside_periods"] = view.objects - undated - sum(period.objects for period in view.periods)
    return summary


def _coverage(view: View) -> dict[str, Any]:
    """How much of the subject the view covers, and why the rest is left out."""
    p, q = view.parameters.core
    blank = view.blank_objects if p else 0
    unused = view.unused_attributes if q else 0
    # A zoom's patterns are those with its attribute, in the core or not.
    wanted = view.total - blank if view.zoom is None else sum(pattern.size for pattern in view.patterns)
    shown = {
        attribute
        for intent, size in zip(view.intents, view.sizes, strict=True)
        if size
        for attribute in intent
    }
    return {
        "total": view.total,
        "coverage": _share(view.objects, view.total),
        "left_out": {
            "objects_without_attributes": blank,
            "objects_outside_zoom": view.total - blank - wanted,
            "objects_outside_core": wanted - view.objects,
            "attributes_without_objects": unused,
            "attributes_outside_core": max(view.total_attributes - unused - len(view.attributes), 0),
            "attributes_in_no_concept": len(view.attributes) - len(shown),
        },
    }


def _rules(view: View) -> list[dict[str, Any]]:
    """`support` is the premise's. `lift` is the confidence over the conclusion's own support."""
    core = [pattern for pattern in view.patterns if len(pattern.attributes) >= view.parameters.core[0]]
    # An object is a bit, so that the size of any conclusion, closed or not, is a few operations.
    columns = [0] * len(view.attributes)
    start = 0
    for attributes, size, _ in core if view.rules else ():
        for attribute in attributes:
            columns[attribute] |= (1 << size) - 1 << start
        start += size
    rules = []
    for upper, lower in view.rules:
        conclusion = [attribute for attribute in view.intents[lower] if attribute not in view.intents[upper]]
        extent = -1
        for attribute in conclusion:
            extent &= columns[attribute]
        premise, joint = view.sizes[upper], view.sizes[lower]
        rules.append(
            {
                "premise": view.names(view.intents[upper]),
                "conclusion": view.names(conclusion),
                "support": _share(premise, view.objects),
                "confidence": _share(joint, premise),
                "joint_support": _share(joint, view.objects),
                "lift": _share(joint * view.objects, premise * extent.bit_count()),
                "size": joint,
                "cover": [lower, upper],
            }
        )
    return rules


def _share(part: int, whole: int) -> float:
    return round(part / whole, _DIGITS) if whole else 0.0


def _parameters(parameters: Parameters) -> dict[str, Any]:
    return vars(parameters) | {"core": list(parameters.core)}


def to_record(view: View) -> dict[str, Any]:
    """All of a view as dicts, lists, strings and numbers. Each list of records is stored by column."""
    return vars(view) | {
        "parameters": _parameters(view.parameters),
        "intents": [list(intent) for intent in view.intents],
        "covers": [list(cover) for cover in view.covers],
        **{name: _columns(getattr(view, name), kind._fields) for name, kind in _TABLES.items()},
    }


def from_record(record: dict[str, Any]) -> View:
    """The view that `to_record` was given."""
    parameters = record["parameters"]
    tables = {
        name: [kind(*row) for row in zip(*(_column(record[name], key) for key in kind._fields), strict=True)]
        for name, kind in _TABLES.items()
    }
    return View(
        **record
        | tables
        | {
            "parameters": Parameters(**parameters | {"core": tuple(parameters["core"])}),
            "intents": [tuple(intent) for intent in record["intents"]],
            "covers": [tuple(cover) for cover in record["covers"]],
        }
    )


_TABLES: dict[str, Any] = {
    "patterns": Pattern,
    "rules": Rule,
    "implications": Implication,
    "motifs": Motif,
    "periods": Period,
}
_TUPLES = {"attributes", "examples", "premise"}  # the fields of those records that JSON turns into lists


def _columns(rows: list[tuple[Any, ...]], keys: tuple[str, ...]) -> dict[str, list[Any]]:
    return {
        key: [list(row[at]) for row in rows] if key in _TUPLES else [row[at] for row in rows]
        for at, key in enumerate(keys)
    }


def _column(table: dict[str, list[Any]], key: str) -> list[Any]:
    return list(map(tuple, table[key])) if key in _TUPLES else table[key]
