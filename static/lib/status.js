import { freshness, noteChange, useFeed } from "./data.js";
import { formatCountdown, formatMoment } from "./format.js";
import { translator } from "./i18n.js";
import { now } from "./server.js";
import { classes, html, useEffect, useState } from "./ui.js";

/** @import { Game } from "./types.js" */

const t = translator({
  opensIn: { en: "Opens in", zh: "距开始" },
  closesIn: { en: "Closes in", zh: "距截止" },
  frozen: { en: "Frozen", zh: "已封榜" },
  closed: { en: "Closed", zh: "已结束" },
  live: { en: "Live · {count} online", zh: "实时 · {count} 人在线" },
  upToDate: { en: "Up to date", zh: "已是最新" },
  polled: { en: "As of {time}", zh: "截至 {time}" },
  reconnecting: { en: "Reconnecting · as of {time}", zh: "重连中 · 截至 {time}" },
  stale: { en: "Out of date", zh: "已停止更新" },
  staleSince: {
    en: "Out of date since {time}. This page will catch up by itself.",
    zh: "自 {time} 起未能更新，恢复后本页会自动刷新。",
  },
});

const TONES = { live: "good", polled: "", reconnecting: "warn", stale: "bad" };
const LAST_MINUTE = 60_000;

/**
 * Redraws the component after a while.
 * @param {number} delay
 */
export function useRedrawIn(delay) {
  const [, redraw] = useState({});
  useEffect(() => {
    const timer = setTimeout(redraw, delay, {});
    return () => clearTimeout(timer);
  });
}

/**
 * The light that says whether what is on screen is current.
 * @param {{isPast?: boolean}} props a past board is kept current too, but nobody is playing on it
 */
export function Freshness({ isPast }) {
  const count = useFeed().table?.online ?? 1;
  useRedrawIn(500);
  const { state, asOf } = freshness();
  const text = t(state === "live" && isPast ? "upToDate" : state, {
    count,
    time: formatMoment(asOf),
  });
  return html`<span class="badge freshness ${TONES[state]}">${text}</span>`;
}

/** Says so, where it cannot be missed, when what is on screen could not be read again. */
export function StaleNotice() {
  useFeed();
  const { state, asOf } = freshness();
  const message = t("staleSince", { time: formatMoment(asOf) });
  return state === "stale" && html`<p class="notice warn stale" role="alert">${message}</p>`;
}

/**
 * The badges that say where a contest stands, and its countdown.
 * @param {{game?: Game}} props
 */
export function ContestStatus({ game }) {
  if (!game) return null;
  const deadline = { upcoming: game.opens_at, open: game.closes_at, closed: null }[game.status];
  const label = t(game.status === "upcoming" ? "opensIn" : "closesIn");
  return html`
    ${game.frozen && html`<span class="badge">${t("frozen")}</span>`}
    ${game.status === "closed" && html`<span class="badge warn">${t("closed")}</span>`}
    ${deadline && html`<${Countdown} label=${label} until=${deadline} />`}
  `;
}

/** @param {{label: string, until: string}} props */
export function Countdown({ label, until }) {
  const left = Date.parse(until) - now();
  useRedrawIn(left > 0 ? left % 1000 || 1000 : 1000);
  // The server alone decides that time is up, so the page asks it each second until it has.
  useEffect(() => void (left <= 0 && noteChange()), [Math.ceil(left / 1000)]);
  return html`
    <span class=${classes("badge countdown", left <= LAST_MINUTE && "warn")} role="timer">
      ${label} <strong>${formatCountdown(left)}</strong>
    </span>
  `;
}
