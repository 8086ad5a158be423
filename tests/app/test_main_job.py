"""From a corpus to stored lattices, and what changes them afterwards."""

import numpy as np
import pytest
from generated import HABITS, papers
from snapshots import concepts_off_their_size, snapshot

from topiclattice import Context, TopicLatticeError
from topiclattice.analysis.fitting import fit_model

PAPERS = papers()
ABOUT = "MATCH (d:Document)-[r:ABOUT]->(t) RETURN d.id AS id, t.index AS topic, r.weight AS weight"


@pytest.fixture
def model(db):
    return db.run(PAPERS, "papers", topics=6)


def crosses(model, threshold):
    arrays = model.read()
    reaching = np.rint(arrays.weights * 10_000) >= round(threshold * 10_000)
    return {(arrays.ids[row], topic) for row, topic in np.argwhere(reaching).tolist()}


def test_a_run_stores_the_corpus_the_incidence_and_the_views(db, model):
    documents = db.cypher(
        "MATCH (d:Document) RETURN d.id AS id, d.title AS title, d.text AS abstract, d.year AS year"
    )
    assert sorted(map(tuple, documents.to_frame().to_numpy().tolist())) == sorted(
        PAPERS[documents.columns].itertuples(index=False, name=None)
    )
    assert {(row["id"], row["topic"]) for row in db.cypher(ABOUT)} == crosses(
        model, db.list()[0]["threshold"]
    )
    subjects = db.cypher("MATCH (v:View)-[:OF]->(s) RETURN v.kind AS kind, s.name AS name")
    entities = {("entity", name) for name in (*HABITS, "Venue A", "Venue B")}
    assert {tuple(row.values()) for row in subjects} == entities | {("corpus", "papers"), ("terms", "nmf")}
    concepts, wrong = concepts_off_their_size(db)
    assert concepts > 40 and not wrong
    assert not db.cypher("MATCH (n) WHERE coalesce(n.name, n.title) IS NULL RETURN n")


def test_planted_habits_come_out_as_motifs(model):
    for author, kind, size in (("Author Crown", "crown", 4), ("Author Triple", "contranominal", 3)):
        assert (kind, size) in [(m["type"], len(m["attributes"])) for m in model.view(author).rows("motifs")]


def test_running_again_changes_nothing(db, model):
    nodes = "MATCH (n) RETURN elementId(n) AS id, n ORDER BY id"
    before = db.cypher(nodes)
    db.run(PAPERS, "papers", topics=6)
    db.load_corpus(PAPERS, "papers")
    db.append(PAPERS)
    db.fit(topics=6)
    assert db.cypher(nodes) == before


def test_the_steps_one_by_one_give_the_graph_of_a_run(db, model):
    whole = snapshot(db)
    db.drop(corpus="papers")
    assert not snapshot(db)
    db.load_corpus(PAPERS, "papers")
    db.fit(topics=6).analyze()
    assert snapshot(db) == whole


def test_the_stored_model_is_the_fitted_one(model):
    stored, fitted = model.read(), fit_model((PAPERS["title"] + "\n" + PAPERS["abstract"]).tolist(), 6)
    assert (stored.vocabulary, stored.names, stored.ids) == (
        fitted.vocabulary,
        fitted.names,
        list(PAPERS["id"]),
    )
    for table in ("weights", "components", "idf", "coherence"):
        assert np.array_equal(getattr(stored, table), getattr(fitted, table))


def test_a_stored_view_equals_the_computed_one(model):
    for entity in (None, "Author Crown"):
        assert model.view(entity).to_dict() == model.view(entity, motifs="maximal").to_dict()
    assert model.terms().to_dict() == model.terms(top=10).to_dict()


def test_a_new_threshold_replaces_the_incidence_and_the_views_together(db, model):
    model.view("Author Rare", store=True, core=(1, 2))
    model.analyze(threshold=0.2, min_documents=100)
    assert {(row["id"], row["topic"]) for row in db.cypher(ABOUT)} == crosses(model, 0.2)
    views = db.cypher("MATCH (v:View {kind: 'entity'}) RETURN v.name AS name ORDER BY name")
    assert [view["name"] for view in views] == ["Author Rare", "Venue A", "Venue B"]
    assert model.view("Author Rare").to_dict()["parameters"]["core"] == [1, 2]
    assert model.view().to_dict()["parameters"]["threshold"] == 0.2
    assert not concepts_off_their_size(db)[1]
    assert snapshot(db) == snapshot(db, published=True)


