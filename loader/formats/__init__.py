"""File formats: from bytes to rows and records."""
