// The geometric drawing as SVG.

const RING_STYLES = [[VERMILION], [GREEN, "9 4"], [PURPLE, "3 3"]]; // dashes tell them apart in grey
const POLYGON_FILLS = [SKY, ORANGE, "#6f63c0", "#b5b52a", "#777777"];
const RECEDING = "#b4bcc7"; // polygons beside a highlighted motif
const NODE_LINE = "#3f5670";
const ENCLOSURE_STYLE = { fill: PURPLE, "fill-opacity": 0.09, stroke: "#9b4f7c", "stroke-dasharray": "7 4" };

const nodeBox = ({ x, y, r, width = 2 * r, height = 2 * r }) => ({ x, y, width, height });
const attributeList = (nodes) => nodes.flatMap((node) => node.attributes).join(" ");
const polygonStyle = (fill) => ({ fill, "fill-opacity": 0.34, stroke: fill, "stroke-width": 1 });

/** A polygon's outline follows its edges, which may be bent. If it is `hollow`, its sides sag towards its middle. */
function polygonOutline({ nodes }, hollow) {
  const centre = centroid(nodes);
  const corners = [...nodes].sort((a, b) => bearing(centre, a) - bearing(centre, b));
  return around(corners).flatMap(([from, to]) => {
    const { a, points } = edgeBetween(from, to);
    if (!hollow) return (a === from ? points : [...points].reverse()).slice(0, -1);
    return range(SMOOTH).map((step) => step / SMOOTH).map((t) => between(between(from, centre, t), between(centre, to, t), t));
  });
}

/** Whether a side of the polygon crosses one of another. */
function overlapsAnother(polygon, edges) {
  const own = edges.filter((edge) => edge.polygons.includes(polygon));
  return edges.some((f) => isSide(f) && own.some((e) => sidesCross(e, f)));
}

/** Polygons that share a side get different fills, as far as the fills go. */
function choosePolygonFills(polygons) {
  for (const polygon of polygons) {
    const clash = (fill) => sum(polygons.filter((other) => other.fill === fill).map((other) => sharedNodes(polygon, other) ** 4));
    polygon.fill = cheapest(POLYGON_FILLS, (fill) => clash(fill) + 0.4 * POLYGON_FILLS.indexOf(fill));
  }
}

function enclosureOutline({ nodes }, depth) {
  return convexHull(nodes.flatMap((node) => regularPolygon(32, node, node.r + 8 + 3 * depth)));
}

/** The motif's place among the view's, if it has one. */
function motifPosition(view, { type, attributes }) {
  const position = view.motifs.findIndex((motif) => motif.type === type && `${motif.attributes}` === `${attributes}`);
  return position < 0 ? undefined : position;
}

function shapeSvg(view, { motif, nodes, outline }, style) {
  const attributes = { class: motif.type, "data-motif": motifPosition(view, motif), "data-nodes": attributeList(nodes) };
  const title = tooltip(`${motif.type}: ${namesOf(view, motif.attributes).join("; ")}`);
  return tag("path", { d: `${polyline(outline)}Z`, ...style, ...attributes }, title);
}

const ringStroke = (d, [colour, dash], more) => stroke(d, colour, 3.2, { "stroke-dasharray": dash, ...more });

function arrowHead(tip, direction) {
  const corners = [tip, polar(tip, direction + 2.75, 10), polar(tip, direction - 2.75, 10)];
  return tag("path", { d: `${polyline(corners)}Z`, fill: NODE_LINE });
}

