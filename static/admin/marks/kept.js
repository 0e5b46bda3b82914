// Marks that were not saved when the console closed, as it does when its key is revoked. They wait in
// this browser for whichever tab next opens the game's marks.
import { recall, remember } from "../../lib/storage.js";
import { GAME_ID } from "../game.js";

/** @import { Person } from "../../lib/types.js" */

/**
 * @typedef {object} KeptMark
 * @property {Person} player
 * @property {string} part
 * @property {string} text
 * @property {string[]} expected the marks that it may replace
 * @property {string} round says which round of which game it was typed for
 */

const KEY = `kept-marks.${GAME_ID}`;

/** @returns {KeptMark[]} */
export const keptMarks = () => recall(KEY) ?? [];

/** @param {KeptMark[]} marks */
export function keepMarks(marks) {
  if (marks.length > 0) remember(KEY, [...keptMarks(), ...marks]);
}

export function takeKeptMarks() {
  const marks = keptMarks();
  if (marks.length > 0) remember(KEY, null);
  return marks;
}
