// What a page knows of the server itself: its capabilities and its clock.
import { api } from "./api.js";

const atStart = document.querySelector("meta[name=capabilities]")?.getAttribute("content") ?? "";

let skew = 0;
let isChecking = false;

/** The server's time when it first answered this page. */
export let openedAt = Infinity;

/**
 * Whether the server has a capability. It preloads the module that a conditional on this call
 * chooses to import.
 * @param {string} capability
 */
export const can = (capability) => atStart.split(" ").includes(capability);

/** The server's time, which a phone's own clock may miss by minutes. */
export const now = () => Date.now() + skew;

/** Sets the clock. A server that has come back at another stage has other pages, so this one reloads. */
export async function checkServer() {
  if (isChecking) return;
  isChecking = true;
  const server = await api("/api/capabilities").catch(() => null); // It is asked again once it is back.
  isChecking = false;
  if (!server) return;
  skew = Date.parse(server.now) - Date.now();
  openedAt = Math.min(openedAt, now());
  if (server.capabilities.join(" ") !== atStart) location.reload();
}
