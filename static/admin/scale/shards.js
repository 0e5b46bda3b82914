// Each Redis shard's load, and how evenly they share it.
import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Card } from "../parts.js";
import { formatBytes, formatShare } from "../units.js";

/** @import { Desk } from "../types.js" */

/**
 * @typedef {object} Shard
 * @property {string} shard_id
 * @property {string} location
 * @property {boolean} drained
 * @property {number} keys
 * @property {number} bytes
 * @property {number} ops_per_second
 * @property {string[]} games
 * @property {string} [problem] why it cannot be used
 */

/** @typedef {{shards: Shard[], balance: number}} ShardReport */

const t = translator({
  title: { en: "Redis shards", zh: "Redis 分片" },
  hint: {
    en: "The balance is the mean memory use over the largest, so 100% is perfectly even. Add shards and move games with the command “ladder shards”.",
    zh: "均衡度是平均内存用量与最大用量之比，100% 表示完全均衡。增加分片、迁移游戏请使用 ladder shards 命令。",
  },
  balance: { en: "Balance {share}", zh: "均衡度 {share}" },
  shard: { en: "Shard {id}", zh: "分片 {id}" },
  down: { en: "Down", zh: "已停止" },
  drained: { en: "Drained", zh: "已腾空" },
  games: { en: "{count} games", one: "1 game", zh: "{count} 个游戏" },
  keys: { en: "{count} keys", one: "1 key", zh: "{count} 个键" },
  commands: { en: "{count} commands/s", zh: "每秒 {count} 条命令" },
});

/** @param {{desk: Desk}} props */
export function Shards({ desk }) {
  /** @type {() => Promise<ShardReport>} */
  const load = () => desk.admin.call("/shards");
  const report = useLoad(desk, load, [], OF_SERVER);
  const share = report.data && formatShare(report.data.balance);
  const balance = share && html`<span class="badge">${t("balance", { share })}</span>`;
  const draw = (/** @type {ShardReport} */ { shards }) =>
    html`<${ShardList} shards=${shards} located />`;
  return html`
    <${Card} title=${t("title")} hint=${t("hint")} aside=${balance}>
      <${Loaded} reading=${report}>${draw}<//>
    <//>
  `;
}

/** @param {{shards: Shard[], located?: boolean}} props */
export function ShardList({ shards, located }) {
  const largest = Math.max(1, ...shards.map(({ bytes }) => bytes));

  /** @param {Shard} shard */
  const load = ({ bytes, games, keys, ops_per_second }) => html`
    <div class="meter" style=${{ "--share": bytes / largest }} />
    <p class="hint" title=${games.join(", ")}>
      ${[t("games", { count: games.length }), t("keys", { count: keys }), t("commands", { count: ops_per_second })].join(" · ")}
    </p>
  `;

  /** @param {Shard} shard */
  const item = (shard) => html`
    <li key=${shard.shard_id} class=${shard.problem && "down"}>
      <div class="cluster spread">
        <b>${t("shard", { id: shard.shard_id })}</b>
        ${shard.drained && html`<span class="badge warn">${t("drained")}</span>`}
        ${shard.problem ? html`<span class="badge bad">${t("down")}</span>` : formatBytes(shard.bytes)}
      </div>
      ${!shard.problem && load(shard)}
      ${located && html`<p class="hint"><code>${shard.problem ?? shard.location}</code></p>`}
    </li>
  `;
  return html`<ul class="shards">
    ${shards.map(item)}
  </ul>`;
}
