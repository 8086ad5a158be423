"""Fit a topic model to texts, and weigh any text by its topics."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.analysis.nmf import factorize, project
from topiclattice.analysis.npmi import TOP, Cooccurrence, cooccurrence
from topiclattice.analysis.terms import top_terms
from topiclattice.analysis.text import DEFAULT_OPTIONS, TextOptions
from topiclattice.analysis.tfidf import count_terms, fit_tfidf, read_terms, tfidf
from topiclattice.analysis.weights import scaled_model, shares

Progress = Callable[[str], None] | None

MOST_TOPICS = 2000


@dataclass(frozen=True, eq=False)
class Vectors:
    """Texts, ready to be fitted with any number of topics."""

    matrix: sparse.csr_array
    vocabulary: list[str]
    idf: NDArray[np.float32]
    options: TextOptions  # with the languages that were found
    recognised: bool = False  # the user named no language

    @property
    def documents(self) -> int:
        """Those with at least one term."""
        return int(np.count_nonzero(np.diff(self.matrix.indptr)))


def fit_model(
    texts: Sequence[str],
    topics: int = 22,
    *,
    seed: int = 0,
    options: TextOptions = DEFAULT_OPTIONS,
    progress: Progress = None,
) -> TopicModel:
    """Tf-idf and NMF. Topics are numbered from the largest down. A seed always gives the same model."""
    check_fit(topics, seed, len(texts))
    return _fit_exactly(vectorize(texts, options, progress), topics, seed, progress)


def derive_weights(model: TopicModel, texts: Sequence[str]) -> NDArray[np.float32]:
    """The topic weights of any texts. For those that the model was fitted on, they equal `model.weights`."""
    return weigh(model, texts)[0]


def weighed(model: TopicModel, texts: Sequence[str]) -> TopicModel:
    """The model with these texts as its documents: their weights, and its coherence over them."""
    weights, counts = weigh(model, texts)
    return replace(model, weights=weights, coherence=counts.npmi())


def weigh(model: TopicModel, texts: Sequence[str]) -> tuple[NDArray[np.float32], Cooccurrence]:
    """The weights of some texts and their counts for coherence, whatever other texts the corpus has."""
    if model.idf is None:
        raise TopicLatticeError(
            f"A {model.source} model cannot weigh new text here; load weights for it, or use fit."
        )
    counts = count_terms(read_terms(texts, text_options(model)), model.vocabulary)
    return _weigh(model, tfidf(counts, model.idf))


def coherence(model: TopicModel, texts: Sequence[str]) -> NDArray[np.float32]:
    """Each topic's NPMI over the texts, for a model from any source."""
    tops = _top_words(model)
    vocabulary = sorted({term for top in tops for term in top})
    if model.idf is None:  # its terms may be what is a stop word here
        terms = read_terms(texts, TextOptions((model.language,)), keep_stop_words=True)
    else:
        terms = read_terms(texts, text_options(model))
    return cooccurrence(count_terms(terms, vocabulary), vocabulary, tops).npmi()


def coherence_sweep(
    texts: Sequence[str],
    topic_counts: Iterable[int],
    *,
    seed: int = 0,
    options: TextOptions = DEFAULT_OPTIONS,
    progress: Progress = None,
) -> dict[int, NDArray[np.float32]]:
    """For each number of topics, the NPMI of each topic of that fit."""
    counts = list(dict.fromkeys(topic_counts))
    for topics in counts:
        check_fit(topics, seed, len(texts))
    vectors = vectorize(texts, options, progress)
    return {topics: np.asarray(_fit_exactly(vectors, topics, seed, progress).coherence) for topics in counts}


def text_options(model: TopicModel) -> TextOptions:
    """The options by which a fitted model reads text."""
    return TextOptions.from_settings(model.settings)


def check_fit(topics: int, seed: int, documents: int, exactly: bool = True) -> None:
    """Refuse what cannot be fitted, before any text is read."""
    if not documents:
        raise TopicLatticeError("The corpus has no documents; load some before fitting.")
    if not 1 <= topics <= MOST_TOPICS:
        raise TopicLatticeError(f"A fit has 1 to {MOST_TOPICS:,} topics, not {topics:,}; change --topics.")
    if seed < 0:
        raise TopicLatticeError(f"The seed must not be negative, but is {seed}; change --seed.")
    if exactly:
        _check_room(topics, documents, "documents")


def vectorize(texts: Sequence[str], options: TextOptions, progress: Progress = None) -> Vectors:
    if progress:
        progress(f"Reading the words of {len(texts):,} documents")
    terms = read_terms(texts, options)
    found = replace(options, languages=tuple(terms.languages))
    return Vectors(*fit_tfidf(terms, options), found, recognised=not options.languages)


def fit_topics(vectors: Vectors, topics: int, seed: int, progress: Progress = None) -> TopicModel:
    """A model without document weights. It has fewer topics where the documents do not hold so many."""
    topics = min(topics, vectors.documents, len(vectors.vocabulary))
    report = (lambda number: progress(f"Fitting {topics} topics, round {number}")) if progress else None
    w, h = factorize(vectors.matrix, topics, seed, report)
    sizes = w.sum(axis=0, dtype=np.float64) * h.sum(axis=1, dtype=np.float64)
    order = np.argsort(-sizes, kind="stable")
    h = h[order[sizes[order] > 1e-6 * sizes.max()]]
    h[h < 1e-6 * h.max(axis=1, keepdims=True)] = 0  # rounding noise is not a term of the topic
    settings = vectors.options.settings() | {"topics": topics, "seed": seed, "recognised": vectors.recognised}
    model = scaled_model(
        None, _distinct(h), vectors.vocabulary, source="nmf", seen=vectors.matrix.shape[0], settings=settings
    )
    return replace(model, idf=vectors.idf)


def _fit_exactly(vectors: Vectors, topics: int, seed: int, progress: Progress) -> TopicModel:
    _check_room(topics, vectors.documents, "documents with usable words")
    _check_room(topics, len(vectors.vocabulary), "usable terms")
    model = fit_topics(vectors, topics, seed, progress)
    _check_room(topics, len(model.names), "distinct topics in these documents")
    weights, counts = _weigh(model, vectors.matrix)
    return replace(model, weights=weights, coherence=counts.npmi())


def _check_room(topics: int, count: int, what: str) -> None:
    if topics > count:
        raise TopicLatticeError(f"{topics:,} topics are more than the {count:,} {what}; lower --topics.")


def _distinct(components: NDArray[np.float32]) -> NDArray[np.float32]:
    """Without the copies of a topic that NMF makes when it has more topics than different documents."""
    unit = components / np.linalg.norm(components, axis=1, keepdims=True)
    distinct: NDArray[np.float32] = components[~np.tril(unit @ unit.T > 0.9999, -1).any(axis=1)]
    return distinct


def _weigh(model: TopicModel, matrix: sparse.csr_array) -> tuple[NDArray[np.float32], Cooccurrence]:
    return shares(project(matrix, model.components)), cooccurrence(
        matrix, model.vocabulary, _top_words(model)
    )


def _top_words(model: TopicModel) -> list[list[str]]:
    return [
        [term for term, _ in top] for top in top_terms(model, TOP, keep_inflections=model.idf is not None)
    ]
