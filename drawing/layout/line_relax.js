// Straightens a line diagram. Nodes leave their rows and edges lose their bends, by annealing on the
// measures below. No step is taken that would make anything touch, so the result is as clean as the start.

const RELAX_EFFORT = 6e5; // steps times the size of the diagram
const RELAX_TRIES = 8; // on the same node or edge, whose present cost is then known
const LEVEL = 34; // nodes keep to heights this far apart, which looks tidier than any height
const LINE_COSTS = { bend: 1.8, grazing: 0.6, narrowAngle: 0.7, flatness: 0.25, length: 0.2, depth: 0.1, crowding: 0.5 };

const portOf = (node, side) => ({ x: node.x, y: node.y + side * (node.height / 2 + (side > 0 ? node.foot : node.head)) });

/** Gives an edge these bends between the present places of its nodes. */
function setRoute(edge, bends, nodes) {
  edge.points = [portOf(nodes[edge.upper], 1)].concat(bends, portOf(nodes[edge.lower], -1));
  edge.left = Infinity;
  edge.right = -Infinity;
  for (const { x } of edge.points) {
    edge.left = Math.min(edge.left, x);
    edge.right = Math.max(edge.right, x);
  }
  edge.top = edge.points[0].y;
  edge.bottom = edge.points[bends.length + 1].y;
}

const bendsOf = (edge) => edge.points.slice(1, -1);

function shapeCost({ points, top, bottom }) {
  let cost = LINE_COSTS.bend * (points.length - 2) + (bottom - top < 30 ? 3 : 0);
  let length = 0;
  for (let i = 1; i < points.length; i++) {
    const drop = points[i].y - points[i - 1].y;
    if (drop <= 0) return Infinity;
    length += distance(points[i - 1], points[i]);
    cost += LINE_COSTS.flatness * Math.max(0, Math.abs(points[i].x - points[i - 1].x) / drop - 1.5);
  }
  return cost + LINE_COSTS.length * (length / 100) * (1 + length / 500) + LINE_COSTS.depth * ((bottom - top) / 120) ** 2;
}

/** For passing a node, or the stem of one. */
function grazingCost(edge, box) {
  if (box.y + box.height / 2 + 12 < edge.top || box.y - box.height / 2 - 12 > edge.bottom) return 0;
  if (box.index === edge.upper || box.index === edge.lower) return 0;
  let cost = 0;
  for (let i = 1; i < edge.points.length; i++) {
    const a = edge.points[i - 1];
    const b = edge.points[i];
    if (!meetsBox(a, b, box, 10)) continue;
    // A bend is drawn rounded, which takes room.
    if (meetsBox(a, b, box, 1) || (i > 1 && distanceToBox(a, box) < 7)) return Infinity;
    cost = Math.max(cost, LINE_COSTS.grazing * (meetsBox(a, b, box, 3.5) ? 5 : meetsBox(a, b, box, 6) ? 1.2 : 0.4));
  }
  return cost;
}

