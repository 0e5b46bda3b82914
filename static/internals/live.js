// With `live`: PostgreSQL for the files, Redis for memory, and streams for polling.
import { formatBytes } from "../admin/units.js";
import { formatCountdown, formatNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Journal } from "./one-process.js";
import { Part } from "./part.js";

/** @import { Plan } from "./plan.js" */
/** @import { Key, Readings } from "./readings.js" */

const t = translator({
  behind: {
    en: "Keeps every record for good. It follows the journal, so no player waits for it.",
    zh: "永久保存全部记录。它跟在本地日志之后写入，选手无需等待。",
  },
  withoutBehind: {
    en: "The journal still takes scores. Its backlog grows until the database is back.",
    zh: "本地日志照常接收成绩，积压会一直增长，直到数据库恢复。",
  },
  ahead: {
    en: "Keeps every record, in one order that all instances share.",
    zh: "永久保存全部记录，所有实例看到的顺序完全一致。",
  },
  withoutAhead: {
    en: "Scores are refused until it is back, since none could be kept safe.",
    zh: "成绩无法安全保存，因此恢复之前一律拒收。",
  },
  records: { en: "Records", zh: "记录数" },
  size: { en: "Size", zh: "大小" },
  redis: {
    en: "Each board is a sorted set. It only follows the log: if it is lost, it is rebuilt.",
    zh: "每个榜单是一个有序集合。它只是日志的跟随者，丢了可以重建。",
  },
  withoutRedis: {
    en: "Scores are still kept. Ranks are refused, never wrong, until it has caught up with the log.",
    zh: "成绩照常保存。在它追上日志之前，宁可不给名次，也不给错的。",
  },
  keys: { en: "Keys", zh: "键数" },
  memory: { en: "Memory", zh: "内存" },
  commands: { en: "Commands a second", zh: "每秒命令数" },
  sample: { en: "Some of the keys", zh: "部分键" },
  key: { en: "Key, after “leaderboard:”", zh: "键（省略 leaderboard:）" },
  type: { en: "Type", zh: "类型" },
  members: { en: "Members", zh: "成员数" },
  ttl: { en: "Expires in", zh: "剩余有效期" },
  never: { en: "never", zh: "永久" },
  streams: { en: "Streams", zh: "实时推送" },
  streamsFor: {
    en: "Each page holds one connection open, and hears of a change without asking. A slow one skips to the newest board.",
    zh: "每个页面保持一条连接，有变化时由服务器主动推送。网速慢的直接跳到最新榜单。",
  },
  open: { en: "Open streams", zh: "连接数" },
  messages: { en: "Messages a second", zh: "每秒推送数" },
  skipped: { en: "Skipped", zh: "已跳过" },
});

/** @param {Plan} plan */
export function swap(plan) {
  plan.log = [Journal, Postgres];
  plan.ranks = Redis;
  plan.delivery = [Streams];
}

/** @param {Readings & {plan: Plan}} props */
export function Postgres({ stores: { postgres }, plan }) {
  const up = Boolean(postgres?.up);
  const behind = plan.log.includes(Journal);
  const figures = postgres?.up && [
    [t("records"), formatNumber(postgres.records)],
    [t("size"), formatBytes(postgres.bytes)],
  ];
  return html`<${Part}
    title="PostgreSQL"
    purpose=${t(behind ? "behind" : "ahead")}
    up=${up}
    without=${t(behind ? "withoutBehind" : "withoutAhead")}
    figures=${figures}
  />`;
}

/** @param {Readings & {plan: Plan}} props */
function Redis({ admin, stores: { redis }, plan }) {
  const figures = redis?.up &&
    !plan.shards && [
      [t("keys"), formatNumber(redis.keys)],
      [t("memory"), formatBytes(redis.bytes)],
      [t("commands"), formatNumber(redis.ops_per_second)],
    ];
  return html`
    <${Part}
      look="ranks"
      title="Redis"
      purpose=${t("redis")}
      up=${Boolean(redis?.up)}
      without=${t("withoutRedis")}
      figures=${figures}
      wire="left"
    >
      ${plan.shards && html`<${plan.shards} admin=${admin} />`}
      ${redis?.up && html`<${Keys} keys=${redis.sample} />`}
    <//>
  `;
}

/** @param {{keys: Key[]}} props */
function Keys({ keys }) {
  /** @param {Key} key */
  const row = ({ key, type, size, ttl_seconds }) => html`
    <tr key=${key}>
      <td><code>${key.replace("leaderboard:", "")}</code></td>
      <td>${type}</td>
      <td class="number">${formatNumber(size || null)}</td>
      <td class="number">${ttl_seconds ? formatCountdown(ttl_seconds * 1000) : t("never")}</td>
    </tr>
  `;
  // The boards, with the largest first, say more than the keys that keep their books.
  const isBoard = (/** @type {Key} */ { type }) => Number(type === "zset");
  const sorted = keys.toSorted((a, b) => isBoard(b) - isBoard(a) || b.size - a.size);
  return html`
    <div class="sheet" tabindex="0" role="group" aria-label=${t("sample")}>
      <table class="table">
        <thead>
          <tr>
            <th>${t("key")}</th>
            <th>${t("type")}</th>
            <th class="number">${t("members")}</th>
            <th class="number">${t("ttl")}</th>
          </tr>
        </thead>
        <tbody>
          ${sorted.map(row)}
        </tbody>
      </table>
    </div>
  `;
}

/** @param {Readings} props */
export function Streams({ performance }) {
  const figures = [
    [t("open"), formatNumber(performance?.sse_connections)],
    [t("messages"), formatNumber(performance?.deliveries_per_second, 1)],
    [t("skipped"), formatNumber(performance?.dropped_messages)],
  ];
  return html`<${Part}
    look="delivery"
    title=${t("streams")}
    purpose=${t("streamsFor")}
    figures=${figures}
    wire="up"
  />`;
}
