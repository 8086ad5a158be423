import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from themes import texts_on, themes_of

from topiclattice.analysis.batches import (
    fit_batches,
    shard_batches,
    update_model,
    year_batches,
)
from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.fitting import coherence, derive_weights, fit_model
from topiclattice.analysis.online import OnlineTopicModel
from topiclattice.analysis.terms import top_terms

YEARS = [texts_on(["sea", "farm"]), texts_on(["sea", "space"], 30, 1), texts_on(["law", "space"], 20, 2)]
TEXTS = [text for year in YEARS for text in year]
DATES = np.repeat([2000, 2001, 2002], list(map(len, YEARS)))


def shipped(value):
    return pickle.loads(pickle.dumps(value))


def test_a_topic_is_weighed_in_years_before_it_was_fitted():
    texts = [TEXTS[0] + " judge verdict jury" * 4, *TEXTS[1:], "rocket orbit", ""]
    fit = fit_batches(texts, 2, years=[*DATES, np.nan, 2001])
    model, law = fit.merge.model, themes_of(fit.merge.model).index("law")
    assert (fit.labels, fit.spans[0]) == (["2000", "2001", "2002"], (2000, 2000))
    assert themes_of(model)[2:] == ["space", "law"]
    assert [law in targets for targets in fit.merge.history] == [False, False, True]
    assert model.weights[0, law] > 0.25
    assert model.weights[-2].argmax() == 2
    assert not model.weights[-1].any()


@pytest.mark.parametrize(
    ("sizes", "labels"),
    [
        ({1: 10, 2: 10}, ["1", "2"]),
        ({1: 9, 2: 1, 5: 10}, ["1-2", "5"]),
        ({1: 10, 2: 10, 3: 4, 4: 5}, ["1", "2-4"]),
        ({1: 2, 2: 2}, ["1-2"]),
        ({1: 10, np.nan: 10}, ["1", "undated"]),
    ],
)
def test_thin_years_are_pooled(sizes, labels):
    years = np.repeat(list(sizes), list(sizes.values()))[::-1]
    batches = year_batches(years, np.ones(len(years), bool), 1)
    assert [batch.label for batch in batches] == labels
    assert sorted(np.concatenate([batch.rows for batch in batches])) == list(range(len(years)))


def test_shards_recover_the_whole_fit_and_their_steps_can_run_anywhere():
    local = fit_batches(TEXTS, 4, shards=3).merge.model
    assert sorted(themes_of(local)) == sorted(themes_of(fit_model(TEXTS, 4)))
    assert np.array_equal(local.coherence, coherence(local, TEXTS))

    def elsewhere(job, batches):
        return [shipped(shipped(job)(batch.texts(TEXTS))) for batch in batches]

    mapped = fit_batches(TEXTS, 4, shards=3, mapper=elsewhere).merge.model
    for table in ("components", "weights", "coherence"):
        assert np.array_equal(getattr(mapped, table), getattr(local, table))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "--per year or in --shards"),
        ({"shards": 2, "years": DATES}, "--per year or in --shards"),
        ({"shards": 0}, "raise --shards"),
        ({"shards": 100}, "lower --shards"),
        ({"shards": 2, "method": "first"}, "no merge method"),
        ({"years": [2000]}, "1 years for 180 texts"),
        ({"years": DATES * np.nan}, "--date"),
        ({"years": DATES, "texts": YEARS[0] + ["of the"] * 100}, "Fitting 2001: .* no usable words"),
    ],
)
def test_bad_batches(arguments, message):
    with pytest.raises(TopicLatticeError, match=message):
        fit_batches(**{"texts": TEXTS, "topics": 2, **arguments})


def test_shards_mix_a_periodic_corpus_and_hold_each_document_once():
    batches = shard_batches(400, 4, 2, seed=0)
    assert sorted(np.concatenate([batch.rows for batch in batches])) == list(range(400))
    assert all(len(batch.rows) == 100 and len(set(batch.rows % 4)) == 4 for batch in batches)


def test_under_keep_first_an_update_changes_no_old_topic():
    old = fit_model(YEARS[0], 2)
    old = replace(old, names=["Mine", old.names[1]], named=[True, False])
    update = update_model(old, YEARS[0], YEARS[1], method="keep_first")
    new, terms = update.merge.model, len(old.vocabulary)
    assert (update.parts[0], update.merge.history[0], new.seen) == (old, [0, 1], 140)
    assert (new.names[:2], new.named, new.vocabulary[:terms]) == (
        old.names,
        [True, False, False],
        old.vocabulary,
    )
    assert top_terms(new, 30)[:2] == top_terms(old, 30)
    assert themes_of(new)[2] == "space"
    assert np.array_equal(new.weights, derive_weights(new, YEARS[0] + YEARS[1]))
    untouched = new.weights[:80, 2] == 0
    assert untouched.sum() > 40
    np.testing.assert_allclose(new.weights[:80, :2][untouched], old.weights[untouched], atol=1.5e-4)


def test_too_few_new_documents_wait_for_the_next():
    old, new = fit_model(YEARS[0], 2), texts_on(["law", "music"], 10)
    with pytest.warns(TopicLatticeWarning, match="once there are 20"):
        waiting = update_model(old, YEARS[0], new[:12]).merge.model
    assert (waiting.names, len(waiting.weights)) == (old.names, 92)
    done = update_model(waiting, YEARS[0] + new[:12], new[12:]).merge.model
    assert (sorted(themes_of(done)[2:]), done.seen) == (["law", "music"], 100)
    assert "waiting" not in done.settings


def test_an_update_recognises_a_new_language():
    french = ["le navire est dans le port avec les marins et nous avons une ancre pour la tempête"] * 10
    new = update_model(fit_model(YEARS[0], 2), YEARS[0], french, topics=1).merge.model
    assert {term for term, _ in top_terms(new, 20)[2]} == {"navire", "port", "marins", "ancre", "tempête"}


def test_bad_updates():
    model = fit_model(YEARS[0], 2)
    with pytest.raises(TopicLatticeError, match="80 documents, but there are 60"):
        update_model(model, YEARS[1], YEARS[2])
    with pytest.raises(TopicLatticeError, match="mallet model cannot be updated"):
        update_model(replace(model, idf=None, source="mallet"), YEARS[0], YEARS[1])


def test_online_batches_give_the_topics_of_a_fit_by_year():
    online, vocabularies = OnlineTopicModel(2), []
    for texts in YEARS:
        vocabularies.append(online.partial_fit(iter(texts)).vocabulary_)
    assert vocabularies[0].items() < vocabularies[1].items() < vocabularies[2].items()
    whole = fit_batches(TEXTS, 2, years=DATES).merge
    assert online.history_ == whole.history
    np.testing.assert_allclose(online.components_, whole.model.components, atol=1e-7)
    np.testing.assert_allclose(online.transform(TEXTS), whole.model.weights, atol=0.01)
    assert len(online.fit(YEARS[0]).components_) == 2


def test_online_model_is_an_estimator():
    online = OnlineTopicModel(2, method="keep_first")
    with pytest.raises(NotFittedError):
        online.transform(TEXTS)
    labels = np.repeat([0, 1], 40)
    assert (
        make_pipeline(clone(online), LogisticRegression()).fit(YEARS[0], labels).score(YEARS[0], labels) == 1
    )
    before = online.fit(YEARS[0]).model_
    for bad in (["of the"], [], "one string"):
        with pytest.raises(TopicLatticeError):
            online.partial_fit(bad)
    assert online.model_ is before
    assert shipped(online).get_feature_names_out().tolist() == before.names
