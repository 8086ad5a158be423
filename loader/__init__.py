"""Files and fitted models in; the graph in Neo4j; the private server."""
