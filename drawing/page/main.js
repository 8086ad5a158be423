// Addresses: #/topics, #/topic/3, #/terms, #/corpus, #/entities/0, #/entity/12, and a view's selection after it.

const SECTIONS = [
  ["#/", "Overview"],
  ["#/topics", capitalized(plural(TOPIC))],
  blockElement("terms") && ["#/terms", "Terms"],
  blockElement("corpus") && ["#/corpus", "Corpus"],
  ...kinds.map((kind, at) => [`#/entities/${at}`, capitalized(plural(kind))]),
].filter(Boolean);

/** The section that an address belongs to, and its page. */
async function pageAt(address) {
  const [, name, ...rest] = address.split("/");
  const at = Number(rest[0]);
  const [topic, entity] = [report.topics[at], report.entities[at]];
  if (name === "topics") return ["#/topics", topicsPage()];
  if (name === "topic" && topic) return ["#/topics", await topicPage(topic)];
  if (name === "entities" && at in kinds) return [`#/entities/${at}`, entitiesPage(kinds[at])];
  if (name === "entity" && entity) {
    const page = viewPage(await readSubject(name, entity), entity.kind, entity.name, entity.href, rest.slice(1).join("/"));
    return [`#/entities/${kinds.indexOf(entity.kind)}`, page];
  }
  if (["terms", "corpus"].includes(name) && blockElement(name)) {
    const [kicker, title] = name === "terms" ? [`Model ${report.model}`, "Top terms"] : ["Corpus", report.corpus];
    return [`#/${name}`, viewPage(await readSubject(name), kicker, title, `#/${name}`, rest.join("/"))];
  }
  return ["#/", await overviewPage()];
}

const [main, nav] = ["main", "nav"].map((name) => document.querySelector(name));
const reportTitle = document.title;

async function navigate() {
  const address = location.hash;
  const [section, page] = await pageAt(address);
  if (address !== location.hash) return;
  fill(main, report.warning && warning(report.warning), page);
  for (const anchor of nav.children) anchor.setAttribute("aria-current", anchor.hash === section && "page");
  document.title = section === "#/" ? reportTitle : `${shorten(main.querySelector("h1").textContent)} · ${reportTitle}`;
  scrollTo(0, 0);
  if (!document.activeElement.matches("input")) main.focus({ preventScroll: true });
}

fill(nav, SECTIONS.map(([href, name]) => h("a", { href }, name)));
searchBox(document.querySelector(".search"));
addEventListener("hashchange", navigate);
navigate();
