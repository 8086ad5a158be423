// Plane geometry on {x, y} points, and the seeded random numbers that the searches use.

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const range = (length) => Array.from({ length }, (_, index) => index);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const neighbours = (items) => items.slice(1).map((item, index) => [items[index], item]);
const around = (items) => neighbours([...items, items[0]]);
const pairs = (items) => items.flatMap((a, index) => items.slice(index + 1).map((b) => [a, b]));
const between = (a, b, t) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });
const polar = (from, angle, r) => ({ x: from.x + r * Math.cos(angle), y: from.y + r * Math.sin(angle) });
const bearing = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);
const centroid = (points) => ({ x: mean(points.map((p) => p.x)), y: mean(points.map((p) => p.y)) });

const ORIGIN = { x: 0, y: 0 };
const regularPolygon = (corners, centre = ORIGIN, r = 1) =>
  range(corners).map((step) => polar(centre, (2 * Math.PI * step) / corners, r));

/** The first of the items with the least cost. */
function cheapest(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))];
}

/** Uniform numbers in [0, 1), from a 32-bit linear congruential generator. */
function seededRandom(seed) {
  const state = Uint32Array.of(Math.imul(seed + 1, 0x9e3779b1));
  return () => {
    state[0] = Math.imul(state[0], 1664525) + 1013904223;
    return state[0] / 2 ** 32;
  };
}

const pick = (items, random) => items[Math.floor(random() * items.length)];

function distance(a, b) {
  return Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/** Twice the signed area of a triangle. */
function turn(a, b, c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/** Whether the segments ab and cd cross. Sharing an end is not crossing. */
function crosses(a, b, c, d) {
  return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

function distanceToSegment(p, a, b) {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const t = clamp(((p.x - a.x) * dx + (p.y - a.y) * dy) / (dx * dx + dy * dy + 1e-9), 0, 1);
  const x = a.x + t * dx - p.x;
  const y = a.y + t * dy - p.y;
  return Math.sqrt(x * x + y * y);
}

/** Whether the segment ab comes within `margin` of a box, which is given by its centre and size. */
function meetsBox(a, b, box, margin) {
  const w = box.width / 2 + margin;
  const h = box.height / 2 + margin;
  if (Math.max(a.x, b.x) < box.x - w || Math.min(a.x, b.x) > box.x + w) return false;
  if (Math.max(a.y, b.y) < box.y - h || Math.min(a.y, b.y) > box.y + h) return false;
  return Math.abs(turn(a, b, box)) <= w * Math.abs(b.y - a.y) + h * Math.abs(b.x - a.x);
}

function boxesMeet(a, b, margin) {
  return (
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 + margin &&
    Math.abs(a.y - b.y) < (a.height + b.height) / 2 + margin
  );
}

function distanceToBox(p, box) {
  const dx = Math.max(0, Math.abs(p.x - box.x) - box.width / 2);
  const dy = Math.max(0, Math.abs(p.y - box.y) - box.height / 2);
  return Math.sqrt(dx * dx + dy * dy);
}

/** The least rectangle around boxes and points. */
function bounds(boxes) {
  const ends = (centre, size) => boxes.flatMap((b) => [-0.5, 0.5].map((s) => b[centre] + s * (b[size] ?? 0)));
  const [xs, ys] = [ends("x", "width"), ends("y", "height")];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** Whether a point lies in a polygon, by the even-odd rule. */
function inside(p, corners) {
  let odd = false;
  for (let i = 0, j = corners.length - 1; i < corners.length; j = i++) {
    const a = corners[i];
    const b = corners[j];
    if (a.y > p.y !== b.y > p.y && turn(a, b, p) > 0 === b.y > a.y) odd = !odd;
  }
  return odd;
}

/** The corners of the convex hull, in order (Andrew's monotone chain). */
function convexHull(points) {
  if (points.length <= 3) return points;
  const half = (sorted) => {
    const chain = [];
    for (const p of sorted) {
      while (chain.length > 1 && turn(chain.at(-2), chain.at(-1), p) <= 0) chain.pop();
      chain.push(p);
    }
    return chain.slice(0, -1);
  };
  const sorted = [...points].sort((a, b) => a.x - b.x || a.y - b.y);
  return [...half(sorted), ...half(sorted.reverse())];
}
