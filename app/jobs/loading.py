"""Storing corpora, and the models and cross tables that come from elsewhere."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace as with_fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.jobs import modelling
from topiclattice.jobs.modelling import Made
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.graph.catalog import Catalog, StoredCorpus
from topiclattice.loader.graph.corpora import (
    CorpusNodes,
    fingerprint,
    read_corpus,
    stage_corpus,
    withdraw_corpus,
)
from topiclattice.loader.graph.models import withdraw_model
from topiclattice.loader.graph.write import Write
from topiclattice.loader.progress import Progress
from topiclattice.workspace import Workspace

Source = str | Path | pd.DataFrame


def as_list(sources: Source | Sequence[Source]) -> list[Source]:
    return [sources] if isinstance(sources, str | Path | pd.DataFrame) else list(sources)


def default_name(sources: Sequence[Source]) -> str:
    first = sources[0]
    return (
        "corpus"
        if isinstance(first, pd.DataFrame)
        else Path(first).resolve().name.partition(".")[0] or "corpus"
    )


def read_files(
    sources: Sequence[Source], columns: Mapping[str, Any], progress: Progress
) -> tuple[Corpus, list[str]]:
    """The corpus, and the lines that tell how it was read."""
    from topiclattice.loader import reading

    options = dict(columns)
    for key in options.keys() & {"text", "entities"}:
        options[key] = (options[key],) if isinstance(options[key], str) else tuple(options[key])
    if "aliases" in options:
        options["aliases"] = Path(options["aliases"])
    with progress.step("Reading the files"):
        corpus, report = reading.read_corpus(sources, reading.ReadOptions(**options))
    return corpus, report.lines()


def withdraw(write: Write, catalog: Catalog, corpus: StoredCorpus) -> None:
    for model in catalog.models_of(corpus):
        withdraw_model(write, model)
    withdraw_corpus(write, corpus)


def make_room(
    write: Write, catalog: Catalog, name: str, corpus: Corpus, replace: bool
) -> StoredCorpus | None:
    """The stored corpus if it equals this one. Another of its name may only be replaced on request."""
    modelling.check_name(name, "corpus")
    old = catalog.find_corpus(name)
    if old is None or old.fingerprint == fingerprint(corpus):
        return old
    if not replace:
        raise TopicLatticeError(
            f"A different corpus {name!r} is stored: choose another --corpus, add to it with "
            "`load corpus --append`, or give --replace, which drops its models."
        )
    withdraw(write, catalog, old)
    return None


def stored_line(name: str, corpus: Corpus) -> str:
    return f"Stored corpus {name!r}: {len(corpus.documents):,} documents, {len(corpus.entities):,} entities."


def load_corpus(workspace: Workspace, name: str, corpus: Corpus, replace: bool) -> None:
    with workspace.writing() as (write, catalog):
        if make_room(write, catalog, name, corpus, replace):
            return workspace.progress.note(f"Corpus {name!r} is stored already, so nothing changed.")
        stage_corpus(write, name, corpus)
    workspace.progress.note(stored_line(name, corpus))


def _bare_corpus(ids: Sequence[str], titles: Sequence[str] | None = None) -> Corpus:
    """Documents of which nothing is known but their rows."""
    documents = pd.DataFrame({"id": ids, "title": titles or "", "text": ""}, dtype="str")
    documents["year"] = pd.array([None] * len(ids), dtype="Int32")
    return Corpus(documents, pd.DataFrame({"kind": [], "name": []}, dtype="str"), np.empty((0, 2), np.int32))


def _row_numbers(count: int) -> list[str]:
    return [str(row) for row in range(count)]


def _digest(model: TopicModel) -> dict[str, str]:
    """An imported model's recipe is its content."""
    digest = hashlib.sha256(repr((model.vocabulary, model.names, model.ids)).encode())
    for array in (model.components, model.weights, model.embeddings):
        digest.update(b"" if array is None else array.tobytes())
    return {"imported": digest.hexdigest()}


def load_model(
    workspace: Workspace, model: TopicModel, corpus_name: str | None, name: str, replace: bool
) -> str:
    """Store a model on a corpus, which is made from the model's rows if there is none. Gives its name."""
    from topiclattice.loader.importing import align_model

    recipe, progress = _digest(model), workspace.progress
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
    for line in modelling.describe(Made(model), name, staged.threshold):
        progress.note(line)
    return corpus_name


def with_coherence(model: TopicModel, corpus: Corpus) -> TopicModel:
    has_text = corpus.documents[["title", "text"]].ne("").any(axis=None)
    if model.coherence is not None or not model.vocabulary or not has_text:
        return model
    from topiclattice.analysis.fitting import coherence

    return with_fields(model, coherence=coherence(model, corpus.texts()))


def load_context(workspace: Workspace, context: Context, corpus_name: str, name: str, replace: bool) -> None:
    """Store a cross table: objects as documents, attributes as topics, and its whole lattice as their view."""
    from topiclattice.context import UNREDUCED
    from topiclattice.jobs.analysing import Analysis, stage_analysis

    count, names = len(context.incidence), list(context.attributes)
    if not names:
        raise TopicLatticeError("The table has no attributes, so there is nothing to store.")
    labels = context.labels(range(count))
    corpus = _bare_corpus(labels if len(set(labels)) == count else _row_numbers(count), labels)
    no_terms, crosses = np.empty((len(names), 0), np.float32), context.incidence.astype(np.float32)
    model = TopicModel(no_terms, [], crosses, names, [True] * len(names), count, "context")
    recipe = _digest(model)
    with workspace.writing() as (write, catalog):
        stored = make_room(write, catalog, corpus_name, corpus, replace)
        if modelling.is_stored(catalog, stored, name, recipe, replace):
            return workspace.progress.note(f"Context {corpus_name!r} is stored already, so nothing changed.")
        nodes = corpus_nodes(write, stored, corpus_name, corpus)
        staged = modelling.stage_made(write, corpus, nodes, Made(model), name, recipe, 1.0)
        modelling.withdraw_namesake(write, catalog, stored, name)
        analysis = Analysis(corpus, model, 1.0, {}, {("corpus", None): UNREDUCED})
        stage_analysis(write, analysis, nodes, staged.nodes, workspace.progress)
    workspace.progress.note(f"Stored context {corpus_name!r}: {count:,} objects, {len(names):,} attributes.")


def corpus_nodes(write: Write, stored: StoredCorpus | None, name: str, corpus: Corpus) -> CorpusNodes:
    """The nodes of the corpus that `make_room` found, or else newly staged ones."""
    return (
        read_corpus(write.connection, stored, text=False)[1] if stored else stage_corpus(write, name, corpus)
    )
