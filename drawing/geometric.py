"""The geometric drawing of a view (section 6.1 of the paper). The layout is in layout/geometric_*.js."""

from topiclattice.analysis.view import Motif, View
from topiclattice.drawing.engine import draw
from topiclattice.drawing.picture import Picture


def geometric_drawing(view: View, *, highlight: Motif | None = None, seed: int = 0) -> Picture:
    """The view's topics as nodes, and its motifs as edges, polygons, rings, overlaps and enclosures.

    The nodes of the motif to `highlight` are coloured. If it is a crown, it is the only ring.
    """
    return draw("geometricDrawing", view, seed, highlight)
