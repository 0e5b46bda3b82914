// A row's named parts: in columns on the wall, and under the name elsewhere.
import { formatScore } from "./format.js";
import { translator } from "./i18n.js";
import { namedParts } from "./rules.js";
import { html } from "./ui.js";

/** @import { Entry, Game } from "./types.js" */

/**
 * @typedef {object} Columns
 * @property {string[]} names
 * @property {number} first how many of the game's parts come before these
 * @property {number} width of each, in characters
 * @property {number} scale of their type, against the row's
 */

const t = translator({
  played: { en: "{count} of {total} rounds", zh: "已赛 {count} / {total} 个环节" },
});

/** A longer list is folded, or fifty rows would run to many screens. */
const MOST_UNFOLDED = 6;
/** More columns than this are too narrow for their names, and are numbered. */
const MOST_NAMED = 8;
/** The characters that the columns may take of a row, at the row's own size. */
const ROOM = 24;
const SMALLEST_SCALE = 0.6;
/** The server sends a row's parts only for a list up to this long. */
const MOST_IN_A_ROW = 24;

/**
 * Every part if all can be read from afar, and otherwise the latest that have been played.
 * @param {Game} game
 * @param {Entry[]} entries
 * @returns {Columns | undefined}
 */
export function partColumns(game, entries) {
  const all = namedParts(game);
  if (all.length === 0 || all.length > MOST_IN_A_ROW) return undefined;
  const scores = entries.flatMap(({ parts = {} }) => Object.values(parts));
  const width = 1 + Math.max(2, ...scores.map((score) => formatScore(game, score).length));
  const count = Math.min(all.length, Math.floor(ROOM / SMALLEST_SCALE / width));
  const played = all.map((name) => entries.some((entry) => scoreOf(entry, name) !== undefined));
  const first = Math.max(0, played.lastIndexOf(true) + 1 - count);
  const scale = Math.min(1, ROOM / (count * width));
  const roomyWidth = Math.max(width, Math.min(ROOM / count, 6));
  return { names: all.slice(first, first + count), first, width: roomyWidth, scale };
}

/** @param {{columns: Columns}} props */
export function PartHeadings({ columns: { names, first } }) {
  return names.map((name, index) => {
    const label = names.length > MOST_NAMED ? first + index + 1 : name;
    return html`<th class="part" title=${name}><span>${label}</span></th>`;
  });
}

/** @param {{game: Game, entry: Entry, columns: Columns}} props */
export function PartCells({ game, entry, columns }) {
  return columns.names.map(
    (name) => html`<td class="part">${formatScore(game, scoreOf(entry, name))}</td>`,
  );
}

/** @param {{game: Game, entry: Entry}} props */
export function PartList({ game, entry }) {
  const all = namedParts(game);
  const played = all.filter((name) => scoreOf(entry, name) !== undefined);
  const items = played.map(
    (name) => html`<li><bdi>${name}</bdi> <b>${formatScore(game, scoreOf(entry, name))}</b></li>`,
  );
  const list = html`<ul>
    ${items}
  </ul>`;
  if (all.length <= MOST_UNFOLDED) return list;
  return html`
    <details>
      <summary>${t("played", { count: played.length, total: all.length })}</summary>
      ${list}
    </details>
  `;
}

/**
 * A part may have any name, "constructor" too.
 * @param {Entry} entry
 * @param {string} name
 */
function scoreOf({ parts = {} }, name) {
  return Object.hasOwn(parts, name) ? parts[name] : undefined;
}
