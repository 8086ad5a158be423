"""Recognise each document's language by its stop words, and remove that language's alone.

One list for a mixed corpus would take "war", "son" and "car" from its English documents.
"""

import functools
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import stopwordsiso
from numpy.typing import NDArray
from scipy import sparse

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.tokens import Block

# Stopwords ISO's English list holds "state", "world", "web", "text" and hundreds of other content words.
_ENGLISH = """
    about above according accordingly across actually after afterwards again against ago ain al albeit all
    almost alone along alongside already also although always am amid among amongst an and another any
    anybody anyhow anyone anything anyway anywhere are aren around as at away be became because become becomes
    becoming been before beforehand behind being below beneath beside besides between beyond both but by came
    can cannot cf come comes consequently could couldn despite did didn do does doesn doing don done down due
    during each eg eight either else elsewhere enough especially et etc even ever every everybody everyone
    everything everywhere except far few finally first five for former formerly forth four from further
    furthermore get gets getting give given gives go goes going gone got had hadn has hasn have haven having
    he hence her here hereafter hereby herein hereof heretofore herewith hers herself him himself his hitherto
    how however ie if in include included includes including indeed inside instead into is isn it its itself
    just last later latter least less lest let like likewise ll made mainly make makes making many may maybe
    me meanwhile merely might more moreover most mostly much must mustn my myself namely nearly neither never
    nevertheless next nine no nobody none nonetheless nor not nothing notwithstanding now nowhere of off often
    on once one ones only onto or other others otherwise ought our ours ourselves out outside over overall own
    particularly per perhaps please put quite rather re really regarding respectively said same say says
    second seem seemed seeming seems seven several shall she should shouldn since six so some somebody
    somehow someone something sometimes somewhat somewhere soon specifically still such take taken takes ten
    than that the thee their theirs them themselves then thence there thereafter thereby therefore therein
    thereof thereto thereupon these they third this those thou though three through throughout thus thy till
    to together too toward towards two under unless unlike until unto up upon us use used uses using usually
    various ve versus very via viz vs was wasn we well went were weren what whatever when whence whenever
    where whereas whereby wherein whereupon wherever whether which whichever while whilst who whoever whom
    whose why will with within without would wouldn yes yet you your yours yourself yourselves
"""
LEAST_SHARE = 0.12  # of a document's tokens are stop words of its language; a third is usual
SURE_WORDS = 8  # distinct stop words in one document prove that the corpus has their language
SURE_SHARE = 0.2  # and so does this share of its documents, however short they are


class StopWords:
    """The stop words of some languages among the `words` of a corpus. The first is the main language."""

    def __init__(self, words: Sequence[str], languages: Sequence[str]) -> None:
        self.languages = list(languages)
        codes = {word: code for code, word in enumerate(words)}
        self.table = np.zeros((len(words), len(languages)), bool)
        for column, language in enumerate(languages):
            self.table[[codes[word] for word in _stop_words(language) if word in codes], column] = True
        # Papers in any language have English titles and phrases, so English stop words go everywhere.
        self.english = self.table[:, [language == "en" for language in languages]].any(axis=1)
        self.table[self.english] = False
        self.foreign = self.table.any(axis=1)

    def recognise(self, block: Block) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Each document's language, and the number of distinct stop words that show it, unless English."""
        positions = np.flatnonzero(self.foreign.take(block.codes))
        found = sparse.csr_array(
            (np.ones(len(positions), np.int32), (block.documents(positions), block.codes[positions])),
            shape=(len(block), len(self.table)),
        )
        table = sparse.csr_array(self.table)
        hits, distinct = (found @ table).toarray(), (found.sign() @ table).toarray()
        best, rows = (hits + distinct).argmax(axis=1), np.arange(len(block))
        hits, distinct = hits[rows, best], distinct[rows, best]
        english = np.diff(np.searchsorted(np.flatnonzero(self.english.take(block.codes)), block.offsets))
        # Half as many as the English ones will do: an abstract may stand in both languages.
        clear = (distinct >= 2) & (hits >= LEAST_SHARE * np.diff(block.offsets)) & (2 * hits > english)
        fallback = np.zeros(len(block), np.intp)
        if "en" in self.languages:
            fallback[english > hits] = self.languages.index("en")
        return np.where(clear, best, fallback), np.where(clear, distinct, 0)

    def remove(self, block: Block) -> NDArray[np.intp]:
        """Blank the stop words in place, and return each document's language."""
        spoken, _ = self.recognise(block)
        positions = np.flatnonzero(self.foreign.take(block.codes))
        block.codes[positions[self.table[block.codes[positions], spoken[block.documents(positions)]]]] = 0
        np.multiply(block.codes, ~self.english.take(block.codes), out=block.codes)
        return spoken


def find_languages(words: Sequence[str], blocks: Sequence[Block]) -> list[str]:
    """The languages of a corpus, the commonest first. English is always among them."""
    candidates = ["en", *sorted(stopwordsiso.langs() - {"en"})]
    stop_words = StopWords(words, candidates)
    documents, sure = np.zeros(len(candidates), int), np.zeros(len(candidates), bool)
    for block in blocks:
        spoken, evidence = stop_words.recognise(block)
        documents += np.bincount(spoken, minlength=len(candidates))
        sure[spoken[evidence >= SURE_WORDS]] = True
    sure |= documents > SURE_SHARE * documents.sum()
    return [candidates[index] for index in np.argsort(-documents, kind="stable") if sure[index] or not index]


def language_codes(languages: Sequence[str]) -> list[str]:
    """The user's languages as distinct codes that have a stop list."""
    for language in languages:
        if not stopwordsiso.has_lang(language):
            known = ", ".join(sorted(stopwordsiso.langs()))
            raise TopicLatticeError(f"Unknown language {language!r}; give --language one of {known}.")
    return list(dict.fromkeys(language.lower() for language in languages))


@functools.cache
def _stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_ENGLISH.split())
    entries = (unicodedata.normalize("NFKC", entry).lower() for entry in stopwordsiso.stopwords(language))
    return frozenset(word for entry in entries for word in re.split("['’]", entry) if word)
