import { formatNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Loaded, OF_SERVER, useLoad } from "./loading.js";
import { Card, Figures } from "./parts.js";

/** @import { Desk } from "./types.js" */

const t = translator({
  title: { en: "Server performance", zh: "服务器性能" },
  sse_connections: { en: "Live connections", zh: "实时连接数" },
  submissions_per_second: { en: "Scores a second", zh: "每秒提交数" },
  redis_latency_ms: { en: "Redis latency (ms)", zh: "Redis 延迟（毫秒）" },
  write_queue_length: { en: "Queued for PostgreSQL", zh: "待写入 PostgreSQL" },
});

const MEASURES = /** @type {const} */ ([
  "sse_connections",
  "submissions_per_second",
  "redis_latency_ms",
  "write_queue_length",
]);

/** @param {{desk: Desk}} props */
export function Performance({ desk }) {
  const measured = useLoad(desk, desk.client.performance, [], OF_SERVER);

  /** @param {import("./types.js").Performance} values */
  const draw = (values) =>
    html`<${Figures} figures=${MEASURES.map((key) => [t(key), formatNumber(values[key], 2)])} />`;

  return html`
    <${Card} title=${t("title")}>
      <div class="stack performance"><${Loaded} reading=${measured}>${draw}<//></div>
    <//>
  `;
}
