"""The command line: what each command prints, and how it fails."""

import csv
import io
import subprocess
import sys

import pytest
from generated import papers
from snapshots import snapshot

ODD = ['He said "hi"', "it's `x` {y} $z", "=1+1", "😀 中文", "</script>[bold]&", "L" + "o" * 20_000 + "ng"]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    table, path = papers(), tmp_path_factory.mktemp("files") / "papers.csv.gz"
    table["venue"] = [ODD[row % len(ODD)] for row in table.index]
    table.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module", autouse=True)
def stored(module_db, file):
    return module_db.run(file, topics=6)


def test_run_says_what_it_read_and_writes_a_report(command, file, tmp_path):
    done = command("run", file, "--topics", 6)
    assert (done.code, done.out) == (0, "") and "author = authors" in done.err and "400" in done.err
    assert "<title>papers" in (tmp_path / "papers-report" / "report.html").read_text()


def test_view_prints_the_documented_json(command, stored):
    view = command(
        "view", "author crown", "--core", "2,8", "--periods", "2001-2005,2006-2010", "--format", "json"
    ).json()
    assert view == stored.view("Author Crown", core=(2, 8), periods=[(2001, 2005), (2006, 2010)]).to_dict()
    assert {
        "objects",
        "attributes",
        "width",
        "parameters",
        "concepts",
        "covers",
        "rules",
        "motifs",
    } < view.keys()
    early, late = (period["sizes"] for period in view["periods"])
    assert [a + b for a, b in zip(early, late, strict=True)] == [c["size"] for c in view["concepts"]]


def test_context_needs_no_database(command, data, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "not an address")
    path = data / "ssh21" / "nejdl.cxt"
    assert len(command("context", path, "--format", "json").json()["concepts"]) == 58
    view = command(
        "context", path, "--core", "2,8", "--min-support", 0.03, "--write", "core.cxt", "--format", "json"
    ).json()
    assert [view["objects"], *(len(view[key]) for key in ("attributes", "concepts", "covers", "rules"))] == [
        73,
        7,
        21,
        33,
        5,
    ]
    assert len(command("context", "core.cxt", "--format", "json").json()["concepts"]) == 28


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["list"], "papers"),
        (["topics"], "coherence"),
        (["view"], "min-support"),
        (["view", "Author Crown", "--periods", "5", "--resamples", "20"], "recurs"),
        (["view", "Author Crown", "--periods", "auto", "--table", "periods"], "closed"),
        (["view", "Author Crown", "--cycles", "4"], "Cycles"),
        (["terms", "--ranges"], "holds"),
        (["terms", "--zoom", "0", "--top", "12"], "Terms of"),
        (["compare", "Author Crown", "Author Triple"], "most often with"),
        (["shares", "Author Chain"], "2010"),
        (["sweep"], "view_concepts"),
        (["sweep", "Author Crown", "--table", "core", "--values", "2,4"], "Author Crown"),
        (["sweep", "--table", "topics", "--values", "3,6"], "coherence"),
        (["query"], "entity_lattice"),
        (["query", "topics"], "terms"),
        (
            ["cypher", "MATCH p = (:Corpus)-->() RETURN p, date('2020-01-02') AS day, 0.0 / 0 AS nan"],
            "2020-01-02",
        ),
        (["db", "status"], "bolt://127.0.0.1"),
    ],
    ids=lambda value: " ".join(value)[:40] if isinstance(value, list) else "",
)
def test_each_result_prints_in_three_formats(command, arguments, said):
    assert said in command(*arguments).out
    assert command(*arguments, "--format", "json").json()
    header, *rows = csv.reader(io.StringIO(command(*arguments, "--format", "csv").out))
    assert rows and all(len(row) == len(header) for row in rows)


@pytest.mark.parametrize(
    "arguments",
    [
        ["view", "Author Triple", "--highlight", "3", "--draw"],
        ["view", "Author Crown", "--periods", "5", "--draw"],
        ["terms", "--geometry"],
        ["topics", "--heatmap"],
        ["topics", "--map"],
        ["shares", "--draw"],
        ["sweep", "--table", "threshold", "--draw"],
    ],
    ids=" ".join,
)
def test_pictures_are_saved(command, arguments, tmp_path):
    assert command(*arguments, "picture.svg").code == 0
    assert "</svg>" in (tmp_path / "picture.svg").read_text()


