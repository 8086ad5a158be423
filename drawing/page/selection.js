// What can be selected in a view. A selection is a path, such as "concept/3", which is also its address.
//
// Each kind gives a title, the attributes and concepts to highlight, figures, and a filter (cypher.js).

const MOTIF_MEANINGS = {
  nominal: "They keep apart: each occurs without the others, and no two together often enough for the view.",
  "nominal +": "Each occurs without the others, and they meet all at once.",
  ordinal: "A chain: each one lies within the one before it.",
  interordinal: "A line: they combine as stretches of this order.",
  contranominal: "They combine freely: each can be left out while all the others occur together.",
  crown: "A ring: each combines with its two neighbours in this order, and the last with the first.",
};
const MOTIF_JOINTS = { nominal: "|", ordinal: "⊃", interordinal: "–", crown: "–" };
const MOST_TRACED = 500; // concepts among which a motif's own are sought; no larger view is drawn

const motifName = ({ type, supported }) => (type === "nominal" && supported ? "nominal +" : type);
const without = (items, others) => items.filter((one) => !others.includes(one));
const percent = (share) => `${+(100 * share).toPrecision(3)}%`;

function attributeTags(view, attributes, joint = "+") {
  if (!attributes.length) return h("span.all", {}, `All ${view.noun}`);
  return attributes.map((attribute, at) => [at > 0 && h("span.joint", {}, ` ${joint} `), tagOf(view.attributes[attribute])]);
}

const motifTags = (view, motif) => attributeTags(view, motif.attributes, MOTIF_JOINTS[motifName(motif)]);
const ruleTags = (view, premise, intent) => [
  attributeTags(view, premise),
  h("span.joint", {}, " → "),
  attributeTags(view, without(intent, premise)),
];

const holdsRange = ({ low, high }) => (low === high ? `${low}` : `${+low.toFixed(4)}–${+high.toFixed(4)}`);
const holdsTitle = ({ top }) => (top === null ? "Thresholds" : "Top terms");
const stabilityRange = (bounds) => [...new Set(bounds.map((bound) => bound.toFixed(2)))].join("–");
const firmMark = ({ firm }) => firm && h("span.firm", {}, "✓ firm");

function trustFacts({ trust }, kind, at) {
  const finding = trust?.[kind][at];
  if (!finding) return [];
  return [
    [[holdsRange(finding), finding.recurrence === null && firmMark(finding)], `${holdsTitle(trust)} it holds at`],
    finding.recurrence !== null && [[formatShare(finding.recurrence), firmMark(finding)], `Recurs in ${trust.resamples} resamples`],
    kind === "concepts" && [stabilityRange(trust.stability[at]), "Stability"],
  ];
}

function having(view, attributes, more) {
  return { topics: attributes.map((attribute) => view.columns[attribute]), least: attributes.length, core: true, ...more };
}

function conceptSelection(view, at) {
  const attributes = view.intents[at];
  if (!attributes) return null;
  const covers = view.covers.filter(([lower]) => view.sizes[lower]);
  return {
    kicker: "Concept",
    title: attributeTags(view, attributes),
    attributes,
    concepts: [at],
    figures: [[shareOf(view.sizes[at], view.objects), "Support"], ...trustFacts(view, "concepts", at)],
    related: [
      ["Narrower", covers.filter(([, upper]) => upper === at).map(([lower]) => lower), attributes],
      ["Wider", covers.filter(([lower]) => lower === at).map(([, upper]) => upper), []],
    ],
    filter: having(view, attributes),
  };
}

function periodSelection(view, at, position) {
  const [concept, period] = [conceptSelection(view, at), view.periods[position]];
  if (!concept || !period) return null;
  const open = period.sizes[at] > 0 && !period.closed[at];
  return {
    ...concept,
    kicker: `Concept in ${yearRange(period.start, period.end)}`,
    about: open && `Not closed: in this period it always comes with a further ${TOPIC}.`,
    figures: [[shareOf(period.sizes[at], period.objects), "Support in the period"]],
    related: [],
    period: position,
    filter: { ...concept.filter, years: [period.start, period.end] },
  };
}

function motifSelection(view, at) {
  const motif = view.motifs[at];
  if (!motif) return null;
  const concepts = view.shown.length > MOST_TRACED ? [] : motifConcepts(view, motif).sort((a, b) => a - b);
  const apart = motifName(motif) === "nominal";
  return {
    kicker: `${capitalized(motifName(motif))} motif`,
    title: motifTags(view, motif),
    about: `${MOTIF_MEANINGS[motifName(motif)]} Listed are the view's ${view.noun} with at least ${apart ? "one" : "two"} of them.`,
    attributes: motif.attributes,
    concepts,
    motif,
    figures: trustFacts(view, "motifs", at),
    related: [["Its concepts", concepts.filter((concept) => concept > 0), []]],
    filter: having(view, motif.attributes, { least: apart ? 1 : 2 }),
  };
}

function ruleSelection(view, at) {
  if (!view.rules[at]) return null;
  const [upper, lower] = view.rules[at];
  const [premise, joint] = [view.sizes[upper], view.sizes[lower]];
  return {
    ...conceptSelection(view, lower),
    kicker: "Rule",
    title: ruleTags(view, view.intents[upper], view.intents[lower]),
    about: `It holds for ${formatCount(joint)} of the ${counted(premise, view.noun)} with its premise.`,
    concepts: [upper, lower],
    figures: [[shareOf(joint, premise), "Confidence"], [view.lifts[at].toFixed(2), "Lift"], ...trustFacts(view, "rules", at)],
    related: [["Premise", [upper], []]],
  };
}

function implicationSelection(view, at) {
  if (!view.implications[at]) return null;
  const [premise, concept] = view.implications[at];
  const title = ruleTags(view, premise, view.intents[concept]);
  return { ...conceptSelection(view, concept), kicker: "Implication", title, about: "It has no exception in the view." };
}

/** Some attributes among all of the subject's objects, in the view's core or not. */
function combination(view, attributes, filter) {
  const concept = view.shown.find((at) => isSubset(attributes, view.intents[at]));
  const concepts = concept === undefined ? [] : [concept];
  return { title: attributeTags(view, attributes), attributes, concepts, figures: [], related: [], filter };
}

function surpriseSelection(view, at) {
  if (!view.trust?.surprises[at]) return null;
  const [attributes, , expected, q] = view.trust.surprises[at];
  return {
    ...combination(view, attributes, having(view, attributes, { core: false })),
    kicker: "Surprise",
    figures: [[expected.toFixed(1), "Expected by chance"], [q.toPrecision(2), "q-value"]],
  };
}

function yearsSelection(view, topic, start, end) {
  if (!report.topics[topic] || !(start <= end)) return null;
  const filter = { topics: [topic], least: 1, years: [start, end] };
  const kicker = `${capitalized(TOPIC)} in ${yearRange(start, end)}`;
  return { ...combination(view, [view.columns.indexOf(topic)], filter), kicker, title: tagOf(report.topics[topic].name) };
}

const SELECTIONS = new Map(
  Object.entries({
    concept: conceptSelection,
    period: periodSelection,
    motif: motifSelection,
    rule: ruleSelection,
    implication: implicationSelection,
    surprise: surpriseSelection,
    years: yearsSelection,
  }),
);

function readSelection(view, path) {
  const [kind, ...numbers] = path.split("/");
  return SELECTIONS.get(kind)?.(view, ...numbers.map(Number));
}
