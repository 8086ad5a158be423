// The crowns of a view in cycle order, with the documents or terms that witness each step.
// A witness is in the view's core, and has the step's two topics but not the whole crown.
// `incomplete` marks a search that reached its limit; if it found none by then, its row has no topics.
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

WITH *, CASE WHEN v.tl_request CONTAINS '"motifs": "none"'
  THEN 'topiclattice: This view was stored with --motifs none: store it again without.' END AS refusal
WHERE date(refusal) IS NULL
WITH *, COLLECT {
  MATCH (v)-[:HAS_MOTIF]->(motif {type: 'crown'}) RETURN motif ORDER BY motif.size, motif.topics
} AS crowns
// The core's objects, grouped by their topics. A term has those of the lowest concept that holds it.
CALL (c, m, e, v, crowns) {
  CALL (c, m, e, v, crowns) {
    WITH * WHERE crowns <> [] AND v.top IS NULL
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
    WITH d, [(d)-[:ABOUT]->(t) WHERE t.tl_part = m.tl_part AND t.index IN attributes | t.index] AS has
    WHERE size(has) >= v.p AND size(has) >= 2
    RETURN has, [d.position, d.title] AS object
    UNION ALL
    MATCH (v)-[:HAS_CONCEPT]->(k) UNWIND k.terms AS term
    WITH term, k ORDER BY k.size
    RETURN collect(k.intent)[0] AS has, [term, term] AS object
  }
  WITH has, object ORDER BY object
  WITH has, count(*) AS objects, collect(object)[..3] AS examples
  RETURN collect({has: has, objects: objects, examples: examples}) AS groups
}
UNWIND CASE WHEN crowns = [] AND 'crown' IN v.incomplete THEN [null] ELSE range(0, size(crowns) - 1) END
  AS crown
WITH v, names, groups, crown, crowns[crown].topics AS cycle, crowns[crown].supported AS supported
UNWIND range(0, coalesce(size(cycle), 1) - 1) AS step
WITH *, [cycle[step], cycle[(step + 1) % size(cycle)]] AS pair
WITH *, [g IN groups WHERE all(i IN pair WHERE i IN g.has) AND any(i IN cycle WHERE NOT i IN g.has)] AS found
RETURN crown, step, names[pair[0]] AS topic, names[pair[1]] AS next,
  reduce(n = 0, g IN found | n + g.objects) AS witnesses,
  COLLECT { UNWIND found AS g UNWIND g.examples AS object RETURN object[1] ORDER BY object LIMIT 3 }
    AS examples,
  supported, 'crown' IN v.incomplete AS incomplete
ORDER BY crown, step
