import pandas as pd

from topiclattice.loader.corpora.joining import join_with_rows
from topiclattice.loader.reading import join_corpora, read_corpus

COLUMNS = ["id", "doi", "title", "abstract", "year", "authors"]


def records(*rows):
    return pd.DataFrame(rows, columns=COLUMNS)


def links(corpus):
    return {(corpus.entities["name"][entity], corpus.documents["id"][row]) for entity, row in corpus.links}


def test_a_doi_joins_records_and_fills_their_gaps():
    corpus, report = read_corpus(
        [
            records(["a", "10.1000/ABC", "Lattices", "", "2019", "Alpha J."]),
            records(["b", "https://doi.org/10.1000/abc", "LATTICES.", "The text", "", "Alpha, Jo"]),
        ]
    )
    assert corpus.documents.to_numpy().tolist() == [["a", "Lattices", "The text", 2019, "10.1000/abc"]]
    assert links(corpus) == {("Alpha J.", "a")}
    assert (report.records, report.duplicates, report.without_text) == (2, 1, 0)


def test_title_and_year_join_only_across_files():
    first, second = (
        ["a", "", "On Lattices", "Same", "2019", ""],
        ["b", "", "On lattices.", "Same", "2019", ""],
    )
    assert read_corpus([records(first), records(second)])[1].duplicates == 1
    assert read_corpus([records(first, second)])[1].duplicates == 0


def test_an_id_joins_within_a_file():
    row = ["a", "", "Title", "Text", "2019", ""]
    assert read_corpus([records(row, row)])[1].duplicates == 1


def test_a_shared_title_does_not_join_different_papers():
    one = records(["a", "10.1000/a", "Editorial", "", "2019", "Alpha"])
    for doi, author in [("10.1000/b", "Alpha"), ("", "Beta")]:
        assert read_corpus([one, records(["b", doi, "Editorial", "", "2019", author])])[1].duplicates == 0


def test_files_that_number_their_rows_alike_lose_nothing():
    parts = [pd.DataFrame({"id": ["1"], "text": [text]}) for text in ("apples", "pears")]
    corpus, report = read_corpus(parts)
    assert corpus.documents["text"].tolist() == ["apples", "pears"]
    assert corpus.documents["id"].is_unique
    assert "new id" in report.notes[0]


def test_documents_without_ids_are_known_by_content():
    forwards, backwards = (read_corpus([pd.DataFrame({"text": list(texts)})])[0] for texts in ("aab", "baa"))
    assert len(set(forwards.documents["id"])) == 3
    assert set(forwards.documents["id"]) == set(backwards.documents["id"])


def test_a_batch_adds_only_what_is_new():
    stored, _ = read_corpus([records(["a", "10.1000/a", "One", "x", "2019", "Zeta"])])
    batch, _ = read_corpus(
        [
            records(
                ["other", "10.1000/a", "One", "x", "2019", "Zeta Z."],
                ["a", "", "Two", "y", "2020", "Alpha; Zeta"],
            )
        ]
    )
    joined, rows = join_with_rows(stored, batch)
    assert rows.tolist() == [0, 1]
    assert joined.documents["title"].tolist() == ["One", "Two"]
    assert joined.entities["name"].tolist() == ["Zeta", "Alpha"]
    old, new = joined.documents["id"]
    assert old == "a" != new
    assert links(joined) == {("Zeta", old), ("Zeta", new), ("Alpha", new)}
    assert join_corpora(joined, batch).documents.equals(joined.documents)
