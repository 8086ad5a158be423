"""What the report is made from, and the blocks of JSON in which its page receives that.

A page opens only the blocks that it shows, so that a large report is as quick as a small one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from topiclattice.analysis.explanation import explain
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.summary import rule_figures
from topiclattice.analysis.trust import Trust
from topiclattice.analysis.view import View

TITLES_IN_A_BLOCK = 2048
ENTITIES_IN_A_BLOCK = 32
LONGEST_TITLE = 400  # characters
EXAMPLES = 8  # documents of a topic
MOST_CANDIDATES = 200  # among which its examples are chosen
LEADERS = 8  # entities of a topic, of each kind


class ReportEntity(NamedTuple):
    kind: str
    name: str
    rows: NDArray[np.integer]  # of its documents
    view: View


class Lineage(NamedTuple):
    """The models that were merged, and for each the merged index of each of its topics."""

    batches: Sequence[str]
    history: Sequence[Sequence[int]]


@dataclass(frozen=True, eq=False)
class ReportData:
    """One model and its stored views. The documents are the rows of `model.weights`, and may be none."""

    corpus_name: str
    model_name: str
    model: TopicModel
    terms: Sequence[Sequence[tuple[str, float]]]  # as `top_terms` gives them; may be empty
    threshold: float
    ids: Sequence[str]
    titles: Sequence[str]  # empty where missing
    years: NDArray[np.floating]  # NaN where missing
    incidence: NDArray[np.bool_]  # documents x topics, at the threshold
    corpus_view: View | None = None
    term_view: View | None = None
    entities: Sequence[ReportEntity] = ()
    lineage: Lineage | None = None
    recurrence: Sequence[float | None] = ()  # of each topic in refits, where that was stored
    warning: str = ""  # shown on every page


def blocks(data: ReportData) -> Iterator[tuple[str, Any]]:
    """The page numbers documents from the newest to the oldest, which is the order that it lists them in."""
    order = np.argsort(-np.nan_to_num(data.years, nan=-np.inf), kind="stable")
    position = order.argsort()
    rows, topics = np.nonzero(data.incidence)
    yield "index", _index(data, _examples(data, rows, topics, position))
    by_position = position[rows].argsort(kind="stable")
    years = data.years[order]
    documents = {
        "years": years[~np.isnan(years)].astype(np.int64).tolist(),  # the undated come last
        "counts": np.bincount(position[rows], minlength=len(order)).tolist(),
        "topics": topics[by_position].tolist(),
    }
    yield "documents", documents
    for block, start in enumerate(range(0, len(order), TITLES_IN_A_BLOCK)):
        some = order[start : start + TITLES_IN_A_BLOCK].tolist()
        yield f"titles-{block}", [(data.ids[row], _cut(data.titles[row])) for row in some]
    for name, view in (("corpus", data.corpus_view), ("terms", data.term_view)):
        if view:
            yield name, _view(view)
    for block, start in enumerate(range(0, len(data.entities), ENTITIES_IN_A_BLOCK)):
        entities = data.entities[start : start + ENTITIES_IN_A_BLOCK]
        views = [
            _view(entity.view) | {"rows": np.sort(position[entity.rows]).tolist()} for entity in entities
        ]
        yield f"entities-{block}", views


def _cut(title: str) -> str:
    return title if len(title) <= LONGEST_TITLE else f"{title[: LONGEST_TITLE - 1]}…"


def _examples(
    data: ReportData, rows: NDArray[np.intp], topics: NDArray[np.intp], position: NDArray[np.intp]
) -> list[list[int]]:
    """Of the heaviest tenth of each topic's documents, those whose titles are richest in its terms.

    Weight alone would lead with texts that have a single known word, such as those in another language.
    """
    ranked = np.lexsort((position[rows], -data.model.weights[rows, topics], topics))
    ends = topics[ranked].searchsorted(np.arange(1, len(data.model.names)))
    examples = []
    for topic, part in enumerate(np.split(ranked, ends)):
        candidates = rows[part[: np.clip(len(part) // 10, EXAMPLES, MOST_CANDIDATES)]]
        terms = data.terms[topic] if data.terms else ()
        titles = [data.titles[row].lower() for row in candidates.tolist()]
        # The 40 keeps a title of one or two words from winning by its shortness.
        shown = [sum(w for term, w in terms if term in title) / (len(title) + 40) for title in titles]
        best = np.negative(shown).argsort(kind="stable")[:EXAMPLES]
        examples.append(position[candidates[best]].tolist())
    return examples


def _index(data: ReportData, examples: list[list[int]]) -> dict[str, Any]:
    model, entities = data.model, data.entities
    counts = np.zeros((len(entities), len(model.names)), np.int32)
    for at, entity in enumerate(entities):
        counts[at] = data.incidence[entity.rows].sum(axis=0)
    kinds: dict[str, list[int]] = {}
    for at, entity in enumerate(entities):
        kinds.setdefault(entity.kind, []).append(at)
    leaders = [
        np.array(members)[(-counts[members]).argsort(axis=0, kind="stable")[:LEADERS]]
        for members in kinds.values()
    ]
    coherence = np.full(len(model.names), np.nan) if model.coherence is None else model.coherence
    sizes = data.incidence.sum(axis=0).tolist()
    dated = data.years[~np.isnan(data.years)]
    return {
        "corpus": data.corpus_name,
        "model": data.model_name,
        "threshold": data.threshold,
        "warning": data.warning,
        "noun": data.corpus_view.noun if data.corpus_view else "documents",
        "documents": len(data.ids),
        "span": [int(dated.min()), int(dated.max())] if len(dated) else None,
        "blockSizes": {"titles": TITLES_IN_A_BLOCK, "entities": ENTITIES_IN_A_BLOCK},
        "topics": [
            {
                "name": name,
                "size": sizes[at],
                "coherence": None if np.isnan(coherence[at]) else float(coherence[at]),
                "recurrence": data.recurrence[at] if data.recurrence else None,
                "terms": data.terms[at] if data.terms else [],
                "examples": examples[at],
                "leaders": [
                    (e, int(counts[e, at])) for top in leaders for e in top[:, at].tolist() if counts[e, at]
                ],
            }
            for at, name in enumerate(model.names)
        ],
        "entities": [
            {
                "kind": entity.kind,
                "name": entity.name,
                "size": len(entity.rows),
                "topic": int(row.argmax()) if row.any() else None,
                # Letters such as ø and ł have no accent that the page could take off.
                "plain": "" if entity.name.isascii() else anyascii(entity.name),
            }
            for entity, row in zip(entities, counts, strict=True)
        ],
    }


def _view(view: View) -> dict[str, Any]:
    """What the layouts read, less what the page has anyway, and what only Python computes."""
    patterns = (
        [(*pattern[:2], ()) for pattern in view.patterns] if view.noun == "documents" else view.patterns
    )
    return vars(view) | {
        "attributes": None,
        "patterns": patterns,
        "explanation": [note] if (note := view.emptiness()) else explain(view),
        "lifts": [round(rule["lift"], 3) for rule in rule_figures(view)],
        "trust": view.trust and _trust(view.trust),
    }


def _trust(trust: Trust) -> dict[str, Any]:
    return vars(trust) | {
        kind: [finding._asdict() | {"firm": trust.is_firm(finding)} for finding in getattr(trust, kind)]
        for kind in ("concepts", "rules", "motifs")
    }
