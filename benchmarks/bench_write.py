"""Writing the ACL graph, beside the plain driver with UNWIND and MERGE, each on a server of its own."""

import gc
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

from benchmarks.harness import ACL, Row, measure
from benchmarks.stored import scratch
from topiclattice import Database
from topiclattice.analysis.fitting import fit_model
from topiclattice.analysis.weights import choose_threshold
from topiclattice.jobs.analysing import Analysis, stage_computed
from topiclattice.loader.graph.corpora import stage_corpus
from topiclattice.loader.graph.models import Header, stage_model
from topiclattice.loader.progress import Progress
from topiclattice.loader.reading import read_corpus

BATCH = 10_000
Tables = dict[str, list[dict[str, Any]]]  # the rows of each statement


def as_dict_rows(database: Database) -> tuple[list[str], Tables]:
    """The stored graph's labels, and the statements that write it again. Making them is not timed."""
    connection, tables, nodes = database.workspace.connection, defaultdict(list), {}
    ours = "MATCH (n) WHERE n.tl_part IS NOT NULL"
    found = connection.read(f"{ours} RETURN elementId(n) AS id, labels(n)[0] AS label, properties(n) AS all")
    for key, row in enumerate(found):
        nodes[row["id"]] = row["label"], key
        statement = f"MERGE (n:{row['label']} {{key: row.key + $offset}}) SET n += row.all"
        tables[statement].append({"key": key, "all": row["all"]})
    columns = "elementId(n) AS a, type(r) AS type, properties(r) AS all, elementId(m) AS b"
    for row in connection.read(f"{ours} MATCH (n)-[r]->(m) RETURN {columns}"):
        (source, a), (target, b) = nodes[row["a"]], nodes[row["b"]]
        statement = (
            f"MATCH (a:{source} {{key: row.a + $offset}}) MATCH (b:{target} {{key: row.b + $offset}}) "
            f"MERGE (a)-[r:{row['type']}]->(b) SET r += row.all"
        )
        tables[statement].append({"a": a, "b": b, "all": row["all"]})
    return sorted({label for label, _ in nodes.values()}), tables


def census(database: Database) -> list[dict[str, Any]]:
    return database.cypher(
        "MATCH (n) WHERE n.tl_part IS NOT NULL RETURN labels(n)[0] AS kind, count(*) AS count ORDER BY kind "
        "UNION ALL MATCH ()-[r]->() RETURN type(r) AS kind, count(*) AS count ORDER BY kind"
    )


def rows(seed: int | None) -> Iterator[Row]:
    corpus = read_corpus([ACL])[0]
    model = fit_model(corpus.texts(), seed=seed or 0)
    analysis = Analysis(corpus, model, choose_threshold(model.weights), {}, {})
    views, copies = list(analysis.views(Progress())), count()

    def ours() -> None:
        with database.workspace.writing() as (write, _):
            nodes = stage_corpus(write, f"acl {next(copies)}", corpus)
            staged = stage_model(write, nodes, model, Header("nmf", analysis.threshold, {}, None))
            stage_computed(write, analysis, views, nodes, staged)

    def peer() -> None:
        offset = next(copies) * 10**9
        with database.workspace.connection.session() as session:
            for statement, table in tables.items():
                for start in range(0, len(table), BATCH):
                    batch = table[start : start + BATCH]
                    session.run(f"UNWIND $rows AS row {statement}", rows=batch, offset=offset).consume()

    # The JVM compiles its write path during the first two writes, so each side makes four.
    with scratch() as database:
        database.list()
        cold = measure(ours, repeat=1)
        labels, tables = as_dict_rows(database)
        gc.freeze()  # or each side would pay for walking the peer's rows
        warm, written = measure(ours), census(database)
    with scratch() as database:
        for label in labels:
            database.cypher(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.key IS UNIQUE", write=True)
        peer_cold, peer_warm = measure(peer, repeat=1), measure(peer)
        assert census(database) == written
    note = f"{sum(map(len, tables.values())):,} nodes and edges"
    yield Row("Writing the ACL graph", warm, peer_warm, "UNWIND + MERGE", 3, note=note)
    yield Row("The same, on a server just started", cold, peer_cold, "UNWIND + MERGE")
