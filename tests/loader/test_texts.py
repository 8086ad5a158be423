import pandas as pd
import pyarrow as pa
from generated import papers
from hypothesis import given
from hypothesis import strategies as st

from topiclattice.loader.reading import read_corpus
from topiclattice.loader.texts import TitledTexts, on_disk


@given(st.lists(st.lists(st.text(max_size=4), max_size=4), max_size=4))
def test_texts_come_back_as_they_were(pages):
    texts = [text for page in pages for text in page]
    assert on_disk(pages).tolist() == texts
    column = on_disk(pd.Series(["cut off", *page], dtype=str)[1:] for page in pages)
    titled, expected = TitledTexts(column, column), [f"{text}\n{text}" for text in texts]
    assert list(titled) == [titled[row] for row in range(len(titled))] == expected
    assert titled[1:3] == expected[1:3]


def test_a_corpus_of_many_files_keeps_its_text_out_of_memory(tmp_path):
    table = papers(100).assign(abstract=lambda table: table["abstract"] * 100)
    for part in range(20):  # each repeats the paper p0, so duplicates are joined too
        ids = ["p0", *(f"{part} no. {row}" for row in range(1, 100))]
        table.assign(id=ids, title=ids).to_parquet(tmp_path / f"{part}.parquet")
    before = pa.total_allocated_bytes()
    corpus, report = read_corpus([tmp_path])
    assert report.duplicates == 19 and corpus.documents["text"].iloc[-1] == table["abstract"].iloc[-1].strip()
    assert pa.total_allocated_bytes() - before < sum(map(len, corpus.texts())) / 50
