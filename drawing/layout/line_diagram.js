// Line diagrams as SVG: of a whole view, and of its periods side by side.

const CONCEPT_STYLES = {
  plain: { line: "#3f5670", tint: "#e4eef7", text: INK, weight: 1 },
  marked: { line: VERMILION, tint: "#fbe3cf", text: INK, weight: 2.2 },
  open: { line: VERMILION, tint: "#fbe3cf", text: INK, weight: 1.5, dash: "4 2.5" },
  faded: { line: "#ccd2da", tint: "#f6f7f9", text: "#98a1ad", weight: 1 },
};
const WIDEST_PERIODS = 2300;

/** A path through the points with its corners rounded, by too little to reach a node. */
function roundedPath(points) {
  const corners = points.slice(1, -1).map((bend, index) => {
    const [from, to] = [points[index], points[index + 2]].map((end) =>
      between(bend, end, Math.min(0.5, 10 / distance(bend, end))),
    );
    return `L${point(from)}Q${point(bend)} ${point(to)}`;
  });
  return `M${point(points[0])}${corners.join("")}L${point(points.at(-1))}`;
}

function cardSvg(node, figure, { line, tint, text, weight, dash }) {
  const named = node.label.lines.length > 0;
  const rx = named ? 5 : COUNT_HEIGHT / 2;
  const foot = COUNT_HEIGHT + (node.objects.height && node.objects.height + 2);
  const divide = node.y + node.height / 2 - foot;
  const head = { ...node, y: node.y - foot / 2, height: node.height - foot };
  const outline = { fill: "none", stroke: line, "stroke-width": weight, "stroke-dasharray": dash };
  return [
    boxSvg(node, { rx, fill: named || weight === 1 ? "#ffffff" : tint }),
    named ? [boxSvg(head, { rx, fill: tint }), boxSvg({ ...node, y: divide - 3, height: 6 }, { fill: tint })] : [],
    boxSvg(node, { class: "outline", rx, ...outline }),
    textSvg(node.label, node.x, head.y, { class: "name", fill: text }),
    textSvg(textBlock([figure], COUNT_SIZE), node.x, divide + COUNT_HEIGHT / 2, { class: "figure", fill: text }),
    textSvg(node.objects, node.x, divide + (foot + COUNT_HEIGHT) / 2 - 3, { class: "object", fill: BLUE }),
  ];
}

function cardSymbol(style) {
  const { line, tint, weight, dash } = CONCEPT_STYLES[style];
  const outline = { stroke: line, "stroke-width": weight, "stroke-dasharray": dash };
  return boxSvg({ x: 0, y: 0, width: 24, height: 14 }, { rx: 7, fill: tint, ...outline });
}

function highlightEntries(view, motif) {
  if (!motif) return [];
  return [{ symbol: cardSymbol("marked"), text: `The ${motif.type} motif on ${namesOf(view, motif.attributes).join("; ")}` }];
}

/** `look` gives each concept's figure, style and title, and each cover's style. */
function latticeSvg({ nodes, edges }, look) {
  const strokes = { faded: ["#e1e5ea", 1], plain: [LINE, 1.1], marked: [VERMILION, 2.4] };
  const lines = Object.entries(strokes).map(([style, [colour, width]]) =>
    edges
      .filter(({ cover }) => look.coverStyle(cover) === style)
      .map(({ cover, points }) =>
        stroke(roundedPath(points), colour, width, { class: `cover ${style}`, "data-cover": cover.join(" ") }),
      ),
  );
  const cards = nodes.map((node) => {
    const style = look.style(node.concept);
    const card = cardSvg(node, look.figure(node.concept), CONCEPT_STYLES[style]);
    const attributes = { class: `concept ${style}`, "data-concept": node.concept };
    return tag("g", attributes, tooltip(look.title(node.concept)), card);
  });
  return [lines, cards];
}

function lineDiagram(view, { seed = 0, highlight = null }) {
  const marked = highlight ? motifConcepts(view, highlight) : [];
  const stressed = coversJoining(view, marked);
  const figure = (concept) => (concept ? formatCount(view.sizes[concept]) : counted(view.sizes[0], view.noun));
  const layout = layOutLines(view, { seed, stressed, withObjects: true, figures: (concept) => [figure(concept)] });
  const markup = latticeSvg(layout, {
    figure,
    title: (concept) => describeConcept(view, concept),
    style: (concept) => (marked.includes(concept) ? "marked" : "plain"),
    coverStyle: (cover) => (stressed.has(cover.join(" ")) ? "marked" : "plain"),
  });
  const entries = [...highlightEntries(view, highlight), ...leftOutEntries(view)];
  return svgDocument("Line diagram", markup, layout.frame, entries);
}

const periodName = ({ start, end }) => (start === end ? `${start}` : `${start}–${end}`);
const periodShare = (period, concept) => formatShare(period.sizes[concept] / (period.objects || 1));

function periodPanel(view, layout, period) {
  const { left, top, width } = layout.frame;
  const heading = textBlock([`${periodName(period)} · ${counted(period.objects, view.noun)}`], 16);
  const lattice = latticeSvg(layout, {
    figure: (concept) => periodShare(period, concept),
    title: (concept) => describeConcept({ ...view, sizes: period.sizes }, concept),
    style: (concept) => (!period.sizes[concept] ? "faded" : period.closed[concept] ? "plain" : "open"),
    coverStyle: ([lower]) => (period.sizes[lower] ? "plain" : "faded"),
  });
  return tag("g", { class: "period" }, textSvg(heading, left + width / 2, top - 22), lattice);
}

/** One layout, repeated for all periods or for those at the positions `only`. */
function periodDiagrams(view, { seed = 0, only = range(view.periods.length) }) {
  const figures = (concept) => view.periods.map((period) => periodShare(period, concept));
  const layout = layOutLines(view, { seed, figures, stressed: new Set() });
  const { left, top, width, height } = layout.frame;
  const [across, down] = [Math.max(width, 230) + 44, height + 72];
  const rows = Math.ceil(only.length / Math.max(2, Math.floor(WIDEST_PERIODS / across)));
  const columns = Math.ceil(only.length / rows);
  const panels = only.map((position, index) => {
    const panel = periodPanel(view, layout, view.periods[position]);
    return shifted(across * (index % columns), down * Math.floor(index / columns), panel);
  });
  const size = { width: across * columns - 44, height: down * rows - 38 };
  return svgDocument("Line diagrams by period", panels, { left: left + (width - across + 44) / 2, top: top - 34, ...size }, [
    { symbol: cardSymbol("plain"), text: `Share of the period's ${view.noun}` },
    { symbol: cardSymbol("open"), text: "Not closed: in this period, always with a further topic" },
    { symbol: cardSymbol("faded"), text: `No ${view.noun}` },
    ...leftOutEntries(view),
  ]);
}
