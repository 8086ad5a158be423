"""The commands that list, rename, drop and move what is stored."""

from pathlib import Path

import click

from topiclattice.cli import parameters as shared
from topiclattice.cli.output import print_rows
from topiclattice.cli.parameters import PATH, database


@click.command("list")
@shared.together(shared.format_option, shared.uri_option)
def list_() -> None:
    """List the stored corpora and their models."""
    print_rows(database().list())


@click.command()
@click.argument("topic")
@click.argument("name")
@shared.stored_model
def rename(topic: str, name: str, corpus: str | None, model: str | None) -> None:
    """Give a topic a name of your own, everywhere.

    TOPIC is its index, its name, or words that only its name holds.

    \b
    topiclattice rename 3 "Foreign policy"
    """
    database().model(model, corpus).rename(topic, name)


@click.command()
@click.option("--corpus", metavar="NAME", help="Alone, the corpus to drop with all its models.")
@click.option("--model", metavar="NAME", help="The model to drop with its views.")
@shared.uri_option
def drop(corpus: str | None, model: str | None) -> None:
    """Delete a model, or a corpus with its models."""
    database().drop(corpus=corpus, model=model)


@click.command()
@click.argument("file", type=PATH)
@shared.corpus_option
@click.option("--replace", is_flag=True, help="Overwrite FILE.")
@shared.uri_option
def export(file: Path, corpus: str | None, replace: bool) -> None:
    """Save a corpus with its models and views as one file.

    \b
    topiclattice export sotu.zip
    topiclattice import sotu.zip --uri neo4j+s://HOST
    """
    database().export(file, corpus, replace=replace)


@click.command("import")
@click.argument("file", type=PATH)
@click.option("--corpus", metavar="NAME", help="Store it under another name.")
@shared.together(shared.replace_option, shared.uri_option)
def import_(file: Path, corpus: str | None, replace: bool) -> None:
    """Store a file that `export` saved."""
    database().import_(file, corpus, replace=replace)
