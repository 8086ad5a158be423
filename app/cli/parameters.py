"""Options that several commands share. Their names are the keyword arguments of the Python API."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topiclattice.analysis.merge_methods import MATCH_THRESHOLD, METHODS
from topiclattice.options import MIN_DOCUMENTS, TOPICS
from topiclattice.view_tables import TABLES

if TYPE_CHECKING:
    from topiclattice.database import Database

Decorator = Callable[[Any], Any]

PATH = click.Path(path_type=Path)


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _remember(context: click.Context, parameter: click.Parameter, value: Any) -> None:
    if value is not None:
        context.meta[str(parameter.name)] = value


def database() -> "Database":
    """The database that this command names, closed when the command ends."""
    from topiclattice.database import connect

    context = click.get_current_context()
    named: dict[str, Any] = {key: context.meta.get(key) for key in ("uri", "scheduler", "partitions")}
    return context.with_resource(connect(**named))


class Numbers(click.ParamType):  # type: ignore[type-arg]
    """Numbers with commas between them."""

    def __init__(self, name: str, kind: type, count: int | None = None) -> None:
        self.name, self.kind, self.count = name, kind, count

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            numbers = tuple(map(self.kind, value.split(",")))
        except ValueError:
            numbers = ()
        if not numbers or len(numbers) != (self.count or len(numbers)):
            self.fail(f"{value!r} is not of the form {self.name}.", param, ctx)
        return numbers


def _picture_path(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path is None:
        return None
    from topiclattice.drawing.picture import check_path

    return check_path(path)


def picture_option(name: str, what: str) -> Decorator:
    text = f"Save {what} as .svg, .png, .pdf or .tex (TikZ)."
    return click.option(name, type=PATH, metavar="FILE", callback=_picture_path, help=text)


uri_option = click.option(
    "--uri",
    metavar="URI",
    expose_value=False,
    callback=_remember,
    help="Another Neo4j than the private one. Also NEO4J_URI; the password is NEO4J_PASSWORD.",
)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    expose_value=False,
    callback=_remember,
    help="Do the work on this Dask cluster, such as tcp://HOST:8786.",
)
partitions_option = click.option(
    "--partitions",
    type=PATH,
    metavar="DIR",
    expose_value=False,
    callback=_remember,
    help="A folder that the Dask workers share, for their texts. [default: a temporary one]",
)
format_option = click.option(
    "--format",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    expose_value=False,
    callback=_remember,
    help="How to print the result. [default: table]",
)
corpus_option = click.option("--corpus", metavar="NAME", help="May be left out while there is only one.")
model_option = click.option("--model", metavar="NAME", help="May be left out while there is only one.")
stored_model = together(corpus_option, model_option, uri_option)
kind_option = click.option("--kind", help="The entity's kind, such as author, where its name is ambiguous.")
replace_option = click.option("--replace", is_flag=True, help="Replace what is stored under this name.")
encoding_option = click.option("--encoding", help="The files' encoding, such as cp1251.")
seed_option = click.option("--seed", type=int, help="The same seed gives the same result. [default: 0]")
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Stop the query after so long.",
)
threshold_option = click.option(
    "--threshold",
    type=float,
    metavar="D",
    help="A document has a topic from this weight up. [default: adapts]",
)
periods_option = click.option(
    "--periods", metavar="P", help="Ranges (1987-1999,2000-2008), every so many years (5), or auto."
)
resamples_option = click.option(
    "--resamples", type=int, metavar="N", help="Add how firm each finding is; 200 is a good number."
)
match_option = click.option(
    "--match-threshold", type=float, help=f"Topics match above this similarity. [default: {MATCH_THRESHOLD}]"
)
inflections_option = click.option("--keep-inflections", is_flag=True, help="Keep model and models apart.")

columns = together(
    click.option("--text", multiple=True, metavar="COLUMN", help="The text. May be repeated."),
    click.option("--title", metavar="COLUMN", help="The title."),
    click.option("--entity", "entities", multiple=True, metavar="COLUMN", help="Entities. May be repeated."),
    click.option("--date", metavar="COLUMN", help="The date or year."),
    click.option("--id", metavar="COLUMN", help="The documents' ids."),
    click.option("--aliases", type=PATH, metavar="FILE", help="A table that joins spellings of one entity."),
    encoding_option,
)
fitting = together(
    click.option("--topics", type=int, metavar="K", help=f"The number of topics. [default: {TOPICS}]"),
    click.option(
        "--language", "languages", multiple=True, metavar="CODE", help="Such as de. May be repeated."
    ),
    click.option("--stop-words", type=PATH, metavar="FILE", help="More words to leave out, one a line."),
    click.option("--bigrams", is_flag=True, help="Use two-word terms too."),
    inflections_option,
    click.option("--max-terms", type=int, metavar="N", help="The size of the vocabulary. [default: 15000]"),
    click.option("--per", type=click.Choice(["year"]), help="Fit year by year, and merge."),
    click.option("--shards", type=int, metavar="N", help="Fit N parts of the corpus, and merge."),
    click.option("--merge", type=click.Choice(METHODS), help="How the years or shards are merged."),
    match_option,
    seed_option,
    scheduler_option,
    partitions_option,
)
analysing = together(
    threshold_option,
    click.option(
        "--min-documents",
        type=int,
        metavar="N",
        help=f"Entities this large get a view. [default: {MIN_DOCUMENTS}]",
    ),
    periods_option,
    resamples_option,
)
reducing = together(
    click.option(
        "--core",
        type=Numbers("P,Q", int, 2),
        help="Keep objects with P attributes, attributes with Q objects.",
    ),
    click.option(
        "--min-support", type=float, metavar="S", help="Keep concepts with this share of the objects."
    ),
    click.option(
        "--min-confidence", type=float, metavar="C", help="Keep rules this confident. [default: 0.5]"
    ),
    click.option("--motifs", type=click.Choice(["maximal", "all", "none"]), help="[default: maximal]"),
)
showing = together(
    click.option(
        "--table", type=click.Choice(TABLES), help="Print only this table. CSV has concepts by default."
    ),
    click.option("--cycles", type=int, metavar="N", help="List the round trips through up to N attributes."),
    picture_option("--draw", "the line diagram"),
    picture_option("--geometry", "the geometric drawing"),
    click.option(
        "--highlight", type=int, metavar="N", help="Colour the motif of this number in the drawings."
    ),
    click.option("--layout", type=int, default=0, metavar="SEED", help="Another seed gives other drawings."),
    format_option,
)
