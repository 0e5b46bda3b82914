// The shapes of the admin API's replies, and what the console hands to each tool.

/** @import { Dimension, Entry, Game, Person } from "../lib/types.js" */
/** @import { AdminClient, GameClient } from "./client.js" */
/** @import { Versions } from "./conflicts.js" */

/**
 * A game as the console's credential shows it, with all its departments even under a freeze.
 * @typedef {Game & {has_scores: boolean, rules_locked: boolean, anticheat: Record<string, unknown>,
 *   blocked_names?: string[], partitions?: number, versions: Versions}} FullGame
 */

/** @typedef {"read" | "play" | "serve" | "score" | "organise" | "monitor" | "erase" | "administer"} Permission */

/**
 * Whoever holds the console's credential.
 * @typedef {object} Me
 * @property {string} role
 * @property {string} [name]
 * @property {boolean} staff signed in with a work account
 * @property {string[]} [games] if they are limited to some
 * @property {Permission[]} permissions
 */

/** @typedef {{admin: AdminClient, me: Me, signOut: () => void}} Admitted */

/**
 * @typedef {object} Desk
 * @property {AdminClient} admin
 * @property {Me} me
 * @property {(permission: Permission) => boolean} may
 * @property {GameClient} client
 * @property {FullGame} game
 * @property {Site} site
 * @property {boolean} active whether the tool's page is the one on show
 * @property {(toast: Toast | null | ((shown: Toast | null) => Toast | null)) => void} say
 * @property {Person | null} player whose attempts the corrections page shows
 * @property {(player: Person | null) => void} inspect
 */

/**
 * Where players find the game.
 * @typedef {object} Site
 * @property {string} joinUrl
 * @property {string[]} addresses on the local network, best first
 */

/**
 * @typedef {object} Attempt
 * @property {string} id
 * @property {string} user_id
 * @property {string} name
 * @property {string} [department]
 * @property {string} [team]
 * @property {string} [part]
 * @property {boolean} [corrected]
 * @property {string} [merged_into] the player whom it now counts for
 * @property {number} score
 * @property {number} [time_spent]
 * @property {string} submitted_at
 * @property {"confirmed" | "voided"} status
 * @property {"rejected" | "appealed"} [verdict] that has voided it
 * @property {boolean} hidden
 * @property {boolean} [banned]
 * @property {"player" | "organiser" | "import"} source
 */

/**
 * Someone as the organiser sees them, with the figures that a freeze holds back.
 * @typedef {Person & {hidden: boolean, banned?: boolean, on_roster: boolean, namesake: boolean, merged_into?: string,
 *   score: number | null, parts?: Record<string, {id: string, score: number, time_spent?: number}>}} Player
 */

/**
 * The part of a reply that names what was changed, if anything was.
 * @typedef {{change?: string}} Undoable
 */

/**
 * @typedef {object} Toast
 * @property {string} text
 * @property {boolean} [failed]
 * @property {() => Promise<unknown>} [undo]
 * @property {(desk: Desk) => unknown} [offer] draws a further step
 */

/** @typedef {{decided_by: "time_spent" | "submitted_at", entries: Entry[]}} Tie */

/** @typedef {{entries: Entry[], total: number, tie: Tie | null}} Standings */

/** @typedef {Person & {link: string}} Invitation */

/** @typedef {{round: number, started_at: string, ended_at: string | null}} Round */

/** @typedef {{game_id: string, dimension: Dimension, watchers: number}} WatchGroup */

/**
 * One instance's load.
 * @typedef {Record<Measure, number> & {sse_groups: WatchGroup[]}} Performance
 */

/**
 * @typedef {"submissions_per_second" | "write_queue_length" | "flushes_per_second"
 *   | "flush_latency_ms" | "redis_latency_ms" | "redis_batch_size" | "pubsub_latency_ms"
 *   | "sse_connections" | "deliveries_per_second" | "dropped_messages" | "refused_connections"} Measure
 */

/**
 * One line of the log. Which of the optional fields it has depends on its kind.
 * @typedef {object} Change
 * @property {number} seq
 * @property {string} id
 * @property {string} at
 * @property {string} kind
 * @property {string[]} [fields]
 * @property {Game} [game]
 * @property {string} [name]
 * @property {string} [department]
 * @property {string} [team]
 * @property {string} [part]
 * @property {Partial<Person> & {score?: number}} [was] what an edit or a correction replaced
 * @property {Person} [into] of a merge
 * @property {{kind: string, from: string, to: string}} [group] that was renamed
 * @property {boolean} [undoable]
 * @property {string} [undoes] the id of an earlier change
 * @property {number} [score]
 * @property {number} [count]
 * @property {"add" | "replace"} [mode] of an import
 * @property {"rejected" | "confirmed"} [verdict] that a void or a restore carries out
 */

export {};
