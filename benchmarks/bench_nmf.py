"""Fitting the ACL corpus beside scikit-learn: NMF alone, on one tf-idf matrix, and from text to model."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.harness import ACL, Row, Timing, measure
from topiclattice.analysis.fitting import fit_model
from topiclattice.analysis.nmf import factorize
from topiclattice.loader.reading import read_corpus


def loss(matrix: sparse.csr_array, w: NDArray[np.floating], h: NDArray[np.floating]) -> float:
    """|X - WH|, without forming WH."""
    w, h = w.astype(np.float64), h.astype(np.float64)
    squares = (matrix.data**2).sum() - 2 * ((matrix @ h.T) * w).sum() + ((w.T @ w) * (h @ h.T)).sum()
    return float(np.sqrt(squares))


def rows(seed: int | None) -> Iterator[Row]:
    seed = seed or 0
    texts = list(read_corpus([ACL])[0].texts())
    vectorizer = TfidfVectorizer(max_features=15_000, min_df=2, stop_words="english", sublinear_tf=True)
    reading = measure(partial(vectorizer.fit_transform, texts), repeat=1)
    matrix = sparse.csr_array(reading.result)
    for topics in (22, 100):
        ours = measure(partial(factorize, matrix, topics, seed), repeat=2)
        peer = measure(partial(NMF(topics, init="nndsvda", random_state=seed).fit, matrix), repeat=1)
        excess = loss(matrix, *ours.result) / peer.result.reconstruction_err_ - 1
        note = f"loss {excess:+.4%} of the peer's; 0.01% {'met' if excess <= 1e-4 else 'MISSED'}"
        yield Row(f"NMF on ACL, {topics} topics", ours, peer, "scikit-learn", 5, note=note)
        if topics == 22:
            whole = Timing(reading.seconds + peer.seconds, max(reading.megabytes, peer.megabytes), None)
            ours = measure(partial(fit_model, texts, topics, seed=seed), repeat=2)
            assert ours.result.weights.shape == (len(texts), topics)
            yield Row("ACL text to fitted model, 22 topics", ours, whole, "scikit-learn", 4)
