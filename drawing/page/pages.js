// The pages beside those of the views: the overview, the topics and the list of entities.

const CHARTS = {
  map: ["Topic map", "Similar topics lie near each other. Select one to open it."],
  similarity: ["Topic similarity", "The cosine of each two topics' term weights."],
  years: ["Topics by year", "Each topic's share of the year's weight. White years have no documents."],
  lineage: ["Merge lineage", "Which of the merged models fitted each topic."],
};

const link = ({ href, name }) => h("a", { href, dir: "auto" }, name);

/** Entities or topics with a bar for their size. */
function ranking(entries) {
  const row = (entry) => h("li", {}, link(entry), bar(entry.size / (entries[0].size || 1)), h("small", {}, formatCount(entry.size)));
  return h("ol.ranking", {}, entries.map(row));
}

function chartCard(name, chart) {
  const pick = (mark) => mark && (location.hash = report.topics[stage.targets().indexOf(mark)].href);
  const stage = new Stage(CHARTS[name][0], { pickable: ".topics_marks path", pick });
  // A chart describes its marks for screen readers. The same words serve as tooltips.
  const onpointerover = ({ target }) => {
    if (!target.matches(".role-mark > [aria-label]:empty")) return;
    target.append(fill(document.createElementNS(target.namespaceURI, "title"), target.getAttribute("aria-label")));
  };
  stage.element.addEventListener("pointerover", onpointerover);
  // Charts lie below the first screen, and most visits never reach them.
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    stage.show(renderChart(chart));
  }, { rootMargin: "150px" });
  observer.observe(stage.element);
  return card(...CHARTS[name], stage.element);
}

function geometryCard() {
  const pick = (element) => element && (location.hash = `#/terms/${pathOf(element)}`);
  const stage = new Stage("Geometric drawing", { pickable: PICKABLE, pick });
  stage.show(readSubject("terms").then(({ raw }) => layOut("geometricDrawing", raw)));
  const about = "Topics are joined where their top terms meet. Select a topic, a label or a polygon to see the terms.";
  return card("The geometry of the topics", about, stage.element);
}

async function overviewPage() {
  const charts = Object.entries(blockElement("charts") ? await block("charts") : {}).map(([name, chart]) => chartCard(name, chart));
  const largest = (title, entries, href) =>
    card(title, "", ranking(entries.slice(0, 8)), h("a.onward", { href }, `All ${formatCount(entries.length)} →`));
  const topics = [...report.topics].sort((a, b) => b.size - a.size);
  const lists = [
    report.documents > 0 && largest(capitalized(plural(TOPIC)), topics, "#/topics"),
    kinds.map((kind, at) => largest(capitalized(plural(kind)), ofKind(entitiesBySize, kind), `#/entities/${at}`)),
  ];
  const figures = facts(
    report.documents > 0 && [formatCount(report.documents), capitalized(report.noun)],
    [formatCount(report.topics.length), capitalized(plural(TOPIC))],
    report.span && [yearRange(...report.span), "Years"],
    report.documents > 0 && [`${report.threshold}`, "Threshold", MEANINGS.threshold],
  );
  return [
    heading(`Model ${report.model}`, report.corpus, figures),
    !report.documents && warning("This model has no document weights, so the report shows its topics alone."),
    blockElement("terms") && geometryCard(),
    h("div.grid", {}, lists),
    h("div.grid.charts", {}, charts),
  ];
}

function termList({ terms }) {
  const row = ([term, weight]) =>
    h("li", { title: `Weight ${weight.toPrecision(3)}`, style: `--share: ${weight / terms[0][1]}`, dir: "auto" }, term);
  return terms.length > 0 && h("ol.terms", { "aria-label": "Top terms" }, terms.map(row));
}

async function exampleList({ examples }, count) {
  const items = await documentItems(await allDocuments(), examples.slice(0, count));
  return items.length > 0 && h("ol.objects.examples", { "aria-label": "Examples" }, items);
}

function topicsPage() {
  const topicCard = async (topic) => {
    const size = `${counted(topic.size, report.noun)} · ${shareOf(topic.size, report.documents)}`;
    return card(link(topic), report.documents > 0 && size, termList(topic), await exampleList(topic, 3));
  };
  const grid = h("div.grid.topics");
  const more = paged(grid, report.topics, 48, (page) => Promise.all(page.map(topicCard)));
  return [heading(`Model ${report.model}`, counted(report.topics.length, plural(TOPIC))), grid, more];
}

async function topicPage(topic) {
  const documents = await allDocuments();
  const leaders = topic.leaders.map(([entity, size]) => ({ ...report.entities[entity], size }));
  const leaderCard = (kind) =>
    ofKind(leaders, kind).length > 0 && card(capitalized(plural(kind)), `With the most ${report.noun} on it.`, ranking(ofKind(leaders, kind)));
  const examples = await exampleList(topic);
  const figures = facts(
    report.documents > 0 && [formatCount(topic.size), capitalized(report.noun)],
    report.documents > 0 && [shareOf(topic.size, report.documents), "Of the corpus"],
    topic.coherence !== null && [topic.coherence.toFixed(2), "Coherence (NPMI)", MEANINGS.coherence],
    topic.recurrence !== null && [formatShare(topic.recurrence), "Recurs in refits", MEANINGS.refits],
  );
  const cards = [
    topic.terms.length > 0 && card("Top terms", "", termList(topic)),
    kinds.map(leaderCard),
    examples && card("Examples", "It weighs heavily in these, and their titles show its terms.", examples),
  ];
  const list = objectPanel({ kind: "corpus", rows: documents.rows, documents }, { topics: [topic.index], least: 1 });
  return [
    heading(`${capitalized(TOPIC)} ${topic.index}`, topic.name, figures),
    h("div.workspace.topic", {}, h("div.cards", {}, cards), report.documents > 0 && h("aside.card.detail", {}, list)),
  ];
}

function entitiesPage(kind) {
  const entities = ofKind(entitiesBySize, kind);
  const columns = [
    ["Name", link, "wide"],
    [`Most frequent ${TOPIC}`, ({ topic }) => topic !== null && tagOf(report.topics[topic].name), "wide"],
    figure(capitalized(report.noun), ({ size }) => [bar(size / entities[0].size), formatCount(size)]),
  ];
  const title = `${formatCount(entities.length)} ${entities.length > 1 ? plural(kind) : kind}`;
  return [heading("With a stored view", title), h("section.card", {}, table(columns, entities))];
}
