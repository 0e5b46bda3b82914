// The dialog of one player's attempts. A deletion can be undone for as long as it stays open.

import { formatDuration, formatMoment, formatNumber } from "../lib/format.js";
import { deleteAttempt, mergeAttempts } from "./attempts.js";
import { byId, element, trySaving } from "./dom.js";
import { t } from "./words.js";

/** @import { Attempt, Entry } from "./ranking.js" */

/** @param {Entry} entry */
export function openAttempts({ name, rank, attempts }) {
  const headings = [t("score"), t("time"), t("submitted"), ""].map((text) => element("th", text));
  byId("attempts-title").textContent = t("attemptsOf", { name });
  byId("attempts-outcome").hidden = true;
  byId("attempt-rows").replaceChildren(
    element("thead", element("tr", ...headings)),
    element("tbody", ...attempts.map(attemptRow)),
  );
  /** @type {HTMLDialogElement} */
  const dialog = byId("attempts");
  // A change redraws the table, so the button that opened the dialog has to be found again.
  dialog.onclose = () => document.getElementById(`entries-of-${rank}`)?.focus();
  dialog.showModal();
}

/** @param {Attempt} attempt */
function attemptRow(attempt) {
  const button = element("button.button.small.danger", t("delete"));
  const row = element(
    "tr",
    element("td", formatNumber(attempt.score)),
    element("td", formatDuration(attempt.time_spent)),
    element("td", formatMoment(attempt.submitted_at)),
    element("td.number", button),
  );
  button.setAttribute("type", "button");
  button.onclick = () => {
    const deleting = !row.classList.contains("deleted");
    const change = () => (deleting ? deleteAttempt(attempt) : mergeAttempts([attempt]));
    if (!trySaving("attempts-outcome", change)) return;
    row.classList.toggle("deleted", deleting);
    button.classList.toggle("danger", !deleting);
    button.textContent = t(deleting ? "undo" : "delete");
  };
  return row;
}
