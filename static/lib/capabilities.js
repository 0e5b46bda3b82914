import { api } from "./api.js";

/** @returns {Promise<string[]>} */
export async function readCapabilities() {
  return (await api("/api/capabilities")).capabilities;
}

/** Without an answer a page starts as the quiz's, which asks again. */
const atStart = await readCapabilities().catch(() => /** @type {string[]} */ ([]));

/**
 * Whether the server had a capability when the page was opened.
 * @param {string} capability
 */
export function can(capability) {
  return atStart.includes(capability);
}
