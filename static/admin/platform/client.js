// The requests of a server with many games.
import { orNull } from "../../lib/api.js";
import { contains } from "../../lib/search.js";
import { FILE_TIMEOUT, namedFile } from "../client.js";
import { seenQuery } from "../conflicts.js";

/** @import { Query } from "../../lib/api.js" */
/** @import { Days, Entry, Game, Person } from "../../lib/types.js" */
/** @import { Versions } from "../conflicts.js" */
/** @import { Desk } from "../types.js" */

/**
 * A line of the dashboard. `participants` is null while the game's boards cannot be read.
 * @typedef {object} GameSummary
 * @property {string} game_id
 * @property {string} game_name
 * @property {Game["visibility"]} visibility
 * @property {Record<string, number> | null} participants by dimension
 * @property {number} submissions_today
 * @property {Entry | null} leader
 */

/** @typedef {Days & {period: string, total: number, entries: Entry[]}} PastPeriod */

/** @param {Desk} desk */
export function platform({ admin: { call, request }, game }) {
  const board = `/api/games/${game.game_id}/leaderboard`;
  /** @param {string} id */
  const user = (id) => `/api/users/${encodeURIComponent(id)}`;

  return {
    /** @type {() => Promise<{games: GameSummary[]}>} */
    dashboard: () => call("/dashboard"),
    /** @type {(settings: object) => Promise<Game>} */
    register: (settings) => call("/leaderboards", { method: "POST", body: settings }),

    /** @type {(query: Query) => Promise<{periods: PastPeriod[]}>} */
    history: (query) => request(`${board}/history`, { query }),

    /** @type {() => Promise<{server_key: string, versions: Versions}>} */
    keys: () => call("/keys"),
    /** @type {(name: "server_key" | "player_tokens", version: string) => Promise<unknown>} */
    rotate: (name, version) =>
      call(`/keys/${name}/rotate`, { method: "POST", query: seenQuery({ [name]: version }) }),

    /** @type {(id: string) => Promise<Person & {registered: boolean, banned: boolean} | null>} */
    user: (id) => orNull("unknown_user", request(user(id))),
    /** @type {(id: string, banned: boolean) => Promise<unknown>} */
    setBanned: (id, banned) => request(user(id), { method: "PUT", body: { banned } }),
    /** @type {(id: string) => Promise<File>} */
    exportUser: (id) => request(`${user(id)}/export`, { timeout: FILE_TIMEOUT }, namedFile),
    /** @type {(id: string) => Promise<unknown>} */
    erase: (id) => request(user(id), { method: "DELETE" }),
  };
}

/**
 * The games that have the text in their name or id.
 * @template {Pick<Game, "game_id" | "game_name">} T
 * @param {T[]} games
 * @param {string} text
 */
export function gamesMatching(games, text) {
  return games.filter((game) => contains(`${game.game_name} ${game.game_id}`, text));
}
