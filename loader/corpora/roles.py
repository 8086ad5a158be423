"""Which column is the text, the title, the date, the id, or an entity."""

from dataclasses import dataclass
from pathlib import Path

from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.loader.formats.cells import column_key
from topiclattice.loader.formats.files import listed
from topiclattice.loader.formats.records import Column, Records

Columns = list[tuple[str, Column]]

# Usual column keys, the best first. Names joined by | are all taken, and fill each other's gaps.
_USUAL = {
    "text": "abstract|abstractnote|text|fulltext|content|body abstracts texts contents summary description "
    "paragraph speech transcript message comment review tweet post sentence document",
    "title": "title documenttitle articletitle papertitle primarytitle headline",
    "date": "year|publicationyear|pubyear|date|publicationdate|pubdate|published|publishedat|issued"
    "|coverdate datepublished createdat created timestamp datetime",
    "id": "id eid utuniquewosid key docid documentid paperid articleid pmid identifier",
    "doi": "doi",
    "author": "authorfullnames|authors|author|authornames|authorname|authorshipsauthordisplayname "
    "creators creator",
    "author ids": "authorsid authorids authorid authorshipsauthorid orcids orcid",
    "venue": "venue|journal|journaltitle|journalname|sourcetitle|publicationtitle|booktitle|containertitle "
    "primarylocationsourcedisplayname venues journals conference",
}
_KEYS = {role: keys.replace("|", " ").split() for role, keys in _USUAL.items()}


@dataclass(frozen=True)
class ReadOptions:
    """Column names, in place of the usual ones. Several `text` columns are joined."""

    text: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    date: str | None = None
    id: str | None = None
    title: str | None = None
    aliases: Path | None = None
    encoding: str | None = None

    def named(self) -> dict[str, list[str]]:
        """The columns that the user named, by option."""
        given = {
            "text": self.text,
            "entity": self.entities,
            "date": self.date,
            "id": self.id,
            "title": self.title,
        }
        return {
            option: list(dict.fromkeys([names] if isinstance(names, str) else names or ()))
            for option, names in given.items()
        }

    def wanted(self) -> set[str]:
        """The keys of all columns that may get a role."""
        named = {column_key(name) for names in self.named().values() for name in names}
        return named.union(*_KEYS.values())


@dataclass(frozen=True)
class Roles:
    """A role's value is the first filled one among its columns."""

    texts: list[Columns]
    title: Columns
    date: Columns
    id: Columns
    doi: Columns
    entities: list[tuple[str, Columns]]  # by kind
    author_ids: Columns
    absent: list[tuple[str, str]]  # options and the columns they name that this file lacks

    def describe(self) -> str:
        roles = [("text", columns) for columns in self.texts]
        roles += [("title", self.title), ("date", self.date), ("id", self.id), ("DOI", self.doi)]
        roles += [*self.entities, ("author ids", self.author_ids)]
        return ", ".join(
            f"{role} = {' or '.join(n for n, _ in columns)}" for role, columns in roles if columns
        )


def missing_column(option: str, name: str, records: Records) -> TopicLatticeError:
    return TopicLatticeError(
        f"{records.name} has no column {name!r}; give --{option} one of {listed(records.names, 30)}."
    )


def missing_text(records: Records) -> TopicLatticeError:
    if records.names[:1] == ["0"] or {"theta", "phi"} <= set(records.names):
        return TopicLatticeError(
            f"{records.name} has no text column; add a header, or read a topic model with `load model`."
        )
    return TopicLatticeError(
        f"{records.name} has no text column of a usual name; give --text one of {listed(records.names, 30)}."
    )


def assign_roles(records: Records, options: ReadOptions) -> Roles:
    named = options.named()
    claimed = {column_key(name) for option in ("text", "title") for name in named[option]}
    absent = []

    def having(key: str) -> Columns:
        return [column for column in records.columns if column_key(column[0]) == key]

    def usual(role: str) -> Columns:
        for keys in _USUAL[role].split():
            free = [key for key in keys.split("|") if role != "text" or key not in claimed]
            if found := [column for key in free for column in having(key)]:
                return found
        return []

    def chosen(option: str, name: str) -> Columns:
        key = column_key(name)
        found = [column for column in records.columns if column[0] == name] or having(key)
        # `--entity author` also means Scopus's Authors and Zotero's Author.
        found = found or next(
            (usual(role) for role in _KEYS if key in (role, _KEYS[role][0], role + "s")), []
        )
        if not found:
            absent.append((option, name))
        return found

    def single(role: str) -> Columns:
        return chosen(role, named[role][0]) if named[role] else usual(role)

    def kind(name: str) -> str:
        return next((role for role in ("author", "venue") if column_key(name) in _KEYS[role]), name.strip())

    title = single("title")
    texts = [chosen("text", name) for name in named["text"]] or [usual("text")]
    # The title is fitted on in any case, and must not count twice.
    texts = [columns for columns in texts if columns and not (title and columns[0] is title[0])]
    entities = [(kind(name), chosen("entity", name)) for name in named["entity"]]
    entities = entities or [(role, usual(role)) for role in ("author", "venue")]
    entities = [(name, columns) for name, columns in entities if columns]
    author_ids = usual("author ids") if any(name == "author" for name, _ in entities) else []
    return Roles(texts, title, single("date"), single("id"), usual("doi"), entities, author_ids, absent)
