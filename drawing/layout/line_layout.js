// Coordinates for a line diagram. Nodes lie in rows and edges slant only between rows, so nothing
// overlaps by construction. line_relax.js then straightens the edges.

const MOST_CONCEPTS = 150;
const NAME_SIZE = 13;
const COUNT_SIZE = 12;
const OBJECT_SIZE = 11;
const COUNT_HEIGHT = 19;
const WIDEST_ROW = 1050; // wider rows are staggered

/** The objects that have exactly a concept's intent. Of terms, only shared ones are worth the room. */
function ownObjects(view, concept) {
  const intent = view.intents[concept];
  if (!namesObjects(view) || (view.noun === "terms" && intent.length < view.intents[0].length + 2)) return [];
  return objectLines(view, objectsWith(view, intent).filter(({ attributes }) => attributes.length === intent.length));
}

/** A concept is a card: the names that first appear there, room for its figure, and at times its objects. */
function conceptNodes(view, figures, withObjects) {
  const highest = view.attributes.map((_, attribute) => closure(view, [attribute]));
  const topDown = [...view.shown].sort((a, b) => view.intents[a].length - view.intents[b].length);
  return topDown.map((concept, index) => {
    const names = view.attributes.filter((_, attribute) => highest[attribute] === concept);
    const label = nameBlock(names, NAME_SIZE, names.length > 1 ? 130 : 84);
    const figure = textBlock(figures(concept), COUNT_SIZE).width;
    const objects = textBlock(withObjects ? ownObjects(view, concept) : [], OBJECT_SIZE);
    const width = Math.max(label.width + 12, figure + 12, objects.width + 10, names.length ? 64 : 24);
    const height = COUNT_HEIGHT + (names.length ? label.height + 8 : 0) + (objects.height && objects.height + 2);
    return { index, concept, label, objects, width, height, x: 0.5, y: 0.5, row: 0, head: 0, foot: 0, above: [], edges: [] };
  });
}

function coverGraph(view, { figures, stressed, withObjects }) {
  const nodes = conceptNodes(view, figures, withObjects);
  const nodeOf = new Map(nodes.map((node) => [node.concept, node]));
  const edges = view.covers
    .filter(([lower]) => nodeOf.has(lower))
    .map((cover, index) => {
      const [lower, upper] = cover.map((concept) => nodeOf.get(concept));
      const weight = stressed.has(cover.join(" ")) ? 3 : 1;
      const edge = { index, cover, lower: lower.index, upper: upper.index, weight, counted: false };
      for (const node of [lower, upper]) node.edges.push(edge);
      lower.above.push(edge);
      return edge;
    });
  return { nodes, edges };
}

const rowWidth = (row) => sum(row.map((slot) => (slot.node?.width ?? 0) + 10));

