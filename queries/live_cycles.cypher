// The round trips through topics whose neighbours share a concept, found live, up to a length.
// Unlike crowns they may have chords. Each counts once. It refuses past 200,000 paths.
WITH
  4 AS length,     // INTEGER: the most topics in a cycle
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

// For each topic, those that it shares a concept with. The empty bottom is no evidence.
CALL (v, names) {
  MATCH (v)-[:HAS_CONCEPT]->(k WHERE k.size > 0)
  MATCH (a)<-[:HAS_INTENT]-(k)-[:HAS_INTENT]->(b) WHERE NOT coalesce(v.zoom, -1) IN [a.index, b.index]
  WITH a.index AS topic, collect(DISTINCT b.index) AS others
  WITH collect({topic: topic, others: others}) AS links
  RETURN [i IN range(0, size(names) - 1) | coalesce([x IN links WHERE x.topic = i][0].others, [])] AS near
}
// Paths grow from their least topic. One that closes is kept, in one of its two directions.
WITH names, near, length, reduce(
  paths = COLLECT { UNWIND range(0, size(near) - 1) AS a RETURN [a] },
  n IN range(2, CASE WHEN length < size(near) THEN length ELSE size(near) END) |
  CASE WHEN size(paths) > 200000 THEN paths ELSE COLLECT {
    UNWIND paths AS p
    UNWIND [p] + [x IN near[p[-1]] WHERE size(p) = n - 1 AND x > p[0] AND NOT x IN p | p + x] AS grown
    WITH grown
    WHERE (size(grown) = n AND n < length) OR (grown[0] IN near[grown[-1]] AND grown[1] < grown[-1])
    RETURN grown LIMIT 200001
  } END) AS paths
WHERE date('topiclattice: ' + CASE
  WHEN length < 3 THEN 'length is at least 3.'
  WHEN size(paths) > 200000 THEN 'The search passed 200,000 paths: lower length.' END) IS NULL
UNWIND [p IN paths WHERE p[0] IN near[p[-1]] AND p[1] < p[-1]] AS cycle
RETURN size(cycle) AS size, [i IN cycle | names[i]] AS topics
ORDER BY size, cycle
