// The meet and join of two concepts: what has the topics of both, and what the two share.
// Each concept is the largest that has the given topics. A meet that is empty, or too rare for the view,
// has no number. Its size is then counted in the view's core, and `anywhere` counts outside the core too.
WITH
  [0] AS first,    // LIST<TOPIC>, required: one concept's topics, by index or name
  [1] AS second,   // LIST<TOPIC>, required: the other's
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

WITH *, COLLECT { MATCH (v)-[:HAS_CONCEPT]->(k WHERE k.size > 0) RETURN k ORDER BY k.size DESC } AS concepts
WITH *, [given IN [first, second] |
  [k IN concepts WHERE all(x IN given WHERE any(i IN k.intent WHERE x IN [i, names[i]]))][0]] AS pair
WHERE date('topiclattice: ' + CASE
  WHEN any(x IN first + second WHERE NOT x IN range(0, size(names) - 1) + names)
    THEN 'There is no such topic: the query `topics` lists them.'
  WHEN any(k IN pair WHERE k IS NULL)
    THEN 'No concept of the view has these topics, which may be too rare for it.' END) IS NULL
WITH *, pair[0] AS a, pair[1] AS b
WITH *, [i IN range(0, size(names) - 1) WHERE i IN a.intent + b.intent] AS either,
  [i IN a.intent WHERE i IN b.intent] AS both
WITH *, [k IN concepts WHERE all(i IN either WHERE i IN k.intent)][0] AS meet
// Absent from a view means rare, not never.
CALL (c, m, e, v, meet, either) {
  WITH * WHERE meet IS NULL AND v.top IS NULL
  WITH COLLECT { MATCH (v)-[:HAS_ATTRIBUTE]->(t) RETURN t.index } AS attributes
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
  WITH attributes, [(d)-[:ABOUT]->(t) WHERE t.tl_part = m.tl_part | t.index] AS has
  WHERE all(i IN either WHERE i IN has)
  RETURN count(*) AS anywhere,
    count(CASE WHEN size([i IN has WHERE i IN attributes]) >= v.p THEN 1 END) AS inside
}
WITH *, [k IN concepts WHERE k.intent = both][0] AS joined
UNWIND [['first', a], ['second', b], ['join', joined], ['meet', meet]] AS row
WITH *, row[1] AS k
RETURN row[0] AS role, k.index AS concept, [i IN coalesce(k.intent, either) | names[i]] AS topics,
  coalesce(k.size, size([term IN a.terms WHERE term IN b.terms]), inside) AS size,
  CASE WHEN k IS NULL AND v.top IS NULL THEN anywhere END AS anywhere
