// Measuring, shortening and wrapping labels.

const LONGEST_NAME = 64; // characters
const LEADING = 1.17;

/** The width of a character at font size 1. The page asks its canvas; Python sends a table. */
const typeface = { advance: null };

const textWidth = (text, size) => size * sum(Array.from(text, (character) => typeface.advance(character)));
const formatCount = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
const counted = (count, plural) => `${formatCount(count)} ${count === 1 ? plural.replace(/s$/, "") : plural}`;

function formatShare(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${share < 1 ? Math.min(99, Math.round(100 * share)) : 100}%`;
}

/** Long names lose their middle, since names that start alike often differ at the end. */
function shorten(name, longest = LONGEST_NAME) {
  const characters = Array.from(name.replace(/\s+/g, " "));
  if (characters.length > longest) {
    const tail = Math.floor(longest / 5);
    characters.splice(longest - tail - 1, characters.length - longest + 1, "…");
  }
  return characters.join("");
}

/** Lines of about `width`. A word is only broken where it is far wider, and no line starts with / or &. */
function wrap(text, size, width) {
  const widest = Math.max(width, 11 * size);
  const lines = [""];
  for (const word of text.split(/ (?![/&](?: |$))/)) {
    const joined = lines.at(-1) ? `${lines.at(-1)} ${word}` : word;
    if (textWidth(joined, size) <= width) {
      lines[lines.length - 1] = joined;
      continue;
    }
    if (lines.at(-1)) lines.push("");
    for (const character of word) {
      if (textWidth(lines.at(-1) + character, size) > widest) lines.push("");
      lines[lines.length - 1] += character;
    }
  }
  return lines;
}

/** Lines of text with the size of the box that holds them. */
function textBlock(lines, size) {
  const width = Math.max(0, ...lines.map((line) => textWidth(line, size)));
  return { lines, size, width, height: lines.length * size * LEADING };
}

/** The names of one node. Where there are several, a bullet starts each. */
function nameBlock(names, size, width) {
  const bullet = names.length > 1 ? "•\u00a0" : "";
  const lines = names.flatMap((name) => {
    // A topic that is named by its first terms reads best with one on each line.
    const terms = shorten(name).split(/(?<= \/) /);
    const stacked = !bullet && terms.length <= 3 && width < Infinity;
    return (stacked ? terms : [bullet + terms.join(" ")]).flatMap((part) => wrap(part, size, width));
  });
  return textBlock(lines, size);
}
