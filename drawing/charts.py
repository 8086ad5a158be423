"""The usual views of a topic model: similarity, a map, topics by year, sweeps and merge lineage.

A `..._spec` is a chart as Vega-Lite, which the report's page renders by itself.
"""

import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.drawing import vega
from topiclattice.drawing.picture import Picture
from topiclattice.drawing.topic_space import links, places, seriation, similarities
from topiclattice.drawing.vega import Spec, labels, named, quantity, render, row_height

MOST_DESCRIBED = 2000  # cells that carry their own value as text; more would only swell the file
MOST_YEARS = 100  # columns; a longer history is shown in steps of several years
MAP_CELL, MAP_RADIUS = (124, 100), 21
MAP_KEY = "A line joins each topic to the one most like it."
SHADE_STEPS = (1, 2, 4, 6, 9, 12)  # they widen, since most values are small and a few are large

# The column that a sweep varies: its title, the column that tells its lines apart, and its measures.
_SWEEPS = {
    "threshold": ("Threshold", "subject", ["density", "concepts"]),
    "q": ("q: least documents of a topic", "p", ["objects", "attributes", "concepts"]),
    "top": ("Top terms of each topic", None, ["terms", "shared_terms", "concepts"]),
}
_MEASURES = {"objects": "Documents in the core", "attributes": "Topics in the core"}


def _heatmap(values: NDArray[Any], x: Spec, size: tuple[float, int], title: str, number: str) -> Spec:
    """Rows are named by the parameter `rows` and columns by `columns`. NaN stays white."""
    known = values[~np.isnan(values)]
    most = (np.quantile(known, 0.995) or known.max()) if known.any() else 1.0
    unit = float(f"{most / (SHADE_STEPS[-1] + 2):.1g}")
    cells = [
        {"row": row, "column": column, "value": round(float(values[row, column]), 5)}
        for row, column in np.argwhere(~np.isnan(values)).tolist()
    ]
    described = len(cells) <= MOST_DESCRIBED
    text = f"rows[datum.row] + ' · ' + columns[datum.column] + ': ' + format(datum.value, '{number}')"
    scale = {"type": "threshold", "domain": [unit * step for step in SHADE_STEPS], "range": vega.SHADES}
    legend = {"format": number, "gradientLength": 200, "gradientThickness": 12}
    return {
        "data": {"values": cells},
        "transform": [{"calculate": text, "as": "text"}] * described,
        "width": size[0] * values.shape[1],
        "height": size[1] * values.shape[0],
        "mark": {"type": "rect", "aria": described, **({"stroke": "#ffffff"} if size[0] > 8 else {})},
        "encoding": {
            "x": x,
            "y": named("row", "rows", len(values)),
            "color": quantity("value", title, scale=scale, legend=legend),
            **({"description": {"field": "text"}} if described else {}),
        },
    }


def similarity_heatmap(components: NDArray[np.floating], names: Sequence[str]) -> Picture:
    """The cosine of each two topics' term weights, with similar topics next to each other."""
    return render(similarity_spec(components, names))


def similarity_spec(components: NDArray[np.floating], names: Sequence[str]) -> Spec:
    vega.check_topics(names)
    similarity = similarities(components)
    order, step = seriation(similarity), row_height(len(names))
    np.fill_diagonal(similarity, np.nan)
    x = named("column", "columns", len(names), labelAngle=-50)
    ordered = [names[topic] for topic in order]
    spec = _heatmap(similarity[np.ix_(order, order)], x, (step, step), "Cosine", ".2~r")
    return spec | {"params": labels(rows=ordered, columns=ordered)}


def topics_by_year(
    years: ArrayLike,
    shares: ArrayLike,
    names: Sequence[str],
    title: str = "",
    documents: ArrayLike | None = None,
) -> Picture:
    """Each topic's share of each year, as `topic_shares` gives them. Topics that came early are on top.

    Bars of each year's `documents` tell which shares rest on few.
    """
    return render(years_spec(years, shares, names, documents), title)


