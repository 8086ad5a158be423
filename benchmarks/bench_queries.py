"""The Cypher library on the ACL graph: each query warm, and whole commands against a bare script."""

import json
import os
import re
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import Row, Timing, measure
from benchmarks.stored import acl
from topiclattice import Model, TopicLatticeError
from topiclattice.analysis.names import fold
from topiclattice.queries import library

LIMIT = 0.1
REPEAT = 10

# The peer sends one statement and prints its rows: no catalogue, no look-up of names, no table.
SCRIPT = """
import json, sys, neo4j
uri, password, statement, parameters = json.load(sys.stdin)
with neo4j.GraphDatabase.driver(uri, auth=("neo4j", password), notifications_min_severity="OFF") as driver:
    with driver.session(database="neo4j") as session:
        print(json.dumps(session.run(statement, parameters).data(), default=bytes.hex))
"""
STORED_VIEW = (
    "MATCH (:Entity {tl_name: $entity})<-[:OF]-(v)<-[:HAS_VIEW]-(:Model {name: $model}) "
    "RETURN v.tl_record AS record"
)


def _queries(*, of_entities: bool) -> list[library.Query]:
    queries = map(library.load, library.names())
    return [q for q in queries if any(p.type == "ENTITY" for p in q.parameters) == of_entities]


def _values(model: Model, query: library.Query, entity: str | None) -> dict[str, Any]:
    """What a query cannot do without: the subject's two commonest topics, and a type of motif."""
    view = model.view(entity).data
    by_size = sorted(zip(view.sizes, view.intents, strict=True), reverse=True)
    a, b = list(dict.fromkeys(view.columns[topic] for _, intent in by_size for topic in intent))[:2]
    topics = [a] if query.name.startswith("concept_") else [a, b]
    values = {"entity": entity, "topic": a, "topics": topics, "first": [a], "second": [b], "type": "nominal"}
    needed = (p.name for p in query.parameters if p.required or p.name in ("entity", "topics"))
    return {name: values[name] for name in needed}


def _parameters(model: Model, query: library.Query, values: dict[str, Any]) -> dict[str, Any]:
    return {"values": query.bind({"corpus": model.corpus, "model": model.name, **values})}


def _operators(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from _operators(child)


def _checked_plan(model: Model, query: library.Query, values: dict[str, Any]) -> str:
    """The entity must come from its index, and nothing but corpora and models from a scan."""
    with model.workspace.connection.session() as session:
        result = session.run("PROFILE " + query.statement, _parameters(model, query, values))
        operators = list(_operators(result.consume().profile))
    ran = [(o["operatorType"], o["args"].get("Details", "")) for o in operators if o["rows"]]
    assert any("IndexSeek" in kind and "Entity(tl_name)" in details for kind, details in ran), query.name
    scans = [details for kind, details in ran if "Scan" in kind]
    assert all(re.search(":(Corpus|Model|HAS_MODEL)", details) for details in scans), (query.name, scans)
    return f"index seek, {sum(o['dbHits'] for o in operators):,} db hits"


def _row(model: Model, query: library.Query, entity: str | None) -> Row:
    """Timed as `Model.query`, so with the look-up of the model and the names."""
    values = _values(model, query, entity)

    def ask() -> Any:
        try:
            return model.query(query.name, **values)
        except TopicLatticeError as refusal:
            return refusal

    row = Row(f"`{query.name}`" + (f", {entity}" if entity else ""), measure(ask, REPEAT))
    if isinstance(row.ours.result, TopicLatticeError):
        return replace(row, note=f"REFUSED. {row.ours.result}")
    note = f"{len(row.ours.result):,} rows"
    if entity is None:
        return replace(row, note=note)
    return replace(row, limit=LIMIT, note=f"{note}, {_checked_plan(model, query, values)}")


def entity_query_rows(model: Model, entity: str) -> Iterator[Row]:
    """A row for each query that takes an entity. It only reads, so store the view with resamples first."""
    for query in _queries(of_entities=True):
        yield _row(model, query, entity)


def _command_rows(model: Model, entity: str) -> Iterator[Row]:
    server = model.workspace.server
    environment = {key: value for key, value in os.environ.items() if not key.startswith("NEO4J_")}
    environment["TOPICLATTICE_HOME"] = str(server.folder.parent)

    def output(*command: str | Path, given: str = "") -> str:
        return subprocess.check_output(command, input=given, env=environment, text=True)

    ours = partial(output, Path(sys.executable).with_name("topiclattice"))
    scope = "--corpus", model.corpus, "--model", model.name
    lattice = library.load("entity_lattice")
    for arguments, statement, parameters in (
        (
            ("query", lattice.name, "-p", f"entity={entity}"),
            lattice.statement,
            _parameters(model, lattice, {"entity": entity}),
        ),
        (("view", entity), STORED_VIEW, {"entity": fold(entity), "model": model.name}),
    ):
        job = json.dumps([model.workspace.connection.uri, server.password(), statement, parameters])
        peer, as_json, as_table = _in_turn(
            partial(output, sys.executable, "-c", SCRIPT, given=job),
            *(partial(ours, *arguments, *scope, "--format", form) for form in ("json", "table")),
        )
        _check_equal(json.loads(as_json.result), json.loads(peer.result))
        for form, timing in (("JSON", as_json), ("a table", as_table)):
            yield Row(f"`{arguments[0]}` as {form}, whole process", timing, peer, "driver script", 1 / 1.3)


def _in_turn(*jobs: Callable[[], Any]) -> list[Timing]:
    """Each job's best time. They take turns, so that a busy spell of the machine slows all alike."""
    rounds = [[measure(job, 1) for job in jobs] for _ in range(REPEAT)]
    return [min(timings, key=lambda timing: timing.seconds) for timings in zip(*rounds, strict=True)]


def _check_equal(ours: Any, theirs: list[dict[str, Any]]) -> None:
    if "record" in theirs[0]:
        sizes = json.loads(zlib.decompress(bytes.fromhex(theirs[0]["record"])))["sizes"]
        assert [concept["size"] for concept in ours["concepts"]] == sizes
    else:
        assert ours == theirs


def rows(seed: int | None) -> Iterator[Row]:
    with acl() as model:
        authors = [row["entity"] for row in model.query("entities", kind="author", top=100)]
        author, other = authors[(seed or 0) % 100], authors[((seed or 0) + 1) % 100]
        venue = model.query("entities", kind="venue", top=1)[0]["entity"]
        if "BENCH_HOME" not in os.environ:  # a home that is kept is left as it is
            model.view(author, resamples=200, store=True)
        yield from entity_query_rows(model, author)
        slowest = max(entity_query_rows(model, venue), key=lambda row: row.ours.seconds)
        yield replace(slowest, job=f"Slowest for the largest venue: {slowest.job}")
        for query in _queries(of_entities=False):
            yield _row(model, query, None)
        yield from _command_rows(model, other)
