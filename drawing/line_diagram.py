"""Line diagrams of a view (sections 5.3 and 5.4 of the paper). The layout is in layout/line_*.js."""

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.view import Motif, View
from topiclattice.drawing.engine import draw
from topiclattice.drawing.picture import Picture


def line_diagram(view: View, *, highlight: Motif | None = None, seed: int = 0) -> Picture:
    """The view's concepts, each with its size below the names of the topics that first appear there.

    The motif to `highlight` is coloured, and its edges are the first to be kept from crossing.
    """
    return draw("lineDiagram", view, seed, highlight)


def period_diagrams(view: View, *, seed: int = 0) -> Picture:
    """One layout, repeated for each of the view's periods with that period's supports."""
    if not view.periods:
        raise TopicLatticeError("This view has no periods to draw. Give some with --periods.")
    return draw("periodDiagrams", view, seed)
