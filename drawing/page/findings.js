// The tables of a view. Whatever carries `data-select` selects that path (selection.js) when clicked.

const MOST_YEAR_COLUMNS = 30;
const MOTIF_ORDER = ["contranominal", "crown", "ordinal", "interordinal", "nominal +", "nominal"];

const selector = (path, ...children) => h("button.select", { "data-select": path }, children);
const figure = (title, cell) => [title, cell, "number"];
const withBar = (part, whole) => [bar(part / (whole || 1)), shareOf(part, whole)];

function trustColumns({ trust }, kind) {
  if (!trust) return [];
  const finding = (at) => trust[kind][at];
  return [
    figure(holdsTitle(trust), (at) => holdsRange(finding(at))),
    trust.resamples > 0 && figure("Recurs", (at) => formatShare(finding(at).recurrence)),
    kind === "concepts" && figure("Stability", (at) => stabilityRange(trust.stability[at])),
    ["", (at) => firmMark(finding(at))],
  ];
}

function conceptTable({ view }) {
  const columns = [
    [capitalized(plural(TOPIC)), (at) => selector(`concept/${at}`, attributeTags(view, view.intents[at])), "wide"],
    figure(capitalized(view.noun), (at) => formatCount(view.sizes[at])),
    figure("Support", (at) => withBar(view.sizes[at], view.objects)),
  ];
  return table([...columns, ...trustColumns(view, "concepts")], view.shown);
}

const incompleteNote = (view) =>
  view.incomplete.length > 0 &&
  warning(`Incomplete: the search for ${view.incomplete.join(" and ")} motifs reached its limit. Raise --min-support.`);

function motifTable({ view }) {
  if (!view.motifs.length) return [incompleteNote(view), note("This view has no motifs.")];
  const rank = (at) => MOTIF_ORDER.indexOf(motifName(view.motifs[at])) - (view.trust?.motifs[at].firm ? 10 : 0);
  const type = (motif) => `${motifName(motif)}${view.incomplete.includes(motif.type) ? " (incomplete)" : ""}`;
  const columns = [
    ["Type", (at) => type(view.motifs[at]), "type"],
    [capitalized(plural(TOPIC)), (at) => selector(`motif/${at}`, motifTags(view, view.motifs[at])), "wide"],
  ];
  const order = range(view.motifs.length).sort((a, b) => rank(a) - rank(b));
  return [incompleteNote(view), table([...columns, ...trustColumns(view, "motifs")], order)];
}

function ruleTable({ view }) {
  if (!view.rules.length) return note(`No rule reaches a confidence of ${percent(view.parameters.min_confidence)}.`);
  const sizes = (at) => view.rules[at].map((concept) => view.sizes[concept]);
  const confidence = (at) => sizes(at)[1] / sizes(at)[0];
  const columns = [
    ["Rule", (at) => selector(`rule/${at}`, ruleTags(view, ...view.rules[at].map((c) => view.intents[c]))), "wide"],
    figure("Support", (at) => shareOf(sizes(at)[0], view.objects)),
    figure("Confidence", (at) => withBar(confidence(at), 1)),
    figure("Lift", (at) => view.lifts[at].toFixed(2)),
  ];
  const order = range(view.rules.length).sort((a, b) => confidence(b) - confidence(a));
  return table([...columns, ...trustColumns(view, "rules")], order);
}

function implicationTable({ view }) {
  const rule = ([premise, concept]) => ruleTags(view, premise, view.intents[concept]);
  const columns = [
    ["Implication", (at) => selector(`implication/${at}`, rule(view.implications[at])), "wide"],
    figure(capitalized(view.noun), (at) => formatCount(view.sizes[view.implications[at][1]])),
  ];
  const cut = !view.implications_complete && warning("Incomplete: the implications reached their limit. Raise --min-support.");
  return [cut, table(columns, range(view.implications.length))];
}

function surpriseTable({ view }) {
  const { surprises } = view.trust;
  if (!surprises.length) return note("No combination is more frequent than chance would give.");
  const columns = [
    ["More often than by chance", (at) => selector(`surprise/${at}`, attributeTags(view, surprises[at][0])), "wide"],
    figure(capitalized(view.noun), (at) => formatCount(surprises[at][1])),
    figure("Expected", (at) => surprises[at][2].toFixed(1)),
    figure("q-value", (at) => surprises[at][3].toPrecision(2)),
  ];
  return table(columns, range(surprises.length));
}

