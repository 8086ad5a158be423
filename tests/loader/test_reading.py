import bz2
import gzip
import json
import lzma
import unicodedata
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.corpora.years import year_of
from topiclattice.loader.formats import files
from topiclattice.loader.reading import ReadOptions, read_corpus

PAPERS = pd.DataFrame(
    {
        "id": ["2020.10", "007", "NA"],
        "title": ["On lattices", "null", "Café topics"],
        "abstract": ["Concepts, ordered.", "None", "Nan"],
        "authors": ["Author, A.; Author, B.", "Author, A.", "Nan"],
        "venue": ["Security and Privacy", "NA", "Security and Privacy"],
        "year": ["2020", "2019", ""],
    }
)


def named(corpus, kind="author"):
    """Each entity of a kind, with the ids of its documents."""
    found = {}
    for entity, document in corpus.links:
        if corpus.entities["kind"][entity] == kind:
            found.setdefault(corpus.entities["name"][entity], []).append(corpus.documents["id"][document])
    return found


def read(tmp_path, text, name="papers.csv", /, **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_corpus([tmp_path / name], ReadOptions(**options))


def test_acl(data):
    corpus, report = read_corpus([data / "acl.csv.gz"])
    assert (report.records, len(corpus.documents), report.without_text) == (58_959, 58_959, 0)
    assert (corpus.documents["text"] == "None").sum() == 2
    # Two people's names stand in the file in both NFC and NFD.
    table = pd.read_csv(data / "acl.csv.gz", usecols=["authors"], na_filter=False)
    spelt = set(mentions := table["authors"].str.split("; ").explode())
    assert len(spelt - {""}) == 77_849
    authors = corpus.entities["kind"] == "author"
    assert set(corpus.entities["name"][authors]) == {unicodedata.normalize("NFC", n) for n in spelt - {""}}
    assert report.entities == {"author": 77_847, "venue": 389}
    # Splitting the column gives 1,627, one of them the empty name of the 40 papers without an author.
    papers = mentions.value_counts()
    assert ((papers >= 20).sum(), papers[""]) == (1_627, 40)
    prolific = corpus.entities["name"][authors & (np.bincount(corpus.links[:, 0]) >= 20)]
    assert set(prolific) == set(papers.index[papers >= 20]) - {""}


@pytest.mark.parametrize(
    ("name", "records", "with_text"),
    [
        ("scopus_bibliometrix.csv", 8, 8),
        ("scopus_litstudy.csv", 41, 40),
        ("wos_plaintext.txt", 50, 49),
        ("bibtex_scopus.bib", 24, 24),
        ("ris_zotero.ris", 100, 98),
        ("zotero_pybiblio.csv", 106, 81),
        ("openalex_page.json", 5, 2),
        ("openalex_works.jsonl", 26, 17),
    ],
)
def test_exports_need_no_options(data, name, records, with_text):
    path = data / "exports" / name
    corpus, report = read_corpus([path])
    assert (report.records, len(corpus.documents)) == (records, records)
    assert (records - report.without_text, report.without_date) == (with_text, 0)
    assert report.entities.keys() == {"author", "venue"}
    twice, report = read_corpus([path, path])
    assert report.duplicates == records
    assert twice.documents.equals(corpus.documents)
    assert named(twice) == named(corpus)


def test_scopus_rows_with_a_field_too_many_keep_their_ids(data):
    corpus, _ = read_corpus([data / "exports" / "scopus_litstudy.csv"])
    assert corpus.documents["id"].str.startswith("2-s2.0-").all()


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("papers.csv", PAPERS.to_csv(index=False))


CSV = PAPERS.to_csv(index=False).encode()
LISTED = PAPERS.assign(authors=PAPERS["authors"].str.split("; "))
WRITERS = {
    "a.csv": lambda path: path.write_bytes(CSV),
    "a.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV)),
    "a.csv.bz2": lambda path: path.write_bytes(bz2.compress(CSV)),
    "a.csv.xz": lambda path: path.write_bytes(lzma.compress(CSV)),
    "a.csv.zst": lambda path: path.write_bytes(pa.compress(CSV, "zstd", asbytes=True)),
    "a.zip": zipped,
    "a.tsv": lambda path: PAPERS.to_csv(path, sep="\t", index=False),
    "lists.csv": lambda path: LISTED.to_csv(path),
    "a.xlsx": lambda path: PAPERS.to_excel(path, index=False),
    "a.parquet": lambda path: LISTED.to_parquet(path),
    "indexed.parquet": lambda path: PAPERS.set_index("id").to_parquet(path),
    "a.jsonl": lambda path: LISTED.to_json(path, orient="records", lines=True),
    "a.jsonl.gz": lambda path: PAPERS.to_json(path, orient="records", lines=True),
    "a.json": lambda path: LISTED.to_json(path, orient="records", indent=2),
    "columns.json": lambda path: PAPERS.to_json(path),
}


@pytest.mark.parametrize("name", [*WRITERS, "DataFrame"])
def test_every_table_format_keeps_values_as_typed(tmp_path, name):
    if name in WRITERS:
        WRITERS[name](tmp_path / name)
    corpus, report = read_corpus([tmp_path / name if name in WRITERS else LISTED])
    assert (
        corpus.documents[["id", "title", "text"]].to_numpy().tolist()
        == PAPERS.iloc[:, :3].to_numpy().tolist()
    )
    assert corpus.documents["year"].fillna(0).tolist() == [2020, 2019, 0]
    assert named(corpus) == {"Author, A.": ["2020.10", "007"], "Author, B.": ["2020.10"], "Nan": ["NA"]}
    assert named(corpus, "venue") == {"NA": ["007"], "Security and Privacy": ["2020.10", "NA"]}
    assert (
        "Records read: 3; duplicates joined: 0; documents: 3 (0 with no text, 1 with no date)."
        in report.lines()
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.ris",
            "TY  - JOUR\nTI  - Café lattices\nAU  - Author, A.\nAU  - Author, B.\n"
            "AB  \u2013 Two\nlines, 5% & more\nT2  - Order\nPY  - 2019/03/04/\nER  - \n",
        ),
        (
            "savedrecs.txt",
            "FN Clarivate\nVR 1.0\nPT J\nAF Author, A.\n   Author, B.\nTI Café\n   lattices\nSO Order\n"
            "AB Two lines, 5% & more\nPY 2019\nER\n\nEF",
        ),
        (
            "savedrecs.txt",
            "PT\tAU\tTI\tSO\tID\tAB\tPY\nJ\tAuthor, A.; Author, B.\tCafé lattices\tOrder\tX\t"
            "Two lines, 5% & more\t2019\t\n",
        ),
        (
            "a.bib",
            '@string{o = "Order"}\n@article{k, title={Caf{\\\'e} {lattices}},\n'
            "author={Author, A. and Author, B.}, journal=o, year=2019, abstract={Two\n lines, 5\\% & more}}",
        ),
        (
            "works.json",
            json.dumps(
                {
                    "display_name": "Café lattices",
                    "publication_year": 2019,
                    "abstract_inverted_index": {"more": [4], "Two": [0], "5%": [2], "lines,": [1], "&": [3]},
                    "authorships": [{"author": {"display_name": f"Author, {x}."}} for x in "AB"],
                    "primary_location": {"source": {"display_name": "Order"}},
                }
            ),
        ),
    ],
)
def test_bibliographies(tmp_path, name, text):
    corpus, _ = read(tmp_path, text, name)
    assert corpus.documents[["title", "text", "year"]].to_numpy().tolist() == [
        ["Café lattices", "Two lines, 5% & more", 2019]
    ]
    assert corpus.entities["name"].tolist() == ["Author, A.", "Author, B.", "Order"]


