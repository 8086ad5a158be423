// The search box: entities by name, and topics by name or term, whatever the case and accents.

const MOST_MATCHES = 30;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const searchable = memoized(() => [
  ...entitiesBySize.map((entity) => ({ ...entity, also: entity.plain })),
  ...report.topics.map((topic) => ({ ...topic, kind: TOPIC, also: topic.terms.map(([term]) => term).join(" ") })),
].map((entry) => ({ ...entry, exact: folded(entry.name), text: ` ${folded(`${entry.name} ${entry.also}`)}` })));

/** Entries that hold every word: an equal name first, then those whose words start so, then by size. */
function matches(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const whole = words.join(" ");
  const rank = ({ exact, text }) => (exact === whole ? 0 : words.every((word) => text.includes(` ${word}`)) ? 1 : 2);
  const found = searchable().filter(({ text }) => words.every((word) => text.includes(word)));
  return [0, 1, 2].flatMap((wanted) => found.filter((entry) => rank(entry) === wanted));
}

function searchBox(holder) {
  const label = `Search ${[...kinds.slice(0, 3).map(plural), plural(TOPIC)].join(", ")}`;
  const list = h("ul", { id: "matches", role: "listbox", "aria-label": "Matches" });
  const status = h("p.note", { role: "status" });
  // A press on the list must not take the focus from the box, which would close the list.
  const popup = h("div.popup", { hidden: "", onmousedown: (event) => event.preventDefault() }, list, status);
  const input = h("input", {
    type: "search",
    role: "combobox",
    placeholder: label,
    autocomplete: "off",
    spellcheck: false,
    "aria-label": label,
    "aria-controls": "matches",
    "aria-expanded": false,
    oninput: update,
    onfocus: update,
    onblur: () => open(false),
    onkeydown: key,
  });
  let [shown, active] = [[], 0];

  function open(state) {
    popup.hidden = !state;
    input.setAttribute("aria-expanded", state);
  }

  function update() {
    const found = matches(input.value);
    shown = found.slice(0, MOST_MATCHES);
    fill(list, shown.map(option));
    status.textContent = found.length
      ? found.length > shown.length ? `${shown.length} of ${formatCount(found.length)} matches. Type more.` : ""
      : "No match. Only entities with a stored view are here; analyze --min-documents 1 stores them all.";
    open(true);
    activate(0);
  }

  function option(entry, at) {
    const about = `${entry.kind}${entry.size ? ` · ${formatCount(entry.size)}` : ""}`;
    const properties = { id: `match-${at}`, role: "option", onclick: () => go(entry) };
    return h("li", properties, h("span", { dir: "auto" }, entry.name), h("small", {}, about));
  }

  function activate(at) {
    active = at;
    [...list.children].forEach((row, index) => row.setAttribute("aria-selected", index === at));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  function go(entry) {
    input.value = "";
    input.blur();
    location.hash = entry.href;
  }

  function key(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && shown.length) activate((active + step + shown.length) % shown.length);
    else if (event.key === "Enter" && shown.length) go(shown[active]);
    else if (event.key === "Escape") input.blur();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
  fill(holder, input, h("kbd", { "aria-hidden": true }, "/"), popup);
}
