from itertools import combinations, pairwise

import numpy as np
import pytest
from planted import with_changes
from scipy.stats import bernoulli

from topiclattice.analysis.change_points import LEAST_DOCUMENTS, auto_periods


def starts_of(table, years, **options):
    return [start for start, _ in auto_periods(table, years, **options)[1:]]


@pytest.mark.parametrize("starts", [[2012], [2008, 2016]])
def test_planted_changes_are_found(starts):
    generator = np.random.default_rng(0)
    found = [starts_of(*with_changes(generator, 400, starts)) for _ in range(10)]
    assert found.count(starts) >= 8


def test_a_steady_focus_is_split_at_the_stated_rate():
    generator = np.random.default_rng(0)
    split = sum(bool(starts_of(*with_changes(generator, 50, []))) for _ in range(200))
    assert 3 <= split <= 18  # where 99% of the counts lie at a rate of exactly 5%


@pytest.mark.parametrize("seed", range(3))
def test_the_periods_are_the_likeliest_of_their_number(seed):
    table, years = with_changes(np.random.default_rng(seed), 150, [2005, 2011, 2019])

    def likelihood(starts):
        parts = [table[(years >= start) & (years < end)] for start, end in pairwise([0, *starts, 9999])]
        if min(map(len, parts)) < LEAST_DOCUMENTS:
            return -np.inf
        return sum(bernoulli.logpmf(part, part.mean(axis=0)).sum() for part in parts)

    table, years = table[table.any(axis=1)], years[table.any(axis=1)]
    found = starts_of(table, years, most_periods=3)
    assert len(found) in (1, 2)
    assert tuple(found) == max(combinations(range(2001, 2024), len(found)), key=likelihood)


def test_periods_cover_all_dated_documents_without_a_gap():
    table = np.repeat([[False, False], [True, False], [False, True], [True, True]], [1, 10, 10, 5], axis=0)
    years = np.repeat([1990, 2000.5, 2010, np.nan], [1, 10, 10, 5])
    assert auto_periods(table, years) == [(1990, 2009), (2010, 2010)]


@pytest.mark.parametrize(
    ("table", "years", "periods"),
    [
        (np.eye(2), [np.nan, np.nan], []),
        (np.zeros((0, 2)), [], []),
        (np.eye(2), [2000, 2020], [(2000, 2020)]),
        (np.zeros((20, 2)), range(2000, 2020), [(2000, 2019)]),
        (np.ones((20, 1)), range(2000, 2020), [(2000, 2019)]),
        (np.eye(20), [2000] * 20, [(2000, 2000)]),
    ],
)
def test_too_little_to_split_gives_one_period_or_none(table, years, periods):
    assert auto_periods(table.astype(bool), np.array(years, float)) == periods
