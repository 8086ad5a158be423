import naive_fca as naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive_fca import context_of, tables

from topiclattice.analysis.analyze import entity_views, make_view
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.periods import calendar_step, parse_periods, topic_shares
from topiclattice.analysis.summary import summarize

NAN = np.nan


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("1987-1999,2000-2008", [(1987, 1999), (2000, 2008)]),
        (" 2010 , 1987 – 1999", [(1987, 1999), (2010, 2010)]),
        ("2020", [(2020, 2020)]),
        ("5", 5),
    ],
)
def test_parsing(text, periods):
    assert parse_periods(text) == periods


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1999-1987", "ends before it starts"),
        ("1987-99", "in full"),
        ("2000-2008,1987-2000", "1987-2000 and 2000-2008 overlap"),
        ("0", "cannot last"),
        ("", "not a year"),
        ("2000-", "not a year"),
        ("early", "not a year"),
    ],
)
def test_bad_periods_name_the_option(text, message):
    with pytest.raises(TopicLatticeError, match=message) as error:
        parse_periods(text)
    assert "--periods" in str(error.value)


@given(tables(40), st.sampled_from([1, 5, [(1990, 1998), (2001, 2001), (2003, 2030)]]), st.integers(0, 2))
def test_periods_equal_brute_force(table, periods, p):
    years = np.random.default_rng(len(table)).choice([NAN, *range(1999, 2007)], len(table))
    [view] = entity_views(
        context_of(table), [np.arange(len(table))], core=(p, p), min_support=0, years=years, periods=periods
    )
    rows, columns = naive.core(table, p, p)
    table, years = table[rows][:, columns], years[rows]
    for period in view.periods:
        part = table[(period.start <= years) & (years <= period.end)]
        assert period.objects == len(part)
        assert period.sizes == [naive.size(part, intent) for intent in view.intents]
        assert period.closed == [naive.closure(part, intent) == set(intent) for intent in view.intents]
    assert view.undated == [naive.size(table[np.isnan(years)], intent) for intent in view.intents]


def test_calendar_periods_start_at_multiples_and_undated_documents_are_counted():
    context, years = context_of([[1, 0], [1, 1], [0, 1], [0, 1]]), np.array([1999, 2012, 2014, NAN])
    summary = summarize(make_view(context, years=years, periods=5))
    assert [(p["start"], p["end"], p["objects"]) for p in summary["periods"]] == [
        (1995, 1999, 1),
        (2010, 2014, 2),
    ]
    assert summary["periods"][1]["supports"] == [1, 1, 0.5, 0.5]
    assert (summary["undated"], summary["outside_periods"]) == (1, 0)
    assert summarize(make_view(context, years=years, periods=[(2012, 2012)]))["outside_periods"] == 2


def test_with_no_dates_there_are_no_calendar_periods():
    summary = summarize(make_view(context_of([[1], [1]]), years=np.array([NAN, NAN]), periods=5))
    assert (summary["periods"], summary["undated"]) == ([], 2)


def test_periods_given_in_python_are_checked_too():
    with pytest.raises(TopicLatticeError, match="overlap"):
        make_view(context_of([[1]]), years=np.array([2000.0]), periods=[(1990, 2000), (2000, 2010)])
    with pytest.raises(TopicLatticeError, match="a year for each object"):
        make_view(context_of([[1]]), periods=5)


@pytest.mark.parametrize(
    ("years", "step"),
    [([], 1), ([NAN], 1), (range(2020, 2024), 1), (range(1790, 2025), 50), ([1900, *range(2000, 2025)], 5)],
)
def test_calendar_step(years, step):
    assert calendar_step(np.array(years, float)) == step


def test_shares_leave_out_documents_without_date_or_words():
    weights = np.float32([[1, 0], [0, 0], [0.5, 0.5], [0, 1], [0, 0], [0.2, 0.8]])
    years, shares = topic_shares(weights, np.array([2021, 2021, 2021, NAN, 2019, 2020]))
    assert years.tolist() == [2020, 2021]
    assert shares == pytest.approx(np.array([[0.2, 0.8], [0.75, 0.25]]))
