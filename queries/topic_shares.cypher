// A topic's share of the documents by year, for the corpus or an entity.
// It counts documents at the model's threshold. Those with no date come last, with a null year.
WITH
  0 AS topic,      // TOPIC, required: its index or name
  null AS entity,  // ENTITY: whose documents, such as 'Abraham Lincoln'; null for the corpus
  null AS kind,    // STRING: author, venue or another kind, where the name is ambiguous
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
// Scope: the topic, by index or name.
OPTIONAL MATCH (m)-[:HAS_TOPIC]->(chosen {tl_part: m.tl_part}) WHERE topic IN [chosen.index, chosen.name]
WITH *, chosen.index AS wanted
WHERE date(CASE WHEN topic IS NOT NULL AND chosen IS NULL
  THEN 'topiclattice: There is no such topic: the query `topics` lists them.' END) IS NULL
// Scope: the entity's documents, or else the corpus's, that are published and that the model weighs.
CALL (c, m, e) {
  CALL (c, e) {
    MATCH (e)-[:HAS_DOCUMENT]->(d) RETURN d
    UNION ALL
    UNWIND CASE WHEN e IS NULL THEN [c] END AS whole
    MATCH (d:Document) WHERE d.tl_part IN whole.tl_parts RETURN d
  }
  WITH d WHERE d.tl_part IN c.tl_parts AND d.position < m.documents
  RETURN d
}

WITH chosen.name AS topic, d.year AS year, count(*) AS total,
  count(CASE WHEN EXISTS { (d)-[:ABOUT]->(chosen) } THEN 1 END) AS documents
RETURN year, topic, documents, total, toFloat(documents) / total AS share
ORDER BY year
