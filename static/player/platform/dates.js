// Periods' dates in words. Only the server knows where one begins and ends: it sends the first and last
// day, as "2027-01-15" in the game's own time zone.
import { locale } from "../../lib/i18n.js";

/** @import { Days, Dimension } from "../../lib/types.js" */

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
