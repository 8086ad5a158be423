"""A corpus in memory, as it is read from files or back from the database."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topiclattice.loader.texts import TitledTexts


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents and the entities that have them. Both tables are indexed 0, 1, 2, ...

    `documents` has `id` (unique), `title` and `text` (strings, empty where missing; the text does not
    repeat the title) and `year` (nullable Int32). `entities` has `kind` and `name`, unique together.
    """

    documents: pd.DataFrame
    entities: pd.DataFrame
    links: NDArray[np.int32]  # distinct (entity, document) rows, sorted

    def texts(self) -> Sequence[str]:
        """What a model is fitted on: each document's title and text."""
        return TitledTexts(self.documents["title"], self.documents["text"])
