"""Cut texts into words.

Texts are only split at spaces. The slow rules for punctuation, letter case and scripts then run once per
distinct piece, not once per occurrence.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import stopwordsiso
from icu4py.breakers import WordBreaker
from numpy.typing import NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.markup import prose
from topiclattice.analysis.threads import in_threads, slices

BLOCK = 16_384  # documents

# Thai, Lao, Burmese, Khmer, Japanese and Chinese are written without spaces.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")
_SPELLING = str.maketrans({"\u00ad": "", "\u200c": "", "\u2010": "-", "’": "'", "İ": "i"})
_CHINESE_STOP_WORDS = stopwordsiso.stopwords("zh")
_RULES = (
    (r"[^\pL\pM\pN'-]+", " . "),  # a full stop stays as a mark that no two-word term crosses
    (r"(^|[ '-])(anti|co|cross|inter|intra|multi|non|post|pre|re|self|semi|sub)-(\pL)", r"\1\2_\3"),
    (r"['-]", " "),
    ("_", "-"),
)
# Marks, numbers, ordinals, single letters other than Chinese ones, and Japanese particles and endings
_NOT_A_WORD = r"^(?:\PL*|\d+(?:st|nd|rd|th|s)|\P{Han}|\p{Hiragana}{2})$"


@dataclass(frozen=True, eq=False)
class Block:
    """Consecutive documents. Document i is `codes[offsets[i]:offsets[i + 1]]`."""

    codes: NDArray[np.int32]
    offsets: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def documents(self, positions: NDArray[np.intp]) -> NDArray[np.intp]:
        """The document that holds each of the sorted positions in `codes`."""
        return np.repeat(np.arange(len(self)), np.diff(np.searchsorted(positions, self.offsets)))


def tokenize(texts: Sequence[str]) -> tuple[list[str], list[Block]]:
    """The distinct lower-case words, and the texts as positions in that list.

    Position 0, the empty string, stands for whatever is not a word.

    >>> words, [block] = tokenize(["Pre-trained <b>models</b>, 2 of them"])
    >>> [words[code] for code in block.codes]
    ['pre-trained', 'models', '', '', 'of', 'them']
    """
    listed = text_list(texts)
    parts = list(in_threads(lambda rows: _tokenize(listed[rows]), slices(len(listed), BLOCK)))
    distinct = pa.concat_arrays([pa.array([""], pa.large_string()), *(words for words, _ in parts)])
    encoded = distinct.dictionary_encode()
    codes, start = encoded.indices.to_numpy(), 1
    for words, block in parts:
        block.codes[:] = codes[start : start + len(words)].take(block.codes)
        start += len(words)
    return encoded.dictionary.to_pylist(), [block for _, block in parts]


def text_list(texts: Iterable[str]) -> Sequence[str]:
    if isinstance(texts, str):
        raise TopicLatticeError("The texts are one string; pass a list with one string per document.")
    return texts if isinstance(texts, Sequence) else list(texts)


def has_text(texts: Iterable[str]) -> NDArray[np.bool_]:
    """Which texts are neither missing nor blank."""
    return np.array([isinstance(text, str) and bool(text) and not text.isspace() for text in texts], bool)


def _tokenize(texts: Sequence[str]) -> tuple[pa.Array, Block]:
    try:
        strings = pa.array(texts, pa.large_string(), from_pandas=True).fill_null("")
    except (pa.ArrowException, UnicodeError) as error:
        raise TopicLatticeError(f"A document is not valid text ({error}); pass one string each.") from error
    pieces = pc.ascii_split_whitespace(prose(strings))
    distinct = pieces.values.dictionary_encode()
    split = _split(distinct.dictionary)
    words = split.values.dictionary_encode()
    expanded = pa.ListArray.from_arrays(split.offsets, words.indices).take(distinct.indices)
    spelled = pc.if_else(pc.match_substring_regex(words.dictionary, _NOT_A_WORD), "", words.dictionary)
    return spelled, Block(expanded.values.to_numpy().copy(), expanded.offsets.take(pieces.offsets).to_numpy())


def _split(pieces: pa.Array) -> pa.ListArray:
    """The words of each piece."""
    unusual = pc.invert(pc.string_is_ascii(pieces))
    normal = pa.array([_normalize(piece) for piece in pieces.filter(unusual).to_pylist()], pieces.type)
    pieces = pc.ascii_lower(pc.replace_with_mask(pieces, unusual, normal))
    mixed = pc.invert(pc.ascii_is_alpha(pieces))
    spaced = pieces.filter(mixed)
    for pattern, replacement in _RULES:
        spaced = pc.replace_substring_regex(spaced, pattern, replacement)
    return pc.ascii_split_whitespace(pc.replace_with_mask(pieces, mixed, pc.ascii_trim_whitespace(spaced)))


def _normalize(piece: str) -> str:
    return _UNSPACED.sub(_segment, unicodedata.normalize("NFKC", piece).translate(_SPELLING).lower())


def _segment(run: re.Match[str]) -> str:
    """ICU's words, set off by apostrophes, which part words but not two-word terms.

    A technical term that ICU does not know comes as single characters, which are joined again.
    """
    groups = groupby(WordBreaker(run[0], "und"), _is_loose)
    return "'" + "'".join(("" if loose else "'").join(group) for loose, group in groups) + "'"


def _is_loose(word: str) -> bool:
    return len(word) == 1 and word >= "\u3400" and word not in _CHINESE_STOP_WORDS
