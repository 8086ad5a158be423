// The measures by which a geometric drawing is judged. docs/drawings.md lists them.

const COSTS = {
  nodeOverlap: 50,
  foreignNode: 70, // inside a polygon or enclosure that it is no part of
  edgeThroughNode: 12,
  crossing: 3,
  polygonOverlap: 24, // where the sides of two polygons cross
  unavoidableOverlap: 1.5, // the same, where no way was found to keep all polygons apart
  brokenChain: 7, // a chain's nodes do not overlap, so an arrow must stand in
  thinPolygon: 18,
  narrowAngle: 3,
  unroundRing: 9,
  nodeInRing: 1.2,
  shortEdge: 8,
  longEdge: 0.3,
  spread: 0.035,
};
const NODE_GAP = 24;
const EDGE_GAP = 15;
const NARROW = Math.cos(0.5);
const LEAST_INRADIUS = 44;

const gapBetween = (a, b) => distance(a, b) - a.r - b.r;
const overlapping = (edge) => edge.chained && Math.abs(gapBetween(edge.a, edge.b) + OVERLAP) < 1.5;

function nodePairCost(a, b) {
  const gap = gapBetween(a, b);
  if (gap >= NODE_GAP) return 0;
  for (const edge of a.edges) if (otherEnd(edge, a) === b && overlapping(edge)) return 0;
  const closeness = 1 - gap / NODE_GAP;
  return COSTS.nodeOverlap * ((closeness * closeness) / 4 + (gap < 4 ? 1 : 0));
}

function lengthCost(edge, tension) {
  if (overlapping(edge)) return 0;
  const excess = gapBetween(edge.a, edge.b) - edge.ideal;
  const broken = edge.chained ? COSTS.brokenChain : 0;
  if (excess < 0) return broken + COSTS.shortEdge * (excess / 42) * (excess / 42);
  return broken + (tension * COSTS.longEdge * excess * excess) / (60 * (excess + 90));
}

function passingCost(edge, node) {
  const { a, b } = edge;
  const reach = node.r + EDGE_GAP;
  if (node.x + reach < Math.min(a.x, b.x) || node.x - reach > Math.max(a.x, b.x)) return 0;
  if (node === a || node === b) return 0;
  const depth = reach - distanceToSegment(node, a, b);
  return depth <= 0 ? 0 : COSTS.edgeThroughNode * (Math.min(1, depth / EDGE_GAP) + depth / 80);
}

function angleCost(corner, p, q) {
  const dot = (p.x - corner.x) * (q.x - corner.x) + (p.y - corner.y) * (q.y - corner.y);
  if (dot <= 0) return 0;
  const cosine = dot / (distance(corner, p) * distance(corner, q) + 1e-9);
  return cosine > NARROW ? COSTS.narrowAngle * ((cosine - NARROW) / (1 - NARROW)) ** 2 : 0;
}

function edgePairCost(e, f, overlap) {
  if (e.a === f.a || e.a === f.b) return angleCost(e.a, e.b, otherEnd(f, e.a));
  if (e.b === f.a || e.b === f.b) return angleCost(e.b, e.a, otherEnd(f, e.b));
  if (!crosses(e.a, e.b, f.a, f.b)) return 0;
  return COSTS.crossing + (e.polygons && f.polygons ? overlap : 0);
}

/** Whether the sides of any two polygons cross. */
const tangled = (edges) => pairs(edges.filter((edge) => edge.polygons)).some(([e, f]) => crosses(e.a, e.b, f.a, f.b));

function countInside(nodes, corners, own) {
  let count = 0;
  for (const node of nodes) if (inside(node, corners) && !own.includes(node)) count++;
  return count;
}

/** A polygon should be convex, plump and empty. */
function polygonCost(shape, suspects, changed) {
  const hull = convexHull(shape.nodes);
  const cost = COSTS.foreignNode * countInside(suspects, hull, shape.nodes);
  if (!changed) return cost;
  let area = 0;
  let perimeter = 0;
  for (let i = 0; i < hull.length; i++) {
    const next = hull[(i + 1) % hull.length];
    area += turn(hull[0], hull[i], next);
    perimeter += distance(hull[i], next);
  }
  const thinness = Math.max(0, 1 - Math.abs(area) / (perimeter + 1e-9) / Math.max(LEAST_INRADIUS, perimeter / 17));
  return cost + COSTS.thinPolygon * (thinness + shape.nodes.length - hull.length);
}

const REGULAR = [];

/** How far the nodes are from the regular polygon that fits them best: 0 on it, 1 at worst. */
function unroundness(nodes) {
  const corners = (REGULAR[nodes.length] ??= regularPolygon(nodes.length));
  let x = 0;
  let y = 0;
  for (const node of nodes) {
    x += node.x / nodes.length;
    y += node.y / nodes.length;
  }
  // The two first Fourier coefficients hold all the variance of a regular polygon.
  let xc = 0, xs = 0, yc = 0, ys = 0, variance = 1e-9;
  for (let i = 0; i < nodes.length; i++) {
    const { x: cos, y: sin } = corners[i];
    const dx = nodes[i].x - x;
    const dy = nodes[i].y - y;
    xc += dx * cos;
    xs += dx * sin;
    yc += dy * cos;
    ys += dy * sin;
    variance += dx * dx + dy * dy;
  }
  const fitted = Math.max((xc + ys) ** 2 + (yc - xs) ** 2, (xc - ys) ** 2 + (yc + xs) ** 2);
  return Math.sqrt(Math.max(0, 1 - fitted / nodes.length / variance));
}

function ringCost(shape, suspects, changed) {
  const cost = COSTS.nodeInRing * countInside(suspects, shape.nodes, shape.nodes);
  return changed ? cost + COSTS.unroundRing * unroundness(shape.nodes) : cost;
}

const hasMoved = (node) => node.moved;

/** The part of the drawing's cost that depends on the `moved` nodes. It may stop once past `enough`. */
function drawingCost({ nodes, edges, hulls, rings, tension, overlap }, moved, enough = Infinity) {
  for (const node of moved) node.moved = true;
  let cost = 0;
  for (const node of moved) {
    cost += (tension * COSTS.spread * (node.x * node.x + 2 * node.y * node.y)) / 1e4;
    for (const other of nodes) if (!other.moved || other.index < node.index) cost += nodePairCost(node, other);
  }
  for (const edge of edges) {
    edge.moved = edge.a.moved || edge.b.moved;
    if (edge.moved) cost += lengthCost(edge, tension);
  }
  for (let i = 0; i < edges.length && cost <= enough; i++) {
    const edge = edges[i];
    const passed = edge.moved ? nodes : moved;
    for (let j = 0; j < passed.length; j++) cost += passingCost(edge, passed[j]);
    if (!edge.moved) continue;
    for (let j = 0; j < edges.length; j++) if (j < i || !edges[j].moved) cost += edgePairCost(edge, edges[j], overlap);
  }
  for (const shapes of [hulls, rings]) {
    for (let i = 0; i < shapes.length && cost <= enough; i++) {
      const changed = shapes[i].nodes.some(hasMoved);
      cost += (shapes === hulls ? polygonCost : ringCost)(shapes[i], changed ? nodes : moved, changed);
    }
  }
  for (const node of moved) node.moved = false;
  return cost;
}
