// The requests and replies of screening.
import { seenQuery } from "../conflicts.js";

/** @import { Query } from "../../lib/api.js" */
/** @import { Person } from "../../lib/types.js" */

/**
 * @typedef {object} Screened
 * @property {string} id
 * @property {string} game_id
 * @property {number} score
 * @property {number} [time_spent]
 * @property {string} submitted_at
 * @property {"pending" | "suspicious" | "appealed" | "rejected" | "confirmed" | "voided"} status
 * @property {string} [reason] as the player is told it
 * @property {Record<string, number>} [evidence]
 * @property {{answers: {seconds: number, correct: boolean}[]}} [summary]
 * @property {number[]} [history] the player's confirmed scores before it, oldest first
 * @property {{message: string, at: string}} [appeal]
 * @property {string} [note]
 */

/** @typedef {Person & Screened} Case */

/** @typedef {{scores: Case[], total: number, pending?: number}} Cases */

/**
 * @typedef {{name: "basic" | "history" | "behaviour"}
 *   & Record<"stage" | "checked" | "held" | "rejected" | "pass_rate" | "latency_ms", number>} Stage
 */

/**
 * The lag is null while the brokers cannot be reached.
 * @typedef {{stages: Stage[], consumer_lag: number | null, queue_problem?: string}
 *   & Record<"screened" | "pending" | "passed" | "held" | "rejected" | "appeals" | "overturned"
 *   | "pass_rate" | "verdict_latency_ms", number>} Statistics
 */

/** @typedef {{partition: number, offset: number, value: string, problem: string, at: string}} Message */

/** @param {import("../types.js").Desk} desk */
export function screening({ admin, me, game }) {
  // A key for some games must say which of them it asks about.
  const scope = { game: me.games && game.game_id };
  /** @type {typeof admin.call} */
  const call = (path, options) => admin.call(`/anticheat${path}`, options);
  return {
    /** @type {(query: Query) => Promise<Cases>} */
    cases: (query) => call("/suspicious", { query: { ...query, ...scope } }),
    /** @type {(id: string) => Promise<Case>} */
    find: (id) => call(`/scores/${encodeURIComponent(id)}`),
    /** @type {(seen: Case, verdict: "confirm" | "reject", note: string) => Promise<Case>} */
    decide({ id, status }, verdict, note) {
      const query = seenQuery({ score_status: status });
      return call(`/scores/${id}/verdict`, { method: "PUT", query, body: { verdict, note } });
    },
    /** @type {() => Promise<Statistics>} */
    statistics: () => call("/stats", { query: scope }),
    /** @type {() => Promise<{messages: Message[]}>} */
    setAside: () => call("/set-aside"),
    clearSetAside: () => call("/set-aside", { method: "DELETE" }),
  };
}

/** @param {Case} score */
export const isWaiting = ({ status }) => status === "suspicious" || status === "appealed";
