// Chromium gives all pages on disk one localStorage between them, so each saved copy adds its own path
// to its keys. An id inside the file would not do: a copy made in the file manager would have it too,
// and clearing that copy would empty the original.

export const isSavedCopy = !location.protocol.startsWith("http");

const MARK = "@";

/**
 * The key under which this copy keeps something. The served page has an origin to itself.
 * @param {string} key
 */
export function ownKey(key) {
  return isSavedCopy ? keyAt(key, location.host + location.pathname) : key;
}

/**
 * @param {string} key
 * @param {string} path  empty for the copies of earlier versions, which all used the bare key
 */
export function keyAt(key, path) {
  return path ? key + MARK + path : key;
}

/**
 * The paths of the other copies that keep something under `key`, as far as the browser shows them.
 * @param {string} key
 */
export function otherPaths(key) {
  return Object.keys(localStorage)
    .filter((stored) => stored === key || stored.startsWith(key + MARK))
    .filter((stored) => stored !== ownKey(key))
    .map((stored) => stored.slice(key.length + MARK.length))
    .sort();
}
