"""From a compressed CSV file to documents, distinct authors and their links, beside pandas."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from xopen import xopen

from benchmarks.harness import ACL, Row, measure
from topiclattice.loader.reading import read_corpus

COPIES = 10


def read_table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def with_pandas(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table, and a row for each author of each document."""
    table = read_table(path)
    names = table["authors"].str.split("; ").explode().str.normalize("NFC")
    names = names[names != ""]
    return table, pd.DataFrame({"author": names.factorize()[0], "document": names.index}).drop_duplicates()


def write_copies(path: Path, seed: int) -> None:
    """ACL ten times over, each time in another order and with its own ids and authors."""
    table, random = read_table(ACL), np.random.default_rng(seed)
    with xopen(path, "wb", compresslevel=1) as file:
        for copy in range(COPIES):
            part = table.sample(frac=1, random_state=random)
            authors = part["authors"].str.replace(r"([^; ][^;]*)", rf"\1 {copy}", regex=True)
            part = part.assign(id=part["id"] + f"-{copy}", authors=authors)
            csv.write_csv(
                pa.Table.from_pandas(part, preserve_index=False),
                file,
                csv.WriteOptions(include_header=not copy),
            )


def compared(path: Path, repeat: int, limit: float) -> Row:
    ours, peer = measure(partial(read_corpus, [path]), repeat), measure(partial(with_pandas, path), repeat)
    (corpus, report), (table, links) = ours.result, peer.result
    assert corpus.documents["id"].tolist() == table["id"].tolist()
    assert report.entities["author"] == links["author"].nunique()
    assert (corpus.entities["kind"] == "author").to_numpy()[corpus.links[:, 0]].sum() == len(links)
    return Row(f"Read {len(table):,} documents", ours, peer, "pandas.read_csv + split", limit=limit)


def rows(seed: int | None) -> Iterator[Row]:
    yield (small := compared(ACL, repeat=3, limit=1.0))
    with tempfile.TemporaryDirectory() as folder:
        write_copies(path := Path(folder) / "copies.csv.gz", seed or 0)
        yield compared(path, repeat=1, limit=12 * small.ours.seconds)
