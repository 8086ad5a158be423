// The report's data (drawing/report_data.py). Each block is unpacked when it is first needed.

function memoized(compute) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

const blockElement = (name) => document.getElementById(`block-${name}`);

const block = memoized((name) => {
  const text = atob(blockElement(name).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
});

async function item(list, at) {
  const size = report.blockSizes[list];
  return (await block(`${list}-${Math.floor(at / size)}`))[at % size];
}

const report = await block("index");
const TOPIC = attributeNoun(report);
report.topics.forEach((topic, index) => Object.assign(topic, { index, href: `#/topic/${index}` }));
report.entities.forEach((entity, index) => Object.assign(entity, { index, href: `#/entity/${index}` }));
const entitiesBySize = [...report.entities].sort((a, b) => b.size - a.size);
const kinds = [...new Set(report.entities.map((entity) => entity.kind))].sort();
const ofKind = (items, kind) => items.filter((item) => item.kind === kind);

/** All documents, by their number: each one's year, and its topics. */
const allDocuments = memoized(async () => {
  const { years, counts, topics } = await block("documents");
  const starts = new Int32Array(counts.length + 1);
  counts.forEach((count, row) => (starts[row + 1] = starts[row] + count));
  return { rows: range(counts.length), years, topicsOf: (row) => topics.slice(starts[row], starts[row + 1]) };
});

/** The corpus, the terms or an entity, with its view. `raw` is the view as the layouts read it. */
async function readSubject(kind, entity) {
  const stored = await (entity ? item("entities", entity.index) : block(kind));
  const raw = { ...stored, attributes: stored.columns.map((column) => report.topics[column].name) };
  const documents = await allDocuments();
  return { kind, entity, raw, view: readView(raw), documents, rows: raw.rows ?? documents.rows };
}
