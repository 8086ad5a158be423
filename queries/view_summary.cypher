// The values that a stored view was made with, and how much of its subject it covers.
// `objects` are the documents or terms in the p,q-core, out of `total`.
WITH
  null AS entity,  // ENTITY: whose view, such as 'Abraham Lincoln'; null for the corpus or the terms
  false AS terms,  // BOOLEAN: true for the term view
  null AS zoom,    // TOPIC: for a term view that `terms --zoom TOPIC --store` stored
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

RETURN c.name AS corpus, m.name AS model, v.name AS view, v.objects AS objects, v.total AS total,
  CASE WHEN v.top IS NULL THEN m.threshold END AS threshold, v.top AS top, [v.p, v.q] AS core,
  v.min_support AS min_support, v.min_confidence AS min_confidence,
  COUNT { (v)-[:HAS_CONCEPT]->() } AS concepts, v.width AS width, v.resamples AS resamples,
  v.incomplete AS incomplete, v.stale AS stale
