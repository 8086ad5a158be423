"""The public face of a database: storing, finding, asking and dropping."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.merge_methods import EMBEDDING_THRESHOLD, MATCH_THRESHOLD, METHODS
from topiclattice.browser import FIRST_QUERY, browser_address
from topiclattice.jobs import asking
from topiclattice.loader.progress import Progress
from topiclattice.model import Model
from topiclattice.options import MODEL, Appending, Columns, Fitting, Reducing, Running, given
from topiclattice.rows import Rows
from topiclattice.terminal import TerminalProgress
from topiclattice.workspace import Workspace

if TYPE_CHECKING:
    from topiclattice.context import Context
    from topiclattice.jobs.loading import Sources

# Jobs that compute are imported where they are called, so that a query loads no numerical library of ours.


def connect(
    uri: str | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
    home: str | Path | None = None,
    scheduler: str | None = None,
    partitions: str | Path | None = None,
    progress: bool = True,
) -> "Database":
    """The Neo4j at `uri` or NEO4J_URI, or else the private one, which starts when it is first needed.

    The login defaults to NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE. `home` is the private
    server's folder, in place of TOPICLATTICE_HOME. Progress and notes go to standard error.
    With the address of a Dask `scheduler`, its workers fit shards and compute the entities' views;
    they read texts from the folder `partitions`.
    """
    reporter = TerminalProgress() if progress else Progress()
    return Database(Workspace(uri, (username, password), database, home, reporter, (scheduler, partitions)))


class Database:
    """Each method does what the command of its name does. A write is stored whole or not at all."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The private server keeps running."""
        self.workspace.close()

    def run(
        self,
        sources: "Sources",
        corpus: str | None = None,
        model: str = MODEL,
        *,
        out: str | Path | bool = False,
        replace: bool = False,
        **options: Unpack[Running],
    ) -> Model:
        """Load files or DataFrames, fit and analyse. `out` is where a report goes; True is CORPUS-report."""
        from topiclattice.jobs import loading, running

        sources = loading.as_list(sources)
        names = loading.default_name(sources) if corpus is None else corpus, model
        running.run(self.workspace, sources, names, given(options, Running), out, replace)
        return Model(self.workspace, *names)

    def load_corpus(
        self,
        sources: "Sources",
        corpus: str | None = None,
        *,
        replace: bool = False,
        **options: Unpack[Columns],
    ) -> None:
        """Store files or DataFrames as one corpus."""
        from topiclattice.jobs import loading

        sources = loading.as_list(sources)
        name = loading.default_name(sources) if corpus is None else corpus
        loading.load_corpus(self.workspace, sources, name, given(options, Columns), replace)

    def append(self, sources: "Sources", corpus: str | None = None, **options: Unpack[Appending]) -> None:
        """Add documents to a stored corpus, and bring its fitted models and their views up to date."""
        from topiclattice.jobs import appending, loading

        appending.append(self.workspace, loading.as_list(sources), corpus, given(options, Appending))

    def load_model(
        self, source: Any, model: str, corpus: str | None = None, *, replace: bool = False, **details: Any
    ) -> Model:
        """Store a model from its files, a `TopicModel`, or a fitted object with `adapt_model`'s keywords."""
        from topiclattice.jobs import importing

        corpus = importing.load_model(
            self.workspace, importing.as_model(source, details), corpus, model, replace
        )
        return Model(self.workspace, corpus, model)

    def load_context(
        self,
        source: "str | Path | Context",
        corpus: str | None = None,
        *,
        encoding: str | None = None,
        replace: bool = False,
        **options: Unpack[Reducing],
    ) -> Model:
        """Store a cross table: objects as documents, and attributes as the topics of the model "context"."""
        from topiclattice.context import Context
        from topiclattice.jobs import importing, loading

        if corpus is None:
            corpus = "context" if isinstance(source, Context) else loading.default_name([source])
        context = source if isinstance(source, Context) else Context.read(source, encoding=encoding)
        importing.load_context(
            self.workspace, context.data, (corpus, "context"), given(options, Reducing), replace
        )
        return Model(self.workspace, corpus, "context")

    def fit(
        self,
        model: str = MODEL,
        corpus: str | None = None,
        *,
        replace: bool = False,
        **options: Unpack[Fitting],
    ) -> Model:
        """Fit topics to a stored corpus."""
        from topiclattice.jobs import modelling

        corpus = modelling.fit(self.workspace, corpus, model, given(options, Fitting), replace)
        return Model(self.workspace, corpus, model)

    def merge(
        self,
        models: Sequence[str | Model],
        into: str,
        corpus: str | None = None,
        *,
        method: str = METHODS[0],
        match_threshold: float | None = None,
        match_on: Literal["terms", "embeddings"] = "terms",
        replace: bool = False,
    ) -> Model:
        """Merge stored models. Those of several corpora give a new corpus, their union, named `corpus`."""
        from topiclattice.jobs import merging

        names = [(m.corpus, m.name) if isinstance(m, Model) else m for m in models]
        usual = EMBEDDING_THRESHOLD if match_on == "embeddings" else MATCH_THRESHOLD
        threshold = usual if match_threshold is None else float(match_threshold)
        how = {"method": method, "match_threshold": threshold, "match_on": match_on}
        return Model(self.workspace, merging.merge(self.workspace, names, (corpus, into), how, replace), into)

    def model(self, name: str | None = None, corpus: str | None = None) -> Model:
        """A stored model. Either name may be left out while there is only one."""
        stored = self.workspace.catalog().model(corpus, name)
        return Model(self.workspace, stored.corpus.name, stored.name)

    def list(self) -> Rows:
        return asking.listing(self.workspace)

    def query(self, name: str | None = None, /, *, timeout: float | None = None, **parameters: Any) -> Rows:
        """Run a query of the library, or with no name list them."""
        return asking.query(self.workspace, name, parameters, timeout) if name else asking.questions()

    def cypher(
        self,
        text: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float | None = None,
    ) -> Rows:
        """Run any statement. The server refuses one that writes, unless `write` is set."""
        return asking.cypher(self.workspace, text, parameters or {}, write, timeout)

    def drop(self, *, corpus: str | None = None, model: str | None = None) -> None:
        """Delete a model, or a corpus with all its models."""
        from topiclattice.jobs import keeping

        keeping.drop(self.workspace, corpus, model)

    def export(self, path: str | Path, corpus: str | None = None, *, replace: bool = False) -> None:
        """Save a corpus with its models and views as one file."""
        from topiclattice.jobs import keeping

        keeping.export(self.workspace, Path(path), corpus, replace)

    def import_(self, path: str | Path, corpus: str | None = None, *, replace: bool = False) -> None:
        """Store a file that `export` saved, under its own name or as `corpus`."""
        from topiclattice.jobs import keeping

        keeping.import_(self.workspace, Path(path), corpus, replace)

    def browser(self) -> str:
        """The address of the private server's Neo4j Browser, with a first query in its editor."""
        if self.workspace.uri:
            raise TopicLatticeError(
                f"{self.workspace.uri} is not the private server: open its own Neo4j Browser, "
                "and paste what `topiclattice query NAME --show` prints."
            )
        return browser_address(self.workspace.start(), FIRST_QUERY)
