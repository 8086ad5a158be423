"""The library on merged models, on degenerate ones, and beside other data."""

import numpy as np
import pytest
from generated import THEMES, papers
from pytest import approx

from topiclattice import Context, TopicLatticeError, TopicLatticeWarning


def term_weights(model, vocabulary):
    arrays = model.read()
    weights = np.zeros((len(arrays.names), len(vocabulary)))
    weights[:, [vocabulary.index(term) for term in arrays.vocabulary]] = arrays.components
    return dict(zip(arrays.names, weights / np.linalg.norm(weights, axis=1, keepdims=True), strict=True))


def test_topic_lineage(db, intrude):
    db.load_corpus(papers(300, years=(2001, 2001)), "papers")
    db.fit("early", topics=6)
    db.append(papers(300, 1, (2002, 2002), 7, "q"), topics=7)
    db.fit("whole", topics=7)
    merged = db.merge(["early", "whole"], "both")
    intrude(db)

    # Each theme has words of its own, so a topic's origins are those that are named by them.
    rows = merged.query("topic_lineage")
    for name in merged.read().names:
        own = [row for row in rows if row["topic"] == name]
        [theme] = {theme_of(row[key]) for row in own for key in ("topic", "source_topic", "merged_into")}
        expected = [(1, 2001, 2002), (1, 2001, 2002), (2, 2002, 2002)] + [(2, 2001, 2001)] * (
            theme != "chess"
        )
        assert sorted((row["steps"], row["start"], row["end"]) for row in own) == sorted(expected)
        assert merged.query("topic_lineage", topic=name) == own
        assert {row["first_fitted"] for row in own} == {2001}

    updated = db.model("early").query("topic_lineage")
    assert {theme_of(row["topic"]): row["first_fitted"] for row in updated} == dict.fromkeys(THEMES, 2001) | {
        "chess": 2002
    }

    vocabulary = list(merged.read().vocabulary)
    weights = {name: term_weights(db.model(name), vocabulary) for name in ("early", "whole", "both")}
    for row in (row for row in rows if row["steps"] == 1):
        cosine = weights[row["source"]][row["source_topic"]] @ weights["both"][row["topic"]]
        assert row["similarity"] == approx(cosine, abs=1e-4)
    with pytest.raises(TopicLatticeError, match="not merged"):
        db.model("whole").query("topic_lineage")


def theme_of(name):
    [theme] = [theme for theme, words in THEMES.items() if set(name.split(" / ")) <= set(words.split())]
    return theme


def answers(model, questions):
    """Each query's rows, or its refusal."""
    found = {}
    for name, values in questions.items():
        try:
            found[name] = model.query(name, **values)
        except TopicLatticeError as error:
            assert "Neo4j says" not in str(error), name
            found[name] = str(error)
    return found


def test_one_topic_and_no_dates(db, least):
    with pytest.warns(TopicLatticeWarning, match="lattices are flat"):
        model = db.run(papers(100).drop(columns="year"), "papers", topics=1)
    found = answers(model, least("Author Crown"))
    assert [(row["topics"], row["size"]) for row in found["entity_lattice"]] == [(model.read().names, 20)]
    assert [(row["year"], row["documents"]) for row in found["combinations_by_year"]] == [(None, 20)]
    assert len(found["lattice_paths"]) == 1 and len(found["concept_documents"]) == 20
    assert not any(found[name] for name in ("motifs", "crowns", "crown_paths", "live_crowns", "live_cycles"))
    assert "need documents with dates" in found["view_periods"] == found["period_changes"]
    assert "no topic '1'" in found["meet_and_join"]


def test_an_empty_core(db, least):
    with pytest.warns(TopicLatticeWarning, match="holds none of the objects"):
        model = db.load_context(Context(np.eye(3, dtype=bool)), "apart", core=(2, 2))
    found = answers(model, least(None))
    assert [(row["objects"], row["total"]) for row in found["view_summary"]] == [(0, 3)]
    assert not any(
        found[name] for name in ("concept_documents", "lattice_paths", "motifs", "rules", "crowns")
    )
    assert "No concept of the view" in found["concept_neighbours"]
    assert "no terms" in found["shared_terms"]


def test_other_corpora_and_models_change_no_answer(db, least, intrude):
    model = db.run(papers(200), "papers", topics=6, resamples=5)
    before = [answers(model, least(entity)) for entity in ("Author Crown", None)]
    db.fit("second", topics=4).analyze()
    db.run(papers(200, seed=1), "others", topics=6)
    intrude(db)
    assert [answers(model, least(entity)) for entity in ("Author Crown", None)] == before
    assert [name for name, rows in before[0].items() if isinstance(rows, str)] == ["topic_lineage"]
