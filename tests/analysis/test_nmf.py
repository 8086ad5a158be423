import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import nnls
from sklearn.decomposition import NMF

from topiclattice.analysis import nmf, threads
from topiclattice.analysis.nmf import factorize, project


def planted(topics, seed, documents=400, terms=300):
    rng = np.random.default_rng(seed)
    rates = rng.dirichlet(np.full(topics, 0.05), documents) @ rng.dirichlet(np.full(terms, 0.03), topics)
    return sparse.csr_array(np.log1p(rng.poisson(60 * rates)))


@pytest.mark.parametrize(("topics", "seed"), [(1, 0), (5, 1), (5, 2), (12, 3)])
def test_the_loss_is_within_a_ten_thousandth_of_scikit_learns(topics, seed):
    matrix = planted(topics, seed)
    w, h = factorize(matrix, topics, seed)
    reference = NMF(topics, init="nndsvda", random_state=seed, max_iter=1000).fit(matrix)
    assert min(w.min(), h.min()) >= 0
    assert np.linalg.norm(matrix.toarray() - w @ h) <= reference.reconstruction_err_ * 1.0001


@pytest.mark.parametrize("seed", range(3))
def test_scikit_learn_cannot_improve_a_fit_with_many_local_minima(seed):
    """From their own starts, the two end up to 1.4% apart here, either way."""
    matrix = planted(33, seed)
    w, h = (factor.astype(float) for factor in factorize(matrix, 33, seed))
    loss = np.linalg.norm(matrix.toarray() - w @ h)
    reference = NMF(33, init="custom", tol=0.01, max_iter=1000).fit(matrix, W=w, H=h)
    assert loss <= reference.reconstruction_err_ * 1.0001


def test_a_seed_gives_the_same_bits_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(nmf, "BLOCK", 64)
    matrix, results = planted(6, 0), []
    for count in (1, 2, 5):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        w, h = factorize(matrix, 6, seed=3)
        results.append((w.tobytes(), h.tobytes(), project(matrix, h).tobytes()))
    assert len(set(results)) == 1


@pytest.mark.parametrize("topics", [1, 7, 40])
def test_projection_is_non_negative_least_squares(topics):
    matrix = planted(topics, 0, documents=50)
    components = np.random.default_rng(0).dirichlet(np.full(300, 0.1), topics).astype(np.float32)
    expected = np.array([nnls(components.T, row)[0] for row in matrix.toarray()])
    found = project(matrix, components)
    np.testing.assert_allclose(found, expected, atol=1e-5 * expected.max())
    assert np.array_equal(project(matrix[17:20], components), found[17:20])


def test_empty_rows_and_more_topics_than_the_rank():
    matrix = sparse.csr_array([[1.0, 2, 0, 0], [0, 0, 0, 0], [2, 4, 0, 0], [0, 0, 3, 0]])
    w, h = factorize(matrix, 4)
    np.testing.assert_allclose(w @ h, matrix.toarray(), atol=0.02)
