// Dimensions and periods in words. Only the server knows where a period begins and ends.
import { locale, translator } from "./i18n.js";
import { now } from "./server.js";
import { Countdown, useRedrawIn } from "./status.js";
import { html } from "./ui.js";

/** @import { DatedPeriod, Game, PeriodInfo } from "./types.js" */

const NAMES = {
  daily: { en: "Daily", zh: "日榜" },
  weekly: { en: "Weekly", zh: "周榜" },
  monthly: { en: "Monthly", zh: "月榜" },
  season: { en: "Season", zh: "赛季榜" },
  alltime: { en: "All time", zh: "总榜" },
};

/** @typedef {keyof typeof NAMES} Dimension */

/** In the server's order. */
export const DIMENSIONS = /** @type {Dimension[]} */ (Object.keys(NAMES));

export const dimensionName = translator(NAMES);

/** The words of the link to a dimension's running period. */
export const backToLatest = translator({
  daily: { en: "Back to today", zh: "回到今天" },
  weekly: { en: "Back to this week", zh: "回到本周" },
  monthly: { en: "Back to this month", zh: "回到本月" },
  season: { en: "Back to this season", zh: "回到本赛季" },
  alltime: { en: "Back to all time", zh: "回到总榜" },
});

/** A browser cannot wait for weeks in one timer. */
const LONGEST_WAIT = 3_600_000;

const t = translator({
  season: { en: "Season {label}", zh: "第 {label} 赛季" },
  startsIn: { en: "Starts in", zh: "距赛季开始" },
  endsIn: { en: "Ends in", zh: "距赛季结束" },
  resetsIn: { en: "Resets in", zh: "距重置" },
});

/**
 * The dimension asked for, if the game has it.
 * @param {Game | undefined} game
 * @param {string | null | undefined} asked
 * @returns {Dimension}
 */
export function dimensionOf(game, asked) {
  return game?.dimensions.find((dimension) => dimension === asked) ?? "alltime";
}

/** @param {string} label */
export const seasonName = (label) => t("season", { label });

/**
 * A season by its number, and any other period by its days.
 * @param {DatedPeriod} info
 */
export function periodName({ dimension, period, first_day, last_day }) {
  if (dimension === "season") return seasonName(period);
  const format = new Intl.DateTimeFormat(locale(), {
    timeZone: "UTC",
    year: "numeric",
    month: "short",
    day: dimension === "monthly" ? undefined : "numeric",
  });
  return format.formatRange(new Date(first_day), new Date(last_day));
}

/**
 * When a season starts and ends, by the viewer's clock. It may be shorter than a day.
 * @param {DatedPeriod} season
 */
export function seasonTimes({ starts_at, resets_at }) {
  const format = new Intl.DateTimeFormat(locale(), {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  return format.formatRange(new Date(starts_at), new Date(resets_at));
}

/**
 * Before a game's first season, that one is the current season.
 * @param {PeriodInfo} info
 */
export const isUpcoming = ({ dimension, starts_at = "" }) =>
  dimension === "season" && Date.parse(starts_at) > now();

/**
 * `isUpcoming`, which also redraws the component at the start. The server does not announce that, since
 * its table stays the same.
 * @param {PeriodInfo | undefined} info
 */
export function useUpcoming(info) {
  const isAhead = info !== undefined && isUpcoming(info);
  const wait = isAhead ? Date.parse(info.starts_at ?? "") - now() : Infinity;
  useRedrawIn(Math.min(wait, LONGEST_WAIT));
  return isAhead;
}

/**
 * The time left in the current period, or until it starts.
 * @param {{period?: PeriodInfo}} props
 */
export function PeriodCountdown({ period }) {
  const isAhead = useUpcoming(period);
  if (!period?.resets_at) return null;
  if (isAhead) {
    return html`<${Countdown} label=${t("startsIn")} until=${period.starts_at} />`;
  }
  const label = t(period.dimension === "season" ? "endsIn" : "resetsIn");
  return html`<${Countdown} label=${label} until=${period.resets_at} />`;
}
