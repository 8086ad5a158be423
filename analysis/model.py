"""A topic model from any source, on one scale."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Document weights are stored as whole multiples of 1 / PRECISION, and rounded so from the start.
PRECISION = 10_000


@dataclass(frozen=True, eq=False)
class TopicModel:
    """Topics as term weights, and documents as topic weights. Either table may have no entries."""

    components: NDArray[np.float32]  # topics x terms; rows sum to 1
    vocabulary: list[str]
    weights: NDArray[np.float32]  # documents x topics; rows sum to 1, or are 0 where there are no words
    names: list[str]  # distinct
    named: list[bool]  # the user chose the name, so it survives merges
    seen: int  # documents that the fit saw: the model's weight in a merge
    source: str = "nmf"
    ids: list[str] | None = None  # of the rows of `weights`, where the source has them
    idf: NDArray[np.float32] | None = None  # with `settings`, derives the weights of any text
    settings: dict[str, Any] = field(default_factory=dict)  # plain JSON values
    embeddings: NDArray[np.float32] | None = None  # topics x dimensions
    coherence: NDArray[np.float32] | None = None  # NPMI per topic
    backing: NDArray[np.float64] | None = None  # per merged topic, the summed weight of its members

    @property
    def language(self) -> str:
        """The main language of the terms, as an ISO 639-1 code. It decides what an inflection is."""
        return str((self.settings.get("languages") or ["en"])[0])

    @property
    def joins_inflections(self) -> bool:
        """Whether each term already stands for all inflections of its word."""
        return not self.settings.get("keep_inflections", True)
