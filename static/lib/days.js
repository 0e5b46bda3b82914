// The days of a game whose parts are days, as "2027-01-15" in the game's own time zone.
import { locale } from "./i18n.js";
import { now } from "./server.js";

/** @import { Game } from "./types.js" */

/** @typedef {Pick<Game, "timezone" | "opens_at" | "closes_at">} Schedule */

const DAY = 86_400_000;

/**
 * A day's score is known only once the day is over. So a morning on which entry closes is for entering
 * earlier days, and is not a day of the contest.
 */
const END_OF_MORNING = "12:00:00";

/**
 * The first and last day of a contest. Each is empty if there is no limit.
 * @param {Schedule} game
 */
export function contestDays({ timezone, opens_at, closes_at }) {
  const first = opens_at ? clockAt(Date.parse(opens_at), timezone).day : "";
  if (!closes_at) return { first, last: "" };
  const { day, time } = clockAt(Date.parse(closes_at), timezone);
  const isMorningAfter = time <= END_OF_MORNING && day !== first;
  return { first, last: isMorningAfter ? addDays(day, -1) : day };
}

/**
 * The times that give a contest these days.
 * @type {(first: string, last: string, timeZone: string) => {opens_at: number, closes_at: number}}
 */
export function timesFor(first, last, timeZone) {
  return {
    opens_at: momentAt(first, "00:00:00", timeZone),
    closes_at: momentAt(addDays(last, 1), END_OF_MORNING, timeZone),
  };
}

/**
 * The days for which a player may enter a score, which run from `first` to `latest`.
 * @param {Schedule} game
 */
export function openDays(game) {
  const { first, last } = contestDays(game);
  const today = clockAt(now(), game.timezone).day;
  const latest = last && last < today ? last : today;
  return { first, latest, yesterday: addDays(today, -1), today };
}

/**
 * A part in words: its name, or a day as "Fri, Jan 15".
 * @param {Pick<Game, "parts">} game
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

/** @type {(day: string, count: number) => string} */
const addDays = (day, count) => new Date(Date.parse(day) + count * DAY).toISOString().slice(0, 10);

/**
 * What a clock shows in a time zone, or on this device if the browser does not know that zone.
 * @param {number} moment
 * @param {string} timeZone
 */
function clockAt(moment, timeZone) {
  let text;
  // Swedish writes dates and times as ISO 8601 does.
  try {
    text = new Date(moment).toLocaleString("sv", { timeZone });
  } catch {
    text = new Date(moment).toLocaleString("sv");
  }
  const [day, time] = text.split(" ");
  return { day, time };
}

/**
 * The opposite of `clockAt`.
 * @type {(day: string, time: string, timeZone: string) => number}
 */
function momentAt(day, time, timeZone) {
  const asUtc = (/** @type {{day: string, time: string}} */ clock) =>
    Date.parse(`${clock.day}T${clock.time}Z`);
  const offsetAt = (/** @type {number} */ moment) => asUtc(clockAt(moment, timeZone)) - moment;
  const shown = asUtc({ day, time });
  // Twice, since the clocks may change between the first guess and the moment itself.
  return shown - offsetAt(shown - offsetAt(shown));
}
