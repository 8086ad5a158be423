"""Every other command, as a whole process and as its Python call, on 2,000 ACL papers and on all."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.harness import ACL, DATA, Row, Timing, measure
from benchmarks.stored import command, scratch
from topiclattice import Context, Database, Model

SMALL, APPENDED = 2000, 1000
CONTEXT = DATA / "contexts" / "seasoningplanner_de.cxt"
Job = tuple[str, Callable[[], Any]]  # the command's words, and the same in Python


def reading(model: Model, folder: Path) -> list[Job]:
    return [
        ("view acl", lambda: model.view("acl").to_dict()),
        ("view acl --threshold 0.2", lambda: model.view("acl", threshold=0.2).to_dict()),
        ("view acl --resamples 200", lambda: model.view("acl", resamples=200).to_dict()),
        ("view acl --periods auto", lambda: model.view("acl", periods="auto").to_dict()),
        ("view acl --draw lattice.svg", lambda: model.view("acl").draw(folder / "lattice.svg")),
        ("terms --geometry terms.pdf", lambda: model.terms().geometry(folder / "terms.pdf")),
        ("terms --top 30", lambda: model.terms(top=30).to_dict()),
        ("compare acl emnlp", lambda: model.compare("acl", "emnlp")),
        ("shares acl", lambda: model.shares("acl")),
        ("sweep", model.sweeps),
        ("topics --map map.svg", lambda: model.topic_map(folder / "map.svg")),
        ("report --out report", lambda: model.report(folder / "report")),
    ]


def writing(db: Database, folder: Path) -> list[Job]:
    """The command works on the corpus `a`, and Python on its twin `b`."""
    return [
        ("load corpus old.csv", lambda: db.load_corpus(folder / "old.csv", "b")),
        ("fit", lambda: db.fit(corpus="b")),
        ("analyze", lambda: db.model("nmf", "b").analyze()),
        ("rename 0 First", lambda: db.model("nmf", "b").rename(0, "First")),
        ("export a.zip", lambda: db.export(folder / "b.zip", "b")),
        ("import a.zip --replace", lambda: db.import_(folder / "b.zip", replace=True)),
        ("load corpus new.csv --append", lambda: db.append(folder / "new.csv", "b")),
        ("fit --model shards --shards 4", lambda: db.fit("shards", "b", shards=4)),
        ("fit --model years --per year", lambda: db.fit("years", "b", per="year")),
        ("merge nmf years --into both", lambda: db.merge(["nmf", "years"], "both", "b")),
        ("changes --model both", lambda: db.model("both", "b").changes()),
    ]


def timings(table: pd.DataFrame) -> dict[str, tuple[Timing, Timing]]:
    with scratch() as db, tempfile.TemporaryDirectory() as name:
        folder, found = Path(name), {}
        table[APPENDED:].to_csv(folder / "old.csv", index=False)
        table[:APPENDED].to_csv(folder / "new.csv", index=False)

        def both(words: str, call: Callable[[], Any], *scope: str, repeat: int = 1) -> None:
            python = measure(call, repeat)
            found[words] = command(db, *words.split(), "--corpus", "a", *scope, cwd=folder), python

        db.run(table[:SMALL], "warm-up")
        for words, call in writing(db, folder):
            both(words, call)
        for words, call in reading(db.model("nmf", "b"), folder):
            both(words, call, "--model", "nmf", repeat=2)
        both("drop", lambda: db.drop(corpus="b"))
        return found


def rows(seed: int | None) -> Iterator[Row]:
    table = pd.read_csv(ACL, dtype=str, keep_default_na=False).sample(frac=1, random_state=seed or 0)
    with scratch() as db:
        yield Row("`--help`", command(db, "--help"), limit=0.2)
        python = measure(lambda: Context.read(CONTEXT).view().to_dict())
        note = f"Python: {python.seconds:.2g} s"
        yield Row("`context seasoningplanner_de.cxt`", command(db, "context", CONTEXT), note=note)
    small = timings(table[: SMALL + APPENDED])
    for words, (process, python) in timings(table).items():
        note = "Python: {:.2g} s. On 2,000 papers: {:.2g} s, Python {:.2g} s"
        yield Row(f"`{words}`", process, note=note.format(python.seconds, *(t.seconds for t in small[words])))
