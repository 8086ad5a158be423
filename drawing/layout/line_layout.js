// Coordinates for a line diagram. Nodes lie in rows and edges slant only between rows, so nothing
// overlaps by construction; an edge then loses every bend that it can do without.

const MOST_CONCEPTS = 150;
const NAME_SIZE = 13;
const COUNT_SIZE = 12;
const COUNT_HEIGHT = 19;
const WIDEST_ROW = 1050; // wider rows are staggered

/** A concept is a card with the names that first appear there, above room for its figure. */
function conceptNodes(view, figures) {
  const highest = view.attributes.map((_, attribute) => closure(view, [attribute]));
  const topDown = [...view.shown].sort((a, b) => view.intents[a].length - view.intents[b].length);
  return topDown.map((concept, index) => {
    const names = view.attributes.filter((_, attribute) => highest[attribute] === concept);
    const label = nameBlock(names, NAME_SIZE, names.length > 1 ? 130 : 84);
    const figure = textBlock(figures(concept), COUNT_SIZE).width;
    const width = Math.max(label.width + 12, figure + 12, COUNT_HEIGHT + 5);
    const height = COUNT_HEIGHT + (names.length ? label.height + 8 : 0);
    return { index, concept, label, width, height, x: 0, y: 0, above: [] };
  });
}

function coverGraph(view, figures, stressed) {
  const nodes = conceptNodes(view, figures);
  const nodeOf = new Map(nodes.map((node) => [node.concept, node]));
  const edges = view.covers
    .filter(([lower]) => nodeOf.has(lower))
    .map((cover, index) => {
      const [lower, upper] = cover.map((concept) => nodeOf.get(concept));
      const weight = stressed.has(cover.join(" ")) ? 3 : 1;
      const edge = { index, cover, lower: lower.index, upper: upper.index, weight };
      lower.above.push(edge);
      return edge;
    });
  return { nodes, edges };
}

/** The least x of each slot. Staggered cards need only leave room for their neighbours' stems. */
function packRow(row) {
  const half = (slot) => (slot.node ? slot.node.width / 2 : 0);
  const cards = row.filter((slot) => slot.node?.label.lines.length).length;
  const staggered = 2 * cards > row.length && sum(row.map((s) => 2 * half(s) + 10)) > WIDEST_ROW;
  const ends = [-Infinity, -Infinity]; // how far each tier is taken
  let tier = 1;
  row.forEach((slot, position) => {
    if (slot.node) tier = staggered ? 1 - tier : 0;
    slot.tier = tier;
    const free = slot.node ? ends[tier] : Math.max(...ends);
    const previous = row[position - 1];
    const clear = previous ? previous.least + Math.max(half(previous), half(slot)) + 9 : 0;
    slot.x = slot.least = Math.max(clear, free + half(slot) + (slot.node ? 10 : 9));
    if (slot.node) ends[tier] = slot.least + half(slot);
    else ends.fill(slot.least);
  });
}

/** Puts a row as near to its targets as its order and spacing allow (pool adjacent violators). */
function placeRow(row, target) {
  const pools = [];
  for (const slot of row) {
    const [x, weight] = target(slot);
    const pool = { total: weight * (x - slot.least), weight, count: 1 };
    while (pools.length && pools.at(-1).total / pools.at(-1).weight > pool.total / pool.weight) {
      const merged = pools.pop();
      for (const key in pool) pool[key] += merged[key];
    }
    pools.push(pool);
  }
  let position = 0;
  for (const { total, weight, count } of pools) {
    for (const slot of row.slice(position, (position += count))) slot.x = slot.least + total / weight;
  }
}

/** Swaps neighbours where that shortens edges and adds no crossing. */
function untwist(row) {
  const pull = (slot) => mean([...slot.up, ...slot.down].map((link) => link.slot.x));
  for (let at = 1; at < row.length; at++) {
    const [a, b] = [row[at - 1], row[at]];
    if (pull(a) > pull(b) + 1 && swapChange(a.up, b.up) + swapChange(a.down, b.down) <= 0) {
      [row[at - 1], row[at]] = [b, a];
      number(row);
    }
  }
}