def test_a_view_at_another_threshold_is_shown_but_not_stored(model):
    assert model.view(threshold=0.1).to_dict()["parameters"]["threshold"] == 0.1
    with pytest.raises(TopicLatticeError, match=r"analyze --threshold 0\.1"):
        model.view(threshold=0.1, store=True)


def test_trust_figures_are_stored_on_request(db, model):
    shown = model.view("Author Crown", resamples=40, store=True).to_dict()
    stored = db.cypher("MATCH (:View {name: 'Author Crown'})-[:HAS_MOTIF]->(m {type: 'crown'}) RETURN m")
    [crown] = [motif for motif in shown["motifs"] if motif["type"] == "crown"]
    assert [[row["m"][key] for key in ("recurrence", "holds_from", "holds_to")] for row in stored] == [
        [crown["recurrence"], *crown["holds"]]
    ]
    assert db.cypher("MATCH (s:Surprise) RETURN count(s) AS n")[0]["n"] == len(shown["surprises"])
    recurrence = [topic["recurrence"] for topic in model.topics(refits=2, store=True)]
    model.analyze(threshold=0.3)
    kept = db.cypher("MATCH (t:Topic) RETURN t.recurrence AS share ORDER BY t.index")
    assert [row["share"] for row in kept] == recurrence == [1.0] * 6


def test_a_renamed_topic_has_its_name_everywhere(db, model):
    old = model.topics()[0]["topic"]
    model.rename(0, "Kitchen")
    assert not db.cypher("MATCH (n) WHERE n.name CONTAINS $old RETURN n", {"old": old})
    assert db.cypher("MATCH (c:Concept) WHERE c.name CONTAINS 'Kitchen' RETURN c")
    assert "Kitchen" in model.view().to_dict()["attributes"] and model.read().named[0]
    with pytest.raises(TopicLatticeError, match="Another topic"):
        model.rename(1, "kitchen")


def test_entities_are_found_whatever_their_case_and_accents(model):
    for typed in ("áuthor ørsted", "AUTHOR ØRSTED", "author  orsted"):
        assert model.view(typed).title == "Áuthor Ørsted (author)"
    with pytest.raises(TopicLatticeError, match="nearest are 'Author Crown'"):
        model.view("Auther Crown")


def test_a_name_of_two_kinds_is_ambiguous(db):
    model = db.run(PAPERS.assign(venue="Author Crown"), topics=6)
    with pytest.raises(TopicLatticeError, match=r"ambiguous.*--kind"):
        model.view("author crown")
    assert model.view("author crown", kind="venue").to_dict()["total"] == len(PAPERS)


def test_replacing_is_never_implicit(db, model):
    before = snapshot(db)
    for other in (
        lambda **how: db.fit(topics=5, **how),
        lambda **how: db.run(PAPERS[:300], "papers", topics=4, **how),
    ):
        with pytest.raises(TopicLatticeError, match="--replace"):
            other()
        assert snapshot(db) == before
        other(replace=True)
        before = snapshot(db)
        assert before == snapshot(db, published=True)
    assert [(row["documents"], row["topics"]) for row in db.list()] == [(300, 4)]


def test_corpora_and_models_share_a_database(db, model):
    alone = snapshot(db)
    db.run(papers(200, seed=1), "other", topics=4)
    db.fit("second", "papers", topics=3).analyze()
    with pytest.raises(TopicLatticeError, match="--corpus"):
        db.model()
    with pytest.raises(TopicLatticeError, match="--model"):
        db.model(corpus="papers")
    assert db.model("second").corpus == "papers"
    db.drop(corpus="other")
    db.drop(model="second")
    assert snapshot(db) == alone


def test_a_cross_table_is_stored_with_its_whole_lattice(db, data):
    path = data / "contexts" / "livingbeings_en.cxt"
    model = db.load_context(path)
    assert concepts_off_their_size(db) == (19, 0)
    assert db.cypher("MATCH ()-[r:SUBCONCEPT_OF]->() RETURN count(r) AS covers") == [{"covers": 32}]
    assert model.view().rows() == model.view(motifs="none").rows() == Context.read(path).view().rows()


def test_a_corpus_with_no_dates_entities_or_titles(db, tmp_path):
    model = db.run(PAPERS[["abstract"]], topics=6, out=tmp_path)
    assert model.view().to_dict()["total"] == len(PAPERS) and (tmp_path / "report.html").stat().st_size
    with pytest.raises(TopicLatticeError, match="--date"):
        model.shares()


def test_one_topic_gives_a_flat_view_and_says_so(db):
    with pytest.warns(match="one topic"):
        model = db.run(PAPERS, topics=1)
    assert [concept["size"] for concept in model.view().rows()] == [len(PAPERS)]
