"""Neo4j Browser for this graph: its style, the library as a guide, and the address that opens it."""

import html
from pathlib import Path
from urllib.parse import quote

from topiclattice.loader.server.process import Running
from topiclattice.queries import library

FIRST_QUERY = (
    "MATCH (:Corpus)-[:HAS_MODEL]->(:Model)-[:HAS_VIEW]->(v:View {kind: 'corpus'}) WITH v LIMIT 1\n"
    "MATCH (v)-[:HAS_CONCEPT]->(concept)\n"
    "MATCH path = (concept)-[:SUBCONCEPT_OF]->()\n"
    "RETURN path"
)


def browser_pages() -> dict[str, str]:
    """The files that the private server has Browser load once it is connected."""
    queries = "".join(
        f"<details><summary><b>{query.name}</b>: {html.escape(query.question)}</summary>"
        f'<pre mode="cypher" class="pre-scrollable code runnable">{html.escape(query.text)}</pre></details>'
        for query in map(library.load, library.names())
    )
    return {
        "topiclattice.grass": Path(__file__).with_name("browser.grass").read_text(encoding="utf-8"),
        "topiclattice.html": "<article><h3>The topiclattice library</h3><p>Open a question and click its "
        "query to put it in the editor. Change the values after the first WITH, and run it.</p>"
        f"{queries}</article>",
    }


def browser_address(server: Running, query: str | None = None) -> str:
    # Browser takes a style from localhost, but not from 127.0.0.1.
    address = f"http://localhost:{server.http}/browser/?dbms=bolt://neo4j@localhost:{server.bolt}&db=neo4j"
    return address if query is None else f"{address}&cmd=edit&arg={quote(query, safe='')}"
