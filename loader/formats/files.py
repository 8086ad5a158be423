"""The one place that opens input files, unpacks them and turns their bytes into text."""

import codecs
import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path, PurePath
from typing import IO

import webencodings
from xopen import xopen

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning

MAX_UNPACKED = 4_000_000_000  # bytes of one file
MAX_FIELD = 50_000_000  # characters of one cell or text
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_CHUNK = 1 << 18


@contextmanager
def reading(name: str, form: str) -> Iterator[None]:
    """Around a call to a library's parser, each of which has its own many errors for a damaged file."""
    try:
        yield
    except (TopicLatticeError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())[:200]
        raise TopicLatticeError(f"{name} cannot be read as {form} ({cause}); check the file.") from error


def warn(note: str) -> None:
    warnings.warn(note, TopicLatticeWarning, stacklevel=2)


def shown(value: str) -> str:
    """A user's value, short and on one line, for a message."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


def listed(values: list[str], most: int = 12) -> str:
    return ", ".join(map(shown, values[:most])) + (", ..." if len(values) > most else "")


def check_unpacked(name: str, size: int) -> None:
    if size > MAX_UNPACKED:
        raise TopicLatticeError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED:,} bytes; split it into several files."
        )


def check_field(name: str, size: int) -> None:
    if size > MAX_FIELD:
        raise TopicLatticeError(
            f"{name} has a field or line over the limit of {MAX_FIELD:,} characters; split that text."
        )


def suffix_of(path: str | Path) -> str:
    """The extension that names the format: `.csv` for `papers.CSV.gz`."""
    lower = PurePath(str(path).lower())
    return lower.with_suffix("").suffix if lower.suffix in COMPRESSED else lower.suffix


def _encoding(name: str) -> webencodings.Encoding:
    try:
        " ".encode(name)  # unlike `lookup`, refuses codecs that are not for text
    except (LookupError, ValueError):
        raise TopicLatticeError(
            f"Unknown encoding {name!r}; give --encoding a name such as cp1252 or utf-16-le."
        ) from None
    return webencodings.Encoding(name, codecs.lookup(name))


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip archive. Each method reads it afresh, unpacked."""

    name: str
    open: Callable[[], IO[bytes]]
    size: int  # bytes, before unpacking
    encoding: str | None = None
    inner: str | None = None  # its path below the folder or archive that the user named

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @cached_property
    def magic(self) -> bytes:
        return next(self._unpacked(), b"")[:8]

    @property
    def is_parquet(self) -> bool:
        return self.magic.startswith(b"PAR1")

    @property
    def is_workbook(self) -> bool:
        return self.magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    @property
    def is_text(self) -> bool:
        return not (self.is_parquet or self.is_workbook)

    @cached_property
    def head(self) -> str:
        """The start of the text, by which a format is recognised."""
        head = next(filter(None, self._decoded()), "").lstrip()
        if "\0" in head[:4]:  # UTF-16 without its mark passes for UTF-8
            raise self._not_text()
        return head

    def binary(self) -> io.BytesIO:
        content = io.BytesIO()
        content.writelines(self._chunks())
        if self.magic.startswith(b"PK"):  # workbooks and .npz files are zip archives
            with reading(self.name, "an archive"), zipfile.ZipFile(content) as archive:
                check_unpacked(self.name, sum(member.file_size for member in archive.infolist()))
        content.seek(0)
        return content

    def text(self) -> str:
        return "".join(self._decoded())

    def lines(self) -> Iterator[str]:
        """Lines with their ends. Unlike `splitlines`, only CR and LF end one."""
        rest = ""
        for text in self._decoded():
            if "\n" not in text:
                rest += text
                check_field(self.name, len(rest))
                continue
            *whole, rest = (rest + text).split("\n")
            yield from [line + "\n" for line in whole]
        if rest:
            yield rest

    def _decoded(self) -> Iterator[str]:
        """Text in the encoding that a byte-order mark or the user names, and otherwise in UTF-8."""
        encoding = _encoding(self.encoding or "utf-8")
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        try:
            yield from map(newlines.decode, webencodings.iter_decode(self._chunks(), encoding, "strict")[0])
        except UnicodeError:
            raise self._not_text() from None
        yield newlines.decode("", final=True)

    def _not_text(self) -> TopicLatticeError:
        return TopicLatticeError(
            f"{self.name} is not {self.encoding or 'UTF-8'} text; name its encoding with --encoding "
            "(Western Windows programs write cp1252 or utf-16-le)."
        )

    def _chunks(self) -> Iterator[bytes]:
        check_unpacked(self.name, self.size)
        # A file that unpacks to far more than usual is measured before it fills the memory.
        size, ahead = 0, min(MAX_UNPACKED // 4, 20 * self.size)
        for chunk in self._unpacked():
            if size <= ahead < size + len(chunk):
                for total in accumulate(map(len, self._unpacked())):
                    check_unpacked(self.name, total)
            size += len(chunk)
            yield chunk

    def _unpacked(self) -> Iterator[bytes]:
        with reading(self.name, "a file"), self.open() as raw, xopen(raw, "rb", threads=0) as stream:
            yield from iter(partial(stream.read, _CHUNK), b"")


def files_at(path: str | Path, encoding: str | None = None) -> list[File]:
    """The file at `path`, or those in that folder or zip archive but for hidden ones."""
    path = Path(path).expanduser()
    openers: dict[str, tuple[Callable[[], IO[bytes]], int]]
    with reading(str(path), "a file"):
        if not path.exists():
            raise TopicLatticeError(f"{path} does not exist; check the path.")
        if path.is_dir():
            openers = {
                found.relative_to(path).as_posix(): (partial(io.FileIO, found), found.stat().st_size)
                for found in path.rglob("*")
                if found.is_file()
            }
        elif path.suffix.lower() == ".zip":
            archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
            members = [member for member in archive.infolist() if not member.is_dir()]
            check_unpacked(str(path), sum(member.file_size for member in members))
            openers = {
                member.filename: (partial(archive.open, member), member.file_size) for member in members
            }
        elif path.is_file():
            return [File(str(path), partial(io.FileIO, path), path.stat().st_size, encoding)]
        else:
            raise TopicLatticeError(f"{path} is a pipe or device; save its content to a file first.")
    files = [
        File(f"{path}/{inner}", *openers[inner], encoding, inner)
        for inner in sorted(openers)
        if not any(part.startswith((".", "~$", "__MACOSX")) for part in inner.split("/"))
    ]
    if not files:
        raise TopicLatticeError(f"{path} holds no files; check the path.")
    return files


def file_at(path: str | Path, encoding: str | None = None) -> File:
    first, *others = files_at(path, encoding)
    if others:
        raise TopicLatticeError(f"{path} holds {len(others) + 1} files; name one of them.")
    return first
