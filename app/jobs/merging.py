"""`merge`: stored models into a new one, on their corpus or on the union of their corpora."""

from collections.abc import Mapping, Sequence
from dataclasses import replace as with_fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.model_merging import merge_models
from topiclattice.jobs import importing, loading, modelling
from topiclattice.jobs.modelling import Made, Origin
from topiclattice.loader.corpora.joining import join_with_rows
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.graph.arrays import read_model
from topiclattice.loader.graph.catalog import Catalog, StoredModel
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.graph.corpora import read_corpus
from topiclattice.workspace import Workspace

Name = str | tuple[str, str]  # NAME, CORPUS/NAME, or the two apart


def merge(
    workspace: Workspace,
    names: Sequence[Name],
    into: tuple[str | None, str],
    how: Mapping[str, Any],
    replace: bool,
) -> str:
    """Store the merged model, and give the name of its corpus."""
    if len(names) < 2:
        raise TopicLatticeError("A merge needs at least two models.")
    (corpus_name, name), connection, progress = into, workspace.connection, workspace.progress
    with workspace.writing() as (write, catalog):
        sources = [_find(catalog, source, corpus_name) for source in names]
        one_corpus = all(source.corpus == sources[0].corpus for source in sources)
        if corpus_name is None:
            corpus_name = sources[0].corpus.name if one_corpus else name
        in_place = one_corpus and corpus_name == sources[0].corpus.name
        if any(s.corpus.name == corpus_name and (s.name == name or not in_place) for s in sources):
            raise TopicLatticeError(
                "A merge leaves its sources as they are: give --into or --corpus a new name."
            )
        with progress.step("Reading the models"):
            models = [read_model(connection, source) for source in sources]
            if in_place:
                stored = catalog.find_corpus(corpus_name)
                corpus, nodes = read_corpus(connection, sources[0].corpus, text=True)
            else:
                corpus, rows = _union(connection, sources)
                models = [
                    _spread(model, at, len(corpus.documents)) for model, at in zip(models, rows, strict=True)
                ]
                stored = loading.make_room(write, catalog, corpus_name, corpus, replace)
        recipe = {**how, "merged": [importing.digest(with_fields(model, names=[])) for model in models]}
        if modelling.is_stored(catalog, stored, name, recipe, replace):
            progress.note(f"Model {name!r} is stored already, so nothing changed.")
            return corpus_name
        with progress.step("Merging"):
            ids, texts = (
                corpus.documents["id"].tolist(),
                corpus.texts() if importing.has_text(corpus) else None,
            )
            result = merge_models([_weighed(model, ids) for model in models], **how, texts=texts, ids=ids)
        if not in_place:
            nodes = loading.corpus_nodes(write, stored, corpus_name, corpus)
        origins = [
            Origin(s.name, model, s.span, s)
            if in_place
            else Origin(f"{s.corpus.name}/{s.name}", model, s.span)
            for s, model in zip(sources, models, strict=True)
        ]
        made = Made(result.model, result, origins)
        staged = modelling.stage_made(write, corpus, nodes, made, name, recipe)
        modelling.withdraw_namesake(write, catalog, stored, name)
    progress.note(
        *[loading.stored_line(corpus_name, corpus)] * (not stored)
        + modelling.describe(made, name, staged.threshold)
    )
    return corpus_name


def _find(catalog: Catalog, name: Name, corpus: str | None) -> StoredModel:
    if isinstance(name, tuple):
        return catalog.model(*name)
    qualified = [model for model in catalog.models if name == f"{model.corpus.name}/{model.name}"]
    return (
        qualified[0]
        if qualified
        else catalog.model(corpus if catalog.find_corpus(corpus or "") else None, name)
    )


def _union(connection: Connection, sources: Sequence[StoredModel]) -> tuple[Corpus, list[NDArray[np.intp]]]:
    """All the sources' documents, each once, and for each source the rows that its own have there."""
    first, *others = {source.corpus.name: source.corpus for source in sources}.values()
    union = read_corpus(connection, first, text=True)[0]
    rows = {first.name: np.arange(len(union.documents))}
    for other in others:
        union, rows[other.name] = join_with_rows(union, read_corpus(connection, other, text=True)[0])
    return union, [rows[source.corpus.name] for source in sources]


def _spread(model: TopicModel, rows: NDArray[np.intp], documents: int) -> TopicModel:
    weights = np.zeros((documents, len(model.names)), np.float32)
    weights[rows[: len(model.weights)]] = model.weights
    return with_fields(model, weights=weights)


def _weighed(model: TopicModel, ids: Sequence[str]) -> TopicModel:
    """Only the documents that the model has weights for, so that the others do not dilute a mean."""
    rows = np.flatnonzero(model.weights.any(axis=1))
    return with_fields(model, weights=model.weights[rows], ids=[ids[row] for row in rows.tolist()])
