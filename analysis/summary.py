"""A view as plain JSON values: with names for people, and without loss for the database."""

from typing import Any

from topiclattice.analysis.explanation import describe_motifs
from topiclattice.analysis.ratios import share
from topiclattice.analysis.trust import Trust
from topiclattice.analysis.view import Implication, Motif, Parameters, Pattern, Period, Rule, View
from topiclattice.analysis.witnesses import Evidence


def summarize(view: View) -> dict[str, Any]:
    """The JSON object that `view`, `terms` and `context` print."""
    summary: dict[str, Any] = {
        "objects": view.objects,
        "attributes": list(view.attributes),
        "width": view.width,
        "parameters": _parameters(view.parameters),
        "noun": view.noun,
        **_coverage(view),
        "concepts": [
            {"intent": view.names(intent), "size": size, "support": share(size, view.objects)}
            for intent, size in zip(view.intents, view.sizes, strict=True)
        ],
        "covers": [list(cover) for cover in view.covers],
        "rules": rule_figures(view),
        "implications": [
            {
                "premise": view.names(premise),
                "conclusion": view.names(a for a in view.intents[concept] if a not in premise),
                "size": view.sizes[concept],
                "support": share(view.sizes[concept], view.objects),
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
            period._asdict() | {"supports": [share(size, period.objects) for size in period.sizes]}
            for period in view.periods
        ]
        summary["undated"] = undated = view.undated[0] if view.undated else 0
        summary["outside_periods"] = view.objects - undated - sum(period.objects for period in view.periods)
    if view.trust is not None:
        _add_trust(summary, view, view.trust)
    return summary


def _add_trust(summary: dict[str, Any], view: View, trust: Trust) -> None:
    for kind in ("concepts", "rules", "motifs"):
        for entry, (low, high, recurrence) in zip(summary[kind], getattr(trust, kind), strict=True):
            entry.update(holds=[low, high], recurrence=recurrence)
    for concept, stability in zip(summary["concepts"], trust.stability, strict=True):
        concept["stability"] = list(stability)
    summary["surprises"] = [
        surprise._asdict() | {"attributes": view.names(surprise.attributes)} for surprise in trust.surprises
    ]
    summary["trust"] = {"resamples": trust.resamples, "seed": trust.seed, "top": trust.top}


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
        "coverage": share(view.objects, view.total),
        "left_out": {
            "objects_without_attributes": blank,
            "objects_outside_zoom": view.total - blank - wanted,
            "objects_outside_core": wanted - view.objects,
            "attributes_without_objects": unused,
            "attributes_outside_core": max(view.total_attributes - unused - len(view.attributes), 0),
            "attributes_in_no_concept": len(view.attributes) - len(shown),
        },
    }


def rule_figures(view: View) -> list[dict[str, Any]]:
    """The rules by name. `support` is the premise's; `lift` is confidence over the conclusion's support."""
    if not view.rules:
        return []
    evidence = Evidence(view)
    sizes: dict[tuple[int, ...], int] = {}  # of the conclusions, which many rules share
    rules = []
    for upper, lower in view.rules:
        conclusion = tuple([a for a in view.intents[lower] if a not in view.intents[upper]])
        if conclusion not in sizes:
            sizes[conclusion] = evidence.size(evidence.holding(conclusion) & evidence.core)
        premise, joint = view.sizes[upper], view.sizes[lower]
        rules.append(
            {
                "premise": view.names(view.intents[upper]),
                "conclusion": view.names(conclusion),
                "support": share(premise, view.objects),
                "confidence": share(joint, premise),
                "joint_support": share(joint, view.objects),
                "lift": share(joint * view.objects, premise * sizes[conclusion]),
                "size": joint,
                "cover": [lower, upper],
            }
        )
    return rules


def _parameters(parameters: Parameters) -> dict[str, Any]:
    return vars(parameters) | {"core": list(parameters.core)}


def to_record(view: View) -> dict[str, Any]:
    """All of a view as dicts, lists, strings and numbers. Each list of records is stored by column."""
    return vars(view) | {
        "parameters": _parameters(view.parameters),
        "intents": [list(intent) for intent in view.intents],
        "covers": [list(cover) for cover in view.covers],
        "trust": view.trust and view.trust.to_record(),
        **{name: _columns(getattr(view, name), kind._fields) for name, kind in _TABLES.items()},
    }


def from_record(record: dict[str, Any]) -> View:
    """The view that `to_record` was given."""
    parameters = record["parameters"]
    tables: dict[str, Any] = {
        name: [kind(*row) for row in zip(*(_column(record[name], key) for key in kind._fields), strict=True)]
        for name, kind in _TABLES.items()
    }
    others: dict[str, Any] = {
        "parameters": Parameters(**parameters | {"core": tuple(parameters["core"])}),
        "intents": [tuple(intent) for intent in record["intents"]],
        "covers": [tuple(cover) for cover in record["covers"]],
        "trust": record["trust"] and Trust.from_record(record["trust"]),
    }
    return View(**record | tables | others)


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
