import { api, newSubmissionId } from "../lib/api.js";
import { QUIZ } from "../lib/game.js";
import { parseDecimal, parseDuration } from "../lib/format.js";
import { identifiesByName, requiresTime, takesTime } from "../lib/rules.js";
import { recall, remember } from "../lib/storage.js";
import { useEffect, useRef, useState } from "../lib/ui.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Game, Receipt } from "../lib/types.js" */
/** @import { Identity } from "./identity.js" */

/** @typedef {{name: string, department: string, score: string, time_spent: string}} Fields */

/** @typedef {"needName" | "needDepartment" | "needScore" | "needTime"} Need */

/**
 * How the last press of a button went.
 * @typedef {object} Outcome
 * @property {boolean} [sending]
 * @property {boolean} [typing] the player has begun to put the mistakes right
 * @property {Partial<Record<keyof Fields, Need | false>>} [needs] what was left out or unreadable
 * @property {ApiError} [error]
 * @property {Receipt} [receipt]
 * @property {string} [score] the one that was taken
 */

/**
 * Called when the server has refused a score, or with what it has taken.
 * @typedef {(taken?: {receipt: Receipt, score: string}) => void} OnAnswer
 */

/** The server takes up to 5 s to rank a score before it answers that it has kept it. */
const SUBMIT_TIMEOUT = 15_000;

/**
 * The form's text and what can be done with it. Range and length are for the server to judge.
 * @param {Game} game
 * @param {Identity} identity
 * @param {OnAnswer} onAnswer
 */
export function useSubmission(game, identity, onAnswer) {
  const { fields, edit, isKnown } = useDraft(game, identity);
  const [outcome, setOutcome] = useState(/** @type {Outcome} */ ({}));
  const player = { name: fields.name.trim(), department: fields.department.trim() };

  // A receipt, or a try that failed, belongs to its round.
  useEffect(() => setOutcome({}), [game.round]);

  // "Not me" hands the form to someone else.
  const previous = useRef(identity.player);
  useEffect(() => {
    if (previous.current && !identity.player) {
      edit({ name: "", department: "" });
      setOutcome({});
    }
    previous.current = identity.player;
  }, [identity.player]);

  async function submit() {
    // A double tap must neither send twice nor replace the receipt with complaints.
    if (outcome.sending || outcome.receipt) return;
    const score = parseDecimal(fields.score);
    // A time that was typed before the rules changed is no longer on show, and must not be sent.
    const typedTime = takesTime(game) ? fields.time_spent.trim() : "";
    const time_spent = parseDuration(typedTime);
    const needsTime = requiresTime(game) || typedTime !== "";
    const needsDepartment = !identity.invited && game.departments.length > 0;
    /** @type {Outcome["needs"]} */
    const needs = {
      name: !player.name && !identity.invited && "needName",
      department: needsDepartment && !player.department && "needDepartment",
      score: score === null && "needScore",
      time_spent: needsTime && time_spent === null && "needTime",
    };
    if (score === null || Object.values(needs).some(Boolean)) return setOutcome({ needs });

    setOutcome({ sending: true });
    try {
      const { who, token } = await identity.vouch(player);
      const receipt = await send(game, { ...who, time_spent }, score, token);
      identity.become(player);
      edit({ score: "", time_spent: "" });
      setOutcome({ receipt, score });
      onAnswer({ receipt, score });
    } catch (error) {
      setOutcome({ error: /** @type {ApiError} */ (error) });
      onAnswer();
    }
  }

  function lookUp() {
    setOutcome({ needs: { name: !player.name && "needName" } });
    if (player.name) identity.become(player);
  }

  /**
   * @param {keyof Fields} field
   * @param {string} text
   */
  function type(field, text) {
    edit({ [field]: text });
    if (outcome.needs?.[field])
      setOutcome({ needs: { ...outcome.needs, [field]: false }, typing: true });
    else if (outcome.receipt || outcome.error?.field === field) setOutcome({});
  }

  return { fields, isKnown, outcome, type, submit, lookUp };
}

/**
 * The text in the form, which outlives a reload of the tab.
 * @param {Game} game
 * @param {Identity} identity
 */
function useDraft(game, { player, invited }) {
  const { game_id, departments } = game;
  const [typed, setTyped] = useState(
    /** @type {() => Partial<Fields>} */ (() => recall(`draft.${game_id}`, "sessionStorage") ?? {}),
  );
  /** @param {Partial<Fields>} changes */
  const edit = (changes) =>
    setTyped((before) => {
      const after = { ...before, ...changes };
      remember(`draft.${game_id}`, after, "sessionStorage");
      return after;
    });

  const known = invited ?? (identifiesByName(game) ? null : player);
  const { name = "", department = "" } = known ?? { ...player, ...typed };
  const isOffered = invited || departments.length === 0 || departments.includes(department);
  /** @type {Fields} */
  const fields = {
    name,
    department: isOffered ? department : "",
    score: typed.score ?? "",
    time_spent: typed.time_spent ?? "",
  };
  return { fields, edit, isKnown: Boolean(known) };
}

/**
 * The attempt whose answer has not come, and the id it was sent with.
 * @type {{attempt: string, id: string} | null}
 */
let unanswered = recall("unanswered", "sessionStorage");

/**
 * Sends an attempt. Until its receipt has come, the same attempt goes with the same id, after a
 * reload too, so that it counts once even if it was only the answer that got lost.
 * @param {Game} game
 * @param {object} attempt
 * @param {string} score a JSON number
 * @param {string | null | undefined} token
 * @returns {Promise<Receipt>}
 */
async function send({ game_id }, attempt, score, token) {
  const text = JSON.stringify([game_id, attempt, score]);
  if (unanswered?.attempt !== text) unanswered = { attempt: text, id: newSubmissionId() };
  remember("unanswered", unanswered, "sessionStorage");
  // The score goes as it was typed, since a double would round a long one.
  const rest = JSON.stringify({ ...attempt, submission_id: unanswered.id }).slice(1);
  const body = new Blob([`{"score":${score},${rest}`], { type: "application/json" });
  const path = game_id === QUIZ ? "/api/scores" : `/api/games/${game_id}/scores?wait=true`;
  const receipt = await api(path, {
    method: "POST",
    body,
    token,
    timeout: SUBMIT_TIMEOUT,
  });
  unanswered = null;
  remember("unanswered", null, "sessionStorage");
  return receipt;
}
