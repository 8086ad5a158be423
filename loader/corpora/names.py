"""Splitting a cell into the names that it lists."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress

from topiclattice.loader.formats.cells import WITH_ID, Cell, as_cell, words

_INITIALS = r"(?:[^\W\d_a-z][a-z]?\.[- ]?)+"
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_ONLY_INITIALS = re.compile(_INITIALS)
_ENDS_IN_INITIALS = re.compile(rf"\S.{{0,80}} (?:{_INITIALS}|[A-Z]{{1,3}}\.?)")
_AND = re.compile(r",? (?:and|AND|&) ")
_ORGANISATION = re.compile(
    r"\b(?:for|of|on|the|Administration|Agency|Association|Commission|Committee|Consortium|Council|Department"
    r"|Foundation|Group|Inc|Institute|Ltd|Ministry|Office|Organi[sz]ation|Society|Team|University)\b"
)
_SCOPUS_ID = re.compile(r" ?\((\d{9,12})\)\s*$")
_ORCID = re.compile(r"\d{4}-\d{4}-\d{4}-\d{3}[\dX]")
_HTML_ENTITY = re.compile(r"&#?\w{2,8};")


def split_names(cell: Cell, separator: str | None = ";") -> list[str]:
    """The items of a list, of a list that was saved as text, or of text with separators."""
    if isinstance(cell, list):
        return cell
    if cell.startswith(("['", '["', "[{", "[]")) and len(cell) < 1_000_000:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return split_names(as_cell(list(ast.literal_eval(cell.replace("' '", "', '")))))
    if separator and "&" in cell:  # the semicolon of `R&amp;D` separates nothing
        guarded = _HTML_ENTITY.sub(lambda entity: entity[0][:-1] + "\0", cell)
        return [name.replace("\0", ";") for name in guarded.split(separator)]
    return cell.split(separator) if separator else [cell]


def split_authors(cells: Sequence[Cell], ids: Sequence[Cell] | None) -> list[list[str]]:
    """Each record's authors, with their identifiers where the file has them."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    # `Ana Silva, Wei Wang` may be one person. It is two where the column has longer lists of that form.
    by_comma = not any(";" in cell for cell in texts) and any(_full_names(cell, 3) for cell in texts)
    authors = []
    for at, cell in enumerate(cells):
        keys = [key.strip() for key in split_names(ids[at], "|" if "|" in ids[at] else ";")] if ids else []
        names = split_names(cell)
        if len(names) == 1 and isinstance(cell, str) and names[0] == cell:
            names = _without_semicolons(" ".join(cell.split()), by_comma, len(list(filter(None, keys))))
        if ")" in cell:
            names = [_SCOPUS_ID.sub(WITH_ID + r"\1", name) for name in names]
        authors.append(_identified(names, keys) if any(keys) else names)
    return authors


def _comma_parts(cell: str) -> list[str]:
    parts: list[str] = []
    for part in filter(None, map(str.strip, cell.split(","))):
        if parts and _SUFFIX.fullmatch(part):
            parts[-1] += ", " + part
        else:
            parts.append(part)
    return parts


def _full_names(cell: str, least: int) -> bool:
    parts = _comma_parts(cell) if "," in cell and not _AND.search(cell.rpartition(",")[0]) else []
    return len(parts) >= least and all(" " in part and not _ONLY_INITIALS.fullmatch(part) for part in parts)


def _without_semicolons(cell: str, by_comma: bool, identifiers: int) -> list[str]:
    if "|" in cell:
        return cell.split("|")
    if identifiers > 1 and len(parts := _comma_parts(cell)) == identifiers:
        return parts
    groups = _AND.split(cell)
    if _ORGANISATION.search(cell) and not any("," in group for group in groups):
        return [cell]
    return [name for group in groups for name in _by_commas(group, by_comma)]


def _by_commas(group: str, by_comma: bool) -> list[str]:
    parts = _comma_parts(group)
    if len(parts) < 2:
        return [group]
    bare = [part.partition(",")[0] for part in parts]
    if len(parts) % 2 == 0 and all(map(_ONLY_INITIALS.fullmatch, bare[1::2])):  # Smith, J., Doe, A.
        return [f"{family}, {given}" for family, given in zip(parts[::2], parts[1::2], strict=True)]
    if all(map(_ENDS_IN_INITIALS.fullmatch, bare)) or _full_names(group, 2 if by_comma else 3):
        return parts  # Smith J., Doe A.
    return [group]


def _identified(names: list[str], keys: list[str]) -> list[str]:
    names = [name for name in names if name.strip()]
    if any(
        _ORCID.fullmatch(key.rpartition("/")[2]) and "/" in key and "orcid.org" not in key for key in keys
    ):
        # Web of Science lists `Name/ORCID` for some authors, in its own order and spelling.
        owners = [(_short(key.rpartition("/")[0]), key.rpartition("/")[2]) for key in keys]
        shorts = [_short(name) for name in names]
        claims = [
            {key for owner, key in owners if owner == short and shorts.count(short) == 1} for short in shorts
        ]
        keys = [claim.pop() if len(claim) == 1 else "" for claim in claims]
    if len(keys) < len(names) or any(keys[len(names) :]):
        return names  # which id is whose is unknown
    return [
        name + WITH_ID + key if re.search(r"\d", key) and WITH_ID not in name else name
        for name, key in zip(names, keys, strict=False)
    ]


def _short(name: str) -> tuple[str, str]:
    family, _, given = name.partition(",")
    return "".join(words(family)), "".join(words(given))[:1]
