// The rows of a line diagram and the order within each, by iterated local search with sifting.
//
// A concept may sink below its natural row, so that its edges pass around other concepts and not
// across their edges. On a contranominal triple this gives the paper's tulip layout.

const ORDER_EFFORT = 7e6; // comparisons; a count and not a time, so that a seed fixes the result
const ORDER_PATIENCE = 25; // rounds without a gain, for each node
const BEND_COST = 0.3; // in crossings
const ROW_COST = 0.8;
const SPAN_COST = 0.03; // for each place in the first row between two topics that meet

/** A topic that meets no other. These stand aside, in nobody's way. */
const isLone = (slot) => slot.row === 1 && !slot.down.length;

/** Rows of slots: one for each node, and one for each row that an edge passes. `keys` order them. */
function buildRows(graph, sunk, keys) {
  const rows = [];
  const addSlot = (id, row, node, key) => {
    const slot = { id, row, node, key: keys[id] ?? key, position: 0, up: [], down: [] };
    (rows[row] ??= []).push(slot);
    return slot;
  };
  const slots = [];
  const routes = [];
  for (const node of graph.nodes) {
    let row = 0;
    for (const edge of node.above) row = Math.max(row, slots[edge.upper].row + 1 + sunk[node.index]);
    const own = (slots[node.index] = addSlot(node.index, row, node, 0));
    for (const edge of node.above) {
      const route = (routes[edge.index] = [slots[edge.upper]]);
      for (let passed = route[0].row + 1; passed < row; passed++) {
        const id = graph.nodes.length + edge.index + graph.edges.length * (passed - route[0].row - 1);
        route.push(addSlot(id, passed, null, (own.key + route[0].key) / 2));
      }
      route.push(own);
      for (let step = 1; step < route.length; step++) {
        route[step].up.push({ slot: route[step - 1], weight: edge.weight });
        route[step - 1].down.push({ slot: route[step], weight: edge.weight });
      }
    }
  }
  for (const slot of slots) if (isLone(slot)) slot.key = 1e6 + slot.id;
  for (const row of rows) number(row.sort((a, b) => a.key - b.key));
  return { rows, slots, routes, sunk, keys: [], cost: 0, crossings: 0, effort: 0 };
}

function number(row) {
  for (let position = 0; position < row.length; position++) row[position].position = position;
}

/** The crossings that arise, less those that vanish, when the links `left` and `right` swap sides. */
function swapChange(left, right) {
  let change = 0;
  for (let i = 0; i < left.length; i++) {
    for (let j = 0; j < right.length; j++) {
      change += Math.sign(right[j].slot.position - left[i].slot.position) * left[i].weight * right[j].weight;
    }
  }
  return change;
}

/** Moves a slot to the place in its row with the fewest crossings, and says whether it moved. */
function sift(order, slot) {
  const row = order.rows[slot.row];
  let best = slot.position;
  let least = 0;
  for (let side = -1; side <= 1; side += 2) {
    let change = 0;
    for (let at = slot.position + side; at >= 0 && at < row.length; at += side) {
      change += side * (swapChange(slot.up, row[at].up) + swapChange(slot.down, row[at].down));
      if (change < least) {
        best = at;
        least = change;
      }
    }
  }
  order.effort += row.length * (1 + slot.up.length + slot.down.length);
  if (least === 0) return false;
  row.splice(best, 0, ...row.splice(slot.position, 1));
  number(row);
  return true;
}

