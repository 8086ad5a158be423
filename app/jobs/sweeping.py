"""`sweep`: the tables by which parameters are chosen."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topiclattice.analysis import sweeps
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.terms import term_context
from topiclattice.jobs.subject import Subject
from topiclattice.loader.graph.arrays import read_topics
from topiclattice.loader.graph.catalog import StoredEntity, StoredModel, largest_entities
from topiclattice.loader.graph.corpora import read_corpus, read_members
from topiclattice.options import SWEEPS
from topiclattice.rows import Chart
from topiclattice.workspace import Workspace

if TYPE_CHECKING:
    from topiclattice.drawing.picture import Picture

LARGEST = 10  # entities in their table, where none is named
TOPIC_COUNTS = (10, 15, 20, 30, 40)


class Sweeps:
    def __init__(self, workspace: Workspace, model: StoredModel, entities: Sequence[StoredEntity]) -> None:
        self.connection, self.progress = workspace.connection, workspace.progress
        self.model, self.entities = model, entities

    def is_at_hand(self, table: str) -> bool:
        return (
            bool(self._topics.vocabulary)
            if table == "terms"
            else table != "topics" and self.model.documents > 0
        )

    def table(self, table: str, values: Sequence[float] | None) -> Chart:
        if table not in SWEEPS:
            raise TopicLatticeError(f"There is no sweep {table!r}, but {', '.join(SWEEPS)}.")
        if values and table == "entities":
            raise TopicLatticeError("The table of entities varies nothing: leave out --values.")
        if values and table != "threshold":
            if any(value % 1 for value in values):
                raise TopicLatticeError(f"The {table} sweep takes whole numbers as --values.")
            values = [int(value) for value in values]
        with self.progress.step(f"Sweeping {table}"):
            frame = getattr(self, f"_by_{table}")(*[values] * bool(values))

        def picture() -> "Picture":
            from topiclattice.drawing.charts import sweep_plot

            return sweep_plot(frame)

        if table != "topics":
            return Chart(frame, picture)
        spread = frame.groupby("topics", sort=False)["coherence"].agg(
            coherence="mean", lowest="min", highest="max"
        )
        return Chart(spread.reset_index(), picture)

    @cached_property
    def _everyone(self) -> Subject:
        return Subject.read(self.connection, self.model, None)

    @cached_property
    def _topics(self) -> Any:
        return read_topics(self.connection, self.model)

    def _rows(self, entities: Sequence[StoredEntity]) -> dict[str, NDArray[np.int64]]:
        names = [entity.name for entity in entities]
        rows = {}
        for entity in entities:
            members = read_members(self.connection, self.model.corpus, entity).index.to_numpy()
            label = entity.name if names.count(entity.name) == 1 else f"{entity.name} ({entity.kind})"
            rows[label] = members[members < self.model.documents]
        return rows

    def _by_threshold(self, values: Sequence[float] = sweeps.THRESHOLDS) -> pd.DataFrame:
        return sweeps.threshold_sweep(self._everyone.weights, values, self._rows(self.entities))

    def _by_core(self, qs: Sequence[int] | None = None) -> pd.DataFrame:
        subjects = {name: self._everyone.select(rows) for name, rows in self._rows(self.entities).items()}
        frames = {
            name: sweeps.core_sweep(subject.context(self.model.threshold), qs=qs or _qs(len(subject.ids)))
            for name, subject in (subjects or {sweeps.WHOLE_CORPUS: self._everyone}).items()
        }
        return pd.concat(frames, names=["subject"]).reset_index(0)

    def _by_terms(self, *values: Sequence[int]) -> pd.DataFrame:
        return sweeps.term_sweep(lambda top: term_context(self._topics, top), *values)

    def _by_entities(self) -> pd.DataFrame:
        entities = self.entities or largest_entities(self.connection, self.model.corpus, LARGEST)
        subjects = {name: self._everyone.select(rows) for name, rows in self._rows(entities).items()}
        subjects = {sweeps.WHOLE_CORPUS: self._everyone, **subjects}
        return sweeps.entity_table({name: s.context(self.model.threshold) for name, s in subjects.items()})

    def _by_topics(self, counts: Sequence[int] = TOPIC_COUNTS) -> pd.DataFrame:
        from topiclattice.analysis.fitting import coherence_sweep, text_options

        texts = read_corpus(self.connection, self.model.corpus, text=True)[0].texts()
        seed, options = self._topics.settings.get("seed", 0), text_options(self._topics)
        found = coherence_sweep(texts, counts, seed=seed, options=options, progress=self.progress.detail)
        rows = [(count, value) for count, values in found.items() for value in values.tolist()]
        return pd.DataFrame(rows, columns=["topics", "coherence"])


def _qs(documents: int) -> list[int]:
    """The paper's 8, among powers of two that reach a tenth of the documents, where a core runs empty."""
    powers = np.linspace(0, np.log2(max(32, documents / 10)), 6).round().astype(int)
    return sorted({8, *(2**powers).tolist()})
