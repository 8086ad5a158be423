"""Neo4j's jars, fetched by their Maven coordinates at first use and checked against `jars.txt`.

Neo4j is GPL-3, so it is never shipped with this package, and runs as a process of its own.
"""

import hashlib
import os
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import platformdirs
from filelock import FileLock

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.progress import Progress

LIST = Path(__file__).with_name("jars.txt")


class Jar(NamedTuple):
    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def filename(self) -> str:
        return "-".join(filter(None, [self.artifact, self.version, self.classifier])) + ".jar"


def pinned_jars() -> list[Jar]:
    rows = (line.split() for line in LIST.read_text().splitlines() if not line.startswith("#"))
    return [Jar(sha256, *coordinates.split(":")) for coordinates, sha256 in rows]


def installation(java: Path, progress: Progress) -> Path:
    """The folder with `lib/*.jar` and the unpacked `site/browser`. It exists whole or not at all."""
    cache = platformdirs.user_cache_path("topiclattice", ensure_exists=True)
    folder = cache / f"neo4j-{hashlib.sha256(LIST.read_bytes()).hexdigest()[:12]}"
    with FileLock(cache / "fetch.lock"):
        if not folder.is_dir():
            progress.note(f"Fetching Neo4j (140 MB, once) into {cache}")
            with progress.step("Fetching Neo4j"):
                partial = cache / "partial"
                shutil.rmtree(partial, ignore_errors=True)
                fetch(pinned_jars(), partial / "lib", java, progress)
                # Unpacked, so that our style and guide can be served beside Browser's own pages.
                (browser,) = (partial / "lib").glob("neo4j-browser-*.jar")
                with zipfile.ZipFile(browser) as archive:
                    archive.extractall(partial / "site")
                browser.unlink()
                partial.rename(folder)
    return folder


def fetch(jars: list[Jar], lib: Path, java: Path, progress: Progress) -> None:
    lib.mkdir(parents=True)
    # Maven honours the user's mirrors and proxies; jgo serves those who have no Maven.
    if maven := shutil.which("mvn"):
        _fetch_with_maven(maven, jars, lib, java)
    else:
        _fetch_with_jgo(jars, lib, progress)
    for jar in jars:
        if hashlib.sha256((lib / jar.filename).read_bytes()).hexdigest() != jar.sha256:
            raise TopicLatticeError(
                f"{jar.filename} does not have its expected SHA-256, so it is not run: "
                "delete it from your Maven repository or check your mirror, and try again."
            )


def _fetch_with_maven(maven: str, jars: list[Jar], lib: Path, java: Path) -> None:
    items = "".join(
        f"<artifactItem><groupId>{jar.group}</groupId><artifactId>{jar.artifact}</artifactId>"
        f"<version>{jar.version}</version><classifier>{jar.classifier}</classifier></artifactItem>"
        for jar in jars
    )
    (lib.parent / "pom.xml").write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>topiclattice</groupId>"
        "<artifactId>server</artifactId><version>1</version><build><plugins><plugin>"
        "<artifactId>maven-dependency-plugin</artifactId><configuration>"
        f"<outputDirectory>lib</outputDirectory><artifactItems>{items}</artifactItems>"
        "</configuration></plugin></plugins></build></project>"
    )
    done = subprocess.run(
        [maven, "--batch-mode", "--quiet", "dependency:copy"],
        cwd=lib.parent,
        env={**os.environ, "JAVA_HOME": str(java.parents[1])},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise _not_fetched((done.stdout + done.stderr).strip().partition("\n")[0])


def _fetch_with_jgo(jars: list[Jar], lib: Path, progress: Progress) -> None:
    from jgo.maven import MavenContext

    repository = MavenContext(repo_cache=lib.parent / "repository", timeout=60)

    def download(jar: Jar) -> None:
        component = repository.project(jar.group, jar.artifact).at_version(jar.version)
        component.artifact(jar.classifier).resolve().rename(lib / jar.filename)

    try:
        with ThreadPoolExecutor(6) as pool:
            for count, _ in enumerate(pool.map(download, jars), 1):
                progress.detail(f"{count} of {len(jars)} jars")
    except (OSError, RuntimeError) as error:
        raise _not_fetched(str(error)) from error
    shutil.rmtree(repository.repo_cache)


def _not_fetched(cause: str) -> TopicLatticeError:
    return TopicLatticeError(
        f"Neo4j could not be fetched ({cause}): check the network, or name another server with --uri."
    )
