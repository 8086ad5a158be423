"""The quality and time of drawings: the paper's contexts and 200 ACL authors, beside Graphviz dot."""

import json
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from svgelements import CubicBezier

from benchmarks.harness import ACL, DATA, Row, Timing, load_module, measure
from topiclattice.analysis.analyze import entity_views, make_view
from topiclattice.analysis.context import Context
from topiclattice.analysis.fitting import fit_model
from topiclattice.analysis.terms import term_context
from topiclattice.analysis.view import View
from topiclattice.analysis.weights import choose_threshold, incidence
from topiclattice.drawing.geometric import geometric_drawing
from topiclattice.drawing.line_diagram import line_diagram
from topiclattice.drawing.picture import Picture
from topiclattice.loader.contexts import read_context
from topiclattice.loader.reading import read_corpus

quality = load_module(Path(__file__).parents[1] / "tests" / "drawing_quality.py")


def term_view(context: Context) -> View:
    return make_view(context, core=(0, 0), min_support=0, noun="terms")


def paper_views() -> list[View]:
    contexts = [read_context(DATA / "ssh21" / f"{name}.cxt") for name in ("nejdl", "recsys", "neurips")]
    icebergs = [make_view(context, core=(2, 8), min_support=0.03) for context in contexts]
    cores = [make_view(context, core=(2, 8), min_support=0) for context in contexts[:2]]
    return [*icebergs, *cores, term_view(read_context(DATA / "ssh21" / "terms_from_figure13.cxt"))]


def acl_views(seed: int) -> list[View]:
    """The corpus, its terms, and the 200 authors with the most papers."""
    corpus, _ = read_corpus([ACL])
    model = fit_model(corpus.texts(), 22, seed=seed)
    context = Context(incidence(model.weights, choose_threshold(model.weights)), model.names)
    entities, documents = corpus.links.T
    papers = np.bincount(entities) * (corpus.entities["kind"] == "author").to_numpy()
    groups = [documents[entities == author] for author in np.argsort(-papers, kind="stable")[:200]]
    return [make_view(context), term_view(term_context(model)), *entity_views(context, groups)]


def dot_crossings(parts: Any) -> int:
    """The crossings of dot's layout of the same nodes, at the same sizes, counted in the same way."""
    lines = ['digraph { node [shape=box, fixedsize=true, label=""]; edge [dir=none];']
    for node in parts["concept"]:
        left, top, right, bottom = node.shape.bounds
        lines.append(f"{node.ids[0]} [width={(right - left) / 72:.3f}, height={(bottom - top) / 72:.3f}];")
    lines += [f"{cover.ids[1]} -> {cover.ids[0]};" for cover in parts["cover"]]
    text = subprocess.check_output(["dot", "-Tjson0"], input="\n".join([*lines, "}"]), text=True)
    drawn = defaultdict(list)
    for edge in json.loads(text).get("edges", []):
        points = [tuple(map(float, point.split(","))) for point in edge["pos"].split()]
        curves = [CubicBezier(*points[at : at + 4]) for at in range(0, len(points) - 1, 3)]
        line = shapely.LineString([tuple(curve.point(step / 8)) for curve in curves for step in range(9)])
        drawn["cover"].append(quality.Part((), [], line))
    return int(quality.crossings(drawn))


def drawn_row(job: str, draw: Callable[..., Picture], views: list[View], seed: int) -> Row:
    """The slowest drawing's time. No drawing may have a fault, and ours must cross less than dot's."""
    timings: list[Timing] = [measure(partial(draw, view, seed=seed), repeat=1) for view in views]
    totals: Counter[str] = Counter()
    for view, timing in zip(views, timings, strict=True):
        parts = quality.parts_of(timing.result.svg())
        lines = draw is line_diagram
        assert not (quality.faults(parts) if lines else quality.faults(parts, quality.chained_in(view)))
        totals["crossings"] += quality.crossings(parts)
        totals.update({"crossings by dot": dot_crossings(parts)} if lines else quality.blemishes(parts))
    assert draw is not line_diagram or totals["crossings"] < totals["crossings by dot"]
    note = "; ".join(["no overlap", *(f"{name}: {count}" for name, count in totals.items())])
    slowest = max(timings, key=lambda timing: timing.seconds)
    return Row(f"{job}, slowest of {len(views)}", slowest, limit=1, note=note)


def rows(seed: int | None) -> Iterator[Row]:
    for source, views in (("the paper's contexts", paper_views()), ("ACL", acl_views(seed or 0))):
        yield drawn_row(f"Line diagrams of {source}", line_diagram, views, seed or 0)
        yield drawn_row(f"Geometric drawings of {source}", geometric_drawing, views, seed or 0)
