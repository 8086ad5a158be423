"""Topic coherence: the mean normalised pointwise mutual information of each topic's top terms.

Terms occur together where one document has both. The counts of several sets of documents add up.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

TOP = 10


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    documents: int
    together: NDArray[np.int64]  # topics x TOP x TOP documents; on the diagonal, those with one term

    def __add__(self, other: "Cooccurrence") -> "Cooccurrence":
        return Cooccurrence(self.documents + other.documents, self.together + other.together)

    def npmi(self) -> NDArray[np.float32]:
        """From -1 (never together) to 1 (always). Terms in no document are skipped; with no pair left, 0."""
        first, second = np.triu_indices(TOP, 1)
        share = self.together / max(self.documents, 1)
        joint, chance = share[:, first, second], share[:, first, first] * share[:, second, second]
        scores = np.where(joint > 0, 1.0, -1.0)
        between = (joint > 0) & (joint < 1)
        scores[between] = np.log(joint[between] / chance[between]) / -np.log(joint[between])
        known = chance > 0
        means: NDArray[np.float64] = (scores * known).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
        return means.astype(np.float32)


def cooccurrence(matrix: sparse.csr_array, vocabulary: list[str], tops: list[list[str]]) -> Cooccurrence:
    """Count each topic's top terms in a documents x terms matrix."""
    columns = {term: column for column, term in enumerate(vocabulary)}
    wanted = {term: position for position, term in enumerate(sorted({term for top in tops for term in top}))}
    by_term = matrix[:, [columns[term] for term in wanted]].tocsc()
    together = np.zeros((len(tops), TOP, TOP), np.int64)
    for counts, top in zip(together, tops, strict=True):
        has = np.zeros((TOP, matrix.shape[0]), bool)
        for row, term in zip(has, top, strict=False):
            row[by_term.indices[by_term.indptr[wanted[term]] : by_term.indptr[wanted[term] + 1]]] = True
        bits = np.packbits(has, axis=1)
        counts[:] = np.bitwise_count(bits[:, None] & bits).sum(axis=2)
    return Cooccurrence(matrix.shape[0], together)
