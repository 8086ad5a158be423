"""The public face of a stored model: its views, tables and pictures."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from topiclattice.analysis.errors import TopicLatticeWarning
from topiclattice.analysis.names import find_topic
from topiclattice.jobs import asking, viewing
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel, find_entity
from topiclattice.options import SWEEPS, Analysing, Comparing, TermViewing, Viewing, given
from topiclattice.rows import Chart, Findings, Rows, saved
from topiclattice.view import View
from topiclattice.workspace import Workspace

if TYPE_CHECKING:
    from topiclattice.analysis.model import TopicModel
    from topiclattice.drawing.picture import Picture


class Model:
    """A name for what is stored: each call reads the database as it is then.

    An entity is found whatever its letter case and accents. `kind` settles a name that several have.
    """

    def __init__(self, workspace: Workspace, corpus: str, name: str) -> None:
        self.workspace, self.corpus, self.name = workspace, corpus, name

    def __repr__(self) -> str:
        return f"<Model {self.name!r} of corpus {self.corpus!r}>"

    def _stored(self) -> StoredModel:
        stored = self.workspace.catalog().model(self.corpus, self.name)
        if stored.stale:
            warnings.warn(stored.staleness, TopicLatticeWarning, stacklevel=3)
        return stored

    def _entity(self, stored: StoredModel, name: str | None, kind: str | None) -> StoredEntity | None:
        return None if name is None else find_entity(self.workspace.connection, stored.corpus, name, kind)

    def _entities(self, stored: StoredModel, names: Sequence[str], kind: str | None) -> list[StoredEntity]:
        names = [names] if isinstance(names, str) else names
        return [find_entity(self.workspace.connection, stored.corpus, name, kind) for name in names]

    def view(
        self,
        entity: str | None = None,
        *,
        kind: str | None = None,
        store: bool = False,
        **options: Unpack[Viewing],
    ) -> View:
        """The view of an entity or the corpus: the stored one where no option is given."""
        stored = self._stored()
        subject = self._entity(stored, entity, kind)
        view = viewing.documents(self.workspace, stored, subject, given(options, Viewing), store)
        return View(view, f"{subject.name} ({subject.kind})" if subject else self.corpus)

    def terms(
        self, *, zoom: str | int | None = None, store: bool = False, **options: Unpack[TermViewing]
    ) -> View:
        """The lattice of the topics' top terms, or its concepts that hold the topic `zoom`."""
        stored = self._stored()
        topic = None if zoom is None else find_topic(zoom, stored.topics)
        view = viewing.terms(self.workspace, stored, topic, given(options, TermViewing), store)
        return View(view, f"Terms of {self.name if topic is None else stored.topics[topic]}")

    def analyze(self, **options: Unpack[Analysing]) -> None:
        """Store the views of the corpus, the terms and the larger entities, in place of the old ones."""
        from topiclattice.jobs import analysing

        analysing.analyze(self.workspace, (self.corpus, self.name), given(options, Analysing))

    def compare(
        self, first: str, second: str, *, kind: str | None = None, **options: Unpack[Comparing]
    ) -> Findings:
        """The topics that two entities share, and how differently each combines them."""
        from topiclattice.jobs import comparing

        stored = self._stored()
        pair = self._entities(stored, [first, second], kind)
        return comparing.compare(self.workspace, stored, pair, given(options, Comparing))

    def changes(
        self,
        entity: str | None = None,
        *,
        source: str | None = None,
        kind: str | None = None,
        **options: Unpack[Comparing],
    ) -> Findings:
        """What the merge that made this model did to the view that `source`, by default the largest, gave."""
        from topiclattice.jobs import comparing

        stored = self._stored()
        subject = self._entity(stored, entity, kind)
        return comparing.changes(self.workspace, stored, subject, source, given(options, Comparing))

    def topics(self, *, refits: int | None = None, seed: int | None = None, store: bool = False) -> Rows:
        """The topics with their terms. `refits` adds the share of so many refits in which each recurs."""
        rows = self.query("topics")
        if refits is None and not store:
            return rows
        from topiclattice.jobs import tabulating

        shares = tabulating.recurrence(self.workspace, self._stored(), refits, seed or 0, store)
        return Rows(row | {"recurrence": share} for row, share in zip(rows, shares, strict=True))

    def shares(self, entity: str | None = None, *, kind: str | None = None) -> Chart:
        """Each topic's share of the documents' weight, by year."""
        from topiclattice.jobs import tabulating

        stored = self._stored()
        return tabulating.shares(self.workspace, stored, self._entity(stored, entity, kind))

    def sweep(
        self,
        table: str = "threshold",
        entities: Sequence[str] = (),
        *,
        values: Sequence[float] | None = None,
        kind: str | None = None,
    ) -> Chart:
        """One table for choosing a parameter: threshold, core, terms, entities or topics."""
        from topiclattice.jobs.sweeping import Sweeps

        stored = self._stored()
        return Sweeps(self.workspace, stored, self._entities(stored, entities, kind)).table(table, values)

    def sweeps(self, entities: Sequence[str] = (), *, kind: str | None = None) -> dict[str, Chart]:
        """The tables of `sweep` that this model has, but for the one that refits it."""
        from topiclattice.jobs.sweeping import Sweeps

        stored = self._stored()
        sweeps = Sweeps(self.workspace, stored, self._entities(stored, entities, kind))
        return {table: sweeps.table(table, None) for table in SWEEPS if sweeps.is_at_hand(table)}

    def lineage(self) -> Chart:
        """The topics that were merged into each of this model's."""
        from topiclattice.jobs import tabulating

        return tabulating.lineage(self.workspace, self._stored())

    def heatmap(self, path: str | Path | None = None) -> "Picture":
        """How similar each two topics' terms are."""
        from topiclattice.drawing.charts import similarity_heatmap

        model = self.read()
        return saved(similarity_heatmap(model.components, model.names), path)

    def topic_map(self, path: str | Path | None = None) -> "Picture":
        """The topics in a plane, similar ones near each other."""
        from topiclattice.drawing.charts import topic_map

        model = self.read()
        return saved(topic_map(model.components, model.names, [t["documents"] for t in self.topics()]), path)

    def report(self, out: str | Path | None = None) -> Path:
        """Write the HTML report to a file, or into a folder, and give its path."""
        from topiclattice.jobs import reporting

        path = reporting.report_path(out, self.corpus)
        reporting.report(self.workspace, self._stored(), path)
        return path

    def rename(self, topic: str | int, name: str) -> None:
        """Give a topic a name of your own, everywhere. It survives merges and updates."""
        from topiclattice.jobs import keeping

        keeping.rename_topic(self.workspace, (self.corpus, self.name), topic, name)

    def query(self, name: str, /, *, timeout: float | None = None, **parameters: Any) -> Rows:
        """Run a query of the library on this model."""
        return asking.query(
            self.workspace, name, parameters | {"corpus": self.corpus, "model": self.name}, timeout
        )

    def read(self) -> "TopicModel":
        """The full term and document weights, with the documents' ids."""
        from topiclattice.jobs import tabulating

        return tabulating.arrays(self.workspace, self._stored())
