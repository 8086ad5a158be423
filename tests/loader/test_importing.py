import gzip
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.loader.importing import align_model, read_model

RANDOM = np.random.default_rng(0)
THETA = pd.DataFrame(RANDOM.dirichlet([1] * 3, 5), pd.Index(["007", "2020.10", "NA", "d4", "d5"], name="id"))
PHI = pd.DataFrame(RANDOM.dirichlet([1] * 6, 3), columns=["null", "nan", "topic", "tree", "café", "word"])
TERMS = PHI.T.rename_axis("term")


def assert_is_the_model(model):
    assert np.allclose(model.weights, THETA, atol=1e-4)
    assert model.vocabulary == list(PHI.columns)
    assert np.allclose(model.components, PHI)
    assert not any(model.named)


def read(tmp_path, **texts):
    for name, text in texts.items():
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    return read_model([tmp_path])


def long(table, label, value):
    return table.rename_axis(index=label, columns="topic").stack().rename(value).to_csv()


@pytest.mark.parametrize(
    "documents",
    [
        THETA.to_csv(),
        THETA.T.to_csv(),
        THETA.add_prefix("topic_").iloc[:, ::-1].to_csv(),
        THETA.assign(outliers=0.5).rename(columns={"outliers": -1}).to_csv(),
        long(THETA, "document", "gamma"),
    ],
    ids=["plain", "transposed", "reordered", "outliers", "long"],
)
@pytest.mark.parametrize(
    "terms",
    [
        PHI.to_csv(),
        PHI.to_csv(index=False),
        TERMS.to_csv(),
        (TERMS * [1, 50, 900]).to_csv(),
        long(TERMS, "term", "beta"),
    ],
    ids=["plain", "unnumbered", "transposed", "counts", "long"],
)
def test_tables_any_way_round(tmp_path, documents, terms):
    model = read(tmp_path, a=documents, b=terms)
    assert_is_the_model(model)
    assert model.ids == list(THETA.index)


def test_bare_numbers_with_a_vocabulary(tmp_path):
    np.savetxt(tmp_path / "theta.txt", THETA)
    np.save(tmp_path / "phi.npy", PHI)
    assert_is_the_model(read(tmp_path, vocab="\n".join(PHI.columns)))


def test_npz(tmp_path):
    np.savez(tmp_path / "a.npz", theta=THETA, phi=PHI.T, vocab=list(PHI.columns), ids=list(THETA.index))
    assert_is_the_model(model := read_model([tmp_path / "a.npz"]))
    assert model.ids == list(THETA.index)


def test_sparse_npz_and_parquet(tmp_path):
    sparse.save_npz(tmp_path / "doc_topics.npz", sparse.csr_array(THETA.to_numpy()))
    PHI.to_parquet(tmp_path / "terms.parquet")
    assert_is_the_model(read_model([tmp_path]))


def test_either_table_may_be_missing(tmp_path):
    assert read(tmp_path, a=THETA.to_csv()).components.shape == (3, 0)
    assert read(tmp_path, a=TERMS.to_csv()).weights.shape == (0, 3)


def test_a_guess_at_what_the_rows_are_is_told(tmp_path):
    with pytest.warns(TopicLatticeWarning, match="taken to list documents"):
        assert read(tmp_path, a="topic_0,topic_1\n28,14\n3,950\n12,7\n").weights.shape == (3, 2)


def test_topics_are_matched_by_name(tmp_path):
    names = ["Syntax", "Speech", "Logic"]
    model = read(
        tmp_path,
        a=THETA.set_axis(names, axis=1).to_csv(),
        b=TERMS.set_axis(names, axis=1).iloc[:, ::-1].to_csv(),
    )
    assert (model.names, model.named) == (names, [True] * 3)
    assert np.allclose(model.components, PHI)


@pytest.mark.parametrize("topics", [["topic_0", "topic_1", "topic_2"], ["Syntax", "Speech", "Logic"]])
def test_other_columns_are_skipped_aloud(tmp_path, topics):
    with pytest.warns(TopicLatticeWarning, match="'title', 'year'"):
        model = read(tmp_path, a=THETA.set_axis(topics, axis=1).assign(title="A title", year=2019).to_csv())
    assert np.allclose(model.weights, THETA, atol=1e-4)


def test_mallet_dense(data):
    paths = sorted((data / "exports").glob("mallet_obits_*"))
    model = read_model(paths)
    assert model.weights.shape == (379, 15)
    assert np.allclose(model.weights, np.loadtxt(paths[0])[:, 2:], atol=1e-4)
    assert model.vocabulary[model.components[1].argmax()] == "book"


def test_mallet_row_numbers_are_no_weights(tmp_path):
    model = read(tmp_path, a="0.0\t0.0\t0.3\t0.1\t0.1\n1.0\t1.0\t0.1\t0.1\t0.6\n")
    assert model.ids == ["0", "1"]
    assert np.allclose(model.weights, [[0.6, 0.2, 0.2], [0.125, 0.125, 0.75]])


def test_mallet_pairs(data):
    model = read_model(sorted((data / "exports").glob("mallet_tethne_*")))
    assert (model.weights.shape, model.components.shape) == ((220, 20), (20, 6430))
    assert model.ids[0] == "WOS:000317690000004"
    assert model.weights[0, [17, 12, 19]] == pytest.approx([0.0977, 0.0820, 0.0742])
    assert model.components[:, model.vocabulary.index("dissection")].nonzero()[0].tolist() == [5, 15]


