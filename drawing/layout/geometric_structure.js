// What a geometric drawing shows, by the five rules of section 6.1 of the paper.

const MOST_NODES = 100;
const MOST_EDGES = 150;
const MOST_POLYGONS = 60;
const MOST_ENCLOSURES = 3;
const OVERLAP = 9; // how far a node reaches over the next one of its chain
const WITNESS_SIZE = 12;
// Fractions from the start, so that the engine need not change how it stores them.
const UNMEASURED = { left: 0.5, right: 0.5, top: 0.5, bottom: 0.5, counted: false };

function witnessBlock(view, patterns) {
  const block = textBlock(objectLines(view, patterns), WITNESS_SIZE);
  return block.lines.length ? { block, width: block.width + 6, height: block.height + 1, x: 0, y: 0 } : null;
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
  // All objects of a zoom have its attribute, and no motif includes it.
  const highest = view.attributes.map((_, a) => (a === view.zoom ? undefined : closure(view, [a])));
  const concepts = [...new Set(highest)].filter((concept) => concept !== undefined);
  if (concepts.length > MOST_NODES) throw new TooLarge(view, `${attributeNoun(view)}s`, concepts.length, MOST_NODES);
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
    const ideal = label ? Math.max(72, 44 + Math.max(label.width, label.height)) : 60;
    const edge = { a, b, concept, chained, label, ideal, polygons: [], marked: false, ring: null, bend: 0.5, points: [], ...UNMEASURED };
    for (const node of pair) node.edges.push(edge);
    edges.push(edge);
  }
  if (edges.length > MOST_EDGES) throw new TooLarge(view, `pairs of ${attributeNoun(view)}s`, edges.length, MOST_EDGES);
  return edges;
}

const edgeBetween = (a, b) => a.edges.find((edge) => edge.a === b || edge.b === b);
const sharedNodes = (a, b) => a.nodes.filter((node) => b.nodes.includes(node)).length;
const isSide = (edge) => edge.polygons.length > 0;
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

/** A node's size means nothing, so all but those with the longest names have the same. */
function evenRadii(nodes) {
  const radii = nodes.map((node) => node.r).sort((a, b) => a - b);
  const usual = Math.min(48, radii[Math.floor(0.7 * radii.length)]);
  for (const node of nodes) node.r = Math.max(node.r, usual);
}

/** Chained nodes get a rim to overlap on, and a node grows until those below it fit around it. */
function makeRoomForChains(nodes) {
  for (const node of nodes) if (node.edges.some((edge) => edge.chained && edge.b === node)) node.r += OVERLAP - 3;
  for (const node of nodes) {
    const radii = node.edges.filter((edge) => edge.chained && edge.a === node).map((edge) => edge.b.r);
    if (radii.length) {
      const fitting = sum(radii.map((r) => 2 * r + 60)) / (2 * Math.PI) - mean(radii);
      node.r = Math.max(node.r + 4, Math.min(130, Math.max(fitting, 1.1 * Math.max(...radii))));
    }
  }
}

/** The longest intervals that share one node at most: more would hide each other. */
function chooseEnclosures(intervals) {
  const chosen = [];
  for (const shape of intervals) if (chosen.length < MOST_ENCLOSURES && chosen.every((c) => sharedNodes(c, shape) < 2)) chosen.push(shape);
  return chosen;
}

/** What two nodes of an interval share, all between them have. So their edge says nothing new. */
function impliedEdges(enclosures, crowns) {
  const chords = enclosures.flatMap(({ nodes }) => nodes.flatMap((a, at) => nodes.slice(at + 2).map((b) => edgeBetween(a, b))));
  const inCrown = (edge) => crowns.some(({ nodes }) => nodes.includes(edge.a) && nodes.includes(edge.b));
  return new Set(chords.filter((edge) => edge && !edge.polygons.length && !inCrown(edge)));
}

function geometricStructure(view, highlight) {
  const nodes = attributeNodes(view);
  const edges = attributeEdges(view, nodes);
  evenRadii(nodes.filter((node) => node.edges.length));
  makeRoomForChains(nodes);
  const nodeOf = (attribute) => nodes.find((node) => node.attributes.includes(attribute));
  const motifs = view.motifs.filter((motif) => motif.attributes.every(nodeOf));
  const polygons = shapesOf(motifs, "contranominal", 3, nodeOf);
  if (polygons.length > MOST_POLYGONS) throw new TooLarge(view, "polygons", polygons.length, MOST_POLYGONS);
  for (const polygon of polygons) for (const [a, b] of pairs(polygon.nodes)) edgeBetween(a, b).polygons.push(polygon);
  const [crowns, intervals] = ["crown", "interordinal"].map((type) => shapesOf(motifs, type, 4, nodeOf));
  const wanted = (type, shapes) => (highlight?.type === type ? shapesOf([highlight], type, 3, nodeOf) : shapes);
  const enclosures = chooseEnclosures(wanted("interordinal", intervals));
  const implied = impliedEdges(enclosures, crowns);
  for (const node of nodes) node.edges = node.edges.filter((edge) => !implied.has(edge));
  const notes = rankingNotes(view, nodes, enclosures);
  const totals = { crowns: crowns.length, intervals: intervals.length };
  const kept = edges.filter((edge) => !implied.has(edge));
  return { nodes, edges: kept, polygons, crowns: highlight ? wanted("crown", []) : crowns, enclosures, notes, totals };
}
