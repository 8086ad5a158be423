"""Formal contexts: which object has which attribute."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Context:
    """A cross table. Without `objects`, an object is labelled by its row number."""

    incidence: NDArray[np.bool_]
    attributes: Sequence[str]
    objects: Sequence[str] | None = None
