// The `regions` capability: choosing a region, and each region's leader.
import { api } from "../../lib/api.js";
import { metal, nameOf as playerName } from "../../lib/board.js";
import { formatNumber } from "../../lib/format.js";
import { locale, translator } from "../../lib/i18n.js";
import { useData } from "../../lib/data.js";
import { regionName } from "../../lib/regions.js";
import { classes, html, useId, useState } from "../../lib/ui.js";
import { t as common } from "../words.js";
import { Link } from "./address.js";
import { RegionMap } from "./map.js";
import { useAction } from "./parts.js";

/** @import { Reading } from "../../lib/data.js" */
/** @import { Entry } from "../../lib/types.js" */
/** @import { Account } from "./account.js" */
/** @import { Scene } from "./game.js" */
/** @import { Feature } from "./map-geometry.js" */

/** @typedef {{id: string, name: string, total: number, leader: Entry | null}} Region */

const t = translator({
  region: { en: "Your region", zh: "你的地区" },
  none: { en: "None", zh: "不选择" },
  leaders: { en: "Each region’s leader", zh: "各地区榜首" },
  vacant: { en: "Up for grabs", zh: "虚位以待" },
  backToMap: { en: "Back to the map", zh: "返回地图" },
});

const CHINA = new URL("../../vendor/echarts/china.json", import.meta.url).pathname;

/** @type {{ids: string[], ownMap?: {features: Feature[]}} | undefined} */
let setup;

/** The server's regions, and the operator's map of them if there is one. */
async function readSetup() {
  if (setup) return setup;
  const { ids, own_map } = await api("/api/regions");
  return (setup = { ids, ownMap: own_map ? await api("/api/regions/map") : undefined });
}

// Names are wanted in the first rows drawn. After a failure, whatever needs the list asks again.
await readSetup().catch(console.warn);

/** @param {string} id */
export function nameOf(id) {
  const drawn = setup?.ownMap?.features.find(({ properties }) => properties?.id === id);
  return drawn?.properties?.name ?? regionName(id);
}

/** @param {{value: string, onChoose: (id: string) => void, disabled?: boolean, children?: unknown}} props */
export function RegionSelect({ value, onChoose, disabled, children }) {
  const field = useId();
  useData(readSetup, [], { quiet: true });
  const { compare } = new Intl.Collator(locale());
  const ids = setup?.ids.toSorted((a, b) => compare(nameOf(a), nameOf(b))) ?? [];
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const choose = (event) => onChoose(event.currentTarget.value);
  return html`
    <div class="field">
      <label for=${field}>${t("region")}</label>
      <select id=${field} value=${value} disabled=${disabled} onChange=${choose}>
        <option value="">${t("none")}</option>
        ${ids.map((id) => html`<option key=${id} value=${id}>${nameOf(id)}</option>`)}
      </select>
      ${children}
    </div>
  `;
}

/** @param {{account: Account}} props */
export function RegionChoice({ account }) {
  const { busy, refusal, run } = useAction();
  const [asked, ask] = useState("");
  /** @param {string} region_id */
  const move = (region_id) => {
    ask(region_id);
    run(() => account.edit({ region_id }));
  };
  const value = busy ? asked : (account.user?.region_id ?? "");
  return html`<${RegionSelect} value=${value} disabled=${busy} onChoose=${move}>${refusal}<//>`;
}

/** @param {{id: string, fromMap: boolean}} props */
export function RegionHeading({ id, fromMap }) {
  return html`
    <div class="cluster spread">
      <h2>${nameOf(id)}</h2>
      ${fromMap && html`<${Link} class="button quiet small" to=${{ region: "", tier: "" }}>${t("backToMap")}<//>`}
    </div>
  `;
}

/** @returns {Promise<Feature[]>} none if the regions are neither China's nor drawn by the operator */
async function readMap() {
  const { ids, ownMap } = await readSetup();
  /** @type {{features: Feature[]}} */
  const { features } = ownMap ?? (await api(CHINA, { timeout: 60_000 }));
  return features.some(({ properties }) => ids.includes(properties?.id ?? "")) ? features : [];
}

/**
 * Each region's leader, on the map and in a list.
 * @param {{scene: Scene}} props
 */
export function Atlas({ scene: { game, dimension, date, site } }) {
  const [pointed, point] = useState("");
  const home = site.account.user?.region_id;
  const map = useData(readMap, [], { quiet: true });
  const path = `/api/games/${game.game_id}/leaderboard/regions`;
  /** @type {Reading<{regions: {region_id: string, total: number, leader: Entry | null}[]}>} */
  const { shown: data, error } = useData(api, [path, { query: { dimension, date } }]);
  if (!data) return html`<p class="empty" role="status">${error?.message ?? common("loading")}</p>`;

  const sign = game.order === "asc" ? 1 : -1;
  /** @type {Region[]} */
  const regions = data.regions
    .map(({ region_id: id, ...figures }) => ({ id, name: nameOf(id), ...figures }))
    .sort(({ leader: a }, { leader: b }) =>
      a && b ? sign * (a.score - b.score) : Number(!a) - Number(!b),
    );
  const rows = regions.map(
    ({ id, name, leader }, index) => html`
      <${Link}
        key=${id}
        to=${{ region: id }}
        class=${classes(leader ? metal(index + 1) : "vacant", id === pointed && "pointed", id === home && "home")}
        onPointerEnter=${() => point(id)}
        onFocus=${() => point(id)}
      >
        <small>${name}</small> <bdi>${leader ? playerName(leader) : t("vacant")}</bdi>${" "}
        <b>${leader && formatNumber(leader.score)}</b>
      <//>
    `,
  );
  return html`
    <div class="card atlas">
      ${map.data?.length !== 0 && html`<${RegionMap} features=${map.data} ...${{ regions, pointed, point }} />`}
      <nav class="leaders" aria-label=${t("leaders")}>${rows}</nav>
    </div>
  `;
}
