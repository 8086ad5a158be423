"""Making a model, by a fit or a merge, and staging it with its lineage."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, fields
from dataclasses import replace as with_fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.text import TextOptions
from topiclattice.analysis.weights import choose_threshold
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.graph.catalog import Catalog, StoredCorpus, StoredModel
from topiclattice.loader.graph.corpora import CorpusNodes, read_corpus
from topiclattice.loader.graph.lineage import stage_lineage
from topiclattice.loader.graph.models import Header, ModelNodes, Span, stage_model, stage_part, withdraw_model
from topiclattice.loader.graph.write import Write
from topiclattice.options import TOPICS
from topiclattice.workspace import Workspace

if TYPE_CHECKING:
    from topiclattice.analysis.model_merging import Merge


class Origin(NamedTuple):
    """A model that went into a merge. Unless it is stored, it is kept as a part of the result."""

    name: str
    model: TopicModel
    span: Span
    stored: StoredModel | None = None


@dataclass(frozen=True)
class Made:
    model: TopicModel
    merge: "Merge | None" = None
    origins: Sequence[Origin] = field(default_factory=list)


class Staged(NamedTuple):
    nodes: ModelNodes
    threshold: float
    origins: list[ModelNodes]


def span_of(years: "pd.Series[Any]") -> Span:
    return (int(years.min()), int(years.max())) if years.notna().any() else None


def fit_recipe(options: Mapping[str, Any], workspace: Workspace) -> dict[str, Any]:
    """The options of `Fitting` with their defaults, as they are stored."""
    batched = "per" in options or "shards" in options
    if "per" in options and "shards" in options:
        raise TopicLatticeError("A fit is either --per year or in --shards, not both.")
    if options.get("per", "year") != "year":
        raise TopicLatticeError(f"--per takes only 'year', not {options['per']!r}.")
    if not batched and options.keys() & {"merge", "match_threshold"}:
        raise TopicLatticeError("A single fit has nothing to merge: add --per year or --shards N.")
    if not batched and workspace.scheduler:
        raise TopicLatticeError("A single fit cannot be spread over workers: add --shards N or --per year.")
    if isinstance(words := options.get("stop_words"), str | Path):
        from topiclattice.loader.formats.files import file_at

        lines = (line.partition("#")[0] for line in file_at(words).lines())
        options = {**options, "stop_words": sorted(set(re.findall(r"[^\s,;\"]+", " ".join(lines))))}
    recipe: dict[str, Any] = json.loads(json.dumps({"topics": TOPICS, "seed": 0, **options}))
    return recipe


def text_options(recipe: Mapping[str, Any]) -> TextOptions:
    return TextOptions(**{f.name: recipe[f.name] for f in fields(TextOptions) if f.name in recipe})


def fit_corpus(workspace: Workspace, corpus: Corpus, recipe: Mapping[str, Any]) -> Made:
    progress, cluster, texts = workspace.progress, workspace.cluster, corpus.texts()
    shared = {"seed": recipe["seed"], "options": text_options(recipe), "progress": progress.detail}
    with progress.step("Fitting"), cluster.partitioned(texts) if cluster else nullcontext() as mapper:
        if "per" not in recipe and "shards" not in recipe:
            from topiclattice.analysis.fitting import fit_model

            return Made(fit_model(texts, recipe["topics"], **shared))
        from topiclattice.analysis.batches import fit_batches

        fit = fit_batches(
            texts,
            recipe["topics"],
            years=corpus.documents["year"].to_numpy(float, na_value=np.nan) if "per" in recipe else None,
            shards=recipe.get("shards"),
            method=recipe.get("merge"),
            match_threshold=recipe.get("match_threshold"),
            mapper=mapper,
            **shared,
        )
    origins = [
        Origin(label, without_documents(part), span)
        for label, part, span in zip(fit.labels, fit.parts, fit.spans, strict=True)
    ]
    return Made(fit.merge.model, fit.merge, origins)


def without_documents(model: TopicModel) -> TopicModel:
    """Stored weights are those of a corpus's first documents, which a batch's are not."""
    return with_fields(model, weights=model.weights[:0])


def stage_made(
    write: Write,
    corpus: Corpus,
    nodes: CorpusNodes,
    made: Made,
    name: str,
    recipe: Mapping[str, Any],
    threshold: float | None = None,
) -> Staged:
    model = made.model
    threshold = choose_threshold(model.weights) if threshold is None else threshold
    span = span_of(corpus.documents["year"].iloc[np.flatnonzero(model.weights.any(axis=1))])
    target = stage_model(write, nodes, model, Header(name, threshold, recipe, span))
    origins = [
        ModelNodes.of(origin.stored) if origin.stored else stage_part(write, target, *origin[:3])
        for origin in made.origins
    ]
    if made.merge:
        steps = zip(origins, made.merge.history, made.merge.similarities, strict=True)
        for source, merged, similarities in steps:
            stage_lineage(write, source, target, merged, similarities)
    return Staged(target, threshold, origins)


def describe(made: Made, name: str, threshold: float) -> list[str]:
    model = made.model
    sizes = f"{len(model.names)} topics, {len(model.vocabulary):,} terms, {len(model.weights):,} documents"
    lines = [f"Stored model {name!r}: {sizes}, threshold {threshold:g}."]
    if made.merge:
        count = sum(len(origin.model.names) for origin in made.origins)
        above = model.settings["match_threshold"]
        lines.append(
            f"It was merged from {count} topics of {len(made.origins)} models, at a match of {above:g}."
        )
        for bridge in made.merge.bridges:
            origin = made.origins[bridge.model]
            joined = ", ".join(repr(origin.model.names[topic]) for topic in bridge.topics)
            lines.append(f"Bridge: {joined} of {origin.name!r} became {made.model.names[bridge.topic]!r}.")
    return lines


def check_name(name: str, what: str) -> None:
    if not name.strip():
        raise TopicLatticeError(f"A {what} needs a name that is not blank.")


def is_stored(
    catalog: Catalog, corpus: StoredCorpus | None, name: str, recipe: Mapping[str, Any], replace: bool
) -> bool:
    """Whether this very model is stored already. Another of its name may only be replaced on request."""
    check_name(name, "model")
    old = catalog.find_model(corpus, name)
    if old is None or replace:
        return False
    if old.recipe != recipe:
        raise TopicLatticeError(
            f"Corpus {old.corpus.name!r} has a different model {name!r}: "
            "choose another name, or give --replace."
        )
    return True


def withdraw_namesake(write: Write, catalog: Catalog, corpus: StoredCorpus | None, name: str) -> None:
    if old := catalog.find_model(corpus, name):
        withdraw_model(write, old)


def fit(
    workspace: Workspace, corpus_name: str | None, name: str, options: Mapping[str, Any], replace: bool
) -> str:
    """Fit a stored corpus, and give its name."""
    recipe, progress = fit_recipe(options, workspace), workspace.progress
    with workspace.writing() as (write, catalog):
        stored = catalog.corpus(corpus_name)
        if is_stored(catalog, stored, name, recipe, replace):
            progress.note(f"Model {name!r} is stored already, so nothing changed.")
            return stored.name
        with progress.step("Reading the corpus"):
            corpus, nodes = read_corpus(workspace.connection, stored, text=True)
        made = fit_corpus(workspace, corpus, recipe)
        staged = stage_made(write, corpus, nodes, made, name, recipe)
        withdraw_namesake(write, catalog, stored, name)
    progress.note(*describe(made, name, staged.threshold))
    return stored.name
