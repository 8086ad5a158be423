"""The commands that store corpora, models and views."""

from pathlib import Path
from typing import Any

import click

from topiclattice.analysis.merge_methods import EMBEDDING_THRESHOLD, METHODS
from topiclattice.cli import parameters as shared
from topiclattice.cli.output import print_lines
from topiclattice.cli.parameters import PATH, database
from topiclattice.cli.view_output import print_view
from topiclattice.options import MODEL

files = click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
new_corpus = click.option("--corpus", metavar="NAME", help="Its name. [default: that of the first file]")
new_model = click.option(
    "--model", metavar="NAME", default=MODEL, show_default=True, help="The model's name."
)
out_option = click.option("--out", type=PATH, metavar="DIR", help="For the report. [default: CORPUS-report]")


def _next_step() -> None:
    click.echo("Next: `topics` lists its topics, and `analyze` stores its views for Cypher.", err=True)


@click.command()
@shared.together(out_option, shared.uri_option)
def demo(out: Path | None) -> None:
    """Analyse the State of the Union addresses, and show what to try."""
    from topiclattice import demo

    stored = database()
    model = demo.run(stored, out)
    print_view(model.view(demo.ENTITY, kind="president").to_dict())
    print_lines("", *demo.next_steps(stored, out))


@click.command()
@files
@shared.together(new_corpus, new_model, out_option, shared.columns, shared.fitting, shared.analysing)
@shared.together(shared.replace_option, shared.uri_option)
def run(files: tuple[Path, ...], out: Path | None, **options: Any) -> None:
    """Load a corpus, fit topics, store the views and write a report.

    Columns are recognised by their usual names, and printed. Running it again changes nothing.

    \b
    topiclattice run papers.csv
    topiclattice run speeches.jsonl --entity speaker --entity party --topics 30
    """
    database().run(files, out=out or True, **options)


@click.group()
def load() -> None:
    """Store a corpus, a model from elsewhere, or a cross table."""


@load.command("corpus")
@files
@shared.together(new_corpus, shared.columns)
@click.option("--append", is_flag=True, help="Add to the stored corpus, and update its models and views.")
@click.option(
    "--merge",
    type=click.Choice(METHODS[1:]),
    help="How --append updates. [default: keep_first, or a mean for a model merged by one]",
)
@click.option("--topics", type=int, metavar="K", help="Topics that --append fits to the new documents.")
@shared.together(shared.match_option, shared.replace_option, shared.uri_option)
def load_corpus(files: tuple[Path, ...], append: bool, replace: bool, **options: Any) -> None:
    """Store documents with their entities and dates.

    \b
    topiclattice load corpus scopus1.csv scopus2.csv --corpus review
    topiclattice load corpus 2026.csv --corpus review --append --merge keep_first
    """
    if append and replace:
        raise click.UsageError("Give either --append or --replace.")
    if append:
        return database().append(files, **options)
    if any([options.pop(key) is not None for key in ("merge", "topics", "match_threshold")]):  # noqa: C419
        raise click.UsageError("--merge, --topics and --match-threshold go with --append.")
    database().load_corpus(files, replace=replace, **options)


@load.command("model")
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@click.option("--model", metavar="NAME", required=True, help="The model's name.")
@click.option("--corpus", metavar="NAME", help="Its corpus. A new name stores the model's rows as one.")
@shared.together(shared.encoding_option, shared.replace_option, shared.uri_option)
def load_model(paths: tuple[Path, ...], **options: Any) -> None:
    """Store a topic model from tables, .npz, MALLET or pyLDAvis files.

    \b
    topiclattice load model doc-topics.txt topic-keys.txt --corpus review --model mallet
    """
    database().load_model(paths, **options)
    _next_step()


@load.command("context")
@click.argument("file", type=PATH)
@shared.together(
    new_corpus, shared.encoding_option, shared.reducing, shared.replace_option, shared.uri_option
)
def load_context(file: Path, **options: Any) -> None:
    """Store a cross table with its lattice: objects as documents, attributes as topics."""
    database().load_context(file, **options)


@click.command()
@shared.together(new_model, shared.corpus_option, shared.fitting, shared.replace_option, shared.uri_option)
def fit(**options: Any) -> None:
    """Fit topics to a stored corpus, at once, by year or in shards.

    \b
    topiclattice fit --model fine --topics 60
    topiclattice fit --model yearly --per year
    """
    database().fit(**options)
    _next_step()


@click.command()
@click.argument("models", nargs=-1, required=True, metavar="MODEL...")
@click.option("--into", metavar="NAME", required=True, help="The merged model's name.")
@click.option("--method", type=click.Choice(METHODS), default=METHODS[0], show_default=True)
@shared.match_option
@click.option(
    "--match-on",
    type=click.Choice(["terms", "embeddings"]),
    default="terms",
    show_default=True,
    help=f"Embeddings match above {EMBEDDING_THRESHOLD} by default.",
)
@click.option(
    "--corpus", metavar="NAME", help="The models' corpus, or a name for the union of their corpora."
)
@shared.together(shared.replace_option, shared.uri_option)
def merge(models: tuple[str, ...], **options: Any) -> None:
    """Merge stored models into a new one. They stay as they are.

    A MODEL is a name, or CORPUS/NAME. Models of several corpora give a new corpus, their union.

    \b
    topiclattice merge nmf mallet --into both
    topiclattice merge acl/nmf emnlp/nmf --into both --corpus nlp
    """
    database().merge(models, **options)
    _next_step()


@click.command()
@shared.together(shared.analysing, shared.scheduler_option, shared.stored_model)
def analyze(corpus: str | None, model: str | None, **options: Any) -> None:
    """Store the views of the corpus, the terms and the larger entities.

    A new --threshold also replaces which documents are ABOUT which topics.
    """
    database().model(model, corpus).analyze(**options)
