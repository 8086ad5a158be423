// Which entities have most documents on a topic?
// `share` is of all the entity's documents that the model weighs. No stored view is needed.
WITH
  0 AS topic,      // TOPIC, required: its index or name
  null AS kind,    // STRING: only authors, venues or another kind
  25 AS top,       // INTEGER: how many
  null AS corpus,  // STRING: may be null while there is only one
  null AS model    // STRING: may be null while there is only one

// Scope: the published model. Cypher cannot raise an error, but date() fails on a message and shows it.
CALL (corpus, model) {
  MATCH (c:Corpus WHERE c.tl_parts IS NOT NULL)-[:HAS_MODEL]->(m:Model WHERE m.tl_part IS NOT NULL)
  WHERE c.name = coalesce(corpus, c.name) AND m.name = coalesce(model, m.name)
  WITH collect(c)[0] AS c, collect(m)[0] AS m, count(*) AS n
  WHERE date(CASE WHEN n <> 1 THEN 'topiclattice: ' + n + ' models match: set corpus and model to one that '
    + '`topiclattice list` shows.' END) IS NULL
  RETURN c, m,
    COLLECT { MATCH (m)-[:HAS_TOPIC]->(t {tl_part: m.tl_part}) RETURN t.name ORDER BY t.index } AS names
}
// Scope: the topic, by index or name.
OPTIONAL MATCH (m)-[:HAS_TOPIC]->(chosen {tl_part: m.tl_part}) WHERE topic IN [chosen.index, chosen.name]
WITH *, chosen.index AS wanted
WHERE date(CASE WHEN topic IS NOT NULL AND chosen IS NULL
  THEN 'topiclattice: There is no such topic: the query `topics` lists them.' END) IS NULL

MATCH (chosen)<-[:ABOUT]-(d WHERE d.tl_part IN c.tl_parts)<-[:HAS_DOCUMENT]-(e)
WITH c, m, kind, top, e, count(*) AS documents
WHERE e.tl_part IN c.tl_parts AND toLower(e.kind) = toLower(coalesce(kind, e.kind))
WITH * ORDER BY documents DESC, e.name, e.kind
WITH c, m, top, collect({e: e, documents: documents}) AS ranked
UNWIND ranked[..top] AS row
WITH c, m, row.e AS e, row.documents AS documents
WITH *, COUNT { (e)-[:HAS_DOCUMENT]->(d) WHERE d.tl_part IN c.tl_parts AND d.position < m.documents } AS total
RETURN e.name AS entity, e.kind AS kind, documents, total, toFloat(documents) / total AS share
