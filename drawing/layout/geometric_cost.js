// The measures by which a geometric drawing is judged. docs/drawings.md lists them.

const COSTS = {
  nodeOverlap: 50,
  foreignNode: 70, // inside a polygon or enclosure that it is no part of
  edgeThroughNode: 15,
  crossing: 5,
  polygonOverlap: 30, // where the sides of two polygons cross
  unavoidableOverlap: 4, // the same, where no way was found to keep all polygons apart
  brokenChain: 9, // a chain's nodes do not overlap, so an arrow must stand in
  thinPolygon: 24,
  narrowAngle: 4,
  bentEnclosure: 5,
  grazedEnclosure: 6,
  unroundRing: 2.4, // for each node of the ring
  dentedRing: 2.5, // for each corner that points inwards
  nodeInRing: 1,
  shortEdge: 12,
  longEdge: 0.55,
  spread: 0.06,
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
  const depth = node.r + EDGE_GAP - distanceToSegment(node, edge.a, edge.b);
  return depth <= 0 ? 0 : COSTS.edgeThroughNode * (Math.min(1, depth / EDGE_GAP) + depth / 80);
}

function angleCost(corner, p, q) {
  const dot = (p.x - corner.x) * (q.x - corner.x) + (p.y - corner.y) * (q.y - corner.y);
  if (dot <= 0) return 0;
  const cosine = dot / (distance(corner, p) * distance(corner, q) + 1e-9);
  return cosine > NARROW ? COSTS.narrowAngle * ((cosine - NARROW) / (1 - NARROW)) ** 2 : 0;
}

/** The diagonals of a polygon are meant to cross. */
const inOnePolygon = (e, f) => e.polygons.some((polygon) => f.polygons.includes(polygon));

function crossingCost(e, f, overlap) {
  if (!isSide(e) || !isSide(f)) return COSTS.crossing;
  return inOnePolygon(e, f) ? 0 : COSTS.crossing + overlap;
}

/** An edge against the `passed` nodes. Most are far from it, as its bounds tell at once. */
function passingCosts(edge, passed) {
  const { a, b, left, right, top, bottom } = edge;
  let cost = 0;
  for (let i = 0; i < passed.length; i++) {
    const node = passed[i];
    const reach = node.r + EDGE_GAP;
    if (node.x + reach < left || node.x - reach > right || node.y + reach < top || node.y - reach > bottom) continue;
    if (node !== a && node !== b) cost += passingCost(edge, node);
  }
  return cost;
}

/** An edge against those that are not yet counted. */
function meetingCosts(edge, edges, overlap) {
  const { a, b, left, right, top, bottom } = edge;
  let cost = 0;
  for (let i = 0; i < edges.length; i++) {
    const other = edges[i];
    if (other.right < left || other.left > right || other.bottom < top || other.top > bottom || other.counted) continue;
    if (other.a === a || other.b === a) cost += angleCost(a, b, otherEnd(other, a));
    else if (other.a === b || other.b === b) cost += angleCost(b, a, otherEnd(other, b));
    else if (crosses(a, b, other.a, other.b)) cost += crossingCost(edge, other, overlap);
  }
  return cost;
}

const sidesCross = (e, f) => crosses(e.a, e.b, f.a, f.b) && !inOnePolygon(e, f);

/** Whether the sides of any two polygons cross. */
const tangled = (edges) => pairs(edges.filter(isSide)).some(([e, f]) => sidesCross(e, f));

function countInside(nodes, corners, own) {
  let left = Infinity;
  let right = -Infinity;
  for (let i = 0; i < corners.length; i++) {
    if (corners[i].x < left) left = corners[i].x;
    if (corners[i].x > right) right = corners[i].x;
  }
  let count = 0;
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i];
    if (node.x > left && node.x < right && inside(node, corners) && !own.includes(node)) count++;
  }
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
  const thinness = Math.max(0, 1 - Math.abs(area) / (perimeter + 1e-9) / Math.max(LEAST_INRADIUS, perimeter / 15));
  return cost + COSTS.thinPolygon * (thinness + shape.nodes.length - hull.length);
}

