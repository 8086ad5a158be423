"""scikit-learn, gensim and tomotopy are really fitted. BERTopic and Turftopic need PyTorch, so objects with
the attributes of real fits by their versions 0.17.4 and 0.28.0 stand in for them."""

from types import MethodType, SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.loader.importing import adapt_model

THEMES = [["cat", "dog", "fox", "owl"], ["red", "blue", "green", "pink"]]
RANDOM = np.random.default_rng(0)
TOKENS = [[], *(RANDOM.choice(THEMES[row % 2], 30).tolist() for row in range(40))]
TEXTS = [" ".join(words) for words in TOKENS]
IDS = [f"d{row}" for row in range(len(TOKENS))]


def assert_finds_the_themes(model):
    assert model.ids == IDS
    assert not model.weights[0].any()
    for words, weights in zip(TOKENS[1:], model.weights[1:], strict=True):
        assert weights.sum() == pytest.approx(1, abs=1e-3)
        assert model.vocabulary[model.components[weights.argmax()].argmax()] in THEMES[words[0] in THEMES[1]]


@pytest.mark.parametrize("kind", [NMF, LatentDirichletAllocation])
def test_sklearn(kind):
    pipeline = make_pipeline(CountVectorizer(), kind(2, random_state=0)).fit(TEXTS)
    model = adapt_model(pipeline[-1], vectorizer=pipeline[0], texts=TEXTS, ids=IDS)
    assert_finds_the_themes(model)
    assert np.array_equal(adapt_model(pipeline, texts=TEXTS).weights, model.weights)
    if kind is LatentDirichletAllocation:
        assert np.allclose(model.weights[1:], pipeline.transform(TEXTS)[1:], atol=1e-4)


def test_the_scale_of_an_nmf_topic_does_not_matter():
    pipeline = make_pipeline(CountVectorizer(), NMF(2, random_state=0, tol=1e-9, max_iter=2000)).fit(TEXTS)
    pipeline[-1].components_[0] *= 100
    assert adapt_model(pipeline, texts=["cat dog fox owl red blue green pink"]).weights[0] == pytest.approx(
        [0.5, 0.5], abs=0.02
    )


def test_signed_axes_become_two_poles():
    pipeline = make_pipeline(CountVectorizer(), TruncatedSVD(3, random_state=0)).fit(TEXTS)
    weights, axis = adapt_model(pipeline, texts=TEXTS).weights, pipeline.transform(TEXTS)[:, 2]
    clear = abs(axis) > 0.1
    assert np.array_equal(weights[clear, 4:] > 0, np.column_stack([axis > 0, axis < 0])[clear])


@pytest.mark.parametrize("kind", ["LdaModel", "Nmf"])
def test_gensim(kind):
    gensim = pytest.importorskip("gensim")
    dictionary = gensim.corpora.Dictionary(TOKENS)
    corpus = [dictionary.doc2bow(words) for words in TOKENS]
    fitted = getattr(gensim.models, kind)(corpus, num_topics=2, id2word=dictionary, passes=10, random_state=0)
    assert_finds_the_themes(adapt_model(fitted, corpus=corpus, ids=IDS))
    with pytest.raises(TopicLatticeError, match="doc2bow"):
        adapt_model(fitted, corpus=TOKENS)


@pytest.mark.parametrize(
    ("kind", "size", "topics"), [("HdpModel", {"T": 5}, 5), ("LsiModel", {"num_topics": 2}, 4)]
)
def test_gensim_without_get_document_topics(kind, size, topics):
    gensim = pytest.importorskip("gensim")
    dictionary = gensim.corpora.Dictionary(TOKENS)
    corpus = [dictionary.doc2bow(words) for words in TOKENS]
    seed = {"random_state" if kind == "HdpModel" else "random_seed": 0}
    model = adapt_model(
        getattr(gensim.models, kind)(corpus, id2word=dictionary, **size, **seed), corpus=corpus
    )
    assert model.components.shape == (topics, 8)
    assert model.weights.sum(axis=1) == pytest.approx([0] + [1] * 40, abs=1e-3)


@pytest.mark.parametrize("kind", ["LDAModel", "HDPModel"])
def test_tomotopy(kind):
    tomotopy = pytest.importorskip("tomotopy")
    size = {"k": 2} if kind == "LDAModel" else {"initial_k": 10}
    fitted = getattr(tomotopy, kind)(min_cf=2, seed=1, **size)
    for words in TOKENS:
        fitted.add_doc(words + ["rare"] * (words is TOKENS[1]))
    with pytest.raises(TopicLatticeError, match="not trained"):
        adapt_model(fitted)
    fitted.train(100, workers=1)
    model = adapt_model(fitted, tokens=TOKENS, ids=IDS)
    assert_finds_the_themes(model)
    assert "rare" not in model.vocabulary
    assert len(model.names) == getattr(fitted, "live_k", 2)
    with pytest.raises(TopicLatticeError, match="tokens="):
        adapt_model(fitted, ids=IDS)


