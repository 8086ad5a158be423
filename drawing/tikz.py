"""TikZ from the SVG of our drawings and charts: paths and text, with no gradients or images."""

import io
import math
import re
from typing import Any

import svgelements as svg
from pylatexenc.latexencode import unicode_to_latex

POINTS = 0.75  # per pixel
# What pylatexenc writes in commands that need no package: most Latin letters, Greek and some signs.
SETTABLE = re.compile("[ -~¡£§©«®°±·»¿À-ĥĨ-ķĹ-ľŁ-ňŌ-ťŨ-žΑ-ΡΣ-Ωα-ω–—‘’“”…•€\N{NO-BREAK SPACE}]*")  # noqa: RUF001
# Where pylatexenc would give another glyph than the one typed, or let two join in a ligature.
LITERALS = {
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "-": "-{}",
    ",": ",{}",
}
ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
HEADER = r"""% Needs \usepackage{tikz}. To fit a page: \resizebox{\linewidth}{!}{\input{FILE}}
\begin{tikzpicture}[x=0.75pt, y=-0.75pt, inner sep=0pt, line join=round]%
\tracinglostchars=3 % a character that the font lacks is an error, not a gap
\def\latinface#1{\fontsize{#1}{#1}\usefont{T1}{phv}{m}{n}}%
\def\otherface#1{\fontsize{#1}{#1}\normalfont\sffamily}%"""


def beyond_pdflatex(text: str) -> list[str]:
    """The distinct characters that are written as typed, and set in the document's sans-serif font."""
    return [
        character
        for character in dict.fromkeys(text)
        if not (SETTABLE.fullmatch(character) or character.isspace())
    ]


def _escaped(character: str) -> str:
    if not SETTABLE.fullmatch(character):
        return character
    return LITERALS.get(character) or str(
        unicode_to_latex(character, replacement_latex_protection="braces-all")
    )


def svg_to_tikz(markup: str) -> str:
    """A `tikzpicture` to `\\input`."""
    lines = [HEADER]
    for element in svg.SVG.parse(io.StringIO(markup), reify=False).elements():
        if isinstance(element, svg.Text) and element.text:
            lines.append(_text(element))
        elif isinstance(element, svg.Shape):
            lines.append(_shape(element))
    return "\n".join([*filter(None, lines), "\\end{tikzpicture}%\n"])


def _point(point: Any) -> str:
    return f"({point.x:.2f},{point.y:.2f})"


def _paint(element: Any, role: str, key: str) -> list[str]:
    """The options for an element's "fill" or "stroke", which TikZ knows as `key`."""
    colour = getattr(element, role)
    if colour is None or colour.value is None:
        return []
    opacity = colour.opacity * float(element.values.get("opacity", 1))
    options = [f"{key}={{rgb,255:red,{colour.red};green,{colour.green};blue,{colour.blue}}}"]
    return options + [f"{key} opacity={opacity:.2f}"] * (opacity < 1) if opacity else []


def _path(path: Any, options: list[str]) -> str:
    path = abs(path)  # with its transform applied
    path.approximate_arcs_with_cubics(error=0.25)
    steps = []
    for segment in path:
        if isinstance(segment, svg.Move):
            steps.append(_point(segment.end))
        elif isinstance(segment, svg.Close):
            steps.append("-- cycle")
        elif isinstance(segment, svg.Line):
            steps.append(f"-- {_point(segment.end)}")
        else:
            if isinstance(segment, svg.QuadraticBezier):
                controls = [end + (segment.control - end) * (2 / 3) for end in (segment.start, segment.end)]
            else:
                controls = [segment.control1, segment.control2]
            steps.append(f".. controls {' and '.join(map(_point, controls))} .. {_point(segment.end)}")
    return f"\\path[{', '.join(options)}] " + "\n  ".join(steps) + ";" if steps and options else ""


def _shape(element: Any) -> str:
    stroke = _paint(element, "stroke", "draw")
    if stroke:
        stroke.append(f"line width={element.stroke_width * POINTS:.2f}pt")
        if dashes := re.findall(r"[\d.]+", element.values.get("stroke-dasharray", "")):
            on, off = (float(length) * POINTS for length in (dashes * 2)[:2])
            stroke.append(f"dash pattern=on {on:g}pt off {off:g}pt")
    return _path(svg.Path(element), _paint(element, "fill", "fill") + stroke)


def _text(element: Any) -> str:
    text, matrix = re.sub(r"[^\S\N{NO-BREAK SPACE}]+", " ", element.text), element.transform
    face = "latinface" if SETTABLE.fullmatch(text) else "otherface"
    options = [f"anchor={ANCHORS[element.anchor]}", *_paint(element, "fill", "text")]
    options.append(f"font=\\{face}{{{element.font_size * POINTS:g}}}")
    if angle := round(-math.degrees(math.atan2(matrix.b, matrix.a))):
        options.append(f"rotate={angle}")
    where = _point(svg.Point(element.x, element.y) * matrix)
    return f"\\node[{', '.join(options)}] at {where} {{{''.join(map(_escaped, text))}}};"
