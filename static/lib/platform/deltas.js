// The `cluster` capability: a stream sends only what changed, and resumes from the table last seen.
import { recall, remember } from "../storage.js";

/** @import { Entry, Snapshot } from "../types.js" */

/**
 * An entry, or a run of the previous table's: its start, its length, and the change in its ranks.
 * @typedef {Entry | [number, number, number]} Edit
 */

/**
 * @param {Snapshot | undefined} table
 * @param {Partial<Snapshot> & {base: string, edits: Edit[]}} delta
 * @returns {Snapshot | undefined} nothing if the delta builds on another table
 */
export function applyDelta(table, { base, edits, ...changed }) {
  if (!table || table.id !== base) return undefined;
  const entries = edits.flatMap((edit) => {
    if (!Array.isArray(edit)) return [edit];
    const [start, count, shift] = edit;
    return table.entries
      .slice(start, start + count)
      .map((entry) => ({ ...entry, rank: entry.rank + shift }));
  });
  return { ...table, ...changed, entries };
}

/**
 * Keeps one table, the last seen, for the next visit.
 * @param {string} board
 * @param {Snapshot} table
 */
export function keep(board, table) {
  remember("snapshot", { board, table });
}

/**
 * @param {string} board
 * @returns {Snapshot | undefined} the kept table, if it is this board's and its period has not ended
 */
export function restore(board) {
  const kept = recall("snapshot");
  const isUsable = kept?.board === board && !(Date.parse(kept.table.resets_at) <= Date.now());
  return isUsable ? kept.table : undefined;
}
