// The one table that the address asks for, with the lines above and below it.
import { BoardTable } from "../lib/board.js";
import { Logo } from "../lib/brand.js";
import { useGroupTable, useTable } from "../lib/game.js";
import { isShutOut } from "../lib/gate.js";
import { groupRule, GroupTable, kindTitle } from "../lib/groups.js";
import { dimensionName, seasonName } from "../lib/periods.js";
import { ContestStatus, Freshness, StaleNotice } from "../lib/status.js";
import { html } from "../lib/ui.js";
import { asked } from "./address.js";
import { t } from "./words.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Game, GroupKind, PeriodInfo } from "../lib/types.js" */

/**
 * @typedef {object} Shown
 * @property {Game} game as it is now
 * @property {Game} rules the game as it was in the round on show
 * @property {number} [round] a past one
 */

const { gameId, top, dimension, department, team } = asked;

/** @param {Shown} shown */
export function Players(shown) {
  const view = { dimension, offset: 0, round: shown.round, department, team };
  const { data: table, error } = useTable(gameId, view, top);
  const note = table && t("players", { count: table.total });
  return html`
    <${Frame} ...${{ shown, table, error, note }} subject=${department ?? team}>
      <${BoardTable} game=${shown.rules} entries=${table?.entries} />
    <//>
  `;
}

/** @param {Shown & {kind: GroupKind}} props */
export function Groups({ kind, ...shown }) {
  const view = { dimension, offset: 0, round: shown.round, kind };
  const { data: table, error } = useGroupTable(gameId, view, top);
  const note = groupRule(shown.rules);
  return html`
    <${Frame} ...${{ shown, table, error, note }} subject=${kindTitle(kind)}>
      <${GroupTable} game=${shown.rules} kind=${kind} groups=${table?.entries} />
    <//>
  `;
}

/**
 * @param {object} props
 * @param {Shown} props.shown
 * @param {PeriodInfo & {total: number}} [props.table]
 * @param {ApiError} [props.error]
 * @param {string} [props.subject] whose table it is, unless it is everyone's
 * @param {string} [props.note]
 * @param {unknown} props.children the table, which is drawn once it has rows
 */
function Frame({ shown: { game, round }, table, error, subject, note, children }) {
  const captions = [subject, periodCaption(table), round && t("round", { round })].filter(Boolean);
  const isUpcoming = !round && game.status === "upcoming";
  const remark = table ? t(isUpcoming ? "upcoming" : "empty") : explain(error);
  // The rows scroll in a frame that is too low for them, so the keyboard must be able to reach them.
  const rows = html`<div class="embed-rows" role="region" aria-label=${t("board")} tabindex="0">
    ${children}
  </div>`;
  return html`
    <header class="embed-head">
      <${Logo} game=${game} />
      <div class="embed-title">
        <h1 class="neon">${game.game_name}</h1>
        ${captions.length > 0 && html`<p class="muted">${captions.join(" · ")}</p>`}
      </div>
      ${!round && html`<${ContestStatus} game=${game} />`}
    </header>
    ${table && html`<${StaleNotice} />`} ${table?.total ? rows : html`<${Remark} text=${remark} />`}
    <footer class="embed-foot">
      <p class="muted">${note}</p>
      <${Freshness} isPast=${Boolean(round)} />
    </footer>
  `;
}

/** @param {PeriodInfo} [table] */
function periodCaption(table) {
  if (dimension === "alltime") return undefined;
  return dimension === "season" && table ? seasonName(table.period) : dimensionName(dimension);
}

/**
 * Stands in for a table.
 * @param {{text: string}} props
 */
export function Remark({ text }) {
  return html`<p class="empty" role="status">${text}</p>`;
}

/**
 * Says why there is nothing to show yet.
 * @param {ApiError} [error]
 */
export function explain(error) {
  if (!error) return t("loading");
  if (error.code === "unknown_game") return t("unknownGame", { id: gameId });
  if (isShutOut(error)) return t("private");
  if (error.isRefusal) return error.message;
  // A frame that has no origin may read the API only if the server lets every site do so.
  return t(error.code === "network" && window.origin === "null" ? "sandboxed" : "failed");
}
