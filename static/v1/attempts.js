// The attempts live in localStorage and nowhere else. Every change starts from what is stored at
// that moment, so one tab never writes its stale copy over another's entries.

import { keyAt, otherPaths, ownKey } from "./place.js";
import { earlierFirst, findFault } from "./ranking.js";

/** @import { Attempt } from "./ranking.js" */

/**
 * @typedef {object} Stored
 * @property {Attempt[]} attempts  those that could be read
 * @property {string} [damaged]  the whole text, if any of it could not
 */

/** @typedef {{path: string, attempts: Attempt[]}} Copy */

const BARE_KEY = "leaderboard";
const STORAGE_KEY = ownKey(BARE_KEY);
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;

/** The keys of the attempts entered in this tab. */
const enteredHere = new Set();

export class DamagedError extends Error {}

/**
 * @param {any} record
 * @returns {record is Attempt}
 */
function isAttempt(record) {
  return (
    typeof record?.name === "string" &&
    TIMESTAMP.test(record.submitted_at) &&
    !Number.isNaN(Date.parse(record.submitted_at)) &&
    !findFault(record)
  );
}

/**
 * @param {string} text
 * @returns {Stored}
 */
export function parseAttempts(text) {
  try {
    const records = JSON.parse(text);
    const attempts = records.filter(isAttempt);
    return attempts.length === records.length ? { attempts } : { attempts, damaged: text };
  } catch {
    return { attempts: [], damaged: text };
  }
}

/** @type {{text: string, stored: Stored} | undefined} */
let lastLoaded;

/** Returns the same object for as long as storage is unchanged. Throws if the browser blocks it. */
export function loadAttempts() {
  const text = localStorage.getItem(STORAGE_KEY) ?? "[]";
  if (lastLoaded?.text !== text) lastLoaded = { text, stored: parseAttempts(text) };
  return lastLoaded.stored;
}

/** @returns {Copy[]} the other saved copies that have any attempts */
export function attemptsOfOtherCopies() {
  const copies = otherPaths(BARE_KEY).map((path) => {
    const { attempts } = parseAttempts(localStorage.getItem(keyAt(BARE_KEY, path)) ?? "[]");
    return { path, attempts };
  });
  return copies.filter(({ attempts }) => attempts.length > 0);
}

/** Whether this copy has ever stored anything, if only an empty board. */
export function hasStored() {
  return localStorage.getItem(STORAGE_KEY) !== null;
}

/**
 * Stores the result of `change`, or throws and leaves storage as it was.
 * @param {(attempts: Attempt[]) => Attempt[]} change
 */
function updateAttempts(change) {
  const { attempts, damaged } = loadAttempts();
  if (damaged !== undefined) throw new DamagedError();
  store(change(attempts));
}

/** @param {Attempt[]} attempts */
function store(attempts) {
  localStorage.setItem(STORAGE_KEY, JSON.stringify(attempts));
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent("storage", { key: STORAGE_KEY }));
}

/**
 * Identifies an attempt by value: its position may change under us, from another tab.
 * @param {Attempt} attempt
 */
export function attemptKey({ name, score, time_spent, submitted_at }) {
  return JSON.stringify([name, score, time_spent, submitted_at]);
}

/** @param {Attempt} attempt */
export function addAttempt(attempt) {
  updateAttempts((attempts) => [...attempts, attempt]);
  enteredHere.add(attemptKey(attempt));
}

/**
 * Those of `attempts` that `others` lacks.
 * @param {Attempt[]} others
 * @param {Attempt[]} attempts
 */
export function missingFrom(others, attempts) {
  const present = new Set(others.map(attemptKey));
  return attempts.filter((attempt) => !present.has(attemptKey(attempt)));
}

/**
 * Adds those of a backup's attempts that are missing, and returns how many that was.
 * @param {Attempt[]} backup
 */
export function mergeAttempts(backup) {
  const missing = missingFrom(loadAttempts().attempts, backup);
  updateAttempts((attempts) => [...attempts, ...missing].sort(earlierFirst));
  return missing.length;
}

/** @param {Attempt} attempt */
export function deleteAttempt(attempt) {
  updateAttempts((attempts) => {
    const index = attempts.findLastIndex((other) => attemptKey(other) === attemptKey(attempt));
    return attempts.filter((_, position) => position !== index);
  });
}

export function clearAttempts() {
  updateAttempts(() => []);
}

/**
 * Storage has no lock, so two tabs that save in the same instant start from the same list, and the
 * later one drops the other's entry. No deliberate change both adds and drops, which gives it away.
 * @param {StorageEvent} event
 */
function repairCollision({ oldValue, newValue }) {
  const [before, after] = [oldValue, newValue].map((text) => parseAttempts(text ?? "[]").attempts);
  const lost = missingFrom(after, before).filter((attempt) => enteredHere.has(attemptKey(attempt)));
  if (lost.length > 0 && missingFrom(before, after).length > 0) mergeAttempts(lost);
}

/** @param {() => void} onChange  called when any tab, this one included, changes the attempts */
export function watchAttempts(onChange) {
  addEventListener("storage", (event) => {
    if (event.key !== STORAGE_KEY && event.key !== null) return; // Null: all storage was cleared.
    repairCollision(event);
    onChange();
  });
}

/** Keeps the damaged text under a key of its own, and carries on with what could be read. */
export function setDamageAside() {
  const { attempts, damaged } = loadAttempts();
  if (damaged === undefined) return;
  localStorage.setItem(ownKey(`${BARE_KEY}.damaged.${new Date().toISOString()}`), damaged);
  store(attempts);
}
