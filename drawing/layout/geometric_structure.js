// What a geometric drawing shows, by the five rules of section 6.1 of the paper.

const MOST_NODES = 100;
const MOST_EDGES = 150;
const MOST_POLYGONS = 60;
const MOST_RINGS = 3; // more colours than these hide each other
const MOST_ENCLOSURES = 3;
const OVERLAP = 9; // how far a node reaches over the next one of its chain
const WITNESS_SIZE = 12;

/** Names a few of the patterns' objects, or counts them where they are documents. */
function witnessBlock(view, patterns) {
  const core = patterns.filter((pattern) => inCore(view, pattern));
  const count = sum(core.map((pattern) => pattern.size));
  if (!count) return null;
  const examples = view.noun === "documents" ? [] : core.flatMap((pattern) => pattern.examples);
  const lines = examples.slice(0, count > 3 ? 2 : 3).map((example) => shorten(example, 22));
  if (count > lines.length) lines.push(`${lines.length ? "+" : ""}${formatCount(count - lines.length)}`);
  const block = textBlock(lines, WITNESS_SIZE);
  return { block, width: block.width + 6, height: block.height + 1, x: 0, y: 0 };
}

/** The wrapping of the names that fits the smallest circle. */
function roundLabel(names) {
  const radius = ({ lines, size }) => {
    const reach = (row) => size * (LEADING * Math.abs(row - (lines.length - 1) / 2) + 0.42);
    return Math.max(16, ...lines.map((line, row) => Math.hypot(textWidth(line, size) / 2, reach(row))));
  };
  const label = cheapest([150, 120, 100, 85, 70, 55].map((width) => nameBlock(names, NAME_SIZE, width)), radius);
  return { label, r: radius(label) + 4 };
}

/** One node for each attribute concept, so attributes with the same objects share theirs. */
function attributeNodes(view) {
  const highest = view.attributes.map((_, attribute) => closure(view, [attribute]));
  const concepts = [...new Set(highest)].filter((concept) => concept !== undefined);
  if (concepts.length > MOST_NODES) throw new TooLarge(view, "topics", concepts.length, MOST_NODES);
  return concepts.map((concept, index) => {
    const attributes = range(highest.length).filter((attribute) => highest[attribute] === concept);
    const { label, r } = roundLabel(attributes.map((attribute) => view.attributes[attribute]));
    return { index, concept, attributes, label, r, x: 0.5, y: 0.5, moved: false, edges: [] };
  });
}

const firstAttributes = (nodes) => nodes.map((node) => node.attributes[0]);

/** Nominal edges between nodes that share objects, and `chained` ones from a node to the next below. */
function attributeEdges(view, nodes) {
  const above = (a, b) => a !== b && view.intents[b.concept].includes(a.attributes[0]);
  const edges = [];
  for (const pair of pairs(nodes)) {
    const [a, b] = above(pair[1], pair[0]) ? pair.reverse() : pair;
    const concept = closure(view, firstAttributes(pair));
    const chained = above(a, b);
    if (concept === undefined || (chained && nodes.some((c) => above(a, c) && above(c, b)))) continue;
    const label = chained ? null : witnessBlock(view, objectsWith(view, firstAttributes(pair)));
    const ideal = label ? 42 + Math.max(label.width, label.height) : 60;
    const edge = { a, b, concept, chained, label, ideal, bend: 0, moved: false };
    for (const node of pair) node.edges.push(edge);
    edges.push(edge);
  }
  if (edges.length > MOST_EDGES) throw new TooLarge(view, "pairs of topics", edges.length, MOST_EDGES);
  return edges;
}

const edgeBetween = (a, b) => a.edges.find((edge) => edge.a === b || edge.b === b);
const otherEnd = (edge, node) => (edge.a === node ? edge.b : edge.a);

/** The distinct maximal motifs of a type as lists of nodes, the largest first. */
function shapesOf(motifs, type, least, nodeOf) {
  const shapes = [];
  const ofType = motifs.filter((motif) => motif.type === type && motif.attributes.length >= least);
  for (const motif of ofType.sort((a, b) => b.attributes.length - a.attributes.length)) {
    const nodes = motif.attributes.map(nodeOf);
    if (!shapes.some((shape) => isSubset(nodes, shape.nodes))) shapes.push({ motif, nodes });
  }
  return shapes;
}

