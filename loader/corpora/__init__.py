"""From records to a corpus: column roles, years, entities and duplicates."""
