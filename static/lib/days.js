// The days of a game whose parts are days, as "2027-01-15" in the game's own time zone. A day
// that starts at 04:00 keeps its date until 04:00 the next morning.
import { locale } from "./i18n.js";
import { now } from "./server.js";

/** @import { Game } from "./types.js" */

/** @typedef {Pick<Game, "timezone" | "day_starts_at">} Clock */
/** @typedef {Clock & Pick<Game, "opens_at" | "closes_at">} Schedule */

const DAY = 86_400_000;

/**
 * A day's score is known only once the day is over. So if entry closes in the first half of a day, that
 * half is for entering earlier days, and the day is not one of the contest.
 */
const TIME_TO_CATCH_UP = DAY / 2;

/**
 * The first and last day of a contest. Each is empty if there is no limit.
 * @param {Schedule} game
 */
export function contestDays(game) {
  const { opens_at, closes_at } = game;
  const first = opens_at ? dayAt(Date.parse(opens_at), game).day : "";
  if (!closes_at) return { first, last: "" };
  const { day, elapsed } = dayAt(Date.parse(closes_at), game);
  const isCatchingUp = elapsed <= TIME_TO_CATCH_UP && day !== first;
  return { first, last: isCatchingUp ? addDays(day, -1) : day };
}

/**
 * The times that give a contest these days.
 * @type {(first: string, last: string, clock: Clock) => {opens_at: number, closes_at: number}}
 */
export function timesFor(first, last, clock) {
  /** @param {string} day */
  const startOf = (day) => Date.parse(day) + sinceMidnight(clock);
  return {
    opens_at: momentAt(startOf(first), clock.timezone),
    closes_at: momentAt(startOf(last) + DAY + TIME_TO_CATCH_UP, clock.timezone),
  };
}

/**
 * The days for which a player may enter a score, which run from `first` to `latest`.
 * @param {Schedule} game
 */
export function openDays(game) {
  const { first, last } = contestDays(game);
  const today = dayAt(now(), game).day;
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

/** @param {Clock} clock */
const sinceMidnight = ({ day_starts_at }) => Date.parse(`1970-01-01T${day_starts_at || "00:00"}Z`);

/**
 * The game's day at a moment, and how far its clock has moved since that day began.
 * @param {number} moment
 * @param {Clock} clock
 */
function dayAt(moment, clock) {
  const shifted = wallTime(moment, clock.timezone) - sinceMidnight(clock);
  const day = new Date(shifted).toJSON()?.slice(0, 10) ?? ""; // A typed time may be past the year 9999.
  return { day, elapsed: shifted - Date.parse(day) };
}

/**
 * What a clock shows in a time zone, or on this device if the browser does not know that zone. It is
 * given as the moment at which a clock in UTC shows the same.
 * @param {number} moment
 * @param {string} timeZone
 */
export function wallTime(moment, timeZone) {
  let text;
  // Swedish writes dates and times as ISO 8601 does, except that it does not pad the year.
  try {
    text = new Date(moment).toLocaleString("sv", { timeZone });
  } catch {
    text = new Date(moment).toLocaleString("sv");
  }
  const [day, time] = text.split(" ");
  return Date.parse(`${day.padStart(10, "0")}T${time}Z`);
}

/**
 * The opposite of `wallTime`.
 * @param {number} wall
 * @param {string} timeZone
 */
export function momentAt(wall, timeZone) {
  const offsetAt = (/** @type {number} */ moment) => wallTime(moment, timeZone) - moment;
  // Twice, since the clocks may change between the first guess and the moment itself.
  return wall - offsetAt(wall - offsetAt(wall));
}
