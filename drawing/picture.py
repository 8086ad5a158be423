"""A finished drawing or chart, which saves itself in any of four formats."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from types import ModuleType

from topiclattice.analysis.errors import TopicLatticeError

PNG_SCALE = 2.5  # 300 dots an inch where a label is 7.5 points high


@cache
def converter() -> ModuleType:
    """vl-convert, which renders charts and converts SVG, with our fonts beside the system's."""
    import vl_convert

    from topiclattice.drawing.fonts import font_folders

    for folder in font_folders()[1:]:  # it brings Liberation Sans, the twin of the first
        vl_convert.register_font_directory(str(folder))
    return vl_convert


def _tikz(svg: str) -> bytes:
    from topiclattice.drawing.tikz import svg_to_tikz

    return svg_to_tikz(svg).encode()


FORMATS: dict[str, Callable[[str], bytes]] = {
    ".svg": str.encode,
    ".png": lambda svg: converter().svg_to_png(svg, scale=PNG_SCALE),
    ".pdf": lambda svg: converter().svg_to_pdf(svg),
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
