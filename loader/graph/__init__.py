"""The graph in Neo4j: connection, schema, the one write path, and reading back."""
