// When each of a game's boards next starts afresh, as the server has it.
import { wallTime } from "../../lib/days.js";
import { readPeriod } from "../../lib/game.js";
import { locale, translator } from "../../lib/i18n.js";
import { dimensionName, isUpcoming, seasonName } from "../../lib/periods.js";
import { html } from "../../lib/ui.js";
import { useLoad } from "../loading.js";
import { CALENDAR } from "./calendar.js";

/** @import { DatedPeriod, Dimension } from "../../lib/types.js" */
/** @import { Settings } from "../settings.js" */
/** @import { Desk } from "../types.js" */

const t = translator({
  title: { en: "Next, by the clock in {zone}:", zh: "接下来（{zone} 时间）：" },
  resets: { en: "{board} resets on {time}.", zh: "{board}将于 {time} 重置。" },
  starts: { en: "{board} starts on {time}.", zh: "{board}将于 {time} 开始。" },
  ends: { en: "{board} ends on {time}.", zh: "{board}将于 {time} 结束。" },
  unsaved: {
    en: "Save to see when each board next resets.",
    zh: "保存后即可看到各榜单下次重置的时间。",
  },
});

const SETTINGS = ["timezone", "day_starts_at", ...Object.keys(CALENDAR)];

/** A period ends without the game changing. */
const INTERVAL = 30_000;

/** @type {(gameId: string, dimensions: Dimension[]) => Promise<unknown[]>} */
const readPeriods = (gameId, dimensions) =>
  Promise.all(dimensions.map((dimension) => readPeriod(gameId, { dimension })));

/** @param {{desk: Desk, settings: Settings}} props */
export function Boundaries({ desk, settings }) {
  const { game_id, timezone } = desk.game;
  const dimensions = desk.game.dimensions.filter((dimension) => dimension !== "alltime");
  const { data } = useLoad(desk, readPeriods, [game_id, dimensions], { every: INTERVAL });
  const periods = /** @type {DatedPeriod[] | undefined} */ (data);
  if (SETTINGS.some(settings.isTyped)) return html`<p class="hint">${t("unsaved")}</p>`;
  if (!periods?.length) return null;
  return html`
    <div class="notice boundaries">
      <p>${t("title", { zone: timezone })}</p>
      ${periods.map((period) => html`<p>${describe(period, timezone)}</p>`)}
    </div>
  `;
}

/**
 * @param {DatedPeriod} info
 * @param {string} zone
 */
function describe(info, zone) {
  const { dimension, period, starts_at, resets_at } = info;
  /** @param {string} moment */
  const format = (moment) =>
    new Date(wallTime(Date.parse(moment), zone)).toLocaleString(locale(), {
      timeZone: "UTC",
      dateStyle: "full",
      timeStyle: "short",
      hourCycle: "h23",
    });
  if (dimension !== "season") {
    return t("resets", { board: dimensionName(dimension), time: format(resets_at) });
  }
  const board = seasonName(period);
  const ends = t("ends", { board, time: format(resets_at) });
  return isUpcoming(info) ? `${t("starts", { board, time: format(starts_at) })} ${ends}` : ends;
}
