"""Merging 50 models of 100 topics over 15,000 terms, beside Turftopic 0.28, each on one thread."""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from benchmarks.harness import ACL, Row, load_module, measure
from topiclattice.analysis.batches import fit_batches
from topiclattice.analysis.fitting import fit_model
from topiclattice.analysis.merging import asymmetric_merge, symmetric_merge
from topiclattice.analysis.model_merging import merge_parts
from topiclattice.loader.reading import read_corpus


def models(seed: int, count: int = 50, terms: int = 15_000, themes: int = 400) -> list[NDArray[np.float64]]:
    """Each model has noisy copies of 100 of the themes. All favour the common terms, and no weight is 0."""
    rng = np.random.default_rng(seed)
    popularity = rng.permutation(1 / np.arange(50, terms + 50))
    bases = rng.dirichlet(300 * popularity / popularity.sum(), themes) + 1e-7
    tables = (bases[rng.permutation(themes)[:100]] * rng.gamma(4, size=(100, terms)) for _ in range(count))
    return [table / table.sum(axis=1, keepdims=True) for table in tables]


def flat_models(seed: int) -> list[NDArray[np.float64]]:
    """The hard case: signed topics whose weight is spread evenly over all columns."""
    rng = np.random.default_rng(seed)
    bases = rng.normal(size=(400, 15_000))
    return [bases[rng.permutation(400)[:100]] + rng.normal(0, 0.5, (100, 15_000)) for _ in range(50)]


def recovery(seed: int) -> Iterator[Row]:
    """How many topics of one whole fit of ACL the merged shards have too."""
    texts = read_corpus([ACL])[0].texts()
    whole = fit_model(texts)
    for shards in (4, 16):
        ours = measure(partial(fit_batches, texts, shards=shards, seed=seed), repeat=1)
        model = ours.result.merge.model
        found = sum(
            topic < len(model.names) for topic in merge_parts([model, whole], "keep_first").history[1]
        )
        note = f"{len(model.names)} topics, which match {found} of a whole fit's 22 above 0.7"
        yield Row(f"ACL in {shards} shards", ours, note=note)


def rows(seed: int | None) -> Iterator[Row]:
    turftopic = load_module(Path(str(distribution("turftopic").locate_file("turftopic/merging.py"))))
    seed = seed or 0
    # All are made first: memory that an earlier input had freed would be used again without being counted.
    inputs = {"": models(seed), ", flat and signed": flat_models(seed)}
    many = models(seed, count=500, terms=3000, themes=2000)
    for kind, matrices in inputs.items():
        for name, merge, target in (("Symmetric", symmetric_merge, 3), ("Asymmetric", asymmetric_merge, 2)):
            with threadpool_limits(1):
                ours = measure(partial(merge, matrices), repeat=2)
                peer = measure(partial(getattr(turftopic, merge.__name__), matrices), repeat=1)
            assert ours.result[1] == [list(targets) for targets in peer.result[1]]
            np.testing.assert_allclose(ours.result[0], peer.result[0], atol=1e-12)
            note = f"{len(ours.result[0])} topics; the peer takes {peer.megabytes:.0f} MB"
            if merge is symmetric_merge:
                note += f", and half of that is {'met' if 2 * ours.megabytes <= peer.megabytes else 'MISSED'}"
            yield Row(f"{name} merge, 50 x 100 x 15,000{kind}", ours, peer, "Turftopic", target, note=note)
    for name, merge in (("Symmetric", symmetric_merge), ("Asymmetric", asymmetric_merge)):
        ours = measure(partial(merge, many), repeat=1)
        yield Row(f"{name} merge, 500 x 100 x 3,000", ours, note=f"{len(ours.result[0]):,} topics")
    yield from recovery(seed)
