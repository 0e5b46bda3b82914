import { formatCountdown, formatMoment } from "./format.js";
import { translator } from "./i18n.js";
import { classes, html, useEffect, useState } from "./ui.js";

/** @import { Occasion } from "./contest.js" */
/** @import { Polled } from "./polling.js" */

const t = translator({
  opensIn: { en: "Opens in", zh: "距开始" },
  closesIn: { en: "Closes in", zh: "距截止" },
  frozen: { en: "Frozen", zh: "已封榜" },
  closed: { en: "Closed", zh: "已结束" },
  stale: {
    en: "Not up to date: last refreshed at {time}. Still trying.",
    zh: "榜单暂时无法更新，上次刷新于 {time}，正在重试。",
  },
});

const LAST_MINUTE = 60_000;

/**
 * The badges that say where a contest stands, and its countdown.
 * @param {{contest: Occasion}} props
 */
export function ContestStatus({ contest }) {
  const { game } = contest;
  if (!game) return null;
  const deadline = { upcoming: game.opens_at, open: game.closes_at, closed: null }[game.status];
  const label = t(game.status === "upcoming" ? "opensIn" : "closesIn");
  return html`
    ${game.frozen && html`<span class="badge">${t("frozen")}</span>`}
    ${game.status === "closed" && html`<span class="badge warn">${t("closed")}</span>`}
    ${deadline && html`<${Countdown} label=${label} until=${deadline} contest=${contest} />`}
  `;
}

/** @param {{label: string, until: string, contest: Occasion}} props */
export function Countdown({ label, until, contest }) {
  const left = Date.parse(until) - contest.now();
  const [, redraw] = useState({});
  useEffect(() => {
    // The server alone decides that time is up. Pages ask it a little apart from each other.
    const timer =
      left > 0
        ? setTimeout(redraw, left % 1000 || 1000, {})
        : setTimeout(contest.refresh, 250 + Math.random() * 1000);
    return () => clearTimeout(timer);
  }, [left > 0 ? left : contest.game]);
  return html`
    <span class=${classes("badge countdown", left <= LAST_MINUTE && "warn")} role="timer">
      ${label} <strong>${formatCountdown(left)}</strong>
    </span>
  `;
}

/**
 * Says so when what is on screen could not be refreshed.
 * @param {{polled: Polled<unknown>}} props
 */
export function StaleNotice({ polled: { error, updatedAt } }) {
  if (!error || !updatedAt) return null;
  const message = t("stale", { time: formatMoment(updatedAt) });
  return html`<p class="notice warn stale" role="alert">${message}</p>`;
}
