// Past rounds and final results in words, for the players' page and the console.
import { translator } from "./i18n.js";
import { html } from "./ui.js";

/** @import { Game, PeriodInfo } from "./types.js" */

const t = translator({
  round: { en: "Round {round}", zh: "第 {round} 轮" },
  current: { en: "Round {round} (current)", zh: "第 {round} 轮（本轮）" },
  final: { en: "Final", zh: "最终结果" },
  revised: { en: "Revised (revision {revision})", zh: "已修订（第 {revision} 版）" },
  notFinal: { en: "Not final yet", zh: "尚非最终结果" },
});

/**
 * The round that a text names, if the game has left it behind.
 * @param {Game | undefined} game
 * @param {string | undefined} text
 */
export function pastRound(game, text) {
  const round = Number(text);
  const isPast = game && Number.isInteger(round) && round >= 1 && round < game.round;
  return isPast ? round : undefined;
}

/**
 * The options of a list of rounds, newest first. The current one has the empty value.
 * @param {Game} game
 */
export function roundOptions(game) {
  const past = Array.from({ length: game.round - 1 }, (_, index) => game.round - 1 - index);
  return [
    html`<option value="">${t("current", { round: game.round })}</option>`,
    ...past.map((round) => html`<option value=${round}>${t("round", { round })}</option>`),
  ];
}

/**
 * Says whether a table that has ended will stay as it is. One that is still running needs no remark.
 * @param {{table?: PeriodInfo}} props
 */
export function Finality({ table }) {
  if (!table) return null;
  const { final, finalising, revision } = table;
  if (!final) return finalising && html`<span class="badge finality warn">${t("notFinal")}</span>`;
  const text = t(revision > 1 ? "revised" : "final", { revision });
  return html`<span class="badge finality good">${text}</span>`;
}