/** Least squares on the edges' horizontal runs. Bends count more, which keeps long edges straight. */
function spreadRows(rows) {
  const target = (slot) => {
    const others = [...slot.up, ...slot.down].map((link) => link.slot);
    const weights = others.map((other) => (other.row === 0 && slot.row === 1 ? 0.15 : other.node ? 1 : 1.5));
    return [sum(others.map((other, i) => other.x * weights[i])) / sum(weights), sum(weights)];
  };
  for (const row of rows) packRow(row);
  for (let round = 0; round < 40 && rows.length > 1; round++) {
    for (const row of rows) {
      if (round > 2 && round < 20 && row.length > 1) {
        untwist(row);
        packRow(row);
      }
      placeRow(row, target);
    }
  }
}

/** Gives each row its band of heights, with more room below it where edges run far sideways. */
function stackRows(rows) {
  let top = 0;
  for (const row of rows) {
    const nodes = row.filter((slot) => slot.node);
    const [first, second] = [0, 1].map((tier) =>
      Math.max(0, ...nodes.filter((slot) => slot.tier === tier).map((slot) => slot.node.height)),
    );
    const bottom = top + first + (second && second + 10);
    for (const slot of row) Object.assign(slot, { top, bottom });
    for (const { node, tier, x } of nodes) {
      if (node.label.lines.length) node.height = tier ? second : first;
      Object.assign(node, { x, y: tier ? bottom - second / 2 : top + first / 2 });
    }
    const runs = row.flatMap((slot) => slot.down.map((link) => Math.abs(link.slot.x - slot.x)));
    top = bottom + clamp(0.16 * Math.max(0, ...runs) + 1.1 * runs.length, 40, slantRoom(row));
  }
}

const slantRoom = (row) => (row.length === 1 ? 90 : 170);

function routePoints(route) {
  const port = (node, side) => ({ x: node.x, y: node.y + (side * node.height) / 2 });
  const bands = route.flatMap(({ x, top, bottom }) => [{ x, y: top }, { x, y: bottom }]);
  const points = [port(route[0].node, 1), ...bands.slice(1, -1), port(route.at(-1).node, -1)];
  return points.filter((p, index) => index === 0 || p.y > points[index - 1].y + 0.01);
}

/** Drops each bend whose shortcut keeps clear of all nodes and crosses no more edges. */
function straighten({ nodes, edges }) {
  const crossings = (a, b) => {
    let count = 0;
    for (const { points } of edges) {
      for (let i = 1; i < points.length; i++) count += crosses(a, b, points[i - 1], points[i]);
    }
    return count;
  };
  for (const { points, lower, upper } of [...edges, ...edges]) {
    const others = nodes.filter((node) => node.index !== lower && node.index !== upper);
    for (let at = points.length - 2; at > 0; at--) {
      const [a, bend, b] = points.slice(at - 1, at + 2);
      if (others.some((node) => meetsBox(a, b, node, 6))) continue;
      const before = crossings(a, bend) + crossings(bend, b);
      points.splice(at, 1);
      if (crossings(a, b) > before) points.splice(at, 0, bend);
    }
  }
}

/**
 * Nodes as boxes and edges as points. `figures(concept)` lists the texts that a node must have room
 * for. Crossings count more on the covers in `stressed`.
 */
function layOutLines(view, { seed, figures, stressed }) {
  if (view.shown.length > MOST_CONCEPTS) throw new TooLarge(view, "concepts", view.shown.length, MOST_CONCEPTS);
  const graph = coverGraph(view, figures, stressed);
  const { rows, routes } = orderRows(graph, seededRandom(seed));
  spreadRows(rows);
  stackRows(rows);
  for (const edge of graph.edges) edge.points = routePoints(routes[edge.index]);
  straighten(graph);
  return { ...graph, frame: bounds([...graph.nodes, ...graph.edges.flatMap((edge) => edge.points)]) };
}
