// Tells the organiser when the server's limits turn players away, or soon will, and what to do about it.
import { formatNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { useLoad } from "./loading.js";

/** @import { Desk } from "./types.js" */

/** @typedef {{used: number, limit: number}} Gauge */
/** @typedef {{count: number, code: string}} Refusals */
/**
 * @typedef {Partial<Record<typeof CEILINGS[number], Gauge>> &
 *   {refused?: Refusals, refused_elsewhere?: Refusals}} Limits
 */

const t = translator({
  full: { en: "Players are being turned away", zh: "有选手被拒绝" },
  nearlyFull: { en: "Players may soon be turned away", zh: "即将达到服务器上限" },
  round_players: {
    en: "This round has {used} of the {limit} players who may join by themselves. To make room, start a new round, give people personal links, or have limits.round_players raised.",
    zh: "本轮自行加入的选手已有 {used} 人，上限为 {limit} 人。可以开始新一轮、给选手发专属链接，或请管理员调高 limits.round_players。",
  },
  round_bytes: {
    en: "This round has used {percent}% of its room for scores. To make more, start a new round, give people personal links, or have limits.round_mb raised.",
    zh: "本轮的成绩空间已用 {percent}%。可以开始新一轮、给选手发专属链接，或请管理员调高 limits.round_mb。",
  },
  server_bytes: {
    en: "The open games together have used {percent}% of the server’s room for scores. To make more, close the games that are over, or have limits.round_mb raised.",
    zh: "所有进行中的游戏已用去服务器成绩空间的 {percent}%。可以结束已完成的游戏，或请管理员调高 limits.round_mb。",
  },
  accounts: {
    en: "The server has {used} of the {limit} accounts that people may make themselves. To make room, have limits.accounts raised.",
    zh: "自助注册的账号已有 {used} 个，上限为 {limit} 个。请管理员调高 limits.accounts。",
  },
  tooFast: {
    en: "One network or player has been sending too quickly, and is told to wait. If that is your own crowd, have limits.people_per_address raised.",
    zh: "某个网络或选手提交过快，已被要求稍后重试。如果那是你的参赛者，请管理员调高 limits.people_per_address。",
  },
  refused: { en: "Requests refused lately: {total}.", zh: "最近被拒绝的请求：{total} 个。" },
});

const CEILINGS = /** @type {const} */ ([
  "round_players",
  "round_bytes",
  "server_bytes",
  "accounts",
]);
const NEARLY = 0.8;

/** A refusal changes no game, so no stream tells of it. The page is right without this notice. */
const POLLED = { quiet: true, every: 5000 };

/** @param {{desk: Desk}} props */
export function LimitsNotice({ desk }) {
  const { data: limits = {} } = useLoad(desk, desk.client.limits, [], POLLED);
  const refusals = [limits.refused, limits.refused_elsewhere].filter((each) => each !== undefined);
  const total = refusals.reduce((sum, { count }) => sum + count, 0);

  const reasons = [];
  let isFull = false;
  for (const name of CEILINGS) {
    const gauge = limits[name];
    if (!gauge || gauge.used < NEARLY * gauge.limit) continue;
    isFull ||= gauge.used >= gauge.limit;
    reasons.push(t(name, figuresOf(gauge)));
  }
  const isTooFast = refusals.some(({ code }) => code === "rate_limited");
  if (isTooFast) reasons.push(t("tooFast"));
  if (reasons.length === 0) return null;

  return html`
    <div class="notice warn stack limits" role="status">
      <h3>${t(isFull || isTooFast ? "full" : "nearlyFull")}</h3>
      ${reasons.map((reason) => html`<p>${reason}</p>`)}
      ${total > 0 && html`<p>${t("refused", { total: formatNumber(total) })}</p>`}
    </div>
  `;
}

/** @param {Gauge} gauge */
function figuresOf({ used, limit }) {
  const percent = Math.min(100, Math.floor((100 * used) / limit));
  return { used: formatNumber(used), limit: formatNumber(limit), percent };
}
