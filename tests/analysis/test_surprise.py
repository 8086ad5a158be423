from collections import Counter
from itertools import combinations, product
from math import comb

import numpy as np
import pytest
from planted import random_focus, unrelated_topics, with_surprise

from topiclattice.analysis.surprise import surprises


def table_of(rows, width):
    return np.array([np.isin(range(width), row) for row in rows])


def test_the_null_is_that_of_all_tables_with_both_margins():
    rows = [(0, 1, 2)] * 3 + [(0, 1), (2, 3), (3,), (3,)]
    heights = Counter(a for row in rows for a in row)
    tables = [
        table
        for table in product(*(combinations(range(4), len(row)) for row in rows))
        if Counter(a for row in table for a in row) == heights
    ]
    found = surprises(table_of(rows, 4), rate=1)
    assert {surprise.attributes for surprise in found} == {(0, 1), (0, 2), (1, 2), (0, 1, 2)}
    weighted = []
    for attributes, size, expected, _ in found:
        counts = np.array([sum(set(attributes) <= set(row) for row in table) for table in tables])
        assert size == sum(set(attributes) <= set(row) for row in rows)
        assert expected == pytest.approx(counts.mean(), abs=0.07)
        weighted.append((counts >= size).mean() * 2 * {2: 6, 3: 4}[len(attributes)])
    ranked = sorted(weighted)
    exact = [min(1, *(p / rank for rank, p in enumerate(ranked, 1) if p >= own)) for own in ranked]
    assert [surprise.q_value for surprise in found] == pytest.approx(exact, rel=0.5)


@pytest.mark.parametrize(("documents", "shared"), [(40, 17), (40, 20), (400, 130), (400, 160)])
def test_chances_too_small_to_draw_err_high(documents, shared):
    # Each document has two of four topics, and each topic half of the documents.
    rest = documents // 2 - shared
    rows = [(0, 1), (2, 3)] * shared + [(0, 2), (1, 3)] * rest
    # Tables with these margins have each pair as often as its complement.
    half = documents // 2
    tables = [
        comb(documents, 2 * k) * comb(2 * k, k) * comb(2 * (half - k), half - k) ** 2 for k in range(half + 1)
    ]
    exact = sum(tables[shared:]) / sum(tables)
    surest = surprises(table_of(rows, 4), among=[0, 1])[0]
    assert exact <= surest.q_value / 6 < 1 / 2000


def test_what_the_margins_force_is_no_surprise():
    # Independence would expect 4 documents with both topics, and find 20.
    assert surprises(table_of([(0, 1)] * 20 + [()] * 80, 2)) == []


def test_a_pair_is_seen_that_independence_would_call_rare():
    # Independence expects 100 * 0.3 * 0.3 = 9 documents with both. But only 8 have two topics.
    table = table_of([(0, 1)] * 8 + [(0,), (1,), (2,), (2,)] * 22 + [(2,)] * 4, 3)
    [surprise] = surprises(table)
    assert (surprise.attributes, surprise.size) == ((0, 1), 8)


@pytest.mark.parametrize("length", [2, 3])
def test_planted_sets_are_found(length):
    generator = np.random.default_rng(0)
    drawn = [with_surprise(generator, 100, length, planted=15) for _ in range(10)]
    assert sum(members in [s.attributes for s in surprises(table)] for table, members in drawn) >= 9


def test_subjects_with_nothing_to_find_stay_within_the_rate():
    generator = np.random.default_rng(0)
    tables = [unrelated_topics(generator, 60, random_focus(generator)) for _ in range(100)]
    assert sum(bool(surprises(table)) for table in tables) <= 5


def test_a_choice_of_columns_renumbers_the_sets_and_never_makes_them_surer():
    table, members = with_surprise(np.random.default_rng(0), 100, 2, planted=20)
    [whole] = [surprise for surprise in surprises(table) if surprise.attributes == members]
    [chosen] = surprises(table[::-1], among=members)
    assert chosen[:3] == ((0, 1), whole.size, whole.expected)
    assert chosen.q_value >= whole.q_value


@pytest.mark.parametrize(
    "table", [np.zeros((0, 3)), np.zeros((5, 3)), np.ones((5, 1)), np.ones((5, 3)), np.eye(4)]
)
def test_degenerate_tables_hold_no_surprise(table):
    assert surprises(table.astype(bool)) == []
