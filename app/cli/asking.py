"""The commands that run Cypher."""

import json
import sys
from contextlib import suppress
from typing import Any

import click

from topiclattice.cli import parameters as shared
from topiclattice.cli.output import print_rows
from topiclattice.cli.parameters import database


def _pairs(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} is not of the form KEY=VALUE.")
    return dict(text.split("=", 1) for text in texts)


values_option = click.option(
    "-p",
    "--parameter",
    "values",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_pairs,
    help="May be repeated.",
)


@click.command()
@click.argument("name", required=False)
@values_option
@click.option("--show", is_flag=True, help="Print the query with the given values, for Neo4j Browser.")
@shared.together(shared.timeout_option, shared.format_option, shared.stored_model)
def query(
    name: str | None, values: dict[str, Any], show: bool, timeout: float | None, **scope: str | None
) -> None:
    """Run a query of the library, or list them all.

    \b
    topiclattice query
    topiclattice query entity_lattice -p entity="Abraham Lincoln"
    """
    from topiclattice.jobs import asking

    if name is None:
        print_rows(asking.questions())
    elif show:
        click.echo(asking.text(name, scope | values), nl=False)
    else:
        print_rows(asking.query(database().workspace, name, scope | values, timeout))


@click.command()
@click.argument("text")
@values_option
@click.option("--write", is_flag=True, help="Allow the statement to change the database.")
@shared.together(shared.timeout_option, shared.format_option, shared.uri_option)
def cypher(text: str, values: dict[str, Any], write: bool, timeout: float | None) -> None:
    """Run any Cypher, read-only unless --write is given.

    A TEXT of - is read from standard input. A parameter's value is JSON where it is valid as such, and
    text otherwise.

    \b
    topiclattice cypher 'MATCH (d:Document {year: $year}) RETURN count(d)' -p year=1863
    """
    for key, value in values.items():
        with suppress(ValueError):
            values[key] = json.loads(value)
    print_rows(
        database().cypher(sys.stdin.read() if text == "-" else text, values, write=write, timeout=timeout)
    )
