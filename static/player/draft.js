import { openDays } from "../lib/days.js";
import { identifiesByName, namedParts } from "../lib/rules.js";
import { recall, remember } from "../lib/storage.js";
import { useLayoutEffect, useState } from "../lib/ui.js";
import { personOf } from "./identity.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Identity } from "./identity.js" */

/**
 * @typedef {object} Fields
 * @property {string} name
 * @property {string} department
 * @property {string} user_id an employee number, asked for only to tell namesakes apart
 * @property {string} part
 * @property {string} score or its seconds, where scores are times
 * @property {string} score_minutes
 * @property {string} time_spent its seconds
 * @property {string} time_spent_minutes
 */

/** @typedef {Partial<Fields> & {by?: string | null}} Draft `by` is the player who typed it, if known */

/** @param {string} gameId */
const keyOf = (gameId) => `draft.${gameId}`;

/**
 * Whether this tab keeps a score that was typed and not sent.
 * @param {string} gameId
 */
export function hasTypedScore(gameId) {
  /** @type {Draft | null} */
  const draft = recall(keyOf(gameId), "sessionStorage");
  return Boolean(draft?.score || draft?.score_minutes);
}

/**
 * The text in the form, which outlives a reload of the tab but not a change of player.
 * @param {Game} game
 * @param {Identity} identity
 * @param {string} [rankedIn] the department that the board has the player in
 */
export function useDraft(game, identity, rankedIn) {
  const { game_id, departments } = game;
  const { player, invited } = identity;
  const key = keyOf(game_id);
  const person = personOf(identity);
  const [draft, setDraft] = useState(
    /** @type {() => Draft} */ (() => recall(key, "sessionStorage") ?? {}),
  );
  useLayoutEffect(() => remember(key, draft, "sessionStorage"), [draft]);

  /** @type {(draft: Draft) => Draft} */
  const ifOwn = (draft) => (!draft.by || draft.by === person ? draft : {});
  /** @param {Partial<Fields>} changes */
  const edit = (changes) => setDraft((before) => ({ ...ifOwn(before), ...changes, by: person }));

  const typed = ifOwn(draft);
  const known = invited ?? (identifiesByName(game) ? null : player);
  const name = known?.name ?? typed.name ?? player?.name ?? "";
  const ownDepartment = (identifiesByName(game) || invited ? player?.department : rankedIn) ?? "";
  const department = invited ? ownDepartment : (typed.department ?? ownDepartment);
  const isOwnName = isAlike(name, player?.name);
  // The organiser may have put a player in a department that is not on the list.
  const isUnlisted =
    departments.length > 0 && ownDepartment && !departments.includes(ownDepartment);
  const choices =
    isUnlisted && isOwnName && player?.user_id ? [...departments, ownDepartment] : departments;
  const isOffered = invited || choices.length === 0 || choices.includes(department);
  /** @type {Fields} */
  const fields = {
    name,
    department: isOffered ? department : "",
    user_id: typed.user_id ?? "",
    part: partOf(game, typed.part),
    score: typed.score ?? "",
    score_minutes: typed.score_minutes ?? "",
    time_spent: typed.time_spent ?? "",
    time_spent_minutes: typed.time_spent_minutes ?? "",
  };
  const namesPlayer = known || (isOwnName && isAlike(department, ownDepartment));
  return {
    fields,
    departments: choices,
    edit,
    clear: () => setDraft({}),
    isKnown: Boolean(known),
    /** Someone has typed over the player's name or department. */
    namesAnother: Boolean(player) && !namesPlayer,
  };
}

/**
 * The part that the form shows. One that was chosen before the rules changed is dropped.
 * @param {Game} game
 * @param {string | undefined} chosen
 */
function partOf(game, chosen) {
  if (game.parts === "days") return chosen ?? openDays(game).latest;
  return namedParts(game).find((name) => name === chosen) ?? "";
}

/**
 * @param {string} typed
 * @param {string} [known]
 */
export function isAlike(typed, known = "") {
  return typed.trim().toLowerCase() === known.trim().toLowerCase();
}
