import naive_fca as naive
import numpy as np
import pytest
from naive_fca import context_of

from topiclattice.analysis import sweeps
from topiclattice.analysis.lattice import TooManyConcepts
from topiclattice.loader.contexts import read_context


def test_table_1_of_the_paper(data):
    contexts = {name: read_context(data / "ssh21" / f"{name}.cxt") for name in ("nejdl", "recsys", "neurips")}
    table = sweeps.entity_table(contexts)
    assert table.drop(columns="density").to_numpy().tolist() == [
        ["nejdl", 387, 22, 58, 73, 7, 28, 21],
        ["recsys", 856, 22, 60, 195, 10, 29, 16],
        ["neurips", 6233, 22, 212, 1994, 20, 202, 25],
    ]
    assert table["density"].tolist() == pytest.approx([0.059, 0.058, 0.060], abs=0.001)


def test_thresholds_for_the_corpus_and_an_entity():
    percents = np.random.default_rng(0).multinomial(10, [0.2] * 5, 40) * 10
    rows = {sweeps.WHOLE_CORPUS: np.arange(40), "Author A": np.arange(5, 15)}
    sweep = sweeps.threshold_sweep(np.float32(percents / 100), [0.3, 0.7], {"Author A": rows["Author A"]})
    assert len(sweep) == 4
    for row in sweep.itertuples():
        table = percents[rows[row.subject]] >= round(100 * row.threshold)
        assert (row.density, row.topics_per_document) == pytest.approx((table.mean(), table.sum(1).mean()))
        assert (row.documents_with_topic, row.concepts) == (table.any(1).sum(), len(naive.concepts(table)))


def test_cores():
    table = np.random.default_rng(1).random((40, 7)) < 0.3
    sweep = sweeps.core_sweep(context_of(table))
    assert len(sweep) == 18
    for p, q, *counts in sweep.itertuples(index=False):
        rows, columns = naive.core(table, p, q)
        assert counts == [len(rows), len(columns), len(naive.concepts(table[rows][:, columns]))]


def test_terms():
    ranks = np.array([[1, 2, 3], [2, 1, 9], [3, 9, 1], [9, 3, 2]])
    sweep = sweeps.term_sweep(lambda top: context_of(ranks <= top), [1, 2])
    assert sweep.to_numpy().tolist() == [[1, 3, 0, 5], [2, 4, 2, 4]]


def test_a_lattice_past_the_limit_leaves_its_cell_empty(monkeypatch):
    def refuse(core, min_support):
        raise TooManyConcepts

    monkeypatch.setattr(sweeps.Core, "iceberg", refuse)
    sweep = sweeps.core_sweep(context_of(np.eye(3)), [1], [1])
    assert sweep["objects"].tolist() == [3]
    assert sweep["concepts"].isna().all()
