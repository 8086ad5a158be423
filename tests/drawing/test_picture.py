import re
import shutil
import struct
import subprocess
from xml.etree import ElementTree

import pytest
from drawing_quality import chained_in, faults, parts_of
from drawing_views import table_view
from pylatexenc.latex2text import LatexNodes2Text

from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.drawing.geometric import geometric_drawing
from topiclattice.drawing.line_diagram import line_diagram
from topiclattice.drawing.picture import PNG_SCALE

LATIN = ["</script>", "R&D", "50%_x", "\"q\" 'r' `s`", "{a}#$^~", "=1--2", r"\input{x}", "Gödel"]
LONG = "start" + "x" * 20_000 + "end"
NAMES = [*LATIN, "中文", "🙂", LONG]
DRAWINGS = [line_diagram, geometric_drawing]
any_fonts = pytest.mark.filterwarnings("ignore:No font on this machine")


def named_view(names):
    letters = "abcdefghijkl"[: len(names)]
    return table_view(" ".join([*letters, "ab", "bc", "ac"]), names, noun="documents")


@pytest.fixture(scope="module", params=DRAWINGS)
def picture(request):
    return request.param(named_view(NAMES))


def elements(picture, name):
    return list(ElementTree.fromstring(picture.svg()).iterfind(f".//{{*}}{name}"))


def size_of(picture):
    root = ElementTree.fromstring(picture.svg())
    return float(root.get("width")), float(root.get("height"))


def saved(picture, path):
    picture.save(path)
    return path.read_bytes()


def test_svg_shows_names_as_typed(picture, tmp_path):
    assert saved(picture, tmp_path / "a.svg").decode() == picture.svg() == picture._repr_svg_()
    assert set(NAMES) - {text.text for text in elements(picture, "text")} == {LONG}
    assert not elements(picture, "script")
    assert not faults(parts_of(picture.svg()), chained_in(named_view(NAMES)))


def test_a_very_long_name_keeps_its_ends_and_is_whole_in_the_tooltip(picture):
    assert re.search("startx+…x+end", "".join(text.text for text in elements(picture, "text")))
    assert sum(LONG in title.text for title in elements(picture, "title")) == 1
    assert max(size_of(picture)) < 1500


@any_fonts
def test_png_has_the_drawings_size(picture, tmp_path):
    content = saved(picture, tmp_path / "a.PNG")
    assert content.startswith(b"\x89PNG")
    assert struct.unpack_from(">II", content, 16) == pytest.approx(
        [PNG_SCALE * length for length in size_of(picture)], abs=1
    )


@any_fonts
def test_pdf_holds_text_in_embedded_fonts(picture, tmp_path):
    content = saved(picture, tmp_path / "a.pdf")
    assert content.startswith(b"%PDF")
    assert b"/FontFile" in content
    assert b"/ToUnicode" in content


def test_tikz_escapes_names_and_warns_of_those_that_pdflatex_cannot_set(picture, tmp_path):
    with pytest.warns(TopicLatticeWarning, match="pdfLaTeX cannot set .*中.* LuaLaTeX"):
        source = saved(picture, tmp_path / "a.tex").decode()
    labels = re.findall(r"^\\node.*?\) \{(.*)\};$", source, re.MULTILINE)
    assert len(labels) == len(elements(picture, "text"))
    read = {LatexNodes2Text().latex_to_text(label) for label in labels}
    assert read >= {"R&D", "50%_x", "=1--2", r"\input{x}", "Gödel", "中文", "🙂"}
    assert r"\textless{}/script\textgreater{}" in labels


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_tikz_compiles(tmp_path):
    for draw in DRAWINGS:
        draw(named_view([*LATIN, LONG])).save(tmp_path / f"{draw.__name__}.tikz")
    body = "".join(rf"\input{{{draw.__name__}.tikz}}\newpage" for draw in DRAWINGS)
    source = rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace").stdout
    assert "Output written on paper.pdf" in log, log


@pytest.mark.parametrize("draw", DRAWINGS)
def test_characters_that_xml_cannot_hold_are_replaced(draw):
    picture = draw(named_view(["nul\0", "half\ud83d", "two\nlines"]))
    assert {text.text for text in elements(picture, "text")} >= {"nul\ufffd", "half\ufffd", "two lines"}


def test_a_character_that_no_font_has_is_warned_of(tmp_path):
    with pytest.warns(TopicLatticeWarning, match="No font on this machine has \u0379"):
        line_diagram(named_view(["a", "b", "\u0379"])).save(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.jpg", r"End its name in \.svg, \.png"),
        ("absent/a.svg", "no folder"),
        ("taken.svg", "Cannot write"),
    ],
)
def test_a_path_that_cannot_be_written_is_refused_with_the_cause(picture, tmp_path, name, message):
    (tmp_path / "taken.svg").mkdir()
    with pytest.raises(TopicLatticeError, match=message):
        picture.save(tmp_path / name)
