"""The topics that two entities share, and how differently each combines them: section 5.3 of the paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.analyze import make_view
from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.ratios import share
from topiclattice.analysis.reduction import common_values
from topiclattice.analysis.summary import summarize
from topiclattice.analysis.view import View

_TOLD = 3  # shared topics that get a sentence, and names in a list


def compared_views(
    first: Context,
    second: Context,
    *,
    core: tuple[int, int] | None = None,
    min_support: float | None = None,
    years: Sequence[NDArray[np.floating] | None] = (None, None),
    **options: Any,
) -> list[View]:
    """The views of two contexts under the same values, which adapt to both where they are None.

    `years` has an array for each context. The other options are those of `make_view`.
    """
    if list(first.attributes) != list(second.attributes):
        raise TopicLatticeError("The two have different topics; compare entities under the same model.")
    core, min_support = common_values([first.incidence, second.incidence], core, min_support)
    return [
        make_view(context, core=core, min_support=min_support, years=dates, **options)
        for context, dates in zip((first, second), years, strict=True)
    ]


def compare(first: Context, second: Context, names: Sequence[str], **options: Any) -> dict[str, Any]:
    """Both views, the topics that are in both, and each such topic's partners, as plain JSON.

    Every pair of values is for (first, second). Counts are over all of an entity's documents, whatever
    its view leaves out. A partner's share is of the documents that have the shared topic. `difference`
    is the total variation distance between the two spreads of partners: 0 for the same mix, 1 for no
    partner in common, None where one entity never combines the topic. Options are as for `compared_views`.
    """
    views = compared_views(first, second, **options)
    shown = [{view.columns[a] for row in view.motif_rows() for a in row} for view in views]
    shared = [_shared_topic(column, first, second) for column in sorted(shown[0] & shown[1])]
    shared.sort(key=lambda topic: -min(topic["shares"]))
    only = []
    for context, columns in zip((first, second), (shown[0] - shown[1], shown[1] - shown[0]), strict=True):
        heights = context.incidence.sum(axis=0).tolist()
        only.append(
            [context.attributes[c] for c in sorted(sorted(columns), key=heights.__getitem__, reverse=True)]
        )
    summaries = [summarize(view) for view in views]
    return {
        "names": list(names),
        "parameters": summaries[0]["parameters"],
        "documents": [view.total for view in views],
        "shared": shared,
        "only": only,
        "explanation": _sentences(names, shared, only),
        "views": summaries,
    }


def _shared_topic(column: int, *contexts: Context) -> dict[str, Any]:
    tables = [context.incidence[context.incidence[:, column]] for context in contexts]
    sizes = [len(table) for table in tables]
    together = np.array([table.sum(axis=0) for table in tables])
    together[:, column] = 0
    totals = together.sum(axis=1, keepdims=True)
    difference = None
    if totals.all():
        difference = share(float(abs(np.diff(together / totals, axis=0)).sum()), 2)
    partners = [
        {"topic": name, "sizes": counts, "shares": list(map(share, counts, sizes))}
        for name, counts in zip(contexts[0].attributes, together.T.tolist(), strict=True)
        if any(counts)
    ]
    return {
        "topic": contexts[0].attributes[column],
        "sizes": sizes,
        "shares": [
            share(size, len(context.incidence)) for size, context in zip(sizes, contexts, strict=True)
        ],
        "alone": [int((table.sum(axis=1) == 1).sum()) for table in tables],
        "difference": difference,
        "partners": sorted(partners, key=lambda partner: -sum(partner["shares"])),
    }


def _sentences(names: Sequence[str], shared: list[dict[str, Any]], only: list[list[str]]) -> list[str]:
    topics = [topic["topic"] for topic in shared]
    count = f"{len(topics)} topic{'s' * (len(topics) > 1)}: {_some(topics)}" if topics else "no topic"
    sentences = [f"The views of {names[0]} and {names[1]} share {count}."]
    for topic in shared[:_TOLD]:
        habits = [f"{name} {_habit(topic, side)}" for side, name in enumerate(names)]
        sentences.append(f'On "{topic["topic"]}", {habits[0]}, and {habits[1]}.')
    return sentences + [
        f"Only the view of {name} has {_some(own)}." for name, own in zip(names, only, strict=True) if own
    ]


def _habit(topic: dict[str, Any], side: int) -> str:
    size = topic["sizes"][side]
    documents = f"{size:,} document{'s' * (size > 1)}"
    if topic["alone"][side] == size:
        return f"never adds another topic ({documents})"
    most = max(partner["sizes"][side] for partner in topic["partners"])
    leading = [partner["topic"] for partner in topic["partners"] if partner["sizes"][side] == most]
    return f"most often adds {_some(leading)} ({'each in ' * (len(leading) > 1)}{most:,} of {documents})"


def _some(topics: Sequence[str]) -> str:
    named = ", ".join(f'"{topic}"' for topic in topics[:_TOLD])
    return f"{named} and {len(topics) - _TOLD} more" if len(topics) > _TOLD else named
