// The entities with most documents.
// `concepts` counts those of the stored view, and is null where there is none.
WITH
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

MATCH (e:Entity) WHERE e.tl_part IN c.tl_parts AND toLower(e.kind) = toLower(coalesce(kind, e.kind))
WITH m, top, e, COUNT { (e)-[:HAS_DOCUMENT]->(d) WHERE d.tl_part IN c.tl_parts } AS documents
ORDER BY documents DESC, e.name, e.kind
WITH m, top, collect({e: e, documents: documents}) AS ranked
UNWIND ranked[..top] AS row
WITH m, row.e AS e, row.documents AS documents
RETURN e.name AS entity, e.kind AS kind, documents,
  COLLECT { MATCH (e)<-[:OF]-(v)<-[:HAS_VIEW]-(m) RETURN COUNT { (v)-[:HAS_CONCEPT]->() } }[0] AS concepts
