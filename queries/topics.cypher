// The topics of a model, with their terms.
// Coherence is the NPMI of the top terms, from -1 to 1. `topics --refits N --store` stores recurrence.
WITH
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

MATCH (m)-[:HAS_TOPIC]->(t {tl_part: m.tl_part})
RETURN t.index AS index, t.name AS topic, t.documents AS documents, t.coherence AS coherence,
  t.recurrence AS recurrence, t.terms AS terms
ORDER BY index
