// The documents or terms that a filter (cypher.js) asks for, found in the report's own data.

const countIn = (items, wanted) => sum(items.map((one) => Number(wanted.has(one))));

function findDocuments({ view, rows, documents }, { topics, least, core, years }) {
  const [wanted, columns] = [new Set(topics), new Set(core ? view.columns : [])];
  const p = core ? view.parameters.core[0] : 0;
  return rows.filter((row) => {
    if (years && !(years[0] <= documents.years[row] && documents.years[row] <= years[1])) return false;
    const own = documents.topicsOf(row);
    return countIn(own, wanted) >= least && countIn(own, columns) >= p;
  });
}

function findTerms({ view }, { topics, least }) {
  const wanted = new Set(topics.map((topic) => view.columns.indexOf(topic)));
  const intents = view.intents.filter((intent) => countIn(intent, wanted) >= least);
  const within = (pattern) => inCore(view, pattern) && intents.some((intent) => isSubset(intent, pattern.attributes));
  const terms = ({ examples, attributes }) => examples.map((term) => ({ term, topics: namesOf(view, attributes) }));
  const shared = (a, b) => b.topics.length - a.topics.length || a.term.localeCompare(b.term);
  return view.patterns.filter(within).flatMap(terms).sort(shared);
}

/** List items for documents. `topicsOf` gives the topics to name under each. */
function documentItems(documents, rows, topicsOf = () => []) {
  const line = async (row) => {
    const [id, title] = await item("titles", row);
    const about = [documents.years[row], title && id].filter((part) => part || part === 0).join(" · ");
    const names = topicsOf(row).map((topic) => tagOf(report.topics[topic].name));
    return h("li", { "data-id": id }, h("span.title", { dir: "auto" }, title || id), h("small", {}, about, names));
  };
  return Promise.all(rows.map(line));
}

/** The list and its Cypher, as two tabs. */
function objectPanel(subject, filter) {
  const { kind, documents } = subject;
  const found = (kind === "terms" ? findTerms : findDocuments)(subject, filter);
  // What all of them have goes without saying.
  const shared = filter.least === filter.topics.length ? filter.topics : [];
  const further = (row) => documents.topicsOf(row).filter((topic) => !shared.includes(topic));
  const termItem = ({ term, topics }) => h("li", {}, h("span.title", { dir: "auto" }, term), h("small", {}, topics.map(tagOf)));
  const items = (page) => (kind === "terms" ? page.map(termItem) : documentItems(documents, page, further));
  const list = h("ol.objects", { "data-count": found.length });
  const panels = { list: [list, paged(list, found, 50, items)], cypher: cypherPanel(cypherFor(subject, filter)) };
  const body = h("div.body", { role: "tabpanel" });
  const noun = capitalized(kind === "terms" ? kind : report.noun);
  const entries = [["list", noun, formatCount(found.length)], ["cypher", "Cypher"]];
  return [tabs("What lies behind it", entries, (key) => fill(body, panels[key])), body];
}