/** A cell whose shade follows its share, and which lists its documents. */
function shaded(path, text, share, label) {
  const properties = { "data-select": path, style: `--share: ${Math.sqrt(share)}`, title: label, "aria-label": label };
  return share > 0 ? h("button.shade", properties, text) : h("span.none", {}, "·");
}

function periodTable({ view }) {
  const column = ({ start, end, objects, sizes, closed }, position) => {
    const cell = (at) => {
      const label = `${yearRange(start, end)}: ${formatCount(sizes[at])} of ${counted(objects, view.noun)}`;
      const text = at ? `${shareOf(sizes[at], objects)}${closed[at] ? "" : "*"}` : formatCount(objects);
      return shaded(`period/${at}/${position}`, text, at ? sizes[at] / objects : Math.min(objects, 1e-9), label);
    };
    return [yearRange(start, end), cell, "heat"];
  };
  const name = ["Concept", (at) => selector(`concept/${at}`, attributeTags(view, view.intents[at])), "wide"];
  const outside = view.objects - sum(view.periods.map((period) => period.objects));
  return [
    table([name, ...view.periods.map(column)], view.shown),
    note(
      `Shares of each period's ${view.noun}. * Not closed: in that period, always with a further ${TOPIC}.`,
      outside > 0 && ` Undated or in no period: ${counted(outside, view.noun)}.`,
    ),
  ];
}

function yearTable({ view, rows, documents }) {
  const dated = rows.filter((row) => row < documents.years.length);
  const [first, last] = [dated.at(-1), dated[0]].map((row) => documents.years[row]);
  const spans = (step) => Math.floor(last / step) - Math.floor(first / step) + 1;
  const step = range(10).flatMap((e) => [1, 2, 5].map((m) => m * 10 ** e)).find((s) => spans(s) <= MOST_YEAR_COLUMNS);
  const totals = range(spans(step)).fill(0);
  const counts = report.topics.map(() => [...totals]);
  for (const row of dated) {
    const at = Math.floor(documents.years[row] / step) - Math.floor(first / step);
    totals[at]++;
    for (const topic of documents.topicsOf(row)) counts[topic][at]++;
  }
  const column = (total, at) => {
    const start = (Math.floor(first / step) + at) * step;
    const cell = (topic) => {
      const count = counts[topic][at];
      const label = `${yearRange(start, start + step - 1)}: ${formatCount(count)} of ${counted(total, view.noun)}`;
      return shaded(`years/${topic}/${start}/${start + step - 1}`, formatCount(count), count / total, label);
    };
    return total > 0 && [yearRange(Math.max(start, first), Math.min(start + step - 1, last)), cell, "heat"];
  };
  const used = range(counts.length).filter((topic) => counts[topic].some(Boolean));
  const name = (topic) => selector(`years/${topic}/${first}/${last}`, tagOf(report.topics[topic].name));
  return [
    table([[capitalized(TOPIC), name, "wide"], ...totals.map(column)], used.sort((a, b) => sum(counts[b]) - sum(counts[a]))),
    note(
      `All dated ${view.noun}, in the view or not. The darker a cell, the larger its share of its column.`,
      dated.length < rows.length && ` Undated: ${counted(rows.length - dated.length, view.noun)}.`,
    ),
  ];
}

/** `shown` is called whenever another table has come into the card. */
function findingsCard(subject, shown) {
  const { kind, view, rows, documents } = subject;
  const count = (items, complete = true) => `${formatCount(items.length)}${complete ? "" : "+"}`;
  const entries = [
    [conceptTable, "Concepts", count(view.shown)],
    [motifTable, "Motifs", count(view.motifs, !view.incomplete.length)],
    [ruleTable, "Rules", count(view.rules)],
    view.implications.length > 0 && [implicationTable, "Implications", count(view.implications, view.implications_complete)],
    view.trust && kind !== "terms" && [surpriseTable, "Surprises", count(view.trust.surprises)],
    view.periods.length > 0 && [periodTable, "Periods", count(view.periods)],
    kind !== "terms" && rows[0] < documents.years.length && [yearTable, "By year"],
  ];
  const body = h("div.body", { role: "tabpanel" });
  const choose = (make) => {
    fill(body, make(subject));
    setTimeout(() => {
      // The latest years matter most. On a phone, that would scroll the names away.
      if (!STACKED.matches) body.querySelector(".rows:has(.heat)")?.scrollTo(1e6, 0);
      shown();
    });
  };
  return h("section.card.findings", {}, tabs("Findings", entries, choose), body);
}
