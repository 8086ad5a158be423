"""Neo4j Browser for this graph: its style, the library as a guide, and the address that opens it."""

import html
from pathlib import Path
from urllib.parse import quote

from topiclattice.loader.server.process import Running
from topiclattice.queries import library

# Browser cuts the query in an address at & or #.
FIRST_QUERY = """\
// Press the blue arrow to draw the corpus's lattice: which topics occur together.
MATCH (c:Corpus)-[:HAS_MODEL]->()-[:HAS_VIEW]->(v {kind: 'corpus'})
WHERE c.tl_parts IS NOT NULL WITH v LIMIT 1
MATCH (v)-[:HAS_CONCEPT]->(concept) WHERE concept.size > 0
RETURN concept, [(concept)-[cover:SUBCONCEPT_OF]->() | cover] AS covers"""

_INTRODUCTION = (
    "<h3>The topiclattice library</h3>"
    "<p>Open a question, click its query to put it in the editor, and press the blue arrow. "
    "To ask about an entity or another topic, change the values in the query's first lines.</p>"
    "<p>A query with no answer ends in the error <i>Text cannot be parsed to a Date</i>, "
    "and the line below that says why.</p>"
)


def _entry(query: library.Query) -> str:
    return (
        f"<details><summary><b>{query.name}</b>: {html.escape(query.question)}</summary>"
        f'<pre mode="cypher" class="pre-scrollable code runnable">{html.escape(query.text)}</pre></details>'
    )


def browser_pages() -> dict[str, str]:
    """The files that the private server has Browser load once it is connected."""
    sections = "".join(
        f"<h4>{title}</h4>" + "".join(_entry(library.load(name)) for name in names.split()) + "<br>"
        for title, names in library.SECTIONS.items()
    )
    return {
        "topiclattice.grass": Path(__file__).with_name("browser.grass").read_text(encoding="utf-8"),
        "topiclattice.html": f"<article>{_INTRODUCTION}{sections}</article>",
    }


def browser_address(server: Running, query: str | None = None) -> str:
    # Browser takes a style from localhost, but not from 127.0.0.1.
    address = f"http://localhost:{server.http}/browser/?dbms=bolt://neo4j@localhost:{server.bolt}&db=neo4j"
    return address if query is None else f"{address}&cmd=edit&arg={quote(query, safe='')}"
