"""A finished drawing or chart, which saves itself in any of four formats."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from types import ModuleType
from xml.etree import ElementTree

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.drawing.fonts import without_font

PNG_SCALE = 2.5  # 300 dots an inch where a label is 7.5 points high


def converter() -> ModuleType:
    """vl-convert, which renders charts and converts SVG. Only those who convert wait for its import."""
    import vl_convert

    return vl_convert


def _shown_text(svg: str) -> str:
    labels = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return "".join(piece for label in labels for piece in label.itertext())


def _warn_of(characters: list[str], message: str) -> None:
    if characters:
        some = " ".join(characters[:8]) + " …" * (len(characters) > 8)
        warnings.warn(message.format(some), TopicLatticeWarning, stacklevel=2)


def _checked_for_fonts(svg: str) -> str:
    _warn_of(
        without_font(_shown_text(svg)),
        "No font on this machine has {}, so the file shows boxes there. "
        "Install one that does, such as Noto, or save as .svg.",
    )
    return svg


def _tikz(svg: str) -> bytes:
    from topiclattice.drawing.tikz import beyond_pdflatex, svg_to_tikz

    _warn_of(
        beyond_pdflatex(_shown_text(svg)),
        "pdfLaTeX cannot set {}. Use LuaLaTeX or XeLaTeX, with a \\setsansfont that has them.",
    )
    return svg_to_tikz(svg).encode()


FORMATS: dict[str, Callable[[str], bytes]] = {
    ".svg": str.encode,
    ".png": lambda svg: converter().svg_to_png(_checked_for_fonts(svg), scale=PNG_SCALE),
    ".pdf": lambda svg: converter().svg_to_pdf(_checked_for_fonts(svg)),
    ".tex": _tikz,
    ".tikz": _tikz,
}


def check_path(path: str | PathLike[str]) -> Path:
    """Refuses a path that no picture could be saved at, so that a command can do so before its work."""
    path = Path(path)
    if path.suffix.lower() not in FORMATS:
        raise TopicLatticeError(f"Cannot tell the format of {path}. End its name in {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise TopicLatticeError(f"Cannot write {path}: there is no folder {path.parent}. Make it first.")
    return path


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise TopicLatticeError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error


@dataclass(frozen=True)
class Picture:
    """Shows itself in Jupyter."""

    markup: str = field(repr=False)

    def svg(self) -> str:
        return self.markup

    def _repr_svg_(self) -> str:
        return self.markup

    def save(self, path: str | PathLike[str]) -> None:
        """Writes SVG, PNG, PDF or TikZ (.tex, .tikz), by the path's extension."""
        path = check_path(path)
        write_file(path, FORMATS[path.suffix.lower()](self.markup))
