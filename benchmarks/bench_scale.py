"""`run` on ten times ACL, and with 200 topics, each on a new private server with its default memory."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.bench_queries import entity_query_rows
from benchmarks.bench_read import write_copies
from benchmarks.harness import ACL, Row
from benchmarks.stored import command, scratch

AUTHOR = "Iryna Gurevych 0"
GROWTH = 12
MEGABYTES = 6000


def rows(seed: int | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_copies(copies := Path(folder) / "copies.csv.gz", seed or 0)
        for topics in (22, 200):
            arguments = "--topics", topics, "--out", folder
            with scratch() as database:
                database.list()
                small = command(database, "run", ACL, *arguments)
            yield Row(f"`run`, 58,959 documents, {topics} topics", small)
            with scratch() as database:
                database.list()
                large = command(database, "run", copies, *arguments)
                [stored] = database.list()
                note = (
                    f"{large.seconds / small.seconds:.1f} times as long; {stored['views']:,} views; "
                    f"6 GB {'met' if large.megabytes < MEGABYTES else 'MISSED'}"
                )
                job = f"`run`, {stored['documents']:,} documents, {topics} topics"
                yield Row(job, large, limit=round(GROWTH * small.seconds), note=note)
                database.model().view(AUTHOR, resamples=200, store=True)
                queries = sorted(
                    entity_query_rows(database.model(), AUTHOR), key=lambda row: -row.ours.seconds
                )
                yield replace(queries[0], job=f"The slowest entity query there: {queries[0].job}")
                yield replace(queries[1], job=f"The next slowest: {queries[1].job}")
