// Scores of several games on one page, each in its own game's format.
import { useData } from "../lib/data.js";
import { PLAIN_NUMBERS } from "./settings.js";

/** @import { ScoreRules } from "../lib/format.js" */
/** @import { Game } from "../lib/types.js" */
/** @import { Desk } from "./types.js" */

/**
 * @param {Desk} desk
 * @param {string[]} gameIds those on screen. The games are read again when these change.
 * @returns {(gameId: string) => ScoreRules}
 */
export function useScoreFormats(desk, gameIds) {
  const ids = [...new Set(gameIds)].sort();
  /** @type {(...ids: string[]) => Promise<{games: Game[]}>} */
  const read = desk.admin.games;
  const { last } = useData(read, ids.length ? ids : null, { quiet: true, every: 60_000 });
  return (gameId) => last?.games.find((game) => game.game_id === gameId) ?? PLAIN_NUMBERS;
}
