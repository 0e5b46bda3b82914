/** Takes ë for e, and also ø for o and ł for l, which stripping accents would miss. */
const collator = new Intl.Collator("en", { usage: "search", sensitivity: "base" });

/**
 * Whether a text holds what was typed into a search box, whatever the case, accents and width.
 * @param {string} text
 * @param {string} typed
 */
export function contains(text, typed) {
  const part = typed.trim();
  for (let start = 0; start + part.length <= text.length; start++) {
    if (collator.compare(text.slice(start, start + part.length), part) === 0) return true;
  }
  return false;
}
