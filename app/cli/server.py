"""The commands for the private Neo4j."""

import click

from topiclattice.cli import parameters as shared
from topiclattice.cli.output import print_lines, print_rows
from topiclattice.cli.parameters import database
from topiclattice.rows import Rows


@click.group()
def db() -> None:
    """Start, stop or browse the private Neo4j.

    Its data is under TOPICLATTICE_HOME, by default in your user data folder.
    """


@db.command()
def start() -> None:
    """Start it. Any command that needs it does so by itself."""
    print_lines(f"The private Neo4j runs at {database().workspace.start().uri}")


@db.command()
def stop() -> None:
    """Stop it. What is stored stays."""
    workspace = database().workspace
    with workspace.progress.step("Stopping the private Neo4j"):
        ran = workspace.server.stop()
    print_lines("Stopped the private Neo4j." if ran else "The private Neo4j is not running.")


@db.command()
@shared.format_option
def status() -> None:
    """Say whether it runs, and where."""
    from topiclattice.browser import browser_address

    server = database().workspace.server
    running = server.running()
    row = {
        "running": bool(running),
        "uri": running and running.uri,
        "pid": running and running.pid,
        "browser": running and browser_address(running),
        "folder": str(server.folder),
    }
    print_rows(Rows([row]))


@db.command()
def password() -> None:
    """Print the password of its user neo4j."""
    workspace = database().workspace
    workspace.start()
    print_lines(workspace.server.password())


@db.command()
@click.option(
    "--open/--no-open", "launch", default=True, help="Whether to open a web browser. [default: open]"
)
def browse(launch: bool) -> None:
    """Open Neo4j Browser, styled, with a first query and the library."""
    import webbrowser

    address = database().browser()
    print_lines(address)
    click.echo("Log in as neo4j, with the password that `topiclattice db password` prints.", err=True)
    if launch:
        webbrowser.open(address)