def test_mallet_with_spaces_cut_rows_and_file_names(tmp_path):
    model = read(
        tmp_path,
        a="#doc source topic proportion ...\n0 file:/texts/a%20b.txt 1 1.0 \n"
        "1 file:/texts/c.txt 0 0.75 1 0.25 \n",
        b='0\tcat\t3.0\n0\t"dog\t1.0\n1\tcat\t0.0\n1\t"dog\t9.0\n',
    )
    assert (model.vocabulary, model.components.tolist()) == (["cat", '"dog'], [[0.75, 0.25], [0, 1]])
    assert align_model(model, ["c.txt", "a b.txt"]).weights.tolist() == [[0.75, 0.25], [0, 1]]


def test_pyldavis(data):
    path = data / "exports" / "pyldavis_movie_reviews_input.json.gz"
    model, given = read_model([path]), json.loads(gzip.decompress(path.read_bytes()))
    assert (model.weights.shape, model.components.shape) == ((2000, 20), (20, 14567))
    assert np.allclose(model.weights, given["theta"], atol=1e-3)
    assert model.vocabulary == given["vocab"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"a": "id,topic_0,topic_1\na,NaN,1\nb,NaN,1\nc,0,1\n"}, "line 2, column 2: 'NaN' is not a number"),
        ({"a": ",0.2,0.3\n0.1,0.2,0.7\n0.3,0.3,0.4\n0.6,0.1,0.3\n"}, "line 1, column 1"),
        ({"a": "0\ta\tn/a\t0.5\n1\tb\t0.5\t0.5\n"}, "line 1"),
        ({"a": "term;topic_0;topic_1\ncat;2.802;14\ndog;3;950\n"}, "'2.802' is ambiguous"),
        ({"a": "term;topic_0;topic_1\ncat;2,802;14\ndog;3;950\n"}, "'2,802' is ambiguous"),
        ({"a": "id,topic_0,topic_1\na,-0.5,1\nb,0,1\n"}, "negative"),
        ({"a": "id,topic_0,topic_1\na,0.5,1\na,0,1\n"}, "ids repeat 'a'"),
        ({"a": THETA.to_csv(), "b": TERMS.iloc[:, :2].to_csv()}, "differ in their number of topics"),
        ({"a": THETA.to_csv(), "b": THETA.to_csv()}, "both list documents"),
        ({"phi": PHI.to_csv(header=False, index=False)}, "does not name its terms"),
        ({"phi": PHI.to_csv(header=False, index=False), "vocab": "a\nb\nc\nd\n"}, "4 terms for 6"),
        ({"a": "3,1\n2,5\n"}, "square"),
        ({"a": "id,topic\na,0\nb,2\nc,2\n"}, "topic as a number"),
        ({"a": "topic,beta\n1,0.5\n1,0.5\n2,1\n"}, "topic as a number"),
        (
            {"a": "Document,Topic,Name,Words,Probability\na,0,x,y,0.5\nb,1,z,w,1\nc,1,z,w,1\n"},
            "topic as a number",
        ),
        ({"a": "id,text,year\na,Some words,2019\nb,More words,2020\n"}, "load corpus"),
        ({"a": "id,abstract,year,pages\na,Words,2019,8\nb,More,2020,\nc,Few,2020,9\n"}, "load corpus"),
        ({"a": "TY  - JOUR\nTI  - One\nER  - \n"}, "load corpus"),
        ({"a": "0\tcat\t\n0\tdog\t1.0\n1\tcat\t2.0\n1\tdog\t1.0\n"}, "line 1"),
        ({"a": "0\t\t3.0\n0\tdog\t1.0\n1\tcat\t2.0\n1\tdog\t1.0\n"}, "line 1"),
    ],
)
def test_faults(tmp_path, texts, message):
    with pytest.raises(TopicLatticeError, match=message):
        read(tmp_path, **texts)


@pytest.mark.parametrize("name", ["scopus_litstudy.csv", "zotero_pybiblio.csv", "wos_plaintext.txt"])
def test_an_export_is_no_model(data, name):
    with pytest.raises(TopicLatticeError, match="`load corpus`"):
        read_model([data / "exports" / name])


def test_pickles_are_never_loaded(tmp_path):
    (tmp_path / "model.bin").write_bytes(pickle.dumps(THETA))
    with pytest.raises(TopicLatticeError, match="is a pickle"):
        read_model([tmp_path / "model.bin"])
    np.savez(tmp_path / "a.npz", phi=PHI, vocab=np.array(PHI.columns, object))
    with pytest.raises(TopicLatticeError, match="dtype=str"):
        read_model([tmp_path / "a.npz"])


def test_alignment_is_by_id(tmp_path):
    model = read(tmp_path, a=THETA.to_csv())
    with pytest.warns(TopicLatticeWarning, match="1 of the 6"):
        aligned = align_model(model, ["new", *THETA.index[::-1]])
    assert np.array_equal(aligned.weights, [[0, 0, 0], *model.weights[::-1]])
    with pytest.raises(TopicLatticeError, match=r"1 of the model's 5 .*'007'"):
        align_model(model, ["7", *THETA.index[1:]])


def test_alignment_without_ids_is_by_position(tmp_path):
    model = read(tmp_path, a=THETA.to_csv(index=False))
    assert np.array_equal(align_model(model, list("vwxyz")).weights, model.weights)
    with pytest.raises(TopicLatticeError, match="5 documents and no ids, but the corpus has 4"):
        align_model(model, list("wxyz"))
