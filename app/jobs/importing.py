"""Storing the models and cross tables that come from elsewhere."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace as with_fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.jobs import loading, modelling
from topiclattice.jobs.modelling import Made
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.graph.corpora import (
    read_corpus,
    stage_corpus,
)
from topiclattice.loader.importing import adapt_model, align_model, read_model
from topiclattice.workspace import Workspace


def _bare_corpus(ids: Sequence[str], titles: Sequence[str] | None = None) -> Corpus:
    """Documents of which nothing is known but their rows."""
    documents = pd.DataFrame({"id": ids, "title": titles or "", "text": ""}, dtype="str")
    documents["year"] = pd.array([None] * len(ids), dtype="Int32")
    return Corpus(documents, pd.DataFrame({"kind": [], "name": []}, dtype="str"), np.empty((0, 2), np.int32))


def _row_numbers(count: int) -> list[str]:
    return [str(row) for row in range(count)]


def digest(model: TopicModel) -> str:
    """Equal for equal content. An imported model has no other recipe."""
    content = hashlib.sha256(repr((model.vocabulary, model.names, model.ids)).encode())
    for array in (model.components, model.weights, model.embeddings):
        content.update(b"" if array is None else array.tobytes())
    return content.hexdigest()


def as_model(source: Any, details: Mapping[str, Any]) -> TopicModel:
    """From a model's files, or from another library's fitted object."""
    if isinstance(source, TopicModel):
        return source
    if isinstance(source, str | Path | list | tuple):
        return read_model([source] if isinstance(source, str | Path) else source, **details)
    return adapt_model(source, **details)


def load_model(
    workspace: Workspace, model: TopicModel, corpus_name: str | None, name: str, replace: bool
) -> str:
    """Store a model on a corpus, which is made from the model's rows if there is none. Gives its name."""
    recipe, progress = {"imported": digest(model)}, workspace.progress
    with workspace.writing() as (write, catalog):
        if corpus_name is None:
            corpus_name = catalog.corpus(None).name if catalog.corpora else name
        modelling.check_name(corpus_name, "corpus")
        stored = catalog.find_corpus(corpus_name)
        if modelling.is_stored(catalog, stored, name, recipe, replace):
            progress.note(f"Model {name!r} is stored already, so nothing changed.")
            return corpus_name
        if stored is None:
            corpus = _bare_corpus(model.ids or _row_numbers(len(model.weights)))
            nodes = stage_corpus(write, corpus_name, corpus)
        else:
            corpus, nodes = read_corpus(workspace.connection, stored, text=True)
            model = with_coherence(align_model(model, corpus.documents["id"].tolist()), corpus)
        staged = modelling.stage_made(write, corpus, nodes, Made(model), name, recipe)
        modelling.withdraw_namesake(write, catalog, stored, name)
    if stored is None:
        progress.note(f"There was no corpus {corpus_name!r}, so it now holds the model's rows, without text.")
    progress.note(*modelling.describe(Made(model), name, staged.threshold))
    return corpus_name


def has_text(corpus: Corpus) -> bool:
    return bool(corpus.documents[["title", "text"]].ne("").any(axis=None))


def with_coherence(model: TopicModel, corpus: Corpus) -> TopicModel:
    if model.coherence is not None or not model.vocabulary or not has_text(corpus):
        return model
    from topiclattice.analysis.fitting import coherence

    return with_fields(model, coherence=coherence(model, corpus.texts()))


def load_context(
    workspace: Workspace, context: Context, names: tuple[str, str], options: Mapping[str, Any], replace: bool
) -> None:
    """Store a cross table: objects as documents, attributes as topics, and its lattice as their view."""
    from topiclattice.jobs.analysing import Analysis, stage_analysis

    (corpus_name, name), count, topics = names, len(context.incidence), list(context.attributes)
    if not topics:
        raise TopicLatticeError("The table has no attributes, so there is nothing to store.")
    labels = context.labels(range(count))
    corpus = _bare_corpus(labels if len(set(labels)) == count else _row_numbers(count), labels)
    no_terms, crosses = np.empty((len(topics), 0), np.float32), context.incidence.astype(np.float32)
    model = TopicModel(no_terms, [], crosses, topics, [True] * len(topics), count, "context")
    recipe = {"imported": digest(model)} | json.loads(json.dumps(options))
    with workspace.writing() as (write, catalog):
        stored = loading.make_room(write, catalog, corpus_name, corpus, replace)
        if modelling.is_stored(catalog, stored, name, recipe, replace):
            return workspace.progress.note(f"Context {corpus_name!r} is stored already, so nothing changed.")
        nodes = loading.corpus_nodes(write, stored, corpus_name, corpus)
        staged = modelling.stage_made(write, corpus, nodes, Made(model), name, recipe, 1.0)
        modelling.withdraw_namesake(write, catalog, stored, name)
        analysis = Analysis(corpus, model, 1.0, {}, {("corpus", None): options})
        stage_analysis(workspace, write, analysis, nodes, staged.nodes)
    workspace.progress.note(f"Stored context {corpus_name!r}: {count:,} objects, {len(topics):,} attributes.")
