"""The named merge methods. They stand apart so that `--help` can list them without loading numpy."""

METHODS = ("symmetric_mean", "asymmetric_mean", "keep_first")
MATCH_THRESHOLD = 0.7  # the cosine similarity above which two topics are the same
EMBEDDING_THRESHOLD = 0.9  # the embeddings of different topics in one field are often above 0.7
