import { DamagedError } from "./attempts.js";
import { t } from "./words.js";

/** @import { Word } from "./words.js" */

/**
 * An element of index.html.
 * @template {HTMLElement} [Type=HTMLElement]
 * @param {string} id
 */
export function byId(id) {
  return /** @type {Type} */ (document.getElementById(id));
}

/** @param {string} selector */
export function selectAll(selector) {
  return /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));
}

/**
 * Builds an element from a tag and its classes, as in "td.score". Strings are always text.
 * @param {string} selector
 * @param {...(Node | string)} children
 */
export function element(selector, ...children) {
  const [tag, ...classNames] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classNames);
  node.append(...children);
  return node;
}

/**
 * Gives each button marked `data-action="NAME"` the action of that name.
 * @param {Record<string, () => void>} actions
 */
export function bindActions(actions) {
  for (const [name, action] of Object.entries(actions)) {
    for (const button of selectAll(`[data-action="${name}"]`)) button.onclick = action;
  }
}

/**
 * Drops the second click of a double click, which would act on what the first one brought up: Undo
 * in the place of Delete, a dialog's button, an emptied form, or the next place on the podium.
 */
export function ignoreDoubleClicks() {
  /** @param {MouseEvent} event */
  const dropRepeat = (event) => {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", dropRepeat, { capture: true });
}

/**
 * Says how something went, in the paragraph with that id.
 * @param {string} id
 * @param {"good" | "bad"} tone
 * @param {Word} word
 * @param {Record<string, string | number>} [values]
 */
export function report(id, tone, word, values) {
  const role = tone === "bad" ? "alert" : "status";
  Object.assign(byId(id), { className: `notice ${tone}`, role, hidden: false });
  byId(id).textContent = t(word, values);
}

/**
 * Runs a change to storage and returns whether it was saved. If not, paragraph `id` says why.
 * @param {string} id
 * @param {() => void} change
 */
export function trySaving(id, change) {
  byId(id).hidden = true;
  try {
    change();
    return true;
  } catch (error) {
    if (error instanceof DamagedError) report(id, "bad", "refusedWhileDamaged");
    else if (!(error instanceof DOMException)) throw error;
    else report(id, "bad", error.name === "QuotaExceededError" ? "full" : "blocked");
    return false;
  }
}