/** The crowns to colour: long ones first, with no edge in common and as few nodes as may be. */
function chooseRings(crowns) {
  const rings = [];
  for (const crown of crowns) crown.edges = around(crown.nodes).map(([a, b]) => edgeBetween(a, b));
  while (rings.length < MOST_RINGS) {
    const free = crowns.filter((crown) => crown.edges.every((edge) => edge && !edge.ring));
    if (!free.length) break;
    const shared = (crown) => crown.nodes.filter((node) => rings.some((r) => r.nodes.includes(node))).length;
    const busy = (crown) => mean(crown.nodes.map((node) => node.edges.length));
    const ring = cheapest(free, (crown) => 2 * shared(crown) + busy(crown) / 2 - crown.nodes.length);
    for (const edge of ring.edges) edge.ring = ring;
    rings.push(ring);
  }
  return rings;
}

/** The objects to write at each node of a ranking: those that no lower node has. */
function rankingNote(view, node, lower) {
  const own = objectsWith(view, node.attributes);
  const deeper = firstAttributes(lower);
  return witnessBlock(view, own.filter((pattern) => !deeper.some((a) => pattern.attributes.includes(a))));
}

/** Notes beside nodes: for chains, and for an interval's two rankings, each on its own side. */
function rankingNotes(view, nodes, enclosures) {
  const notes = [];
  for (const node of nodes.filter(({ edges }) => edges.some((edge) => edge.chained))) {
    const lower = node.edges.filter((edge) => edge.chained && edge.a === node).map((edge) => edge.b);
    notes.push({ node, label: rankingNote(view, node, lower) });
  }
  for (const enclosure of enclosures) {
    for (const side of [1, -1]) {
      const ranked = side > 0 ? enclosure.nodes : [...enclosure.nodes].reverse();
      const rest = { ...view, patterns: objectsWith(view, ranked[0].attributes) };
      ranked.forEach((node, rank) => {
        notes.push({ node, enclosure, side, label: rankingNote(rest, node, ranked.slice(rank + 1)) });
      });
    }
  }
  return notes.filter((note) => note.label);
}

/** Chained nodes get a rim to overlap on, and a node grows until those below it fit around it. */
function makeRoomForChains(nodes) {
  for (const node of nodes) if (node.edges.some((edge) => edge.chained && edge.b === node)) node.r += OVERLAP - 3;
  for (const node of nodes) {
    const radii = node.edges.filter((edge) => edge.chained && edge.a === node).map((edge) => edge.b.r);
    if (radii.length) node.r = clamp(sum(radii.map((r) => 2 * r + 30)) / (2 * Math.PI) - mean(radii), node.r + 4, 130);
  }
}

function geometricStructure(view, highlight) {
  const nodes = attributeNodes(view);
  const edges = attributeEdges(view, nodes);
  makeRoomForChains(nodes);
  const nodeOf = (attribute) => nodes.find((node) => node.attributes.includes(attribute));
  const motifs = view.motifs.filter((motif) => motif.attributes.every(nodeOf));
  const polygons = shapesOf(motifs, "contranominal", 3, nodeOf);
  if (polygons.length > MOST_POLYGONS) throw new TooLarge(view, "polygons", polygons.length, MOST_POLYGONS);
  const candidates = (type) => (highlight?.type === type ? [highlight] : motifs);
  const rings = chooseRings(shapesOf(candidates("crown"), "crown", 4, nodeOf));
  const enclosures = shapesOf(candidates("interordinal"), "interordinal", 4, nodeOf).slice(0, MOST_ENCLOSURES);
  const totals = {
    crowns: shapesOf(motifs, "crown", 4, nodeOf).length,
    intervals: shapesOf(motifs, "interordinal", 4, nodeOf).length,
  };
  return { nodes, edges, polygons, rings, enclosures, totals, notes: rankingNotes(view, nodes, enclosures) };
}
