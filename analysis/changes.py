"""What a merge did to a view's structure, and when each topic was first and last seen."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.ratios import share
from topiclattice.analysis.view import Motif, View
from topiclattice.analysis.witnesses import Evidence

Entry = dict[str, Any]
Finding = tuple[Hashable, Entry]  # what it says in merged topics, and how it is shown


def structure_changes(before: View, after: View, mapping: Sequence[int]) -> dict[str, Any]:
    """The concepts, motifs and rules that appeared, vanished, fused or stayed, as plain JSON.

    `mapping[i]` is the merged index of the source model's topic i. A finding *stayed* where, with its
    topics replaced by the merged ones, the later view lists it; several that become the same one *fused*.
    Under "concepts", "motifs" and "rules", each of the four words has a list of
    `{"before": [entries], "after": entry or None}`. An entry has a "name" and a "size".

    A concept that vanished may only have become rare, so its change has "size_after": how many of the
    subject's objects now have its topics, or None where one of them is outside the later core.
    "incomplete" has the motif types that reached their limit in either view.
    """
    if len(mapping) <= max(before.columns, default=-1):
        raise TopicLatticeError(
            f"The view has topic {max(before.columns)}, but the mapping has only {len(mapping)} entries; "
            "give the merge's history for this view's model."
        )
    sides = (before, [int(mapping[column]) for column in before.columns]), (after, after.columns)
    positions = {column: position for position, column in enumerate(after.columns)}
    evidence = Evidence(after)
    changes: dict[str, Any] = {}
    for kind, findings in (("concepts", _concepts), ("motifs", _motifs), ("rules", _rules)):
        changes[kind] = _matched(*(findings(*side) for side in sides))
    now = {name: positions.get(topic) for name, topic in zip(before.attributes, sides[0][1], strict=True)}
    for change in changes["concepts"]["vanished"]:
        intent = [now[name] for name in change["before"][0]["intent"]]
        known = [position for position in intent if position is not None]
        change["size_after"] = evidence.count(known) if known == intent else None
    return changes | {"incomplete": sorted({*before.incomplete, *after.incomplete})}


def _matched(before: Iterable[Finding], after: Iterable[Finding]) -> dict[str, list[Entry]]:
    sources: dict[Hashable, list[Entry]] = {}
    for key, entry in before:
        sources.setdefault(key, []).append(entry)
    changes: dict[str, list[Entry]] = {"appeared": [], "vanished": [], "fused": [], "stayed": []}
    for key, entry in after:
        found = sources.pop(key, [])
        fate = "fused" if len(found) > 1 else "stayed" if found else "appeared"
        changes[fate].append({"before": found, "after": entry})
    changes["vanished"] = [{"before": [entry], "after": None} for left in sources.values() for entry in left]
    return changes


def _concepts(view: View, topics: Sequence[int]) -> Iterator[Finding]:
    for intent, size in zip(view.intents, view.sizes, strict=True):
        if size:  # the empty bottom is no finding
            entry = {"name": _name(view, intent), "intent": view.names(intent), "size": size}
            yield frozenset(topics[a] for a in intent), entry


def _rules(view: View, topics: Sequence[int]) -> Iterator[Finding]:
    for upper, lower in view.rules:
        premise = view.intents[upper]
        conclusion = [a for a in view.intents[lower] if a not in premise]
        entry = {
            "name": f"{_name(view, premise)} → {_name(view, conclusion)}",
            "premise": view.names(premise),
            "conclusion": view.names(conclusion),
            "size": view.sizes[lower],
            "confidence": share(view.sizes[lower], view.sizes[upper]),
        }
        yield tuple(frozenset(topics[a] for a in view.intents[end]) for end in (upper, lower)), entry


def _motifs(view: View, topics: Sequence[int]) -> Iterator[Finding]:
    for motif in view.motifs:
        names = view.names(motif.attributes)
        entry = {
            "name": f"{'supported ' * motif.supported}{motif.type}: {' | '.join(names)}",
            "type": motif.type,
            "attributes": names,
            "supported": motif.supported,
            "size": len(names),
        }
        yield (motif.type, motif.supported, _shape(motif, topics)), entry


def _shape(motif: Motif, topics: Sequence[int]) -> Hashable:
    """A motif's topics with as much of their order as matters. Neighbours that merged count as one."""
    order = [topics[a] for a in motif.attributes]
    if motif.type in ("nominal", "contranominal"):
        return frozenset(order)
    steps = [(a, b) for a, b in pairwise(order + order[:1] * (motif.type == "crown")) if a != b]
    return frozenset(steps if motif.type == "ordinal" else map(frozenset, steps))


def _name(view: View, attributes: Iterable[int]) -> str:
    return " + ".join(view.names(attributes)) or f"all {view.noun}"


def topic_spans(incidence: NDArray[np.bool_], years: NDArray[np.floating]) -> list[Entry]:
    """Per topic, the first and last year of its documents, or None where none is dated, and their number.

    >>> topic_spans(np.array([[True], [True], [False]]), np.array([2019, np.nan, 2024]))
    [{'topic': 0, 'first_year': 2019, 'last_year': 2019, 'documents': 2}]
    """
    if len(years) != len(incidence):
        raise TopicLatticeError(
            f"There are {len(years):,} years for {len(incidence):,} documents; give one each, NaN for none."
        )
    rows, topics = incidence.nonzero()
    first, last = np.full((2, incidence.shape[1]), np.nan)
    dates = np.floor(np.asarray(years, float))[rows]
    np.fmin.at(first, topics, dates)
    np.fmax.at(last, topics, dates)
    counts = np.bincount(topics, minlength=incidence.shape[1]).tolist()
    return [
        {"topic": topic, "first_year": _year(first[topic]), "last_year": _year(last[topic]), "documents": n}
        for topic, n in enumerate(counts)
    ]


def _year(year: float) -> int | None:
    return None if np.isnan(year) else int(year)
