"""Merging stored models, fitting in batches, and adding documents."""

import numpy as np
import pandas as pd
import pytest
from generated import papers
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from snapshots import concepts_off_their_size, snapshot

from topiclattice import TopicLatticeError, TopicLatticeWarning

EARLY = papers(400, years=(2001, 2002))
LATE = papers(400, seed=1, years=(2003, 2003), themes=7, prefix="q")  # chess is new
BOTH = pd.concat([EARLY, LATE], ignore_index=True)
LINEAGE = """
MATCH (s:Model)-[:HAS_TOPIC]->(a)-[:MERGED_INTO]->(t)<-[:HAS_TOPIC]-(m:Model)
RETURN s.name AS source, m.name AS model, count(*) AS topics ORDER BY model, source
"""


def chess(model):
    [topic] = [topic for topic in model.topics() if "gambit" in topic["terms"][:8]]
    return topic


def lineage(db):
    return [tuple(row.values()) for row in db.cypher(LINEAGE)]


def imported(db, table, name, corpus=None):
    vectorizer = TfidfVectorizer()
    matrix = vectorizer.fit_transform(table["abstract"])
    fitted = NMF(6, init="nndsvda", random_state=0).fit(matrix)
    return db.load_model(fitted, name, corpus, matrix=matrix, vectorizer=vectorizer, ids=list(table["id"]))


def test_a_merge_is_a_full_model_and_leaves_its_sources(db):
    first = db.run(EARLY, topics=6)
    first.rename(0, "Mine")
    second = db.fit("second", topics=4, seed=1)
    before = first.read(), first.view().to_dict()
    merged = db.merge([first, "second"], "both")
    assert np.array_equal(first.read().weights, before[0].weights) and first.view().to_dict() == before[1]
    assert "Mine" in merged.read().names and np.allclose(merged.read().weights.sum(axis=1), 1, atol=1e-3)
    assert lineage(db) == [("nmf", "both", 6), ("second", "both", 4)]
    merged.analyze()
    assert not concepts_off_their_size(db)[1]
    whole = snapshot(db)
    db.merge([first, second], "both")
    assert snapshot(db) == whole


def test_a_model_merged_with_itself_changes_no_structure(db):
    db.run(EARLY, topics=6)
    changes = db.merge(["nmf", db.fit("twin", topics=6)], "both").changes("Author Crown")
    assert not changes.rows() and len(changes["concepts"]["stayed"]) == 9


def test_changes_tell_what_fused(db):
    db.load_corpus(EARLY)
    db.fit("fine", topics=6), db.fit("coarse", topics=3)
    merged = db.merge(["fine", "coarse"], "both", match_threshold=0.4)
    assert len(merged.topics()) < 6
    assert merged.changes(source="fine", core=(1, 1), min_support=0)["concepts"]["fused"]
    with pytest.raises(TopicLatticeError, match="no source 'other'"):
        merged.changes(source="other")


def test_lineage_outlives_a_dropped_source(db):
    db.load_corpus(EARLY)
    merged = db.merge([db.fit("a", topics=6), db.fit("b", topics=5)], "both")
    before = merged.lineage()
    db.model("b").analyze(threshold=0.11)
    db.drop(model="a")
    assert merged.lineage() == before and snapshot(db) == snapshot(db, published=True)
    assert merged.changes(source="b")["source"] == "b"
    with pytest.raises(TopicLatticeError, match="dropped"):
        merged.changes(source="a")


def test_models_of_overlapping_corpora_merge_on_their_union(db):
    db.run(BOTH[:500], "left", topics=6), db.run(BOTH[300:], "right", topics=7)
    merged = db.merge(["left/nmf", "right/nmf"], "both")
    arrays = merged.read()
    assert arrays.ids == list(BOTH["id"]) and arrays.weights.any(axis=1).all()
    assert {row["source"] for row in merged.lineage()} == {"left/nmf", "right/nmf"} and chess(merged)
    assert merged.view("Author Crown").to_dict()["total"] == BOTH["authors"].str.contains("Crown").sum()
    assert merged.changes()["concepts"]["stayed"]


def test_an_imported_model_merges_with_a_fitted_one(db):
    db.run(EARLY, topics=6)
    imported(db, EARLY.sample(frac=1, random_state=0), "theirs")
    merged = db.merge(["nmf", "theirs"], "both")
    assert len(merged.topics()) == 6
    assert np.allclose(merged.read().weights, db.model("nmf").read().weights, atol=0.1)


