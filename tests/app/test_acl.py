"""The main job on the whole ACL corpus, from an empty home, as a user runs it."""

import os
import statistics
import subprocess
import sys

import pandas as pd
import pytest
import stopwordsiso
from snapshots import concepts_off_their_size

from topiclattice import connect

AUTHORS = """
MATCH (e:Entity {kind: 'author'}) WHERE COUNT { (e)-[:HAS_DOCUMENT]->() } >= 20
CALL (e) {
  MATCH (e)-[:HAS_DOCUMENT]->()-[:ABOUT]->(t) WITH t, count(*) AS papers
  WITH papers, collect(t) AS tied ORDER BY papers DESC LIMIT 1 RETURN tied
}
OPTIONAL MATCH (v:View)-[:OF]->(e)
RETURN COUNT { (v)-[:HAS_CONCEPT]->() } AS concepts, 1.0 * v.objects / v.total AS cover,
  EXISTS { (v)-[:HAS_CONCEPT]->(c)-[:HAS_INTENT]->(t) WHERE t IN tied AND c.size > 0 } AS holds
"""


@pytest.fixture(scope="module")
def run(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("acl")
    with connect(home=folder, progress=False) as db:
        try:
            process = subprocess.Popen(
                [sys.executable, "-m", "topiclattice", "run", data / "acl.csv.gz"],
                cwd=folder,
                env=os.environ | {"TOPICLATTICE_HOME": str(folder)},
            )
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0
            yield db, folder, usage
        finally:
            db.workspace.server.stop()


def test_it_takes_under_2_gb_and_its_report_under_15_mb(run):
    _, folder, usage = run
    assert usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) < 2e9
    assert 1e6 < (folder / "acl-report" / "report.html").stat().st_size < 15e6


def test_every_concept_has_as_many_documents_in_the_graph_as_its_size(run):
    db = run[0]
    assert db.cypher("MATCH (d:Document) RETURN count(d) AS n") == [{"n": 58_959}]
    concepts, wrong = concepts_off_their_size(db)
    assert concepts > 5 * 1627 and wrong == 0


def test_authors_get_readable_views_of_most_of_their_papers(run):
    authors = run[0].cypher(AUTHORS)
    good = sum(5 <= author["concepts"] <= 50 and author["holds"] for author in authors)
    cover = statistics.median(author["cover"] for author in authors)
    print(f"{good} of {len(authors)} views are readable; the median covers {cover:.1%}")
    assert len(authors) == 1626  # and 40 papers with no author, which are nobody's
    assert good >= 0.95 * 1627 and cover > 0.5


def test_no_topic_is_made_of_function_words(run):
    french = stopwordsiso.stopwords("fr") | {"the", "of", "and", "we", "的"}
    topics = run[0].query("topics")
    assert len(topics) == 22 and all(len(french.intersection(topic["terms"])) <= 1 for topic in topics)


def test_yearly_fits_date_the_rise_of_large_language_models(data, db):
    papers = pd.read_csv(data / "acl.csv.gz", keep_default_na=False).drop(columns=["authors", "venue"])
    db.load_corpus(papers[papers["year"] >= 2016])
    model = db.fit(per="year")
    topic = min((t["terms"].index("llms"), t["index"]) for t in model.topics() if "llms" in t["terms"])[1]
    assert {row["first_fitted"] for row in model.query("topic_lineage", topic=topic)} == {2023}
    shares = {row["year"]: row["share"] for row in model.query("topic_shares", topic=topic)}
    assert shares[2019] < 0.01 and 0 < shares[2022] < shares[2023] < shares[2024] > 0.1
