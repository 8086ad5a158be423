"""Fit a corpus in batches, by year or in shards, and merge the fits.

Only two steps see text, one batch at a time: fitting it, and weighing it on the merged topics, whichever
fit found them. Their arguments and results can be pickled, so a `Mapper` may run them on other machines.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.fitting import (
    Progress,
    check_fit,
    fit_topics,
    text_options,
    vectorize,
    weigh,
    weighed,
)
from topiclattice.analysis.languages import find_languages
from topiclattice.analysis.merge_methods import MATCH_THRESHOLD
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.model_merging import Merge, check_merge, merge_parts
from topiclattice.analysis.text import DEFAULT_OPTIONS, TextOptions
from topiclattice.analysis.threads import slices
from topiclattice.analysis.tokens import has_text, text_list, tokenize

Job = Callable[[Sequence[str]], Any]
Mapper = Callable[[Job, list["Batch"]], Iterable[Any]]  # the job's result for each batch's texts, in order
Span = tuple[int, int] | None

DOCUMENTS_PER_TOPIC = 10  # with fewer, a fit's topics are single documents
SHARD_THRESHOLDS = (MATCH_THRESHOLD, 0.75, 0.8, 0.85, 0.9)
WEIGHED_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Batch:
    label: str
    rows: NDArray[np.intp]
    span: Span = None  # its first and last year

    def texts(self, texts: Sequence[str]) -> list[str]:
        return [texts[row] for row in self.rows.tolist()]


@dataclass(frozen=True, eq=False)
class BatchFit:
    """A merged model with weights for all documents, and the models that went into it."""

    merge: Merge
    parts: list[TopicModel]
    labels: list[str]
    spans: list[Span]


def fit_batches(
    texts: Sequence[str],
    topics: int = 22,
    *,
    years: ArrayLike | None = None,
    shards: int | None = None,
    method: str | None = None,
    match_threshold: float | None = None,
    seed: int = 0,
    options: TextOptions = DEFAULT_OPTIONS,
    progress: Progress = None,
    mapper: Mapper | None = None,
) -> BatchFit:
    """Fit `topics` topics to each year (NaN where a text has none), or to each of `shards` shards.

    Unless a method is named, years are merged by asymmetric_mean and shards by symmetric_mean.
    Unless a threshold is given, it is the lowest that makes no bridge: the more shards there are, the
    likelier one of them has a blend of two topics, which would join those two in all the others.
    """
    texts = text_list(texts)
    method = method or ("symmetric_mean" if years is None else "asymmetric_mean")
    thresholds = SHARD_THRESHOLDS if match_threshold is None else (match_threshold,)
    check_merge(method, thresholds[0])
    check_fit(topics, seed, len(texts))
    if years is not None and shards is None:
        batches = year_batches(years, has_text(texts), topics)
    elif shards is not None and years is None:
        batches = shard_batches(len(texts), shards, topics, seed)
    else:
        raise TopicLatticeError("A fit in batches is either --per year or in --shards; give one of them.")
    report = progress or (lambda _: None)

    def each(job: Job, batches: list[Batch], doing: str) -> list[Any]:
        results = iter(mapper(job, batches)) if mapper else (job(batch.texts(texts)) for batch in batches)
        done = []
        for number, batch in enumerate(batches, 1):
            report(f"{doing} {batch.label} ({number} of {len(batches)})")
            try:
                done.append(next(results))
            except TopicLatticeError as error:
                raise TopicLatticeError(f"{doing} {batch.label}: {error}") from error
        return done

    parts = each(partial(fit_shard, topics=topics, seed=seed, options=options), batches, "Fitting")
    for threshold in thresholds:
        merge = merge_parts(parts, method, threshold)
        if not merge.bridges:
            break
    groups = batches
    if years is not None:  # each call reads the whole vocabulary, so small years are weighed together
        runs = slices(len(texts), WEIGHED_AT_ONCE)
        groups = [Batch(f"part {n}", np.arange(run.start, run.stop)) for n, run in enumerate(runs, 1)]
    results = each(partial(weigh, merge.model), groups, "Weighing")
    weights = np.empty((len(texts), len(merge.model.names)), np.float32)
    for group, (rows, _) in zip(groups, results, strict=True):
        weights[group.rows] = rows
    coherence = reduce(add, (counts for _, counts in results)).npmi()
    model = replace(merge.model, weights=weights, coherence=coherence)
    return BatchFit(replace(merge, model=model), parts, [b.label for b in batches], [b.span for b in batches])


def fit_shard(
    texts: Sequence[str], topics: int = 22, *, seed: int = 0, options: TextOptions = DEFAULT_OPTIONS
) -> TopicModel:
    """One batch's topics, fewer if its texts do not hold so many, without document weights."""
    check_fit(topics, seed, len(texts), exactly=False)
    return fit_topics(vectorize(texts, options), topics, seed)


