"""The `topiclattice` command: its subcommands, and how a run ends."""

import gc
import os
import sys
import warnings
from typing import Any, NoReturn

import click

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.cli import asking, keeping, server, storing, tables, viewing
from topiclattice.cli.parameters import uri_option
from topiclattice.terminal import printable

SECTIONS = {
    "Start here": [storing.demo, storing.run],
    "Step by step": [storing.load, storing.fit, storing.merge, storing.analyze],
    "Look": [
        *(viewing.view, viewing.terms, viewing.context, viewing.compare, viewing.changes),
        *(tables.topics, tables.shares, tables.sweep, tables.lineage, tables.report),
    ],
    "Ask in Cypher": [asking.query, asking.cypher],
    "Keep house": [keeping.list_, keeping.rename, keeping.drop, keeping.export, keeping.import_, server.db],
}


class Sections(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:8}", c.get_short_help_str(70)) for c in commands])


@click.group(
    "topiclattice",
    cls=Sections,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="topiclattice")
@uri_option
def cli() -> None:
    """Understand a topic model through its concept lattices, ordinal motifs and rules, in Neo4j."""


def _fail(message: str, code: int = 1) -> NoReturn:
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(code)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Note: {printable(str(message))}", err=True)


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(50_000)  # views are many small objects without cycles
    with warnings.catch_warnings(action="default", category=TopicLatticeWarning):
        warnings.showwarning = _show_warning
        try:
            cli.main(arguments, standalone_mode=False)
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message())
        except click.UsageError as error:
            command = error.ctx.command_path if error.ctx else "topiclattice"
            _fail(f"{error.format_message()} See `{command} --help`.", 2)
        except (TopicLatticeError, OSError) as error:
            _fail(str(error))
        except MemoryError:
            _fail("The machine ran out of memory: try fewer topics, or fit in --shards.")
        except click.Abort:
            click.echo("Interrupted. What was stored before is whole.", err=True)
            os._exit(130)  # without waiting for threads that talk to the server
