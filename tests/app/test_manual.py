"""The manual is true: its Python examples run, its commands parse, and its links lead somewhere."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import click
import pytest
from generated import papers

from topiclattice import analysis
from topiclattice.cli.main import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(group=cli, path=()):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_python_examples_print_what_they_show(page, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    papers().to_csv("papers.csv", index=False)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed


def test_docstring_examples_print_what_they_show():
    names = [module.name for module in pkgutil.iter_modules(analysis.__path__, "topiclattice.analysis.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) and not any(result.failed for result in results)


@each_page
def test_commands_parse(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        if not line.startswith("topiclattice "):
            continue
        command, words = cli, shlex.split(re.sub(r" [>|] .*", "", line), comments=True)[1:]
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        assert command.make_context(line, words).command is command


@each_page
def test_links_lead_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", page.read_text())
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_command_and_option_is_in_the_manual():
    manual, reference = "".join(page.read_text() for page in PAGES), (ROOT / "docs/commands.md").read_text()
    assert not [name for name, _ in commands() if f"`{name}" not in reference]
    options = {opt for _, command in commands() for p in command.params for opt in p.opts if opt[:2] == "--"}
    assert not [option for option in options if not re.search(rf"{option}(?![\w-])", manual)]


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[2:])
