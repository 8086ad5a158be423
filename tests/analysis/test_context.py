import naive_fca as naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive_fca import context_of, tables

from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError


@given(tables(30, 12), st.integers(0, 4), st.integers(0, 6))
def test_core_equals_brute_force(table, p, q):
    rows, columns = naive.core(table, p, q)
    core = context_of(table).core(p, q)
    assert core.objects == [str(row) for row in rows]
    assert core.attributes == [f"t{column}" for column in columns]
    assert np.array_equal(core.incidence, table[rows][:, columns])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 0], ["a", "b"]), "2-D"),
        (([[1, 0], [1]], ["a", "b"]), "differ in length"),
        (([[0.3, 0.7]], ["a", "b"]), "threshold"),
        (([[np.nan, 1]], ["a", "b"]), "only 0 and 1"),
        (([["x", ""]], ["a", "b"]), "only 0 and 1"),
        (([[1, 0]], ["a"]), "2 columns but 1"),
        (([[1, 0]], ["a", "b"], ["x", "y"]), "1 rows but 2"),
        (([[1, 0]], ["a", "a"]), "named 'a'"),
        ((np.broadcast_to(False, (10**9, 2)), ["a", "b"]), "limit of 1,000,000,000 cells"),
    ],
)
def test_bad_tables_are_refused(arguments, message):
    with pytest.raises(TopicLatticeError, match=message):
        Context(*arguments)


@pytest.mark.parametrize("core", [(-1, 2), (1, 2.5)])
def test_a_core_takes_whole_numbers(core):
    with pytest.raises(TopicLatticeError, match="--core"):
        context_of([[1]]).core(*core)