/** Lines that meet at less than about ten degrees are hard to tell apart. */
function narrowness(a, b, c, d) {
  const cross = (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
  const short = Math.max(0, 1 - Math.abs(cross) / (distance(a, b) * distance(c, d)) / 0.17);
  return LINE_COSTS.narrowAngle * short * short;
}

function nearBendCost(bent, other) {
  let cost = 0;
  for (let i = 1; i < bent.length - 1; i++) {
    for (let j = 1; j < other.length; j++) {
      cost += LINE_COSTS.grazing * Math.max(0, 1 - distanceToSegment(bent[i], other[j - 1], other[j]) / 9);
    }
  }
  return cost;
}

function meetingCost(e, f) {
  if (e.left > f.right + 9 || f.left > e.right + 9 || e.top >= f.bottom || f.top >= e.bottom) return 0;
  const p = e.points;
  const q = f.points;
  let cost = nearBendCost(p, q) + nearBendCost(q, p);
  if (e.upper === f.upper) cost += narrowness(p[0], p[1], q[0], q[1]);
  if (e.lower === f.lower) cost += narrowness(p[p.length - 2], p[p.length - 1], q[q.length - 2], q[q.length - 1]);
  for (let i = 1; i < p.length; i++) {
    for (let j = 1; j < q.length; j++) {
      if (crosses(p[i - 1], p[i], q[j - 1], q[j])) cost += e.weight * f.weight + narrowness(p[i - 1], p[i], q[j - 1], q[j]);
    }
  }
  return cost;
}

/** The part of the cost that depends on some edges and a node. It may stop once past `enough`. */
function linesCost({ boxes, edges }, changed, node, enough) {
  let cost = 0;
  for (const edge of changed) cost += shapeCost(edge);
  if (node) {
    for (const box of boxes) {
      if (box !== node && boxesMeet(node, box, 16)) cost += boxesMeet(node, box, 9) ? Infinity : LINE_COSTS.crowding;
    }
    for (let i = 0; i < edges.length && cost <= enough; i++) cost += grazingCost(edges[i], node);
  }
  for (const edge of changed) for (let i = 0; i < boxes.length && cost <= enough; i++) cost += grazingCost(edge, boxes[i]);
  for (const edge of changed) {
    edge.counted = true;
    for (let i = 0; i < edges.length && cost <= enough; i++) if (!edges[i].counted) cost += meetingCost(edge, edges[i]);
  }
  for (const edge of changed) edge.counted = false;
  return cost;
}

/** Moves a node a little or far, and at times pulls its edges straight. */
function shiftNode(node, nodes, reach, random) {
  const far = random() < 0.35;
  node.x += (random() - 0.5) * (far ? 600 * random() + 100 : reach * random());
  if (far || random() < 0.2) node.y += LEVEL * Math.round((random() - 0.5) * (far ? 11 : 3));
  const straight = random() < (far ? 0.8 : 0.3);
  for (const edge of node.edges) setRoute(edge, straight ? [] : bendsOf(edge), nodes);
}

/** Drops a bend, moves one, or tries a single one anywhere. */
function rebend(edge, nodes, reach, random) {
  const bends = bendsOf(edge);
  const [kind, at] = [random(), Math.floor(random() * bends.length)];
  const near = ({ x, y }, spread) => ({ x: x + spread * (random() - 0.5), y: y + spread * (random() - 0.5) });
  if (!bends.length || kind < 0.15) {
    bends.splice(0, bends.length, near(between(edge.points[0], edge.points.at(-1), random()), 160));
  } else if (kind < 0.4) bends.splice(at, 1);
  else bends[at] = near(bends[at], reach * random());
  setRoute(edge, bends, nodes);
}

/** The stems of staggered cards, as obstacles. */
function stemBoxes(nodes) {
  return nodes.flatMap((node) =>
    [-1, 1].flatMap((side) => {
      const height = side > 0 ? node.foot : node.head;
      return height ? [{ ...node, y: portOf(node, side).y - (side * height) / 2, width: 0, height }] : [];
    }),
  );
}

/** The present cost. A start may be tighter than any step may be, and any clean step then betters it. */
const presentCost = (scene, changed, node) => Math.min(1e6, linesCost(scene, changed, node, Infinity));

function relaxLines(scene, random) {
  const { nodes, edges } = scene;
  const free = nodes.filter((node) => node.row > 1);
  if (!free.length || edges.every((edge) => edge.points.length === 2)) return;
  const steps = Math.min(300 * free.length, RELAX_EFFORT / (edges.length + nodes.length));
  for (let step = 0; step < steps; step++) {
    const temperature = 0.3 * 0.008 ** ((step / steps) ** 2);
    const edge = pick(edges, random);
    const node = edge.points.length > 2 && random() < 0.6 ? null : pick(free, random);
    const changed = node ? node.edges : [edge];
    let cost = presentCost(scene, changed, node);
    for (let attempt = 0; attempt < RELAX_TRIES; attempt++) {
      const bearable = cost - temperature * Math.log(random());
      const [x, y, bends] = [node?.x, node?.y, changed.map(bendsOf)];
      if (node) shiftNode(node, nodes, 15 + 200 * temperature, random);
      else rebend(edge, nodes, 15 + 200 * temperature, random);
      const next = linesCost(scene, changed, node, bearable);
      if (next <= bearable) {
        cost = next;
        continue;
      }
      if (node) [node.x, node.y] = [x, y];
      changed.forEach((each, index) => setRoute(each, bends[index], nodes));
    }
  }
}
