// Which entities have a crown through a topic?
// `incomplete` marks a search that reached its limit; if it found none by then, its row has no topics.
WITH
  0 AS topic,      // TOPIC, optional: its index or name; null for any
  null AS kind,    // STRING: only authors, venues or another kind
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

WITH *, CASE WHEN NOT EXISTS { (m)-[:HAS_VIEW]->(:View {kind: 'entity'}) }
  THEN 'topiclattice: No entity has a stored view: `analyze --min-documents N` stores them.' END AS refusal
WHERE date(refusal) IS NULL
MATCH (m)-[:HAS_VIEW]->(v {kind: 'entity'})
OPTIONAL MATCH (v)-[:HAS_MOTIF]->(crown {type: 'crown'}) WHERE wanted IS NULL OR wanted IN crown.topics
WITH * WHERE crown IS NOT NULL OR 'crown' IN v.incomplete
MATCH (v)-[:OF]->(e) WHERE e.tl_part IN c.tl_parts AND toLower(e.kind) = toLower(coalesce(kind, e.kind))
RETURN e.name AS entity, e.kind AS kind, [i IN crown.topics | names[i]] AS topics,
  crown.supported AS supported, 'crown' IN v.incomplete AS incomplete
ORDER BY entity, kind, crown.topics
