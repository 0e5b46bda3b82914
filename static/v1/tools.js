// The organiser's buttons: exports, backups, clearing, and the way out of damaged storage.

import { saveFile } from "../lib/browser.js";
import { clearAttempts, mergeAttempts, parseAttempts, setDamageAside } from "./attempts.js";
import { readContest } from "./contest.js";
import { bindActions, byId, report, trySaving } from "./dom.js";
import { standingsCsv } from "./files.js";

/** @import { Attempt } from "./ranking.js" */

/** @type {(name: string, type: string, text: string) => void} */
const download = (name, type, text) => saveFile(new File([text], name, { type }));

/** @param {string} pageSource this page, as it was before anything was drawn in it */
export function setUpTools(pageSource) {
  /** @type {HTMLInputElement} */
  const picker = byId("backup");
  picker.onchange = async () => {
    for (const file of picker.files ?? []) loadBackup(file.name, await file.text());
    picker.value = ""; // Or choosing the same file again would not count as a change.
  };

  bindActions({
    exportCsv: () => download("leaderboard.csv", "text/csv", standingsCsv(readContest().table)),
    exportJson() {
      const backup = JSON.stringify(readContest().attempts, null, 2);
      download("leaderboard.json", "application/json", backup);
    },
    loadBackup: () => picker.click(),
    savePage() {
      download("leaderboard.html", "text/html", pageSource);
      report("tools-outcome", "good", "pageSaved");
    },
    askToClear: () => /** @type {HTMLDialogElement} */ (byId("confirm-clear")).showModal(),
    clear() {
      if (trySaving("tools-outcome", clearAttempts)) report("tools-outcome", "good", "cleared");
    },
    saveDamaged() {
      download("leaderboard-damaged.txt", "text/plain", readContest().damaged ?? "");
    },
    setAside: () => trySaving("damaged-outcome", setDamageAside),
  });
}

/**
 * All or nothing, and never at the cost of an entry that is already here.
 * @param {string} file
 * @param {string} text
 */
function loadBackup(file, text) {
  const { attempts, damaged } = parseAttempts(text);
  // A server's export tells namesakes apart by department, and this page would merge them.
  if (damaged !== undefined || attempts.some((attempt) => "department" in attempt)) {
    report("tools-outcome", "bad", "notABackup", { file });
    return;
  }
  addMissing(attempts);
}

/** @param {Attempt[]} attempts */
export function addMissing(attempts) {
  trySaving("tools-outcome", () => {
    const added = mergeAttempts(attempts);
    report("tools-outcome", "good", "loaded", { added, present: attempts.length - added });
  });
}
