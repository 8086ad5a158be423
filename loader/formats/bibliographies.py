"""RIS, Web of Science and BibTeX exports, as records with plain column names."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from string import ascii_uppercase, digits
from typing import TYPE_CHECKING, Any

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.files import File, reading

if TYPE_CHECKING:
    from bibtexparser.model import Entry

Record = dict[str, Any]

# Each column takes the first of its tags that a record has. Every tag is also a column of its own.
_RIS = {
    "title": "TI T1 CT BT",
    "abstract": "AB N2",
    "authors": "AU A1",
    "journal": "JF T2 JO JA J2",
    "year": "PY Y1 DA",
    "doi": "DO",
    "keywords": "KW",
    "publisher": "PB",
}
WOS = {
    "title": "TI",
    "abstract": "AB",
    "authors": "AF AU",
    "orcids": "OI",
    "journal": "SO",
    "year": "PY EA",
    "doi": "DI",
    "id": "UT",
    "keywords": "DE",
    "publisher": "PU",
}
_TAGS = ["".join(pair) for pair in product(ascii_uppercase, ascii_uppercase + digits)]
_CURLED_TAG = re.compile(r"[A-Z][A-Z0-9]  [\u2013\u2014]")  # a word processor turns the hyphen into a dash
_ONE_A_LINE = {"AU", "AF", "A1", "A2", "A3", "A4", "ED", "KW", "AD", "C1", "CR"}


def bibliography_parser(file: File) -> Callable[[File], Iterator[Record]] | None:
    if file.suffix in (".csv", ".tsv", ".json", ".jsonl"):  # whose texts may quote a reference
        return None
    start = file.head[:2000]
    if file.suffix == ".ris" or re.search(r"^TY\s\s-", start, re.MULTILINE):
        return _ris
    if re.match(r"FN .*\nVR |PT [A-Z] *\n", start):
        return _web_of_science
    if file.suffix in (".bib", ".bibtex") or re.search(r"^@\w+\s*\{.*,\s*\w+\s*=", start, re.MULTILINE):
        return _bibtex
    return None


def _ris(file: File) -> Iterator[Record]:
    from rispy import RisParser

    for record in _tagged(file, RisParser, r"TY\s\s-", _RIS):
        record.pop("ID", None)  # a reference manager's row number
        yield record


def _web_of_science(file: File) -> Iterator[Record]:
    from rispy import WokParser

    for record in _tagged(file, WokParser, r"PT\s", WOS):
        record["keywords plus"] = record.pop("ID", "")
        yield record


def _tagged(file: File, parser: Any, opening: str, columns: dict[str, str]) -> Iterator[Record]:
    # Parts that were joined with `cat` keep their byte-order marks.
    lines = [line.lstrip("\ufeff").replace("\xa0", " ") for line in file.lines() if line.strip()]
    lines = [line[:4] + "-" + line[5:] if _CURLED_TAG.match(line) else line for line in lines]
    with reading(file.name, "a tagged export"):
        mapping = {tag: tag for tag in _TAGS}
        entries = parser(
            mapping=mapping, list_tags=set(_TAGS), delimiter_tags_mapping={}, skip_unknown_tags=True
        ).parse_lines(iter(lines))
    # The parser passes over a record that lacks its first or last line.
    begun = sum(bool(re.match(opening, line)) for line in lines)
    ended = sum(bool(re.fullmatch(r"ER(\s+-)?\s*", line)) for line in lines)
    if not begun == ended == len(entries):
        raise TopicLatticeError(
            f"{file.name}: {begun} records begin and {ended} end (ER); it is cut short, so export it again."
        )
    for entry in entries:
        tags = {
            tag: value if tag in _ONE_A_LINE or isinstance(value, str) else " ".join(value)
            for tag, value in entry.items()
        }
        named = {name: next(filter(None, map(tags.get, of.split())), "") for name, of in columns.items()}
        yield named | tags


def _bibtex(file: File) -> Iterator[Record]:
    from bibtexparser.middlewares.names import split_multiple_persons_names

    for entry in _bibtex_entries(file):
        fields = {field.key.lower(): str(field.value) for field in entry.fields}
        record: Record = {
            name: value if name in ("doi", "url", "file") else _plain(value) for name, value in fields.items()
        }
        for name in {"author", "editor"} & fields.keys():
            people = split_multiple_persons_names(fields[name])
            record[name] = [_plain(person) for person in people if person != "others"]
        yield record | {"id": entry.key}


def _bibtex_entries(file: File) -> Iterator["Entry"]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.library import Library
    from bibtexparser.middlewares import default_parse_stack
    from bibtexparser.model import Block, Entry, ParsingFailedBlock

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # failed blocks are reported below
    with reading(file.name, "BibTeX"):
        library = parse_string(file.text())
    for block in library.blocks:
        if isinstance(block, Entry):
            yield block
            continue
        # A repeated key or field is common in exports, and no reason to lose the entry.
        saved: Block | None = block
        while isinstance(saved, ParsingFailedBlock):
            saved = saved.ignore_error_block
        if saved is None:
            raise TopicLatticeError(
                f"{file.name}, line {(block.start_line or 0) + 1}: this BibTeX entry is malformed; "
                "check its braces and commas."
            )
        if isinstance(saved, Entry):
            with reading(file.name, "BibTeX"):
                alone = Library([*library.strings, Entry(saved.entry_type, saved.key, saved.fields)])
                for step in default_parse_stack():
                    alone = step.transform(alone)
            yield from alone.entries


@cache
def _latex() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


def _plain(value: str) -> str:
    """A field without its LaTeX. Exports leave % and & bare, where LaTeX would drop them or the rest."""
    if "\\" in value:
        with reading(repr(value[:40]), "LaTeX"):
            value = _latex().latex_to_text(re.sub(r"(?<!\\)([%&#])", r"\\\1", value))
    else:
        value = value.replace("{", "").replace("}", "")
    return " ".join(re.sub(r"(?<=[\w.])~(?=\w)", " ", value).split())
