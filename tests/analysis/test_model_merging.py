from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from themes import texts_on, themes_of

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.fitting import derive_weights, fit_model
from topiclattice.analysis.merge_methods import METHODS
from topiclattice.analysis.model_merging import Bridge, merge_models
from topiclattice.analysis.terms import term_context, top_terms
from topiclattice.analysis.weights import scaled_model


def model(components, vocabulary, weights=None, **more):
    return scaled_model(weights, components, vocabulary.split(), source="tables", **more)


@pytest.fixture
def pair():
    """They share the topic of ships, and the document y."""
    first = model([[1, 0], [0, 1]], "ship wheat", [[1, 0], [0.5, 0.5]], ids=["x", "y"], seen=3)
    second = model(
        [[1, 0, 0], [0, 0.2, 0.8]], "violin wave ship", [[0.9, 0.1], [1, 0]], ids=["y", "z"], seen=1
    )
    return first, second


def test_terms_are_aligned_and_models_weigh_as_their_documents(pair):
    merge = merge_models(pair)
    assert merge.history == [[0, 1], [2, 0]]
    assert merge.model.vocabulary == ["ship", "wheat", "violin", "wave"]
    np.testing.assert_allclose(merge.model.components[0], [0.95, 0, 0, 0.05], atol=1e-7)
    assert merge.similarities[0] == pytest.approx([0.95 / np.hypot(0.95, 0.05), 1])
    assert merge_models(pair, weights=[1, 1]).model.components[0, 0] == pytest.approx(0.9)


def test_a_document_in_two_models_counts_once(pair):
    merged = merge_models(pair).model
    assert (merged.ids, merged.seen) == (["x", "y", "z"], 3)
    np.testing.assert_allclose(merged.weights, [[1, 0, 0], [0.4, 0.375, 0.225], [0, 0, 1]], atol=1e-7)
    ordered = merge_models(pair, ids=["z", "other", "x", "y"]).model.weights
    assert np.array_equal(ordered[[2, 3, 0]], merged.weights)
    assert not ordered[1].any()


def test_a_bridge_is_reported_and_its_members_weights_add_up():
    split = model([[0.6, 0.4, 0], [0.6, 0, 0.4]], "ship wave sail", [[0.3, 0.7]])
    merge = merge_models([model([[1]], "ship"), split])
    assert merge.bridges == [Bridge(model=1, topics=[0, 1], topic=0)]
    assert merge.model.weights.tolist() == [[1]]
    assert merge_models([split, model([[1]], "ship")], "asymmetric_mean").bridges == []


def test_names_that_a_user_gave_survive(pair):
    first, second = pair
    second = replace(second, names=["Music", "Seafaring"], named=[True, True])
    merged = merge_models([first, second]).model
    assert (merged.names, merged.named) == (["Seafaring", "wheat", "Music"], [True, False, True])
    assert merge_models([first, second], "keep_first").model.names == ["ship", "wheat", "Music"]
    first = replace(first, names=["Ships", "Music"], named=[True, True])
    assert merge_models([first, second]).model.names == ["Ships + Seafaring", "Music", "Music (2)"]


def test_matching_on_embeddings_needs_no_common_term():
    english = model([[1, 0], [0, 1]], "ship wheat", embeddings=[[1, -1], [1, 1]])
    french = model([[1]], "navire", embeddings=[[3, -3]])
    merge = merge_models([english, french], match_on="embeddings")
    assert merge.history == [[0, 1], [0]]
    assert merge.model.embeddings.tolist() == [[2, -2], [1, 1]]
    assert top_terms(merge.model, 5)[0] == [("navire", 0.5), ("ship", 0.5)]


