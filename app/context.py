"""The public classes for any cross table. They need no database."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from topiclattice.analysis import context as plain
from topiclattice.analysis.analyze import make_view
from topiclattice.analysis.lattice import concept_lattice, unpack
from topiclattice.options import UNREDUCED, Reducing, given
from topiclattice.view import View

if TYPE_CHECKING:
    import pandas as pd

    from topiclattice.drawing.picture import Picture


class Context:
    """A formal context, from a bool array, a sparse matrix or a DataFrame."""

    def __init__(
        self, incidence: Any, attributes: Sequence[str] | None = None, objects: Sequence[str] | None = None
    ) -> None:
        if hasattr(incidence, "columns"):
            attributes = incidence.columns if attributes is None else attributes
            objects = incidence.index if objects is None else objects
        elif hasattr(incidence, "toarray"):
            plain.check_size(*incidence.shape)
            plain.crosses(incidence.tocoo().data[np.newaxis])
            incidence = incidence.astype(bool).toarray()
        table = plain.crosses(incidence)
        names = list(map(str, range(table.shape[1]) if attributes is None else attributes))
        self.data = plain.Context(table, names, None if objects is None else list(map(str, objects)))

    @classmethod
    def _of(cls, data: plain.Context) -> "Context":
        return cls(data.incidence, data.attributes, data.objects)

    @classmethod
    def read(cls, path: str | Path, *, encoding: str | None = None) -> "Context":
        """From a .cxt, CSV or FIMI file."""
        from topiclattice.loader.contexts import read_context

        return cls._of(read_context(Path(path), encoding=encoding))

    def write(self, path: str | Path) -> None:
        """As .cxt, .csv or FIMI (.dat), by the extension."""
        from topiclattice.loader.contexts import write_context

        write_context(self.data, Path(path))

    @property
    def incidence(self) -> NDArray[np.bool_]:
        return self.data.incidence

    @property
    def attributes(self) -> list[str]:
        return list(self.data.attributes)

    @property
    def objects(self) -> list[str]:
        return self.data.labels(range(len(self.incidence)))

    def __repr__(self) -> str:
        return "<Context: {} objects, {} attributes>".format(*self.incidence.shape)

    def core(self, p: int, q: int) -> "Context":
        """The largest sub-context in which every object has p attributes and every attribute q objects."""
        return self._of(self.data.core(p, q))

    def lattice(self, min_support: float = 0.0) -> "Lattice":
        """The concepts that hold at least this share of the objects, with their covers."""
        return Lattice(self, min_support)

    def view(self, **options: Unpack[Reducing]) -> View:
        """The lattice with its rules and motifs. Nothing is reduced unless asked."""
        return View(make_view(self.data, noun="objects", **(UNREDUCED | given(options, Reducing))))

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.incidence, index=self.objects, columns=self.attributes)

    def _repr_html_(self) -> str:
        return self.to_frame().map(lambda cross: "×" if cross else "").to_html(max_rows=60, max_cols=40)


class Lattice:
    """Concepts by falling size. `sizes` has their extents' sizes; `covers` has (lower, upper) rows."""

    def __init__(self, context: Context, min_support: float = 0.0) -> None:
        self.context, self.min_support = context, min_support
        self.data = concept_lattice(context.data, min_support)
        self.sizes, self.covers = self.data.sizes, self.data.covers

    def __len__(self) -> int:
        return len(self.sizes)

    def __repr__(self) -> str:
        return f"<Lattice: {len(self)} concepts, {len(self.covers)} covers>"

    def intent(self, concept: int) -> list[str]:
        return [self.context.data.attributes[column] for column in self.data.intent(concept)]

    def extent(self, concept: int) -> list[str]:
        holds = self.context.incidence[:, list(self.data.intent(concept))].all(axis=1)
        return self.context.data.labels(np.flatnonzero(holds).tolist())

    @cached_property
    def view(self) -> View:
        """The same concepts with their width, rules and maximal motifs."""
        return self.context.view(min_support=self.min_support)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        names = self.context.attributes
        intents = [[names[column] for column in intent] for intent in unpack(self.data.intents)]
        return pd.DataFrame({"intent": intents, "size": self.sizes})

    def draw(self, path: str | Path | None = None) -> "Picture":
        return self.view.draw(path)

    def _repr_svg_(self) -> str | None:
        return self.view._repr_svg_() if len(self) < 1000 else None
