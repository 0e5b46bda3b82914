// A saved copy that is moved or renamed starts empty. The browser still has the scores, and only the
// organiser knows which they are, so the page offers them all.

import { formatMoment } from "../lib/format.js";
import { attemptsOfOtherCopies, hasStored } from "./attempts.js";
import { byId, element } from "./dom.js";
import { isSavedCopy } from "./place.js";
import { adoptTitle } from "./settings.js";
import { addMissing } from "./tools.js";
import { t } from "./words.js";

/** @import { Contest } from "./contest.js" */
/** @import { Copy } from "./attempts.js" */

/** @param {Contest} contest */
export function setUpCopies(contest) {
  byId("before-moving").hidden = !isSavedCopy;
  byId("copies").toggleAttribute("open", contest.attempts.length === 0);
  drawCopies(contest);
  addEventListener("storage", (event) => {
    // This tab's own changes have no storageArea. Drawing for them would take the focus off the button.
    if (event.storageArea) drawCopies(contest);
  });
}

/**
 * The copies of earlier versions had one board between them. The first copy of this version goes on with it.
 * @param {Contest} contest
 */
export function inheritEarlierBoard({ blocked }) {
  if (!isSavedCopy || blocked || hasStored()) return;
  const copies = attemptsOfOtherCopies();
  if (copies.length === 1 && copies[0].path === "") adopt(copies[0]);
}

/** @param {Copy} copy */
function adopt({ path, attempts }) {
  adoptTitle(path);
  addMissing(attempts);
}

/** @param {Contest} contest */
export function drawCopies({ blocked }) {
  const copies = isSavedCopy && !blocked ? attemptsOfOtherCopies() : [];
  byId("copies").hidden = copies.length === 0;
  byId("copy-list").replaceChildren(...copies.map(copyItem));
}

/** @param {Copy} copy */
function copyItem({ path, attempts }) {
  const name = path ? readablePath(path) : t("earlierVersion");
  const last = formatMoment(attempts[attempts.length - 1].submitted_at);
  const summary = element("p.hint", t("copyHolds", { count: attempts.length, last }));
  const button = element("button.button.small", t("loadCopy"));
  button.onclick = () => adopt({ path, attempts });
  return element("li", element("div", element("p", name), summary), button);
}

/** @param {string} path */
function readablePath(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // It has a % that starts no escape.
  }
}
