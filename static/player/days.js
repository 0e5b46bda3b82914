// The days of a game whose parts are days, as "2027-01-15" in the game's own time zone.
import { locale } from "../lib/i18n.js";
import { now } from "../lib/server.js";

/** @import { Game } from "../lib/types.js" */

const DAY = 86_400_000;

/**
 * The days for which a player may enter a score. The server has the last word.
 * @param {Game} game
 */
export function openDays({ timezone, opens_at }) {
  const today = dayAt(now(), timezone);
  const yesterday = new Date(Date.parse(today) - DAY).toISOString().slice(0, 10);
  const first = opens_at ? dayAt(Date.parse(opens_at), timezone) : "";
  return { first, yesterday, today };
}

/**
 * A part in words: its name, or a day as "Fri, Jan 15".
 * @param {Game} game
 * @param {string} part
 */
export function formatPart({ parts }, part) {
  const day = new Date(part);
  if (parts !== "days" || Number.isNaN(day.getTime())) return part;
  return day.toLocaleDateString(locale(), {
    timeZone: "UTC",
    weekday: "short",
    month: "short",
    day: "numeric",
  });
}

/**
 * @param {number} moment
 * @param {string} timeZone
 */
function dayAt(moment, timeZone) {
  // Swedish writes dates as ISO 8601 does.
  try {
    return new Date(moment).toLocaleDateString("sv", { timeZone });
  } catch {
    return new Date(moment).toLocaleDateString("sv"); // An old browser may not know the zone.
  }
}
