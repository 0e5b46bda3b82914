// The `regions` capability: choosing a region, and each region's leader.
import { api } from "../../lib/api.js";
import { metal, nameOf as playerName } from "../../lib/board.js";
import { formatScore } from "../../lib/format.js";
import { locale, translator } from "../../lib/i18n.js";
import { useData } from "../../lib/data.js";
import { regionName } from "../../lib/regions.js";
import { classes, html, useId, useState } from "../../lib/ui.js";
import { t as common } from "../words.js";
import { Link } from "../address.js";
import { RegionMap } from "./map.js";
import { useAction } from "./parts.js";

/** @import { Reading } from "../../lib/data.js" */
/** @import { Entry } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */
/** @import { Feature } from "./map-geometry.js" */
/** @import { Site } from "./page.js" */

/** @typedef {{rank?: number, total: number, leader: Entry | null}} Lead a vacant region has no rank */
/** @typedef {Lead & {id: string, name: string}} Region */
/** @typedef {ReturnType<typeof usePlaces>} Places */

const t = translator({
  region: { en: "Your region", zh: "你的地区" },
  none: { en: "None", zh: "不选择" },
  save: { en: "Save", zh: "保存" },
  leaders: { en: "Each region’s leader", zh: "各地区榜首" },
  vacant: { en: "Up for grabs", zh: "虚位以待" },
  backToMap: { en: "Back to the map", zh: "返回地图" },
});

const CHINA = new URL("../../vendor/echarts/china.json", import.meta.url).pathname;

/**
 * The server's regions, and the operator's map of them if there is one.
 * @returns {Promise<{ids: string[], ownMap?: {features: Feature[]}}>}
 */
async function readSetup() {
  const { ids, own_map } = await api("/api/regions");
  return { ids, ownMap: own_map ? await api("/api/regions/map") : undefined };
}

/** The regions and their names. Until they have arrived, a name is made from its id. */
export function usePlaces() {
  const setup = useData(readSetup, [], { quiet: true }).data;
  /** @param {string} id */
  function nameOf(id) {
    const drawn = setup?.ownMap?.features.find(({ properties }) => properties?.id === id);
    return drawn?.properties?.name ?? regionName(id);
  }
  return { ...setup, nameOf };
}

/**
 * @param {object} props
 * @param {Places} props.places
 * @param {string} props.value
 * @param {(id: string) => void} props.onChoose
 * @param {unknown} [props.children] what stands beside the select
 */
export function RegionSelect({ places: { ids = [], nameOf }, value, onChoose, children }) {
  const field = useId();
  const { compare } = new Intl.Collator(locale());
  // The chosen region is listed even before the others have arrived.
  const offered = [...new Set([...ids, value])].filter(Boolean);
  offered.sort((a, b) => compare(nameOf(a), nameOf(b)));
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const choose = (event) => onChoose(event.currentTarget.value);
  return html`
    <div class="field">
      <label for=${field}>${t("region")}</label>
      <div class="line">
        <select id=${field} value=${value} onChange=${choose}>
          <option value="">${t("none")}</option>
          ${offered.map((id) => html`<option key=${id} value=${id}>${nameOf(id)}</option>`)}
        </select>
        ${children}
      </div>
    </div>
  `;
}

/**
 * Saving takes a button, since a keyboard passes through other regions on the way to the right one.
 * @param {{site: Site, onSaved?: () => void}} props
 */
export function RegionChoice({ site: { account, places }, onSaved }) {
  const { busy, refusal, run } = useAction();
  const [chosen, choose] = useState(/** @type {string | null} */ (null));
  const saved = account.user?.region_id ?? "";
  const value = chosen ?? saved;
  const isChanged = value !== saved;
  /** @param {SubmitEvent} event */
  const save = (event) => {
    event.preventDefault();
    if (!isChanged) return;
    run(async () => {
      await account.edit({ region_id: value });
      choose((latest) => (latest === value ? null : latest));
      onSaved?.();
    });
  };
  return html`
    <form onSubmit=${save}>
      <${RegionSelect} places=${places} value=${value} onChoose=${choose}>
        <button
          class=${classes("button", isChanged && "primary")}
          aria-disabled=${busy || !isChanged}
        >
          ${t("save")}
        </button>
      <//>
      ${refusal}
    </form>
  `;
}

/** @param {{name: string, fromMap: boolean}} props */
export function RegionHeading({ name, fromMap }) {
  return html`
    <div class="cluster spread">
      <h2>${name}</h2>
      ${fromMap && html`<${Link} class="button quiet small" to=${{ region: "", tier: "" }}>${t("backToMap")}<//>`}
    </div>
  `;
}

/**
 * The map's shapes: none if the regions are neither China's nor drawn by the operator.
 * @param {Places} places
 * @returns {Feature[] | undefined}
 */
function useShapes({ ids, ownMap }) {
  const wanted = ids && !ownMap;
  const china = useData(api, wanted ? [CHINA, { timeout: 60_000 }] : null, { quiet: true });
  /** @type {Feature[] | undefined} */
  const features = (ownMap ?? china.data)?.features;
  if (!features) return undefined;
  return features.some(({ properties }) => ids?.includes(properties?.id ?? "")) ? features : [];
}

/**
 * Each region's leader, on the map and in a list.
 * @param {{scene: Scene}} props
 */
export function Atlas({ scene: { game, period, site } }) {
  const [pointed, point] = useState("");
  const home = site.account.user?.region_id;
  const places = /** @type {Places} */ (site.places);
  const features = useShapes(places);
  const path = `/api/games/${game.game_id}/leaderboard/regions`;
  /** @type {Reading<{regions: (Lead & {region_id: string})[]}>} */
  const { shown: data, error } = useData(api, [path, { query: { ...period, order: "rank" } }]);
  if (!data) return html`<p class="empty" role="status">${error?.message ?? common("loading")}</p>`;

  /** @type {Region[]} */
  const regions = data.regions.map(({ region_id: id, ...lead }) => ({
    id,
    name: places.nameOf(id),
    ...lead,
  }));
  const rows = regions.map(
    ({ id, name, rank, leader }) => html`
      <${Link}
        key=${id}
        to=${{ region: id }}
        class=${classes(rank ? metal(rank) : "vacant", id === pointed && "pointed", id === home && "home")}
        onPointerEnter=${() => point(id)}
        onFocus=${() => point(id)}
      >
        <small>${name}</small> <bdi>${leader ? playerName(leader) : t("vacant")}</bdi>${" "}
        <b>${leader && formatScore(game, leader.score)}</b>
      <//>
    `,
  );
  return html`
    <div class="card atlas">
      ${features?.length !== 0 && html`<${RegionMap} ...${{ game, features, regions, pointed, point }} />`}
      <nav class="leaders" aria-label=${t("leaders")}>${rows}</nav>
    </div>
  `;
}