def test_a_model_with_no_corpus_gives_a_term_lattice_and_a_corpus_view(db, data, tmp_path):
    model = db.load_model(data / "exports" / "pyldavis_movie_reviews_input.json.gz", "movies")
    model.analyze()
    assert model.view().to_dict()["total"] == 2000 and len(model.terms().data.attributes) == 20
    assert not concepts_off_their_size(db)[1] and model.report(tmp_path).is_file()


def test_a_failed_merge_stores_nothing(db):
    db.run(EARLY, "left", topics=6)
    db.run(EARLY.assign(title="", abstract=EARLY["abstract"].str.replace(" ", "x ") + "x"), "right", topics=6)
    before = snapshot(db)
    with pytest.raises(TopicLatticeError, match="in common"):
        db.merge(["left/nmf", "right/nmf"], "both")
    with pytest.raises(TopicLatticeError, match="leaves its sources"):
        db.merge(["left/nmf", "left/nmf"], "nmf", replace=True)
    assert snapshot(db) == before


def test_a_yearly_fit_tells_when_a_topic_was_first_fitted(db):
    model = db.run(BOTH, topics=7, per="year")
    topic = chess(model)
    assert [row["start"] for row in model.lineage() if row["index"] == topic["index"]] == [2003]
    [seen] = [row for row in model.changes(source="2001")["topics"] if row["topic"] == topic["topic"]]
    assert (seen["first_fitted"], seen["first_year"], seen["last_year"]) == ("2003", 2003, 2003)
    shares = model.shares().to_frame()
    assert np.allclose(shares.groupby("year")["share"].sum(), 1)
    assert "<svg" in model.lineage().draw().svg()


def test_shards_are_kept_as_parts(db):
    assert len(db.run(BOTH, topics=7, shards=2).topics()) == 7
    assert lineage(db) == [("shard 1", "nmf", 7), ("shard 2", "nmf", 7)]


def test_a_batch_updates_the_model_and_its_views(db):
    model = db.run(EARLY, topics=6)
    model.rename(2, "Mine")
    model.view("Author Rare", store=True)
    old, threshold = model.topics(), db.list()[0]["threshold"]
    db.append(pd.concat([EARLY[-50:], LATE]), merge="keep_first", topics=7)
    same = ("index", "topic", "terms")
    assert model.topics().to_frame()[list(same)][:6].equals(old.to_frame()[list(same)])
    assert chess(model)["index"] == 6
    assert [(row["documents"], row["threshold"], row["stale"]) for row in db.list()] == [
        (800, threshold, False)
    ]
    assert model.view("Author Rare").to_dict()["total"] == 20 and not concepts_off_their_size(db)[1]
    appeared = model.changes(core=(1, 1), min_support=0)["concepts"]["appeared"]
    assert [chess(model)["topic"]] in [change["after"]["intent"] for change in appeared]
    assert snapshot(db) == snapshot(db, published=True)


def test_lineage_runs_through_every_update(db):
    model = db.run(EARLY, topics=6, per="year")
    both = db.merge([model, db.fit("whole", topics=6)], "both")
    db.append(LATE[:200]), db.append(LATE[200:])
    assert {row["source"] for row in model.lineage()} == {"2001", "2002", "batch 2", "batch 3"}
    before = both.lineage()
    assert {row["source"] for row in before} == {"2001", "2002", "whole version 1", "batch 2", "batch 3"}
    db.drop(model="nmf")
    assert {row["source"] for row in both.lineage()} >= {"nmf version 1", "whole version 1"}
    assert snapshot(db) == snapshot(db, published=True)


def test_a_few_documents_are_weighed_on_the_old_topics(db):
    model = db.run(EARLY, topics=6)
    with pytest.warns(TopicLatticeWarning, match="too few"):
        db.append(LATE[:4])
    assert model.read().weights.shape == (404, 6) and model.view().to_dict()["total"] == 404


def test_an_imported_model_is_marked_once_documents_are_added(db):
    db.load_corpus(EARLY)
    model = imported(db, EARLY, "theirs")
    model.analyze()
    db.append(LATE)
    assert db.list()[0]["stale"] and db.cypher("MATCH (v:View) RETURN DISTINCT v.stale AS s") == [{"s": True}]
    with pytest.warns(TopicLatticeWarning, match="no weights for the 400"):
        assert model.view("Author Crown", core=(1, 1)).to_dict()["total"] == 80
