"""Named arrays: NumPy's .npz and .npy, and the JSON input of pyLDAvis."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import numpy as np

from topiclattice.analysis.context import check_size
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.cells import as_text, column_key, tidy
from topiclattice.loader.formats.files import File, listed, reading
from topiclattice.loader.formats.json_records import json_values
from topiclattice.loader.models.assembly import Parts
from topiclattice.loader.models.matrices import Axis, Matrix

_TABLES: dict[Axis, str] = {
    "documents": "weights theta w gamma doctopic doctopics doctopicdists documenttopic documenttopicmatrix",
    "terms": "components phi h beta topicterm topicterms topictermdists topictermmatrix topicword topicwords",
}
_LISTS: dict[Axis, str] = {
    "terms": "vocabulary vocab terms words featurenames term word",
    "documents": "ids id docids documentids",
    "topics": "names topicnames",
}


def list_axis(name: str) -> Axis | None:
    return next((axis for axis, keys in _LISTS.items() if column_key(name) in keys.split()), None)


def read_numpy(file: File, parts: Parts) -> None:
    stem = PurePath(file.name).name.partition(".")[0]
    with reading(file.name, "NumPy arrays of numbers and of text, saved with dtype=str"):
        loaded = np.load(file.binary(), allow_pickle=False)
        arrays = {stem: loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        if {"format", "shape", "data"} <= arrays.keys():
            from scipy.sparse import load_npz

            check_size(*map(int, arrays["shape"]))
            sparse = load_npz(file.binary())
            if hasattr(sparse, "check_format"):
                sparse.check_format()  # `toarray` trusts the indices
            arrays = {stem: sparse.toarray()}
    _add(file.name, arrays, parts, unnamed=True)


def read_json_arrays(file: File, parts: Parts) -> None:
    values = list(json_values(file))
    arrays = values[0] if len(values) == 1 and isinstance(values[0], dict) else {}
    if "tinfo" in arrays:
        raise TopicLatticeError(
            f"{file.name} is the output of pyLDAvis; give its input: theta, phi and vocab."
        )
    _add(file.name, arrays, parts, unnamed=False)
    parts.source = "pyldavis"


def _add(name: str, arrays: Mapping[str, Any], parts: Parts, unnamed: bool) -> None:
    found, others = list[Matrix](), list[Matrix]()
    for key, value in arrays.items():
        table = next((axis for axis, keys in _TABLES.items() if column_key(key) in keys.split()), None)
        with reading(f"{name} [{key}]", "an array"):
            if table or (unnamed and value.ndim == 2 and "embeddings" not in key):
                values = np.asarray(value, np.float64)
                if values.ndim != 2:
                    raise TopicLatticeError(
                        f"{name}: {key} has shape {values.shape}; give it rows and columns."
                    )
                (found if table else others).append(Matrix(f"{name} [{key}]", values, holds=table))
            elif axis := list_axis(key) or ("terms" if unnamed and len(arrays) == 1 else None):
                parts.lists[axis] = [tidy(as_text(item)) for item in value]
            elif column_key(key) in ("embeddings", "topicembeddings"):
                parts.embeddings = value
    if not (found or others or parts.lists):
        raise TopicLatticeError(
            f"{name} holds no model ({listed(list(arrays)) or 'no named arrays'}); "
            "name its arrays theta, phi and vocab."
        )
    parts.matrices += found or others
