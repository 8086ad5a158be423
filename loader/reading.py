"""Files and DataFrames in; one corpus, and an account of every record, out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.corpora.entities import look_alikes, read_aliases, resolve_entities
from topiclattice.loader.corpora.fields import document_fields, entity_mentions
from topiclattice.loader.corpora.joining import join_corpora, join_records
from topiclattice.loader.corpora.roles import ReadOptions, assign_roles, missing_column, missing_text
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.formats.files import listed
from topiclattice.loader.formats.records import Source, read_records
from topiclattice.loader.texts import TextFile

__all__ = ["LoadReport", "ReadOptions", "join_corpora", "read_corpus"]


@dataclass(frozen=True)
class LoadReport:
    """Every record became a document or was joined to one. Documents without text or date are kept."""

    records: int
    duplicates: int
    without_text: int
    without_date: int
    entities: dict[str, int]  # by kind
    roles: list[str]  # a line for each file
    notes: list[str]

    def lines(self) -> list[str]:
        counts = (
            f"Records read: {self.records:,}; duplicates joined: {self.duplicates:,}; "
            f"documents: {self.records - self.duplicates:,} "
            f"({self.without_text:,} with no text, {self.without_date:,} with no date)."
        )
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.entities.items())
        return [
            *self.roles,
            counts,
            f"Entities: {kinds or 'none; name their columns with --entity'}.",
            *self.notes,
        ]


def read_corpus(sources: Sequence[Source], options: ReadOptions = ReadOptions()) -> tuple[Corpus, LoadReport]:  # noqa: B008
    """Read files, folders, zip archives and DataFrames as one corpus; see docs/inputs.md."""
    with TextFile() as texts:
        return _read([sources] if isinstance(sources, str | Path | pd.DataFrame) else sources, options, texts)


def _read(sources: Sequence[Source], options: ReadOptions, texts: TextFile) -> tuple[Corpus, LoadReport]:
    aliases = read_aliases(options.aliases, options.encoding) if options.aliases else {}
    tables, mentions, described, notes, count = [], [], [], [], 0
    absent: dict[tuple[str, str], list[TopicLatticeError]] = {}
    problem = TopicLatticeError("There is nothing to read; name a file or folder.")
    for records in read_records(sources, options.wanted(), options.encoding):
        roles = assign_roles(records, options)
        lacking = [missing_column(*entry, records) for entry in roles.absent if entry[0] != "entity"]
        if not records.count:
            problem = TopicLatticeError(f"{records.name} holds no records; export it again.")
        elif lacking or not (roles.texts or roles.title):
            problem = lacking[0] if lacking else missing_text(records)
            if not records.sheet:
                raise problem
        else:
            for entry in roles.absent:
                absent.setdefault(entry, []).append(missing_column(*entry, records))
            if not (roles.texts or options.text):
                notes.append(
                    f"{records.name} has only titles; if a column holds the text, name it with --text."
                )
            tables.append(document_fields(records, roles, date_was_named=bool(options.date)))
            texts.add(tables[-1]["text"])
            tables[-1]["text"] = ""
            mentions += entity_mentions(roles, count)
            described.append(f"{records.name}: {roles.describe()}.")
            notes += records.notes
            count += records.count
            continue
        notes.append(f"Skipped: {problem}")
    if not tables:
        raise problem
    del records, roles  # the raw columns
    for errors in absent.values():  # an entity column need not be in every file
        if len(errors) == len(tables):
            raise errors[0]
        notes += map(str, errors)

    entities, links, unused = resolve_entities(mentions, aliases)
    files = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    documents = pd.concat(tables, ignore_index=True).assign(text=texts.column())
    corpus, reused = join_records(Corpus(documents, entities, links), files)
    if unused:
        notes.append(f"Aliases that match no entity ({len(unused):,}): {listed(unused, 3)}.")
    if alike := look_alikes(corpus.entities):
        notes.append(
            f"Names that differ only in case, spaces or punctuation stay apart ({len(alike):,} such, "
            f"as {listed(max(alike, key=len), 3)}); --aliases joins them."
        )
    if reused:
        notes.append(
            f"Documents that got a new id, as a different one has theirs ({len(reused):,}): "
            f"{listed(reused, 3)}."
        )
    documents = corpus.documents
    return corpus, LoadReport(
        records=count,
        duplicates=count - len(documents),
        without_text=int((documents["text"] == "").sum()),
        without_date=int(documents["year"].isna().sum()),
        entities=dict(Counter(corpus.entities["kind"].tolist())),
        roles=described,
        notes=notes,
    )
