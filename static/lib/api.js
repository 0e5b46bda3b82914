// The pages' client, which calls the server that sent the page and speaks the page's language.
import { ApiError, Ladder } from "./client.js";
import { language } from "./i18n.js";

export { ApiError, newSubmissionId, withQuery, withScore } from "./client.js";

/** @typedef {import("./client.js").Query} Query */
/** @typedef {import("./client.js").RequestOptions} RequestOptions */

export const ladder = new Ladder(location.origin, { language });

/** Calls the API and returns its JSON reply. */
export const api = ladder.request.bind(ladder);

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