@pytest.mark.parametrize("name", ODD, ids=lambda name: name[:10])
def test_odd_names_stay_text(command, name):
    assert command("view", name, "--format", "json").json()["subject"] == f"{name} (venue)"
    assert command("query", "entity_lattice", "-p", f"entity={name}", "--format", "json").json()
    same = ["cypher", "MATCH (e:Entity {name: $name}) RETURN e.name AS name", "-p", f"name={name}"]
    assert name[:100] in command(*same).out
    [_, [cell]] = csv.reader(io.StringIO(command(*same, "--format", "csv").out))
    assert cell == ("'" + name if name.startswith("=") else name)


def test_a_long_table_says_what_it_leaves_out(command):
    many = ["cypher", "UNWIND range(1, 1200) AS n RETURN n"]
    assert "200 more rows" in command(*many).out and len(command(*many, "--format", "json").json()) == 1200


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "absent.csv"], "absent.csv"),
        (["run", "FILE", "--text", "body"], "'body'"),
        (["run", "empty.csv"], "no records"),
        (["run", "FILE", "--corpus", "new", "--topics", "500"], "more than the 400 documents"),
        (["run", "FILE", "--corpus", "new", "--topics", "6", "--periods", "2005-2001"], "2005-2001"),
        (["run", "FILE", "--corpus", "new", "--topics", "6", "--threshold", "2"], "--threshold"),
        (["run", "FILE", "--corpus", "new", "--out", "empty.csv/report"], "--out"),
        (["run", "FILE", "--corpus", " "], "blank"),
        (["fit", "--model", "new", "--stop-words", "absent.txt"], "absent.txt"),
        (["fit", "--per", "year", "--shards", "2"], "not both"),
        (["load", "corpus", "FILE", "--merge", "keep_first"], "--append"),
        (["merge", "nmf", "absent", "--into", "new"], "no model 'absent'"),
        (["view", "Nobody At All"], "no entity"),
        (["view", "--periods", "2001-2005,2004-2010"], "overlap"),
        (["view", "--core", "2"], "P,Q"),
        (["view", "--min-support", "3"], "--min-support"),
        (["view", "--draw", "picture.gif"], ".svg"),
        (["view", "--table", "surprises"], "--resamples"),
        (["terms", "--zoom", "no such topic"], "no topic"),
        (["lineage"], "not merged"),
        (["query", "topcs"], "nearest are topics"),
        (["query", "topic_entities"], "needs -p topic"),
        (["query", "entity_lattice", "-p", "entity=Author Rare"], "--store"),
        (["cypher", "CREATE (:Note)"], "--write"),
        (["cypher", "MATCH (n RETURN n"], "Invalid input"),
        (["cypher", "UNWIND range(1, 2000000000) AS n RETURN sum(sin(n))", "--timeout", "0.2"], "time limit"),
        (["drop"], "--model"),
        (["drop", "--corpus", "absent"], "no corpus"),
        (["import", "empty.csv"], "not a file that `export` saved"),
        (["list", "--uri", "localhost"], "not a Neo4j address"),
    ],
    ids=lambda value: " ".join(value)[:50] if isinstance(value, list) else "",
)
def test_a_mistake_gives_one_line_and_changes_nothing(
    command, module_db, whole, file, tmp_path, arguments, cause
):
    (tmp_path / "empty.csv").write_text("id,text\n")
    assert cause in command(*[file if argument == "FILE" else argument for argument in arguments]).error()
    assert snapshot(module_db) == whole


@pytest.fixture(scope="module")
def whole(module_db, stored):
    return snapshot(module_db)


def test_an_empty_core_is_an_answer_with_a_note(command):
    done = command("view", "Author Rare", "--core", "3,50", "--format", "json")
    assert done.json()["objects"] == 0 and "lower --core" in done.err


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], "neo4j numpy rich"),
        (["query", "topics"], "numba sklearn scipy"),
        (["view", "Author Crown"], "numba sklearn scipy"),
        (["shares"], "numba sklearn"),
    ],
)
def test_reading_loads_no_heavy_library(arguments, absent):
    script = (
        f"import sys, topiclattice.cli.main as m; m.main({arguments}); print(*sys.modules, file=sys.stderr)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr
    assert "click" in loaded.split() and not set(absent.split()) & set(loaded.split())
