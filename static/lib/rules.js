// What a game's rules mean for the pages that take and show its scores.
import { formatScore } from "./format.js";
import { translator } from "./i18n.js";

/** @import { Game } from "./types.js" */

const t = translator({
  latest: { en: "The latest attempt counts", zh: "以最后一次为准" },
  cumulative: { en: "Attempts add up", zh: "各次成绩累加" },
  asc: { en: "Lowest wins", zh: "分数低者获胜" },
  score: { en: "Score", zh: "分数" },
  time: { en: "Time", zh: "成绩" },
  fastest: { en: "Fastest wins", zh: "用时短者获胜" },
  parts: { en: "Rounds add up", zh: "各环节成绩累加" },
  days: { en: "Days add up", zh: "每日成绩累加" },
  total: { en: "Total", zh: "总分" },
});

/** A longer range is cut short in its box, and reads as a smaller one. "No limit" is such a range. */
const LONGEST_RANGE = 14;

/**
 * Whether a player is a name within a department. Otherwise each has an id.
 * @param {Game} game
 */
export const identifiesByName = (game) => game.identify_by === "name";

/**
 * Whether a form should ask for a department. Any game takes one.
 * @param {Game} game
 */
export const hasDepartments = (game) => identifiesByName(game) || game.departments.length > 0;

/** @param {Game} game */
export const scoresAreTimes = (game) => game.score_format === "time";

/**
 * Whether each score must say which round or day it is for.
 * @param {Game} game
 */
export const hasParts = ({ parts }) => parts === "days" || parts.length > 0;

/**
 * The names of a game's parts. Days have none.
 * @param {Game} game
 */
export const namedParts = ({ parts }) => (Array.isArray(parts) ? parts : []);

/** @param {Game} game */
export const takesTime = (game) => game.timing !== "none";

/** @param {Game} game */
export const requiresTime = (game) => game.timing === "required";

/**
 * The rules that nobody would guess, in words. People expect the best and highest score to win.
 * @param {Game} game
 * @returns {string[]}
 */
export function unusualRules(game) {
  const rules = [];
  if (game.parts === "days") rules.push(t("days"));
  else if (game.parts.length > 0) rules.push(t("parts"));
  else if (game.score_type !== "highest") rules.push(t(game.score_type));
  if (game.order === "asc") rules.push(t(scoresAreTimes(game) ? "fastest" : "asc"));
  return rules;
}

/**
 * What to call the number that a player is ranked by.
 * @param {Game | undefined} game
 */
export function scoreLabel(game) {
  if (game?.score_type === "cumulative") return t("total");
  return t(game && scoresAreTimes(game) && !takesTime(game) ? "time" : "score");
}

/**
 * The attributes of a text input for a score: its range as a hint, and the keys that it needs.
 * @param {Game} game
 */
export function scoreInput(game) {
  // A phone's keypad has no colon.
  if (scoresAreTimes(game)) return { placeholder: formatScore(game, 0), inputmode: "text" };
  const { min_score, max_score, decimals } = game;
  const isSigned = (min_score ?? -1) < 0;
  const range = [min_score, max_score].join(isSigned ? " … " : "–");
  const keypad = decimals > 0 ? "decimal" : "numeric";
  return {
    placeholder: range.length <= LONGEST_RANGE ? range : "",
    // A phone's keypad may have no minus sign.
    inputmode: isSigned ? "text" : keypad,
  };
}
