// Days are "2027-01-15", in a game's own time zone. Their arithmetic is done in UTC.
import { locale, translator } from "../i18n.js";
import { Countdown } from "../status.js";
import { html } from "../ui.js";

/** @import { Dimension, Game } from "../types.js" */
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

/**
 * @param {Game} game
 * @param {number | string} moment
 */
export function dayAt({ timezone }, moment) {
  const date = new Date(moment);
  try {
    // Swedish writes dates as ISO 8601 does.
    return date.toLocaleDateString("sv", { timeZone: timezone });
  } catch {
    return date.toLocaleDateString("sv"); // The zone is newer than this browser.
  }
}

/** @param {string} text */
export function isDay(text) {
  return text >= "1970" && new Date(text).toJSON()?.slice(0, 10) === text;
}

/**
 * The first day of the period that holds `day`, or of one so many periods later.
 * @param {Dimension} dimension
 * @param {string} day
 */
export function periodStart(dimension, day, later = 0) {
  const date = new Date(day);
  const sinceMonday = (date.getUTCDay() + 6) % 7;
  if (dimension === "monthly") date.setUTCMonth(date.getUTCMonth() + later, 1);
  else
    date.setUTCDate(date.getUTCDate() + (dimension === "weekly" ? 7 * later - sinceMonday : later));
  return date.toISOString().slice(0, 10);
}

/**
 * The period that holds a day, in words.
 * @param {Dimension} dimension
 * @param {string} day
 */
export function formatPeriod(dimension, day) {
  const start = new Date(periodStart(dimension, day));
  const format = new Intl.DateTimeFormat(locale(), {
    timeZone: "UTC",
    year: "numeric",
    month: "short",
    day: dimension === "monthly" ? undefined : "numeric",
  });
  if (dimension !== "weekly") return format.format(start);
  return format.formatRange(start, new Date(start).setUTCDate(start.getUTCDate() + 6));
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
