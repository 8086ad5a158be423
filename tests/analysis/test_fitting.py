import itertools
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import stopwordsiso
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from themes import texts_on, themes_of

from topiclattice.analysis.batches import fit_batches
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.fitting import coherence, coherence_sweep, derive_weights, fit_model
from topiclattice.analysis.model_merging import merge_models
from topiclattice.analysis.terms import top_terms
from topiclattice.analysis.text import TextOptions
from topiclattice.analysis.weights import scaled_model

TEXTS = texts_on(["sea"], 60) + texts_on(["farm", "law"], 30)


def naive_npmi(words, texts):
    documents, scores = [set(text.split()) for text in texts], []
    for pair in itertools.combinations(words, 2):
        first, second, both = (
            np.mean([set(wanted) <= document for document in documents])
            for wanted in (pair[:1], pair[1:], pair)
        )
        scores.append(math.log(both / first / second) / -math.log(both) if both else -1)
    return np.mean(scores)


def test_planted_themes_are_found_largest_first():
    model = fit_model(TEXTS, 3)
    themes = themes_of(model)
    assert themes[0] == "sea"
    assert [themes[topic] for topic in model.weights.argmax(axis=1)] == ["sea"] * 60 + ["farm"] * 30 + [
        "law"
    ] * 30
    np.testing.assert_allclose(model.components.sum(axis=1), 1, atol=1e-6)
    np.testing.assert_allclose(model.weights.sum(axis=1), 1, atol=2e-4)


@pytest.mark.parametrize("options", [TextOptions(), TextOptions(bigrams=True, stop_words=["ship"])])
def test_derived_weights_equal_the_fits_whatever_the_other_texts(options):
    model = fit_model(TEXTS, 3, options=options)
    assert np.array_equal(derive_weights(model, TEXTS[::-7]), model.weights[::-7])
    assert derive_weights(model, []).shape == (0, 3)


def test_texts_without_words_have_no_topic():
    model = fit_model(["", " ", None, "of the 42", *TEXTS], 3)
    assert model.weights.any(axis=1).tolist() == [False] * 4 + [True] * len(TEXTS)


def test_coherence_equals_a_naive_version():
    model = fit_model(TEXTS, 3)
    expected = [naive_npmi([term for term, _ in top], TEXTS) for top in top_terms(model, 10)]
    assert model.coherence == pytest.approx(expected, abs=1e-6)
    assert coherence(replace(model, idf=None), TEXTS) == pytest.approx(expected, abs=1e-6)
    assert np.array_equal(coherence_sweep(TEXTS, [2, 3])[3], model.coherence)


def test_coherence_runs_from_never_to_always():
    model = scaled_model(
        None, [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]], ["the", "ship", "farm", "absent"], source="x"
    )
    assert coherence(model, ["the ships", "farm"]).tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    ("texts", "topics", "message"),
    [
        ([], 2, "no documents"),
        (["ship", "farm"], 3, "more than the 2 documents; lower --topics"),
        (["ship", "", ""], 2, "1 documents with usable words"),
        (["ship"] * 5, 2, "1 usable terms"),
        (["ship wave sail"] * 5, 2, "1 distinct topics"),
        (["", "the of"], 1, "no usable words"),
        (TEXTS, 0, "--topics"),
        ("one string", 1, "one string"),
        ([1, 2], 1, "not valid text"),
    ],
)
def test_what_cannot_be_fitted(texts, topics, message):
    with pytest.raises(TopicLatticeError, match=message):
        fit_model(texts, topics)


@pytest.fixture(scope="module")
def acl(data):
    papers = pd.read_csv(data / "acl.csv.gz", keep_default_na=False)
    texts = (papers["title"] + "\n" + papers["abstract"]).tolist()
    return texts, fit_model(texts, 22)


def test_no_acl_topic_is_made_of_function_words(acl):
    function_words = ENGLISH_STOP_WORDS | stopwordsiso.stopwords(["fr", "zh", "de"])
    for top in top_terms(acl[1], 10):
        assert sum(term in function_words for term, _ in top) <= 1, top  # the lists hold "system"


def test_four_shards_recover_the_acl_topics(acl):
    texts, whole = acl
    sharded = fit_batches(texts, 22, shards=4).merge.model
    assert max(merge_models([sharded, whole], "keep_first", 0.7).history[1]) < len(sharded.names)
