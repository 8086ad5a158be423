"""From the names that records mention to entities: one per identifier, else one per name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.cells import WITH_ID, column_key, tidy
from topiclattice.loader.formats.files import file_at, shown
from topiclattice.loader.formats.tables import read_table

# What databases write where they have no value.
PLACEHOLDER = r"^\[(?:No [a-z ]+ (?:available|found)|Anonymous)\]$"
_ALIAS_COLUMNS = {
    "alias": ("alias", "variant", "spelling", "from", "old", "label"),
    "name": ("name", "canonical", "preferred", "to", "new", "replaceby"),
    "kind": ("kind",),
}

Aliases = dict[tuple[str, str], str]  # (kind or "", alias) -> name


@dataclass(frozen=True)
class Mentions:
    """The names of one kind in one file: a list for each record, from record number `first` on."""

    kind: str
    first: int
    names: pa.LargeListArray


def scheme(key: str) -> str:
    """Identifiers of one scheme tell people apart; a Scopus id beside an ORCID does not."""
    return re.sub(r"\d+X?", "", key)


def differ(keys: Iterable[str]) -> bool:
    distinct = set(keys)
    return len(set(map(scheme, distinct))) < len(distinct)


def distinct_links(entities: NDArray[np.integer], documents: NDArray[np.integer]) -> NDArray[np.int32]:
    pairs = np.sort(entities.astype(np.int64) << 32 | documents)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return np.column_stack([pairs >> 32, pairs & 0xFFFFFFFF]).astype(np.int32)


def resolve_entities(
    mentions: list[Mentions], aliases: Aliases
) -> tuple[pd.DataFrame, NDArray[np.int32], list[str]]:
    """Entities sorted by kind and name, their links to records, and the aliases that matched nothing."""
    table: dict[str, list[str]] = {"kind": [], "name": [], "key": []}
    rows, records = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    unused = set(aliases)
    for kind in sorted({each.kind for each in mentions}):
        parts = [each for each in mentions if each.kind == kind]
        mentioned = pa.concat_arrays([each.names.flatten() for each in parts])
        coded = pc.utf8_trim(mentioned, " ").dictionary_encode()
        codes = coded.indices.to_numpy()
        spellings, names, keys = _identify(coded.dictionary.to_pylist(), np.bincount(codes))
        if aliases:
            names, keys = _renamed(kind, spellings, names, keys, aliases, unused)
        named = pa.array(names, pa.large_string())
        distinct = named.filter(pc.not_equal(named, "")).unique().sort()
        row = pc.index_in(named, distinct).fill_null(-1).to_numpy()[codes]
        record = np.concatenate(
            [pc.list_parent_indices(each.names).to_numpy() + each.first for each in parts]
        )
        rows.append(row[row >= 0] + len(table["name"]))
        records.append(record[row >= 0])
        table["kind"] += [kind] * len(distinct)
        table["name"] += (added := distinct.to_pylist())
        table["key"] += [" ".join(sorted(keys[name])) if name in keys else "" for name in added]
    links = distinct_links(np.concatenate(rows), np.concatenate(records))
    return pd.DataFrame(table, dtype=str), links, sorted(alias for _, alias in unused)


def look_alikes(entities: pd.DataFrame) -> list[list[str]]:
    """Sets of names that differ only in case, character width, spaces and punctuation."""
    names = pa.array(entities["name"], pa.large_string())
    keys = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(names, "NFKC")), r"[\pP ]+", "")
    keyed = entities.assign(key=keys.to_pandas())
    alike: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for kind, key, name in keyed.loc[
        keyed.duplicated(["kind", "key"], keep=False), ["kind", "key", "name"]
    ].to_numpy():
        alike[kind, key].append(name)
    return list(alike.values())


def _identify(
    mentioned: list[str], counts: NDArray[np.intp]
) -> tuple[list[str], list[str], dict[str, set[str]]]:
    """Each mention's spelling and the name of its entity, and the identifiers behind each name."""
    spellings, keyed = [], {}
    for at, mention in enumerate(mentioned):
        name, _, key = mention.partition(WITH_ID)
        name = tidy(name)
        spellings.append("" if name[:1] == "[" and re.match(PLACEHOLDER, name) else name)
        if key and spellings[-1] and (key := "".join(tidy(key).rpartition("/")[2].split())):
            keyed[at] = key
    if not keyed:
        return spellings, spellings, {}
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for at, key in keyed.items():
        uses[key][spellings[at]] += int(counts[at])
    usual = {key: max(seen, key=lambda name: (seen[name], len(name), name)) for key, seen in uses.items()}
    bearers = defaultdict(set)
    for key, name in usual.items():
        bearers[name].add(key)
    shared = {name for name, keys in bearers.items() if differ(keys)}
    final = {key: f"{name} ({key})" if name in shared else name for key, name in usual.items()}
    # A name without an identifier belongs to the one entity that was ever spelt so.
    meanings, keys = defaultdict(set), defaultdict(set)
    for at, key in keyed.items():
        meanings[spellings[at]].add(final[key])
        keys[final[key]].add(key)
    only = {spelling: min(meant) for spelling, meant in meanings.items() if len(meant) == 1}
    names = [final[keyed[at]] if at in keyed else only.get(name, name) for at, name in enumerate(spellings)]
    return spellings, names, keys


