"""Joining duplicate records into documents, and a new batch to a stored corpus."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topiclattice.loader.corpora.duplicates import first_records, with_distinct_ids
from topiclattice.loader.corpora.entities import differ, distinct_links
from topiclattice.loader.corpus import Corpus
from topiclattice.loader.texts import PAGE, on_disk


def join_records(records: Corpus, files: NDArray[np.intp]) -> tuple[Corpus, list[str]]:
    """One document for each set of duplicates, and the ids that different documents shared.

    A document takes each field, and each kind of entity, from the first of its records that has it:
    two databases spell the same authors differently, and both spellings would count the paper.
    """
    first = first_records(records, files)
    documents, links = records.documents, records.links
    kept = first == np.arange(len(first))
    if not kept.all():
        texts, empty = documents["text"], documents.eq("").fillna(False).astype(bool)
        documents = documents.assign(text=documents.index).mask(empty).groupby(first).first()
        rows = documents["text"].fillna(documents.index.to_series()).to_numpy(np.intp)
        documents = documents.fillna(dict.fromkeys(["title", "doi"], "")).reset_index(drop=True)
        documents["text"] = on_disk(texts.take(rows[at : at + PAGE]) for at in range(0, len(rows), PAGE))
        kinds = pd.factorize(records.entities["kind"])[0][links[:, 0]]
        giver = pd.Series(links[:, 1]).groupby([first[links[:, 1]], kinds]).transform("min").to_numpy()
        links = links[links[:, 1] == giver]
        links = np.column_stack([links[:, 0], (np.cumsum(kept) - 1)[first[links[:, 1]]]])
    documents, reused = with_distinct_ids(documents)
    return _corpus(documents, records.entities, links), reused


def join_corpora(stored: Corpus, new: Corpus) -> Corpus:
    """`stored`, unchanged, followed by the documents and entities of `new` that it lacks."""
    return join_with_rows(stored, new)[0]


def join_with_rows(stored: Corpus, new: Corpus) -> tuple[Corpus, NDArray[np.intp]]:
    """Like `join_corpora`, with the row that each document of `new` has in the result."""
    count = len(stored.documents)
    documents = _stacked(stored.documents, new.documents, "doi")
    if documents.empty:
        return stored, np.empty(0, np.intp)
    entities = _stacked(stored.entities, new.entities, "key")
    rows, entities = _match_entities(entities, len(stored.entities))
    links = np.vstack([stored.links, np.column_stack([rows[new.links[:, 0]], new.links[:, 1] + count])])
    files = (np.arange(len(documents)) >= count).astype(np.intp)
    first = first_records(Corpus(documents, entities, links), files, settled=count)
    kept = (first >= count) | (files == 0)  # the batch's own documents are distinct already
    links = links[kept[links[:, 1]]]
    places = np.where(kept, np.cumsum(kept) - 1, first)
    links[:, 1] = places[links[:, 1]]
    documents, _ = with_distinct_ids(documents[kept].reset_index(drop=True))
    return _corpus(documents, entities, links, settled=len(stored.entities)), places[count:]


def _stacked(stored: pd.DataFrame, new: pd.DataFrame, optional: str) -> pd.DataFrame:
    return pd.concat(
        [t if optional in t else t.assign(**{optional: ""}) for t in (stored, new)], ignore_index=True
    )


def _match_entities(entities: pd.DataFrame, stored: int) -> tuple[NDArray[np.intp], pd.DataFrame]:
    """The row that each new entity gets, and the table with new homonyms of stored names told apart."""
    kinds, names = entities["kind"].tolist(), entities["name"].tolist()
    keys = [key.split() for key in entities["key"].tolist()]
    by_name = {(kinds[row], names[row]): row for row in range(stored)}
    by_key = {(kinds[row], key): row for row in range(stored) for key in keys[row]}
    rows = []
    for row in range(stored, len(entities)):
        kind = kinds[row]
        match = next((by_key[kind, key] for key in keys[row] if (kind, key) in by_key), None)
        if match is None:
            namesake = by_name.get((kind, names[row]))
            if namesake is not None and keys[row] and keys[namesake] and differ(keys[row] + keys[namesake]):
                names[row] += f" ({keys[row][0]})"
            match = by_name.setdefault((kind, names[row]), row)
        rows.append(match)
    return np.array(rows, np.intp), entities.assign(name=pd.Series(names, dtype=str))


def _corpus(
    documents: pd.DataFrame, entities: pd.DataFrame, links: NDArray[np.integer], settled: int = 0
) -> Corpus:
    """Without the entities that lost their documents, or an optional column that holds nothing."""
    used = np.arange(len(entities)) < settled
    used[links[:, 0]] = True
    entities = entities[used].reset_index(drop=True)
    return Corpus(
        documents if (documents["doi"] != "").any() else documents.drop(columns="doi"),
        entities if (entities["key"] != "").any() else entities.drop(columns="key"),
        distinct_links((np.cumsum(used) - 1)[links[:, 0]], links[:, 1]),
    )
