import { metal, nameOf } from "../../lib/board.js";
import { formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { classes, html, useMemo } from "../../lib/ui.js";
import { go } from "../address.js";
import { placeLabels, project, WIDTH } from "./map-geometry.js";
import { useMedia } from "./parts.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { Feature } from "./map-geometry.js" */
/** @import { Region } from "./regions.js" */

const t = translator({
  map: { en: "Map of the regions’ leaders", zh: "各地区榜首地图" },
  led: {
    en: "{region}: {name} leads {count} players with {score}",
    one: "{region}: {name} leads with {score}",
    zh: "{region}：{name} 以 {score} 的成绩领先，共 {count} 人",
  },
  vacant: { en: "{region}: no scores yet", zh: "{region}：还没有成绩" },
  legend: {
    en: "The stronger the colour, the more players. Pick a region for its board.",
    zh: "颜色越浓，玩家越多。点选地区可查看其榜单。",
  },
});

const LONGEST_LABEL = 10;

/**
 * @param {object} props
 * @param {Game} props.game
 * @param {Feature[] | undefined} props.features
 * @param {Region[]} props.regions the best led first
 * @param {string} props.pointed the region under the pointer or the focus, here or in the list
 * @param {(id: string) => void} props.point
 */
export function RegionMap({ game, features, regions, pointed, point }) {
  const size = useMedia("(width < 40rem)") ? 30 : 19;
  const drawing = useMemo(() => features && project(features), [features]);
  if (!drawing) return html`<figure class="map" aria-busy="true" />`;

  const most = Math.max(1, ...regions.map(({ total }) => total));
  const drawn = regions.flatMap((region) =>
    drawing.shapes
      .filter(({ id }) => id === region.id)
      .map((shape) => ({ ...shape, ...region, tone: metal(region.rank ?? 0) })),
  );
  const scenery = drawing.shapes.filter(({ id }) => !regions.some((region) => region.id === id));
  const led = drawn.flatMap(({ leader, ...rest }) =>
    leader ? [{ ...rest, text: shortened(nameOf(leader)) }] : [],
  );
  const focus = drawn.find(({ id }) => id === pointed);
  return html`
    <figure class="map">
      <svg
        viewBox="-4 -4 ${WIDTH + 8} ${drawing.height + 8}"
        role="group"
        aria-label=${t("map")}
        font-size=${size}
        onPointerLeave=${() => point("")}
      >
        ${scenery.map(({ path }) => html`<path class="scenery" d=${path} />`)}
        ${drawn.map((region) => html`<${Area} key=${region.id} ...${{ game, region, most, point }} />`)}
        <g aria-hidden="true">
          ${focus && html`<path class="outline" d=${focus.path} />`}
          ${led.map(({ centre: [x, y], tone }) => html`<circle class=${tone} cx=${x} cy=${y} r=${size / 5} />`)}
          ${placeLabels(led, size).map(({ x, y, text, tone }) => html`<text class=${tone} x=${x} y=${y}>${text}</text>`)}
        </g>
      </svg>
      <figcaption class=${classes(!focus && "muted")}>
        ${focus ? describe(game, focus) : t("legend")}
      </figcaption>
    </figure>
  `;
}

/** @param {{game: Game, region: Region & {path: string}, most: number, point: (id: string) => void}} props */
function Area({ game, region, most, point }) {
  const { id, path, total } = region;
  const open = () => go({ region: id });
  return html`
    <path
      class="area"
      d=${path}
      role="link"
      tabindex="0"
      aria-label=${describe(game, region)}
      style=${{ "--heat": total && 0.2 + 0.8 * Math.sqrt(total / most) }}
      onPointerEnter=${() => point(id)}
      onFocus=${() => point(id)}
      onClick=${open}
      onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.key === "Enter" && open()}
    />
  `;
}

/**
 * @param {Game} game
 * @param {Region} region
 */
function describe(game, { name: region, total: count, leader }) {
  if (!leader) return t("vacant", { region });
  return t("led", { region, count, name: nameOf(leader), score: formatScore(game, leader.score) });
}

/** @param {string} name */
function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
}
