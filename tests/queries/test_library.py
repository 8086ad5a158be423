"""The files and their runner, with no database."""

import ast
import re
from collections import defaultdict
from pathlib import Path
from textwrap import dedent

import pytest

from topiclattice.loader.graph import schema
from topiclattice.queries import library

PAGE = Path(__file__).parents[2] / "docs" / "graph.md"
QUERIES = [library.load(name) for name in library.names()]


def test_every_file_is_listed_once(command):
    listed = [row["query"] for row in command("query", "--format", "json").json()]
    assert sorted(listed) == sorted(path.stem for path in library.FOLDER.glob("*.cypher"))


def test_every_query_has_a_test_of_its_name_that_runs_it():
    tests = {
        node.name: ast.unparse(node)
        for path in Path(__file__).parent.glob("test_*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.FunctionDef)
    }
    for name in library.names():
        assert re.search(rf"\.(ask|query)\('{name}'", tests.get(f"test_{name}", "")), name


def test_the_docs_list_every_query_with_its_parameters(command):
    page = PAGE.read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([a-z_]+)` \|(.*)\|.*\|$", page.partition("### The queries")[2], re.MULTILINE)
    assert [(name, parameters.strip()) for name, parameters in rows] == [
        (row["query"], row["parameters"].replace("[entity] [terms] [zoom] [kind]", "*view*"))
        for row in command("query", "--format", "json").json()
    ]


def test_the_docs_follow_the_schema():
    graph = PAGE.read_text(encoding="utf-8").partition("### What is published")[0]
    for node in schema.NODES:
        if node is not schema.CHUNK:
            [row] = re.findall(rf"^\| `{node.label}` \|.*", graph, re.MULTILINE)
            assert set(re.findall(r"`([a-z_]+)`", re.sub(r"\(.*\)", "", row))) <= set(node.properties)
    for edge in schema.EDGES:
        [row] = re.findall(rf"^\|[^|]*`{edge.type}`.*", graph, re.MULTILINE)
        assert tuple(re.findall(r"`([a-z_]+)`", row)) == edge.properties


def test_repeated_blocks_are_equal():
    blocks = defaultdict(set)
    # A block is a CALL with its braces, or else ends with its refusal.
    pattern = re.compile(
        r"^( *)(// Scope: [^\n]*)\n\1(?:CALL.*?\n\1\}|.*?IS NULL\n)", re.MULTILINE | re.DOTALL
    )
    for query in QUERIES:
        found = list(pattern.finditer(query.text))
        assert len(found) == query.text.count("// Scope:") > 0
        for block in found:
            blocks[block[2]].add(dedent(block[0]))
    assert [len(versions) for versions in blocks.values()] == [1] * 6


def test_every_file_takes_a_corpus_and_a_model():
    for query in QUERIES:
        assert [parameter.name for parameter in query.parameters[-2:]] == ["corpus", "model"]
        assert "$" not in query.text, "Browser would ask for a parameter"


def test_values_take_their_declared_types():
    bound = library.load("meet-and-join.cypher").bind(
        {"first": "0, ore", "second": '["a, b", 2]', "terms": "TRUE"}
    )
    assert (bound["first"], bound["second"], bound["terms"]) == (["0", "ore"], ["a, b", 2], True)
    bound = library.load("crown_entities").bind({})
    assert bound["topic"] is None, "an optional parameter's example is not its default"
    assert library.load("firm_rules").bind({})["recurrence"] == 0.9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["crown"], "no query 'crown': the nearest are crowns"),
        (["../library"], "`topiclattice query` lists them"),
        (["topic_entities"], "needs -p topic=...: its index or name"),
        (["topics", "-p", "top=3"], "no parameter 'top', but corpus, model"),
        (["topics", "-p", "top"], "not of the form KEY=VALUE"),
        (["entities", "-p", "top=-1"], "top must be a whole number"),
        (["rules", "-p", "confidence=nan"], "confidence must be a number from 0 to 1"),
        (["rules", "-p", "terms=yes"], "terms must be true or false"),
        (["shared_terms", "-p", "topics=[0, 1.5]"], "topics must be topics' indices or names"),
    ],
)
def test_a_wrong_question_is_one_line(command, arguments, message):
    assert message in command("query", *arguments).error()


def test_show_prints_the_file_with_the_given_values(command):
    file = library.load("concept_documents").text
    assert command("query", "concept_documents", "--show").out == file
    shown = command("query", "concept_documents", "--show", "-p", "concept=3", "--model", "it's").out
    changed = [line.partition("//")[0].strip() for line in shown.splitlines() if line not in file]
    assert changed == ["null AS topics,", "3 AS concept,", '"it\'s" AS model']
