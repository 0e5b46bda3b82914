import { api, newSubmissionId, withScore } from "../lib/api.js";
import { refresh } from "../lib/data.js";
import { QUIZ } from "../lib/game.js";
import { parseDecimal, parseTime } from "../lib/format.js";
import { hasDepartments, requiresTime, takesTime } from "../lib/rules.js";
import { recall, remember } from "../lib/storage.js";
import { useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { useDraft } from "./draft.js";
import { isRanked, personOf } from "./identity.js";
import { useSent } from "./sent.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Game, Receipt, Standing } from "../lib/types.js" */
/** @import { Fields } from "./draft.js" */
/** @import { Identity } from "./identity.js" */

/** @typedef {"needName" | "needDepartment" | "needDepartmentToFind" | "needScore" | "needTime"} Need */

/**
 * How the last press of a button went.
 * @typedef {object} Outcome
 * @property {boolean} [sending]
 * @property {boolean} [typing] the player has begun to put the mistakes right
 * @property {Partial<Record<keyof Fields, Need | false>>} [needs] what was left out or unreadable
 * @property {ApiError} [error]
 * @property {string} [terms] those under which the server refused, from `termsOf`
 * @property {boolean} [isLookUp] the error is of finding a rank, not of sending a score
 * @property {Receipt} [reply]
 */

/** The server takes up to 5 s to rank a score before it answers that it has kept it. */
const SUBMIT_TIMEOUT = 15_000;

/**
 * The form's text and what can be done with it. Range and length are for the server to judge.
 * @param {Game} game
 * @param {Identity} identity
 * @param {Standing | null | undefined} standing
 * @param {() => void} [onTaken]
 */
export function useSubmission(game, identity, standing, onTaken) {
  const { fields, edit, clear, isKnown, namesAnother } = useDraft(game, identity);
  const [outcome, setOutcome] = useOutcome(game, identity, standing);
  const sent = useSent(
    game.game_id,
    namesAnother ? undefined : identity.userId,
    Boolean(identity.invited),
  );
  const [unreadScores, setUnreadScores] = useState(0);
  const player = { name: fields.name.trim(), department: fields.department.trim() };

  async function submit() {
    // A double tap must neither send twice nor replace the receipt with complaints.
    if (outcome.sending || outcome.reply) return;
    const score = parseDecimal(fields.score);
    // A time that was typed before the rules changed is no longer on show, and must not be sent.
    const boxes = takesTime(game) ? [fields.minutes, fields.time_spent] : ["", ""];
    const [minutes, seconds] = boxes.map((text) => text.trim());
    const time_spent = parseTime(minutes, seconds);
    const needsTime = requiresTime(game) || minutes !== "" || seconds !== "";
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
      take(await send(game, { ...who, time_spent }, score, token), score);
    } catch (error) {
      await refuse(/** @type {ApiError} */ (error));
    }
  }

  /**
   * @param {Receipt} reply
   * @param {string} score
   */
  async function take(reply, score) {
    sent.add(reply, score);
    identity.become({ ...player, user_id: reply.user_id });
    clear();
    setOutcome({ reply });
    onTaken?.();
    setUnreadScores((count) => count + 1);
    await refresh();
    setUnreadScores((count) => count - 1);
  }

  /** @param {ApiError} error */
  async function refuse(error) {
    if (isInDoubt({ error })) {
      setOutcome({ error });
      return refresh();
    }
    // The page may be older than the refusal, and its catching up must not look like a later change.
    await refresh();
    const present = await api(`/api/games/${game.game_id}`).catch(() => game);
    setOutcome({ error, terms: termsOf(present) });
  }

  async function lookUp() {
    if (!player.name) return setOutcome({ needs: { name: "needName" } });
    // A name is looked up within a department, and only some players have none.
    const mayLackDepartment = hasDepartments(game) && !player.department;
    try {
      if (mayLackDepartment && !(await isRanked(player))) {
        return setOutcome({ needs: { department: "needDepartmentToFind" } });
      }
    } catch (error) {
      return setOutcome({ error: /** @type {ApiError} */ (error), isLookUp: true });
    }
    setOutcome({});
    identity.become(player);
    edit({ name: undefined, department: undefined });
  }

  /**
   * @param {keyof Fields} box
   * @param {string} text
   */
  function type(box, text) {
    edit({ [box]: text });
    const field = box === "minutes" ? "time_spent" : box;
    if (outcome.needs?.[field])
      setOutcome({ needs: { ...outcome.needs, [field]: false }, typing: true });
    else if (outcome.reply || outcome.error?.field === field) setOutcome({});
  }

  return {
    fields,
    isKnown,
    namesAnother,
    outcome,
    sent,
    /** Undefined while it may be from before the score that was just taken. */
    standing: unreadScores > 0 ? undefined : standing,
    type,
    submit,
    lookUp,
  };
}

/**
 * Whether the score may or may not have been kept.
 * @param {Outcome} outcome
 */
export function isInDoubt({ error, isLookUp }) {
  return error !== undefined && !isLookUp && (error.status === 0 || error.status >= 500);
}

/**
 * How the last press went, for as long as that is still true of this round and this player.
 * @param {Game} game
 * @param {Identity} identity
 * @param {Standing | null | undefined} standing
 */
function useOutcome(game, identity, standing) {
  const state = useState(/** @type {Outcome} */ ({}));
  const [outcome, setOutcome] = state;

  const terms = termsOf(game);
  useLayoutEffect(() => {
    if (outcome.terms && outcome.terms !== terms) setOutcome({});
  }, [terms]);

  // A score that is voided gives its attempt back.
  useLayoutEffect(() => {
    if (outcome.error?.code === "attempts_used") setOutcome({});
  }, [standing?.score]);

  // "Try again" must not invite a score into a round that it was not made in.
  useLayoutEffect(() => {
    if (isInDoubt(outcome)) setOutcome({});
  }, [game.round]);

  const person = personOf(identity);
  const previous = useRef(person);
  useLayoutEffect(() => {
    const isOwnReply = outcome.reply && outcome.reply.user_id === identity.userId;
    if (previous.current && !isOwnReply) setOutcome({});
    previous.current = person;
  }, [person]);
  return state;
}

/**
 * All of a game that a refusal may rest on.
 * @param {Game} game
 */
function termsOf(game) {
  const { round, status, submit, max_attempts, departments } = game;
  const { min_score, max_score, decimals, timing } = game;
  const access = [round, status, submit, max_attempts, departments];
  return JSON.stringify([access, min_score, max_score, decimals, timing]);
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
  const body = withScore(score, { ...attempt, submission_id: unanswered.id });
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
