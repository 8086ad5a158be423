"""How often each topic comes back when its model is fitted again. No finding is firmer than its topics."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.fitting import Progress, Vectors, check_fit, fit_topics, text_options
from topiclattice.analysis.merge_methods import MATCH_THRESHOLD
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.tfidf import count_terms, read_terms, tfidf


def topic_recurrence(
    model: TopicModel, texts: Sequence[str], *, refits: int = 10, seed: int = 0, progress: Progress = None
) -> NDArray[np.float64]:
    """Per topic, the share of the refits on resampled texts that find it again.

    A refit has the model's vocabulary and number of topics. Each of its topics can stand for only
    one of the model's, so of two topics that fuse, one is lost.
    """
    if refits < 1:
        raise TopicLatticeError(f"Give --refits a number from 1 up, not {refits}.")
    if model.idf is None:
        raise TopicLatticeError(
            f"A {model.source} model cannot be fitted again here; leave out --refits, or use fit."
        )
    topics, options = len(model.names), text_options(model)
    check_fit(topics, seed, len(texts))
    matrix = tfidf(count_terms(read_terms(texts, options), model.vocabulary), model.idf)
    vectors = Vectors(matrix, model.vocabulary, model.idf, options)
    if not vectors.documents:
        raise TopicLatticeError("The texts have none of the model's terms; give those that it was fitted on.")
    worded = np.flatnonzero(np.diff(matrix.indptr))
    generator, own, hits = np.random.default_rng(seed), _unit(model.components), np.zeros(topics)
    for done in range(refits):
        if progress:
            progress(f"Refit {done + 1} of {refits}")
        # To a squared loss, k copies of a row are that row times the root of k.
        rows, copies = np.unique(generator.choice(worded, len(worded)), return_counts=True)
        sample = matrix[rows]
        sample.data *= np.repeat(np.sqrt(copies, dtype=np.float32), np.diff(sample.indptr))
        refit = fit_topics(replace(vectors, matrix=sample), topics, int(generator.integers(2**31)))
        similarity = own @ _unit(refit.components).T
        gains = np.where(similarity > MATCH_THRESHOLD, similarity, 0)
        ours, theirs = linear_sum_assignment(gains, maximize=True)
        hits[ours] += gains[ours, theirs] > 0
    return hits / refits


def _unit(components: NDArray[np.float32]) -> NDArray[np.float32]:
    unit: NDArray[np.float32] = components / np.linalg.norm(components, axis=1, keepdims=True).clip(1e-30)
    return unit
