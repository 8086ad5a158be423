// The topics of a model, with their terms.
// Coherence is the NPMI of the top terms, from -1 to 1.
WITH
  null AS corpus,  // STRING: may be null while there is only one
  null AS model    // STRING: may be null while there is only one
MATCH (c:Corpus)-[:HAS_MODEL]->(m:Model)
WHERE c.tl_parts IS NOT NULL AND c.name = coalesce(corpus, c.name) AND m.name = coalesce(model, m.name)
WITH * ORDER BY c.name, m.name LIMIT 1
MATCH (m)-[:HAS_TOPIC]->(t:Topic)
RETURN t.index AS index, t.name AS topic, t.documents AS documents, t.coherence AS coherence, t.terms AS terms
ORDER BY index
