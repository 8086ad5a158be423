"""Topic models from elsewhere: read from files, adapted from fitted objects, and aligned with a corpus."""

import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath
from typing import Any
from urllib.parse import unquote

import numpy as np

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.model import TopicModel
from topiclattice.loader.formats.bibliographies import bibliography_parser
from topiclattice.loader.formats.cells import tidy, words
from topiclattice.loader.formats.files import File, files_at, listed, warn
from topiclattice.loader.formats.json_records import is_json
from topiclattice.loader.formats.tables import read_wide_tables
from topiclattice.loader.models import adapters
from topiclattice.loader.models.arrays import list_axis, read_json_arrays, read_numpy
from topiclattice.loader.models.assembly import Parts, assemble
from topiclattice.loader.models.mallet import read_mallet
from topiclattice.loader.models.matrices import Axis, counts_up, read_matrix

_ADAPTERS: dict[str, Callable[..., TopicModel]] = {
    "bertopic": adapters.from_bertopic,
    "turftopic": adapters.from_turftopic,  # before scikit-learn, from whose classes its own derive
    "gensim": adapters.from_gensim,
    "tomotopy": adapters.from_tomotopy,
    "sklearn": adapters.from_sklearn,
}


def read_model(paths: Sequence[str | Path], *, encoding: str | None = None) -> TopicModel:
    """A model from its files or their folder: tables, NumPy arrays, MALLET's output or pyLDAvis's input."""
    parts = Parts()
    for path in [paths] if isinstance(paths, str | Path) else paths:
        for file in files_at(path, encoding):
            if not (file.inner and "readme" in words(file.inner)):
                _read_part(file, parts)
    return assemble(parts)


def _read_part(file: File, parts: Parts) -> None:
    if file.magic.startswith(b"\x80") or file.suffix in (".pkl", ".pickle", ".joblib"):
        raise TopicLatticeError(
            f"{file.name} is a pickle, which can run any code; "
            "load it yourself in Python and pass the fitted model."
        )
    if file.magic.startswith(b"\x93NUMPY") or file.suffix == ".npz":
        read_numpy(file, parts)
    elif file.is_text and bibliography_parser(file):
        raise TopicLatticeError(f"{file.name} holds documents, not a model; read it with `load corpus`.")
    elif file.is_text and is_json(file):
        read_json_arrays(file, parts)
    elif file.is_text and (axis := _listed_axis(file)):
        parts.lists[axis] = [label.strip('"') for line in file.lines() if (label := tidy(line))]
    elif not read_mallet(file, parts):
        parts.matrices += map(read_matrix, read_wide_tables(file))


def _listed_axis(file: File) -> Axis | None:
    """What a file such as `vocab.txt` lists, one a line."""
    lines = file.head.split("\n")
    tabular = sum(any(mark in line for mark in "\t,;") or line.count(" ") > 3 for line in lines)
    if not file.head or 2 * tabular >= len(lines) - 1:
        return None
    return next(filter(None, map(list_axis, words(PurePath(file.name).name)[-3:])), None)


def adapt_model(fitted: Any, **given: Any) -> TopicModel:
    """A model from an object of scikit-learn, gensim, BERTopic, Turftopic or tomotopy.

    docs/importing.md lists the keywords of each. All take `ids`, one for each document.
    """
    packages = {kind.__module__.partition(".")[0] for kind in type(fitted).__mro__}
    adapter = next((adapter for package, adapter in _ADAPTERS.items() if package in packages), None)
    if adapter is None:
        raise TopicLatticeError(
            f"A {type(fitted).__name__} is not a model of scikit-learn, gensim, BERTopic, "
            "Turftopic or tomotopy; "
            "save its weights as tables or .npz."
        )
    taken = list(inspect.signature(adapter).parameters)[1:]
    if unknown := sorted(given.keys() - taken):
        raise TopicLatticeError(
            f"A {type(fitted).__name__} takes no {listed(unknown)}; pass {listed(taken)}."
        )
    return adapter(fitted, **given)


def align_model(model: TopicModel, corpus_ids: Sequence[str]) -> TopicModel:
    """The model with a row of weights for each document of the corpus, in its order."""
    ids = list(corpus_ids)
    rows = _corpus_rows(model, ids)
    weights = np.zeros((len(ids), len(model.names)), np.float32)
    weights[rows] = model.weights
    if lacking := len(ids) - len(rows):
        warn(
            f"The model has no weights for {lacking:,} of the {len(ids):,} documents, so they get no topics."
        )
    return replace(model, weights=weights, ids=ids)


def _corpus_rows(model: TopicModel, ids: list[str]) -> list[int]:
    count = len(model.weights)
    if model.ids is not None:
        row_of = {name: row for row, name in enumerate(ids)}
        rows = [row_of.get(name, -1) for name in model.ids]
        if -1 in rows and all(name.startswith("file:") for name in model.ids):
            rows = _rows_by_path(model.ids, row_of)
        if -1 not in rows:
            return rows
        # Row numbers are no ids, unless the corpus shows them to be.
        if not (counts_up(model.ids) and count == len(ids) and (max(rows) < 0 or counts_up(ids))):
            unknown = [name for name, row in zip(model.ids, rows, strict=True) if row < 0]
            raise TopicLatticeError(
                f"{len(unknown):,} of the model's {count:,} document ids are not in the corpus "
                f"({listed(unknown, 2)}), whose ids are like {listed(ids[:2])}; check --corpus, "
                "load the corpus with the --id column that the model used, or drop those rows."
            )
    if count not in (0, len(ids)):
        raise TopicLatticeError(
            f"The model has weights for {count:,} documents and no ids, but the corpus has {len(ids):,}; "
            "add a first column named id (in Python, ids=)."
        )
    return list(range(count))


def _rows_by_path(names: list[str], row_of: dict[str, int]) -> list[int]:
    """MALLET names a document by its file's full address; the corpus knows it by the end of that."""
    rows = []
    for name in names:
        path = PurePosixPath(tidy(unquote(name)))
        endings = ["/".join(path.parts[at:]) for at in range(len(path.parts))] + [path.stem]
        rows.append(next((row_of[ending] for ending in endings if ending in row_of), -1))
    times = Counter(rows)
    return [row if times[row] == 1 else -1 for row in rows]