function edgeSvg(view, edge, rings) {
  const d = polyline(edge.points);
  const more = { class: edge.chained ? "chain" : "edge", "data-nodes": attributeList([edge.a, edge.b]) };
  if (edge.ring) {
    const crown = { ...more, class: "edge crown", "data-motif": motifPosition(view, edge.ring.motif) };
    return ringStroke(d, RING_STYLES[rings.indexOf(edge.ring)], crown);
  }
  if (!edge.chained) return edge.marked ? stroke(d, VERMILION, 2.2, more) : stroke(d, MUTED, 1.2, more);
  const outside = range(400).map((step) => pointAlong(edge.points, step / 400)).filter((p) => distance(p, edge.b) > edge.b.r);
  const head = outside.length > 1 ? arrowHead(outside.at(-1), bearing(outside.at(-2), outside.at(-1))) : "";
  return [stroke(d, NODE_LINE, 1.2, { "stroke-dasharray": "2 3", ...more }), head];
}

function witnessSvg(label, attributes, title, style) {
  const plate = boxSvg(label, { class: "outline", rx: 4, fill: "#ffffff", "fill-opacity": 0.94 });
  return tag("g", attributes, title, plate, textSvg(label.block, label.x, label.y, style));
}

function nodeSvg(view, node, marked) {
  const { line, tint, weight } = CONCEPT_STYLES[marked ? "marked" : "plain"];
  const style = { class: "outline", fill: marked ? tint : "#ffffff", stroke: line };
  const outline = node.edges.length
    ? tag("circle", { cx: node.x, cy: node.y, r: node.r, ...style, "stroke-width": weight + 0.4 })
    : boxSvg(node, { rx: 12, ...style, "stroke-width": weight });
  return tag(
    "g",
    { class: `topic ${marked ? "marked" : "plain"}`, "data-concept": node.concept, "data-nodes": attributeList([node]) },
    tooltip(describeConcept(view, node.concept)),
    outline,
    textSvg(node.label, node.x, node.y, { class: "name" }),
  );
}

/** No edge means rare, not never, so the legend gives the real count. */
function describeLone(view, nodes) {
  const shared = (a, b) => sum(objectsWith(view, firstAttributes([a, b])).map((pattern) => pattern.size));
  const apart = pairs(nodes).filter((pair) => pair.some((node) => !node.edges.length));
  const most = Math.max(0, ...apart.map(([a, b]) => shared(a, b)));
  return `Shares ${most ? `at most ${counted(most, view.noun)}` : `no ${view.noun}`} with any other node`;
}

function geometricLegend(view, { nodes, edges, polygons, enclosures, notes, totals }, rings) {
  const dash = "M-13,0L13,0";
  const circle = (cx) => tag("circle", { cx, r: 6.5, fill: "#ffffff", stroke: NODE_LINE });
  const some = (shown, total, noun) => (shown < total ? `${shown} of ${counted(total, noun)}` : counted(total, noun));
  const ringSymbol = rings.map((_, index) =>
    shifted(0, 5 * index - 2.5 * (rings.length - 1), ringStroke(dash, RING_STYLES[index])),
  );
  const entries = [
    [edges.some((edge) => !edge.chained), stroke(dash, MUTED, 1.2), `Nominal: shared ${view.noun}`],
    [polygons.length, tag("path", { d: "M-10,7L10,7L0,-8Z", ...polygonStyle(polygons.some(({ fill }) => fill === RECEDING) ? RECEDING : SKY), stroke: MUTED }), counted(polygons.length, "contranominal motifs")],
    [rings.length, ringSymbol, some(rings.length, totals.crowns, "crowns")],
    [edges.some(overlapping), [circle(5), circle(-5)], `Ordinal: a node lies over one whose ${view.noun} it includes`],
    [
      edges.some((edge) => edge.chained && !overlapping(edge)),
      [stroke(dash, NODE_LINE, 1.2, { "stroke-dasharray": "2 3" }), arrowHead({ x: 13, y: 0 }, 0)],
      `Ordinal: includes the ${view.noun} of`,
    ],
    [
      notes.some((note) => !note.enclosure),
      textSvg(textBlock([namesObjects(view) ? "abc" : "12"], WITNESS_SIZE), 0, 0, { fill: BLUE }),
      `The node's ${view.noun} that none below it has`,
    ],
    [
      enclosures.length,
      boxSvg({ x: 0, y: 0, width: 26, height: 14 }, { rx: 7, ...ENCLOSURE_STYLE }),
      `${some(enclosures.length, Math.max(enclosures.length, totals.intervals), "interordinal motifs")}: what two nodes share, those between have`,
    ],
    [
      nodes.length > 1 && nodes.some((node) => !node.edges.length),
      boxSvg({ x: 0, y: 0, width: 26, height: 12 }, { rx: 6, fill: "#ffffff", stroke: NODE_LINE }),
      describeLone(view, nodes),
    ],
    [view.zoom !== null, null, `Only the ${view.noun} of ${namesOf(view, view.zoom === null ? [] : [view.zoom])}`],
    [view.incomplete.length, null, `Incomplete: the search for ${view.incomplete.join(" and ")} motifs reached its limit`],
  ];
  return [...entries.filter(([present]) => present).map(([, symbol, text]) => ({ symbol, text })), ...leftOutEntries(view)];
}

