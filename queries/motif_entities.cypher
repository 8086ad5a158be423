// Which entities have a given motif?
// It finds the stored motifs that include all the topics. But for crowns, any part of a motif is one too.
// `incomplete` marks a search that reached its limit; if it found none by then, its row has no topics.
WITH
  'contranominal' AS type,  // STRING, required: as in motifs, such as ordinal
  [0, 1, 2] AS topics,      // LIST<TOPIC>, required: one or more, by index or name
  null AS kind,             // STRING: only authors, venues or another kind
  null AS corpus,           // STRING: may be null while there is only one
  null AS model             // STRING: may be null while there is only one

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
// Scope: the topics, by index or name.
WITH *, [i IN range(0, size(names) - 1) WHERE i IN topics OR names[i] IN topics] AS wanted
WHERE date(CASE WHEN any(x IN topics WHERE NOT x IN wanted + names)
  THEN 'topiclattice: There is no such topic: the query `topics` lists them.' END) IS NULL

WITH *, [x IN ['nominal', 'ordinal', 'interordinal', 'contranominal', 'crown'] WHERE x = coalesce(type, x)]
  AS types
WHERE date(CASE types WHEN [] THEN
  'topiclattice: type is nominal, ordinal, interordinal, contranominal or crown.' END) IS NULL
WITH *, CASE WHEN NOT EXISTS { (m)-[:HAS_VIEW]->(:View {kind: 'entity'}) }
  THEN 'topiclattice: No entity has a stored view: `analyze --min-documents N` stores them.' END AS refusal
WHERE date(refusal) IS NULL
WITH *, CASE wanted WHEN [] THEN 'topiclattice: Give one topic or more.' END AS refusal
WHERE date(refusal) IS NULL
CALL (m, type, wanted) {
  MATCH (m)-[:HAS_TOPIC]->({index: wanted[0], tl_part: m.tl_part})<-[:INCLUDES]-(motif {type: type})
  WHERE all(i IN wanted WHERE i IN motif.topics)
  MATCH (motif)<-[:HAS_MOTIF]-(v) WHERE EXISTS { (v)<-[:HAS_VIEW]-(m) }
  RETURN v, motif
  UNION ALL
  MATCH (m)-[:HAS_VIEW]->(v) WHERE type IN v.incomplete
    AND NOT EXISTS { (v)-[:HAS_MOTIF]->(found {type: type}) WHERE all(i IN wanted WHERE i IN found.topics) }
  RETURN v, null AS motif
}
MATCH (v)-[:OF]->(e:Entity)
WHERE e.tl_part IN c.tl_parts AND toLower(e.kind) = toLower(coalesce(kind, e.kind))
RETURN e.name AS entity, e.kind AS kind, [i IN motif.topics | names[i]] AS topics,
  motif.supported AS supported, type IN v.incomplete AS incomplete
ORDER BY entity, kind, motif.topics
