// Places the nodes of a geometric drawing: many starts from graph distances, each annealed on the
// cost of geometric_cost.js, of which the better half goes on in each round.

const GEOMETRY_EFFORT = 2.6e7; // pairs of things compared
const STARTS = 16;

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
  return lengths.map((row) => row.map((length) => (length < Infinity ? length : 110 * Math.sqrt(nodes.length))));
}

/** A random start, pulled towards the graph distances (stress by stochastic gradient descent). */
function stressStart(nodes, lengths, random) {
  for (const node of nodes) Object.assign(node, { x: 600 * random(), y: 400 * random() });
  const steps = 12 * nodes.length ** 2;
  for (let step = 0; step < steps; step++) {
    const i = Math.floor(random() * nodes.length);
    const j = Math.floor(random() * nodes.length);
    if (i === j) continue;
    const [a, b] = [nodes[i], nodes[j]];
    const rate = Math.min(1, (4e5 * Math.exp((-5 * step) / steps)) / lengths[i][j] ** 2);
    const pull = (rate / 2) * (1 - lengths[i][j] / (distance(a, b) + 1e-6));
    const [dx, dy] = [(b.x - a.x) * pull, (b.y - a.y) * pull];
    a.x += dx;
    a.y += dy;
    b.x -= dx;
    b.y -= dy;
  }
  level(nodes);
}

/** Centres the nodes and turns their longest axis horizontal, as pages and screens prefer. */
function level(nodes) {
  const centre = centroid(nodes);
  const moment = (f) => sum(nodes.map((node) => f(node.x - centre.x, node.y - centre.y)));
  const tilt = Math.atan2(2 * moment((x, y) => x * y), moment((x, y) => x * x - y * y)) / 2;
  for (const node of nodes) {
    Object.assign(node, polar({ x: 0, y: 0 }, bearing(centre, node) - tilt, distance(centre, node)));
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

/** A move to try: some nodes, and the step that they all take. */
function proposal(node, reach, random) {
  const kind = random();
  const angle = 2 * Math.PI * random();
  const edge = pick(node.edges, random);
  const anchor = otherEnd(edge, node);
  if (kind < (edge.chained ? 0.5 : 0.2)) {
    const gap = edge.chained && kind < 0.42 ? -OVERLAP : edge.ideal * (1 + random());
    const direction = random() < 0.4 ? bearing(anchor, node) + (angle - Math.PI) / 12 : angle;
    const target = polar(anchor, direction, anchor.r + node.r + gap);
    return { moved: [node], x: target.x - node.x, y: target.y - node.y };
  }
  const length = reach * random() ** 2;
  const moved = kind > 0.88 ? [...new Set([...clusterOf(node), ...clusterOf(anchor)])] : clusterOf(node);
  return { moved, x: length * Math.cos(angle), y: length * Math.sin(angle) };
}

function anneal(graph, steps, hot, cold, random) {
  for (let step = 0; step < steps; step++) {
    const temperature = hot * (cold / hot) ** (step / steps);
    const { moved, x, y } = proposal(pick(graph.nodes, random), 30 + 170 * Math.sqrt(temperature), random);
    const bearable = drawingCost(graph, moved) - temperature * Math.log(random());
    translate(moved, x, y);
    if (drawingCost(graph, moved, bearable) > bearable) translate(moved, -x, -y);
  }
  return { positions: positionsOf(graph.nodes), cost: drawingCost(graph, graph.nodes) };
}

function translate(nodes, x, y) {
  for (const node of nodes) {
    node.x += x;
    node.y += y;
  }
}

/** Places the nodes that have edges. */
function placeJoined({ nodes: all, edges, polygons, enclosures, rings }, random) {
  const nodes = all.filter((node) => node.edges.length);
  if (!nodes.length) return;
  const graph = { nodes, edges, rings, hulls: [...polygons, ...enclosures] };
  const corners = sum([...graph.hulls, ...rings].map((shape) => shape.nodes.length ** 2));
  const perStep = 60 + ((2 * edges.length) / nodes.length + 1) * (edges.length + nodes.length) + corners * (1 + 6 / nodes.length);
  const steps = Math.min(GEOMETRY_EFFORT / perStep, 350 * nodes.length ** 2);
  const lengths = graphDistances(nodes);
  let runs = range(STARTS).map(() => {
    stressStart(nodes, lengths, random);
    return { positions: positionsOf(nodes) };
  });
  for (const [hot, cold] of [[1.5, 0.3], [0.9, 0.2], [0.6, 0.1], [0.3, 0.04], [0.08, 0.002]]) {
    const annealed = runs.map(({ positions }) => {
      moveTo(nodes, positions);
      return anneal(graph, steps / 5 / runs.length, hot, cold, random);
    });
    runs = annealed.sort((a, b) => a.cost - b.cost).slice(0, Math.ceil(runs.length / 2));
  }
  moveTo(nodes, runs[0].positions);
}

/** Puts the nodes without edges in rows below `frame`, which holds the rest. */
function placeLone(nodes, frame) {
  const pitch = 2 * Math.max(...nodes.map((node) => node.r)) + 14;
  const most = Math.max(Math.floor(frame.width / pitch), Math.ceil(Math.sqrt(2.5 * nodes.length)));
  const columns = Math.ceil(nodes.length / Math.ceil(nodes.length / most));
  nodes.forEach((node, index) => {
    const row = Math.floor(index / columns);
    const inRow = Math.min(columns, nodes.length - row * columns);
    node.x = frame.left + frame.width / 2 + pitch * ((index % columns) - (inRow - 1) / 2);
    node.y = frame.top + frame.height + 12 + pitch * (row + 0.5);
  });
}
