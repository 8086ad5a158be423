"""Concept lattices with their covers, beside pyfim's closed sets ordered by caspailleur."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import fim
import numpy as np
from bitarray import bitarray
from caspailleur.order import sort_intents_inclusion
from numpy.typing import NDArray

from benchmarks.harness import Row, measure, workloads
from topiclattice.analysis.context import Context
from topiclattice.analysis.lattice import Lattice, concept_lattice, unpack

Table = NDArray[np.bool_]
Closed = list[tuple[tuple[int, ...], int]]

# Where the peer cannot order the concepts, the covers of the usual inputs are known.
COVERS = {"many_topics": 1_050_589, "mushroom": 1_370_991, "contranominal": 2_359_296}


def ours(tables: list[Table]) -> list[Lattice]:
    names = [str(column) for column in range(tables[0].shape[1])]
    return [concept_lattice(Context(table, names)) for table in tables]


def peer_listing(table: Table) -> Closed:
    """Join equal rows with numpy and list the closed sets, but for the top and an empty bottom."""
    if table.shape[1] < 32:
        keys = table @ (1 << np.arange(table.shape[1], dtype=np.int32))
        keys, counts = np.unique(keys, return_counts=True)
        distinct = keys[:, np.newaxis] >> np.arange(table.shape[1]) & 1
    else:
        packed = np.packbits(table, axis=1)
        _, first, counts = np.unique(
            packed.view(f"V{packed.shape[1]}"), return_index=True, return_counts=True
        )
        distinct = table[first]
    items, ends = distinct.nonzero()[1].tolist(), distinct.sum(axis=1).cumsum().tolist()
    transactions = {
        tuple(items[start:end]): count
        for start, end, count in zip([0, *ends], ends, counts.tolist(), strict=False)
    }
    closed: Closed = fim.fpgrowth(transactions, target="c", supp=-1, zmin=0, report="a")
    return closed


def completed(table: Table, closed: Closed) -> dict[tuple[int, ...], int]:
    """Intent -> size, with the two concepts that pyfim omits."""
    sizes = {tuple(range(table.shape[1])): 0, tuple(np.flatnonzero(table.all(axis=0)).tolist()): len(table)}
    return sizes | {tuple(sorted(intent)): size for intent, size in closed}


def peer_lattices(tables: list[Table]) -> list[Any]:
    results = []
    for table in tables:
        sizes = completed(table, peer_listing(table))
        intents = sorted(sizes, key=len)
        bitsets = [bitarray(table.shape[1]) for _ in intents]
        for bitset, intent in zip(bitsets, intents, strict=True):
            bitset[list(intent)] = 1
        results.append((sizes, intents, sort_intents_inclusion(bitsets)))
    return results


def sizes_of(lattice: Lattice) -> dict[tuple[int, ...], int]:
    return dict(zip(unpack(lattice.intents), lattice.sizes.tolist(), strict=True))


def with_covers(job: str, tables: list[Table], target: float) -> Row:
    repeat = 3 if len(tables) > 1 else 7
    mine, peer = measure(partial(ours, tables), repeat), measure(partial(peer_lattices, tables), 3)
    for lattice, (sizes, intents, below) in zip(mine.result, peer.result, strict=True):
        assert sizes_of(lattice) == sizes
        found = unpack(lattice.intents)
        assert sorted((found[lower], found[upper]) for lower, upper in lattice.covers.tolist()) == sorted(
            (intents[lower], upper)
            for upper, lowers in zip(intents, below, strict=True)
            for lower in lowers.search(1)
        )
    return Row(f"Lattice, {job}", mine, peer, "pyfim + caspailleur", target, note=counts(mine.result))


def against_listing(job: str, table: Table, slower: float, covers: int | None) -> Row:
    mine, peer = measure(partial(ours, [table])), measure(partial(peer_listing, table))
    [lattice] = mine.result
    assert sizes_of(lattice) == completed(table, peer.result)
    assert covers in (None, len(lattice.covers))
    return Row(f"Lattice, {job}", mine, peer, "pyfim, no covers", 1 / slower, note=counts(mine.result))


def counts(lattices: list[Lattice]) -> str:
    return (
        f"{sum(map(len, lattices)):,} concepts, {sum(len(lattice.covers) for lattice in lattices):,} covers"
    )


def rows(seed: int | None) -> Iterator[Row]:
    inputs, seeded = workloads(), {} if seed is None else {"seed": seed}
    yield with_covers("350,000 x 22", [inputs.paper_sized(**seeded)], 4)
    yield with_covers("350,000 x 22 at 0.1", [inputs.paper_sized(0.1, **seeded)], 10)
    yield with_covers("2,000 entities", inputs.entities(**seeded), 10)
    yield against_listing(
        "100,000 x 200", inputs.many_topics(**seeded), 2, None if seeded else COVERS["many_topics"]
    )
    yield against_listing("mushroom", inputs.mushroom(), 3, COVERS["mushroom"])
    yield against_listing("contranominal 18", inputs.contranominal(), 2, COVERS["contranominal"])
