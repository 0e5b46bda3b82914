// A heat map of how regional boards' reads were answered.
import { formatNumber } from "../../lib/format.js";
import { locale, translator } from "../../lib/i18n.js";
import { DIMENSIONS, dimensionName } from "../../lib/periods.js";
import { regionName } from "../../lib/regions.js";
import { html } from "../../lib/ui.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Card } from "../parts.js";
import { formatShare } from "../units.js";

/** @typedef {{region_id: string, dimension: string, kept: number, hits: number, misses: number}} Use */

const t = translator({
  title: { en: "Regional boards", zh: "地区榜" },
  hint: {
    en: "A hot board is kept on every write. Any other is filtered from the global board and cached for 5 minutes: its cell shows the share of this instance’s reads that hit the cache.",
    zh: "热门地区的榜单随每次写入更新。其余的从全球榜筛选并缓存 5 分钟，格子里是本实例的缓存命中率。",
  },
  none: { en: "Nobody has opened a regional board yet.", zh: "还没有人查看过地区榜。" },
  map: { en: "Cache hits by region and board", zh: "各地区、各榜单的缓存命中率" },
  region: { en: "Region", zh: "地区" },
  kept: { en: "Hot", zh: "常驻" },
  reads: { en: "{count} reads", one: "1 read", zh: "{count} 次" },
  misses: { en: "All misses", zh: "全未命中" },
  hits: { en: "All hits", zh: "全部命中" },
});

/** @param {Use} use */
const readsOf = ({ kept, hits, misses }) => kept + hits + misses;

/** @param {{desk: import("../types.js").Desk}} props */
export function RegionHeat({ desk }) {
  const used = useLoad(desk, desk.admin.call, ["/regions/use"], OF_SERVER);
  const draw = (/** @type {{boards: Use[]}} */ { boards }) =>
    boards.some(readsOf)
      ? html`<${HeatMap} boards=${boards.filter(readsOf)} />`
      : html`<p class="empty">${t("none")}</p>`;
  return html`
    <${Card} title=${t("title")} hint=${t("hint")}><${Loaded} reading=${used}>${draw}<//><//>
  `;
}

/** @param {{boards: Use[]}} props */
function HeatMap({ boards }) {
  const regions = [...new Set(boards.map(({ region_id }) => region_id))].sort((a, b) =>
    regionName(a).localeCompare(regionName(b), locale()),
  );

  /** @param {string} id */
  const row = (id) => html`
    <tr key=${id}>
      <th scope="row">${regionName(id)}</th>
      ${DIMENSIONS.map((name) =>
        cell(boards.find(({ region_id, dimension }) => region_id === id && dimension === name)),
      )}
    </tr>
  `;

  return html`
    <p class="heat-key hint">${t("misses")}<i />${t("hits")}</p>
    <table class="heat" aria-label=${t("map")}>
      <thead>
        <tr>
          <th>${t("region")}</th>
          ${DIMENSIONS.map((name) => html`<th>${dimensionName(name)}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${regions.map(row)}
      </tbody>
    </table>
  `;
}

/** @param {Use | undefined} use */
function cell(use) {
  if (!use) return html`<td>${formatNumber(null)}</td>`;
  const reads = html`<small>${t("reads", { count: readsOf(use) })}</small>`;
  const filtered = use.hits + use.misses;
  if (filtered === 0) return html`<td class="kept"><b>${t("kept")}</b> ${reads}</td>`;
  const share = use.hits / filtered;
  return html`<td class="cached" style=${{ "--share": share }}>
    <b>${formatShare(share)}</b> ${reads}
  </td>`;
}
