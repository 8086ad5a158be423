"""Damaged files give a result or a TopicLatticeError. FUZZ_ROUNDS and FUZZ_SEED make a longer run."""

import io
import os
import random

import numpy as np
import pandas as pd
import pytest

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.contexts import read_context
from topiclattice.loader.importing import read_model
from topiclattice.loader.reading import ReadOptions, read_corpus

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
PAPERS = pd.DataFrame(
    {"id": ["a", "b"], "text": ["x y", "z"], "authors": ["A; B", "C"], "year": [2019, 2020]}
)
PIECES = [
    *"\n\r\t,;|\"'{}[]():#@\\%-. 019xX\0\x1f\ufeff²٣é",
    *["", "\n\n", "null", "NaN", "1e999", "-1", "9" * 30, "1" * 5000, "[]", "{}", "[[]]", "true", "\\ud800"],
    *["id", "topic", "term", "Total", "sep=;\n", "ER  - \n", "0.5", "topic_1"],
]


def packed(write):
    write(content := io.BytesIO())
    return content.getvalue()


def corpus(path):
    return read_corpus([path, path])


def aliases(path):
    return read_corpus([PAPERS], ReadOptions(aliases=path))


def model(path):
    return read_model([path])


SAMPLES = {
    "papers.csv": (
        corpus,
        "id,title,text,authors,author ids,date,doi\n"
        'a,T,"x, y","A, B.; C (1234567890)",1;2,2019-03-04,10.1/a\nb,U,z,"[\'D\']",,43528,\n',
    ),
    "savedrecs.tsv": (
        corpus,
        'PT\tAU\tTI\tSO\tOI\tPY\nJ\tA, B; C, D\t"T" U\tS\tA, B/0000-0001-0000-0001\t2019\n',
    ),
    "savedrecs.txt": (corpus, "FN X\nVR 1.0\nPT J\nAU A, B\n   C, D\nTI T\nAB x\nPY 2019\nER\n\nEF\n"),
    "a.ris": (corpus, "TY  - JOUR\nAU  - A, B\nTI  - T\nAB  - x\ny\nPY  - 2019\nUR  - u\nER  - \n"),
    "a.bib": (
        corpus,
        '@string{s="S"}\n@article{k, author={A, B and {C}}, '
        'title={T \\"o $x$}, journal=s, year=2019}\n@book{k, title={U}}',
    ),
    "a.jsonl": (
        corpus,
        '{"id": 1, "text": "x", "authors": [{"name": "A", "id": 1}], "year": 2019}\n'
        '{"text": "y", "venue": {"name": "V"}}\n',
    ),
    "works.json": (
        corpus,
        '{"results": [{"title": "T", "abstract_inverted_index": {"x": [0]}, '
        '"authorships": [{"author": {"display_name": "A", "id": "A1"}}], '
        '"primary_location": {"source": null}}]}',
    ),
    "a.xlsx": (corpus, packed(PAPERS.to_excel)),
    "a.parquet": (corpus, packed(PAPERS.to_parquet)),
    "aliases.csv": (aliases, "alias,name,kind\nA,B,author\nB,D,\n"),
    "a.cxt": (read_context, "B\n\n2\n2\n\np\nq\na\nb\nX.\n.X\n"),
    "a.dat": (read_context, "1 2 3\n2 4\n"),
    "cross.csv": (read_context, ",a,b\np,X,\nq,1,0\n"),
    "theta.csv": (model, "id,topic_0,topic_1\na,0.5,0.5\nb,0.1,0.9\nc,1,0\n"),
    "phi.csv": (model, "topic;cat;dog;owl\n0;0,5;0,2;0,3\n1;1;0;0\n"),
    "long.csv": (model, "topic,term,beta\n1,cat,0.5\n1,dog,0.5\n2,cat,1\n"),
    "dense.txt": (model, "0\ta\t0.5\t0.5\n1\tb\t0.1\t0.9\n"),
    "pairs.txt": (model, "#doc name topic proportion\n0 a 1 0.6 0 0.4\n1 b 0 1.0\n"),
    "counts.txt": (model, "0 cat 0:3 1:1\n1 dog 1:2\n"),
    "weights.txt": (model, "0\tcat\t3.0\n0\tdog\t1.0\n1\tcat\t0.1\n1\tdog\t2.0\n"),
    "keys.txt": (model, "0\t0.5\tcat dog\n1\t0.5\tred blue\n"),
    "ldavis.json": (
        model,
        '{"theta": [[0.5, 0.5], [1, 0], [0, 1]], "phi": [[1, 0, 0], [0, 1, 1]], "vocab": ["a", "b", "c"]}',
    ),
    "a.npz": (model, packed(lambda file: np.savez(file, theta=np.eye(3)[:, :2], ids=["a", "b", "c"]))),
}


def damaged(content, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice([0, 0, 1, 1, 1, 3, 10, len(content)])
        other = chance.randrange(len(content) + 1)
        piece = chance.choice(
            [*[chance.choice(PIECES).encode()] * 6, b"", content[other : other + 12], chance.randbytes(1)]
        )
        content = content[:start] + piece + content[end:]
    return content


@pytest.mark.filterwarnings("ignore::topiclattice.analysis.errors.TopicLatticeWarning")
@pytest.mark.parametrize("name", SAMPLES)
def test_only_our_error_comes_out(tmp_path, name):
    read, sample = SAMPLES[name]
    sample = sample.encode() if isinstance(sample, str) else sample
    (path := tmp_path / name).write_bytes(sample)
    read(path)
    chance = random.Random(name + os.environ.get("FUZZ_SEED", ""))
    for _ in range(ROUNDS):
        path.write_bytes(content := damaged(sample, chance))
        try:
            read(path)
        except TopicLatticeError as error:
            assert "\n" not in str(error), content
        except BaseException as error:
            error.add_note(f"The file held {content[:1000]!r}")
            raise
