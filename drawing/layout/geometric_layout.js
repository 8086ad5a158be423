// Places the nodes of a geometric drawing: many starts from graph distances, each annealed on the
// cost of geometric_cost.js, of which the better half goes on in each round.

const GEOMETRY_EFFORT = 5e7; // pairs of things compared
const STARTS = 8;
const UNFOLDED = 3; // a start is this much larger than the drawing, so that nodes can pass each other
const TRIES = 6; // steps tried on the same nodes, whose present cost is then known
// Long edges cost little at first, so that the drawing can unfold before it draws together.
const ROUNDS = [
  { hot: 6, cold: 1.5, tension: 0.01 },
  { hot: 3, cold: 0.6, tension: 0.1 },
  { hot: 1.2, cold: 0.25, tension: 0.5, ringsChosen: true },
  { hot: 0.45, cold: 0.04, tension: 1, ringsChosen: true },
  { hot: 0.06, cold: 0.002, tension: 1 },
];
const LONE_GAP = 8;
const MOST_RINGS = 3; // more colours than these hide each other

const positionsOf = (nodes) => nodes.map(({ x, y }) => ({ x, y }));
const moveTo = (nodes, positions) => nodes.forEach((node, index) => Object.assign(node, positions[index]));

/** The lengths of shortest paths, with separate parts of the graph a fixed way apart. */
function graphDistances(nodes) {
  const lengths = nodes.map((a) =>
    nodes.map((b) => {
      const edge = a !== b && edgeBetween(a, b);
      return a === b ? 0 : edge ? a.r + b.r + (edge.chained ? 0 : edge.ideal + 15) : Infinity;
    }),
  );
  for (const via of lengths.keys()) {
    for (const row of lengths) row.forEach((old, to) => (row[to] = Math.min(old, row[via] + lengths[via][to])));
  }
  return lengths.map((row) => row.map((length) => UNFOLDED * (length < Infinity ? length : 110 * Math.sqrt(nodes.length))));
}

/** Scatters the `free` nodes and pulls them towards their graph distances (stress, by gradient descent). */
function stressStart(nodes, free, lengths, random) {
  for (const node of free) Object.assign(node, { x: 1200 * (random() - 0.5), y: 800 * (random() - 0.5) });
  const give = nodes.map((node) => (free.includes(node) ? 1 : 0));
  const steps = 12 * nodes.length ** 2;
  for (let step = 0; step < steps; step++) {
    const i = Math.floor(random() * nodes.length);
    const j = Math.floor(random() * nodes.length);
    if (i === j) continue;
    const [a, b] = [nodes[i], nodes[j]];
    const rate = Math.min(1, (4e5 * UNFOLDED ** 2 * Math.exp((-5 * step) / steps)) / lengths[i][j] ** 2);
    const pull = (rate / 2) * (1 - lengths[i][j] / (distance(a, b) + 1e-6));
    const [dx, dy] = [(b.x - a.x) * pull, (b.y - a.y) * pull];
    a.x += give[i] * dx;
    a.y += give[i] * dy;
    b.x -= give[j] * dx;
    b.y -= give[j] * dy;
  }
}

/** Centres the nodes and turns their longest axis horizontal, as pages and screens prefer. */
function level(nodes) {
  const centre = centroid(nodes);
  const moment = (f) => sum(nodes.map((node) => f(node.x - centre.x, node.y - centre.y)));
  const tilt = Math.atan2(2 * moment((x, y) => x * y), moment((x, y) => x * x - y * y)) / 2;
  for (const node of nodes) {
    Object.assign(node, polar(ORIGIN, bearing(centre, node) - tilt, distance(centre, node)));
  }
}

/** The node with all that hold on to it by overlapping. */
function clusterOf(node) {
  const cluster = [node];
  for (const member of cluster) {
    for (const edge of member.edges) {
      if (overlapping(edge) && !cluster.includes(otherEnd(edge, member))) cluster.push(otherEnd(edge, member));
    }
  }
  return cluster;
}

/** The nodes to move next: mostly one with its cluster, at times with a neighbour or its dependants. */
function chooseNodes(node, random) {
  const kind = random();
  if (kind < 0.15) return [node];
  const moved = node.edges.some(overlapping) ? clusterOf(node) : [node];
  if (kind < 0.6) return moved;
  const others = node.edges.map((edge) => otherEnd(edge, node));
  const along = kind < 0.75 ? [pick(others, random)] : others.filter((other) => other.edges.length <= 2);
  return [...new Set([...moved, ...along.flatMap(clusterOf)])];
}

