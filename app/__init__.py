"""Understand a topic model through its concept lattices, ordinal motifs and rules, in Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topiclattice.analysis.errors import TopicLatticeError as TopicLatticeError
    from topiclattice.analysis.errors import TopicLatticeWarning as TopicLatticeWarning
    from topiclattice.analysis.merging import asymmetric_merge as asymmetric_merge
    from topiclattice.analysis.merging import keep_first as keep_first
    from topiclattice.analysis.merging import symmetric_merge as symmetric_merge
    from topiclattice.analysis.model import TopicModel as TopicModel
    from topiclattice.analysis.online import OnlineTopicModel as OnlineTopicModel
    from topiclattice.context import Context as Context
    from topiclattice.context import Lattice as Lattice
    from topiclattice.database import Database as Database
    from topiclattice.database import connect as connect
    from topiclattice.loader.importing import adapt_model as adapt_model
    from topiclattice.model import Model as Model
    from topiclattice.rows import Rows as Rows
    from topiclattice.view import View as View

# Imported at first use, so that a query loads no numerical library of ours.
_HOMES = {
    "Context": "context",
    "Database": "database",
    "Lattice": "context",
    "Model": "model",
    "OnlineTopicModel": "analysis.online",
    "Rows": "rows",
    "TopicLatticeError": "analysis.errors",
    "TopicLatticeWarning": "analysis.errors",
    "TopicModel": "analysis.model",
    "View": "view",
    "adapt_model": "loader.importing",
    "asymmetric_merge": "analysis.merging",
    "connect": "database",
    "keep_first": "analysis.merging",
    "symmetric_merge": "analysis.merging",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