def test_inflections_of_fitted_models_are_one_term():
    singular, plural = fit_model(["ship wave", "ship"], 1), fit_model(["ships waves", "ships"] * 2, 1)
    assert merge_models([singular, replace(plural, weights=plural.weights[:0])]).model.vocabulary == [
        "ships",
        "waves",
    ]
    kept = merge_models([singular, plural], "keep_first", texts=["ships"] * 4).model
    assert (kept.vocabulary, kept.weights.tolist()) == (["ship", "wave"], [[1]] * 4)


def test_with_text_every_document_is_weighed_on_every_topic():
    old, new = texts_on(["sea", "farm"]), texts_on(["sea", "space"], seed=1)
    old[0] += " rocket orbit planet comet" * 3
    texts, ids = old + new, [str(number) for number in range(160)]
    models = [replace(fit_model(old, 2), ids=ids[:80]), replace(fit_model(new, 2), ids=ids[80:])]
    merged = merge_models(models, texts=texts, ids=ids).model
    space = themes_of(merged).index("space")
    assert sorted(themes_of(merged)) == ["farm", "sea", "space"]
    assert merged.weights[0, space] > 0.25
    assert np.array_equal(merged.weights, derive_weights(merged, texts))
    assert (merged.coherence > 0).all()
    assert merge_models(models).model.weights[0, space] == 0


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from(METHODS))
def test_a_model_merged_with_itself_keeps_its_contexts(seed, method):
    rng = np.random.default_rng(seed)
    components = rng.random((5, 40)) + 20 * np.eye(5, 40)
    original = model(components, " ".join(f"t{i}x" for i in range(40)), rng.dirichlet(np.full(5, 0.3), 50))
    merged = merge_models([original, original], method).model
    assert np.array_equal(merged.weights, original.weights)
    assert np.array_equal(term_context(merged).incidence, term_context(original).incidence)
    assert (merged.names, merged.seen) == (original.names, original.seen)


@pytest.mark.parametrize("method", METHODS)
def test_a_fitted_model_merged_with_itself_derives_the_same_weights(method):
    texts = texts_on(["sea", "farm", "law"])
    original = fit_model(texts, 3)
    merged = merge_models([original, original], method, texts=texts).model
    for table in ("components", "idf", "weights", "coherence"):
        assert np.array_equal(getattr(merged, table), getattr(original, table))


@pytest.mark.parametrize(
    ("changes", "arguments", "message"),
    [
        ({"vocabulary": ["a", "b", "c"]}, {}, "no term in common"),
        ({"vocabulary": ["ship"]}, {}, "tables of model 2 do not fit"),
        ({"vocabulary": [], "components": np.zeros((2, 0))}, {}, "Model 2 has no term weights"),
        ({"components": np.full((2, 3), np.nan)}, {}, "Model 2 has NaN"),
        ({"weights": np.full((2, 2), -1.0)}, {}, "negative"),
        ({"ids": None}, {}, "Only some"),
        ({"ids": ["y", "y"]}, {}, "distinct id"),
        ({}, {"ids": ["x", "y"]}, "'z' that is not among"),
        ({}, {"ids": ["x", "y", "z", "x"]}, "repeat 'x'"),
        ({}, {"ids": ["x", "y", "z"], "texts": ["ship"]}, "3 ids for 1 texts"),
        ({}, {"texts": ["ship"] * 3}, "give the ids"),
        ({}, {"weights": [1, -1]}, "negative"),
        ({}, {"method": "mean"}, "symmetric_mean, asymmetric_mean, keep_first"),
        ({}, {"match_threshold": 70}, "--match-threshold"),
        ({}, {"match_on": "embeddings"}, "Model 1 has no topic embeddings"),
    ],
)
def test_bad_input(pair, changes, arguments, message):
    with pytest.raises(TopicLatticeError, match=message):
        merge_models([pair[0], replace(pair[1], **changes)], **arguments)


def test_models_without_ids_must_have_the_same_documents():
    with pytest.raises(TopicLatticeError, match="different numbers of documents"):
        merge_models([model([[1]], "ship", [[1]]), model([[1]], "ship", [[1], [1]])])
