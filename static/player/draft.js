import { identifiesByName } from "../lib/rules.js";
import { recall, remember } from "../lib/storage.js";
import { useLayoutEffect, useState } from "../lib/ui.js";
import { personOf } from "./identity.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Identity } from "./identity.js" */

/** @typedef {{name: string, department: string, score: string, minutes: string, time_spent: string}} Fields */

/** @typedef {Partial<Fields> & {by?: string | null}} Draft `by` is the player who typed it, if known */

/**
 * The text in the form, which outlives a reload of the tab but not a change of player.
 * @param {Game} game
 * @param {Identity} identity
 */
export function useDraft(game, identity) {
  const { game_id, departments } = game;
  const { player, invited } = identity;
  const key = `draft.${game_id}`;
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
  const department = (known ? known.department : (typed.department ?? player?.department)) ?? "";
  const isOffered = invited || departments.length === 0 || departments.includes(department);
  /** @type {Fields} */
  const fields = {
    name,
    department: isOffered ? department : "",
    score: typed.score ?? "",
    minutes: typed.minutes ?? "",
    time_spent: typed.time_spent ?? "",
  };
  const namesPlayer = isAlike(name, player?.name) && isAlike(department, player?.department);
  return {
    fields,
    edit,
    clear: () => setDraft({}),
    isKnown: Boolean(known),
    /** Someone has typed over the player's name or department. */
    namesAnother: Boolean(player) && !namesPlayer,
  };
}

/**
 * @param {string} typed
 * @param {string} [known]
 */
function isAlike(typed, known = "") {
  return typed.trim().toLowerCase() === known.trim().toLowerCase();
}
