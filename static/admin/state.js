// Where the contest stands, in badges and in words.
import { formatMoment } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { ContestStatus } from "../lib/status.js";
import { html } from "../lib/ui.js";
import { VisibilityBadge } from "./visibility.js";

/** @import { Game } from "../lib/types.js" */

const t = translator({
  round: { en: "Round {round}", zh: "第 {round} 轮" },
  openBadge: { en: "Open", zh: "进行中" },
  podiumBadge: { en: "Podium", zh: "颁奖中" },
  upcoming: { en: "Not open yet", zh: "比赛尚未开始" },
  open: { en: "Taking scores", zh: "正在接收成绩" },
  closed: { en: "The contest is closed", zh: "比赛已结束" },
  opensAt: { en: "It opens at {time}.", zh: "将于 {time} 开始。" },
  closesAt: { en: "It closes at {time}.", zh: "将于 {time} 结束。" },
  untilClosed: { en: "It stays open until you close it.", zh: "未设结束时间，由你手动结束。" },
  correctable: { en: "You can still make corrections.", zh: "你仍然可以更正成绩。" },
});

/** @param {{game: Game}} props */
export function StateBadges({ game }) {
  return html`
    <span class="hint">${t("round", { round: game.round })}</span>
    ${game.status === "open" && html`<span class="badge good">${t("openBadge")}</span>`}
    <${ContestStatus} game=${game} />
    <${VisibilityBadge} game=${game} />
    ${game.podium.shown && html`<span class="badge good">${t("podiumBadge")}</span>`}
  `;
}

/** @param {{game: Game}} props */
export function Schedule({ game }) {
  return html`
    <div>
      <p class="headline">${t(game.status)}</p>
      <p class="hint">${whatComesNext(game)}</p>
    </div>
  `;
}

/** @param {Game} game */
function whatComesNext({ status, opens_at, closes_at }) {
  if (status === "closed") return t("correctable");
  if (status === "upcoming" && opens_at) return t("opensAt", { time: formatMoment(opens_at) });
  return closes_at ? t("closesAt", { time: formatMoment(closes_at) }) : t("untilClosed");
}
