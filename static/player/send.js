import { ladder, newSubmissionId } from "../lib/api.js";
import { recall, remember } from "../lib/storage.js";

/** @import { Game, Receipt } from "../lib/types.js" */

/**
 * The attempt whose answer has not come, and the id it was sent with.
 * @type {{attempt: string, id: string} | null}
 */
let unanswered = recall("unanswered", "sessionStorage");

/**
 * Sends an attempt. Until its receipt has come, the same attempt goes with the same id, after a
 * reload too, so that it counts once even if it was only the answer that got lost.
 * @param {Game} game
 * @param {Record<string, unknown>} attempt
 * @param {string} score a JSON number
 * @param {string | null | undefined} token
 * @returns {Promise<Receipt>}
 */
export async function send({ game_id }, attempt, score, token) {
  // A player with an id may be renamed between two tries.
  const lasting = attempt.user_id ? { ...attempt, name: "", department: "" } : attempt;
  const text = JSON.stringify([game_id, lasting, score]);
  if (unanswered?.attempt !== text) unanswered = { attempt: text, id: newSubmissionId() };
  remember("unanswered", unanswered, "sessionStorage");
  const submission = { ...attempt, score, submission_id: unanswered.id };
  // The form tells the player of a failure at once, and has a button for the next try.
  const receipt = await ladder.submit(game_id, submission, { token, tries: 1 });
  unanswered = null;
  remember("unanswered", null, "sessionStorage");
  return receipt;
}
