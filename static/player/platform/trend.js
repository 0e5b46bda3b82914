// The `periods` capability: a player's rank in past periods. The server keeps these for the current round only.
import { api } from "../../lib/api.js";
import { locale, translator } from "../../lib/i18n.js";
import { dimensionName, seasonName } from "../../lib/periods.js";
import { useData } from "../../lib/data.js";
import { html, useState } from "../../lib/ui.js";
import { usePeriodInfo } from "./period-bar.js";

/** @import { DatedPeriod, Dimension, Entry, Standing } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */
/** @import { Standings } from "./profile.js" */

const t = translator({
  trend: { en: "Rank trend", zh: "排名趋势" },
  rank: { en: "Rank", zh: "排名" },
  none: { en: "No rank in recent periods.", zh: "最近几期没有排名。" },
  notLoaded: {
    en: "The chart could not be loaded. Reload the page to see it.",
    zh: "图表加载失败，请刷新页面。",
  },
  summary: { en: "Rank trend: {ranks}", zh: "排名趋势：{ranks}" },
});

/** @param {{scene: Scene, userId: string, dimensions: Standings}} props */
export function Trend({ scene, userId, dimensions }) {
  const offered = scene.game.dimensions.filter((each) => each !== "alltime" && each in dimensions);
  const [chosen, choose] = useState(/** @type {Dimension | null} */ (null));
  const dimension =
    offered.find((each) => each === (chosen ?? scene.period.dimension)) ?? offered[0];
  if (!dimension) return null;
  const choices = offered.map(
    (each) => html`
      <button type="button" aria-pressed=${each === dimension} onClick=${() => choose(each)}>
        ${dimensionName(each)}
      </button>
    `,
  );
  return html`
    <div class="cluster spread">
      <h3>${t("trend")}</h3>
      ${offered.length > 1 && html`<div class="segments small">${choices}</div>`}
    </div>
    <${Chart} ...${{ scene, userId, dimension }} latest=${dimensions[dimension]} />
  `;
}

/**
 * The finished periods up to the one on show, and then that one.
 * @param {{scene: Scene, userId: string, dimension: Dimension, latest?: Standing | null}} props
 */
function Chart({ scene: { game, period, isEarlier }, userId, dimension, latest }) {
  const last = usePeriodInfo(game.game_id, { ...period, dimension });
  const query = { dimension, user_id: userId, to: isEarlier ? last?.last_day : undefined };
  /** @type {{data?: {periods: (DatedPeriod & {entries: Entry[]})[]}, error?: Error}} */
  const { data, error } = useData(
    api,
    last ? [`/api/games/${game.game_id}/leaderboard/history`, { query }] : null,
  );
  const code = useData(() => import("../../lib/chart.js"), [], { quiet: true });
  const chart = code.data;
  if (code.error) return html`<p class="trend hint">${t("notLoaded")}</p>`;
  if (!data || !last || !chart) return html`<p class="trend hint">${error?.message}</p>`;

  const earlier = data.periods.filter(
    ({ starts_at }) => Date.parse(starts_at) < Date.parse(last.starts_at),
  );
  const points = [...earlier, { ...last, entries: [latest] }]
    .map((each) => ({ at: placeOnAxis(dimension, each), rank: each.entries[0]?.rank }))
    .filter(({ rank }) => rank);
  if (points.length === 0) return html`<p class="hint">${t("none")}</p>`;

  /** @param {number} at */
  const formatX = (at) => axisLabel(dimension, at);
  const summary = points.map(({ at, rank }) => `${formatX(at)} #${rank}`).join(", ");
  return html`
    <${chart.LineChart}
      ranks
      label=${t("summary", { ranks: summary })}
      x=${points.map(({ at }) => at)}
      lines=${[{ label: t("rank"), values: points.map(({ rank }) => rank) }]}
      formatX=${formatX}
    />
  `;
}

/**
 * Several seasons may start on one day, so those go by their numbers.
 * @param {Dimension} dimension
 * @param {DatedPeriod} info
 */
function placeOnAxis(dimension, { period, first_day }) {
  return dimension === "season" ? Number(period) : Date.parse(first_day);
}

/**
 * @param {Dimension} dimension
 * @param {number} place from `placeOnAxis`
 */
function axisLabel(dimension, place) {
  if (dimension === "season") return seasonName(String(place));
  return new Date(place).toLocaleDateString(locale(), {
    timeZone: "UTC",
    month: "short",
    ...(dimension === "monthly" ? { year: "numeric" } : { day: "numeric" }),
  });
}
