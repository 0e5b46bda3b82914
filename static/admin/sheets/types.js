// The shapes of the replies about a sheet, and what the organiser may choose about reading one.

/** @import { ApiError, Query } from "../../lib/api.js" */
/** @import { Person } from "../../lib/types.js" */

/**
 * @typedef {"name" | "user_id" | "department" | "team" | "score" | "time_spent" | "submitted_at"
 *   | "started_at" | "part" | "part_name"} FieldName
 */

/**
 * How the server read a file. A refusal has as much of it as was found.
 * @typedef {object} SheetReading
 * @property {"csv" | "xlsx" | "json"} format
 * @property {string} [encoding]
 * @property {string} [sheet]
 * @property {string[]} sheets
 * @property {number} [header_row]
 * @property {string[]} headers a blank or repeated one is its column's number, as in `#3`
 * @property {{field: FieldName, header: string}[]} columns
 * @property {string[]} [undecided] the headers that have to be chosen between, which are not in `columns`
 * @property {FieldName[]} [undecided_fields] the field that each of those could hold
 * @property {string} [dates] `dmy` or `mdy`, where the order matters
 * @property {string} timezone
 * @property {{line: number, cells: string[]}[]} first_rows
 * @property {{line: number, text: string}[]} left_out
 */

/**
 * The headers that were chosen for each field. An empty list says that the field has no column.
 * @typedef {Partial<Record<FieldName, string[]>>} ColumnChoices
 */

/**
 * What was chosen, under the names of the request's parameters. The server proposes the rest.
 * @typedef {object} Choices
 * @property {string} [sheet]
 * @property {string} [encoding]
 * @property {string} [header_row] as it was typed
 * @property {ColumnChoices} [column]
 * @property {string} [dates]
 * @property {string} [timezone]
 * @property {string} [mode]
 * @property {boolean} [all_time]
 */

/**
 * With a signal, the request has no time limit.
 * @template Result
 * @typedef {(file: Blob, query?: Query, signal?: AbortSignal) => Promise<Result>} SendSheet
 */

/**
 * A refusal, or what the page itself found wrong with a file.
 * @typedef {Pick<ApiError, "message" | "explain"> & Partial<ApiError>} Failure
 */

/**
 * The answer to one preview: a result or an error, with the choices that led to it.
 * @template Result
 * @typedef {object} Preview
 * @property {Choices} choices
 * @property {SheetReading} [reading]
 * @property {Result} [result]
 * @property {Failure} [error]
 * @property {string[]} [rememberedFor] the headers of the earlier file for which some of the choices were made
 */

/**
 * @typedef {"new" | "changed" | "attempt" | "removed" | "merged" | "not_on_roster" | "hidden"
 *   | "voided" | "edited"} ChangeKind
 */

/** @typedef {Partial<Person> & {score?: number | null, time_spent?: number}} TableEntry */

/**
 * What an import does to one player. `was` is their entry before it.
 * @typedef {TableEntry & {kind: ChangeKind, lines?: number[], was?: TableEntry, names?: string[]}} PlayerChange
 */

/**
 * @typedef {object} ImportEffect
 * @property {string} id
 * @property {"add" | "replace"} mode
 * @property {boolean} [already_imported]
 * @property {boolean} has_changes
 * @property {number} imported
 * @property {number} duplicates
 * @property {number} possible_repeats
 * @property {number} players
 * @property {number} undated
 * @property {string[]} new_departments
 * @property {Partial<Record<ChangeKind, number>>} counts
 * @property {PlayerChange[]} changes the first of each kind
 */

/** @typedef {SheetReading & ImportEffect} ImportResult */

export {};
