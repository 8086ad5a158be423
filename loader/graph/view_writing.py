"""Views into the graph: concepts, covers, periods, motifs and rules, many views at a time."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from topiclattice.analysis.summary import rule_figures, to_record
from topiclattice.analysis.view import View
from topiclattice.loader.graph import schema
from topiclattice.loader.graph.captions import caption
from topiclattice.loader.graph.models import ModelNodes
from topiclattice.loader.graph.write import Nodes, Write

VIEWS_AT_A_TIME = 400  # the server writes these while the next are computed
ROWS_AHEAD = 3_000_000  # of the server, which is the slower


class Entry(NamedTuple):
    """A view to store. A model has at most one of each kind for a subject, or for a topic's zoom."""

    kind: str  # corpus, entity, terms or zoom
    name: str
    view: View
    subject: tuple[Nodes, int]
    request: Mapping[str, Any] | None = None  # the options of a view that the user asked to keep
    top: int | None = None
    zoom: int | None = None


class _Tables:
    """Rows of nodes and edges, collected by kind so that each kind is written in bulk."""

    def __init__(self, write: Write, model: ModelNodes) -> None:
        self.write, self.model = write, model
        self.nodes: dict[schema.Node, list[dict[str, Any]]] = defaultdict(list)
        self.edges: dict[tuple[schema.Edge, schema.Node, schema.Node], list[tuple[Any, ...]]] = defaultdict(
            list
        )

    def add(self, kind: schema.Node, edge: schema.Edge, view: int, **properties: Any) -> int:
        """A node that belongs to a view."""
        rows = self.nodes[kind]
        if "name" not in properties:
            properties["name"] = caption(properties, self.model.names)
        properties["tl_part"] = self.nodes[schema.VIEW][view]["tl_part"]
        self.edges[edge, schema.VIEW, kind].append((view, len(rows)))
        rows.append(properties)
        return len(rows) - 1

    def include(self, kind: schema.Node, node: int, topics: Sequence[int]) -> None:
        self.edges[schema.INCLUDES, kind, schema.TOPIC] += [
            (node, topic, at) for at, topic in enumerate(topics)
        ]

    def stage(self) -> Nodes:
        staged = {schema.TOPIC: self.model.topics}
        for kind, rows in self.nodes.items():
            keys = {key for row in rows for key in row}
            columns = {key: [row.get(key) for row in rows] for key in keys}
            staged[kind] = self.write.nodes(kind, columns.pop("tl_part"), **columns)
        for (edge, source, target), links in self.edges.items():
            if links:
                starts, ends, *values = zip(*links, strict=True)
                properties = {key: list(column) for key, column in zip(edge.properties, values, strict=True)}
                self.write.edges(edge, (staged[source], starts), (staged[target], ends), **properties)
        return staged[schema.VIEW]


def stage_views(write: Write, model: ModelNodes, entries: Iterable[Entry]) -> None:
    """Stage views, to be published with the write."""
    entries = iter(entries)
    while batch := list(islice(entries, VIEWS_AT_A_TIME)):
        write.catch_up(ROWS_AHEAD)
        tables = _Tables(write, model)
        for entry in batch:
            _add_view(tables, entry)
        views = tables.stage()
        for nodes in {id(entry.subject[0]): entry.subject[0] for entry in batch}.values():
            mine = [i for i, entry in enumerate(batch) if entry.subject[0] is nodes]
            write.edges(schema.OF, (views, mine), (nodes, [batch[i].subject[1] for i in mine]))
        write.on_publish(
            "MATCH (m) WHERE elementId(m) = $model[0] UNWIND $views AS id MATCH (v) WHERE elementId(v) = id "
            "CREATE (m)-[:HAS_VIEW]->(v) SET v.stale = m.stale",
            model=model.model,
            views=views,
        )


def withdraw_views(write: Write, model: ModelNodes, parts: Sequence[int]) -> None:
    write.on_publish(
        "MATCH (m)-[r:HAS_VIEW]->(v) WHERE elementId(m) = $model[0] AND v.tl_part IN $parts DELETE r",
        model=model.model,
        parts=parts,
    )
    write.retire(parts)


def note_analysis(write: Write, model: ModelNodes, analysis: Mapping[str, Any]) -> None:
    """Keep how a model's views were made, so that added documents bring the same views up to date."""
    statement = "MATCH (m) WHERE elementId(m) = $model[0] SET m.tl_analysis = $analysis"
    write.on_publish(statement, model=model.model, analysis=json.dumps(analysis, sort_keys=True))


def _add_view(tables: _Tables, entry: Entry) -> None:
    view, at = entry.view, len(tables.nodes[schema.VIEW])
    tables.nodes[schema.VIEW].append(
        {
            "tl_part": tables.write.part(),
            "name": entry.name,
            "kind": entry.kind,
            "p": view.parameters.core[0],
            "q": view.parameters.core[1],
            "min_support": float(view.parameters.min_support),
            "min_confidence": float(view.parameters.min_confidence),
            "objects": view.objects,
            "total": view.total,
            "width": view.width,
            "incomplete": [*view.incomplete, *["implication"] * (not view.implications_complete)],
            "top": entry.top,
            "zoom": entry.zoom,
            "resamples": view.trust and view.trust.resamples,
            "tl_request": None if entry.request is None else json.dumps(entry.request, sort_keys=True),
            # The same view in one piece, which `view` and the report read back in one step.
            "tl_record": zlib.compress(json.dumps(to_record(view), separators=(",", ":")).encode(), 1),
        }
    )
    tables.edges[schema.HAS_ATTRIBUTE, schema.VIEW, schema.TOPIC] += [(at, topic) for topic in view.columns]
    concepts = _add_concepts(tables, view, at)
    _add_periods(tables, view, at, concepts)
    _add_motifs(tables, view, at)
    _add_rules(tables, view, at, concepts)
    _add_surprises(tables, view, at)


