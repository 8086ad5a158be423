"""Finding things by the name that a user typed."""

import difflib
import re
import unicodedata
from collections.abc import Sequence

from topiclattice.analysis.errors import TopicLatticeError

INDEXED_LENGTH = 500  # an index key over about 8 kB fails its transaction


def fold(name: str) -> str:
    """Lower case without accents. The library's queries do the same in Cypher."""
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFKD", name) if unicodedata.category(c)[0] != "M")
    return name.lower()[:INDEXED_LENGTH]


def loose(name: str) -> str:
    """Also without spacing, and without letters such as ø, ł and ß that carry no separate accent."""
    from anyascii import anyascii

    return " ".join(fold(anyascii(name)).split())


def listing(names: Sequence[str], most: int = 8) -> str:
    shown = ", ".join(repr(name if len(name) <= 80 else name[:79] + "…") for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def nearest(wanted: str, names: Sequence[str], most: int = 5) -> list[str]:
    """Names that hold every typed word, in the order given, then names that are spelled alike."""
    folded = {fold(name): name for name in reversed(names)}
    words = fold(wanted).replace(",", " ").split()
    holding = [name for name in names if all(word in fold(name) for word in words)]
    alike = [folded[key] for key in difflib.get_close_matches(fold(wanted), folded, most, 0.7)]
    return list(dict.fromkeys(holding + alike))[:most]


def find_topic(wanted: str | int, names: Sequence[str]) -> int:
    """A topic's index, from its name, its index, or words that only its name holds."""
    text = str(wanted)
    for found in (
        [i for i, name in enumerate(names) if name == wanted],
        [i for i in range(len(names)) if str(i) == text],
        [i for i, name in enumerate(names) if fold(name) == fold(text)],
        [i for i, name in enumerate(names) if fold(text) in fold(name) and not text.isdigit()],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise TopicLatticeError(f"Topic {text!r} is ambiguous: {listing([names[i] for i in found])}.")
    words = set(re.findall(r"\w+", fold(text)))
    shared = {name: len(words.intersection(re.findall(r"\w+", fold(name)))) for name in names}
    near = nearest(text, names) or sorted(filter(shared.get, names), key=lambda name: -shared[name])[:5]
    hint = f"the nearest are {listing(near)}" if near else f"there are {listing(names) or 'none'}"
    raise TopicLatticeError(f"There is no topic {text!r}: {hint}.")
