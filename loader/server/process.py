"""Starting, finding and stopping the private server."""

import json
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import platformdirs
import psutil

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.progress import Progress

if TYPE_CHECKING:
    from filelock import BaseFileLock

START_SECONDS = 300
STOP_SECONDS = 120


class Running(NamedTuple):
    bolt: int
    http: int
    pid: int

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt}"


class PrivateServer:
    """One Neo4j per home folder. A pid counts only while its process still names that folder."""

    def __init__(self, home: str | Path | None = None) -> None:
        home = home or os.environ.get("TOPICLATTICE_HOME") or platformdirs.user_data_path("topiclattice")
        self.folder = Path(home).expanduser().resolve() / "neo4j"
        self.password_file = self.folder / "password"
        self.log = self.folder / "console.log"
        self._state = self.folder / "server.json"
        self._mark = f"--home-dir={self.folder}"

    def password(self) -> str:
        return self.password_file.read_text().strip()

    def running(self) -> Running | None:
        """The server, if it is up and has finished starting."""
        state = self._read_state()
        with suppress(psutil.Error):
            if state.pid and self._mark in psutil.Process(state.pid).cmdline():
                return state
        return None

    def start(self, progress: Progress, pages: Callable[[], Mapping[str, str]] = dict) -> Running:
        """Start unless it runs. `pages` gives files to serve beside Neo4j Browser."""
        if state := self.running():
            return state
        with progress.step("Starting the private Neo4j"), self._lock():
            if state := self.running():
                return state
            # A command that was killed while it waited has left its server starting.
            process = self._find() or self._launch(progress, pages())
            state = self._read_state()._replace(pid=process.pid)
            self._wait_until_ready(process, state)
            self._write_state(state)
        progress.note("Started the private Neo4j. It keeps running; `topiclattice db stop` stops it.")
        return state

    def check(self) -> None:
        """Raise now what would keep the server from starting later."""
        from topiclattice.loader.server.java import find_java

        find_java()

    def stop(self) -> bool:
        """Stop cleanly, and say whether it ran."""
        if not self.folder.is_dir():
            return False
        with self._lock():
            process = self._find()
            if process is None:
                return False
            self._write_state(self._read_state()._replace(pid=0))
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                deadline = time.monotonic() + STOP_SECONDS
                while _alive(process):
                    if time.monotonic() > deadline:
                        process.kill()  # the transaction log recovers the store at the next start
                    time.sleep(0.05)
            return True

    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / "server.lock")

    def _find(self) -> psutil.Process | None:
        ours = (p for p in psutil.process_iter(["cmdline"]) if self._mark in (p.info["cmdline"] or ()))
        return next(ours, None)

    def _read_state(self) -> Running:
        try:
            return Running(**json.loads(self._state.read_text()))
        except (OSError, ValueError):
            return Running(0, 0, 0)

    def _write_state(self, state: Running) -> None:
        _write_private(self._state, json.dumps(state._asdict()))

    def _launch(self, progress: Progress, pages: Mapping[str, str]) -> psutil.Process:
        from topiclattice.loader.server import settings
        from topiclattice.loader.server.jars import installation
        from topiclattice.loader.server.java import find_java

        java = find_java()
        installed = installation(java, progress)
        for name, text in pages.items():
            (installed / "site" / "browser" / name).write_text(text, encoding="utf-8")
        for name in ("conf", "import", "web"):
            (self.folder / name).mkdir(exist_ok=True)
        bolt, http = settings.free_ports(list(self._read_state()[:2]))
        self._write_state(Running(bolt, http, 0))
        _write_private(self.folder / "conf" / "neo4j.conf", settings.neo4j_conf(bolt, http))
        command = [str(java), "-cp", f"{installed / 'lib' / '*'}{os.pathsep}{installed / 'site'}"]
        if not self.password_file.exists():
            self._set_password(command)
        command += [*settings.java_options(), "org.neo4j.server.CommunityEntryPoint", self._mark]
        with self.log.open("w") as log:
            return psutil.Popen(
                [*command, f"--config-dir={self.folder / 'conf'}", "--console-mode"],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # it outlives this command and its Ctrl-C
            )

    def _set_password(self, java: list[str]) -> None:
        if (self.folder / "data" / "databases" / "system").exists():
            raise TopicLatticeError(
                f"{self.password_file} is gone: restore it, or delete data/databases/system and "
                "data/transactions/system beside it to get a new password (the graph is kept)."
            )
        password = secrets.token_hex(16)
        # In a file, because every user of the machine can read a command line.
        arguments = self.folder / "arguments"
        _write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        done = subprocess.run(
            [*java, "-XX:TieredStopAtLevel=1", f"@{arguments}"],
            env={**os.environ, "NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self.folder / "conf")},
            capture_output=True,
            text=True,
            check=False,
        )
        arguments.unlink()
        if done.returncode:
            cause = (done.stderr + done.stdout).replace(password, "...").strip().partition("\n")[0]
            raise TopicLatticeError(f"The private Neo4j could not be given a password: {cause}")
        _write_private(self.password_file, password)

    def _wait_until_ready(self, process: psutil.Process, state: Running) -> None:
        deadline = time.monotonic() + START_SECONDS
        while _alive(process) and time.monotonic() < deadline:
            # HTTP opens last, after the database and Bolt.
            with suppress(OSError), socket.create_connection(("127.0.0.1", state.http), timeout=1):
                return
            time.sleep(0.05)
        raise TopicLatticeError(f"The private Neo4j did not start: {self.log} says why.")


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        # A killed Java reads as a zombie while its other threads still hold the store's lock.
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    return False


def _write_private(path: Path, text: str) -> None:
    partial = path.with_suffix(".partial")
    partial.touch(mode=0o600)
    partial.write_text(text)
    partial.replace(path)
