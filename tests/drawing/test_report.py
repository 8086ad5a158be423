"""The report in headless Chromium, against the Neo4j that it was written from."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from generated import papers
from playwright.sync_api import expect

from topiclattice import Context
from topiclattice.analysis.errors import TopicLatticeError, TopicLatticeWarning
from topiclattice.drawing import report

TOPICS = ["</script>", "R&D", "50%_x", "中文", "=\"q\" 'r' `s` {t} \\ $u 😀", "<img src=x>"]
CORPUS = '</title>"R&D" $x'
AUTHOR = '</script> "R&D" 50%_x 中文 `{$a}` \\u0022'  # writes on a contranominal triple
TITLE = "<b>R&D</b> </script> 50%_x 中文"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def model(module_db):
    table = papers().astype({"year": "Int64"})
    table["authors"] = table["authors"].str.replace("Author Triple", AUTHOR)
    table.loc[1, ["title", "year"]] = [TITLE, 2011]
    table.loc[[5, 8], "year"] = pd.NA
    model = module_db.run(table, CORPUS, topics=6)
    for index, name in enumerate(TOPICS):
        model.rename(index, name)
    model.analyze(threshold=0.15, periods="2001-2002,2003-2005,2006-2011", resamples=20)
    model.topics(refits=2, store=True)
    return model


@pytest.fixture(scope="module")
def main_report(model, tmp_path_factory):
    return model.report(tmp_path_factory.mktemp("report"))


@pytest.fixture
def visit(chromium):
    """Opens a report. Any console message, uncaught error or request beyond the file fails the test."""
    faults, pages = [], []

    def visit(path, address="", **options):
        pages.append(page := chromium.new_page(**options))
        own = (path.as_uri(), "blob:", "data:")
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(f"{path.as_uri()}#/{address}")
        page.wait_for_selector("h1")
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def page(visit, main_report):
    return visit(main_report, "topics")


def find(page, name):
    page.locator(".search input").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(name)
    return page


def tab(page, name, within="main"):
    page.locator(within).get_by_role("tab", name=re.compile(f"^{name}")).click()


def drawing(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page.locator(".frame svg").first


def chart(page, title):
    card = page.locator(".card", has=page.get_by_role("heading", name=title))
    card.scroll_into_view_if_needed()
    card.locator("svg").wait_for()
    return card


def listed_and_cypher(page):
    """All that the side panel lists, and the statement that it offers for that."""
    return page.locator(".detail").evaluate("""async (detail) => {
        const list = detail.querySelector(".objects");
        while (list.children.length < list.dataset.count) {
            await new Promise(setTimeout);
            const more = detail.querySelector(".body > .more:not([hidden])");
            if (more?.textContent.includes(`(${list.children.length} of`)) more.click();
        }
        const items = [...list.children].map((item) => item.dataset.id ?? item.firstChild.textContent);
        detail.querySelector("[role=tab]:last-child").click();
        return [items, detail.querySelector(".cypher").textContent];
    }""")


def cells(page):
    return page.locator(".findings tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


def test_search_ignores_case_accents_and_word_order(page):
    box, options = page.get_by_role("combobox"), page.get_by_role("option").locator("span")
    for query, names in [
        ("orsted AUTHOR", ["Áuthor Ørsted"]),
        ("venue", ["Venue A", "Venue B"]),
        ("50%_", [AUTHOR, "50%_x"]),
        (".*", []),
        ("rare", []),
    ]:
        box.fill(query)
        expect(options).to_have_text(names)
    expect(page.locator(".popup")).to_contain_text("--min-documents")
    box.fill("telescope")
    options.click()
    expect(page.locator(".terms")).to_contain_text("galaxy")


def test_topics_show_their_terms_and_examples_that_have_them(page, model):
    cards = page.locator(".topics .card")
    expect(cards.locator("h2")).to_have_text(TOPICS)
    for topic, card in zip(model.topics(), cards.all(), strict=True):
        terms, titles = (card.locator(part).all_text_contents() for part in (".terms li", ".title"))
        assert terms == topic["terms"][: len(terms)] and len(terms) == 10
        assert len(titles) == 3 and all(title.split()[0] in terms for title in titles)


def test_a_click_on_a_concept_highlights_it_and_lists_its_documents(page, model):
    view = model.view("Author Crown").to_dict()
    at, concept = next((at, c) for at, c in enumerate(view["concepts"]) if len(c["intent"]) == 2)
    expect(find(page, "Author Crown").locator(".explanation li")).to_have_count(len(view["explanation"]))
    drawing(page).locator(f'[data-concept="{at}"]').click()
    expect(page.locator('.concept[data-state="chosen"]')).to_have_attribute("data-concept", str(at))
    expect(page.locator('.concept[data-state="lit"]')).to_have_count(3)  # its two topics and the top
    expect(page.locator(".detail h2 .tag")).to_have_text(concept["intent"])
    expect(page.locator(".objects li")).to_have_count(concept["size"])
    page.reload()  # the address holds the selection
    expect(page.locator(".objects li")).to_have_count(concept["size"])
    page.get_by_text("Wider").click()
    page.locator(".related button:visible").first.click()
    expect(page.locator(".detail h2 .tag")).to_have_count(1)


def test_a_crown_is_highlighted_in_both_drawings(page):
    tab(find(page, "Author Crown"), "Motifs")
    page.get_by_role("cell", name="crown").click()
    expect(page.locator(".detail .kicker")).to_have_text("Crown motif")
    expect(page.locator('.concept[data-state="chosen"]')).to_have_count(1 + 4 + 4)
    tab(page, "Geometry")
    expect(page.locator('.topic[data-state="chosen"]')).to_have_count(4)


@pytest.mark.parametrize(
    ("subject", "tables"),
    [
        (AUTHOR, ["Concepts", "Motifs", "Periods", "By year"]),
        ("Author Chain", ["Motifs", "Rules", "Implications"]),
        ("corpus", ["Concepts", "Motifs", "Surprises"]),
        ("terms", ["Concepts", "Motifs"]),
    ],
    ids=["odd name", "chain", "corpus", "terms"],
)
def test_the_cypher_gives_what_the_page_lists(visit, main_report, module_db, subject, tables):
    whole = subject in ("corpus", "terms")
    page = visit(main_report, subject) if whole else find(visit(main_report, "topics"), subject)
    for table in tables:
        tab(page, table, ".findings")
        buttons = page.locator(".findings [data-select]").all()
        assert buttons
        for button in [buttons[at] for at in sorted({0, len(buttons) // 2, len(buttons) - 1})]:
            button.dispatch_event("click")
            items, cypher = listed_and_cypher(page)
            rows = module_db.cypher(cypher)
            if subject == "terms":
                assert sorted(items) == [row["term"] for row in rows] != []
            else:
                assert items == [row["id"] for row in rows] != []


def test_each_concept_lists_as_many_documents_as_its_size(visit, main_report, model):
    page = visit(main_report, "corpus")
    counts = []
    for button in page.locator(".findings .select").all():
        button.dispatch_event("click")
        counts.append(int(page.locator(".objects").get_attribute("data-count")))
    assert counts == [concept["size"] for concept in model.view().to_dict()["concepts"] if concept["size"]]


def test_a_topic_lists_its_documents_and_how_often_it_recurs(visit, main_report, model, module_db):
    page = visit(main_report, "topic/4")
    items, cypher = listed_and_cypher(page)
    assert items == [row["id"] for row in module_db.cypher(cypher)]
    assert len(items) == model.topics()[4]["documents"] > 50  # more than one page
    expect(page.locator(".facts div", has_text="Recurs in refits")).to_contain_text("100%")


def test_names_show_as_typed(visit, main_report):
    page = visit(main_report)
    assert page.title() == f"{CORPUS} · nmf"
    expect(page.locator("h1")).to_have_text(CORPUS)
    assert set(TOPICS[:4]) <= set(drawing(page).locator("text").all_text_contents())
    for title in ("Topic similarity", "Topics by year"):
        assert set(TOPICS) <= set(chart(page, title).locator("text").all_text_contents())
    tab(find(page, AUTHOR), "By year")
    page.get_by_role("button", name="2011: 1 of 1").first.click()
    expect(page.locator(".objects .title")).to_have_text(TITLE)
    expect(page.locator("main img, main script, .objects b")).to_have_count(0)


def test_the_overview_leads_to_topics_and_their_terms(visit, main_report):
    page = visit(main_report)
    chart(page, "Topic map").locator(".topics_marks path").nth(1).click()
    expect(page.locator("h1")).to_have_text("R&D")
    page.go_back()
    page.locator(".topic[data-concept]", has_text="R&D").click()
    expect(page.locator(".detail h2")).to_have_text("R&D")
    expect(page.locator(".objects li")).to_have_count(10)


def test_the_keyboard_is_enough(page):
    press, kicker = page.keyboard.press, page.locator(".detail .kicker")
    page.keyboard.type("/author c")
    press("ArrowDown")
    wanted = page.get_by_role("option").nth(1).locator("span").text_content()
    press("Enter")
    expect(page.locator("h1")).to_have_text(wanted)
    drawing(page)
    for key in ("Tab", "Tab", "ArrowDown", "ArrowDown", "Enter"):  # tabs, drawing, top, below it
        press(key)
    expect(kicker).to_have_text("Concept")
    expect(page.locator(".concept:focus")).to_have_attribute("data-state", "chosen")
    expect(page.locator(".detail h2 .tag").first).to_be_visible()
    press("Escape")
    expect(page.locator(".detail h2")).to_have_text("In words")
    for key in (*["Tab"] * 6, "ArrowRight", "Tab", "ArrowDown", "Enter"):  # past four tools and the words
        press(key)
    expect(kicker).to_contain_text("motif")
    expect(page.locator(".findings .select").nth(1)).to_have_attribute("aria-pressed", "true")


def test_pan_and_zoom(page):
    svg = drawing(find(page, "Author Crown"))
    fitted, frame = svg.bounding_box(), page.locator(".frame").bounding_box()
    page.get_by_role("button", name="Zoom in").click()
    zoomed = svg.bounding_box()
    assert zoomed["width"] == pytest.approx(1.4 * fitted["width"], abs=1)
    x, y = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y + 30, steps=3)
    page.mouse.up()
    assert svg.bounding_box() == pytest.approx(zoomed | {"x": zoomed["x"] + 60, "y": zoomed["y"] + 30}, abs=1)
    expect(page.locator(".detail h2")).to_have_text("In words")  # a drag selects nothing
    page.keyboard.press("Shift+ArrowRight")
    assert svg.bounding_box()["x"] == pytest.approx(zoomed["x"], abs=1)
    page.keyboard.press("0")
    assert svg.bounding_box() == fitted
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    expect(page.locator(".frame.moved")).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as SVG").click()
    assert saved.value.path().read_text().startswith("<svg")


def test_a_phone_never_scrolls_sideways(visit, main_report):
    page = visit(main_report, **PHONE)

    def assert_fits():
        drawing(page)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    for section, title in [("Overview", CORPUS), ("Topics", "6 topics"), ("Authors", "4 authors")]:
        page.locator("nav").get_by_text(section).tap()
        expect(page.locator("h1")).to_have_text(title)
        assert_fits()
    find(page, TOPICS[4])
    assert_fits()
    drawing(find(page, AUTHOR)).locator(".concept").last.tap()
    expect(page.locator(".objects li").first).to_be_visible()
    for button in page.get_by_role("tab").all():
        button.dispatch_event("click")
        assert_fits()


def test_periods_repeat_the_lattice_and_list_their_own_documents(page, model):
    periods = model.view("Author Crown").to_dict()["periods"]
    page.set_viewport_size(PHONE["viewport"])  # which has room for two at a time
    tab(find(page, "Author Crown"), "By period")
    expect(page.locator(".period")).to_contain_text(["2003–2005", "2006–2011"])
    page.locator(".period").last.locator('[data-concept="1"]').click()
    expect(page.locator(".detail .kicker")).to_have_text("Concept in 2006–2011")
    expect(page.locator(".objects li")).to_have_count(periods[2]["sizes"][1])
    assert all(int(line[:4]) >= 2006 for line in page.locator(".objects small").all_text_contents())
    tab(page, "Periods")
    assert cells(page)[0][1:] == [str(period["sizes"][0]) for period in periods]
    expect(page.locator(".findings .note")).to_contain_text("Undated or in no period: 1 document")
    page.locator(".shade").first.click()
    expect(page.locator(".period")).to_contain_text(["2001–2002"])
    page.get_by_label("Periods").select_option("2003–2011")
    expect(page.locator(".period")).to_have_count(2)


def test_stored_trust_figures_are_shown(page, model):
    view = model.view("Author Crown").data
    find(page, "Author Crown")
    expect(page.locator(".findings th")).to_contain_text(["Thresholds", "Recurs", "Stability"])
    for row, finding in zip(cells(page), view.trust.concepts, strict=False):
        assert [float(end) for end in row[3].split("–")] == pytest.approx(finding[:2], abs=1e-4)
        assert row[4] == f"{finding.recurrence:.0%}" and bool(row[6]) == (finding.recurrence >= 0.9)
    tab(page, "Motifs")
    page.get_by_role("cell", name="crown").click()
    expect(page.locator(".detail .facts div", has_text="in 20 resamples")).to_contain_text("100%✓ firm")


def test_a_cut_list_is_marked_incomplete(visit, model, monkeypatch, tmp_path):
    write = report.write_report

    def cut(path, data):  # a real search stops only at 10,000 motifs
        view = replace(data.term_view, incomplete=["nominal"], implications_complete=False)
        write(path, replace(data, term_view=view))

    monkeypatch.setattr(report, "write_report", cut)
    page = visit(model.report(tmp_path), "terms")
    for name in ("Motifs", "Implications"):
        expect(page.get_by_role("tab", name=name)).to_contain_text("+")
        tab(page, name)
        expect(page.locator(".findings .warning")).to_contain_text(re.compile("Incomplete.*--min-support"))
    tab(page, "Motifs")
    expect(page.get_by_role("cell", name="nominal (incomplete)").first).to_be_visible()


def test_a_lattice_too_large_to_draw_names_the_option_and_keeps_its_tables(visit, module_db, tmp_path):
    model = module_db.load_context(Context(~np.eye(8, dtype=bool)), "cube", motifs="none")
    page = visit(model.report(tmp_path), "corpus/concept/1")
    expect(page.locator(".refusal")).to_contain_text(re.compile("255 concepts.*--min-support"))
    expect(page.locator(".objects li")).to_have_count(7)
    expect(page.locator(".findings th")).to_have_text(["Attributes", "Objects", "Support"])


def test_a_model_without_documents_shows_its_topics(visit, model, module_db, tmp_path):
    bare = replace(fitted := model.read(), weights=fitted.weights[:0], ids=None)
    page = visit(module_db.load_model(bare, "topics only", "bare").report(tmp_path))
    expect(page.locator(".warning")).to_contain_text("no document weights")
    expect(page.locator("nav a")).to_have_text(["Overview", "Topics", "Terms"])
    expect(chart(page, "Topic map").locator(".topics_marks path")).to_have_count(6)
    expect(find(page, "R&D").locator(".terms li")).to_have_count(10)


def test_a_model_without_terms_shows_its_documents_and_that_it_lags(visit, model, module_db, tmp_path):
    fitted = model.read()
    bare = replace(fitted, components=fitted.components[:, :0], vocabulary=[], idf=None, source="table")
    module_db.load_corpus(papers(), "grown")
    imported = module_db.load_model(bare, "weights only", "grown")
    with pytest.warns(TopicLatticeWarning, match="no weights for the 10"):
        module_db.append(papers(10, seed=1, prefix="new"), "grown")
        page = visit(imported.report(tmp_path))
    expect(page.locator("nav a")).to_have_text(["Overview", "Topics", "Corpus", "Authors", "Venues"])
    expect(page.locator(".charts h2")).to_have_text(["Topics by year"])
    expect(find(page, "R&D").locator(".examples li")).to_have_count(8)
    expect(drawing(find(page, "Author Crown")).locator(".concept")).to_have_count(9)
    expect(page.locator(".warning")).to_contain_text("no weights for the 10 documents")


def test_a_merged_model_shows_its_lineage(visit, module_db, tmp_path):
    model = module_db.run(papers(240, years=(2001, 2002)), "yearly", topics=6, per="year")
    texts = chart(visit(model.report(tmp_path)), "Merge lineage").locator("text").all_text_contents()
    assert {"2001", "2002", *model.read().names} <= set(texts)


def test_a_place_that_cannot_be_written_is_refused(model, main_report):
    with pytest.raises(TopicLatticeError, match="--out"):
        model.report(main_report / "inside a file")
