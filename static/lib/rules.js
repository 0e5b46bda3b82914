// What a game's rules mean for the pages that take and show its scores.
import { translator } from "./i18n.js";

/** @import { Game } from "./types.js" */

const t = translator({
  latest: { en: "The latest attempt counts", zh: "以最后一次为准" },
  cumulative: { en: "Attempts add up", zh: "各次成绩累加" },
  asc: { en: "Lowest wins", zh: "分数低者获胜" },
  score: { en: "Score", zh: "分数" },
  total: { en: "Total", zh: "总分" },
});

/** A longer range is cut short in its box, and reads as a smaller one. "No limit" is such a range. */
const LONGEST_RANGE = 14;

/**
 * Whether a player is a name within a department. Otherwise each has an id.
 * @param {Game} game
 */
export const identifiesByName = (game) => game.identify_by === "name";

/** @param {Game} game */
export const hasDepartments = (game) => game.groups.includes("department");

/** @param {Game} game */
export const takesTime = (game) => game.timing !== "none";

/** @param {Game} game */
export const requiresTime = (game) => game.timing === "required";

/**
 * The rules that nobody would guess, in words. People expect the best and highest score to win.
 * @param {Game} game
 * @returns {string[]}
 */
export function unusualRules({ score_type, order }) {
  const rules = [];
  if (score_type !== "highest") rules.push(t(score_type));
  if (order === "asc") rules.push(t(order));
  return rules;
}

/**
 * What to call the number that a player is ranked by.
 * @param {Game | undefined} game
 */
export const scoreLabel = (game) => t(game?.score_type === "cumulative" ? "total" : "score");

/**
 * The attributes of a text input for a score: its range as a hint, and the keys that it needs.
 * @param {Game} game
 */
export function scoreInput({ min_score, max_score, decimals }) {
  const isSigned = (min_score ?? -1) < 0;
  const range = [min_score, max_score].join(isSigned ? " … " : "–");
  const keypad = decimals > 0 ? "decimal" : "numeric";
  return {
    placeholder: range.length <= LONGEST_RANGE ? range : "",
    // A phone's keypad may have no minus sign.
    inputmode: isSigned ? "text" : keypad,
  };
}
