// The terms that two topics share.
// The graph has each topic's top 30 terms; `terms --top N` goes further.
WITH
  [0, 1] AS topics,  // LIST<TOPIC>, required: two or more, by index or name
  30 AS top,         // INTEGER: how many of each topic's terms count, up to 30
  null AS corpus,    // STRING: may be null while there is only one
  null AS model      // STRING: may be null while there is only one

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

WITH *, 'topiclattice: ' + CASE
  WHEN size(wanted) < 2 THEN 'Give two or more different topics.'
  WHEN top > 30 THEN 'The graph has the top 30 terms of a topic: lower top, or run `terms --top N`.'
  WHEN NOT EXISTS { (m)-[:HAS_TOPIC]->()<-[:DESCRIBES]-({tl_part: m.tl_part}) }
    THEN 'This model has no terms.' END AS refusal
WHERE date(refusal) IS NULL
MATCH (m)-[:HAS_TOPIC]->(t WHERE t.index IN wanted)<-[r:DESCRIBES]-(term {tl_part: m.tl_part})
WHERE r.rank <= top AND t.tl_part = m.tl_part
WITH * ORDER BY t.index
WITH wanted, term, collect(t.name) AS topics, collect(r.rank) AS ranks, collect(r.weight) AS weights,
  max(r.rank) AS lowest
WHERE size(topics) = size(wanted)
RETURN term.text AS term, topics, ranks, weights
ORDER BY lowest, term