/** The least x of each slot. Staggered cards need only leave room for their neighbours' stems. */
function packRow(row, air) {
  const half = (slot) => (slot.node ? slot.node.width / 2 : 0);
  const cards = row.filter((slot) => slot.node?.label.lines.length).length;
  const wide = row[0].row === 1 && 2 * cards > row.length && rowWidth(row) > WIDEST_ROW;
  // What hangs from topics is easier to follow if they stand level, on the lower tier.
  const roomy = rowWidth(row.filter((slot) => !isLone(slot))) < 0.7 * WIDEST_ROW;
  const ends = [-Infinity, -Infinity]; // how far each tier is taken
  let tier = 1;
  row.forEach((slot, position) => {
    if (slot.node) tier = !wide ? 0 : roomy && !isLone(slot) ? 1 : 1 - tier;
    slot.tier = tier;
    const free = slot.node ? ends[tier] : Math.max(...ends);
    const previous = row[position - 1];
    const clear = previous ? previous.least + Math.max(half(previous), half(slot)) + 9 : 0;
    const gap = (slot.node ? 10 : 9) + (slot.row === 1 && !isLone(slot) ? air : 0);
    slot.x = slot.least = Math.max(clear, free + half(slot) + gap);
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
    if (!isLone(a) && !isLone(b) && pull(a) > pull(b) + 1 && swapChange(a.up, b.up) + swapChange(a.down, b.down) <= 0) {
      [row[at - 1], row[at]] = [b, a];
      number(row);
    }
  }
}

/** Further room in the first row, if the page has it, so that what hangs from it can be reached by straight lines. */
function airBetweenTopics(rows) {
  if (rows.length < 3) return 0;
  const joined = rows[1].filter((slot) => !isLone(slot));
  const hanging = rows.slice(2).flatMap((row) => row.filter((slot) => slot.node));
  const wanted = 1.25 * Math.max(rowWidth(hanging), ...rows.slice(2).map(rowWidth)) + 200 - rowWidth(joined);
  return clamp(Math.min(wanted / joined.length, (0.85 * WIDEST_ROW - rowWidth(rows[1])) / rows[1].length), 0, 40);
}

/** Moves every other lone topic to the left, so that the rest hangs below the middle. */
function balance(row) {
  const left = row.filter(isLone).filter((_, index) => index % 2);
  if (row.every(isLone)) return;
  for (const slot of left) row.unshift(...row.splice(row.indexOf(slot), 1));
  number(row);
}

/** Least squares on the edges' horizontal runs. Bends count more, which keeps long edges straight. */
function spreadRows(rows) {
  const target = (slot) => {
    const others = [...slot.up, ...slot.down].map((link) => link.slot);
    const weights = others.map((other) => (other.row === 0 && slot.row === 1 ? 0.15 : other.node ? 1 : 1.5));
    return [sum(others.map((other, i) => other.x * weights[i])) / sum(weights), sum(weights)];
  };
  const air = airBetweenTopics(rows);
  if (rows.length > 1) balance(rows[1]);
  for (const row of rows) packRow(row, air);
  for (let round = 0; round < 40 && rows.length > 1; round++) {
    for (const row of rows) {
      if (round > 2 && round < 20 && row.length > 1) {
        untwist(row);
        packRow(row, air);
      }
      placeRow(row, target);
    }
  }
}

/** Gives each row its band of heights, with more room below it where edges run far sideways. */
function stackRows(rows) {
  let top = 0;
  for (const row of rows) {
    const cards = row.filter((slot) => slot.node);
    const [first, second] = [0, 1].map((tier) =>
      Math.max(0, ...cards.filter((slot) => slot.tier === tier).map((slot) => slot.node.height)),
    );
    top = LEVEL * Math.ceil((top + first / 2) / LEVEL - 0.2) - first / 2;
    const bottom = top + first + (second && second + 10);
    for (const slot of row) Object.assign(slot, { top, bottom });
    for (const { node, tier, x, row, up, down } of cards) {
      if (node.label.lines.length && row === 1) node.height = tier ? second : first; // a level row
      Object.assign(node, { x, y: tier ? bottom - second / 2 : top + first / 2, row });
      if (second && up.length) node.head = node.y - node.height / 2 - top;
      if (second && down.length) node.foot = bottom - node.y - node.height / 2;
    }
    const runs = row.flatMap((slot) => slot.down.map((link) => Math.abs(link.slot.x - slot.x)));
    top = bottom + clamp(0.2 * Math.max(0, ...runs) + 1.1 * runs.length, 42, row.length === 1 ? 110 : 170);
  }
}

/** Where an edge enters and leaves the band of each row, less the points that it has anyway. */
function bendsAlong(route) {
  const bands = route.flatMap(({ x, top, bottom }) => [{ x, y: top }, { x, y: bottom }]);
  const [from, to] = [portOf(route[0].node, 1), portOf(route.at(-1).node, -1)];
  return bands.filter(({ y }) => y > from.y + 0.01 && y < to.y - 0.01);
}

/** Drops each bend that gains nothing. */
function dropBends(scene) {
  for (const edge of [...scene.edges, ...scene.edges]) {
    for (let at = edge.points.length - 3; at >= 0; at--) {
      const [bends, before] = [bendsOf(edge), presentCost(scene, [edge], null)];
      setRoute(edge, bends.filter((_, index) => index !== at), scene.nodes);
      if (linesCost(scene, [edge], null, before) > before) setRoute(edge, bends, scene.nodes);
    }
  }
}

/** Points along a curve that cuts the corner at `bend`, from up to `reach` before it to as far after. */
function curveAround(before, bend, after, reach) {
  const [from, to] = [before, after].map((end) => between(bend, end, Math.min(0.48, reach / distance(bend, end))));
  return range(5).map((step) => between(between(from, bend, step / 4), between(bend, to, step / 4), step / 4));
}

/** Turns each bend into the widest curve that comes no nearer to anything. */
function sweepBends(scene) {
  const nearness = (edge) => linesCost(scene, [edge], null, Infinity) - shapeCost(edge);
  for (const edge of scene.edges) {
    const corners = edge.points;
    for (let at = corners.length - 3; at >= 0; at--) {
      const [bends, before] = [bendsOf(edge), nearness(edge)];
      const swept = [120, 70, 45, 28].some((reach) => {
        const curve = curveAround(...corners.slice(at, at + 3), reach);
        setRoute(edge, [...bends.slice(0, at), ...curve, ...bends.slice(at + 1)], scene.nodes);
        return nearness(edge) < before + 0.8;
      });
      if (!swept) setRoute(edge, bends, scene.nodes);
    }
  }
}

/** An edge's points from card to card, with the stems. */
function withStems({ points, upper, lower }, nodes) {
  const [from, to] = [nodes[upper], nodes[lower]];
  const start = from.foot ? [{ x: from.x, y: from.y + from.height / 2 }] : [];
  return [...start, ...points, ...(to.head ? [{ x: to.x, y: to.y - to.height / 2 }] : [])];
}

/**
 * Nodes as boxes and edges as points. `figures(concept)` lists the texts that a node must have room
 * for. Crossings count more on the covers in `stressed`. `withObjects` names objects where they are few.
 */
function layOutLines(view, options) {
  if (view.shown.length > MOST_CONCEPTS) throw new TooLarge(view, "concepts", view.shown.length, MOST_CONCEPTS);
  const graph = coverGraph(view, options);
  const random = seededRandom(options.seed);
  const { rows, routes } = orderRows(graph, random);
  spreadRows(rows);
  stackRows(rows);
  for (const edge of graph.edges) setRoute(edge, bendsAlong(routes[edge.index]), graph.nodes);
  const scene = { ...graph, boxes: [...graph.nodes, ...stemBoxes(graph.nodes)] };
  dropBends(scene);
  relaxLines(scene, random);
  dropBends(scene);
  sweepBends(scene);
  for (const edge of graph.edges) edge.points = withStems(edge, graph.nodes);
  return { ...graph, frame: bounds([...graph.nodes, ...graph.edges.flatMap((edge) => edge.points)]) };
}
