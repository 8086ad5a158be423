// The page of one view: its drawings, its tables, and what lies behind the selection.

const PICKABLE = "[data-concept], [data-motif]";
const CONCEPTS_ACROSS = 14; // that can be read in one row of a drawing
const STACKED = matchMedia("(max-width: 900px)");

const pathOf = ({ dataset }) => (dataset.motif ? `motif/${dataset.motif}` : `concept/${dataset.concept}`);

/** Marks the selection in a drawing and lets the rest recede. The layout stays as it is. */
function highlight(stage, view, selection) {
  const { attributes = [], concepts = [], motif } = selection ?? {};
  const above = motif ? [] : view.shown.filter((at) => concepts.length && isSubset(view.intents[at], attributes));
  const joining = coversJoining(view, motif ? concepts : above);
  const state = (part) => {
    const { concept, cover, nodes, motif: shape } = part.dataset;
    if (cover) return joining.has(cover) && "lit";
    if (shape) return view.motifs[shape] === motif && "chosen";
    if (!nodes) return concepts.includes(+concept) ? "chosen" : above.includes(+concept) && "lit";
    const among = nodes.split(" ").filter((node) => attributes.includes(+node)).length;
    return among >= (part.matches(".topic") ? 1 : 2) && "chosen";
  };
  const parts = [...stage.svg.querySelectorAll(`${PICKABLE}, [data-cover], [data-nodes]`)];
  for (const part of parts) part.dataset.state = state(part) || "";
  const chosen = parts.filter((part) => part.dataset.state === "chosen");
  stage.svg.classList.toggle("selecting", chosen.length > 0);
  if (chosen.length) stage.reveal(chosen.at(-1));
}

/** The periods in pages of as many lattices as can be read side by side. The last page is full. */
function periodPages({ periods, width }) {
  const size = STACKED.matches ? 2 : clamp(Math.floor(CONCEPTS_ACROSS / (width || 1)), 2, 4);
  const ends = range(Math.ceil(periods.length / size)).map((page) => periods.length - page * size);
  return ends.reverse().map((end) => range(end).slice(-size));
}

/** Gives the card, and a function that highlights a selection in whichever drawing it shows. */
function drawingCard(subject, name, select) {
  const { kind, view, raw } = subject;
  const stage = new Stage(name, { pickable: PICKABLE, pick: (element) => select(element ? pickedPath(element) : "") });
  const pages = periodPages(view);
  const drawn = memoized((key) => {
    const [drawing, at] = key.split(" ");
    if (drawing === "periodDiagrams") return layOut(drawing, raw, { only: pages[at] });
    return layOut(drawing, raw, { highlight: view.motifs[at] });
  });
  const years = (page) => yearRange(view.periods[page[0]].start, view.periods[page.at(-1)].end);
  const pager = h("select", { onchange: update }, pages.map((page) => h("option", {}, years(page))));
  const pagerRow = h("label.pager", {}, "Periods", pager);
  pager.selectedIndex = pages.length - 1;
  let [drawing, showing, selection] = [];

  function pickedPath(element) {
    const position = [...stage.svg.querySelectorAll(".period")].indexOf(element.closest(".period"));
    return position < 0 ? pathOf(element) : `period/${element.dataset.concept}/${pages[pager.selectedIndex][position]}`;
  }

  async function update() {
    // The geometric drawing holds only some crowns and intervals, so it is redrawn to show the chosen one.
    const redrawn = drawing === "geometricDrawing" && ["crown", "interordinal"].includes(selection?.motif?.type);
    const byPeriod = drawing === "periodDiagrams";
    const key = `${drawing} ${byPeriod ? pager.selectedIndex : redrawn ? view.motifs.indexOf(selection.motif) : ""}`;
    pagerRow.hidden = !byPeriod || pages.length < 2;
    if (key !== showing) {
      showing = key;
      if (!(await stage.show(drawn(key)))) return;
    }
    if (stage.svg) highlight(stage, view, selection);
  }

  const entries = [["lineDiagram", "Lattice"], ["geometricDrawing", "Geometry"]];
  if (kind === "terms") entries.reverse();
  if (view.periods.length) entries.push(["periodDiagrams", "By period"]);
  const choose = (key) => update((drawing = key));
  const element = h("section.card.drawing", {}, tabs("Drawings", entries, choose), pagerRow, stage.element);
  const showSelection = (chosen) => {
    selection = chosen;
    if (chosen?.period !== undefined) pager.selectedIndex = pages.findIndex((page) => page.includes(chosen.period));
    update();
  };
  return [element, showSelection];
}