def test_folder_of_texts(tmp_path):
    for name in ["north/1990_a.txt", "south/b_1991.txt", "README.md", "photo.png", ".hidden.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"Text of {name}")
    corpus, report = read_corpus([tmp_path], ReadOptions(entities=("folder",)))
    assert corpus.documents["year"].tolist() == [1990, 1991]
    assert named(corpus, "folder") == {"north": ["north/1990_a.txt"], "south": ["south/b_1991.txt"]}
    assert "'README.md', 'photo.png'" in report.notes[0]


def test_notes_do_not_hide_the_exports_beside_them(tmp_path):
    (tmp_path / "papers.csv").write_bytes(CSV)
    (tmp_path / "query.txt").write_text("What was searched for")
    corpus, report = read_corpus([tmp_path])
    assert corpus.documents["id"].tolist() == PAPERS["id"].tolist()
    assert "'query.txt'" in report.notes[0]


@pytest.mark.parametrize("other", ["ORDER", "Order.", "\uff2frder"])
def test_names_that_look_alike_are_pointed_out(other):
    table = pd.DataFrame({"text": list("abc"), "venue": ["Order", other, "Words"], "author": "Words"})
    _, report = read_corpus([table])
    assert report.entities == {"author": 1, "venue": 3}
    (note,) = report.notes
    assert all(part in note for part in ("(1 such", "'Order'", repr(other), "--aliases"))


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Alpha, J.", ["Alpha, J."]),
        ("Alpha, Jo", ["Alpha, Jo"]),
        ("Alpha, J. and Beta, K.", ["Alpha, J.", "Beta, K."]),
        ("Alpha, J., Beta, K.-L.", ["Alpha, J.", "Beta, K.-L."]),
        ("Alpha J., Beta K.L., Gamma M., Jr.", ["Alpha J.", "Beta K.L.", "Gamma M., Jr."]),
        ("Author One, Author Two, Author Zed", ["Author One", "Author Two", "Author Zed"]),
        ("Food and Agriculture Organization", ["Food and Agriculture Organization"]),
        ("Author  É;Author\u00a0E\u0301", ["Author É"]),
        ("[No author name available]", []),
    ],
)
def test_author_lists(cell, names):
    corpus, _ = read_corpus([pd.DataFrame({"text": ["words"], "authors": [cell]})])
    assert corpus.entities["name"].tolist() == names