function geometricDrawing(view, { seed = 0, highlight = null }) {
  const structure = geometricStructure(view, highlight);
  const { nodes, edges, polygons, enclosures, notes } = structure;
  const joined = { ...structure, nodes: nodes.filter((node) => node.edges.length) };
  const rings = placeJoined(joined, seededRandom(seed));
  finishDrawing(joined);
  choosePolygonFills(polygons);
  const isMarked = (node) => Boolean(highlight?.attributes.some((attribute) => node.attributes.includes(attribute)));
  for (const edge of edges) edge.marked = isMarked(edge.a) && isMarked(edge.b);
  for (const polygon of polygons) {
    const marked = highlight?.type === "contranominal" && polygon.nodes.every(isMarked);
    if (highlight) polygon.fill = marked ? VERMILION : RECEDING;
    // Polygons that must overlap stay distinct if they are hollowed, as the paper draws them.
    polygon.outline = polygonOutline(polygon, !marked && overlapsAnother(polygon, edges));
  }
  enclosures.forEach((enclosure, depth) => (enclosure.outline = enclosureOutline(enclosure, depth)));

  const labelled = edges.filter((edge) => edge.label);
  const taken = [
    ...joined.nodes.map(nodeBox),
    ...edges.flatMap((edge) => edge.points),
    ...[...labelled, ...notes].map((owner) => owner.label),
    ...enclosures.flatMap((enclosure) => enclosure.outline),
  ];
  if (!edges.length) taken.push(ORIGIN);
  placeLone(view, nodes.filter((node) => !node.edges.length), taken);

  const narrowFirst = [...nodes].sort((a, b) => view.sizes[a.concept] - view.sizes[b.concept]);
  const markup = [
    enclosures.map((enclosure) => shapeSvg(view, enclosure, ENCLOSURE_STYLE)),
    polygons.map((polygon) => shapeSvg(view, polygon, polygonStyle(polygon.fill))),
    edges.filter((edge) => !overlapping(edge)).map((edge) => edgeSvg(view, edge, rings)),
    narrowFirst.map((node) => nodeSvg(view, node, isMarked(node))),
    labelled.map(({ a, b, label, concept }) => {
      const attributes = { class: "witness", "data-concept": concept, "data-nodes": attributeList([a, b]) };
      return witnessSvg(label, attributes, tooltip(describeConcept(view, concept)), { fill: "#333d4b" });
    }),
    notes.map(({ node, label, enclosure }) => {
      const attributes = { class: "note", "data-nodes": attributeList([node]) };
      return witnessSvg(label, attributes, "", { fill: enclosure ? ENCLOSURE_STYLE.stroke : BLUE });
    }),
  ];
  const entries = [...highlightEntries(view, highlight), ...geometricLegend(view, structure, rings)];
  return svgDocument("Geometric drawing", markup, bounds([...taken, ...nodes.map(nodeBox)]), entries);
}
