// Small parts of the page. Text only ever enters as text nodes, so no name can become markup.

/** An element, from "tag.class.class", its attributes and "on..." listeners, and its children. */
function h(selector, properties = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== undefined) element.setAttribute(key, value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Anything empty or false among them is left out. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const plural = (kind) => (kind.endsWith("s") ? kind : kind.replace(/([^aeiou])y$/, "$1ie") + "s");
const yearRange = (start, end) => (start === end ? `${start}` : `${start}–${end}`);
const shareOf = (part, whole) => formatShare(part / (whole || 1));
const note = (...children) => h("p.note", {}, children);
const warning = (text) => h("p.warning", { role: "note" }, text);
const tagOf = (name) => h("span.tag", { title: name }, name);
const bar = (share) => h("span.meter", { style: `--share: ${share}`, "aria-hidden": true });

// Tooltips for the field's own words.
const MEANINGS = {
  threshold: "A document has a topic where the topic's weight in it is at least this.",
  coherence: "How often its top terms occur together: from -1 (never) through 0 (chance) to 1 (always).",
  refits: "The share of fits on resampled documents that found this topic again.",
  width: "The most concepts of which none lies within another.",
};

/** A row of [value, label, meaning]. */
function facts(...entries) {
  const fact = ([value, label, title]) => h("div", { title }, h("dt", {}, label), h("dd", {}, value));
  return h("dl.facts", {}, entries.filter(Boolean).map(fact));
}

function heading(kicker, title, ...beside) {
  return h("div.heading", {}, h("div.names", {}, h("p.kicker", {}, kicker), h("h1", { dir: "auto" }, title)), beside);
}

function card(title, about, ...children) {
  return h("section.card", {}, h("header", {}, h("h2", {}, title), about && note(about)), children);
}

/** Fills `holder` a page at a time, with a button for more. `render` makes the children for some items. */
function paged(holder, items, size, render) {
  const more = h("button.more", { onclick: showMore, hidden: "" });
  let shown = 0;
  async function showMore() {
    const page = items.slice(shown, shown + size);
    shown += page.length;
    holder.append(...(await render(page)));
    more.textContent = `Show more (${formatCount(shown)} of ${formatCount(items.length)} shown)`;
    more.hidden = shown === items.length;
  }
  showMore();
  return more;
}

/** Columns are [title, cell, class]. A click anywhere on a row is a click on its first link or button. */
function table(columns, items, rowProperties = () => ({})) {
  const shown = columns.filter(Boolean);
  const cells = (item) => shown.map(([, cell, kind]) => h("td", { class: kind }, cell(item)));
  const body = h("tbody", { onclick: clickRow, onkeydown: stepRows });
  const head = h("tr", {}, shown.map(([title, , kind]) => h("th", { class: kind, scope: "col" }, title)));
  const more = paged(body, items, 100, (page) => page.map((item) => h("tr", rowProperties(item), cells(item))));
  return h("div.rows", {}, h("table", {}, h("thead", {}, head), body), more);
}

function clickRow({ target }) {
  if (!target.closest("a, button")) target.closest("tr")?.querySelector("a, button")?.click();
}

function stepRows(event) {
  const [row, cell] = ["tr", "td"].map((name) => event.target.closest(name));
  const step = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  if (!step) return;
  event.preventDefault();
  let next = row[step];
  while (next && !next.cells[cell.cellIndex].querySelector("a, button")) next = next[step];
  next?.cells[cell.cellIndex].querySelector("a, button").focus();
}

/** Tabs from [key, label, count]. `choose` is called with the key of the first, and at each change. */
function tabs(label, entries, choose) {
  const buttons = entries.filter(Boolean).map(([key, text, count]) => {
    const onclick = ({ currentTarget }) => {
      for (const button of buttons) {
        button.setAttribute("aria-selected", button === currentTarget);
        button.tabIndex = button === currentTarget ? 0 : -1;
      }
      choose(key);
    };
    return h("button", { role: "tab", onclick }, text, count !== undefined && h("small", {}, ` ${count}`));
  });
  const onkeydown = ({ key, target }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const next = step && buttons.at((buttons.indexOf(target) + step) % buttons.length);
    next?.focus();
    next?.click();
  };
  buttons[0].click();
  return h("div.tabs", { role: "tablist", "aria-label": label, onkeydown }, buttons);
}
