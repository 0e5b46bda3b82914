// The pages' client, which calls the server that sent the page and speaks the page's language.
import { ApiError, Ladder } from "./client.js";
import { heldCredentials } from "./credential.js";
import { language } from "./i18n.js";

export { ApiError, newSubmissionId, withQuery, withScore } from "./client.js";

/** @typedef {import("./client.js").Query} Query */
/** @typedef {import("./client.js").RequestOptions} RequestOptions */

/** @type {string | null} the credential that last opened a private game */
let accepted = null;

/** The credential that the page's game needs, or null if it has needed none. */
export function credentialInUse() {
  const held = heldCredentials();
  if (accepted === null || held.includes(accepted)) return accepted;
  return held[0] ?? null; // A renewal has replaced it.
}

/** @typedef {(token: string, request: (token: string) => Promise<any>) => Promise<any>} TokenGuard */

/** @type {TokenGuard} */
let guard = (token, request) => request(token);

/**
 * Has each request that names a token go through a function, which may repeat it with a newer one.
 * @param {TokenGuard} next
 */
export function guardTokens(next) {
  guard = next;
}

/**
 * For a page that reads its game with a credential of its own, and so is never asked for one.
 * @param {string | null} credential null if the game needs none
 */
export function setCredentialInUse(credential) {
  accepted = credential;
}

/** Sends no credential until a private game asks for one, so that an old one never spoils a public page. */
class PageClient extends Ladder {
  /**
   * @param {string} path
   * @param {RequestOptions} [options]
   */
  async request(path, options = {}) {
    if (options.token)
      return guard(options.token, (token) => super.request(path, { ...options, token }));
    const first = options.method ? null : credentialInUse();
    /** @type {unknown} */
    let refusal;
    for (const token of new Set([first, null, ...heldCredentials()])) {
      try {
        const reply = await super.request(path, { ...options, token });
        if (refusal && !options.method) accepted = token;
        return reply;
      } catch (error) {
        if (!(error instanceof ApiError) || !callsForAnother(error, token)) throw error;
        if (!refusal || error.code === "private_game") refusal = error;
      }
    }
    throw refusal;
  }
}

/**
 * @param {ApiError} error
 * @param {string | null} token the one that was sent
 */
function callsForAnother({ code }, token) {
  const hasEnded = token !== null && (code === "unauthorized" || code === "token_expired");
  return code === "private_game" || hasEnded;
}

export const ladder = new PageClient(location.origin, { language });

/** Calls the API and returns its JSON reply. */
export const api = ladder.request.bind(ladder);

/**
 * Reads a list that is longer for someone with a credential, and so never asks for one.
 * @param {string} path
 */
export async function readAsKnown(path) {
  const [token] = heldCredentials();
  return api(path, { token }).catch((error) => {
    if (!token || error.status !== 401) throw error;
    return api(path);
  });
}

/**
 * Turns the one refusal that is an answer, rather than a failure, into null.
 * @param {string} code
 * @param {Promise<any>} request
 */
export function orNull(code, request) {
  return request.catch((error) => {
    if (error instanceof ApiError && error.code === code) return null;
    throw error;
  });
}
