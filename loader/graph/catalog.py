"""What is published: corpora, their models and their entities. Every command starts here."""

import json
from dataclasses import dataclass
from typing import Any

from topiclattice.analysis import names
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.graph.connection import Connection
from topiclattice.loader.graph.schema import require_format


@dataclass(frozen=True)
class StoredCorpus:
    id: str
    name: str
    parts: list[int]
    documents: int
    fingerprint: str


@dataclass(frozen=True)
class StoredModel:
    id: str
    name: str
    part: int
    corpus: StoredCorpus
    threshold: float
    source: str
    documents: int  # it has weights for this many of the corpus's first documents
    views: int
    topics: list[str]  # names, by index
    topic_ids: list[str]
    start: int | None
    end: int | None
    recipe: dict[str, Any]  # how it was made: the same recipe again changes nothing
    analysis: dict[str, Any] | None  # how its views were made

    @property
    def span(self) -> tuple[int, int] | None:
        return None if self.start is None or self.end is None else (self.start, self.end)

    @property
    def stale(self) -> bool:
        return self.documents < self.corpus.documents

    @property
    def staleness(self) -> str:
        return (
            f"Model {self.name!r} has no weights for the {self.corpus.documents - self.documents:,} "
            "documents that were added after it, so its views leave them out: load it again for all."
        )


@dataclass(frozen=True)
class StoredEntity:
    id: str
    kind: str
    name: str
    position: int


@dataclass(frozen=True)
class Catalog:
    corpora: list[StoredCorpus]
    models: list[StoredModel]

    def find_corpus(self, name: str) -> StoredCorpus | None:
        return next((corpus for corpus in self.corpora if corpus.name == name), None)

    def models_of(self, corpus: StoredCorpus | None) -> list[StoredModel]:
        return [model for model in self.models if model.corpus == corpus]

    def find_model(self, corpus: StoredCorpus | None, name: str) -> StoredModel | None:
        return next((model for model in self.models_of(corpus) if model.name == name), None)

    def current(self, seen: StoredModel) -> StoredModel:
        """A model that was read before the write lock was taken, if it is still the published one."""
        model = self.model(seen.corpus.name, seen.name)
        if model.part != seen.part:
            raise TopicLatticeError(f"Another command replaced {model.name!r} meanwhile: run this again.")
        return model

    def corpus(self, name: str | None) -> StoredCorpus:
        """The named corpus, or the only one."""
        known = [corpus.name for corpus in self.corpora]
        if not known:
            raise TopicLatticeError("No corpus is stored: `topiclattice run FILE` or `demo` stores one.")
        if name is None and len(known) > 1:
            raise TopicLatticeError(
                f"Several corpora are stored: choose {names.listing(known)} with --corpus."
            )
        if name is not None and name not in known:
            raise TopicLatticeError(f"There is no corpus {name!r}: stored are {names.listing(known)}.")
        return self.corpora[0 if name is None else known.index(name)]

    def model(self, corpus: str | None, name: str | None) -> StoredModel:
        """The named model, or the only one. A model's name alone will do where no other corpus has it."""
        named = [model for model in self.models if model.name == name]
        if corpus is None and len(named) == 1:
            return named[0]
        owner = self.corpus(corpus)
        models = self.models_of(owner)
        known = [model.name for model in models]
        if not known:
            raise TopicLatticeError(f"Corpus {owner.name!r} has no model: `topiclattice fit` makes one.")
        if name is None and len(known) > 1:
            raise TopicLatticeError(
                f"Corpus {owner.name!r} has several models: choose {names.listing(known)} with --model."
            )
        if name is not None and name not in known:
            raise TopicLatticeError(
                f"Corpus {owner.name!r} has no model {name!r}, but {names.listing(known)}."
            )
        return models[0 if name is None else known.index(name)]


