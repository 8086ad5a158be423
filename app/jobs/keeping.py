"""Listing, renaming and dropping what is stored."""

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.jobs import loading, modelling
from topiclattice.loader.graph import captions
from topiclattice.loader.graph.models import withdraw_model
from topiclattice.loader.graph.names import find_topic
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
