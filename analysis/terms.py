"""The top terms of topics, the names made from them, and the term context (section 5.6 of the paper)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.inflections import inflection_keys
from topiclattice.analysis.model import TopicModel

NAME_TERMS = 3
MOST_NAME_TERMS = 6  # topics that agree on so many are told apart by a number
SCORING = ("bertopic", "turftopic")  # their term weights are scores, which do not add up as counts do


def top_terms(model: TopicModel, n: int, keep_inflections: bool = False) -> list[list[tuple[str, float]]]:
    """Each topic's `n` heaviest terms with their weights, ties broken by the term. None has weight 0.

    The inflections of a word count as one term, with the sum of their weights, or the highest of their
    scores. Every topic shows it in the same form: the one that weighs most in the whole model.
    """
    if n < 1:
        raise TopicLatticeError(f"The number of top terms must be at least 1, not {n}; raise --top.")
    components, vocabulary = model.components, model.vocabulary
    if not keep_inflections and not model.joins_inflections:
        components, vocabulary = _join_inflections(model)
    return [_heaviest(row, vocabulary, n) for row in components]


def term_context(model: TopicModel, top: int = 10, keep_inflections: bool = False) -> Context:
    """The terms as objects, in alphabetical order. A term has the topics among whose `top` terms it is."""
    tops = top_terms(model, top, keep_inflections)
    terms = sorted({term for topic in tops for term, _ in topic})
    if not terms:
        raise TopicLatticeError("The model has no term weights; load it with its topic-term table.")
    rows = {term: row for row, term in enumerate(terms)}
    incidence = np.zeros((len(terms), len(tops)), bool)
    for index, topic in enumerate(tops):
        incidence[[rows[term] for term, _ in topic], index] = True
    return Context(incidence, list(model.names), terms)


def topic_names(model: TopicModel, given: Sequence[str | None]) -> list[str]:
    """Distinct names: the `given` one where there is one, and otherwise the topic's first few terms."""
    names = [""] * len(given)
    taken: set[str] = set()
    tops = top_terms(model, 2 * MOST_NAME_TERMS)
    for index in sorted(range(len(given)), key=lambda index: not given[index]):
        wanted = given[index]
        choices = [wanted] if wanted else _names_from([term for term, _ in tops[index]]) or [f"Topic {index}"]
        name = next((choice for choice in choices if choice.casefold() not in taken), choices[0])
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{choices[0]} ({number})"
        names[index] = name
        taken.add(name.casefold())
    return names


def _names_from(terms: list[str]) -> list[str]:
    """Ever longer names. A two-word term stands in for its own words."""
    parts: list[str] = []
    names = []
    for term in terms:
        words = set(term.split())
        if not any(words <= set(part.split()) for part in parts):
            parts = [*(part for part in parts if part not in words), term]
            if NAME_TERMS <= len(parts) <= MOST_NAME_TERMS:
                names.append(" / ".join(parts))
    return names or ([" / ".join(parts)] if parts else [])


def _heaviest(row: NDArray[np.float32], vocabulary: list[str], n: int) -> list[tuple[str, float]]:
    least = np.partition(row, -n)[-n] if n < len(row) else 0
    terms = [
        (vocabulary[column], float(row[column])) for column in np.flatnonzero((row >= least) & (row > 0))
    ]
    return sorted(terms, key=lambda term: (-term[1], term[0]))[:n]


def _join_inflections(model: TopicModel) -> tuple[NDArray[np.float32], list[str]]:
    components, vocabulary = model.components, model.vocabulary
    keys, totals = inflection_keys(vocabulary, model.language), components.sum(axis=0).tolist()
    join = np.maximum if model.source in SCORING else np.add
    shown: dict[str, str] = {}
    for column in sorted(range(len(keys)), key=lambda column: (-totals[column], vocabulary[column])):
        shown.setdefault(keys[column], vocabulary[column])
    positions = {key: position for position, key in enumerate(shown)}
    groups = np.array([positions[key] for key in keys], np.intp)
    joined = np.zeros((len(components), len(shown)), np.float32)
    for target, row in zip(joined, components, strict=True):
        join.at(target, groups, row)
    return joined, list(shown.values())
