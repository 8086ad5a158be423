"""The private Neo4j: its jars, its Java and its process."""
