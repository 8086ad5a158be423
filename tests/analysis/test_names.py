import pytest

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.names import find_topic, fold, listing, loose, nearest

TOPICS = ["Parsing, trees", "speech", "SPEECH", "Résumé", "0"]


def test_folding_drops_case_and_accents_and_loosening_also_strokes():
    assert fold("Hinrich SCHÜTZE") == "hinrich schutze"
    assert fold("Søgaard") == "søgaard"
    assert loose(" Anders  Søgaard") == "anders sogaard"


@pytest.mark.parametrize(
    ("wanted", "index"), [("SPEECH", 2), (1, 1), ("1", 1), ("resume", 3), ("TREES", 0), ("0", 4), (0, 0)]
)
def test_a_topic_is_found_by_name_index_or_part(wanted, index):
    assert find_topic(wanted, TOPICS) == index


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("Speech", "ambiguous: 'speech', 'SPEECH'"),
        ("Resumes", "nearest are 'Résumé'"),
        (5, "no topic '5': there are 'Parsing, trees', "),
        (-1, "no topic '-1'"),
        ("grammar / trees / chart", "the nearest are 'Parsing, trees'"),
    ],
)
def test_an_unknown_or_ambiguous_topic_names_the_candidates(wanted, message):
    with pytest.raises(TopicLatticeError, match=message):
        find_topic(wanted, TOPICS)


def test_names_with_all_words_come_before_those_spelled_alike():
    assert nearest("zhang, yue", ["Zhang Yu", "Dan Roth", "Yue Zhang"]) == ["Yue Zhang", "Zhang Yu"]


def test_a_listing_says_how_many_it_leaves_out():
    assert listing(["a", "b" * 200, "c"], 2) == f"'a', '{'b' * 79}…' and 1 more"
