"""Which records are one document, and an id of its own for every document.

Records are the same by DOI or id, and across files also by title and year. But a shared key never joins
records whose contents show them to differ: files number their rows alike, and paragraphs share a title.
"""

import re
from collections import Counter, defaultdict
from functools import cached_property
from hashlib import blake2b

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topiclattice.loader.corpus import Corpus
from topiclattice.loader.formats.cells import words

_FRESH = r"~[0-9a-f]{16}(?:-\d+)?$"  # ends the id of a document whose own id was taken
_LONG = 20  # distinct words from which a text is too long to recur by chance


def content_ids(documents: pd.DataFrame, prefix: str = "doc-") -> list[str]:
    """Ids that depend on nothing but title, text and year. Exact repeats are numbered."""
    seen: Counter[str] = Counter()
    ids = []
    for content in zip(*(documents[name].tolist() for name in ("title", "text", "year")), strict=True):
        digest = blake2b("\0".join(map(str, content)).encode(), digest_size=8).hexdigest()
        seen[digest] += 1
        ids.append(prefix + digest + (f"-{seen[digest]}" if seen[digest] > 1 else ""))
    return ids


def with_distinct_ids(documents: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The first holder of an id keeps it. Also returns the ids that were met again."""
    again = documents["id"].duplicated().to_numpy()
    if not again.any():
        return documents, []
    ids, taken = documents["id"].tolist(), set(documents["id"])
    for row, ending in zip(np.flatnonzero(again), content_ids(documents[again], "~"), strict=True):
        stem, count = re.sub(_FRESH, "", ids[row]), 1
        while (fresh := stem + (ending if count == 1 else f"{ending[:17]}-{count}")) in taken:
            count += 1
        taken.add(fresh)
        ids[row] = fresh
    return documents.assign(id=pd.Series(ids, dtype=str)), documents["id"][again].tolist()


def first_records(records: Corpus, files: NDArray[np.intp], settled: int = 0) -> NDArray[np.intp]:
    """For each record, the first record of its document. The first `settled` are known to be distinct."""
    table = records.documents
    first = np.arange(len(table))
    keys = {"doi": table["doi"], "id": table["id"].str.replace(_FRESH, "", regex=True)}
    if files[0] != files[-1]:
        titled = zip(table["title"].tolist(), table["year"].fillna(0).tolist(), strict=True)
        keys["title"] = pd.Series(
            [f"{y} {t}" if y and (t := "".join(words(title))) else "" for title, y in titled]
        )
    shared = {name: ((key != "") & key.duplicated(keep=False)).to_numpy() for name, key in keys.items()}
    rows = np.flatnonzero(np.any(list(shared.values()), axis=0))
    if not len(rows):
        return first
    values = {name: key.iloc[rows].tolist() for name, key in keys.items()}
    judge = _Judge(records, rows, files)
    holders: defaultdict[tuple[str, str], dict[int, None]] = defaultdict(dict)
    copies: dict[tuple[str, ...], int] = {}
    for at, row in enumerate(rows.tolist()):
        own = [(name, values[name][at]) for name in keys if shared[name][row]]
        content = judge.content[row][:2]
        for key in own if row >= settled else ():
            # Among several documents with one key, only an exact copy can be told to be the same.
            other = copies.get((*key, *content), next(iter(holders[key])) if len(holders[key]) == 1 else None)
            if other is not None and judge.same(key[0], other, row):
                first[row] = other
                judge.absorb(other, row)
                break
        for key in own:
            holders[key][int(first[row])] = None
            copies.setdefault((*key, *content), int(first[row]))
    return first


class _Judge:
    """Compares a record with an earlier document that has one of its keys."""

    def __init__(self, records: Corpus, rows: NDArray[np.intp], files: NDArray[np.intp]) -> None:
        table = records.documents.iloc[rows].fillna({"year": 0})
        columns = (table[name].tolist() for name in ("title", "text", "year", "doi"))
        self.content = dict(zip(rows.tolist(), zip(*columns, strict=True), strict=True))
        self.records, self.files = records, files.copy()

    def absorb(self, document: int, row: int) -> None:
        pairs = zip(self.content[document], self.content[row], strict=True)
        self.content[document] = tuple(old or new for old, new in pairs)
        self.files[document] = self.files[row]

    def same(self, key: str, document: int, row: int) -> bool:
        titles, texts, years, dois = zip(self.content[document], self.content[row], strict=True)
        one_file = self.files[document] == self.files[row]
        if _conflict(dois) or (key == "title" and one_file):
            return False
        if key == "doi" and not one_file:
            return True
        other_title = titles[0] != titles[1] and _conflict(tuple("".join(words(title)) for title in titles))
        if not all(texts):
            return key == "doi" or not (other_title or (key == "title" and self._strangers(document, row)))
        if texts[0] == texts[1] and all(titles) and not other_title and not _conflict(years):
            return True
        a, b = (set(words(text)) for text in texts)
        fewer = min(len(a), len(b))
        overlap = len(a & b) / fewer if fewer else float(texts[0] == texts[1])
        if fewer >= _LONG and overlap >= 0.9:
            return True
        if other_title or _conflict(years):
            return False
        if one_file or not all(titles):
            return words(texts[0]) == words(texts[1]) and not self._strangers(document, row)
        return key == "id" or overlap >= 0.5

    def _strangers(self, first: int, second: int) -> bool:
        """Both have entities of some kind, and no word of their names is shared."""
        a, b = self._names(first), self._names(second)
        kinds = a.keys() & b.keys()
        return bool(kinds) and not any(a[kind] & b[kind] for kind in kinds)

    def _names(self, row: int) -> dict[str, set[str]]:
        entities, documents, labels = self._by_document
        names: defaultdict[str, set[str]] = defaultdict(set)
        for entity in entities[np.searchsorted(documents, row) : np.searchsorted(documents, row + 1)]:
            kind, name = labels[entity]
            names[kind] |= {word for word in words(name) if len(word) > 1} or {name}
        return names

    @cached_property
    def _by_document(self) -> tuple[NDArray[np.int32], NDArray[np.int64], list[list[str]]]:
        links = self.records.links[np.argsort(self.records.links[:, 1])]
        return (
            links[:, 0],
            links[:, 1].astype(np.int64),
            self.records.entities[["kind", "name"]].to_numpy().tolist(),
        )


def _conflict(pair: tuple[object, ...]) -> bool:
    return all(pair) and pair[0] != pair[1]
