"""The report on ACL: its size, the time to write it, and how soon it answers in Chromium."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
from playwright.sync_api import Page

from benchmarks.harness import Row, measure
from benchmarks.stored import acl
from tests.chromium import launched
from topiclattice.drawing import report
from topiclattice.drawing.report import ReportEntity

MOST_MEGABYTES = 15
AUTHORS = 1626  # with 20 papers or more
SAMPLE = 10


def until(page: Page, condition: str, argument: str = "") -> None:
    page.wait_for_function(f"(argument) => {condition}", arg=argument)


def load(page: Page, path: Path) -> None:
    page.goto("about:blank")
    page.goto(path.as_uri())
    until(page, "document.querySelector('h1')")


def search(page: Page, name: str) -> None:
    page.fill("input", name)
    until(page, "document.querySelector('[role=option] span')?.textContent === argument", name)


def open_match(page: Page, name: str) -> None:
    page.keyboard.press("Enter")
    until(page, "document.querySelector('h1').textContent === argument", name)
    until(page, "document.querySelector('.frame .concept')")


def select_top(page: Page, size: int) -> None:
    page.dispatch_event(".findings .select", "click")
    until(page, "document.querySelector('.objects li')")
    assert page.get_attribute(".objects", "data-count") == str(size)


def browsing(page: Page, path: Path, entities: list[ReportEntity]) -> Iterator[Row]:
    yield Row("Report: load in Chromium", measure(lambda: load(page, path)), limit=1.0)
    drawn = measure(lambda: (load(page, path), until(page, "document.querySelector('.frame svg')")))
    yield Row("Report: load, and draw the topics' geometry", drawn, limit=2.0)
    steps = [
        [
            measure(lambda name=name: search(page, name), repeat=1),
            measure(lambda name=name: open_match(page, name), repeat=1),
            measure(lambda view=view: select_top(page, view.objects), repeat=1),
        ]
        for _, name, _, view in entities
    ]
    jobs = {"search": 0.2, "open an author and draw the lattice": 1.0, "list a concept's documents": 0.5}
    for (job, limit), timings in zip(jobs.items(), zip(*steps, strict=True), strict=True):
        slowest = max(timings, key=lambda timing: timing.seconds)
        yield Row(f"Report: {job}", slowest, limit=limit, note=f"the slowest of {len(entities)} authors")


def rows(seed: int | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.html"
        with acl() as model, patch.object(report, "write_report", wraps=report.write_report) as writer:
            whole = measure(lambda: model.report(path), repeat=2)
        data, megabytes = writer.call_args.args[1], path.stat().st_size / 1e6
        authors = sorted((e for e in data.entities if e.kind == "author"), key=lambda e: -len(e.rows))
        assert len(authors) == AUTHORS and megabytes < MOST_MEGABYTES
        note = f"{megabytes:.1f} MB of {MOST_MEGABYTES} allowed, with {len(authors):,} authors"
        written = measure(lambda: report.write_report(path, data))
        yield Row("Report on ACL: write it, as `run` does", written, limit=1.0, note=note)
        yield Row("Report on ACL: read it from Neo4j and write it", whole)

        others = np.random.default_rng(seed or 0).choice(range(1, AUTHORS), SAMPLE - 1, replace=False)
        with launched() as browser:
            page, faults = browser.new_page(), []
            page.on("pageerror", lambda error: faults.append(error))
            yield from browsing(page, path, [authors[at] for at in (0, *others)])
            assert not faults
