// The prize-giving: third, second, first. A name is not in the page until it is revealed.

import { formatDuration } from "../lib/format.js";
import { bindActions, byId, element } from "./dom.js";
import { METALS } from "./table.js";
import { t } from "./words.js";

/** @import { Contest } from "./contest.js" */
/** @import { Entry } from "./ranking.js" */

/**
 * A presenter's clicker sends PageDown and PageUp.
 * @type {Record<string, number | undefined>}
 */
const KEY_STEPS = { " ": 1, ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

let revealed = 0;

/** @param {() => Contest} current */
export function setUpPodium(current) {
  const step = (by = 1) => {
    revealed = Math.max(0, Math.min(revealed + by, current().table.length, METALS.length));
    drawPodium(current());
  };
  bindActions({ reveal: () => step() });
  byId("places").onclick = () => step();
  addEventListener("keydown", (event) => {
    const by = KEY_STEPS[event.key];
    if (!by || event.altKey || event.metaKey || byId("places").hidden) return;
    // Or Space would also press whichever button was clicked last.
    event.preventDefault();
    if (!event.repeat) step(by);
  });
}

export function resetPodium() {
  revealed = 0;
  const places = METALS.map((metal, index) =>
    element(`li.place.${metal}`, element("div.step", String(index + 1))),
  );
  byId("places").replaceChildren(...places);
}

/** @param {Contest} contest */
export function drawPodium({ table }) {
  const winners = table.slice(0, METALS.length);
  const next = Math.max(0, winners.length - revealed);
  for (const [index, place] of [...byId("places").children].entries()) {
    showWinner(place, index >= next ? winners[index] : undefined);
  }
  byId("reveal").hidden = next === 0;
  byId("reveal").textContent = t("reveal", { place: next });
  const hint = winners.length > 0 ? t("revealKeys") : t("noScores");
  byId("wall-note").textContent = revealed === 0 ? hint : "";
}

/**
 * @param {Element} place
 * @param {Entry} [entry]
 */
function showWinner(place, entry) {
  const shown = place.querySelector(".winner");
  const winner = entry && winnerCard(entry);
  // Whoever is already on stage stays there, so that their entrance is not played again.
  if (shown?.textContent === winner?.textContent) return;
  shown?.remove();
  if (winner) place.prepend(winner);
  place.classList.toggle("revealed", Boolean(winner));
}

/** @param {Entry} entry */
function winnerCard({ name, score, time_spent }) {
  const result = t("result", { score, time: formatDuration(time_spent) });
  return element("div.winner", element("p.name", name), element("p.result", result));
}
