"""A database that others use too, and moving a corpus to another."""

import json
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from generated import papers
from snapshots import snapshot

from topiclattice import TopicLatticeError, connect
from topiclattice.loader.graph import schema

PAPERS = papers()
FOREIGN = """
CREATE (c:Corpus {name: 'papers'})-[:HAS_MODEL]->(m:Model {name: 'nmf'})
  -[:HAS_TOPIC]->(t:Topic {index: 0, name: 'x'})
CREATE (e:Entity {corpus: 'papers', kind: 'author', name: 'Author Crown'})
CREATE (e)-[:HAS_DOCUMENT]->(:Document {corpus: 'papers', id: 'p0', position: 0})-[:ABOUT {weight: 1}]->(t)
CREATE (:Document {corpus: 'papers', id: 'p0'}), (:Term {text: 'orbit'})-[:DESCRIBES]->(t)
CREATE (m)-[:HAS_VIEW]->(v:View {kind: 'entity'})-[:OF]->(e), (v)-[:HAS_CONCEPT]->(:Concept {size: 1})
"""


def everything(db):
    """Several models with lineage, a user's name for a topic, an added batch and trust figures."""
    model = db.run(PAPERS, "papers", topics=6, shards=2)
    model.rename(0, "Mine")
    db.merge([model, db.fit("other", topics=5)], "both").analyze(threshold=0.2)
    db.append(papers(100, seed=2, prefix="q"))
    model.view("Author Rare", resamples=10, store=True)
    model.terms(zoom=0, store=True)
    return model


def test_other_peoples_nodes_survive_every_command_and_are_never_counted(db, tmp_path):
    db.cypher(FOREIGN, write=True)
    theirs = snapshot(db)
    assert not db.list()
    model = everything(db)
    assert {row["documents"] for row in db.list()} == {500}
    assert model.view("Author Crown", core=(1, 1)).to_dict()["total"] == 100
    db.export(tmp_path / "papers.zip")
    db.import_(tmp_path / "papers.zip", replace=True)
    db.run(PAPERS, "papers", topics=4, replace=True)
    db.drop(model="nmf")
    db.drop(corpus="papers")
    assert snapshot(db) == theirs
    db.cypher(FOREIGN, write=True)  # no constraint of ours forbids their duplicates


def test_a_newer_format_is_refused_by_name(db):
    db.load_corpus(PAPERS)
    db.cypher("MATCH (g:TopicLattice) SET g.format = g.format + 1", write=True)
    before = snapshot(db)
    for job in (db.list, lambda: db.query("topics"), db.fit, lambda: db.drop(corpus="corpus")):
        with pytest.raises(TopicLatticeError, match=f"format {schema.FORMAT + 1}"):
            job()
    assert snapshot(db) == before


def test_export_and_import_move_a_corpus_whole(db, tmp_path):
    path, changes = tmp_path / "papers.zip", everything(db).changes()
    whole = snapshot(db)
    db.run(papers(100, seed=3), "unrelated", topics=3)
    db.export(path, "papers")
    for refused in (lambda: db.export(path, "papers"), lambda: db.import_(path)):
        with pytest.raises(TopicLatticeError, match="--replace"):
            refused()
    db.cypher("MATCH (n) DETACH DELETE n", write=True)
    db.import_(path)
    assert snapshot(db) == whole and db.model("nmf").changes() == changes
    db.import_(path, "copy")
    assert (
        db.model("nmf", "copy").view("Author Rare").rows()
        == db.model("nmf", "papers").view("Author Rare").rows()
    )
    db.drop(corpus="copy")
    assert snapshot(db) == whole


def test_a_damaged_or_newer_export_stores_nothing(db, tmp_path):
    db.run(PAPERS, topics=6)
    db.export(tmp_path / "good.zip")
    before = snapshot(db)
    with zipfile.ZipFile(tmp_path / "good.zip") as good:
        members = {name: good.read(name) for name in good.namelist()}
    manifest = json.loads(members["manifest.json"])
    last = f"{len(manifest['pages']) - 1}.json"
    for changed, cause in (
        ({"manifest.json": json.dumps(manifest | {"format": 99})}, "format 99"),
        ({"manifest.json": json.dumps(manifest | {"pages": ["X) DETACH DELETE (n"]})}, "damaged"),
        ({last: "{"}, "damaged"),
        ({last: json.dumps(json.loads(members[last]) | {"source": [0]})}, "damaged"),
    ):
        with zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
            for name, content in (members | changed).items():
                bad.writestr(name, content)
        with pytest.raises(TopicLatticeError, match=cause):
            db.import_(tmp_path / "bad.zip", replace=True)
        assert snapshot(db) == before


def test_writers_queue(db, home):
    start = threading.Barrier(3)

    def run(name):
        with connect(home=home, progress=False) as own:
            start.wait()
            own.run(PAPERS, name, topics=6)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run, ["same", "same", "other"]))
    together = snapshot(db)
    db.drop(corpus="same"), db.drop(corpus="other")
    db.run(PAPERS, "same", topics=6), db.run(PAPERS, "other", topics=6)
    assert together == snapshot(db)


def test_a_routing_address_reads_and_writes(db, command, monkeypatch):
    server = db.workspace.server
    uri = f"neo4j://localhost:{server.running().bolt}"
    with connect(uri, password=server.password(), progress=False) as routed:
        shown = routed.run(PAPERS, topics=6).view().to_dict()
    assert shown == db.model().view().to_dict()
    monkeypatch.setenv("NEO4J_URI", uri)
    monkeypatch.setenv("NEO4J_PASSWORD", server.password())
    assert command("view", "--format", "json").json() == shown
