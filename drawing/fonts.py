"""Text as vl-convert sets it: in the Liberation Sans that it brings, and else in the system's fonts.

Liberation Sans has the widths of Arial and Helvetica, so the same boxes fit in any viewer.
"""

import html
import struct
import unicodedata
from functools import cache

UNITS = 1000  # pixels per em
EMOJI_WIDTH = 1.3
IN_NO_FONT = "\u0378"  # unassigned


@cache
def _specimen(text: str) -> bytes:
    """A flattened PNG of the text between two bars. An SVG with no size gets that of its content."""
    import vl_convert

    return vl_convert.svg_to_png(
        f'<svg xmlns="http://www.w3.org/2000/svg"><text y="{UNITS}" font-size="{UNITS}" xml:space="preserve" '
        f'font-family="Liberation Sans" transform="scale(1 0.004)">|{html.escape(text)}|</text></svg>'
    )


def _pixels(text: str) -> int:
    return int(struct.unpack_from(">I", _specimen(text), 16)[0])  # the width in a PNG's header


def _has_no_font(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cs") and (
        unicodedata.category(character) == "Cn" or _specimen(character) == _specimen(IN_NO_FONT)
    )


@cache
def _advance(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":  # alike in all fonts, installed here or not
        return EMOJI_WIDTH if unicodedata.category(character) == "So" else 1
    if unicodedata.category(character) in ("Cc", "Cs") or _has_no_font(character):
        return 1
    return (_pixels(character) - _pixels("")) / UNITS


def text_width(text: str) -> float:
    """The width at font size 1, without kerning.

    >>> round(text_width("Topic 中文"), 1)
    4.7
    """
    return sum(map(_advance, text))


def without_font(text: str) -> list[str]:
    """The distinct characters that a PNG or PDF made on this machine would show as empty boxes."""
    return [
        character for character in dict.fromkeys(text) if not character.isascii() and _has_no_font(character)
    ]
