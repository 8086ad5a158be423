// Where did a merged topic come from, and when was it first fitted?
// Each row is a topic of a source, a year's fit, a shard or an earlier state, so many `steps` back.
// `start` and `end` are the years of that fit's documents, and `first_fitted` the least such start.
WITH
  0 AS topic,      // TOPIC, optional: its index or name; null for all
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
// Scope: the topic, by index or name.
OPTIONAL MATCH (m)-[:HAS_TOPIC]->(chosen {tl_part: m.tl_part}) WHERE topic IN [chosen.index, chosen.name]
WITH *, chosen.index AS wanted
WHERE date(CASE WHEN topic IS NOT NULL AND chosen IS NULL
  THEN 'topiclattice: There is no such topic: the query `topics` lists them.' END) IS NULL

WITH *, COLLECT { MATCH (owner:Corpus)-[:HAS_MODEL]->(x) WHERE owner.tl_parts IS NOT NULL RETURN x.tl_part }
  AS published
WHERE date(CASE WHEN NOT EXISTS { (m)-[:HAS_TOPIC]->()<-[:MERGED_INTO]-(a) WHERE a.tl_part IN published }
  THEN 'topiclattice: This model was not merged: see `merge`, `fit --per year` and --append.' END) IS NULL
MATCH (m)-[:HAS_TOPIC]->(t {tl_part: m.tl_part}) WHERE t.index = coalesce(wanted, t.index)
MATCH (t) ((into)<-[merges:MERGED_INTO]-(older WHERE older.tl_part IN published))+ (origin)
MATCH (origin)<-[:HAS_TOPIC]-(source {tl_part: origin.tl_part})
// A source that was merged itself spans the years of its own sources, so only the others date a topic.
WITH t, {source: source, origin: origin, into: into[-1], merges: merges} AS step,
  EXISTS { (origin)<-[:MERGED_INTO]-(a) WHERE a.tl_part IN published } AS merged
WITH t, collect(step) AS steps, min(CASE WHEN NOT merged THEN step.source.start END) AS first_fitted
UNWIND steps AS step
RETURN t.name AS topic, first_fitted, step.source.name AS source, step.source.start AS start,
  step.source.end AS end, step.origin.name AS source_topic, step.into.name AS merged_into,
  step.merges[-1].similarity AS similarity, size(step.merges) AS steps
ORDER BY t.index, start, step.source.end, steps DESC, source, step.origin.index
