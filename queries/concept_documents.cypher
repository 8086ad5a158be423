// The documents of a concept: as many as its size.
// They are the subject's documents that have p of the view's topics, and all of the concept's.
WITH
  null AS entity,   // ENTITY: whose view, such as 'Abraham Lincoln'; null for the corpus
  [0] AS topics,    // LIST<TOPIC>, optional: the concept's topics, by index or name
  null AS concept,  // INTEGER: or its number in entity_lattice
  null AS kind,     // STRING: author, venue or another kind, where the name is ambiguous
  null AS corpus,   // STRING: may be null while there is only one
  null AS model     // STRING: may be null while there is only one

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
WITH *, false AS terms, null AS zoom
// Scope: the stored view of the entity, the terms or the corpus.
CALL (c, m, e, names, terms, zoom) {
  WITH CASE WHEN terms OR zoom IS NOT NULL THEN m ELSE coalesce(e, c) END AS subject
  OPTIONAL MATCH (subject)<-[:OF]-(v:View) WHERE EXISTS { (v)<-[:HAS_VIEW]-(m) } AND v.tl_part IS NOT NULL
    AND coalesce(zoom IN [v.zoom, names[v.zoom]], zoom IS NULL AND v.zoom IS NULL)
  WITH v WHERE date('topiclattice: ' + CASE
    WHEN e <> subject THEN 'Terms are of the whole model: give an entity or ask for terms, not both.'
    WHEN v IS NULL THEN 'There is no stored view to query: `' + CASE WHEN e = subject THEN 'view NAME --store'
      WHEN zoom IS NULL THEN 'analyze' ELSE 'terms --zoom TOPIC --store' END + '` stores it.' END) IS NULL
  RETURN v
}
// Scope: the topics, by index or name.
WITH *, [i IN range(0, size(names) - 1) WHERE i IN topics OR names[i] IN topics] AS wanted
WHERE date(CASE WHEN any(x IN topics WHERE NOT x IN wanted + names)
  THEN 'topiclattice: There is no such topic: the query `topics` lists them.' END) IS NULL

OPTIONAL MATCH (v)-[:HAS_CONCEPT]->(k {index: concept})
WITH c, m, e, v, names, coalesce(k.intent, wanted) AS intent,
  COLLECT { MATCH (v)-[:HAS_ATTRIBUTE]->(t) RETURN t.index } AS attributes
WHERE date('topiclattice: ' + CASE
  WHEN (topics IS NULL) = (concept IS NULL) THEN 'Give either topics or concept.'
  WHEN concept IS NOT NULL AND k IS NULL THEN 'The view has no such concept: see entity_lattice.' END) IS NULL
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
WITH *, [(d)-[:ABOUT]->(t) WHERE t.tl_part = m.tl_part | t.index] AS has
WHERE all(i IN intent WHERE i IN has) AND size([i IN has WHERE i IN attributes]) >= v.p
RETURN d.id AS id, d.year AS year, d.title AS title,
  COLLECT { UNWIND has AS i RETURN names[i] ORDER BY i } AS topics
ORDER BY year, d.position
