// The account's recovery code: getting it, checking it, and replacing a dead token with it.
import { api, ApiError, newSubmissionId, orNull } from "../../lib/api.js";
import { amend, held, heldBy, pathOf } from "../../lib/account-store.js";

/** @import { Recovery, User } from "../../lib/account-store.js" */

/**
 * @typedef {object} SignedIn
 * @property {string} user_id
 * @property {string} token
 * @property {string} expires_at
 * @property {string} recovery_code
 * @property {string} sign_in_link
 */

/**
 * @param {Pick<SignedIn, "recovery_code" | "sign_in_link">} reply
 * @returns {Recovery}
 */
export const recoveryOf = (reply) => ({ code: reply.recovery_code, link: reply.sign_in_link });

/** @param {unknown} error */
export const isDeadToken = (error) =>
  error instanceof ApiError && ["unauthorized", "token_expired"].includes(error.code);

/**
 * @param {string} code
 * @returns {Promise<SignedIn>}
 */
export function exchange(code) {
  return api("/api/recover", { method: "POST", body: { recovery_code: code } });
}

/**
 * Takes a new token by the code that this browser holds, or forgets the code if it no longer works.
 * @param {string} userId
 * @param {string} code
 */
export async function renewByCode(userId, code) {
  const reply = await orNull("wrong_recovery_code", exchange(code));
  amend(userId, ({ recovery }) => {
    if (reply) return { token: reply.token, expires_at: reply.expires_at };
    // Another tab may have stored a newer one meanwhile.
    return recovery?.code === code ? { recovery: undefined } : {};
  });
  return Boolean(reply);
}

/**
 * Makes a request, and again with a new token if the account's has expired or been rotated.
 * @template T
 * @param {string} token
 * @param {(token: string) => Promise<T>} request
 */
export async function withLiveToken(token, request) {
  const sender = held();
  try {
    return await request(token);
  } catch (error) {
    if (token !== sender?.token || !isDeadToken(error)) throw error;
    const code = heldBy(sender.user_id)?.recovery?.code;
    if (code && heldBy(sender.user_id)?.token === token) await renewByCode(sender.user_id, code);
    const next = heldBy(sender.user_id)?.token;
    if (!next || next === token) throw error;
    return request(next);
  }
}

/**
 * Whether an account was made before there were codes, or has lost its own.
 * @param {User} user
 */
export function lacksCode({ token, recovery, isFromGame, isCodeElsewhere }) {
  return Boolean(token) && !recovery && !isFromGame && !isCodeElsewhere;
}

/**
 * Asks for a code without undoing one that another device has made.
 * @param {string} user_id
 */
export async function obtainCode(user_id) {
  amend(user_id, ({ codeRequestId }) => ({ codeRequestId: codeRequestId ?? newSubmissionId() }));
  const user = heldBy(user_id);
  if (!user) return;
  const made = await orNull(
    "has_recovery_code",
    requestCode(user, { keep_existing: true, request_id: user.codeRequestId }),
  );
  if (!made) return amend(user_id, ({ recovery }) => ({ isCodeElsewhere: !recovery }));
  // Two tabs send one request id, and only the later one's code works.
  const works = await orNull("wrong_recovery_code", exchange(made.recovery_code));
  if (works) keepCode(user_id, made);
}

/** Makes a new code, which ends the earlier one on every device. */
export async function replaceCode() {
  const user = held();
  if (user) keepCode(user.user_id, await requestCode(user, {}));
}

/**
 * @param {User} user
 * @param {{keep_existing?: boolean, request_id?: string}} body
 */
function requestCode(user, body) {
  return api(`${pathOf(user)}/recovery-code`, { method: "POST", body, token: user.token });
}

/**
 * @param {string} userId
 * @param {SignedIn} reply
 */
function keepCode(userId, reply) {
  amend(userId, () => ({ recovery: recoveryOf(reply), isCodeElsewhere: false }));
}

/**
 * Takes in that the player has a code outside this browser.
 * @param {string} userId
 * @param {string} code
 */
export function markSaved(userId, code) {
  amend(userId, ({ recovery }) =>
    recovery?.code === code ? { recovery: { ...recovery, isSaved: true } } : {},
  );
}
