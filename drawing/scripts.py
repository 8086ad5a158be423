"""The JavaScript of the layouts, and the JSON that it reads.

Layouts are written once, in JavaScript, so that the report lays out any of thousands of views on
demand, while Python draws a single one with the same code (`engine.py`).
"""

import json
from importlib.resources import files
from typing import Any

LAYOUT = (
    "plane",
    "text",
    "svg",
    "view",
    "line_order",
    "line_relax",
    "line_layout",
    "line_diagram",
    "geometric_structure",
    "geometric_cost",
    "geometric_layout",
    "geometric_labels",
    "geometric_drawing",
)


def asset(folder: str, name: str) -> str:
    return (files(f"topiclattice.drawing.{folder}") / name).read_text(encoding="utf-8")


def script(folder: str, *names: str) -> str:
    """The layouts and the named files as one script: the files share a scope."""
    parts = [asset("layout", f"{name}.js") for name in LAYOUT] + [asset(folder, f"{n}.js") for n in names]
    return "\n".join(['"use strict";', *parts])


def to_json(value: Any) -> str:
    """Dataclasses become objects, and named tuples arrays."""
    return json.dumps(value, default=vars, separators=(",", ":"), check_circular=False)