_CATALOG = """
MATCH (g:TopicLattice)
RETURN g.format AS format, COLLECT {
  MATCH (c:Corpus) WHERE c.tl_parts IS NOT NULL
  RETURN c {id: elementId(c), .name, parts: c.tl_parts, .documents, .fingerprint, models: COLLECT {
    MATCH (c)-[:HAS_MODEL]->(m:Model)
    RETURN m {id: elementId(m), .name, part: m.tl_part, .threshold, .source, .documents, .start, .end,
      recipe: m.tl_recipe, analysis: m.tl_analysis, views: COUNT { (m)-[:HAS_VIEW]->() },
      topics: COLLECT { MATCH (m)-[:HAS_TOPIC]->(t) RETURN t.name ORDER BY t.index },
      topic_ids: COLLECT { MATCH (m)-[:HAS_TOPIC]->(t) RETURN elementId(t) ORDER BY t.index }
    } ORDER BY m.name
  }} ORDER BY c.name
} AS corpora
"""


def read_catalog(connection: Connection) -> Catalog:
    catalog = Catalog([], [])
    for graph in connection.read(_CATALOG):
        require_format(graph["format"], "This graph")
        for row in graph["corpora"]:
            models = row.pop("models")
            catalog.corpora.append(StoredCorpus(**row))
            for model in models:
                model.update({key: json.loads(model[key] or "null") for key in ("recipe", "analysis")})
                catalog.models.append(StoredModel(corpus=catalog.corpora[-1], **model))
    return catalog


def require_published(connection: Connection, stored: StoredCorpus | StoredModel) -> None:
    """Ends a read of several statements: readers take no lock, so a writer may have swept meanwhile."""
    if not connection.read(
        "MATCH (c:Corpus) WHERE $part IN c.tl_parts "
        "OR EXISTS { (c)-[:HAS_MODEL]->({tl_part: $part}) } RETURN 1",
        part=stored.part if isinstance(stored, StoredModel) else stored.parts[0],
    ):
        raise TopicLatticeError(
            f"Another command replaced {stored.name!r} while it was read: run this again."
        )


_ENTITY = "elementId(e) AS id, e.kind AS kind, e.name AS name, e.position AS position"
_BY_SIZE = "ORDER BY COUNT { (e)-[:HAS_DOCUMENT]->() } DESC, e.name"


def largest_entities(connection: Connection, corpus: StoredCorpus, count: int) -> list[StoredEntity]:
    rows = connection.read(
        f"MATCH (e:Entity) WHERE e.tl_part IN $parts WITH e {_BY_SIZE} LIMIT $count RETURN {_ENTITY}",
        parts=corpus.parts,
        count=count,
    )
    return [StoredEntity(**row) for row in rows]


def find_entity(
    connection: Connection, corpus: StoredCorpus, name: str, kind: str | None = None
) -> StoredEntity:
    """By its exact name, or else whatever the letter case and accents."""
    ours = "e.tl_part IN $parts AND ($kind IS NULL OR toLower(e.kind) = toLower($kind))"
    scope = {"parts": corpus.parts, "kind": kind}

    def matching(keys: list[str]) -> list[StoredEntity]:
        rows = connection.read(
            f"MATCH (e:Entity) WHERE e.tl_name IN $keys AND {ours} RETURN {_ENTITY} ORDER BY name",
            keys=keys,
            **scope,
        )
        return [StoredEntity(**row) for row in rows]

    found = matching([names.fold(name)])
    if not found:
        everyone = connection.read(
            f"MATCH (e:Entity) WHERE {ours} WITH e {_BY_SIZE} RETURN collect(e.name) AS names",
            **scope,
        )[0]["names"]
        wanted = names.loose(name)
        found = matching([names.fold(other) for other in everyone if names.loose(other) == wanted])
        if not found:
            near = names.nearest(name, everyone)
            hint = f"the nearest are {names.listing(near)}" if near else "`query entities` lists the largest"
            raise TopicLatticeError(f"Corpus {corpus.name!r} has no {kind or 'entity'} {name!r}: {hint}.")
    found = [entity for entity in found if entity.name == name] or found
    if len(found) > 1:
        options = ", ".join(f"{entity.kind} {entity.name!r}" for entity in found)
        raise TopicLatticeError(f"{name!r} is ambiguous: {options}. Type the exact name, or give --kind.")
    return found[0]
