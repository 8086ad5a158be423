"""The quality of a drawing, measured on its SVG alone. The tests and the benchmark share it."""

import io
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import combinations, product

import shapely
import svgelements as svg

from topiclattice.drawing.fonts import text_width

NODES = ("concept", "topic")
EDGES = ("cover", "edge", "chain")


@dataclass
class Part:
    """A node, edge, label or motif shape. `ids` are the numbers in its data attribute."""

    ids: tuple
    classes: list
    shape: object = None
    lines: list = field(default_factory=list)
    boxes: list = field(default_factory=list)  # of the lines


def _points(element):
    points = []
    for segment in abs(svg.Path(element)):
        if isinstance(segment, svg.Move | svg.Linear):
            points.append(tuple(segment.end))
        else:
            points.extend(tuple(segment.point(step / 6)) for step in range(1, 7))
    return points


def _text_box(text):
    x, y = svg.Point(text.x, text.y) * text.transform
    width = text.font_size * text_width(text.text)
    left = x - width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    return shapely.box(left, y - 0.75 * text.font_size, left + width, y + 0.2 * text.font_size)


def _leaves(element):
    return element.select() if isinstance(element, svg.Group) else [element]


def parts_of(markup):
    """The parts of a drawing by their first class, and its "page"."""
    document = svg.SVG.parse(io.StringIO(markup), reify=False)
    parts = defaultdict(list, page=[Part((), [], shapely.box(0, 0, document.width, document.height))])
    for element in document.select():
        own = element.values["attributes"]
        if not (classes := own.get("class", "").split()):
            continue
        numbers = own.get("data-cover") or own.get("data-nodes") or own.get("data-concept", "")
        part = Part(tuple(map(int, numbers.split())), classes)
        for leaf in _leaves(element):
            if isinstance(leaf, svg.Text):
                part.lines.append(leaf.text or "")
                part.boxes.append(_text_box(leaf) if leaf.text else shapely.Polygon())
            elif classes[0] in EDGES and isinstance(leaf, svg.Path) and part.shape is None:
                part.shape = shapely.LineString(_points(leaf))
            elif leaf is element or leaf.values["attributes"].get("class") == "outline":
                part.shape = shapely.Polygon(_points(leaf))
        parts[classes[0]].append(part)
    return parts


def _all(parts, kinds):
    return [part for kind in kinds for part in parts[kind]]


def crossings(parts):
    """The points outside nodes at which two edges cross. Edges that leave a node together do not."""
    nodes = shapely.union_all([node.shape.buffer(1.5) for node in _all(parts, NODES)])
    count = 0
    for a, b in combinations(_all(parts, EDGES), 2):
        pieces = shapely.get_parts(a.shape.intersection(b.shape))
        stems = shapely.union_all([piece.buffer(1.5) for piece in pieces if piece.length])
        count += sum(not (p.is_empty or p.intersects(nodes) or p.intersects(stems)) for p in pieces)
    return count


def faults(parts, chained=lambda a, b: False):
    """What must never happen, by name. `chained` tells by their ids which nodes may overlap."""
    nodes, edges, plates = _all(parts, NODES), _all(parts, EDGES), _all(parts, ("witness", "note"))
    labels = [(part, box) for part in [*nodes, *plates, *parts["legend"]] for box in part.boxes]
    page = parts["page"][0].shape
    found = {
        "nodes overlap": sum(
            a.shape.intersects(b.shape) and not chained(a.ids, b.ids) for a, b in combinations(nodes, 2)
        ),
        "labels overlap": sum(a.intersects(b) for (_, a), (_, b) in combinations(labels, 2)),
        "label on a foreign node": sum(
            owner is not node and box.intersects(node.shape) for (owner, box), node in product(labels, nodes)
        ),
        "name outside its node": sum(not n.shape.covers(box) for n in nodes for box in n.boxes if box.area),
        "edge through a node": sum(
            edge.shape.intersects(node.shape.buffer(-1) if own else node.shape)
            for edge, node in product(edges, nodes)
            if not (own := set(node.ids) <= set(edge.ids)) or edge.classes[0] == "cover"
        ),
        "off the page": sum(not page.covers(part.shape) for part in [*nodes, *edges])
        + sum(not page.covers(box) for _, box in labels if box.area),
    }
    return +Counter(found)


def blemishes(parts):
    """What a geometric drawing avoids, though a dense one cannot always."""
    polygons, plates = parts["contranominal"], _all(parts, ("witness", "note"))
    found = {
        "node in a foreign polygon": sum(
            polygon.shape.intersects(node.shape.centroid) and not set(node.ids) <= set(polygon.ids)
            for polygon, node in product(polygons + parts["interordinal"], parts["topic"])
        ),
        "edge through a label": sum(
            set(edge.ids) != set(plate.ids) and any(map(edge.shape.intersects, plate.boxes))
            for edge, plate in product(_all(parts, EDGES), plates)
        ),
    }
    return +Counter(found)


def chained_in(view):
    """The test for `faults` of whether the objects of one node include those of the other."""

    def includes(a, b):
        return all(a[0] in intent for intent in view.intents if b[0] in intent)

    return lambda a, b: includes(a, b) or includes(b, a)