def _firmness(view: View, findings: str, position: int) -> dict[str, Any]:
    if view.trust is None:
        return {}
    low, high, recurrence = getattr(view.trust, findings)[position]
    figures = {"holds_from": low, "holds_to": high, "recurrence": recurrence}
    if findings == "concepts":
        figures["stability"], figures["stability_upper"] = view.trust.stability[position]
    return figures


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _topics(view: View, attributes: Iterable[int]) -> list[int]:
    return [view.columns[attribute] for attribute in attributes]


def _add_concepts(tables: _Tables, view: View, at: int) -> list[int]:
    concepts = []
    for index, (intent, size) in enumerate(zip(view.intents, view.sizes, strict=True)):
        topics = _topics(view, intent)
        concept = tables.add(
            schema.CONCEPT,
            schema.HAS_CONCEPT,
            at,
            index=index,
            intent=topics,
            size=size,
            support=_share(size, view.objects),
            terms=_terms(view, intent) if view.noun == "terms" else None,
            **_firmness(view, "concepts", index),
        )
        tables.edges[schema.HAS_INTENT, schema.CONCEPT, schema.TOPIC] += [
            (concept, topic) for topic in topics
        ]
        concepts.append(concept)
    covers = [(concepts[lower], concepts[upper]) for lower, upper in view.covers]
    tables.edges[schema.SUBCONCEPT_OF, schema.CONCEPT, schema.CONCEPT] += covers
    return concepts


def _terms(view: View, intent: tuple[int, ...]) -> list[str]:
    in_core = (pattern for pattern in view.patterns if len(pattern.attributes) >= view.parameters.core[0])
    return sorted(
        term for pattern in in_core if set(intent) <= set(pattern.attributes) for term in pattern.examples
    )


def _add_periods(tables: _Tables, view: View, at: int, concepts: list[int]) -> None:
    for start, end, objects, sizes, closed in view.periods:
        name = f"{start}-{end}" if end > start else str(start)
        period = tables.add(
            schema.PERIOD, schema.HAS_PERIOD, at, name=name, start=start, end=end, documents=objects
        )
        tables.edges[schema.IN_PERIOD, schema.CONCEPT, schema.PERIOD] += [
            (concept, period, size, _share(size, objects), is_closed)
            for concept, size, is_closed in zip(concepts, sizes, closed, strict=True)
        ]


def _add_motifs(tables: _Tables, view: View, at: int) -> None:
    for index, motif in enumerate(view.motifs):
        topics = _topics(view, motif.attributes)
        node = tables.add(
            schema.MOTIF,
            schema.HAS_MOTIF,
            at,
            type=motif.type,
            topics=topics,
            size=len(topics),
            supported=motif.supported,
            incomplete=motif.type in view.incomplete or None,
            **_firmness(view, "motifs", index),
        )
        tables.include(schema.MOTIF, node, topics)


def _add_rules(tables: _Tables, view: View, at: int, concepts: list[int]) -> None:
    for index, ((upper, lower), figures) in enumerate(zip(view.rules, rule_figures(view), strict=True)):
        added = [attribute for attribute in view.intents[lower] if attribute not in view.intents[upper]]
        rule = tables.add(
            schema.RULE,
            schema.HAS_RULE,
            at,
            premise=_topics(view, view.intents[upper]),
            conclusion=_topics(view, added),
            **{key: figures[key] for key in ("support", "joint_support", "confidence", "lift")},
            **_firmness(view, "rules", index),
        )
        tables.edges[schema.PREMISE, schema.RULE, schema.CONCEPT].append((rule, concepts[upper]))
        tables.edges[schema.CONCLUSION, schema.RULE, schema.CONCEPT].append((rule, concepts[lower]))
    for premise, concept in view.implications:
        implication = tables.add(
            schema.IMPLICATION,
            schema.HAS_IMPLICATION,
            at,
            premise=_topics(view, premise),
            conclusion=_topics(view, (a for a in view.intents[concept] if a not in premise)),
            size=view.sizes[concept],
            support=_share(view.sizes[concept], view.objects),
        )
        tables.edges[schema.CONCLUSION, schema.IMPLICATION, schema.CONCEPT].append(
            (implication, concepts[concept])
        )


def _add_surprises(tables: _Tables, view: View, at: int) -> None:
    for attributes, size, expected, q_value in view.trust.surprises if view.trust else ():
        topics = _topics(view, attributes)
        node = tables.add(
            schema.SURPRISE,
            schema.HAS_SURPRISE,
            at,
            topics=topics,
            size=size,
            expected=expected,
            q_value=q_value,
        )
        tables.include(schema.SURPRISE, node, topics)
