// The contranominal triples of a view, found live: each two share a concept that lacks the third.
// `pairs` has those concepts' sizes, for the first two topics, the outer two and the last two.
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

MATCH (v)-[:HAS_CONCEPT]->(k WHERE k.size > 0)
MATCH (a)<-[:HAS_INTENT]-(k)-[:HAS_INTENT]->(b) WHERE a.index < b.index
WITH v, names, a.index AS a, b.index AS b, k ORDER BY k.size DESC
WITH v, names, a, b, collect(k) AS shared
MATCH (v)-[:HAS_ATTRIBUTE]->(t) WHERE NOT t.index IN shared[0].intent
WITH names, a, b, shared, t.index AS third ORDER BY a, b
WITH names, CASE WHEN third < a THEN [third, a, b] WHEN third < b THEN [a, third, b] ELSE [a, b, third] END
  AS triple, collect(shared[0].size) AS pairs, collect(shared)[0] AS shared
WHERE size(pairs) = 3
RETURN [i IN triple | names[i]] AS topics, pairs,
  any(k IN shared WHERE all(i IN triple WHERE i IN k.intent)) AS supported
ORDER BY triple
