// The contest's title, the theme and the language.

import { locale, switchLanguage } from "../lib/language.js";
import { recall, remember } from "../lib/storage.js";
import { bindActions, byId, selectAll } from "./dom.js";
import { keyAt, ownKey } from "./place.js";
import { t } from "./words.js";

/** @import { Word } from "./words.js" */

/** @type {HTMLInputElement} */
const titleInput = byId("title");
const rootElement = document.documentElement;

/** @param {() => void} redraw */
export function setUpSettings(redraw) {
  // The title follows other tabs. The theme does not: a bright wall may stand beside a dark laptop.
  rootElement.dataset.theme = recall("theme") === "light" ? "light" : "dark";
  followTitle();
  addEventListener("storage", followTitle);
  titleInput.oninput = () => {
    remember(ownKey("title"), titleInput.value);
    drawLabels();
  };

  bindActions({
    theme() {
      rootElement.dataset.theme = otherTheme();
      remember("theme", rootElement.dataset.theme);
      drawLabels();
    },
    language() {
      switchLanguage();
      drawLabels();
      redraw();
    },
  });
}

function followTitle() {
  titleInput.value = recall(ownKey("title")) ?? "";
  drawLabels();
}

/**
 * Takes the title of another saved copy, unless this one has its own.
 * @param {string} path
 */
export function adoptTitle(path) {
  if (titleInput.value !== "") return;
  remember(ownKey("title"), recall(keyAt("title", path)));
  followTitle();
}

function otherTheme() {
  return rootElement.dataset.theme === "light" ? "dark" : "light";
}

/** Fills in the fixed text of index.html. */
function drawLabels() {
  rootElement.lang = locale();
  document.title = titleInput.value.trim() || t("defaultTitle");
  for (const heading of selectAll("h1")) heading.textContent = document.title;
  for (const button of selectAll("[data-action=theme]")) button.textContent = t(otherTheme());
  for (const node of selectAll("[data-text]")) {
    node.textContent = t(/** @type {Word} */ (node.dataset.text));
  }
  for (const input of selectAll("[data-placeholder]")) {
    input.setAttribute("placeholder", t(/** @type {Word} */ (input.dataset.placeholder)));
  }
  for (const node of selectAll("[data-label]")) {
    node.ariaLabel = t(/** @type {Word} */ (node.dataset.label));
  }
}
