"""The whole job on ACL, beside scikit-learn's fit alone, and what a first run adds."""

import tempfile
from collections.abc import Iterator
from functools import partial

from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.harness import ACL, Row, measure
from benchmarks.stored import command, scratch
from topiclattice.loader.reading import read_corpus


def rows(seed: int | None) -> Iterator[Row]:
    texts = list(read_corpus([ACL])[0].texts())

    def scikit_learn() -> None:
        vectorizer = TfidfVectorizer(max_features=15_000, min_df=2, stop_words="english", sublinear_tf=True)
        NMF(22, init="nndsvda", random_state=seed or 0).fit(vectorizer.fit_transform(texts))

    peer = measure(scikit_learn, repeat=2)
    with scratch() as database, tempfile.TemporaryDirectory() as folder:
        run = partial(command, database, "run", ACL, "--seed", seed or 0, "--out", folder, "--corpus")
        first, again = run("first"), min(run("second"), run("third"), key=lambda timing: timing.seconds)
        python = measure(partial(database.run, ACL, "python", seed=seed or 0, out=folder), repeat=1)
        compiling = run("compiled", NUMBA_CACHE_DIR=folder)
        assert {row["documents"] for row in database.list()} == {len(texts)}
    fit = "scikit-learn's fit alone"
    yield Row("`run` on ACL, server up", again, peer, fit, 1 / 1.5)
    yield Row("The same from Python", python, peer, fit, 1 / 1.5)
    yield Row("The same on an empty home", first, peer, fit, note="makes and starts the server")
    yield Row("The same with no compiled kernels", compiling, peer, fit, note="once per installation")
