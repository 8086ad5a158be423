// Which topics does an entity combine? The concepts of its stored view.
WITH
  'Abraham Lincoln' AS entity,  // ENTITY, required: whose view, whatever the letter case and accents
  null AS kind,                 // STRING: author, venue or another kind, where the name is ambiguous
  null AS corpus,               // STRING: may be null while there is only one
  null AS model                 // STRING: may be null while there is only one
MATCH (c:Corpus)-[:HAS_MODEL]->(m:Model)
WHERE c.tl_parts IS NOT NULL AND c.name = coalesce(corpus, c.name) AND m.name = coalesce(model, m.name)
WITH *, reduce(s = '', x IN split(toLower(normalize(entity, NFKD)), '') | s + CASE WHEN x =~ '\\p{M}' THEN '' ELSE x END) AS folded
MATCH (e:Entity {tl_name: left(folded, 500)})
WHERE e.tl_part IN c.tl_parts AND e.kind = coalesce(kind, e.kind)
WITH * ORDER BY e.name = entity DESC, c.name, m.name, e.position LIMIT 1
MATCH (e)<-[:OF]-(v:View)<-[:HAS_VIEW]-(m)
MATCH (v)-[:HAS_CONCEPT]->(concept:Concept)
RETURN concept.index AS concept, COLLECT { MATCH (concept)-[:HAS_INTENT]->(t) RETURN t.name ORDER BY t.index } AS topics,
  concept.size AS documents, concept.support AS support,
  COLLECT { MATCH (concept)-[:SUBCONCEPT_OF]->(upper) RETURN upper.index ORDER BY upper.index } AS below
ORDER BY concept
