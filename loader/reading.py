"""Files and DataFrames in, one corpus out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from topiclattice.loader.corpus import Corpus


@dataclass(frozen=True)
class ReadOptions:
    text: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    date: str | None = None
    id: str | None = None
    title: str | None = None
    aliases: Path | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class LoadReport:
    records: int

    def lines(self) -> list[str]:
        return [f"Read {self.records:,} records."]


def read_corpus(
    sources: Sequence[str | Path | pd.DataFrame],
    options: ReadOptions = ReadOptions(),  # noqa: B008
) -> tuple[Corpus, LoadReport]:
    table = pd.concat([_table(source) for source in sources], ignore_index=True)
    blank = pd.Series("", index=table.index, dtype=str)
    documents = pd.DataFrame(
        {
            "id": table.get(options.id or "id", table.index.to_series()).astype(str),
            "title": table.get(options.title or "title", blank),
            "text": table[next(c for c in (*options.text, "abstract", "text") if c in table)],
            "year": table.get(options.date or "year", blank)
            .astype(str)
            .str.extract(r"(\d{4})")[0]
            .astype("Int32"),
        }
    )
    kinds = {"authors": "author", "journal": "venue"}
    names = pd.concat(
        pd.DataFrame({"kind": kinds.get(c, c), "name": table[c].str.split(";").explode().str.strip()})
        for c in options.entities or [c for c in ("authors", "author", "venue", "journal") if c in table]
    ).query("name != ''")
    groups = names.groupby(["kind", "name"])
    links = np.unique(np.column_stack([groups.ngroup(), names.index]), axis=0).astype(np.int32)
    return Corpus(documents, groups.size().index.to_frame(index=False), links), LoadReport(len(table))


def _table(source: str | Path | pd.DataFrame) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if ".jsonl" in Path(source).suffixes:
        return pd.read_json(source, lines=True, dtype=False, convert_dates=False).fillna("")
    return pd.read_csv(source, dtype=str, keep_default_na=False)
