// An entity's topic combinations by year, straight from the incidence.
// No stored view is needed. Each document counts once, under exactly its topics, which may be none.
WITH
  'Abraham Lincoln' AS entity,  // ENTITY, required: whose documents
  null AS kind,                 // STRING: author, venue or another kind, where the name is ambiguous
  null AS corpus,               // STRING: may be null while there is only one
  null AS model                 // STRING: may be null while there is only one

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
// Scope: the entity of this exact name, or else whatever the letter case and accents.
CALL (c, entity, kind) {
  WITH [x IN split(toLower(normalize(entity, NFKD)), '') WHERE NOT x =~ '\\p{M}'] AS letters
  MATCH (e:Entity {tl_name: reduce(folded = '', x IN letters[..500] | folded + x)})
  WHERE e.tl_part IN c.tl_parts AND toLower(e.kind) = toLower(coalesce(kind, e.kind))
  WITH collect(e) AS alike, collect(CASE e.name WHEN entity THEN e END) AS exact
  WITH CASE exact WHEN [] THEN alike ELSE exact END AS found
  WHERE date('topiclattice: ' + CASE
    WHEN found = [] THEN 'There is no entity ' + entity + ': the query `entities` lists the largest.'
    WHEN size(found) > 1 THEN entity + ' is ambiguous: set kind, or type the exact name.' END) IS NULL
  RETURN found[0] AS e
}

MATCH (e)-[:HAS_DOCUMENT]->(d) WHERE d.tl_part IN c.tl_parts AND d.position < m.documents
WITH names, d.year AS year, [(d)-[:ABOUT]->(t) WHERE t.tl_part = m.tl_part | t.index] AS has
WITH names, year, has, count(*) AS documents
WITH names, year, COLLECT { UNWIND has AS i RETURN i ORDER BY i } AS intent, documents
WITH names, year, intent, sum(documents) AS documents
ORDER BY year, documents DESC, intent
RETURN year, [i IN intent | names[i]] AS topics, documents
