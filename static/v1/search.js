import { playerKey } from "./ranking.js";

/** @import { Entry } from "./ranking.js" */

/** Takes ë for e, and also ø for o and ł for l, which stripping accents would miss. */
const collator = new Intl.Collator("en", { usage: "search", sensitivity: "base" });

/**
 * The entries whose names contain the text, whatever the case and the accents.
 * @param {Entry[]} table
 * @param {string} text
 */
export function findPlayers(table, text) {
  const sought = playerKey(text);
  return table.filter((entry) => contains(entry.player, sought));
}

/**
 * @param {string} name
 * @param {string} part
 */
function contains(name, part) {
  for (let start = 0; start + part.length <= name.length; start++) {
    if (collator.compare(name.slice(start, start + part.length), part) === 0) return true;
  }
  return false;
}
