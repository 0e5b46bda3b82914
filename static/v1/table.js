// The table and the figures, which the desk and the wall both show.

import { formatDuration, formatMoment, formatNumber } from "../lib/format.js";
import { element } from "./dom.js";
import { summarise } from "./ranking.js";
import { t } from "./words.js";

/** @import { Entry } from "./ranking.js" */

export const METALS = ["gold", "silver", "bronze"];

/**
 * @typedef {object} Motion
 * @property {boolean} [fadeIn]  the rows enter one after another
 * @property {Set<string>} [flashing]  the players whose rows flash
 */

/**
 * @param {Entry[]} entries
 * @param {Motion} motion
 * @param {(entry: Entry) => HTMLElement} [editButton]  makes a last column
 */
export function boardTable(entries, { fadeIn, flashing }, editButton) {
  const head = element(
    "tr",
    element("th.rank", element("span", t("rank"))),
    element("th.who", element("span", t("name"))),
    element("th.score", element("span", t("score"))),
    element("th.time", element("span", t("time"))),
    element("th.when", element("span", t("submitted"))),
  );
  if (editButton) head.append(element("th.edit", element("span.visually-hidden", t("edit"))));

  const rows = entries.map((entry, index) => {
    const row = boardRow(entry);
    row.style.setProperty("--row", String(index));
    if (flashing?.has(entry.player)) row.classList.add("flash");
    if (editButton) row.append(element("td.edit", editButton(entry)));
    return row;
  });

  const table = element("table.board", element("thead", head), element("tbody", ...rows));
  table.ariaLabel = t("board");
  table.classList.toggle("settled", !fadeIn);
  return table;
}

/** @param {Entry} entry */
function boardRow({ rank, name, score, time_spent, submitted_at }) {
  const metal = METALS[rank - 1];
  return element(
    metal ? `tr.${metal}` : "tr",
    element("td.rank", metal ? element("span.medal", String(rank)) : String(rank)),
    element("td.who", Object.assign(element("span.name", name), { title: name })),
    element("td.score", formatNumber(score)),
    element("td.time", formatDuration(time_spent)),
    element("td.when", formatMoment(submitted_at)),
  );
}

/** @param {Entry[]} table */
export function figureItems(table) {
  const figures = summarise(table);
  return /** @type {const} */ (["participants", "average", "highest", "lowest"]).map((figure) =>
    element("div", element("dt", t(figure)), element("dd", formatNumber(figures[figure]))),
  );
}
