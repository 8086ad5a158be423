"""A real Neo4j that the tests start themselves. No test can reach a server that the environment names."""

import json
import os
from typing import NamedTuple

import pytest

from topiclattice import connect
from topiclattice.cli.main import main


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("TOPICLATTICE_HOME", str(folder))
        yield folder
    connect(home=folder).workspace.server.stop()


def emptied(home):
    """The database in this home, with nothing in it."""
    database = connect(home=home, progress=False)
    database.cypher("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 5000 ROWS", write=True)
    return database


@pytest.fixture
def db(home):
    with emptied(home) as database:
        yield database


@pytest.fixture(scope="module")
def module_db(home):
    """For a module that stores once and then only reads. It cannot use `db` as well."""
    with emptied(home) as database:
        yield database


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def error(self):
        """The one line that a failed command ends with."""
        assert self.code != 0 and not self.out and "Traceback" not in self.err
        [line] = [line for line in self.err.splitlines() if line.startswith("Error: ")]
        assert self.err.endswith(line + "\n")
        return line


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `topiclattice` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        try:
            main(list(map(str, arguments)))
        except SystemExit as stop:
            return Outcome(stop.code, *capsys.readouterr())
        return Outcome(0, *capsys.readouterr())

    return run
