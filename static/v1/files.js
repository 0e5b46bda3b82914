/** @import { Entry } from "./ranking.js" */

const CSV_COLUMNS = /** @type {const} */ (["rank", "name", "score", "time_spent", "submitted_at"]);

/** @param {string | number} value */
function csvCell(value) {
  if (typeof value === "number") return String(value);
  // The apostrophe stops a spreadsheet running a name as a formula. The server's import removes it.
  const text = value.replace(/^[=+\-@\t\r']/, "'$&");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * The standings, behind the byte order mark that tells Excel they are UTF-8.
 * @param {Entry[]} table
 */
export function standingsCsv(table) {
  const rows = table.map((entry) => CSV_COLUMNS.map((column) => csvCell(entry[column])));
  return "\ufeff" + [CSV_COLUMNS, ...rows].map((row) => `${row.join(",")}\r\n`).join("");
}
