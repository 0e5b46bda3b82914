// Credentials travel in a link's fragment, which no server or proxy logs.

/** A named key has no other characters, so whatever a chat program has glued on is left behind. */
const KEY = /^lk_[A-Z2-7]+/;

/**
 * A field of a link's fragment.
 * @param {string} link or just its fragment, with the `#`
 * @param {string} name
 */
export function fieldIn(link, name) {
  const start = link.indexOf("#");
  return start < 0 ? null : new URLSearchParams(link.slice(start + 1)).get(name);
}

/** @param {string} link */
export const tokenIn = (link) => fieldIn(link, "token");

/**
 * The named key in a link, if its token is one.
 * @param {string} link or a bare token
 */
export const keyIn = (link) => KEY.exec(tokenIn(link) ?? link)?.[0];

/** Takes the fragment out of the address bar and this history entry, so that nobody shares it by accident. */
export function clearFragment() {
  history.replaceState(null, "", location.pathname + location.search);
}
