"""Remove what is not prose from abstracts: HTML, JATS, LaTeX, addresses and publishers' notices."""

import html
from collections.abc import Callable
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

# The patterns are RE2's, whose time is linear in the text.
_ENTITY = r"&#?\w{2,8};"
_TAGS = [
    r"<!--.*?-->",
    *(rf"<{tag}\b[^>]*>.*?</{tag}>" for tag in ("script", "style", "jats:title", "mml:math", "math")),
    r"<(?:jats:)?tex-math\b[^>]*>.*?</(?:jats:)?tex-math>",
    # Attributes need a value, so that "a<b and c>d" is not a tag.
    r"""</?[a-z][\w:.-]*(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>]+))*\s*/?>""",
]
_LATEX_ACCENT = r"""\{\\["'`^~=.]\{?([a-zA-Z])\}?\}|\\["'`^~=.](?:\{([a-zA-Z])\}|([a-zA-Z]))"""
_LATEX = (
    r"\\(?:cite[a-z]*|[a-z]*ref|label|url|begin|end|usepackage|documentclass|setlength)\*?"
    r"(?:\[[^\]]*\])*\{[^{}]*\}|\\[a-zA-Z]+"
)
_ADDRESS = r"(?:https?://|www\.|\bdoi:\s?|\b10\.\d{4,9}/|\bgithub\.com/)[!-~]+|[\w.+-]+@[\w-]+\.[\w.-]+"
_MARK = r"(?:(?i:copyright):?\s*)?(?:[©Ⓒⓒ]|\([cC]\)\s*(?:19|20)\d\d\b)|Copyright:?\s+(?:19|20)\d\d\b"
_HOLDER = r"\.?(?:[\s,&]*(?:\d{4}\.?|(?:by|the|of|and|for)\b|\(s\)|\p{Lu}[\pL+-]*)){0,10}(?:\.\p{Lu}\.)?"
_NOTICES = [
    # A notice after the last sentence runs to the end. Any other has only a name to go by.
    rf"[.!?)\]”\"] *(?:{_MARK})[^\n]{{0,300}}\s*$",
    rf"(?:{_MARK}){_HOLDER}",
    r"(?i:all rights reserved|this article is protected by copyright|psyc?info database record)",
    r"(?i:this (?:is an open.access article|article is (?:licensed|distributed) under)[^.]*)",
    rf"Published by (?:Elsevier|Oxford|Wiley|Springer|Informa|BMJ|Emerald|IOP|Cambridge){_HOLDER}",
    r"(?i:\[no abstract available\])",
]
_ANY_NOTICE = r"(?i)[©ⓒ]|\(c\)|copyright|rights reserved|published by|this article is|access article|\[no abs"
_ANY_ADDRESS = r"@|://|www\.|doi:|10\.\d{4}|github\.com"
_ANYTHING = rf"{_ANY_NOTICE}|{_ANY_ADDRESS}|{_ENTITY}|[<\\]"


def prose(texts: pa.Array) -> pa.Array:
    """The texts with a space, or a full stop, where the rest stood.

    >>> prose(pa.array([r"<p>R&amp;D in \\emph{Spain}</p>"]))[0].as_py().split()
    ['R&D', 'in', '{Spain}']
    """
    return _where(_ANYTHING, _clean, texts)


def _clean(texts: pa.Array) -> pa.Array:
    texts = _where(_ENTITY, _unescape, texts)
    for sign, pattern, replacement in (
        ("<", "(?is)" + "|".join(_TAGS), " "),
        (r"\\", _LATEX_ACCENT, r"\1\2\3"),
        (r"\\", _LATEX, " "),
        (_ANY_ADDRESS, _ADDRESS, " . "),
        (_ANY_NOTICE, "|".join(_NOTICES), " . "),
    ):
        texts = _where(
            sign, partial(pc.replace_substring_regex, pattern=pattern, replacement=replacement), texts
        )
    return texts


def _unescape(texts: pa.Array) -> pa.Array:
    # Twice, since exports often escape markup that was escaped already.
    return pa.array([html.unescape(html.unescape(text)) for text in texts.to_pylist()], texts.type)


def _where(pattern: str, change: Callable[[pa.Array], pa.Array], texts: pa.Array) -> pa.Array:
    """Change only the texts that match, which are few."""
    found = pc.match_substring_regex(texts, pattern)
    return pc.replace_with_mask(texts, found, change(texts.filter(found))) if found.true_count else texts