function explanationPanel({ view }) {
  return [
    h("header", {}, h("h2", {}, "In words")),
    h("ul.body.explanation", { tabindex: 0 }, view.explanation.map((sentence) => h("li", {}, withNames(view, sentence)))),
    h("p.hint", {}, `Select a concept, motif or rule to see the ${view.noun} behind it, and its Cypher.`),
  ];
}

/** A sentence with the names that it quotes set off. */
function withNames(view, sentence) {
  const names = new Set(view.attributes.map((name) => `"${name}"`));
  return sentence.split(/("[^"]*")/).map((part) => (names.has(part) ? h("b", {}, part.slice(1, -1)) : part));
}

function selectionPanel(subject, { kicker, title, about, figures, related, filter }) {
  const { view } = subject;
  const group = ([label, concepts, given]) => {
    const link = (at) =>
      selector(`concept/${at}`, h("span", {}, attributeTags(view, without(view.intents[at], given))), h("small", {}, formatCount(view.sizes[at])));
    const list = h("div.related");
    const more = paged(list, concepts, 30, (page) => page.map(link));
    const summary = h("summary", {}, label, h("small", {}, ` ${formatCount(concepts.length)}`));
    return concepts.length > 0 && h("details", {}, summary, list, more);
  };
  const close = h("button.close", { "data-select": "", title: "Clear the selection (Esc)", "aria-label": "Clear the selection" }, "×");
  return [
    h("header", {}, h("p.kicker", {}, kicker), h("h2", {}, title), close, about && note(about), facts(...figures), related.map(group)),
    objectPanel(subject, filter),
  ];
}

function viewFacts({ view }) {
  const { threshold, core, min_support } = view.parameters;
  const kept = `Keeps ${view.noun} with ${core[0]} or more ${plural(TOPIC)}, and ${plural(TOPIC)} with ${core[1]} or more ${view.noun}.`;
  return facts(
    [`${formatCount(view.objects)} of ${formatCount(view.total)}`, `${capitalized(view.noun)} in the view`],
    [core.join(","), "Core", kept],
    [percent(min_support), "Least support", `A concept has at least this share of the view's ${view.noun}.`],
    threshold !== null && [`${threshold}`, "Threshold", MEANINGS.threshold],
    view.width !== null && [formatCount(view.width), "Width", MEANINGS.width],
  );
}

/** `address` is the page's own, and `path` what is selected at first. */
function viewPage(subject, kicker, name, address, path) {
  const detail = h("aside.card.detail", { tabindex: -1, "aria-label": "Selection" });
  const [drawings, showSelection] = drawingCard(subject, name, select);
  const findings = findingsCard(subject, markRows);

  function markRows() {
    for (const button of findings.querySelectorAll("[data-select]")) {
      button.setAttribute("aria-pressed", button.dataset.select === path);
    }
  }

  function show() {
    const selection = readSelection(subject.view, path);
    fill(detail, selection ? selectionPanel(subject, selection) : explanationPanel(subject));
    showSelection(selection);
    markRows();
  }

  function select(chosen) {
    const focused = detail.contains(document.activeElement);
    path = chosen;
    history.replaceState(null, "", path ? `${address}/${path}` : address);
    show();
    if (focused) detail.focus({ preventScroll: true });
  }

  function onclick({ target }) {
    const button = target.closest("[data-select]");
    const fromTable = findings.contains(button);
    if (button) select(button.dataset.select);
    if (fromTable && STACKED.matches) drawings.scrollIntoView();
  }

  show();
  const onkeydown = ({ key }) => key === "Escape" && select("");
  const workspace = h("div.workspace", { onclick, onkeydown }, drawings, detail, findings);
  return [heading(kicker, name, viewFacts(subject)), workspace];
}