/** A step for the node: to some place around a neighbour, or else in any direction. */
function chooseStep(node, reach, random) {
  const kind = random();
  const angle = 2 * Math.PI * random();
  const edge = pick(node.edges, random);
  if (kind > (edge.chained ? 0.5 : 0.3)) return polar(ORIGIN, angle, reach * random() * random());
  const anchor = otherEnd(edge, node);
  const gap = edge.chained && kind < 0.42 ? -OVERLAP : edge.ideal + (reach / 2) * random() * random();
  const direction = edge.chained && random() < 0.4 ? bearing(anchor, node) + (angle - Math.PI) / 12 : angle;
  const target = polar(anchor, direction, anchor.r + node.r + gap);
  return { x: target.x - node.x, y: target.y - node.y };
}

function anneal(graph, steps, hot, cold, random) {
  for (let step = 0; step < steps; step += TRIES) {
    const temperature = hot * (cold / hot) ** (step / steps);
    const node = pick(graph.nodes, random);
    const moved = chooseNodes(node, random);
    let cost = drawingCost(graph, moved);
    for (let attempt = 0; attempt < TRIES; attempt++) {
      const { x, y } = chooseStep(node, 30 + 200 * Math.sqrt(temperature / graph.tension ** 0.6), random);
      const bearable = cost - temperature * Math.log(random());
      translate(moved, x, y);
      const next = drawingCost(graph, moved, bearable);
      if (next > bearable) translate(moved, -x, -y);
      else cost = next;
    }
  }
}

const ringEdges = (ring) => around(ring.nodes).map(([a, b]) => edgeBetween(a, b));

/** A ring is worth most where it is long, and colours edges that no polygon shows already. */
const ringWorth = (ring) => sum(ringEdges(ring).map((edge) => (isSide(edge) ? -0.3 : 2.6)));

/** The crowns to colour: long ones that already look like rings, that few edges cross, and that share one node at most. */
function chooseRings(crowns, { nodes, edges }) {
  const rings = [];
  const crossed = new Map(edges.map((e) => [e, edges.filter((f) => crosses(e.a, e.b, f.a, f.b)).length]));
  const flaw = (crown) => ringCost(crown, nodes, true) + sum(ringEdges(crown).map((edge) => crossed.get(edge))) / 2 - ringWorth(crown);
  let free = crowns.slice(0, 300);
  while (free.length && rings.length < MOST_RINGS) {
    const ring = cheapest(free, flaw);
    if (rings.length && flaw(ring) > (rings.length === 1 ? 3 : -3)) break; // a third colour must be well worth it
    rings.push(ring);
    free = free.filter((crown) => sharedNodes(crown, ring) < 2 && ringWorth(crown) > 3);
  }
  return rings;
}

function translate(nodes, x, y) {
  for (const node of nodes) {
    node.x += x;
    node.y += y;
  }
}

/** Moves the nodes apart, or together, by a factor for each axis. Chains hold. */
function enlarge(nodes, across, down = across) {
  const clusters = nodes.map(clusterOf).filter((cluster) => cluster.every((n) => n.index >= cluster[0].index));
  for (const cluster of clusters) {
    const { x, y } = centroid(cluster);
    translate(cluster, x * (across - 1), y * (down - 1));
  }
}

/** Shrinks the whole drawing while that pays. Nodes that move one by one are slow to do so. */
function contract(graph) {
  level(graph.nodes);
  let cost = drawingCost(graph, graph.nodes);
  for (const [across, down] of [[0.9, 0.9], [1, 0.94], [0.94, 1]]) {
    for (;;) {
      const before = positionsOf(graph.nodes);
      enlarge(graph.nodes, across, down);
      const next = drawingCost(graph, graph.nodes);
      if (!(next < cost - 0.01)) {
        moveTo(graph.nodes, before);
        break;
      }
      cost = next;
    }
  }
}

function stepsFor({ nodes, edges, polygons, enclosures }, effort) {
  const comparisons = ((2 * edges.length) / nodes.length + 1) * (edges.length + nodes.length);
  const perStep = 100 + comparisons + sum([...polygons, ...enclosures].map((shape) => 2 * shape.nodes.length ** 2));
  return Math.min(effort / perStep, (500 * nodes.length ** 2 * effort) / GEOMETRY_EFFORT);
}

