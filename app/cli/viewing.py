"""The commands that print views."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topiclattice.cli import parameters as shared
from topiclattice.cli.output import print_lines, print_result, print_rows, print_table
from topiclattice.cli.parameters import PATH, database
from topiclattice.cli.view_output import percent, print_view, values_line
from topiclattice.options import TOP_TERMS
from topiclattice.rows import Rows

if TYPE_CHECKING:
    from topiclattice.view import View

store_option = click.option("--store", is_flag=True, help="Keep this view in Neo4j, for Cypher.")


def _showing(options: dict[str, Any]) -> dict[str, Any]:
    return {key: options.pop(key) for key in ("table", "cycles", "draw", "geometry", "highlight", "layout")}


def show(view: "View", showing: dict[str, Any]) -> None:
    for path, drawing in ((showing["draw"], view.draw), (showing["geometry"], view.geometry)):
        if path:
            drawing(path, highlight=showing["highlight"], seed=showing["layout"])
            click.echo(f"Wrote {path}", err=True)
    if showing["table"]:
        return print_rows(view.rows(showing["table"]))
    summary, main = view.to_dict(), view.rows()
    if showing["cycles"] is not None:
        main = view.cycles(showing["cycles"])
        summary["cycles"] = [cycle["attributes"] for cycle in main]
        summary["cycles_complete"] = main.complete
    print_result(summary, lambda: main, lambda: print_view(summary))


@click.command()
@click.argument("entity", required=False)
@shared.together(shared.kind_option, shared.threshold_option, shared.periods_option, shared.reducing)
@shared.together(
    shared.resamples_option, shared.seed_option, store_option, shared.showing, shared.stored_model
)
def view(entity: str | None, corpus: str | None, model: str | None, **options: Any) -> None:
    """Show which topics an entity, or the corpus, combines.

    The core and support adapt to give a readable view, unless you set them.

    \b
    topiclattice view "Abraham Lincoln" --draw lincoln.pdf
    topiclattice view Republican --periods 1861-1932,1933-2025
    """
    showing = _showing(options)
    show(database().model(model, corpus).view(entity, **options), showing)


@click.command()
@click.option("--top", type=int, metavar="N", help=f"Each topic's N heaviest terms. [default: {TOP_TERMS}]")
@click.option("--zoom", metavar="TOPIC", help="Only the concepts that hold this topic: its name or index.")
@shared.together(shared.inflections_option, shared.reducing)
@click.option("--ranges", is_flag=True, help="Add the range of --top over which each finding holds.")
@shared.together(store_option, shared.showing, shared.stored_model)
def terms(corpus: str | None, model: str | None, **options: Any) -> None:
    """Show how the topics hang together through their terms.

    \b
    topiclattice terms --geometry topics.svg
    topiclattice terms --top 20 --zoom 3
    """
    showing = _showing(options)
    show(database().model(model, corpus).terms(**options), showing)


@click.command()
@click.argument("file", type=PATH)
@shared.together(shared.encoding_option, shared.reducing)
@click.option(
    "--write", type=PATH, metavar="FILE", help="Save the table, or its core, as .cxt, .csv or .dat."
)
@shared.showing
def context(file: Path, encoding: str | None, write: Path | None, **options: Any) -> None:
    """Show the lattice of any cross table, with no database.

    FILE is a .cxt, CSV or FIMI file. Nothing is reduced unless you ask.

    \b
    topiclattice context table.cxt --core 2,8 --min-support 0.03
    """
    from topiclattice.context import Context

    showing, table = _showing(options), Context.read(file, encoding=encoding)
    if write:
        (table.core(*options["core"]) if options["core"] else table).write(write)
        click.echo(f"Wrote {write}", err=True)
    result = table.view(**options)
    result.title = file.name
    show(result, showing)


@click.command()
@click.argument("first", metavar="ENTITY")
@click.argument("second", metavar="ENTITY")
@shared.together(shared.kind_option, shared.threshold_option, shared.reducing)
@shared.together(shared.format_option, shared.stored_model)
def compare(first: str, second: str, corpus: str | None, model: str | None, **options: Any) -> None:
    """Show the topics two entities share, and how each combines them.

    \b
    topiclattice compare Democratic Republican
    """
    result = database().model(model, corpus).compare(first, second, **options)

    def partners(topic: dict[str, Any], side: int) -> list[str]:
        ranked = sorted(topic["partners"], key=lambda partner: -partner["sizes"][side])[:2]
        return [f"{p['topic']} ({percent(p['shares'][side])})" for p in ranked if p["sizes"][side]]

    def for_people() -> None:
        print_lines(*result["explanation"], values_line(result["parameters"]))
        for side, name in enumerate(result["names"]):
            rows = (
                {
                    "shared topic": topic["topic"],
                    "documents": topic["sizes"][side],
                    "share": percent(topic["shares"][side]),
                    "most often with": partners(topic, side),
                    "difference": topic["difference"],
                }
                for topic in result["shared"]
            )
            print_table(Rows(rows), f"{name}, {result['documents'][side]:,} documents")

    print_result(result, result.rows, for_people)


@click.command()
@click.argument("entity", required=False)
@click.option("--source", metavar="NAME", help="The model before the merge. [default: the largest source]")
@shared.together(shared.kind_option, shared.threshold_option, shared.reducing)
@shared.together(shared.format_option, shared.stored_model)
def changes(entity: str | None, corpus: str | None, model: str | None, **options: Any) -> None:
    """Show what a merge did to the concepts, motifs and rules.

    \b
    topiclattice changes --model merged
    topiclattice changes "Abraham Lincoln" --model yearly --source 1863
    """
    result = database().model(model, corpus).changes(entity, **options)

    def for_people() -> None:
        print_lines(f"{result['subject']}, from {result['source']!r} to {result['model']!r}.")
        print_lines(values_line(result["parameters"]))
        print_table(result.rows(), "What changed")
        print_table(Rows(result["topics"]), "When each topic was seen")

    print_result(result, result.rows, for_people)
