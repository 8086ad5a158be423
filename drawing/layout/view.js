// Reading a view (analysis/view.py) as it arrives in JSON, where named tuples are arrays.

/** A drawing that nobody could read. The message names the option that makes it smaller. */
class TooLarge extends Error {
  constructor(view, what, count, limit) {
    const option = view.noun === "terms" ? "Lower --top or raise --min-support" : "Raise --min-support";
    super(`${formatCount(count)} ${what} are too many to read in one drawing (the limit is ${limit}). ${option}.`);
  }
}

const isSubset = (small, large) => small.every((item) => large.includes(item));
const attributeNoun = (view) => (view.noun === "objects" ? "attribute" : "topic");
const readMotif = ([type, attributes, supported]) => ({ type, attributes, supported });
const namesOf = (view, attributes) => attributes.map((attribute) => shorten(view.attributes[attribute]));
const objectsWith = (view, attributes) => view.patterns.filter((p) => isSubset(attributes, p.attributes));
const inCore = (view, pattern) => pattern.attributes.length >= view.parameters.core[0];

function readView(raw) {
  return {
    ...raw,
    // An empty bottom is no evidence that topics occur together, so it is never shown.
    shown: range(raw.intents.length).filter((concept) => concept === 0 || raw.sizes[concept] > 0),
    motifs: raw.motifs.map(readMotif),
    patterns: raw.patterns.map(([attributes, size, examples]) => ({ attributes, size, examples })),
    periods: raw.periods.map(([start, end, objects, sizes, closed]) => ({ start, end, objects, sizes, closed })),
  };
}

/** The highest shown concept that has all these attributes, if there is one. Concepts come from the top down. */
function closure(view, attributes) {
  return view.shown.find((concept) => isSubset(attributes, view.intents[concept]));
}

/** The concepts that make up a motif: the closures of the intents cut down to its attributes. */
function motifConcepts(view, motif) {
  const cut = (concept) => view.intents[concept].filter((attribute) => motif.attributes.includes(attribute));
  return [...new Set(view.shown.map((concept) => closure(view, cut(concept))))];
}

/** The covers on one path between each two neighbours among the concepts, as "lower upper". */
function coversJoining(view, concepts) {
  const below = (a, b) => a !== b && isSubset(view.intents[b], view.intents[a]);
  const joining = new Set();
  for (const lower of concepts) {
    const above = concepts.filter((upper) => below(lower, upper));
    for (const upper of above.filter((c) => !above.some((other) => below(other, c)))) {
      for (let at = lower; at !== upper; ) {
        const cover = view.covers.find(([from, to]) => from === at && (to === upper || below(to, upper)));
        joining.add(cover.join(" "));
        at = cover[1];
      }
    }
  }
  return joining;
}

function describeConcept(view, concept) {
  // A name that is too long for its node is whole in that node's tooltip.
  const name = (a) => (closure(view, [a]) === concept ? view.attributes[a] : shorten(view.attributes[a]));
  const names = view.intents[concept].map(name).join(" + ") || "All";
  return `${names}: ${counted(view.sizes[concept], view.noun)}`;
}

/** Terms and the objects of a small table are worth naming in a drawing. Documents are counted. */
const namesObjects = (view) => view.noun === "terms" || (view.noun === "objects" && view.objects <= 60);

/** Lines that name a few of the patterns' objects and count the rest. */
function objectLines(view, patterns) {
  const core = patterns.filter((pattern) => inCore(view, pattern));
  const count = sum(core.map((pattern) => pattern.size));
  const examples = namesObjects(view) ? core.flatMap((pattern) => pattern.examples) : [];
  const lines = examples.slice(0, count > 3 ? 2 : 3).map((example) => shorten(example, 22));
  if (count > lines.length) lines.push(`${lines.length ? "+" : ""}${formatCount(count - lines.length)}`);
  return lines;
}

/** A legend entry for the attributes that no shown concept has, or for a view with nothing in it. */
function leftOutEntries(view) {
  if (!view.objects) {
    const { core, threshold } = view.parameters;
    const remedy = view.total ? ` Lower --core ${core}${threshold === null ? "" : " or --threshold"}.` : "";
    return [{ text: `The view has no ${view.noun}.${remedy}` }];
  }
  const absent = range(view.attributes.length).filter((attribute) => closure(view, [attribute]) === undefined);
  if (!absent.length) return [];
  const listed = absent.length <= 3 ? namesOf(view, absent).join("; ") : counted(absent.length, `${attributeNoun(view)}s`);
  const reason = view.parameters.min_support ? "Below the minimum support" : `With none of these ${view.noun}`;
  return [{ text: `${reason}, and not drawn: ${listed}` }];
}
