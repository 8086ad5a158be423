"""The charts, judged by the marks and texts in their SVG."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from generated import papers
from sklearn.metrics.pairwise import cosine_similarity

from topiclattice.analysis import sweeps
from topiclattice.analysis.context import Context
from topiclattice.analysis.errors import TopicLatticeError
from topiclattice.drawing import charts, topic_space, vega

NAMES = ["</script>", "R&D", "50%_x", "中文", "datum.x 'q' \"r\" `s` {t}", "=1+1"]
# Topics 0, 2 and 4 share terms, and so do 1, 3 and 5.
COMPONENTS = np.array(
    [
        [5, 3, 1, 0, 0, 0],
        [0, 0, 0, 5, 2, 0],
        [3, 5, 0, 0, 0, 0],
        [0, 0, 0, 2, 5, 1],
        [0, 2, 5, 0, 0, 0],
        [0, 0, 0, 0, 2, 5],
    ],
    np.float32,
)
WEIGHTS = np.random.default_rng(0).dirichlet(np.full(6, 0.4), 200).astype(np.float32)
CHARTS = {
    "heatmap": lambda names: charts.similarity_heatmap(COMPONENTS, names),
    "map": lambda names: charts.topic_map(COMPONENTS, names, range(1, 7)),
    "years": lambda names: charts.topics_by_year(range(2000, 2006), np.eye(6), names, names[0], [3] * 6),
    "lineage": lambda names: charts.lineage_plot(names[:2], [[0, 1, 2], [3, 4, 5]], names, names[0]),
    "sweep": lambda names: charts.sweep_plot(
        sweeps.threshold_sweep(WEIGHTS, [0.2, 0.3], {name: np.arange(50) for name in names})
    ),
}


def marks(picture, *classes):
    """The elements of the groups that have all these classes."""
    groups = ElementTree.fromstring(picture.svg()).iterfind(".//{*}g[@class]")
    return [mark for group in groups if set(classes) <= set(group.get("class").split()) for mark in group]


def texts(picture, *classes):
    return ["".join(mark.itertext()) for mark in marks(picture, "mark-text", *classes)]


def described(picture, kind):
    return [mark.get("aria-label") for mark in marks(picture, kind, "role-mark") if mark.get("aria-label")]


def place(mark):
    return np.array(re.match(r"translate\((.*?),(.*?)\)", mark.get("transform")).groups(), float)


def test_the_heatmap_has_every_cosine_and_keeps_similar_topics_together():
    picture, cosines = charts.similarity_heatmap(COMPONENTS, "abcdef"), cosine_similarity(COMPONENTS)
    cells = [re.fullmatch(r"(.) · (.): (.*)", text).groups() for text in described(picture, "mark-rect")]
    assert len(cells) == 30
    for a, b, value in cells:
        assert float(value) == pytest.approx(cosines["abcdef".index(a), "abcdef".index(b)], abs=0.006)
    order = texts(picture, "role-axis-label")[:6]
    assert set(order[:3]) in (set("ace"), set("bdf"))


def test_a_larger_value_is_never_lighter():
    cells = marks(charts.similarity_heatmap(COMPONENTS, "abcdef"), "mark-rect", "role-mark")
    cells.sort(key=lambda cell: float(cell.get("aria-label").split(": ")[1]))
    shades = [vega.SHADES.index(cell.get("fill")) for cell in cells]
    assert shades == sorted(shades) and shades[0] < shades[-1]


def test_the_map_sizes_topics_and_joins_each_to_its_nearest():
    picture = charts.topic_map(COMPONENTS, "abcdef", [400, 100, 100, 100, 100, 100])
    circles = marks(picture, "topics_marks")
    radii = [float(re.match(r"M([\d.]+)", circle.get("d"))[1]) for circle in circles]
    assert radii[0] == pytest.approx(2 * radii[1]) and circles[0].get("aria-label") == "a: 400"
    at = {tuple(place(circle)): name for circle, name in zip(circles, "abcdef", strict=True)}
    joined = {
        at[tuple(place(line))] + at[tuple(place(line) + np.array([line.get("x2"), line.get("y2")], float))]
        for line in marks(picture, "mark-rule", "role-mark")
    }
    assert joined == {"ac", "ae", "bd", "df"}


@pytest.mark.parametrize("count", [1, 2, 3, 22, 120])
def test_no_two_topics_share_room_on_the_map(count):
    components = np.random.default_rng(count).dirichlet(np.full(60, 0.1), count)
    points = topic_space.places(topic_space.similarities(components), 120, 100)
    assert len(points) == count
    assert all(abs(a[0] - b[0]) >= 120 or abs(a[1] - b[1]) >= 100 for a, b in combinations(points, 2))


def test_planted_groups_lie_together_on_the_map():
    random, groups = np.random.default_rng(0), np.arange(24) % 4
    components = random.random((24, 80)) * (0.05 + (np.arange(80) % 4 == groups[:, None]))
    points = topic_space.places(topic_space.similarities(components), 100, 100)
    centres = np.array([points[groups == group].mean(axis=0) for group in range(4)])
    assert np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1).tolist() == groups.tolist()


def test_years_put_early_topics_on_top_and_leave_gaps_white():
    shares = [[0, 0.25, 0.75], [0, 1, 0]]
    picture = charts.topics_by_year([2001, 2004], shares, ["unused", "late", "early"], documents=[4, 1200])
    assert described(picture, "mark-rect") == [
        *("2001: 4", "2004: 1,200"),
        *("early · 2001: 75%", "early · 2004: 0%", "late · 2001: 25%", "late · 2004: 100%"),
    ]
    assert "2002" in texts(picture) and "unused" not in texts(picture)


def test_a_long_history_is_shown_in_steps():
    picture = charts.topics_by_year([1790, 1791, 2020], [[1, 0], [0, 1], [0, 1]], "ab", documents=[3, 1, 1])
    assert "Means of 5 years" in texts(picture)
    assert {"1790: 4", "a · 1790: 50%", "b · 2020: 100%"} <= set(described(picture, "mark-rect"))


def test_the_threshold_sweep_has_a_line_and_one_legend_entry_for_each_subject():
    picture = charts.sweep_plot(sweeps.threshold_sweep(WEIGHTS, [0.1, 0.2, 0.4], {"some": np.arange(30)}))
    assert texts(picture, "role-legend-label") == ["(corpus)", "some"]
    assert len(marks(picture, "mark-line")) == 2 * 2
    assert len(marks(picture, "mark-symbol", "role-mark")) == 2 * 2 * 3


def test_the_core_sweep_gives_each_subject_its_own_panels():
    tables = {name: WEIGHTS[:count] >= 0.2 for name, count in (("many", 200), ("few", 40))}
    frames = {name: sweeps.core_sweep(Context(table, NAMES), qs=[1, 8]) for name, table in tables.items()}
    picture = charts.sweep_plot(pd.concat(frames, names=["subject"]).reset_index(0))
    assert texts(picture, "role-title-text") == ["many", "few"]
    assert [line.get("d").count("L") for line in marks(picture, "mark-line")] == [1] * (2 * 3 * 3)


def test_a_lattice_past_its_limit_has_no_point_in_a_sweep():
    frame = pd.DataFrame({"top": [5, 10, 15], "concepts": pd.array([10, 9000, None], "Int64")})
    picture = charts.sweep_plot(frame)
    assert len(marks(picture, "mark-symbol", "role-mark")) == 2
    assert "Concepts (log scale)" in texts(picture)


def test_the_entity_sweep_prints_its_counts():
    table = sweeps.entity_table({"some": Context(WEIGHTS >= 0.2, NAMES)})
    counts = table.loc[0, ["concepts", "core_concepts", "view_concepts"]]
    assert texts(charts.sweep_plot(table), "role-mark") == [str(count) for count in counts]


def test_the_coherence_sweep_shows_each_topic_and_the_mean():
    points = described(charts.sweep_plot({2: [0.1, 0.3], 3: [0.2, 0.4, 0.9]}), "mark-symbol")
    assert [float(text.rsplit(": ", 1)[1]) for text in points] == [0.1, 0.3, 0.2, 0.4, 0.9, 0.2, 0.5]


def test_lineage_marks_first_fits_and_counts_joined_topics():
    picture = charts.lineage_plot(["2001", "2002", "2003"], [[1, 2], [0, 1, 1], [1]], ["new", "kept", "lost"])
    assert texts(picture, "role-axis-label") == ["2001", "2002", "2003", "kept", "lost", "new"]
    dots = marks(picture, "mark-symbol", "role-mark")
    first = [True, False, False, True, True]
    assert [dot.get("fill") == vega.VERMILION for dot in dots] == first
    [count] = marks(picture, "mark-text", "role-mark")
    assert count.text == "2" and place(count) == pytest.approx(place(dots[1]), abs=5)


@pytest.mark.parametrize("chart", CHARTS)
def test_names_show_as_typed(chart):
    names = [*NAMES[:4], "'q' `s` {\"t\"}", NAMES[5]] if chart == "map" else NAMES  # it breaks long ones
    assert set(names) <= set(texts(CHARTS[chart](names)))


@pytest.mark.parametrize("chart", CHARTS)
def test_a_huge_name_or_a_control_character_does_not_break_a_chart(chart):
    picture = CHARTS[chart](["long " * 4000, "bell\a\nline", "😀", *"abc"])
    assert float(ElementTree.fromstring(picture.svg()).get("width")) < 1300
    assert "😀" in texts(picture)


@pytest.mark.parametrize("chart", CHARTS)
def test_each_chart_saves_in_four_formats(chart, tmp_path):
    picture = CHARTS[chart](["R&D", "50%_x", *"abcd"])
    starts = {"svg": b"<svg", "png": b"\x89PNG", "pdf": b"%PDF", "tex": b"% Needs"}
    for extension, start in starts.items():
        picture.save(path := tmp_path / f"chart.{extension}")
        assert path.read_bytes().startswith(start)
    tikz = (tmp_path / "chart.tex").read_text()
    assert re.search(r"R\{?\\&\}?D", tikz) and re.search(r"50\{?\\%\}?\{?\\_\}?x", tikz)
    assert tikz.count("\\path") >= 6
    assert picture._repr_svg_() == (tmp_path / "chart.svg").read_text()


@pytest.mark.parametrize(
    ("draw", "advice"),
    [
        (lambda: charts.similarity_heatmap(np.eye(301), ["t"] * 301), "Lower --topics"),
        (lambda: charts.topic_map(np.zeros((2, 0)), "ab", [1, 1]), "no term weights"),
        (lambda: charts.topics_by_year([], np.zeros((0, 2)), "ab"), "--date"),
        (lambda: charts.lineage_plot([], [], "ab"), "--per year"),
        (lambda: charts.sweep_plot(pd.DataFrame({"other": [1]})), "no sweep"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_advice(draw, advice):
    with pytest.raises(TopicLatticeError, match=advice):
        draw()


def test_the_library_for_browsers_is_bundled_once_and_needs_no_cache(monkeypatch, tmp_path):
    bundles = iter(["first", "second"])
    monkeypatch.setattr(vega.converter(), "javascript_bundle", lambda: next(bundles))
    monkeypatch.setattr(vega, "user_cache_path", lambda name: tmp_path / name)
    assert [vega.library(), vega.library()] == ["first", "first"]
    [kept] = (tmp_path / "topiclattice").iterdir()
    monkeypatch.setattr(vega, "user_cache_path", lambda name: kept / name)  # no folder can be made there
    assert vega.library() == "second"


def test_the_commands_draw_every_chart(db, command, tmp_path):
    db.run(papers(240, years=(2001, 2002)), "papers", topics=6, per="year")
    for expected, *arguments in [
        ("Cosine", "topics", "--heatmap"),
        (charts.MAP_KEY, "topics", "--map"),
        ("Author Crown", "shares", "author crown", "--draw"),
        ("Fitted again", "lineage", "--draw"),
        ("Density", "sweep", "--table", "threshold", "--draw"),
        ("Topics in the core", "sweep", "--table", "core", "--draw"),
        ("Shared terms", "sweep", "--table", "terms", "--draw"),
        ("Venue A", "sweep", "--table", "entities", "--draw"),
        ("Coherence", "sweep", "--table", "topics", "--values", "3,6", "--draw"),
    ]:
        assert command(*arguments, "chart.svg").code == 0
        assert expected in (tmp_path / "chart.svg").read_text()
