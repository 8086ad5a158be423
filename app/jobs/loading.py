"""Reading and storing corpora."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.jobs import modelling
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
Sources = Source | Sequence[Source]


def as_list(sources: Sources) -> list[Source]:
    return [sources] if isinstance(sources, str | Path | pd.DataFrame) else list(sources)


def default_name(sources: Sequence[Source]) -> str:
    if not sources:
        raise TopicLatticeError("There is nothing to read: name a file or folder.")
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


def load_corpus(
    workspace: Workspace, sources: Sequence[Source], name: str, columns: Mapping[str, Any], replace: bool
) -> None:
    corpus, lines = read_files(sources, columns, workspace.progress)
    with workspace.writing() as (write, catalog):
        workspace.progress.note(*lines)
        if make_room(write, catalog, name, corpus, replace):
            return workspace.progress.note(f"Corpus {name!r} is stored already, so nothing changed.")
        stage_corpus(write, name, corpus)
    workspace.progress.note(stored_line(name, corpus))


def corpus_nodes(write: Write, stored: StoredCorpus | None, name: str, corpus: Corpus) -> CorpusNodes:
    """The nodes of the corpus that `make_room` found, or else newly staged ones."""
    return (
        read_corpus(write.connection, stored, text=False)[1] if stored else stage_corpus(write, name, corpus)
    )
