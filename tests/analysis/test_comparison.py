import json

import numpy as np
import pytest
from hypothesis import given
from naive_fca import context_of, tables

from topiclattice.analysis.comparison import compare
from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError

pytestmark = pytest.mark.filterwarnings("ignore::topiclattice.analysis.errors.TopicLatticeWarning")

NAMES = ["Author A", "Author B"]


def papers(*topics):
    return Context(np.array([[topic in paper for topic in "abcd"] for paper in topics]), list("abcd"))


def test_a_shared_topic_with_other_partners():
    result = compare(papers("ab", "ab", "ab", "a"), papers("ac", "ab", "ac", "ac", "d"), NAMES, core=(1, 2))
    assert result["shared"] == [
        {
            "topic": "a",
            "sizes": [4, 4],
            "shares": [1, 0.8],
            "alone": [1, 0],
            "difference": 0.75,
            "partners": [
                {"topic": "b", "sizes": [3, 1], "shares": [0.75, 0.25]},
                {"topic": "c", "sizes": [0, 3], "shares": [0, 0.75]},
            ],
        }
    ]
    assert result["only"] == [["b"], ["c"]]
    assert result["explanation"][:2] == [
        'The views of Author A and Author B share 1 topic: "a".',
        'On "a", Author A most often adds "b" (3 of 4 documents), '
        'and Author B most often adds "c" (3 of 4 documents).',
    ]


def test_no_topic_in_common():
    result = compare(papers("a"), papers("bc"), NAMES)
    assert (result["shared"], result["only"]) == ([], [["a"], ["b", "c"]])


def test_a_topic_that_one_never_combines_has_no_difference():
    [topic] = compare(papers("a"), papers("ab"), NAMES)["shared"]
    assert topic["difference"] is None


@given(tables(200, 12))
def test_both_views_have_the_same_values_and_neither_is_too_large(table):
    result = compare(context_of(table[:15]), context_of(table[15:]), NAMES, motifs="none")
    assert [view["parameters"] for view in result["views"]] == [result["parameters"]] * 2
    assert all(len(view["concepts"]) <= 50 for view in result["views"])
    assert json.loads(json.dumps(result, allow_nan=False)) == result


def test_each_side_has_its_own_years():
    years = np.array([2001.0]), np.array([2013.0, 2014.0])
    result = compare(papers("a"), papers("a", "b"), NAMES, years=years, periods=5)
    assert [[period["start"] for period in view["periods"]] for view in result["views"]] == [[2000], [2010]]


def test_other_topics_are_refused():
    with pytest.raises(TopicLatticeError, match="same model"):
        compare(papers("a"), context_of(np.eye(4)), NAMES)
