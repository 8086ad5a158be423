"""The report: one HTML file that works offline. The page itself is in page/."""

import base64
import html
import zlib
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.periods import topic_shares
from topiclattice.drawing import charts, vega
from topiclattice.drawing.picture import write_file
from topiclattice.drawing.report_data import Lineage, ReportData, ReportEntity, blocks
from topiclattice.drawing.scripts import asset, script, to_json

__all__ = ["Lineage", "ReportData", "ReportEntity", "write_report"]

STYLES = ("base", "pages", "view")
SCRIPTS = (
    "dom",
    "store",
    "drawings",
    "stage",
    "search",
    "cypher",
    "objects",
    "selection",
    "findings",
    "view_page",
    "pages",
    "main",
)


def write_report(path: str | PathLike[str], data: ReportData) -> None:
    packed = [_pack(name, value) for name, value in blocks(data)]
    if specs := _charts(data):
        packed += [_pack("charts", specs), _pack("vega", vega.library())]
    page = Template(asset("page", "report.html")).substitute(
        title=html.escape(f"{data.corpus_name} · {data.model_name}"),
        styles="\n".join(asset("page", f"{name}.css") for name in STYLES),
        blocks="\n".join(packed),
        layouts=script("page"),
        scripts="\n".join(asset("page", f"{name}.js") for name in SCRIPTS),
    )
    write_file(Path(path), page.encode())


def _pack(name: str, value: Any) -> str:
    """In Base64, no text of the user's can end the element."""
    text = base64.b64encode(zlib.compress(to_json(value).encode(), 1)).decode()
    return f'<script type="text/plain" id="block-{name}">{text}</script>'


def _charts(data: ReportData) -> dict[str, dict[str, Any]]:
    """Those that the model has the data for. One that cannot be drawn gives the reason in its place.

    The page renders them: here, that would take longer than all the rest.
    """
    model, lineage = data.model, data.lineage
    wanted: dict[str, Callable[[], vega.Spec]] = {}
    if model.vocabulary and len(model.names) > 1:
        wanted["map"] = lambda: charts.map_spec(model.components, model.names, data.incidence.sum(axis=0))
        wanted["similarity"] = lambda: charts.similarity_spec(model.components, model.names)
    if not np.isnan(data.years).all():
        years, shares = topic_shares(model.weights, data.years)
        dated = np.floor(data.years[model.weights.any(axis=1)])
        counts = [np.count_nonzero(dated == year) for year in years]
        wanted["years"] = lambda: charts.years_spec(years, shares, model.names, counts)
    if lineage:
        wanted["lineage"] = lambda: charts.lineage_spec(*lineage, model.names)
    specs: dict[str, dict[str, Any]] = {}
    for name, chart in wanted.items():
        try:
            specs[name] = {"spec": vega.themed(chart())}
        except TopicLatticeError as error:
            specs[name] = {"refusal": str(error)}
    return specs
