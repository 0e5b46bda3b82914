// Looking at a round that another has replaced.
import { useData } from "../lib/data.js";
import { readRules } from "../lib/game.js";
import { translator } from "../lib/i18n.js";
import { pastRound, roundOptions } from "../lib/rounds.js";
import { html } from "../lib/ui.js";
import { address, go, Link } from "./address.js";

/** @import { Game } from "../lib/types.js" */

const t = translator({
  choose: { en: "Results of", zh: "查看轮次" },
  past: { en: "These are the results of round {round}.", zh: "这是第 {round} 轮的结果。" },
  back: { en: "Back to the current round", zh: "回到本轮" },
});

/**
 * The past round that the address names, if any, and the rules of the round on show. A past round's
 * scores mean nothing without its rules, so those are undefined until they have arrived.
 * @param {Game | undefined} current
 */
export function useRound(current) {
  const round = pastRound(current, address().round);
  const { data, error } = useData(readRules, current && round ? [current.game_id, round] : null);
  return { round, rules: round ? data : current, error };
}

/**
 * Each round may have a calendar of its own, so the period is not kept.
 * @param {string} round
 */
const toRound = (round) => ({ round, date: "", period: "" });

/** @param {{current: Game, round?: number}} props */
export function RoundPicker({ current, round }) {
  if (current.round === 1) return null;
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const choose = (event) => go(toRound(event.currentTarget.value));
  return html`
    <select class="round-picker" aria-label=${t("choose")} value=${round ?? ""} onChange=${choose}>
      ${roundOptions(current)}
    </select>
  `;
}

/** @param {{round?: number}} props */
export function PastRoundNotice({ round }) {
  if (!round) return null;
  return html`
    <p class="notice cluster spread">
      <span>${t("past", { round })}</span>
      <${Link} class="button small" to=${toRound("")}>${t("back")}<//>
    </p>
  `;
}
