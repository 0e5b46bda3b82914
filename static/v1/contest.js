import { attemptKey, loadAttempts } from "./attempts.js";
import { playerKey, rankAttempts } from "./ranking.js";

/** @import { Stored } from "./attempts.js" */
/** @import { Entry } from "./ranking.js" */

/**
 * What every view shows.
 * @typedef {Stored & {table: Entry[], blocked?: boolean}} Contest
 */

/** @returns {Contest} */
export function readContest() {
  try {
    const stored = loadAttempts();
    return { ...stored, table: rankAttempts(stored.attempts) };
  } catch {
    return { attempts: [], table: [], blocked: true };
  }
}

/**
 * The players who have entered a score between two readings, in this tab or another.
 * @param {Contest} before
 * @param {Contest} after
 */
export function playersWithNews(before, after) {
  const known = new Set(before.attempts.map(attemptKey));
  const added = after.attempts.filter((attempt) => !known.has(attemptKey(attempt)));
  return new Set(added.map((attempt) => playerKey(attempt.name)));
}
