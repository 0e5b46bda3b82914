// What the organiser has chosen about reading a file, and how one choice affects the others.

/** @import { Query } from "../../lib/api.js" */
/** @import { Choices, ColumnChoices, Failure, FieldName, SheetReading } from "./types.js" */

/**
 * What a column's picker says: a field, the second half of a split name, or "" for none.
 * @typedef {FieldName | "rest_of_name" | ""} Role
 */

/** The parameters that say how a file is read, as opposed to what is done with its rows. */
const READING = ["sheet", "encoding", "header_row", "column", "dates", "timezone"];

/** @param {Failure} [error] */
export const isAboutReading = (error) =>
  READING.includes(error?.field ?? "") && !error?.rows?.length;

/** @param {string} text */
export const isAscii = (text) => /^\p{ASCII}*$/u.test(text);

/**
 * @param {Choices} choices
 * @returns {Query}
 */
export function queryOf({ column = {}, header_row, all_time, ...rest }) {
  const pairs = Object.entries(column).flatMap(([field, headers]) =>
    headers.length === 0 ? [`${field}:`] : headers.map((header) => `${field}:${header}`),
  );
  return { ...rest, column: pairs, header_row: header_row || null, all_time: all_time || null };
}

/**
 * The worksheet and header row that a choice was made under. Otherwise the server might move to others.
 * @param {SheetReading} reading
 * @param {Choices} change
 * @returns {Choices}
 */
export function groundsOf({ sheet, sheets, header_row }, change) {
  const worksheet = sheet && sheets.length > 1 ? { sheet } : {};
  if ("header_row" in change) return worksheet;
  return "column" in change ? { ...worksheet, header_row: String(header_row) } : {};
}

/**
 * Makes one more choice. Columns are chosen by header, so those choices go when the headers change.
 * @param {Choices} choices
 * @param {Choices} change
 * @returns {Choices}
 */
export function withChoice(choices, change) {
  const { column, header_row, dates, ...rest } = choices;
  if ("sheet" in change) return { ...rest, ...change };
  const chosenHeaders = Object.values(column ?? {}).flat();
  const headersChange =
    "header_row" in change || ("encoding" in change && !chosenHeaders.every(isAscii));
  return headersChange ? { ...rest, header_row, dates, ...change } : { ...choices, ...change };
}

/**
 * The headers of each field: those that were chosen, or else those that the server proposed.
 * @param {SheetReading} reading
 * @param {ColumnChoices} [chosen] which the reading may not reflect yet
 * @returns {ColumnChoices}
 */
export function columnsOfFields({ columns }, chosen = {}) {
  const taken = Object.values(chosen).flat();
  /** @type {ColumnChoices} */
  const proposed = {};
  for (const { field, header } of columns) {
    if (!taken.includes(header)) (proposed[field] ??= []).push(header);
  }
  return { ...proposed, ...chosen };
}

/**
 * The columns that the server could not decide about and the organiser has not yet, each with the field it could hold.
 * @param {SheetReading} reading
 * @param {ColumnChoices} [chosen]
 */
export function doubtsOf({ undecided = [], undecided_fields = [] }, chosen = {}) {
  return undecided
    .map((header, index) => ({ header, field: undecided_fields[index] }))
    .filter(({ header }) => !roleOf(chosen, header));
}

/**
 * The choices that follow when a column in doubt is given another role than its field, or none.
 * The field goes to its rival, or else has no column.
 * @param {SheetReading["columns"]} doubts
 * @param {ColumnChoices} columns as they are shown
 * @param {string} header
 * @param {Role} role
 * @returns {ColumnChoices}
 */
export function passOn(doubts, columns, header, role) {
  const field = doubts.find((doubt) => doubt.header === header)?.field;
  if (!field || field === role) return {};
  const rival = doubts.find((doubt) => doubt.field === field && doubt.header !== header);
  return rival ? assign(columns, rival.header, field) : { [field]: columns[field] ?? [] };
}

/**
 * @param {ColumnChoices} columns
 * @param {string} header
 * @returns {Role}
 */
export function roleOf(columns, header) {
  if (columns.name?.[1] === header) return "rest_of_name";
  const [field = ""] = Object.entries(columns).find(([, all]) => all.includes(header)) ?? [];
  return /** @type {Role} */ (field);
}

/**
 * The choices that give a column a role. The column that had the role loses it, unless several may share it.
 * @param {ColumnChoices} columns as they are shown
 * @param {string} header
 * @param {Role} role
 * @returns {ColumnChoices} for the fields that this affects
 */
export function assign(columns, header, role) {
  /** @param {string[]} headers */
  const others = (headers = []) => headers.filter((each) => each !== header);
  const losing = Object.entries(columns).filter(([, headers]) => headers.includes(header));
  const freed = Object.fromEntries(losing.map(([field, headers]) => [field, others(headers)]));

  if (role === "") return freed;
  if (role === "part") return { ...freed, part: [...others(columns.part), header] };
  if (role === "rest_of_name") {
    return { ...freed, name: [...others(columns.name).slice(0, 1), header] };
  }
  return { ...freed, [role]: [header] };
}
