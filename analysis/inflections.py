"""Which terms are inflections of one word."""

import re
from collections.abc import Sequence

_ENDING = re.compile(r"(?:ings?|ed|s)$")
_ACRONYMS = re.compile(r"[b-df-hj-np-tv-xz]{2,}s|[cgt]pus")
_IRREGULAR = {
    "analyses": "analysis",
    "children": "child",
    "corpora": "corpus",
    "crises": "crisis",
    "criteria": "criterion",
    "diagnoses": "diagnosis",
    "embed": "embedded",
    "embeds": "embedded",
    "hypotheses": "hypothesis",
    "indices": "index",
    "matrices": "matrix",
    "men": "man",
    "mice": "mouse",
    "phenomena": "phenomenon",
    "stimuli": "stimulus",
    "vertices": "vertex",
    "women": "woman",
}


def inflection_keys(terms: Sequence[str], language: str = "en") -> list[str]:
    """One key per term, equal for the inflections of a word. Keys are for comparing, never for showing.

    A key depends on its term alone, so models with different vocabularies agree on it.

    >>> keys = inflection_keys(["model", "Modelling", "general", "generation"])
    >>> keys[0] == keys[1], keys[2] == keys[3]
    (True, False)
    """
    spelled = [term.lower().replace("-", "").replace("_", " ") for term in terms]
    phrases = {term: term.split() for term in spelled if " " in term}
    words = list(set(spelled).difference(phrases).union(*phrases.values()))
    keys = dict(zip(words, _word_keys(words, language), strict=True))
    keys |= {phrase: " ".join(keys[word] for word in parts) for phrase, parts in phrases.items()}
    return [keys[term] for term in spelled]


def _word_keys(words: list[str], language: str) -> list[str]:
    import Stemmer

    try:
        stemmer = Stemmer.Stemmer(language, 0)
    except KeyError:  # Snowball has none for this language; Chinese, for one, needs none
        return words
    if language != "en":
        return list(stemmer.stemWords(words))
    # The stem alone would join "general" with "generation", and the ending alone "news" with "new".
    words = [word[:-1] if _ACRONYMS.fullmatch(word) else _IRREGULAR.get(word, word) for word in words]
    return [
        f"{stem}:{_without_ending(word)}" for word, stem in zip(words, stemmer.stemWords(words), strict=True)
    ]


def _without_ending(word: str) -> str:
    base = _ENDING.sub("", word).removesuffix("ed").rstrip("seiy")  # as in "speed", "bias" and "studying"
    return base[:-1] if base[-1:] == base[-2:-1] else base
