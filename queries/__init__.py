"""The Cypher library: one file per question."""
