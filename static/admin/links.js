// Addresses that leave the console, for a colleague or a screen.
import { withQuery } from "../lib/api.js";

/** @import { Query } from "../lib/api.js" */

/** @param {string} address */
export const othersCanReach = (address) =>
  !/^(127\.|localhost$|\[::1\]$)/.test(new URL(address).hostname);

/**
 * The key goes in the fragment, which no server or proxy logs.
 * @param {string} path
 * @param {Query} query
 * @param {string} [key]
 */
export function linkWithKey(path, query, key) {
  return withQuery(path, query) + (key ? `#token=${key}` : "");
}