def update_model(
    model: TopicModel,
    old_texts: Sequence[str],
    new_texts: Sequence[str],
    *,
    method: str | None = None,
    match_threshold: float | None = None,
    topics: int | None = None,
) -> BatchFit:
    """Fit the new texts alone, merge that fit into the model, and weigh the old texts and then the new.

    The parts are the model as it was and the new fit. Texts too few for a fit are only weighed, and are
    fitted with those that come next; the only part is then the old model, with the same topics.
    What is not given is taken from the model, and the method is then one that keeps its indices.
    """
    if model.idf is None:
        raise TopicLatticeError(
            f"A {model.source} model cannot be updated from text; load a new version of it, or use fit."
        )
    settings = model.settings
    method = method or ("asymmetric_mean" if settings.get("method", "").endswith("mean") else "keep_first")
    threshold = (
        settings.get("match_threshold", MATCH_THRESHOLD) if match_threshold is None else match_threshold
    )
    topics = settings.get("topics", len(model.names)) if topics is None else topics
    check_merge(method, threshold)
    if len(model.weights) not in (0, len(old_texts)):
        raise TopicLatticeError(
            f"The model has {len(model.weights):,} documents, but there are {len(old_texts):,} old texts; "
            "give the texts of all its documents."
        )
    texts = [*text_list(old_texts), *text_list(new_texts)]
    batch = texts[max(0, len(old_texts) - settings.get("waiting", 0)) :]
    usable, needed = int(has_text(batch).sum()), DOCUMENTS_PER_TOPIC * topics
    if usable >= needed:
        options = text_options(model)
        if settings.get("recognised"):  # a new language's function words would make a topic
            options = replace(options, languages=(*options.languages, *find_languages(*tokenize(batch))))
        parts = [model, fit_shard(batch, topics, seed=settings.get("seed", 0), options=options)]
        merge = merge_parts(parts, method, threshold)
    else:
        warnings.warn(
            f"{usable:,} new documents are too few for {topics:,} topics, so they were weighed on the old "
            f"topics. They will be fitted once there are {needed:,}.",
            TopicLatticeWarning,
            stacklevel=2,
        )
        parts, every = [model], list(range(len(model.names)))
        waiting = replace(model, ids=None, settings=settings | {"waiting": len(batch)})
        merge = Merge(waiting, [every], [[1.0] * len(every)], [])
    merge = replace(merge, model=weighed(merge.model, texts))
    return BatchFit(merge, parts, ["earlier", "new"][: len(parts)], [None] * len(parts))


def shard_batches(documents: int, shards: int, topics: int, seed: int) -> list[Batch]:
    """Documents are dealt out at random, so that each shard is like the whole, whatever its order."""
    if shards < 1:
        raise TopicLatticeError(f"A fit needs at least 1 shard, not {shards}; raise --shards.")
    if documents // shards < topics:
        raise TopicLatticeError(
            f"{shards:,} shards of {documents:,} documents are too small for {topics:,} topics each; "
            "lower --shards or --topics."
        )
    shuffled = np.random.default_rng(seed).permutation(documents)
    return [Batch(f"shard {shard + 1}", np.sort(shuffled[shard::shards])) for shard in range(shards)]


def year_batches(years: ArrayLike, worded: NDArray[np.bool_], topics: int) -> list[Batch]:
    """The documents with text, by year. A thin year joins the next, and a thin last one the one before.

    Documents with no year come last, if they are enough for a fit.
    """
    try:
        dates = np.asarray(years, np.float64)
    except (TypeError, ValueError) as error:
        raise TopicLatticeError("The years are not numbers; give NaN for a document with none.") from error
    if dates.shape != worded.shape:
        raise TopicLatticeError(f"There are {dates.size:,} years for {len(worded):,} texts; give one each.")
    dated, needed = worded & np.isfinite(dates), DOCUMENTS_PER_TOPIC * topics
    if not dated.any():
        raise TopicLatticeError("No document has both text and a year; load with --date, or use --shards.")
    dates = np.floor(dates)
    spans: list[tuple[int, int]] = []
    held, left = needed, int(dated.sum())
    for year, count in zip(*np.unique(dates[dated].astype(int), return_counts=True), strict=True):
        if not spans or (held >= needed and left >= needed):
            spans.append((int(year), int(year)))
            held = 0
        spans[-1] = spans[-1][0], int(year)
        held, left = held + count, left - count
    batches = [
        Batch(
            str(start) if start == end else f"{start}-{end}",
            np.flatnonzero(dated & (dates >= start) & (dates <= end)),
            (start, end),
        )
        for start, end in spans
    ]
    undated = np.flatnonzero(worded & ~dated)
    return [*batches, Batch("undated", undated)] if len(undated) >= needed else batches
