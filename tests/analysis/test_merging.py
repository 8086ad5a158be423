import importlib.metadata
import runpy
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import pairwise

from topiclattice.analysis import merging
from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.analysis.merging import asymmetric_merge, keep_first, symmetric_merge

A, B, C = [1, 0], [2, 0], [6, 0]
MERGES = [symmetric_merge, asymmetric_merge]


def random_models(seed, columns, signed=False):
    """Noisy copies of a few themes, so that many similarities lie near the threshold."""
    rng = np.random.default_rng(seed)
    themes = (
        rng.normal(size=(30, columns))
        if signed
        else rng.dirichlet(np.full(columns, min(0.3, 30 / columns)), 30)
    )
    sizes = rng.integers(1, 25, rng.integers(1, 6))
    return [themes[rng.integers(30, size=size)] * rng.gamma(2, size=(size, columns)) for size in sizes]


# Wide matrices are sketched, and signed ones defeat the sketch.
models = st.builds(random_models, st.integers(0, 10**6), st.sampled_from([20, 2500]), st.booleans())
thresholds = st.sampled_from([0.1, 0.5, 0.7, 0.9])


def partition(history, order):
    groups = {}
    for model, targets in zip(order, history, strict=True):
        for topic, target in enumerate(targets):
            groups.setdefault(target, set()).add((model, topic))
    return set(map(frozenset, groups.values()))


@pytest.fixture(scope="module")
def turftopic():
    try:
        path = importlib.metadata.distribution("turftopic").locate_file("turftopic/merging.py")
    except importlib.metadata.PackageNotFoundError:
        pytest.skip("needs pip install --no-deps turftopic==0.28.0")
    return runpy.run_path(str(path))


@pytest.mark.parametrize("agg", [np.average, np.mean, np.nanmean])
@pytest.mark.parametrize(
    ("merge", "matrices", "weights", "mean"),
    [
        (symmetric_merge, [[A], [B]], [9, 1], 1.1),
        (asymmetric_merge, [[A], [B]], [9, 1], 1.1),
        (asymmetric_merge, [[A], [B], [C]], None, 3),
        (asymmetric_merge, [[A], [B], [C]], [8, 1, 1], 1.6),
        (asymmetric_merge, [[A], [B, C]], None, 3),
        (symmetric_merge, [[A], [B], [[0, 1]]], [9, 1, 1], 1.1),
        (symmetric_merge, [[[1, 0]], [[2, 1]]], None, 1.5),
    ],
)
def test_means_are_exact(merge, matrices, weights, mean, agg):
    topics, _ = merge([np.array(matrix) for matrix in matrices], weights, agg=agg)
    assert topics[0, 0] == pytest.approx(mean, rel=1e-15)


@settings(max_examples=30)
@given(models, thresholds, st.booleans())
def test_symmetric_merge_equals_turftopic(turftopic, matrices, threshold, within):
    arguments = {"match_threshold": threshold, "allow_within_model_match": within}
    topics, history = symmetric_merge(matrices, **arguments)
    expected, their_history = turftopic["symmetric_merge"](matrices, **arguments)
    assert history == [targets.tolist() for targets in their_history]
    np.testing.assert_allclose(topics, expected, atol=1e-12)


@settings(max_examples=30)
@given(models, thresholds)
def test_keep_first_equals_turftopic(turftopic, matrices, threshold):
    topics, history = asymmetric_merge(matrices, match_threshold=threshold)
    expected, their_history = turftopic["asymmetric_merge"](matrices, match_threshold=threshold)
    assert history == their_history
    assert np.array_equal(topics, expected)


@settings(max_examples=30)
@given(models, thresholds)
def test_symmetric_topics_are_the_components_of_the_match_graph(matrices, threshold):
    stacked, owner = np.vstack(matrices), np.repeat(range(len(matrices)), list(map(len, matrices)))
    matches = (pairwise.cosine_similarity(stacked) > threshold) & (owner[:, None] != owner)
    labels = connected_components(matches, directed=False)[1]
    topics, history = symmetric_merge(matrices, range(1, len(matrices) + 1), threshold)
    assert np.concatenate(history).tolist() == labels.tolist()
    for label, topic in enumerate(topics):
        mean = np.average(stacked[labels == label], axis=0, weights=owner[labels == label] + 1)
        np.testing.assert_allclose(topic, mean, atol=1e-12)


@settings(max_examples=30)
@given(models, thresholds)
def test_asymmetric_mean_equals_a_naive_version(matrices, threshold):
    members, expected = [], []

    def means():
        return [np.average([r for r, _ in rows], axis=0, weights=[w for _, w in rows]) for rows in members]

    for weight, matrix in enumerate(matrices, 1):
        similarity = pairwise.cosine_similarity(matrix, means()) if members else np.zeros((len(matrix), 1))
        expected.append([])
        for row, scores in zip(matrix, similarity, strict=True):
            target = scores.argmax() if scores.max() > threshold else len(members)
            if target == len(members):
                members.append([])
            members[target].append((row, weight))
            expected[-1].append(target)
    topics, history = asymmetric_merge(matrices, range(1, len(matrices) + 1), threshold, np.average)
    assert history == expected
    np.testing.assert_allclose(topics, means(), atol=1e-12)


@settings(max_examples=30)
@given(models, st.randoms())
def test_a_symmetric_partition_does_not_depend_on_model_order(matrices, random):
    order = random.sample(range(len(matrices)), len(matrices))
    shuffled = symmetric_merge([matrices[model] for model in order])[1]
    assert partition(shuffled, order) == partition(symmetric_merge(matrices)[1], range(len(matrices)))


