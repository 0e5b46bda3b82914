import { loadAttempts, missingFrom } from "./attempts.js";
import { playerKey, rankAttempts } from "./ranking.js";

/** @import { Stored } from "./attempts.js" */
/** @import { Entry } from "./ranking.js" */

/**
 * What every view shows.
 * @typedef {Stored & {table: Entry[], blocked?: boolean}} Contest
 */

/** @type {WeakMap<Stored, Entry[]>} A submission reads the contest more than once. */
const rankedTables = new WeakMap();

/** @returns {Contest} */
export function readContest() {
  try {
    const stored = loadAttempts();
    const table = rankedTables.get(stored) ?? rankAttempts(stored.attempts);
    rankedTables.set(stored, table);
    return { ...stored, table };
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
  const added = missingFrom(before.attempts, after.attempts);
  return new Set(added.map((attempt) => playerKey(attempt.name)));
}
