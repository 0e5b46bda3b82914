// The main view, below the form: the top of the table, a search of the rest, and the figures.

import { contains } from "../lib/search.js";
import { openAttempts } from "./corrections.js";
import { byId, element } from "./dom.js";
import { playerKey } from "./ranking.js";
import { boardTable, figureItems } from "./table.js";
import { t } from "./words.js";

/** @import { Contest } from "./contest.js" */
/** @import { Entry } from "./ranking.js" */
/** @import { Motion } from "./table.js" */

const TOP = 20;

/** @type {HTMLInputElement} */
const searchInput = byId("search");

/** @param {() => void} redraw */
export function setUpSearch(redraw) {
  searchInput.oninput = redraw;
  // A forgotten search would hide the score that is being entered.
  byId("entry").addEventListener("input", () => {
    if (searchInput.value === "") return;
    searchInput.value = "";
    redraw();
  });
}

/**
 * @param {Contest} contest
 * @param {Motion} motion
 */
export function drawDesk({ table, damaged, blocked }, motion) {
  byId("blocked").hidden = !blocked;
  byId("damaged").hidden = damaged === undefined;

  const sought = playerKey(searchInput.value);
  const found = sought ? table.filter(({ player }) => contains(player, sought)) : table;
  byId("board-title").textContent = sought
    ? t("matches", { count: found.length })
    : t("top", { count: TOP });
  byId("board").replaceChildren(
    found.length > 0
      ? boardTable(found.slice(0, TOP), motion, entriesButton)
      : element("p.empty", t(table.length > 0 ? "noMatch" : "noScores")),
  );
  const more = found.length > TOP ? t("more", { count: found.length - TOP }) : "";
  byId("board-note").textContent = `${more} ${sought ? "" : prizeTie(table)}`.trim();
  byId("figures").replaceChildren(...figureItems(table));
}

/** @param {Entry} entry */
function entriesButton(entry) {
  const label = t("attemptsOf", { name: entry.name });
  return Object.assign(element("button.button.quiet", "⋯"), {
    id: `entries-of-${entry.rank}`,
    title: label,
    ariaLabel: label,
    onclick: () => openAttempts(entry),
  });
}

/**
 * Points out a medal that was decided by something other than the score.
 * @param {Entry[]} table
 */
function prizeTie([, , third, fourth]) {
  if (!fourth || third.score !== fourth.score) return "";
  return t(third.time_spent === fourth.time_spent ? "tieByArrival" : "tieByTime");
}
