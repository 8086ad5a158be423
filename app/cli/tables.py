"""The commands that print tables and charts of a model, and its report."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topiclattice.cli import parameters as shared
from topiclattice.cli.output import print_result, print_rows, print_table
from topiclattice.cli.parameters import PATH, Numbers, database
from topiclattice.options import SWEEPS
from topiclattice.rows import Rows

if TYPE_CHECKING:
    from topiclattice.rows import Chart


def _show(chart: "Chart", draw: Path | None) -> None:
    if draw:
        chart.draw(draw)
        click.echo(f"Wrote {draw}", err=True)
    print_rows(chart)


@click.command()
@click.option(
    "--refits", type=int, metavar="N", help="Add how often each topic recurs in N refits on resamples."
)
@click.option("--store", is_flag=True, help="Keep the result of --refits in Neo4j.")
@shared.together(shared.seed_option, shared.picture_option("--heatmap", "the topics' similarities"))
@shared.together(
    shared.picture_option("--map", "a 2-D map of the topics"), shared.format_option, shared.stored_model
)
def topics(
    corpus: str | None, model: str | None, heatmap: Path | None, map: Path | None, **options: Any
) -> None:
    """List a model's topics with their terms and coherence."""
    stored = database().model(model, corpus)
    for path, drawing in ((heatmap, stored.heatmap), (map, stored.topic_map)):
        if path:
            drawing(path)
            click.echo(f"Wrote {path}", err=True)
    print_rows(stored.topics(**options))


@click.command()
@click.argument("entity", required=False)
@shared.together(shared.kind_option, shared.picture_option("--draw", "the chart"))
@shared.together(shared.format_option, shared.stored_model)
def shares(
    entity: str | None, kind: str | None, draw: Path | None, corpus: str | None, model: str | None
) -> None:
    """Show each topic's share of an entity, or the corpus, by year.

    A year's shares are those of its documents' topic weights, and sum to 1.
    """
    _show(database().model(model, corpus).shares(entity, kind=kind), draw)


@click.command()
@click.argument("entities", nargs=-1, metavar="[ENTITY]...")
@click.option("--table", type=click.Choice(SWEEPS), help="One table. [default: all but topics, which refits]")
@click.option("--values", type=Numbers("X,Y,...", float), help="That table's thresholds, q, top n or topics.")
@shared.together(shared.kind_option, shared.picture_option("--draw", "that table's plot"))
@shared.together(shared.format_option, shared.stored_model)
def sweep(
    entities: tuple[str, ...],
    table: str | None,
    draw: Path | None,
    corpus: str | None,
    model: str | None,
    **options: Any,
) -> None:
    """Print the tables by which to choose parameters.

    They give density and lattice size by threshold, core size by p and q, term concepts by top n, the
    concepts of entities (by default the ten largest), and coherence by number of topics.

    \b
    topiclattice sweep
    topiclattice sweep --table topics --values 10,20,40 --draw coherence.svg
    """
    if table is None and (draw or options["values"]):
        raise click.UsageError("--draw and --values are for one table: name it with --table.")
    stored = database().model(model, corpus)
    if table:
        return _show(stored.sweep(table, entities, **options), draw)
    tables = stored.sweeps(entities, kind=options["kind"])

    def for_people() -> None:
        for name, rows in tables.items():
            print_table(rows, f"Sweep: {name}")

    print_result(
        tables, lambda: Rows({"table": name, **row} for name in tables for row in tables[name]), for_people
    )


@click.command()
@shared.together(
    shared.picture_option("--draw", "the lineage over time"), shared.format_option, shared.stored_model
)
def lineage(draw: Path | None, corpus: str | None, model: str | None) -> None:
    """Show where each topic of a merged model came from."""
    _show(database().model(model, corpus).lineage(), draw)


@click.command()
@click.option("--out", type=PATH, metavar="PATH", help="A folder, or an .html file. [default: CORPUS-report]")
@shared.stored_model
def report(out: Path | None, corpus: str | None, model: str | None) -> None:
    """Write one HTML file to explore, which works offline."""
    database().model(model, corpus).report(out)
