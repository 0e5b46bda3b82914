// Names for periods. Only the server knows where one begins and ends: it sends the first and last
// day, as "2027-01-15" in the game's own time zone.
import { locale, translator } from "../i18n.js";
import { Countdown } from "../status.js";
import { html } from "../ui.js";

/** @import { Days, Dimension, Game } from "../types.js" */
/** @import { Arena } from "./arena.js" */

const t = translator({
  daily: { en: "Daily", zh: "日榜" },
  weekly: { en: "Weekly", zh: "周榜" },
  monthly: { en: "Monthly", zh: "月榜" },
  alltime: { en: "All time", zh: "总榜" },
  resetsIn: { en: "Resets in", zh: "距重置" },
});

/** @param {Dimension} dimension */
export function dimensionName(dimension) {
  return t(dimension);
}

/**
 * The dimension asked for, if the game has it.
 * @param {Game | undefined} game
 * @param {string | null | undefined} asked
 * @returns {Dimension}
 */
export function dimensionOf(game, asked) {
  return game?.dimensions.find((dimension) => dimension === asked) ?? "alltime";
}

/** @param {string} text */
export function isDay(text) {
  return text >= "1970" && new Date(text).toJSON()?.slice(0, 10) === text;
}

/**
 * A period in words.
 * @param {Dimension} dimension
 * @param {Days} days
 */
export function formatPeriod(dimension, { first_day, last_day }) {
  const format = new Intl.DateTimeFormat(locale(), {
    timeZone: "UTC",
    year: "numeric",
    month: "short",
    day: dimension === "monthly" ? undefined : "numeric",
  });
  return format.formatRange(new Date(first_day), new Date(last_day));
}

/**
 * A period's start without its year, for an axis.
 * @param {Dimension} dimension
 * @param {number} start midnight UTC on its first day
 */
export function formatPeriodBriefly(dimension, start) {
  return new Date(start).toLocaleDateString(locale(), {
    timeZone: "UTC",
    month: "short",
    ...(dimension === "monthly" ? { year: "numeric" } : { day: "numeric" }),
  });
}

/** @param {{arena: Arena, until?: string | null}} props */
export function ResetCountdown({ arena, until }) {
  return until && html`<${Countdown} label=${t("resetsIn")} until=${until} contest=${arena} />`;
}