def _renamed(
    kind: str,
    spellings: list[str],
    names: list[str],
    keys: dict[str, set[str]],
    aliases: Aliases,
    unused: set[tuple[str, str]],
) -> tuple[list[str], dict[str, set[str]]]:
    def target(name: str) -> str:
        seen = {name}
        while entry := next((e for e in ((kind, name), ("", name)) if e in aliases), None):
            unused.discard(entry)
            if (name := aliases[entry]) in seen:
                raise TopicLatticeError(
                    f"The aliases of {shown(name)} run in a circle; give --aliases one name for it."
                )
            seen.add(name)
        return name

    entities = set(names)
    new = {name: target(name) for name in entities}
    for spelling, name in zip(spellings, names, strict=True):
        # An alias may name any spelling of an identified entity, but never joins its homonyms.
        if (
            spelling not in entities
            and new[name] == name
            and not name.endswith(")")
            and target(spelling) != spelling
        ):
            new[name] = target(spelling)
    joined: defaultdict[str, set[str]] = defaultdict(set)
    for name, identifiers in keys.items():
        joined[new[name]] |= identifiers
    return [new[name] for name in names], joined


def read_aliases(path: Path, encoding: str | None) -> Aliases:
    """A table of `alias` and `name`, and optionally `kind`; without a header, in that order."""
    table = read_table(file_at(path, encoding), [key for keys in _ALIAS_COLUMNS.values() for key in keys])
    header = [column_key(name) for name in table.header]
    at = {
        role: header.index(key)
        for role, keys in _ALIAS_COLUMNS.items()
        for key in keys[::-1]
        if key in header
    }
    rows = [table.fit(row, len(header)) for row in table.rows]
    if not {"alias", "name"} <= at.keys():
        if at or len(list(filter(None, header))) != 2:
            raise TopicLatticeError(
                f"{table.name} must have the columns alias and name to serve as --aliases."
            )
        at, rows = {"alias": 0, "name": 1}, [table.header, *rows]
    aliases: Aliases = {}
    for cells in rows:
        alias, name = tidy(cells[at["alias"]]), tidy(cells[at["name"]])
        kind = tidy(cells[at["kind"]]) if "kind" in at else ""
        if not alias or not name:
            raise TopicLatticeError(
                f"{table.name}: the row of {shown(alias or name)} needs an alias and a name."
            )
        if alias != name and aliases.setdefault((kind, alias), name) != name:
            raise TopicLatticeError(f"{table.name} gives {shown(alias)} two names; keep one.")
    return aliases