/** Sifts until nothing moves, beginning below row `start`, and scores the result. */
function settle(order, graph, start) {
  const slots = [...order.rows.slice(start + 1), ...order.rows.slice(0, start + 1).reverse()].flat();
  for (let moved = true; moved; ) {
    moved = false;
    for (const slot of slots) moved = sift(order, slot) || moved;
  }
  for (const row of order.rows) {
    const links = [];
    for (const slot of row) {
      order.keys[slot.id] = (slot.position + 0.5) / row.length;
      for (const link of slot.down) {
        for (const earlier of links) {
          if (earlier.slot.position > link.slot.position) order.crossings += earlier.weight * link.weight;
        }
      }
      links.push(...slot.down);
    }
  }
  order.cost = order.crossings + BEND_COST * (slots.length - graph.nodes.length) + ROW_COST * order.rows.length;
  for (const { above } of graph.nodes) {
    for (let i = 1; i < above.length; i++) {
      const [a, b] = [order.slots[above[i - 1].upper], order.slots[above[i].upper]];
      if (a.row === 1 && b.row === 1) order.cost += SPAN_COST * (Math.abs(a.position - b.position) - 1);
    }
  }
  return order;
}

/** Puts all that lies below the slots under the middle of what it hangs from. */
function dragAlong(slots, keys) {
  while (slots.length) {
    slots = [...new Set(slots.flatMap((slot) => slot.down.map((link) => link.slot)))];
    for (const slot of slots) keys[slot.id] = mean(slot.up.map((link) => keys[link.slot.id]));
  }
}

/** A nearby order: one node sinks or rises, or a stretch of a row moves or turns round. */
function perturb(order, graph, random) {
  const keys = order.keys.slice();
  const sunk = order.sunk.slice();
  const chosen = order.slots[pick(graph.nodes.slice(1), random).index];
  if (chosen.node.above.length > 1 && random() < 0.6) {
    sunk[chosen.id] = sunk[chosen.id] === 0 || random() < 0.3 ? Math.min(2, sunk[chosen.id] + 1) : 0;
    return settle(buildRows(graph, sunk, keys), graph, chosen.row - 1);
  }
  const row = order.rows[chosen.row];
  const stretch = row.slice(chosen.position, chosen.position + 1 + Math.floor(random() ** 3 * row.length));
  const target = random() < 0.7 ? random() * 1.2 - 0.1 : keys[chosen.id];
  const direction = random() < 0.5 ? -1e-3 : 1e-3;
  stretch.forEach((slot, step) => (keys[slot.id] = target + direction * step));
  for (const [place, slot] of [...row].sort((a, b) => keys[a.id] - keys[b.id]).entries()) {
    keys[slot.id] = (place + 0.5) / row.length;
  }
  dragAlong(stretch, keys);
  return settle(buildRows(graph, sunk, keys), graph, chosen.row);
}

/**
 * The order of a depth-first walk below the top, stressed edges first, which lays a crown out as a
 * fence. The concepts that close a cycle sink, if that is better.
 */
function firstOrder(graph) {
  const keys = [0];
  const closing = graph.nodes.map(() => 0);
  let visited = 0;
  const visit = (node, through) => {
    keys[node.index] = ++visited;
    for (const edge of [...node.edges].sort((a, b) => b.weight - a.weight)) {
      const next = edge.upper === node.index ? edge.lower : edge.upper;
      if (keys[next] === undefined) visit(graph.nodes[next], edge);
      else if (next > 0 && next === edge.upper && edge !== through && keys[next] < keys[node.index]) closing[node.index] = 1;
    }
  };
  const stress = (node) => Math.max(...node.edges.map((edge) => edge.weight));
  for (const node of [...graph.nodes].sort((a, b) => stress(b) - stress(a))) if (keys[node.index] === undefined) visit(node);
  const orders = [closing.map(() => 0), closing].map((sunk) => settle(buildRows(graph, sunk, keys), graph, 0));
  return cheapest(orders, (order) => order.cost);
}

/** The best order found for a graph whose nodes are listed from the top down. */
function orderRows(graph, random) {
  let current = firstOrder(graph);
  const patience = ORDER_PATIENCE * (graph.nodes.length - 1);
  let best = current;
  for (let spent = 0, idle = 0; spent < ORDER_EFFORT && idle < patience; idle++) {
    const next = perturb(current, graph, random);
    spent += next.effort + 40 * graph.edges.length;
    if (next.cost <= current.cost - 0.35 * Math.log(random())) current = next;
    if (next.cost < best.cost - 1e-9) [best, idle] = [next, 0];
  }
  return best;
}
