// SVG markup. Styles are attributes, so that a file looks the same in every program.

const INK = "#1b2430";
const MUTED = "#566170";
const LINE = "#7c8796";
// From Okabe and Ito's palette, whose colours differ under every common colour blindness.
const BLUE = "#0072b2";
const VERMILION = "#d55e00";
const GREEN = "#009e73";
const PURPLE = "#cc79a7";
const ORANGE = "#e69f00";
const SKY = "#56b4e9";
const MARGIN = 14;

function escapeXml(text) {
  return String(text)
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]/gu, "\ufffd"); // XML cannot hold these
}

const rounded = (value) => Math.round(value * 100) / 100;
const point = (p) => `${rounded(p.x)},${rounded(p.y)}`;
const polyline = (points) => `M${points.map(point).join("L")}`;

/** An element. Its children are markup; its attributes are escaped, and left out where undefined. */
function tag(name, attributes, ...children) {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${typeof value === "number" ? rounded(value) : escapeXml(value)}"`);
  return `<${name}${written.join("")}>${children.flat(Infinity).join("")}</${name}>`;
}

const tooltip = (text) => tag("title", {}, escapeXml(text));
const shifted = (x, y, ...children) => tag("g", { transform: `translate(${point({ x, y })})` }, children);
const stroke = (d, colour, width, more) =>
  tag("path", { d, fill: "none", stroke: colour, "stroke-width": width, ...more });

function boxSvg({ x, y, width, height }, attributes) {
  return tag("rect", { x: x - width / 2, y: y - height / 2, width, height, ...attributes });
}

/** A text block whose middle is at (x, y). */
function textSvg({ lines, size, height }, x, y, attributes) {
  return lines.map((line, row) => {
    const baseline = y - height / 2 + size * (LEADING * (row + 0.5) + 0.34);
    const style = { "font-size": size, "text-anchor": "middle", fill: INK, ...attributes };
    return tag("text", { x, y: baseline, ...style }, escapeXml(line));
  });
}

/** Entries {text, symbol} flowed into rows. A symbol is markup around (0, 0), 26 wide at most. */
function legend(entries, width) {
  const parts = [];
  let [x, y, bottom] = [0, 0, 0];
  for (const { text, symbol } of entries) {
    const indent = symbol ? 33 : 0;
    const block = textBlock(wrap(text, 12, width - indent), 12);
    if (x > 0 && x + indent + block.width > width) [x, y] = [0, bottom + 7];
    if (symbol) parts.push(shifted(x + 13, y + 7, symbol));
    parts.push(textSvg(block, x + indent, y + block.height / 2, { "text-anchor": "start", fill: MUTED }));
    x += indent + block.width + 22;
    bottom = Math.max(bottom, y + block.height);
  }
  return { markup: tag("g", { class: "legend" }, parts), height: bottom };
}

/** A whole SVG document: the markup, which lies within `frame`, above its legend. */
function svgDocument(title, markup, frame, entries) {
  const inner = Math.max(frame.width, entries.length ? 340 : 0);
  const key = legend(entries, inner);
  const width = Math.ceil(inner + 2 * MARGIN);
  const height = Math.ceil(frame.height + (key.height && key.height + 22) + 2 * MARGIN);
  const root = { xmlns: "http://www.w3.org/2000/svg", width, height, viewBox: `0 0 ${width} ${height}` };
  return tag(
    "svg",
    { ...root, "font-family": "Arial, Helvetica, 'Liberation Sans', sans-serif", "aria-label": title },
    tag("rect", { width, height, fill: "#ffffff" }),
    shifted((width - frame.width) / 2 - frame.left, MARGIN - frame.top, markup),
    shifted(MARGIN, MARGIN + frame.height + 22, key.markup),
  );
}
