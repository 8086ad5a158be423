"""What all charts share: the theme, axes of names, and rendering by Vega-Lite."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from platformdirs import user_cache_path

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.drawing.picture import Picture, converter

Spec = dict[str, Any]

INK, MUTED, GRID = "#1b2430", "#566170", "#e4e8ed"
# Okabe and Ito's palette, whose colours differ under every common colour blindness.
BLUE, VERMILION = "#0072b2", "#d55e00"
SERIES = [BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK]
# One hue that only darkens, so it also reads in grey.
SHADES = ["#f3f6fa", "#d3e4f3", "#a3c8e6", "#66a5d4", "#2b7dba", "#0b5394", "#082f5c"]

MOST_TOPICS = 300
NAME_WIDTH = 230  # pixels
LONGEST_NAME = 120  # characters; Vega takes many seconds to fit a far longer one to its width

_TEXT = {"labelColor": INK, "titleColor": MUTED, "labelFontSize": 12, "titleFontSize": 12}
_THEME = {
    "font": "Arial, Helvetica, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": _TEXT | {"titleFontWeight": "normal", "gridColor": GRID, "domain": False, "ticks": False},
    "axisX": {"labelPadding": 6},
    "axisY": {"labelPadding": 8},
    "legend": _TEXT | {"titleFontWeight": "normal", "labelLimit": NAME_WIDTH, "titleLimit": 0},
    "title": {"anchor": "start", "color": INK, "fontSize": 15, "offset": 12, "limit": 800},
}


def themed(spec: Spec, title: str = "") -> Spec:
    heading = {"title": printable(title)} if title else {}
    return spec | heading | {"config": _THEME, "padding": 14, "background": "#ffffff"}


def render(spec: Spec, title: str = "") -> Picture:
    return Picture(converter().vegalite_to_svg(themed(spec, title), allowed_base_urls=[]))


def library() -> str:
    """A script that gives a browser `vegaEmbed`. Bundling takes a second, so the result is kept."""
    kept = user_cache_path("topiclattice") / f"vega-{converter().__version__}.js"
    with suppress(OSError):
        return kept.read_text(encoding="utf-8")
    script: str = converter().javascript_bundle()
    with suppress(OSError):  # a cache that cannot be written only costs time
        kept.parent.mkdir(parents=True, exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_text(script, encoding="utf-8")
        draft.replace(kept)
    return script


def check_topics(names: Sequence[str]) -> None:
    if len(names) > MOST_TOPICS:
        raise TopicLatticeError(
            f"{len(names):,} topics are too many to read in one chart (the limit is {MOST_TOPICS}). "
            "Lower --topics, or --match-threshold in a merge."
        )


def printable(text: str) -> str:
    """On one short line, and without the control characters that SVG cannot hold."""
    text = text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 1]}…"
    return "".join(c if " " <= c < "\ud800" or "\udfff" < c < "\ufffe" or c > "\uffff" else " " for c in text)


def labels(**lists: Sequence[str]) -> list[Spec]:
    """Parameters that hold the users' names, so that no name is ever read as a field or an expression."""
    return [{"name": key, "value": [printable(name) for name in names]} for key, names in lists.items()]


def named(field: str, names: str, count: int, **axis: Any) -> Spec:
    """A channel of positions 0, 1, 2, ..., which are labelled from the parameter `names`."""
    return {
        "field": field,
        "type": "ordinal",
        "scale": {"domain": list(range(count))},
        "axis": {"title": None, "labelExpr": f"{names}[datum.value]", "labelLimit": NAME_WIDTH, **axis},
    }


def quantity(field: str, title: str | None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def row_height(count: int) -> int:
    return 22 if count <= 40 else 15
