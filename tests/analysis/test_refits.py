from dataclasses import replace

import numpy as np
import pytest

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.fitting import fit_model
from topiclattice.analysis.refits import topic_recurrence


@pytest.fixture(scope="module")
def fitted():
    """Three themes with words of their own, and a model of them."""
    generator = np.random.default_rng(0)
    themes = [[f"{stem}{a}{b}x" for a in "bcdfgk" for b in "aeiou"] for stem in ("mor", "tal", "vin")]
    texts = [" ".join(generator.choice(theme, 12)) for theme in themes for _ in range(60)]
    return fit_model(texts, 3), texts


def test_real_topics_recur(fitted):
    assert topic_recurrence(*fitted, refits=4).tolist() == [1, 1, 1]


def test_topics_that_split_a_theme_by_chance_do_not(fitted):
    _, texts = fitted
    assert topic_recurrence(fit_model(texts, 18), texts, refits=4).mean() < 0.6


def test_a_refitted_topic_stands_for_only_one_of_two_copies(fitted):
    model, texts = fitted
    shares = topic_recurrence(replace(model, components=model.components[[0, 0, 1]]), texts, refits=4)
    assert (shares[0] + shares[1], shares[2]) == (1, 1)


def test_what_cannot_be_refitted_is_refused(fitted):
    model, texts = fitted
    with pytest.raises(TopicLatticeError, match="from 1 up"):
        topic_recurrence(model, texts, refits=0)
    with pytest.raises(TopicLatticeError, match="cannot be fitted again"):
        topic_recurrence(replace(model, idf=None), texts)
    with pytest.raises(TopicLatticeError, match="none of the model's terms"):
        topic_recurrence(model, ["quite other words"] * 5)