def years_spec(
    years: ArrayLike, shares: ArrayLike, names: Sequence[str], documents: ArrayLike | None = None
) -> Spec:
    vega.check_topics(names)
    dates, table = np.asarray(years, np.int64), np.asarray(shares, np.float64)
    if not table.any():
        raise TopicLatticeError("No document here has both a date and a topic; load dates with --date.")
    step = next(s for e in range(12) for s in np.multiply((1, 2, 5), 10**e) if np.ptp(dates) < MOST_YEARS * s)
    starts = np.arange(dates.min() // step, dates.max() // step + 1)
    means = pd.DataFrame(table).groupby(dates // step).mean().reindex(starts).to_numpy().T
    used = np.flatnonzero(table.any(axis=0))
    order = used[(dates @ table[:, used] / table[:, used].sum(axis=0)).argsort(kind="stable")]
    width = min(36, 760 // len(starts))
    every = next(count for count in (1, 2, 5, 10) if count * width >= 36)
    x = named("column", "columns", len(starts), labelAngle=0)
    x["axis"]["values"] = np.flatnonzero(starts % every == 0).tolist()
    x["axis"]["title"] = None if step == 1 else f"Means of {step} years"
    spec = _heatmap(means[order], x, (width, row_height(len(order))), "Share", ".1~%")
    rows, columns = [names[topic] for topic in order], [str(start * step) for start in starts]
    if documents is not None:
        counts = np.bincount(dates // step - starts[0], np.asarray(documents))
        spec = {"vconcat": [_document_bars(counts, x, spec["width"]), spec], "spacing": 6}
    return spec | {"params": labels(rows=rows, columns=columns)}


def _document_bars(counts: NDArray[Any], x: Spec, width: float) -> Spec:
    title = {"titleAngle": 0, "titlePadding": 14, "titleAlign": "right", "titleBaseline": "middle"}
    y = quantity("count", "Documents", axis=title | {"tickCount": 2, "tickMinStep": 1, "format": ",d"})
    return {
        "data": {"values": [{"column": at, "count": count} for at, count in enumerate(counts.tolist())]},
        "transform": [
            {"filter": "datum.count"},
            {"calculate": "columns[datum.column] + ': ' + format(datum.count, ',d')", "as": "text"},
        ],
        "width": width,
        "height": 48,
        "mark": {"type": "bar", "color": "#8d99a8", "stroke": "#8d99a8", "width": {"band": 0.75}},
        "encoding": {"x": x | {"axis": None}, "y": y, "description": {"field": "text"}},
    }


def topic_map(components: NDArray[np.floating], names: Sequence[str], sizes: ArrayLike) -> Picture:
    """Similar topics near each other, each joined to the one most like it. Areas follow `sizes`."""
    return render(map_spec(components, names, sizes))


def map_spec(components: NDArray[np.floating], names: Sequence[str], sizes: ArrayLike) -> Spec:
    vega.check_topics(names)
    similarity, counts = similarities(components), np.asarray(sizes, np.float64)
    points = places(similarity, *MAP_CELL) + np.array([MAP_CELL[0] / 2, MAP_RADIUS])
    shares = counts / counts.max() if counts.any() else np.full(len(names), 0.3)
    radii = np.maximum(MAP_RADIUS * np.sqrt(shares), 3)
    topics = [
        {
            "x": x,
            "y": y,
            "area": 4 * r * r,
            "text": vega.printable(f"{name}: {count:,.10g}" if count else name),
        }
        | _label(name, x, y + r + 3)
        for (x, y), r, name, count in zip(points.tolist(), radii.tolist(), names, counts, strict=True)
    ]
    pairs = np.argwhere(np.triu(links(similarity)))
    lines = [dict(zip(("x", "y", "x2", "y2"), points[pair].ravel(), strict=True)) for pair in pairs]
    x, y, left, top = (quantity(field, None, scale=None, axis=None) for field in ("x", "y", "left", "top"))
    ends = {"x2": {"field": "x2"}, "y2": {"field": "y2"}}
    label = {"type": "text", "baseline": "top", "fontSize": 12, "limit": MAP_CELL[0] - 8, "aria": False}
    layers: list[Spec] = [
        {
            "data": {"values": lines},
            "mark": {"type": "rule", "color": "#b4bfcc", "strokeWidth": 1.5, "aria": False},
            "encoding": {"x": x, "y": y, **ends},
        },
        {
            "mark": {"type": "rect", "color": "#ffffff", "aria": False},
            "encoding": {"x": left, "y": top, "x2": {"field": "right"}, "y2": {"field": "bottom"}},
        },
        {
            "name": "topics",
            "mark": {"type": "circle", "color": "#66a5d4", "stroke": vega.BLUE, "opacity": 1},
            "encoding": {"x": x, "y": y, "size": quantity("area", None, scale=None)}
            | {"description": {"field": "text"}},
        },
        {
            "mark": label | {"color": vega.INK, "lineHeight": 13},
            "encoding": {"x": x, "y": top, "text": {"field": "lines"}},
        },
    ]
    width, height = (points.max(axis=0) + np.array([MAP_CELL[0] / 2, MAP_RADIUS + 40])).tolist()
    key = MAP_KEY + " Areas follow the number of documents." * bool(counts.any())
    caption = {"text": key, "orient": "bottom", "color": vega.MUTED, "fontSize": 12, "fontWeight": "normal"}
    return {"data": {"values": topics}, "layer": layers, "width": width, "height": height, "title": caption}


def _label(name: str, middle: float, top: float) -> Spec:
    """A name's lines, and the white plate that keeps links from striking through them."""
    joined = vega.printable(name).replace(" / ", "\N{NO-BREAK SPACE}/ ")
    lines = textwrap.wrap(joined, 18, max_lines=3, placeholder="…", break_on_hyphens=False) or [""]
    half, bottom = 2.8 * max(map(len, lines)), top + 13 * len(lines) + 1
    return {"lines": lines, "left": middle - half, "right": middle + half, "top": top, "bottom": bottom}


def sweep_plot(frame: pd.DataFrame | Mapping[int, ArrayLike], title: str = "") -> Picture:
    """Any table of `analysis.sweeps`, or the result of `coherence_sweep`: one panel for each measure.

    Coherence may also come as a table with the columns `topics` and `coherence`.
    """
    if not isinstance(frame, pd.DataFrame):
        pairs = [(count, float(value)) for count, values in frame.items() for value in np.ravel(values)]
        frame = pd.DataFrame(pairs, columns=["topics", "coherence"])
    varied = next((column for column in (*_SWEEPS, "coherence", "view_concepts") if column in frame), None)
    if varied is None or frame.empty:
        raise TopicLatticeError("There is no sweep to plot in this table; pass a sweep's own, with its rows.")
    if "subject" in frame:
        frame = frame.assign(subject=frame["subject"].map(vega.printable))
    if varied == "q" and "subject" in frame:  # the lines are those of p, so each subject needs its own row
        rows = [
            _sweep_row(part, varied) | {"title": name} for name, part in frame.groupby("subject", sort=False)
        ]
        return render({"vconcat": rows, "spacing": 24}, title)
    return render(_sweep_row(frame, varied), title)


def _sweep_row(frame: pd.DataFrame, varied: str) -> Spec:
    if varied in _SWEEPS:
        panels = [_sweep_panel(frame, varied, m) for m in _SWEEPS[varied][2] if m in frame]
    else:
        panels = [_coherence_panel(frame) if varied == "coherence" else _entity_panel(len(frame))]
    values = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return {"data": {"values": values}, "hconcat": panels, "spacing": 30}


def _sweep_panel(frame: pd.DataFrame, varied: str, measure: str) -> Spec:
    title, series, _ = _SWEEPS[varied]
    ticks = {"values": sorted(set(frame[varied].tolist())), "grid": False, "labelOverlap": "greedy"}
    spread = {"type": "symlog" if varied == "q" else "linear", "zero": False, "nice": False, "padding": 10}
    positive = frame[measure].dropna().loc[lambda values: values > 0]
    name = _MEASURES.get(measure, measure.replace("_", " ").capitalize())
    y = quantity(measure, name, axis={"tickCount": 6} | ({} if measure == "density" else {"tickMinStep": 1}))
    if len(positive) and positive.max() > 50 * positive.min() >= 50:
        powers = [0, *(m * 10**e for e in range(int(np.log10(positive.max())) + 1) for m in (1, 3))]
        y |= {"scale": {"type": "symlog"}, "axis": {"values": powers}, "title": f"{y['title']} (log scale)"}
    encoding = {"x": quantity(varied, title, axis=ticks, scale=spread), "y": y}
    layers: list[Spec] = [
        {"mark": {"type": "line", "color": vega.BLUE}},
        {"mark": {"type": "point", "color": vega.BLUE, "filled": True, "opacity": 1, "size": 50}},
    ]
    if series:
        key = {"field": series, "type": "nominal", "title": "p" if series == "p" else None}
        scale = {"domain": frame[series].unique().tolist()}  # only equal domains share one legend
        encoding["color"] = key | {"scale": scale | {"range": vega.SERIES}}
        layers[1]["encoding"] = {"shape": key | {"scale": scale}}
    return {"width": 270, "height": 220, "layer": layers, "encoding": encoding}


def _coherence_panel(frame: pd.DataFrame) -> Spec:
    ticks = {"values": sorted(set(frame["topics"].tolist())), "format": "d", "grid": False}
    x = quantity("topics", "Topics", scale={"zero": False, "nice": False, "padding": 24}, axis=ticks)
    y = quantity("coherence", "Coherence (NPMI): each topic, and the mean", scale={"zero": False})
    each = {"mark": {"type": "circle", "color": vega.MUTED, "opacity": 0.3}, "encoding": {"x": x, "y": y}}
    line = {"type": "line", "color": vega.VERMILION, "point": {"size": 60, "color": vega.VERMILION}}
    mean = {"mark": line, "encoding": {"x": x, "y": y | {"aggregate": "mean"}}}
    return {"width": 460, "height": 280, "layer": [each, mean]}


def _entity_panel(count: int) -> Spec:
    stages = {"concepts": "In all", "core_concepts": "In the core", "view_concepts": "In its iceberg"}
    key = {"field": "key", "type": "nominal", "title": None, "sort": list(stages)}
    legend = {"labelExpr": f"{stages}[datum.value]"}
    figure = {"type": "text", "align": "left", "dx": 4, "fontSize": 10, "color": vega.INK}
    return {
        "width": 420,
        "height": 46 * count,
        "transform": [{"fold": list(stages)}],
        "encoding": {
            "x": quantity("value", "Concepts", axis={"tickCount": 6, "tickMinStep": 1}),
            "y": {"field": "subject", "sort": None, "title": None},
            "yOffset": key,
        },
        "layer": [
            {"mark": "bar", "encoding": {"color": key | {"scale": {"range": vega.SERIES}, "legend": legend}}},
            {"mark": figure, "encoding": {"text": {"field": "value", "format": ",d"}}},
        ],
    }


def lineage_plot(
    batches: Sequence[str], history: Sequence[Sequence[int]], names: Sequence[str], title: str = ""
) -> Picture:
    """Which batches fitted each merged topic. `history` has, per batch, the merged index of each topic.

    A number marks where several topics of one batch went into the same merged topic.
    """
    return render(lineage_spec(batches, history, names), title)


def lineage_spec(batches: Sequence[str], history: Sequence[Sequence[int]], names: Sequence[str]) -> Spec:
    vega.check_topics(names)
    found = Counter((int(topic), batch) for batch, targets in enumerate(history) for topic in targets)
    if not found:
        raise TopicLatticeError("This model has no lineage; fit with --per year or --shards, or use merge.")
    lives: dict[int, list[int]] = {}
    for topic, batch in found:
        lives.setdefault(topic, []).append(batch)
    order = sorted(lives, key=lambda topic: (lives[topic][0], -lives[topic][-1], -len(lives[topic]), topic))
    kinds = ["First fitted", "Fitted again"]
    dots = [
        {"row": row, "batch": batch, "count": found[topic, batch], "kind": kinds[batch > lives[topic][0]]}
        for row, topic in enumerate(order)
        for batch in lives[topic]
    ]
    width = max(16, min(44, 760 // len(batches)))
    upright = max(map(len, batches)) * 7 + 6 <= width
    x = named("batch", "batches", len(batches), orient="top", labelAngle=0 if upright else -50, grid=True)
    key = {"field": "kind", "type": "nominal", "title": None}
    layers: list[Spec] = [
        {"mark": {"type": "line", "color": vega.SHADES[2]}, "encoding": {"detail": {"field": "row"}}},
        {
            "mark": {"type": "point", "filled": True, "opacity": 1, "size": 150},
            "encoding": {
                "color": key | {"scale": {"domain": kinds, "range": [vega.VERMILION, vega.BLUE]}},
                "shape": key | {"scale": {"domain": kinds, "range": ["square", "circle"]}},
            },
        },
        {
            "transform": [{"filter": "datum.count > 1"}],
            "mark": {"type": "text", "color": "#ffffff", "fontSize": 10},
            "encoding": {"text": {"field": "count"}},
        },
    ]
    return {
        "params": labels(rows=[names[topic] for topic in order], batches=batches),
        "data": {"values": dots},
        "width": width * len(batches),
        "height": row_height(len(order)) * len(order),
        "encoding": {"x": x, "y": named("row", "rows", len(order), grid=True)},
        "layer": [layer | {"mark": layer["mark"] | {"aria": False}} for layer in layers],
    }
