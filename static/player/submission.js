import { api, orNull } from "../lib/api.js";
import { refresh } from "../lib/data.js";
import { contestDays } from "../lib/days.js";
import { parseScore, parseTime } from "../lib/format.js";
import {
  hasParts,
  identifiesByName,
  requiresTime,
  scoresAreTimes,
  takesTime,
} from "../lib/rules.js";
import { useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { isAlike, useDraft } from "./draft.js";
import { personOf, readStanding } from "./identity.js";
import { send } from "./send.js";
import { useSent } from "./sent.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Game, Receipt, Standing } from "../lib/types.js" */
/** @import { Fields } from "./draft.js" */
/** @import { Identity } from "./identity.js" */

/** @typedef {"needName" | "needDepartment" | "needPart" | "needEarlierDay" | "needScore" | "needTime" | "wrongNumber" | "detailsChanged"} Need */

/** @typedef {ReturnType<typeof useSubmission>} Submission */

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

/**
 * The form's text and what can be done with it. Range and length are for the server to judge.
 * @param {Game} game
 * @param {Identity} identity
 * @param {Standing | null | undefined} standing
 * @param {() => void} [onTaken]
 */
export function useSubmission(game, identity, standing, onTaken) {
  const { fields, departments, edit, clear, isKnown, namesAnother } = useDraft(
    game,
    identity,
    standing?.department,
  );
  const [outcome, setOutcome] = useOutcome(game, identity, standing);
  const sent = useSent(
    game.game_id,
    namesAnother ? undefined : identity.userId,
    Boolean(identity.invited),
  );
  const [unreadScores, setUnreadScores] = useState(0);
  /** The fields that the server has asked for, which the form may otherwise leave out. */
  const [asked, setAsked] = useState(/** @type {string[]} */ ([]));
  const typedId = fields.user_id.trim();
  /** A remembered id that no longer goes with its name. The next try goes by the name alone. */
  const [refusedId, setRefusedId] = useState(/** @type {string | undefined} */ (undefined));
  const knownId = identity.player?.user_id;
  const rememberedId = namesAnother || typedId || knownId === refusedId ? undefined : knownId;
  const isFollowed = identifiesByName(game) && rememberedId;
  const player = {
    name: fields.name.trim(),
    department: fields.department.trim(),
    user_id: typedId || rememberedId,
  };

  async function submit() {
    // A double tap must neither send twice nor replace the receipt with complaints.
    if (outcome.sending || outcome.reply) return;
    const { score, time_spent, part, ...result } = readResult(game, fields);
    const needsDepartment = !identity.invited && !isFollowed && departments.length > 0;
    /** @type {Outcome["needs"]} */
    const needs = {
      name: !player.name && !identity.invited && "needName",
      department: needsDepartment && !player.department && "needDepartment",
      ...result.needs,
    };
    if (score === null || Object.values(needs).some(Boolean)) return setOutcome({ needs });

    // "Today" becomes a date, so that a retry after the day has ended is still for the same day.
    if (part) edit({ part });
    setOutcome({ sending: true });
    try {
      take(await sendAsPlayer(score, { time_spent, part }), { score, part });
    } catch (error) {
      await refuse(/** @type {ApiError} */ (error));
    }
  }

  /**
   * Sends a score, and again if the player's department was renamed before this page had heard of it.
   * @param {string} score
   * @param {{time_spent: number | null, part?: string}} details
   */
  async function sendAsPlayer(score, details) {
    /** @param {string} department */
    async function sendFrom(department) {
      const { who, token } = await identity.vouch({ ...player, department });
      return send(game, { ...who, ...details }, score, token);
    }
    // The server takes only a listed department, and knows that of a player who has another.
    const isListed = game.departments.length === 0 || game.departments.includes(player.department);
    if (!isListed) return sendFrom("");
    return sendFrom(player.department).catch(async (/** @type {ApiError} */ error) => {
      if (!isFollowed || error.code !== "unknown_department") throw error;
      const present = await readStanding(player).catch(() => null);
      if (!present?.department) throw error;
      return sendFrom(present.department);
    });
  }

  /**
   * @param {Receipt} receipt
   * @param {{score: string, part?: string}} attempt
   */
  async function take(receipt, attempt) {
    // After a merge the receipt has the other player's id, and this browser keeps its own.
    const reply = { ...receipt, user_id: rememberedId ?? receipt.user_id };
    sent.add(reply, attempt);
    identity.become({ ...player, user_id: reply.user_id });
    clear();
    setRefusedId(undefined);
    setAsked([]);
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
    if (identity.invited && ["unauthorized", "token_expired"].includes(error.code)) {
      setOutcome({});
      return identity.loseLink();
    }
    // The page may be older than the refusal, and its catching up must not look like a later change.
    await refresh();
    if (error.field === "user_id" && identifiesByName(game) && player.user_id) {
      if (!typedId) setRefusedId(rememberedId);
      return setOutcome({
        needs: typedId ? { user_id: "wrongNumber" } : { name: "detailsChanged" },
      });
    }
    const present = await api(`/api/games/${game.game_id}`).catch(() => game);
    askFor(error);
    setOutcome({ error, terms: termsOf(present) });
  }

  /** @param {ApiError} error */
  function askFor({ code, field }) {
    if (code === "ambiguous_player" && field) setAsked([...asked, field]);
  }

  async function lookUp() {
    if (!player.name) return setOutcome({ needs: { name: "needName" } });
    try {
      const found = await orNull("not_ranked", readStanding(player));
      if (typedId && !isAlike(player.name, found?.name)) {
        return setOutcome({ needs: { user_id: "wrongNumber" } });
      }
      identity.become({ ...player, user_id: found?.user_id });
    } catch (error) {
      askFor(/** @type {ApiError} */ (error));
      return setOutcome({ error: /** @type {ApiError} */ (error), isLookUp: true });
    }
    setAsked([]);
    setOutcome({});
    edit({ name: undefined, department: undefined, user_id: undefined });
  }

  /**
   * @param {keyof Fields} box
   * @param {string} text
   */
  function type(box, text) {
    edit({ [box]: text });
    const field = /** @type {keyof Fields} */ (box.replace("_minutes", ""));
    if (outcome.needs?.[field])
      setOutcome({ needs: { ...outcome.needs, [field]: false }, typing: true });
    else if (outcome.reply || outcome.error?.field === field) setOutcome({});
  }

  return {
    fields,
    departments,
    isKnown,
    namesAnother,
    outcome,
    sent,
    /** Undefined while it may be from before the score that was just taken. */
    standing: unreadScores > 0 ? undefined : standing,
    total: standing?.score,
    /** @param {"department" | "user_id"} field */
    isAsked: (field) => asked.includes(field) || fields[field] !== "",
    type,
    submit,
    lookUp,
  };
}

/**
 * The score, time and part that the form holds, and which of them is missing or unreadable.
 * @param {Game} game
 * @param {Fields} fields
 */
function readResult(game, fields) {
  const score = parseScore(game, fields.score, fields.score_minutes);
  // A time that was typed before the rules changed is no longer on show, and must not be sent.
  const boxes = takesTime(game) ? [fields.time_spent_minutes, fields.time_spent] : ["", ""];
  const [minutes, seconds] = boxes.map((text) => text.trim());
  const time_spent = parseTime(minutes, seconds);
  const needsTime = requiresTime(game) || minutes !== "" || seconds !== "";
  /** @type {Outcome["needs"]} */
  const needs = {
    part: hasParts(game) && mistakeInPart(game, fields.part),
    score: score === null && (scoresAreTimes(game) ? "needTime" : "needScore"),
    time_spent: needsTime && time_spent === null && "needTime",
  };
  return { score, time_spent, part: fields.part || undefined, needs };
}

/**
 * The server knows the closing time but not the last day, and would take a score for the morning after.
 * @param {Game} game
 * @param {string} part
 * @returns {Need | false}
 */
function mistakeInPart(game, part) {
  if (!part) return "needPart";
  const last = game.parts === "days" && contestDays(game).last;
  return Boolean(last && part > last) && "needEarlierDay";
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
  const { min_score, max_score, decimals, timing, parts } = game;
  const access = [round, status, submit, max_attempts, departments];
  return JSON.stringify([access, min_score, max_score, decimals, timing, parts]);
}