@settings(max_examples=30)
@given(models, st.sampled_from([keep_first, np.average]))
def test_asymmetric_indices_never_move(matrices, agg):
    topics, history = asymmetric_merge(matrices, agg=agg)
    before, earlier = asymmetric_merge(matrices[:-1] or matrices, agg=agg)
    assert history[: len(earlier)] == earlier
    assert agg is not keep_first or np.array_equal(topics[: len(before)], before)


@pytest.mark.parametrize("merge", MERGES)
@pytest.mark.parametrize("agg", [np.average, keep_first, np.median])
@pytest.mark.parametrize("seed", range(3))
def test_sparse_input_and_narrow_strips_give_the_same(merge, agg, seed, monkeypatch):
    matrices = random_models(seed, 2500)
    expected, expected_history = merge(matrices, agg=agg)
    monkeypatch.setattr(merging, "STRIP", 100)
    assert merge(matrices, agg=agg)[1] == expected_history
    topics, history = merge([sparse.coo_matrix(matrices[0]), *matrices[1:]], agg=agg)
    assert history == expected_history
    np.testing.assert_allclose(topics.toarray(), expected, atol=1e-12)


@pytest.mark.parametrize("merge", MERGES)
@pytest.mark.parametrize("columns", [4, 3000])
def test_a_match_is_strictly_above_the_threshold_to_the_last_digit(merge, columns):
    a, b = np.zeros((2, 1, columns))
    a[0, 0], b[0, :4] = 1, 1
    assert merge([a, b], match_threshold=0.5)[1] == [[0], [1]]
    assert merge([a, b], match_threshold=0.5 - 1e-15)[1] == [[0], [0]]
    assert merge([b / 3, b / 3], match_threshold=1)[1] == [[0], [1]]


def test_topics_of_one_model_join_only_by_a_bridge():
    close = [[1, 0.1], [1, -0.1]]
    assert symmetric_merge([close])[1] == [[0, 1]]
    assert symmetric_merge([close], allow_within_model_match=True)[1] == [[0, 0]]
    assert symmetric_merge([close, [A]])[1] == [[0, 0], [0]]
    assert asymmetric_merge([[[0, 1]], close])[1] == [[0], [1, 2]]


@pytest.mark.parametrize("merge", MERGES)
def test_custom_functions(merge):
    def nearness(first, second):
        return -pairwise.euclidean_distances(first, second)

    def heaviest(members, weights, axis):
        return np.take(members, np.argmax(weights), axis=axis)

    topics, history = merge([[A], [B, C]], [1, 5], -1.5, heaviest, nearness)
    assert (topics.tolist(), history) == ([B, C], [[0], [0, 1]])
    assert merge([[A], [B], [C]], agg=np.median, sim_fn=pairwise.cosine_similarity)[0].tolist() == [B]
    with pytest.warns(TopicLatticeWarning, match="weights change nothing"):
        merge([[A], [B]], [1, 2], agg=np.median)


def test_a_similarity_that_holds_one_way_matches():
    def exceeds(first, second):
        return first[:, :1] - second[:, 0]

    assert symmetric_merge([[A], [B]], sim_fn=exceeds)[1] == [[0], [0]]
    assert symmetric_merge([[B], [A]], sim_fn=exceeds)[1] == [[0], [0]]


@pytest.mark.parametrize("merge", MERGES)
def test_edge_cases(merge):
    assert merge([[A], [B, [0, 3]]], [1, 0], agg=np.average)[0].tolist() == [A, [0, 3]]
    assert merge([[[0, 0]], [[0, 0]]])[1] == [[0], [1]]
    assert merge([np.zeros((0, 2)), [A], np.zeros((0, 2)), [B]])[1] == [[], [0], [], [0]]
    first = np.float32([A])
    topics, history = merge([first, first * 3], agg=np.average)
    assert (topics.dtype, first.tolist(), type(history[1][0])) == (np.float32, [A], int)


@pytest.mark.parametrize("merge", MERGES)
def test_no_full_similarity_matrix_is_held(merge, monkeypatch):
    monkeypatch.setattr(merging, "STRIP", 1 << 18)
    matrices = list(np.random.default_rng(0).normal(size=(2, 2000, 64)))
    tracemalloc.start()
    topics, _ = merge(matrices)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(topics) == 4000
    assert peak < 4000**2  # a byte per pair


@pytest.mark.parametrize("merge", MERGES)
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weights": [1, -1]}, "negative"),
        ({"weights": [0, 0]}, "all zero"),
        ({"weights": [1, np.nan]}, "NaN"),
        ({"weights": [1, 1, 1]}, "each of 2 models"),
        ({"weights": ["a", "b"]}, "not numbers"),
        ({"match_threshold": 70}, "--match-threshold"),
        ({"match_threshold": np.nan}, "--match-threshold"),
        ({"component_matrices": []}, "no topics"),
        ({"component_matrices": [A, B]}, "list of matrices"),
        ({"component_matrices": [[A], [[1, 2, 3]]]}, "same columns"),
        ({"component_matrices": [[A], [[1, np.nan]]]}, "model 2 hold NaN"),
        ({"component_matrices": [[A], sparse.csr_array([[np.inf, 0]])]}, "model 2 hold NaN"),
        ({"sim_fn": lambda first, second: 1.0}, "sim_fn"),
        ({"agg": lambda members, axis: members.sum()}, "agg gave shape"),
    ],
)
def test_bad_input(merge, arguments, message):
    with pytest.raises(TopicLatticeError, match=message):
        merge(**{"component_matrices": [[A], [B]], **arguments})
