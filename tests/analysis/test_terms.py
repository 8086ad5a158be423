import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.inflections import inflection_keys
from topiclattice.analysis.terms import term_context, top_terms
from topiclattice.analysis.weights import choose_threshold, incidence, scaled_model


def model(components, vocabulary, **more):
    return scaled_model(None, components, vocabulary.split(","), source="tables", **more)


def shown(topics):
    return [[term for term, _ in top] for top in topics]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "model,models,modeling,modelled,Model"),
        ("en", "ontology,ontologies"),
        ("en", "embed,embeds,embedding,embeddings,embedded"),
        ("en", "bias,biases,biased"),
        ("en", "speed,speeds,speeding"),
        ("en", "pathway,pathways"),
        ("en", "study,studies,studied,studying"),
        ("en", "movie,movies"),
        ("en", "corpus,corpora"),
        ("en", "llm,llms"),
        ("en", "pre-trained,pretraining"),
        ("en", "neural network,neural_networks"),
        ("de", "haus,häuser"),
        ("fr", "modèle,modèles"),
    ],
)
def test_inflections_share_a_key(language, words):
    assert len(set(inflection_keys(words.split(","), language))) == 1


def test_different_words_do_not():
    words = "general,generation,generous,new,news,universe,university,organ,organization,plan,plane,car,care"
    assert len(set(inflection_keys(words.split(",")))) == 13


def test_inflections_neither_fill_the_top_terms_nor_hide_a_shared_one():
    topics = model([[4, 3, 2, 1, 0], [0, 5, 0, 0, 4]], "network,networks,networking,graph,neuron")
    assert shown(top_terms(topics, 2)) == [["networks", "graph"], ["networks", "neuron"]]
    assert top_terms(topics, 1)[0][0][1] == pytest.approx(0.9)
    assert shown(top_terms(topics, 1, keep_inflections=True)) == [["network"], ["networks"]]
    assert term_context(topics, 2).incidence.tolist() == [[True, False], [True, True], [False, True]]


def test_scores_of_inflections_do_not_add_up():
    scored = scaled_model(None, [[5, 3, 3]], ["health", "identify", "identifies"], source="turftopic")
    assert shown(top_terms(scored, 1)) == [["health"]]


def test_ties_go_by_the_term_and_no_top_term_weighs_nothing():
    assert shown(top_terms(model([[1, 1, 1, 0]], "pear,fig,plum,apple"), 2)) == [["fig", "pear"]]
    assert shown(top_terms(model([[1, 0]], "pear,fig"), 5)) == [["pear"]]


def test_names_are_distinct():
    rows = [[4, 3, 2, 1, 0], [4, 3, 2, 0, 1], [4, 3, 2, 0, 1], [0, 0, 0, 0, 0]]
    assert model(rows, "a1,b1,c1,d1,e1").names == [
        "a1 / b1 / c1",
        "a1 / b1 / c1 / e1",
        "a1 / b1 / c1 (2)",
        "Topic 3",
    ]
    assert model([[1], [1]], "ship", names=[None, "Ship"]).names == ["ship (2)", "Ship"]


def test_the_scale_of_a_topic_does_not_change_the_weights():
    weights, components = np.array([[1.0, 3], [0, 0]]), np.array([[2.0, 2], [1, 0]])
    for scale in (np.array([1, 1]), np.array([100, 0.5])):
        scaled = scaled_model(weights / scale, components * scale[:, None], ["a", "b"], source="tables")
        np.testing.assert_allclose(scaled.weights, [[0.5714, 0.4286], [0, 0]], atol=1e-7)
        assert scaled.components.tolist() == [[0.5, 0.5], [1, 0]]


@given(st.integers(1, 10_000))
def test_a_weight_at_the_threshold_counts(steps):
    weights = (np.array([[steps - 1, steps]]) / 10_000).astype(np.float32)
    assert incidence(weights, steps / 10_000).tolist() == [[False, True]]


def test_the_default_threshold_gives_the_papers_density():
    mixtures = np.random.default_rng(0).dirichlet(np.full(10, 0.2), 1000)
    weights = scaled_model(np.vstack([mixtures, 0 * mixtures]), None, None, source="tables").weights
    assert incidence(weights, choose_threshold(weights)).sum() == pytest.approx(1300, abs=2)
    with pytest.warns(TopicLatticeWarning, match="flat"):
        assert choose_threshold(np.eye(3, dtype=np.float32)) == 1


@pytest.mark.parametrize(
    ("weights", "components", "message"),
    [
        ([[np.nan]], [[1, 1]], "NaN or infinity in row 1, column 1"),
        ([[1]], [[1, -1]], "negative in row 1, column 2"),
        ([[1, 1]], [[1, 1]], "2 columns of document weights for 1 topics"),
        ([[1]], [[1, 1, 1]], "2 terms for 3 columns"),
        (None, None, "neither"),
    ],
)
def test_bad_tables(weights, components, message):
    with pytest.raises(TopicLatticeError, match=message):
        scaled_model(weights, components, ["a", "b"], source="tables")
