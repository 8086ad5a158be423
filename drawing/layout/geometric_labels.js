// The last touches to a geometric drawing: edges bend into rings and around nodes, and labels find room.

const SMOOTH = 32; // straight pieces that look like a curve

/** Points along an edge from its end `a`: a circular arc that leaves the chord at the angle `bend`. */
function edgePoints({ a, b }, bend, pieces = 12) {
  if (!bend) return [a, b];
  const radius = distance(a, b) / 2 / Math.sin(bend);
  const start = bearing(a, b) - bend - Math.PI / 2;
  const centre = polar(a, start, -radius);
  return [a, ...range(pieces - 1).map((step) => polar(centre, start + (2 * bend * (step + 1)) / pieces, radius)), b];
}

function pointAlong(points, t) {
  const at = t * (points.length - 1);
  const index = Math.min(Math.floor(at), points.length - 2);
  return between(points[index], points[index + 1], at - index);
}

/** What an edge would run into on these points, weighed as in the layout. */
function routeCost(edge, points, { nodes, edges }) {
  const segments = neighbours(points);
  const { left, top, width, height } = bounds(points);
  const lens = points.length > 2 && isSide(edge) ? countInside(nodes, points, [edge.a, edge.b]) : 0;
  let cost = COSTS.foreignNode * lens;
  for (const node of nodes) {
    if (node === edge.a || node === edge.b) continue;
    const clearance = Math.min(...segments.map(([p, q]) => distanceToSegment(node, p, q))) - node.r;
    if (clearance < 9) cost += COSTS.edgeThroughNode * (clearance < 3 ? 2 : 0.5);
  }
  for (const other of edges) {
    if (other === edge || inOnePolygon(edge, other)) continue;
    const { points: line } = other;
    if (line.every((p) => p.x < left) || line.every((p) => p.x > left + width)) continue;
    if (line.every((p) => p.y < top) || line.every((p) => p.y > top + height)) continue;
    for (let i = 1; i < other.points.length; i++) {
      for (const [p, q] of segments) if (crosses(p, q, other.points[i - 1], other.points[i])) cost += COSTS.crossing;
    }
    const middle = pointAlong(other.points, 0.5);
    if (segments.some(([p, q]) => distanceToSegment(middle, p, q) < 16)) cost += 1;
  }
  return cost;
}

/** The bend that would put a ring's edge on the circle through the ring. */
function ringBend({ a, b, ring }) {
  return Math.sign(turn(a, b, centroid(ring.nodes))) * Math.min(0.6, Math.PI / ring.nodes.length);
}

function bendEdges(structure) {
  for (const edge of structure.edges) Object.assign(edge, { bend: 0, points: edgePoints(edge, 0) });
  for (const edge of structure.edges.filter((e) => !overlapping(e))) {
    if (!edge.ring && routeCost(edge, edge.points, structure) < (isSide(edge) ? 2 * COSTS.edgeThroughNode : COSTS.crossing)) continue;
    // A polygon's side that bent far would no longer look like one.
    const side = isSide(edge);
    const wanted = edge.ring ? ringBend(edge) * (side ? 0.35 : 1) : 0;
    const detours = (side ? [0.2, 0.35] : [0.2, 0.4, 0.6, 0.85, 1.1]).flatMap((bend) => [bend, -bend]);
    const cost = (bend) => routeCost(edge, edgePoints(edge, bend), structure) + 2.2 * Math.abs(bend - wanted);
    edge.bend = cheapest([wanted, wanted / 2, 0, ...detours], cost);
    edge.points = edgePoints(edge, edge.bend);
  }
}

/** Where an edge's label may stand: on the edge, best in the middle of its visible part. */
function edgeSpots(edge) {
  const length = distance(edge.a, edge.b);
  const [from, to] = [edge.a.r / length, 1 - edge.b.r / length];
  return range(21).flatMap((step) => {
    const offset = (step - 10) / 24;
    const spot = pointAlong(edge.points, from + (to - from) * (0.5 + offset));
    const normal = bearing(edge.a, edge.b) + Math.PI / 2;
    const aside = [1, -1].map((side) => ({ ...polar(spot, normal, side * (reachOf(edge.label, normal) - 3)), cost: 1.2 + Math.abs(offset) }));
    return [{ ...spot, cost: Math.abs(offset) }, ...aside];
  });
}

