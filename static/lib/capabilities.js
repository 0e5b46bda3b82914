import { api } from "./api.js";

/** @returns {Promise<string[]>} */
export async function readCapabilities() {
  return (await api("/api/capabilities")).capabilities;
}

const atStart = document.querySelector("meta[name=capabilities]")?.getAttribute("content") ?? "";

/**
 * Whether the server had a capability when the page was opened. The server preloads the module
 * that a conditional on this call chooses to import.
 * @param {string} capability
 */
export function can(capability) {
  return atStart.split(" ").includes(capability);
}
