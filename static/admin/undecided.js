// Scores of this round that screening has neither let through nor rejected. Until they are decided the
// standings may change, and a new round rejects them.
import { formatScore } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { can } from "../lib/server.js";
import { html } from "../lib/ui.js";
import { addressOfCase, nameOf } from "./game.js";
import { OF_SERVER, useLoad } from "./loading.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Case, Cases } from "./screening/client.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  waiting: {
    en: "{count} scores of this round are waiting for review.",
    one: "1 score of this round is waiting for review.",
    zh: "本轮有 {count} 条成绩等待审核。",
  },
  pending: {
    en: "{count} scores are still being screened.",
    one: "1 score is still being screened.",
    zh: "有 {count} 条成绩仍在检查中。",
  },
  review: { en: "Review {name}’s {score}", zh: "审核 {name} 的成绩 {score}" },
});

const MOST_LINKED = 3;

/** @type {Cases} */
const NONE = { scores: [], total: 0, pending: 0 };

/**
 * @param {Desk} desk
 * @returns {Cases | undefined} undefined while it is not known
 */
export function useUndecided(desk) {
  const screens = can("anticheat");
  const { data } = useLoad(desk, desk.client.undecided, screens ? [MOST_LINKED] : null, OF_SERVER);
  return screens ? data : NONE;
}

/** @param {Cases} cases */
export const countUndecided = ({ total, pending = 0 }) => total + pending;

/** @param {{game: Game, cases: Cases, consequence: string}} props */
export function Undecided({ game, cases, consequence }) {
  if (countUndecided(cases) === 0) return null;
  const { scores, total, pending = 0 } = cases;

  /** @param {Case} score */
  const link = (score) => html`
    <a key=${score.id} class="button small" href=${addressOfCase(score.id)}>
      ${t("review", { name: nameOf(score), score: formatScore(game, score.score) })}
    </a>
  `;

  return html`
    <div class="notice warn stack full undecided" role="status">
      <div>
        ${total > 0 && html`<h3>${t("waiting", { count: total })}</h3>`}
        ${pending > 0 && html`<h3>${t("pending", { count: pending })}</h3>`}
        <p>${consequence}</p>
      </div>
      ${total > 0 && html`<div class="cluster">${scores.map(link)}</div>`}
    </div>
  `;
}
