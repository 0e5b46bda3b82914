// How long friends' boards take.
import { formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Bars } from "../bars.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Card, Figures } from "../parts.js";
import { formatMilliseconds, formatShare } from "../units.js";

/**
 * @typedef {Record<"count" | "mean_ms" | "p50_ms" | "p99_ms", number>
 *   & {buckets: {up_to_ms: number | null, count: number}[]}} Latency
 */

const t = translator({
  title: { en: "Friends’ boards", zh: "好友榜" },
  hint: {
    en: "Each is worked out when it is asked for, then cached for 30 seconds. These are this instance’s times since it started.",
    zh: "好友榜在被请求时才计算，随后缓存 30 秒。以下是本实例启动以来的耗时。",
  },
  none: { en: "Nobody has opened a friends’ board yet.", zh: "还没有人查看过好友榜。" },
  reads: { en: "Boards read", zh: "读取次数" },
  cached: { en: "From the cache", zh: "缓存命中率" },
  half: { en: "Half within", zh: "P50 不超过" },
  most: { en: "99% within", zh: "P99 不超过" },
  distribution: { en: "Boards by time taken (upper bound, ms)", zh: "耗时分布（上限，毫秒）" },
});

/** @param {{desk: import("../types.js").Desk}} props */
export function FriendsLatency({ desk }) {
  const measured = useLoad(desk, desk.admin.call, ["/friends/stats"], OF_SERVER);

  /** @param {{hit_rate: number, latency: Latency}} figures */
  function draw({ hit_rate, latency }) {
    if (latency.count === 0) return html`<p class="empty">${t("none")}</p>`;
    const bars = latency.buckets.map(({ up_to_ms, count }) => ({
      value: count,
      name: formatNumber(up_to_ms ?? Infinity),
    }));
    const figures = [
      [t("reads"), formatNumber(latency.count)],
      [t("cached"), formatShare(hit_rate)],
      [t("half"), formatMilliseconds(latency.p50_ms ?? Infinity)],
      [t("most"), formatMilliseconds(latency.p99_ms ?? Infinity)],
    ];
    return html`<${Figures} figures=${figures} /><${Bars}
        title=${t("distribution")}
        bars=${bars}
      />`;
  }

  return html`
    <${Card} title=${t("title")} hint=${t("hint")}><${Loaded} reading=${measured}>${draw}<//><//>
  `;
}
