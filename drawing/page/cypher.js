// The Cypher that gives a list of the page from the stored graph.
//
// A filter {topics, least, core, years} asks for a subject's objects that have at least `least` of the
// `topics`, lie in its view's core if `core` is set, and date from the `years` [first, last] if given.

// Cypher reads JSON's escapes. Names never go into a comment, where an escape could end the line.
const quoted = (text) => JSON.stringify(text);

/** The condition on the list of names `topics`. */
function holds({ topics, least }) {
  const names = `[${topics.map((topic) => quoted(report.topics[topic].name)).join(", ")}]`;
  if (least === topics.length) return `all(name IN ${names} WHERE name IN topics)`;
  return `size([name IN ${names} WHERE name IN topics]) >= ${least}`;
}

function cypherFor({ kind, entity }, filter) {
  const model = `MATCH (c:Corpus {name: ${quoted(report.corpus)}})-[:HAS_MODEL]->(m:Model {name: ${quoted(report.model)}})`;
  const owner = entity ? `-[:OF]->(e:Entity {kind: ${quoted(entity.kind)}, name: ${quoted(entity.name)}})` : "";
  const view = (filter.core || entity) && `MATCH (m)-[:HAS_VIEW]->(v:View {kind: "${kind}"})${owner}`;
  const body = kind === "terms" ? termClauses(filter) : documentClauses(entity, filter);
  return [model, "WHERE c.tl_parts IS NOT NULL", view, ...body].filter(Boolean).join("\n");
}

function termClauses(filter) {
  return [
    "MATCH (v)-[:HAS_CONCEPT]->(concept:Concept)",
    "WITH concept, COLLECT { MATCH (concept)-[:HAS_INTENT]->(t) RETURN t.name } AS topics",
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
    `WHERE d.tl_part IN c.tl_parts AND d.position < m.documents${years ? ` AND ${years[0]} <= d.year <= ${years[1]}` : ""}`,
    `WITH *, COLLECT { MATCH (d)-[:ABOUT]->(t:Topic)${among} RETURN t.name } AS topics`,
    conditions.length && `WHERE ${conditions.join(" AND ")}`,
    "RETURN d.id AS id, d.title AS title, d.year AS year, topics",
    "ORDER BY year IS NULL, year DESC, d.position",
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