def stand_in(package, name, **attributes):
    fitted = type(name, (), {"__module__": package})()
    vars(fitted).update(attributes)
    return fitted


def bertopic(**changes):
    attributes = {
        "topics_": [-1, 0, 1],
        "probabilities_": None,
        "c_tf_idf_": sparse.csr_matrix([[1, 1], [1, 0], [0, 1]]),
        "vectorizer_model": CountVectorizer().fit(["cat red"]),
        "topic_embeddings_": np.array([[9.0], [1.0], [2.0]]),
        "topic_representations_": {-1: [("cat", 1)], 0: [("cat", 1), ("", 1e-5)], 1: [("red", 1)]},
        "topic_labels_": {-1: "-1_cat", 0: "0_cat", 1: "1_red"},
        "custom_labels_": ["-1_cat", "0_cat", "Colours"],
    }
    return stand_in("bertopic", "BERTopic", **attributes | changes)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"probabilities_": np.array([0, 0.9, 0.8])},
        {"probabilities_": np.eye(3)},
        {"probabilities_": np.eye(3)[:, 1:]},
        {"c_tf_idf_": None},
    ],
)
def test_bertopic_outliers_are_no_topic(changes):
    model = adapt_model(bertopic(**changes))
    assert model.weights.tolist() == [[0, 0], [1, 0], [0, 1]]
    assert (model.vocabulary, model.components.tolist()) == (["cat", "red"], [[1, 0], [0, 1]])
    assert (model.names[1], model.named, model.embeddings.tolist()) == ("Colours", [False, True], [[1], [2]])


def test_bertopic_labels_from_before_a_reduction_are_not_used():
    with pytest.warns(TopicLatticeWarning, match="set them again"):
        assert adapt_model(bertopic(custom_labels_=list("abcde"))).named == [False, False]


def topic_data(weights, components, names, signed=False, model=None):
    return stand_in(
        "turftopic",
        "TopicData",
        document_topic_matrix=np.array(weights),
        topic_term_matrix=np.array(components),
        vocab=["cat", "red"],
        topic_names=names,
        has_negative_side=signed,
        transform=model and MethodType(print, model),
    )


def test_turftopic_clusters_lose_the_outliers_and_keep_their_centroids():
    fitted = stand_in(
        "turftopic",
        "ClusteringTopicModel",
        clustering=None,
        classes_=np.array([-1, 0, 1]),
        labels_=np.array([0, 0, 1, -1]),
        embeddings=np.array([[1.0], [3.0], [5.0], [9.0]]),
    )
    cosines = [[0.5, 0.4, 0.1], [0.1, -0.2, 0.3]]
    model = adapt_model(topic_data(cosines, [[1, 1], [1, 0], [0, 1]], ["-1_a", "0_cat", "Hue"], model=fitted))
    assert np.allclose(model.weights, [[0.8, 0.2], [0, 1]])
    assert (model.named, model.embeddings.tolist()) == ([False, True], [[2], [5]])


def test_turftopic_data_has_the_embeddings_of_its_model():
    fitted = stand_in("turftopic", "SensTopic", decomposition=SimpleNamespace(components_=[[1, -2]]))
    assert adapt_model(topic_data([[1]], [[1, 1]], ["0_cat"], model=fitted)).embeddings.tolist() == [[1, -2]]


def test_turftopic_axes_become_two_poles():
    model = adapt_model(topic_data([[2], [-1]], [[3, -4]], ["Axis"], signed=True))
    assert model.names == ["Axis (+)", "Axis (-)"]
    assert model.weights.tolist() == model.components.tolist() == [[1, 0], [0, 1]]


def test_faults():
    pipeline = make_pipeline(CountVectorizer(), NMF(2, random_state=0)).fit(TEXTS)
    for fitted, given, message in [
        ({}, {}, "not a model of"),
        (NMF(), {}, "pass a fitted"),
        (pipeline[-1], {}, "vectorizer="),
        (pipeline, {"corpus": []}, "takes no 'corpus'"),
        (pipeline, {"matrix": np.ones((2, 3))}, "has 8 terms"),
        (pipeline, {"texts": TEXTS, "ids": IDS[1:]}, "40 document ids for 41"),
        (bertopic(probabilities_=np.full((3, 2), np.nan)), {}, "NaN"),
    ]:
        with pytest.raises(TopicLatticeError, match=message):
            adapt_model(fitted, **given)
