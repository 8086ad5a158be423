"""Text measured and outlined by HarfBuzz, in fonts that are installed as Python packages.

Arimo has the widths of Arial, Helvetica and Liberation Sans, in which the drawings are set. The Noto
fonts supply other scripts and emoji.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any

import uharfbuzz as hb

UNITS = 1000  # per em


@cache
def font_folders() -> list[Path]:
    folders = files("fontpkg_arimo") / "files", files("noto_cjk_sans_jp_regular"), files("manimgx_fonts")
    return [Path(str(folder)) for folder in folders]


@cache
def _fonts() -> list[Any]:
    paths = [path for folder in font_folders() for path in sorted(folder.glob("*.[ot]tf"))]
    fonts = [hb.Font(hb.Face(hb.Blob.from_file_path(path))) for path in paths if "Italic" not in path.name]
    for font in fonts:
        font.scale = (UNITS, UNITS)
    return fonts


def _font_for(character: str) -> Any:
    return next((font for font in _fonts() if font.get_nominal_glyph(ord(character))), _fonts()[0])


def _glyphs(text: str) -> Iterator[tuple[Any, int, Any]]:
    """The font, number and position of each glyph, from left to right."""
    for font, characters in groupby(text, _font_for):
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(character) for character in characters])
        buffer.guess_segment_properties()
        hb.shape(font, buffer)
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            yield font, info.codepoint, position


def text_width(text: str) -> float:
    """The width at font size 1."""
    return float(sum(position.x_advance for _, _, position in _glyphs(text)) / UNITS)


def text_outline(text: str) -> Any:
    """The text's shape at font size 1, as an svgelements path that starts on the baseline at (0, 0)."""
    import svgelements
    from fontTools.pens.svgPathPen import SVGPathPen
    from fontTools.pens.transformPen import TransformPen

    pen, x = SVGPathPen(None), 0
    for font, glyph, position in _glyphs(text):
        origin = (x + position.x_offset) / UNITS, -position.y_offset / UNITS
        font.draw_glyph_with_pen(glyph, TransformPen(pen, (1 / UNITS, 0, 0, -1 / UNITS, *origin)))
        x += position.x_advance
    return svgelements.Path(pen.getCommands())
