// Starts the page, and stands in for it until then. The server inlines this with its imports.
import { recall } from "../lib/storage.js";

/** The import map gives this name to the page's own main.js. */
const MAIN = "main";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

const splash = find("ladder-splash");
const loading = find("ladder-splash [role=status]");
const failure = find("ladder-splash [role=alert]");

document.documentElement.dataset.theme = recall("theme") === "light" ? "light" : "dark";
// A browser remembers that a module failed until the page is loaded again.
find("ladder-splash button").addEventListener("click", () => location.reload());

loading.hidden = false;
try {
  await import(MAIN);
  splash.remove();
} catch (error) {
  loading.hidden = true;
  failure.hidden = false;
  throw error;
}
