"""Renaming, dropping and moving what is stored."""

from pathlib import Path

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.names import find_topic
from topiclattice.jobs import loading, modelling
from topiclattice.loader.graph import captions, transfer
from topiclattice.loader.graph.models import withdraw_model
from topiclattice.workspace import Workspace

Names = tuple[str | None, str | None]  # of a corpus and a model


def rename_topic(workspace: Workspace, names: Names, topic: str | int, name: str) -> None:
    modelling.check_name(name, "topic")
    with workspace.writing() as (write, catalog):
        model = catalog.model(*names)
        index = find_topic(topic, model.topics)
        if any(other.casefold() == name.casefold() for i, other in enumerate(model.topics) if i != index):
            raise TopicLatticeError(f"Another topic is named {name!r}: choose a name of its own.")
        captions.rename_topic(write, model, index, name)
    workspace.progress.note(f"Topic {index}, {model.topics[index]!r}, is now {name!r}.")


def drop(workspace: Workspace, corpus: str | None, model: str | None) -> None:
    if corpus is None and model is None:
        raise TopicLatticeError("Name what to drop: --model NAME, or --corpus NAME with all its models.")
    with workspace.writing() as (write, catalog):
        if model is None:
            loading.withdraw(write, catalog, catalog.corpus(corpus))
        else:
            withdraw_model(write, catalog.model(corpus, model))
    workspace.progress.note(f"Dropped corpus {corpus!r}." if model is None else f"Dropped model {model!r}.")


def export(workspace: Workspace, path: Path, corpus: str | None, replace: bool) -> None:
    if path.exists() and not replace:
        raise TopicLatticeError(f"{path} exists: choose another name, or give --replace.")
    if not path.parent.is_dir():
        raise TopicLatticeError(f"Cannot write {path}: there is no folder {path.parent}.")
    stored = workspace.catalog().corpus(corpus)
    with workspace.progress.step("Exporting"):
        transfer.export_corpus(workspace.connection, stored, path)
    workspace.progress.note(f"Wrote corpus {stored.name!r} with its models and views to {path}")


def import_(workspace: Workspace, path: Path, corpus: str | None, replace: bool) -> None:
    own_name = transfer.exported_name(path)
    name = own_name if corpus is None else corpus
    modelling.check_name(name, "corpus")
    with workspace.writing() as (write, catalog):
        if old := catalog.find_corpus(name):
            if not replace:
                raise TopicLatticeError(
                    f"A corpus {name!r} is stored: choose another --corpus, or give --replace."
                )
            loading.withdraw(write, catalog, old)
        with workspace.progress.step("Reading the file"):
            transfer.stage_export(write, path, name)
    workspace.progress.note(f"Stored corpus {name!r} with its models and views.")