const reachOf = (box, angle) => (Math.abs(Math.cos(angle)) * box.width + Math.abs(Math.sin(angle)) * box.height) / 2;

/** Where a note may stand: next to its node, and for an interval on its ranking's side. */
function noteSpots({ node, label, enclosure, side }, nodes) {
  const wanted = enclosure ? bearing(enclosure.nodes[0], enclosure.nodes.at(-1)) - (side * Math.PI) / 2 : Math.PI / 2;
  return (enclosure ? [16, 26, 40] : [3, 12, 26]).flatMap((gap) =>
    range(24).map((step) => {
      const turned = (Math.PI * (step - 12)) / 12;
      const spot = polar(node, wanted + turned, node.r + gap + reachOf(label, wanted + turned));
      const box = { ...label, ...spot };
      const rivals = nodes.filter((other) => other !== node && distanceToBox(other, box) < other.r + gap + 9);
      return { ...spot, cost: 2.5 * rivals.length + gap / 8 + Math.abs(turned) * (enclosure ? 3 : 0.1) };
    }),
  );
}

/** Gives each label its best spot in turn, and counts those that still cover a node or label, or that an edge crosses. */
function placeLabels({ nodes, edges, notes }) {
  const owners = [...edges.filter((edge) => edge.label), ...notes];
  const coversNode = (box) => nodes.some((node) => distanceToBox(node, box) < node.r + 1);
  const choices = owners.map((owner) => {
    const spots = owner.node ? noteSpots(owner, nodes) : edgeSpots(owner);
    const boxes = spots.map(({ x, y, cost }) => ({ x, y, width: owner.label.width, height: owner.label.height, cost }));
    const { left, top, width, height } = bounds(boxes);
    const region = { x: left + width / 2, y: top + height / 2, width, height };
    const near = edges.flatMap((edge) => (edge === owner ? [] : neighbours(edge.points))).filter(([p, q]) => meetsBox(p, q, region, 2));
    for (const box of boxes) {
      const passing = near.filter(([p, q]) => meetsBox(p, q, box, 2));
      box.crossed = passing.some(([p, q]) => meetsBox(p, q, box, -1));
      box.cost += 100 * coversNode(box) + 6 * box.crossed + 2 * Math.min(2, passing.length);
    }
    return boxes;
  });
  const chosen = [];
  const clashes = (box, own, margin) => chosen.reduce((n, other, i) => n + (i !== own && boxesMeet(box, other, margin)), 0);
  for (let round = 0; round < 4; round++) {
    choices.forEach((boxes, own) => {
      chosen[own] = cheapest(boxes, (box) => box.cost + 50 * clashes(box, own, 1) + clashes(box, own, 6));
    });
  }
  owners.forEach(({ label }, own) => Object.assign(label, { x: chosen[own].x, y: chosen[own].y }));
  const covering = chosen.filter((box, own) => coversNode(box) || clashes(box, own, 0)).length;
  return { covering, crossed: chosen.filter((box) => box.crossed).length };
}

/** Bends edges and places labels, enlarging the drawing where polygons overlap or something is covered. */
function finishDrawing(structure) {
  const { nodes } = structure;
  const crowded = ([a, b]) => gapBetween(a, b) < 2 && nodePairCost(a, b) > 0;
  if (tangled(structure.edges)) enlarge(nodes, clamp(1050 / bounds(nodes).width, 1, 1.45));
  for (let attempt = 0; ; attempt++) {
    bendEdges(structure);
    const { covering, crossed } = placeLabels(structure);
    // A plate keeps a crossed label legible, so that is worth only a little more room.
    const faulty = covering || pairs(nodes).some(crowded) || (crossed && attempt < 2);
    if (!faulty || attempt === 6) break;
    enlarge(nodes, 1.14);
  }
  for (const edge of structure.edges) edge.points = edgePoints(edge, edge.bend, SMOOTH);
}
