"""The named merge methods. They stand apart so that `--help` can list them without loading numpy."""

METHODS = ("symmetric_mean", "asymmetric_mean", "keep_first")
MATCH_THRESHOLD = 0.7  # the cosine similarity above which two topics are the same
