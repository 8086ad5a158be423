"""From words to terms, and from documents to their tf-idf rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.inflections import inflection_keys
from topiclattice.analysis.languages import StopWords, find_languages, language_codes
from topiclattice.analysis.text import TextOptions
from topiclattice.analysis.threads import in_threads
from topiclattice.analysis.tokens import Block, tokenize

SMALL_CORPUS = 100  # with fewer documents, a term of a single one is kept too
MINORITY = 0.1  # of the documents
FILLER = 0.02  # of a minority language's documents


@dataclass(frozen=True, eq=False)
class Terms:
    """Documents as sequences of words, without stop words. Words with the same key are one term."""

    words: list[str]  # the first is empty, and stands for whatever was left out
    blocks: list[Block]
    languages: list[str]  # the main one first
    spoken: list[NDArray[np.intp]]  # per block, each document's position in `languages`
    keep_inflections: bool
    keys: dict[str, int]  # numbered from 1
    word_keys: NDArray[np.int32]  # 0 for a word that is left out

    def __len__(self) -> int:
        return sum(map(len, self.blocks))


def read_terms(texts: Sequence[str], options: TextOptions, *, keep_stop_words: bool = False) -> Terms:
    languages = language_codes(options.languages)
    words, blocks = tokenize(texts)
    languages = languages or find_languages(words, blocks)
    spoken = [] if keep_stop_words else list(in_threads(StopWords(words, languages).remove, blocks))
    unwanted = set(_keys(tokenize(options.stop_words)[0], languages[0], options.keep_inflections))
    keys: dict[str, int] = {}
    word_keys = [
        0 if key in unwanted else keys.setdefault(key, len(keys) + 1)
        for key in _keys(words, languages[0], options.keep_inflections)
    ]
    return Terms(
        words, blocks, languages, spoken, options.keep_inflections, keys, np.array(word_keys, np.int32)
    )


def fit_tfidf(terms: Terms, options: TextOptions) -> tuple[sparse.csr_array, list[str], NDArray[np.float32]]:
    """The documents' tf-idf rows, the vocabulary in alphabetical order, and its idf.

    The vocabulary is the terms that occur most often, each in its commonest spelling.
    """
    # Twice as many as wanted, since some turn out to be filler or to come from one document.
    candidates = _commonest(terms, 2 * options.max_terms, options.bigrams)
    counts = count_terms(terms, candidates)
    frequency = np.bincount(counts.indices, minlength=len(candidates))
    usable = (frequency >= (1 if len(terms) < SMALL_CORPUS else 2)) & ~_filler(terms, counts, frequency)
    columns = sorted(np.flatnonzero(usable)[: options.max_terms].tolist(), key=candidates.__getitem__)
    if not columns:
        raise TopicLatticeError(
            "The documents have no usable words, only stop words, numbers or words of a single document; "
            "check --text, --language and --stop-words."
        )
    counts = counts[:, columns]
    idf = (np.log((1 + len(terms)) / (1 + frequency[columns])) + 1).astype(np.float32)
    return tfidf(counts, idf), [candidates[column] for column in columns], idf


def tfidf(counts: sparse.csr_array, idf: NDArray[np.float32]) -> sparse.csr_array:
    """Turn counts, in place, into (1 + log tf) * idf, with rows of length 1."""
    values, lengths = counts.data, np.diff(counts.indptr)
    np.log(values, out=values)
    values += 1
    values *= idf.take(counts.indices)
    filled = lengths > 0
    values /= np.repeat(
        np.sqrt(np.add.reduceat(values * values, counts.indptr[:-1][filled])), lengths[filled]
    )
    return counts


def count_terms(terms: Terms, vocabulary: Sequence[str]) -> sparse.csr_array:
    """How often each document has each term. A row depends on its own document alone."""
    size = len(terms.keys) + 1
    key_columns = np.full(size, -1, np.int32)
    pairs = {size * size: -1}  # above all others, so that a search always ends on an entry
    for column, key in enumerate(_keys(vocabulary, terms.languages[0], terms.keep_inflections)):
        parts = [terms.keys.get(part, 0) for part in key.split(" ")]
        if len(parts) == 1 and all(parts):
            key_columns[parts[0]] = column
        elif len(parts) == 2 and all(parts):
            pairs[parts[0] * size + parts[1]] = column
    word_columns = key_columns[terms.word_keys]
    pair_codes, pair_columns = np.array(sorted(pairs.items())).T

    def rows(block: Block, positions: NDArray[np.intp], columns: NDArray[np.integer]) -> sparse.csr_array:
        positions, columns = positions[columns >= 0], columns[columns >= 0].astype(np.int32, copy=False)
        offsets = np.searchsorted(positions, block.offsets).astype(np.int32)
        found = sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, offsets), (len(block), len(vocabulary))
        )
        # Transposing sorts each term's documents in linear time, which brings duplicates together.
        by_term = found.tocsc()
        by_term.sum_duplicates()
        return by_term.tocsr()

    def count(block: Block) -> sparse.csr_array:
        positions = np.flatnonzero(block.codes != 0)
        counts = rows(block, positions, word_columns.take(block.codes.take(positions)))
        if len(pairs) > 1:
            positions, keys = _pairs(block, terms), terms.word_keys[block.codes].astype(np.int64)
            codes = keys[positions] * size + keys[positions + 1]
            at = np.searchsorted(pair_codes, codes)
            counts += rows(block, positions, np.where(pair_codes[at] == codes, pair_columns[at], -1))
        return counts

    nothing = sparse.csr_array((0, len(vocabulary)), dtype=np.float32)
    return sparse.vstack([nothing, *in_threads(count, terms.blocks)], format="csr")


def _keys(terms: Sequence[str], language: str, keep_inflections: bool) -> Sequence[str]:
    return terms if keep_inflections else inflection_keys(terms, language)


def _pairs(block: Block, terms: Terms) -> NDArray[np.intp]:
    """The positions at which two different words of one document follow each other directly."""
    keys = terms.word_keys[block.codes]
    starts = np.zeros(len(keys) + 1, bool)
    starts[block.offsets] = True
    return np.flatnonzero((keys[:-1] > 0) & (keys[1:] > 0) & (keys[:-1] != keys[1:]) & ~starts[1:-1])


def _commonest(terms: Terms, limit: int, bigrams: bool) -> list[str]:
    """The terms that occur most often, in that order and then alphabetically."""
    words, keys = terms.words, terms.word_keys
    counts = np.zeros(len(words), np.int64)
    for block in terms.blocks:
        counts += np.bincount(block.codes, minlength=len(words))
    counts[keys == 0] = 0
    found = [(-total, words[word]) for word, total in _leading(keys, counts, limit)]
    if bigrams:
        codes = []
        for block in terms.blocks:
            positions = _pairs(block, terms)
            codes.append(block.codes[positions].astype(np.int64) * len(words) + block.codes[positions + 1])
        pairs, counts = np.unique(np.concatenate(codes), return_counts=True)
        first, second = np.divmod(pairs, len(words))
        _, groups = np.unique(keys[first].astype(np.int64) * len(words) + keys[second], return_inverse=True)
        leading = _leading(groups, counts, limit, least=2)
        found += [(-total, f"{words[first[pair]]} {words[second[pair]]}") for pair, total in leading]
    return [term for _, term in sorted(found)[:limit]]


def _leading(
    groups: NDArray[np.integer], counts: NDArray[np.int64], limit: int, least: int = 1
) -> list[tuple[int, int]]:
    """The commonest member and the total count of the `limit` largest groups, and of those that tie."""
    totals = np.bincount(groups, counts).astype(np.int64)
    if len(totals) > limit:
        least = max(least, np.partition(totals, -limit)[-limit])
    members = np.flatnonzero(totals[groups] >= least)
    members = members[np.argsort(-counts[members], kind="stable")]
    kept, firsts = np.unique(groups[members], return_index=True)
    return list(zip(members[firsts].tolist(), totals[kept].tolist(), strict=True))


def _filler(terms: Terms, counts: sparse.csr_array, frequency: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Terms that are common in a minority language and rare outside it.

    Being rare in the corpus, they have a high idf, and would bind that language's documents into one topic
    whatever they are about.
    """
    spoken = np.concatenate(terms.spoken)
    filler = np.zeros(len(frequency), bool)
    for language, documents in enumerate(np.bincount(spoken)):
        if language and 0 < documents < MINORITY * len(spoken):
            inside = np.bincount(counts[spoken == language].indices, minlength=len(frequency))
            filler |= (inside >= max(FILLER * documents, 5)) & (2 * inside > frequency)
    return filler