def test_author_ids_part_namesakes_and_join_spellings(tmp_path):
    corpus, _ = read(
        tmp_path,
        "id,text,Authors,Author(s) ID\n"
        "a,x,Alpha W.,11;\nb,y,Alpha W.,22;\nc,z,Beta B.,33\nd,w,Beta B.C.,33\n",
    )
    assert named(corpus) == {"Alpha W. (11)": ["a"], "Alpha W. (22)": ["b"], "Beta B.C.": ["c", "d"]}


@pytest.mark.parametrize(
    "value",
    [
        "2019",
        "2019.0",
        "2019-03",
        "03/04/2019",
        "4.3.2019",
        "4 March 2019",
        "20190304",
        "43528",
        "1551657600",
        "2019-03-04T10:00:00+0100",
        "2,019",
    ],
)
def test_dates(value):
    assert year_of(value) == 2019


def test_options_name_the_columns(tmp_path):
    text = "Nr,Head,Lead,Rest,Party,Held\n1,T,First,second,Red; Green,1999\n2,U,,third,Red,soon\n"
    corpus, report = read(
        tmp_path, text, text=("lead", "rest"), entities=("party",), date="held", id="nr", title="head"
    )
    assert list(corpus.texts()) == ["T\nFirst\nsecond", "U\nthird"]
    assert named(corpus, "party") == {"Green": ["1"], "Red": ["1", "2"]}
    assert "'soon'" in report.notes[0]


def test_aliases(tmp_path):
    aliases = tmp_path / "aliases.csv"
    aliases.write_text('alias,name,kind\n"Author, B.","Author, A.",\nNA,Other,author\nNan,Author C,author\n')
    corpus, report = read_corpus([PAPERS], ReadOptions(aliases=aliases))
    assert named(corpus) == {"Author, A.": ["2020.10", "007"], "Author C": ["NA"]}
    assert "NA" in named(corpus, "venue")
    assert report.notes == ["Aliases that match no entity (1): 'NA'."]
    for rows, cause in [("Nan,B\nB,Nan\n", "circle"), ("Nan,B\nNan,C\n", "two names")]:
        aliases.write_text("alias,name\n" + rows)
        with pytest.raises(TopicLatticeError, match=cause):
            read_corpus([PAPERS], ReadOptions(aliases=aliases))


def test_only_a_real_repeat_of_the_header_is_skipped(tmp_path):
    corpus, report = read(tmp_path, 'text,\ncontext,\n\ufeff"text",\nlast,\n')
    assert corpus.documents["text"].tolist() == ["context", "last"]
    assert "line 3" in report.notes[0]


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.csv", "", {}, "is empty"),
        ("a.csv", "id,text\n", {}, "holds no records"),
        ("a.csv", "id,words\n1,x\n", {}, "give --text one of 'id', 'words'"),
        ("a.csv", "id,text\n1,x\n", {"entities": ("party",)}, "no column 'party'; give --entity"),
        ("a.txt", "0\ta\t0.5\t0.5\n1\tb\t0.1\t0.9\n", {}, "`load model`"),
        ("a.csv", "id,text\n1,x\n", {"date": "text"}, "holds no dates"),
        ("a.csv", "id,text\n1,x\n", {"encoding": "rot13"}, "Unknown encoding"),
        ("a.csv", "text,date\nx,03/04/19\n", {}, "'03/04/19' is ambiguous.*--date"),
        ("a.csv", "id,text\n1,x\n2,y, z\n", {}, "line 3: 3 fields"),
        ("a.csv", 'id,text\n1,"open\n2,y\n3,"z"\n', {}, "line 2: a quote"),
        ("a.jsonl", '{"text": "x"}\n{"text": "y"}\n{"text": \n', {}, "line 3"),
        ("a.ris", "TY  - JOUR\nTI  - One\nER  - \nTY  - JOUR\nTI  - Two\n", {}, "cut short"),
        ("a.bib", "@article{a, title={One}}\n@article{b, title={Two\n", {}, "line 2"),
    ],
)
def test_faults_give_one_line(tmp_path, name, text, options, message):
    with pytest.raises(TopicLatticeError, match=message) as error:
        read(tmp_path, text, name, **options)
    assert "\n" not in str(error.value)


def test_missing_and_truncated_files(tmp_path):
    with pytest.raises(TopicLatticeError, match="does not exist"):
        read_corpus([tmp_path / "a.csv"])
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CSV)[:-12])
    with pytest.raises(TopicLatticeError, match="cannot be read"):
        read_corpus([tmp_path / "a.csv.gz"])


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.zip", "a.xlsx", "a.parquet", "a.jsonl.gz"])
@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_UNPACKED", "unpacks to more"), ("MAX_FIELD", "a field or line")]
)
def test_limits(tmp_path, monkeypatch, name, limit, message):
    WRITERS[name](tmp_path / name)
    monkeypatch.setattr(files, limit, 15)
    with pytest.raises(TopicLatticeError, match=message):
        read_corpus([tmp_path / name])


def test_a_field_may_be_a_book(tmp_path):
    corpus, _ = read(tmp_path, "id,text\n1," + "word " * 200_000 + "end\n")
    assert len(corpus.documents["text"][0]) == 1_000_003