/** Starts in which the polygons were untangled first, by themselves, and the rest then put around them. */
function findStarts(graph, random) {
  const { nodes } = graph;
  const lengths = graphDistances(nodes);
  const corners = nodes.filter((node) => node.edges.some(isSide));
  const sides = graph.edges.filter(isSide);
  const skeleton = { ...graph, nodes: corners, edges: sides, enclosures: [], tension: 0.01 };
  const trials = range(2 * STARTS).map(() => {
    stressStart(nodes, nodes, lengths, random);
    level(nodes);
    if (tangled(sides)) anneal(skeleton, stepsFor(skeleton, GEOMETRY_EFFORT / 2) / (2 * STARTS), 9, 0.5, random);
    return { positions: positionsOf(nodes), cost: drawingCost(skeleton, corners), tangled: tangled(sides) };
  });
  const clean = trials.filter((trial) => !trial.tangled).sort((a, b) => a.cost - b.cost);
  if (!clean.length) graph.overlap = COSTS.unavoidableOverlap;
  // A failed attempt to untangle leaves the polygons scattered, so then all nodes start afresh.
  const free = clean.length ? nodes.filter((node) => !corners.includes(node)) : nodes;
  return range(STARTS).map((start) => {
    if (clean.length) moveTo(nodes, clean[start % clean.length].positions);
    stressStart(nodes, free, lengths, random);
    level(nodes);
    return { positions: positionsOf(nodes), rings: [] };
  });
}

/** Places the nodes that have edges, and returns the crowns that were made into rings. */
function placeJoined({ nodes, edges, polygons, enclosures, crowns }, random) {
  if (!nodes.length) return [];
  const graph = { nodes, edges, polygons, enclosures, rings: [], tension: 1, overlap: COSTS.polygonOverlap };
  const steps = stepsFor(graph, GEOMETRY_EFFORT);
  let runs = findStarts(graph, random);
  for (const { hot, cold, tension, ringsChosen } of ROUNDS) {
    graph.tension = tension;
    for (const run of runs) {
      moveTo(nodes, run.positions);
      // Rings are chosen once the rest has found its shape, so that they do not fight it.
      graph.rings = run.rings = ringsChosen ? chooseRings(crowns, graph) : run.rings;
      if (tension >= 0.5) contract(graph);
      anneal(graph, steps / ROUNDS.length / runs.length, hot, cold, random);
      run.positions = positionsOf(nodes);
      run.cost = drawingCost(graph, nodes) - sum(run.rings.map((ring) => 3 + ringWorth(ring)));
    }
    runs = runs.sort((a, b) => a.cost - b.cost).slice(0, Math.ceil(runs.length / 2));
  }
  moveTo(nodes, runs[0].positions);
  level(nodes);
  for (const ring of runs[0].rings) for (const edge of ringEdges(ring)) edge.ring = ring;
  return runs[0].rings;
}

/** Whether the nodes found room above each other in a corner of the frame, clear of all that is `taken`. */
function placeInCorner(nodes, taken, frame) {
  const block = { width: Math.max(...nodes.map((node) => node.width)), height: sum(nodes.map((node) => node.height + LONE_GAP)) - LONE_GAP };
  const corners = ({ x, y, width = 0, height = 0 }) => regularPolygon(8, { x, y }, Math.max(width, height) / 2);
  const hull = convexHull(taken.flatMap(corners));
  if (block.width > frame.width / 2 || block.height > frame.height / 3) return false;
  return [[0, 1], [1, 1], [0, 0], [1, 0]].some(([right, low]) => {
    const x = frame.left + right * (frame.width - block.width) + block.width / 2;
    let top = frame.top + low * (frame.height - block.height);
    for (const node of nodes) {
      Object.assign(node, { x, y: top + node.height / 2 });
      top += node.height + LONE_GAP;
    }
    return nodes.every((node) => !inside(node, hull) && around(hull).every(([a, b]) => !meetsBox(a, b, node, 14)));
  });
}

/** Nodes without edges are flat, so as not to outweigh the rest. They go in a free corner, or else in rows below. */
function placeLone(view, nodes, taken) {
  for (const node of nodes) {
    const label = nameBlock(node.attributes.map((attribute) => view.attributes[attribute]), NAME_SIZE, Infinity);
    Object.assign(node, { label, width: label.width + 20, height: label.height + 9 });
  }
  const frame = bounds(taken);
  if (!nodes.length || placeInCorner(nodes, taken, frame)) return;
  const length = (row) => sum(row.map((node) => node.width + LONE_GAP)) - LONE_GAP;
  const widest = Math.max(frame.width, 12 * Math.sqrt(length(nodes)));
  const rows = [];
  for (const node of nodes) {
    if (!rows.length || length([...rows.at(-1), node]) > widest) rows.push([]);
    rows.at(-1).push(node);
  }
  let top = frame.top + frame.height + (frame.height && 26);
  for (const row of rows) {
    const height = Math.max(...row.map((node) => node.height));
    row.forEach((node, at) => {
      node.x = frame.left + (frame.width - length(row)) / 2 + length(row.slice(0, at + 1)) - node.width / 2;
      node.y = top + height / 2;
    });
    top += height + LONE_GAP;
  }
}
