"""Computing the view of a set of documents, or of a model's terms."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from topiclattice.analysis.analyze import make_view, zoom
from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeWarning
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.periods import Periods, parse_periods
from topiclattice.analysis.terms import term_context
from topiclattice.analysis.view import View
from topiclattice.jobs.subject import Subject
from topiclattice.options import TOP_TERMS, UNREDUCED, Reducing, only


def document_view(subject: Subject, options: Mapping[str, Any]) -> View:
    """`options` are those of `Viewing`, and hold a threshold."""
    context = subject.context(options["threshold"])
    view = make_view(
        context,
        threshold=options["threshold"],
        years=subject.years,
        periods=_periods(options, context, subject),
        noun=subject.noun,
        **((UNREDUCED if subject.noun == "objects" else {}) | reducing(options)),
    )
    if "resamples" not in options:
        return view
    from topiclattice.analysis.robustness import assess

    return assess(view, subject.weights, resamples=options["resamples"], seed=options.get("seed", 0))


def document_views(subjects: Iterable[tuple[Subject, Mapping[str, Any]]]) -> list[View]:
    """Many views, each with its options. One that is empty says so itself, and gives no warning."""
    with warnings.catch_warnings(action="ignore", category=TopicLatticeWarning):
        return [document_view(subject, options) for subject, options in subjects]


def _periods(options: Mapping[str, Any], context: Context, subject: Subject) -> Periods | None:
    periods = options.get("periods")
    if periods == "auto":
        from topiclattice.analysis.change_points import auto_periods

        return auto_periods(context.incidence, subject.years, seed=options.get("seed", 0))
    return parse_periods(periods) if isinstance(periods, str) else periods


def term_view(model: TopicModel, options: Mapping[str, Any], topic: int | None = None) -> View:
    """`options` are those of `TermViewing`. Like the paper, it reduces nothing unless asked."""

    def context_at(top: int) -> Context:
        return term_context(model, top, options.get("keep_inflections", False))

    top = options.get("top", TOP_TERMS)
    values: dict[str, Any] = {"core": (1, 1), "min_support": 0, **reducing(options)}
    if topic is None:
        view = make_view(context_at(top), noun="terms", **values)
    else:
        view = zoom(context_at(top), topic, noun="terms", **values)
    if not options.keys() & {"ranges", "resamples"}:
        return view
    from topiclattice.analysis.robustness import assess_terms

    return assess_terms(view, context_at, top)


def reducing(options: Mapping[str, Any]) -> dict[str, Any]:
    return only(options, Reducing) | ({"core": tuple(options["core"])} if "core" in options else {})
