// The ranking rules, as the server has them in backend/ranking.
// Both sides are tested against backend/ranking/testdata/cases.json.

/** @typedef {{name: string, score: number, time_spent: number, submitted_at: string}} Attempt */

/**
 * A player's best attempt, under the name they first gave, with all their attempts, oldest first.
 * @typedef {Attempt & {rank: number, player: string, best: Attempt, attempts: Attempt[]}} Entry
 */

/**
 * @typedef {object} Fault
 * @property {"name" | "score" | "time_spent"} field
 * @property {`name${"Empty" | "Long" | "Control"}` | "scoreRange" | `time${"Range" | "Long" | "Digits"}`} code
 */

const MAX_NAME_LENGTH = 128;
const MAX_SCORE = 100;
const MAX_SECONDS = 1e9;

/**
 * Two names belong to one player when their keys are equal.
 * @param {string} name
 */
export function playerKey(name) {
  const visible = name.replace(/\p{Cf}/gu, "").normalize("NFKC");
  // Lower then upper case folds ß and ς as Unicode does, but would also merge the dotless ı with i.
  const folded = visible.replace(/[^ı]+/g, (run) => run.toLowerCase().toUpperCase());
  return folded.normalize("NFKC").replace(/\s+/g, " ").trim();
}

/** Spaces, and the fillers that people paste in to get a blank name. */
const BLANK = /^[\s\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]*$/u;

/**
 * The first rule that an attempt breaks, if any.
 * @param {Omit<Attempt, "submitted_at">} attempt
 * @returns {Fault | undefined}
 */
export function findFault({ name, score, time_spent }) {
  if (BLANK.test(name)) return { field: "name", code: "nameEmpty" };
  if ([...name].length > MAX_NAME_LENGTH) return { field: "name", code: "nameLong" };
  if (/[\p{Cc}\p{Cs}\ufffe\uffff]/u.test(name)) return { field: "name", code: "nameControl" };
  if (!Number.isInteger(score) || score < 0 || score > MAX_SCORE) {
    return { field: "score", code: "scoreRange" };
  }
  if (!(time_spent > 0)) return { field: "time_spent", code: "timeRange" };
  if (time_spent > MAX_SECONDS) return { field: "time_spent", code: "timeLong" };
  if (Math.round(time_spent * 1000) / 1000 !== time_spent) {
    return { field: "time_spent", code: "timeDigits" };
  }
}

/**
 * Higher score, then less time, then reached earlier. Sorting is stable, so the order of entry
 * settles the rest.
 * @param {Attempt} a
 * @param {Attempt} b
 */
function betterFirst(a, b) {
  return b.score - a.score || a.time_spent - b.time_spent || earlierFirst(a, b);
}

/**
 * @param {Attempt} a
 * @param {Attempt} b
 */
export function earlierFirst(a, b) {
  return Date.parse(a.submitted_at) - Date.parse(b.submitted_at);
}

/**
 * Folds every attempt, oldest first, into the table: one entry a player, best first.
 * @param {Attempt[]} attempts
 * @returns {Entry[]}
 */
export function rankAttempts(attempts) {
  /** @type {Map<string, Pick<Entry, "player" | "best" | "attempts">>} */
  const players = new Map();
  for (const attempt of attempts) {
    const player = playerKey(attempt.name);
    const record = players.get(player) ?? { player, best: attempt, attempts: [] };
    record.attempts.push(attempt);
    if (betterFirst(attempt, record.best) < 0) {
      record.best = attempt;
      players.delete(player); // The map stays in the order in which the bests were entered.
    }
    players.set(player, record);
  }
  return [...players.values()]
    .sort((a, b) => betterFirst(a.best, b.best))
    .map(({ player, best, attempts }, index) => {
      const { score, time_spent, submitted_at } = best;
      const name = attempts[0].name.trim();
      return { name, score, time_spent, submitted_at, rank: index + 1, player, best, attempts };
    });
}

/**
 * The figures count each player's best, not every attempt. An empty board has only the first.
 * @param {Entry[]} table
 */
export function summarise(table) {
  const sum = table.reduce((total, entry) => total + entry.score, 0);
  return {
    participants: table.length,
    average: table.length ? Math.round((sum * 100) / table.length) / 100 : undefined,
    highest: table.at(0)?.score,
    lowest: table.at(-1)?.score,
  };
}
