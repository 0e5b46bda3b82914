// The shapes of the API's replies. Times are RFC 3339 strings; `time_spent` is seconds.

/**
 * @typedef {object} Game
 * @property {string} game_id
 * @property {string} game_name
 * @property {string} description
 * @property {string} accent such as "#e4572e", or empty
 * @property {string} logo its version, or empty
 * @property {"highest" | "latest" | "cumulative"} score_type
 * @property {"desc" | "asc"} order
 * @property {"earliest" | "shared"} ties
 * @property {number} decimals
 * @property {"required" | "optional" | "none"} timing
 * @property {"name" | "id"} identify_by
 * @property {"number" | "time"} score_format a time is a number of seconds
 * @property {string[] | "days"} parts what a total is made of, if its scores must say
 * @property {{by: "average" | "sum", count?: number, min_members?: number}} group_score
 * @property {number | null} min_score
 * @property {number | null} max_score
 * @property {string} timezone
 * @property {string} day_starts_at such as "04:00"
 * @property {string} week_starts_on such as "monday"
 * @property {{starts_at: string, every: string} | null} season `every` is such as "6w"
 * @property {Dimension[]} dimensions
 * @property {{name: string, min_score: number}[]} [tiers]
 * @property {string[]} departments empty means free text
 * @property {"public" | "unlisted" | "private"} visibility
 * @property {"open" | "player" | "server" | "roster"} submit `server` is the organiser alone
 * @property {number} max_attempts 0 means no cap
 * @property {string | null} opens_at
 * @property {string | null} closes_at
 * @property {number} prizes
 * @property {boolean} frozen
 * @property {boolean} closed
 * @property {"upcoming" | "open" | "closed"} status
 * @property {number} round
 * @property {string} created_at
 * @property {{shown: boolean, revealed: number, groups?: GroupKind}} podium
 */

/** @typedef {import("./periods.js").Dimension} Dimension */

/**
 * The dates on which a period begins and ends, in the game's time zone.
 * @typedef {{first_day: string, last_day: string}} Days
 */

/** @typedef {{user_id: string, name: string, department?: string, team?: string}} Person */

/**
 * @typedef {object} Placing
 * @property {number} rank
 * @property {number} score
 * @property {number} [time_spent]
 * @property {string} submitted_at
 * @property {string} [region]
 * @property {Record<string, number>} [parts] by name, where the game lists at most 24
 * @property {number} [score_change] on a friends' board
 * @property {boolean} [online] on a friends' board, for those who follow back
 */

/** @typedef {Person & Placing} Entry */

/**
 * @typedef {object} Comparison
 * @property {number} offset how many rows come before the player's
 * @property {number} total
 * @property {number} percentile
 * @property {Dimension} dimension
 * @property {string} period
 * @property {number} [department_rank]
 * @property {string} [tier]
 * @property {number} [tier_rank]
 * @property {number} [tier_total]
 */

/** @typedef {Entry & Comparison} Standing */

/**
 * A player's place in each dimension, or null where they have none.
 * @typedef {{user_id: string, dimensions: Record<string, Standing | null>}} Standings
 */

/**
 * Which round and period a board is of, and whether it will stay as it is.
 * @typedef {object} PeriodInfo
 * @property {number} round
 * @property {Dimension} dimension
 * @property {string} period its label
 * @property {string} [first_day] as in `Days`; the all-time board has none
 * @property {string} [last_day]
 * @property {string} [starts_at]
 * @property {string | null} resets_at
 * @property {string} [previous_period] the first season has none
 * @property {string} [next_period] only once this one has ended
 * @property {boolean} final
 * @property {boolean} finalising it has ended, and is not final yet
 * @property {number} revision 0 until it is final, and above 1 if it has changed since
 */

/**
 * Any period but that of all time.
 * @typedef {PeriodInfo & Days & {starts_at: string, resets_at: string}} DatedPeriod
 */

/**
 * Part of any game's board.
 * @typedef {PeriodInfo & {entries: Entry[], total: number}} Table
 */

/**
 * The top of a board as a game's stream has it.
 * @typedef {Table & {game: Game, online: number, id?: string}} Snapshot
 */

/** @typedef {"department" | "team" | "region"} GroupKind */

/**
 * A row of a table of groups.
 * @typedef {object} Group
 * @property {number | null} rank null while it has fewer members than the game asks for
 * @property {string} name a region's is its id
 * @property {number} score
 * @property {number} members how many of them have a score
 */

/** @typedef {{entries: Group[], total: number}} GroupPage */

/**
 * One player's standing score for each part, by its name or its day.
 * @typedef {Record<string, {score: number, time_spent?: number}>} Parts
 */

/**
 * The figures are null while nobody has a score.
 * @typedef {object} Stats
 * @property {number} participants
 * @property {number | null} average
 * @property {number | null} median
 * @property {number | null} highest
 * @property {number | null} lowest
 * @property {Group[]} departments
 */

/**
 * The last four are null until the score is ranked, under a freeze, and for a hidden player.
 * @typedef {object} Receipt
 * @property {string} id
 * @property {string} user_id
 * @property {"accepted" | "confirmed" | "voided" | "pending" | "suspicious" | "rejected" | "appealed"} status
 * @property {string} [reason] why screening has held or rejected it
 * @property {boolean} [appealable]
 * @property {boolean} [past_round]
 * @property {number | null} rank
 * @property {number | null} total
 * @property {number | null} percentile
 * @property {boolean | null} improved
 */

export {};
