import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from themes import texts_on

from topiclattice.analysis import tokens
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.analysis.fitting import vectorize
from topiclattice.analysis.text import TextOptions

FRENCH = "Le navire est dans le port, et son capitaine ne veut pas que nous partions avec les marins."
GERMAN = "Das Schiff war nicht im Hafen, und der Kapitän ist mit den Matrosen auf einer Insel."
ENGLISH = "The son of the captain was in the war, and he has a car."


def terms(*texts, **options):
    return set(vectorize(texts, TextOptions(**options)).vocabulary)


def test_tfidf_equals_scikit_learns():
    texts = [*texts_on(["sea", "law"], 20), ""]
    reference = TfidfVectorizer(sublinear_tf=True)
    expected, found = reference.fit_transform(texts), vectorize(texts, TextOptions())
    assert found.vocabulary == reference.get_feature_names_out().tolist()
    np.testing.assert_allclose(found.matrix.toarray(), expected.toarray(), atol=1e-6)


def test_blocks_do_not_change_the_result(monkeypatch):
    texts, options = [*texts_on(["sea", "law"], 10), "", FRENCH, None], TextOptions(bigrams=True)
    whole = vectorize(texts, options)
    monkeypatch.setattr(tokens, "BLOCK", 3)
    cut = vectorize(texts, options)
    assert cut.vocabulary == whole.vocabulary
    assert np.array_equal(cut.matrix.toarray(), whole.matrix.toarray())


def test_inflections_are_one_term_in_the_commonest_spelling():
    assert terms("Ships ship ships") == {"ships"}
    assert terms("Ships ship ships", keep_inflections=True) == {"ship", "ships"}
    assert terms("Häuser Haus Haus", languages="de") == {"haus"}


def test_each_document_loses_the_stop_words_of_its_own_language():
    found = vectorize([ENGLISH, ENGLISH, FRENCH, GERMAN], TextOptions())
    words = [{found.vocabulary[column] for column in np.flatnonzero(row)} for row in found.matrix.toarray()]
    assert found.options.languages == ("en", "de", "fr")
    assert words[0] == {"son", "captain", "war", "car"}
    assert words[2] == {"navire", "port", "capitaine", "veut", "partions", "marins"}
    assert words[3] == {"schiff", "hafen", "kapitän", "matrosen", "insel"}


def test_a_given_language_is_applied_exactly():
    assert terms("le navire", languages="fr") == {"navire"}
    assert "le" in terms(FRENCH, languages="en")
    with pytest.raises(TopicLatticeError, match="--language"):
        terms(FRENCH, languages="french")


def test_other_scripts():
    assert {"机器", "翻译"} <= terms("我们的机器翻译是一个新的系统", languages="zh")
    assert terms("Корабль и корабли в гавани", languages="ru") == {"корабль", "гавани"}
    assert terms("ﬁsh cafe\u0301 café hy\u00adphen") == {"fish", "café", "hyphen"}


def test_stop_words_go_with_their_inflections():
    assert terms("papers propose ships", stop_words=["Paper", "proposed"]) == {"ships"}


def test_two_word_terms_cross_no_stop_word_mark_or_document():
    found = terms(*["neural networks, ships of wood"] * 2, "a neural network", bigrams=True)
    assert {term for term in found if " " in term} == {"neural networks"}


def test_the_commonest_terms_are_kept():
    assert terms("ship ship ship wave wave anchor", max_terms=2) == {"ship", "wave"}
    assert terms("ship anchor", *["ship"] * 100) == {"ship"}


@pytest.mark.parametrize(
    "text",
    [
        '<p class="lead">Ships</p><br/>sail <!-- note --><script>var code</script>',
        "&lt;i&gt;Ships&lt;/i&gt;&nbsp;sail",
        "<jats:title>Abstract</jats:title><jats:p>Ships sail</jats:p>",
        r"\textbf{Ships} sail \cite{key} $\alpha$",
        "Ships sail https://example.org/page name@example.org doi:10.1000/xyz",
        "Ships sail. © 2020 Elsevier B.V. All rights reserved.",
        "Ships sail. (C) 2015 Elsevier Ltd. All rights reserved.",
        "© 2019 IEEE. Ships sail.",
        "© 2020 Elsevier B.V. Ships sail.",
        "© 2019. The Authors. Ships sail.",
        "Ships sail. Copyright 2018 The Authors. Published by Wiley Periodicals.",
        "Ships sail. (PsycINFO Database Record (c) 2016 APA, all rights reserved)",
        "Ships sail. © 2021, The Author(s), under exclusive licence to Springer Nature.",
        "Ships sail [No abstract available]",
    ],
)
def test_markup_and_notices_are_not_terms(text):
    assert terms(text) == {"ships", "sail"}


def test_prose_that_looks_like_them_stays():
    assert terms("copyright law") == {"copyright", "law"}
    assert terms("speed<limit and weight>load") == {"speed", "limit", "weight", "load"}
    assert terms("(a) ships, (b) sail and (c) anchors") == {"ships", "sail", "anchors"}
