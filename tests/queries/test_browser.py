"""What a user of Neo4j Browser meets: the files as they are, the docs' queries, and Browser itself."""

import re
from collections import Counter
from itertools import combinations
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from topiclattice import TopicLatticeError
from topiclattice.browser import FIRST_QUERY
from topiclattice.queries import library

# They need an entity of the demo, or a merged model.
REFUSALS = {
    "combinations_by_year": "There is no entity Abraham Lincoln",
    "similar_lattices": "There is no entity Abraham Lincoln",
    "topic_lineage": "This model was not merged",
}


def pasted(world, name, **values):
    """The rows of a file that is sent as text, or the refusal that Browser would show."""
    try:
        return world.db.cypher(library.load(name).filled(values))
    except TopicLatticeError as error:
        return error.__cause__.message


def test_every_file_runs_unchanged(world):
    for name in library.names():
        found = pasted(world, name)
        assert REFUSALS[name] in found if name in REFUSALS else isinstance(found, list), (name, found)


def test_cypher_finds_names_as_the_commands_do(world):
    for typed, exact in (("zoë i̇. ørsted 🎓".upper(), None), ("rÌng", "Ring"), ("Zoe I. Ørsted 🎓",) * 2):
        found = pasted(world, "topic_shares", entity=typed, topic=world.names([3])[0])
        assert (
            found == world.model.query("topic_shares", entity=exact, topic=3)
            if exact
            else "ambiguous" in found
        )
    assert pasted(world, "shared_terms", topics='[0, "a, b"]') == world.model.query(
        "shared_terms", topics=[0, 4]
    )


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("topics", {"model": "x"}, "0 models match"),
        ("topic_shares", {"entity": "Triple"}, "Triple is ambiguous: set kind"),
        ("topic_shares", {"entity": "\\u0022 + 'a\\"}, "There is no entity \\u0022 + 'a\\:"),
        ("topic_shares", {"topic": "x"}, "There is no such topic"),
        ("shared_terms", {"topics": "0,8"}, "There is no such topic"),
        ("meet_and_join", {"first": "8"}, "There is no such topic"),
    ],
)
def test_cypher_refuses_wrong_names(world, name, values, message):
    assert message in pasted(world, name, **values)


def test_the_examples_in_the_docs(world):
    world.model.view("Zoë İ. Ørsted 🎓", core=(1, 1), min_support=0, resamples=20, store=True)  # a firm crown
    page = (Path(__file__).parents[2] / "docs" / "graph.md").read_text(encoding="utf-8")
    pairs, documents, crowns, rules = (
        [tuple(row.values()) for row in world.db.cypher(text, {"entity": "Ring"})]
        for text in re.findall(r"```cypher\n(.*?)```", page, re.DOTALL)
    )
    counts = Counter(pair for row in world.table for pair in combinations(np.flatnonzero(row), 2))
    assert pairs == sorted(((*world.names(p), n) for p, n in counts.items()), key=lambda r: (-r[2], r))[:10]

    papers = world.ring.objects.dropna(subset="year").sort_values(["year", "title"], ascending=[False, True])
    assert [(year, title, sorted(topics)) for year, title, topics in documents] == [
        (paper.year, paper.title, sorted(world.names(np.flatnonzero(world.table[paper.Index]))))
        for paper in papers[:10].itertuples()
    ]

    views = [
        (view.scope.get("entity", "planted"), world.model.view(**view.scope).to_dict())
        for view in world.of_documents
    ]
    assert crowns and sorted(crowns) == sorted(
        (name, motif["attributes"], motif["recurrence"])
        for name, view in views
        for motif in view["motifs"]
        if motif["type"] == "crown" and motif["recurrence"] >= 0.9
    )

    holders = Counter(
        f"{' + '.join(row['premise'])} → {' + '.join(row['conclusion'])}"
        for view in world.entities.values()
        for row in world.model.query("rules", **view.scope)
        if row["premise"]
    )
    assert rules and rules == sorted(holders.items(), key=lambda item: (-item[1], item[0]))[:10]


def test_browser_opens_styled_with_a_first_query_and_the_library(world, chromium):
    address, outside = world.db.browser(), []
    server = world.db.workspace.server
    ours = {f"localhost:{port}" for port in server.running()[:2]}

    def only_ours(route):
        if urlsplit(route.request.url).netloc in ours:
            return route.continue_()
        outside.append(route.request.url)
        route.abort()

    context = chromium.new_context(viewport={"width": 1400, "height": 1000}, service_workers="block")
    context.route("**/*", only_ours)
    context.route_web_socket(lambda url: urlsplit(url).netloc not in ours, lambda socket: socket.close())
    page, patience = context.new_page(), {"timeout": 60_000}
    page.goto(address)
    page.get_by_test_id("password").fill(server.password())
    page.get_by_test_id("connect").click()

    editor, newest = page.get_by_test_id("activeEditor"), page.get_by_test_id("frame").first
    for text in ("The topiclattice library", "node.Concept"):  # Browser fetches both, in either order
        expect(page.get_by_test_id("frame").filter(has_text=text)).to_have_count(1, **patience)
    expect(page.locator("summary b")).to_have_text(library.names())
    expect(editor).to_contain_text(FIRST_QUERY.splitlines()[0])

    def run_and_expect_the_lattice(view):
        page.get_by_test_id("editor-Run").click()
        covers = sum(view.sizes[lower] > 0 for lower, _ in view.covers)
        expect(newest).to_contain_text(f"{len(view.intents)} nodes, {covers} relationships", **patience)
        expect(newest.locator("g.node circle.b-outline").first).to_have_attribute("fill", "#56b4e9")
        expect(newest.locator("g.node", has_text="any topic")).to_have_count(1)

    run_and_expect_the_lattice(world.corpus)
    entry = page.locator("details", has=page.get_by_text("lattice_paths", exact=True))
    entry.locator("summary").click()
    entry.locator("pre").click()
    expect(editor).to_contain_text("AS entity")
    run_and_expect_the_lattice(world.corpus)
    context.close()
    assert not outside, "the server's content policy keeps Browser from calling out"
