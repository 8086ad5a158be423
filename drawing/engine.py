"""Runs a layout in an embedded JavaScript engine, which has no access to files or the network."""

import json
import string
from dataclasses import replace

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.view import Motif, View
from topiclattice.drawing.fonts import text_width
from topiclattice.drawing.picture import Picture
from topiclattice.drawing.scripts import script, to_json

OWN_CHARACTERS = string.printable + "…•·–\N{NO-BREAK SPACE}"


def draw(drawing: str, view: View, seed: int, highlight: Motif | None = None) -> Picture:
    from py_mini_racer import MiniRacer

    if highlight and not set(highlight.attributes) <= {a for intent in view.intents for a in intent}:
        raise TopicLatticeError("The motif to highlight is not of this view. Pass one of the view's motifs.")
    examples = (example for pattern in view.patterns for example in pattern.examples)
    characters = set("".join([OWN_CHARACTERS, *view.attributes, *examples]))
    advances = {character: text_width(character) for character in characters}
    drawn = replace(view, rules=[], implications=[], trust=None)  # these can be many, and none is drawn
    arguments = to_json([drawing, drawn, {"seed": seed % 2**31, "highlight": highlight}, advances])
    with MiniRacer() as engine:
        engine.eval(script("layout", "from_python"))
        result = engine.call("drawForPython", *json.loads(arguments))
    if "refusal" in result:
        raise TopicLatticeError(result["refusal"])
    return Picture(result["svg"])
