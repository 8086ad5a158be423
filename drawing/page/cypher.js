// The Cypher that gives a list of the page from the stored graph.
//
// A filter {topics, least, core, years} asks for a subject's objects that have at least `least` of the
// `topics`, lie in its view's core if `core` is set, and date from the `years` [first, last] if given.

// Cypher reads JSON's escapes. Names never go into a comment, where an escape could end the line.
const quoted = (text) => JSON.stringify(text);

/** The condition on the list of names `topics`. */
function holds({ topics, least }) {
  const names = `[\n${topics.map((topic) => `  ${quoted(report.topics[topic].name)}`).join(",\n")}\n]`;
  if (least === topics.length) return `all(name IN ${names} WHERE name IN topics)`;
  return `size([name IN ${names} WHERE name IN topics]) >= ${least}`;
}

function cypherFor({ kind, entity }, filter) {
  const clauses = [
    `MATCH (c:Corpus {name: ${quoted(report.corpus)}})`,
    `  -[:HAS_MODEL]->(m:Model {name: ${quoted(report.model)}})`,
    (filter.core || entity) && `  -[:HAS_VIEW]->(v:View {kind: "${kind}"})`,
    entity && `  -[:OF]->(e:Entity {kind: ${quoted(entity.kind)},\n    name: ${quoted(entity.name)}})`,
    "WHERE c.tl_parts IS NOT NULL",
    kind === "terms" ? termClauses(filter) : documentClauses(entity, filter),
  ];
  return clauses.flat().filter(Boolean).join("\n");
}

function termClauses(filter) {
  return [
    "MATCH (v)-[:HAS_CONCEPT]->(concept:Concept)",
    "WITH concept, COLLECT {\n  MATCH (concept)-[:HAS_INTENT]->(t)\n  RETURN t.name\n} AS topics",
    filter.least && `WHERE ${holds(filter)}`,
    "UNWIND concept.terms AS term",
    "RETURN DISTINCT term ORDER BY term",
  ];
}

function documentClauses(entity, filter) {
  const { least, core, years } = filter;
  const conditions = [core && "size(topics) >= v.p", least && holds(filter)].filter(Boolean);
  const among = core ? "<-[:HAS_ATTRIBUTE]-(v)" : "<-[:HAS_TOPIC]-(m)";
  return [
    entity ? "MATCH (e)-[:HAS_DOCUMENT]->(d:Document)" : "MATCH (d:Document)",
    "WHERE d.tl_part IN c.tl_parts\n  AND d.position < m.documents",
    years && `  AND ${years[0]} <= d.year <= ${years[1]}`,
    `WITH *, COLLECT {\n  MATCH (d)-[:ABOUT]->(t:Topic)\n    ${among}\n  RETURN t.name\n} AS topics`,
    conditions.length && `WHERE ${conditions.join(" AND ")}`,
    "RETURN d.id AS id, d.title AS title,\n  d.year AS year, topics",
    "ORDER BY year IS NULL, year DESC,\n  d.position",
  ];
}

function cypherPanel(text) {
  const code = h("pre.cypher", { tabindex: 0, "aria-label": "Cypher" }, text);
  const copy = async ({ currentTarget: button }) => {
    getSelection().selectAllChildren(code);
    const refused = await navigator.clipboard?.writeText(text).then(() => false, () => true);
    button.textContent = refused === false ? "Copied" : "Selected: press Ctrl+C";
  };
  const about = note("Gives the same list in Neo4j Browser, or with topiclattice cypher.");
  return [h("div.split", {}, about, h("button.plain", { onclick: copy }, "Copy")), code];
}