/** An enclosure should be straight, so that its order shows, and hold no other node. */
function enclosureCost({ nodes }, suspects, changed) {
  const hull = convexHull(nodes);
  const grazes = (node) => hull.some((a, i) => distanceToSegment(node, a, hull[(i + 1) % hull.length]) < node.r + a.r + 14);
  let cost = COSTS.foreignNode * countInside(suspects, hull, nodes);
  for (const node of suspects) if (!nodes.includes(node) && grazes(node)) cost += COSTS.grazedEnclosure;
  for (let i = 2; changed && i < nodes.length; i++) {
    cost += COSTS.bentEnclosure * (1 - Math.cos(bearing(nodes[i - 2], nodes[i - 1]) - bearing(nodes[i - 1], nodes[i])));
  }
  return cost;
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

function countDents(nodes) {
  let left = 0;
  for (let i = 0; i < nodes.length; i++) if (turn(nodes.at(i - 2), nodes.at(i - 1), nodes[i]) > 0) left++;
  return Math.min(left, nodes.length - left);
}

function ringCost(shape, suspects, changed) {
  const cost = COSTS.nodeInRing * countInside(suspects, shape.nodes, shape.nodes);
  if (!changed) return cost;
  return cost + COSTS.unroundRing * shape.nodes.length * unroundness(shape.nodes) + COSTS.dentedRing * countDents(shape.nodes);
}

function shapeCosts(shapes, costOf, nodes, moved) {
  let cost = 0;
  for (let i = 0; i < shapes.length; i++) {
    let changed = false;
    for (let j = 0; j < shapes[i].nodes.length; j++) changed ||= shapes[i].nodes[j].moved;
    cost += costOf(shapes[i], changed ? nodes : moved, changed);
  }
  return cost;
}

function nodeCosts(node, nodes, tension) {
  let cost = (tension * COSTS.spread * (node.x * node.x + 2 * node.y * node.y)) / 1e4;
  for (let i = 0; i < nodes.length; i++) {
    const other = nodes[i];
    const reach = node.r + other.r + NODE_GAP;
    if (Math.abs(node.x - other.x) > reach || Math.abs(node.y - other.y) > reach) continue;
    if (!other.moved || other.index < node.index) cost += nodePairCost(node, other);
  }
  return cost;
}

/** The part of the drawing's cost that depends on the `moved` nodes. It may stop once past `enough`. */
function drawingCost({ nodes, edges, polygons, enclosures, rings, tension, overlap }, moved, enough = Infinity) {
  let cost = 0;
  for (let i = 0; i < moved.length; i++) moved[i].moved = true;
  for (let i = 0; i < moved.length; i++) cost += nodeCosts(moved[i], nodes, tension);
  for (let i = 0; i < edges.length && cost <= enough; i++) {
    const edge = edges[i];
    const { a, b } = edge;
    edge.counted = false;
    edge.left = a.x < b.x ? a.x : b.x;
    edge.right = a.x < b.x ? b.x : a.x;
    edge.top = a.y < b.y ? a.y : b.y;
    edge.bottom = a.y < b.y ? b.y : a.y;
    if (a.moved || b.moved) cost += lengthCost(edge, tension);
  }
  for (let i = 0; i < edges.length && cost <= enough; i++) {
    const edge = edges[i];
    edge.counted = edge.a.moved || edge.b.moved;
    cost += edge.counted ? passingCosts(edge, nodes) + meetingCosts(edge, edges, overlap) : passingCosts(edge, moved);
  }
  if (cost <= enough) cost += shapeCosts(polygons, polygonCost, nodes, moved);
  if (cost <= enough) cost += shapeCosts(enclosures, enclosureCost, nodes, moved);
  if (cost <= enough) cost += shapeCosts(rings, ringCost, nodes, moved);
  for (let i = 0; i < moved.length; i++) moved[i].moved = false;
  return cost;
}
