import { language, locale } from "./i18n.js";

/** @import { Phrase } from "./language.js" */

/**
 * An error as the server sends it. `labelled` is `wording` with a place for the field's label.
 * @typedef {{code: string, wording: Phrase, labelled?: Phrase, field?: string, line?: number, rows?: Problem[],
 *   reading?: unknown}} Problem
 */

/** A failed request. It is put into words when it is read. Status 0, code `network`, means no answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {Problem} problem
   */
  constructor(status, { code, wording, labelled, field, line, rows = [], reading }) {
    super();
    this.name = "ApiError";
    this.status = status;
    this.code = code;
    this.wording = wording;
    this.labelled = labelled;
    this.field = field;
    this.line = line;
    /** How much of a refused sheet was read. */
    this.reading = reading;
    /** @type {ApiError[]} */
    this.rows = rows.map((row) => new ApiError(status, row));
  }

  /** Whether Ladder itself has said no. After any other error the answer is unknown. */
  get isRefusal() {
    return this.status >= 400 && this.status < 500 && this.code !== "unexpected";
  }

  get message() {
    return this.explain();
  }

  /** @param {string} [label] what the form calls the field at fault */
  explain(label) {
    if (!label || !this.labelled) return this.wording[language()];
    return this.labelled[language()].replace("{label}", () => label);
  }
}

const UNREACHABLE = {
  en: "The server cannot be reached. Check your connection and try again.",
  zh: "连不上服务器，请检查网络后重试。",
};

/** @typedef {Record<string, string | string[] | number | boolean | null | undefined>} Query */

/**
 * @typedef {object} RequestOptions
 * @property {string} [method] GET unless given
 * @property {Query} [query] null and undefined values are left out, and a list repeats its key
 * @property {unknown} [body] a Blob or File is sent as it is, anything else as JSON
 * @property {string | null} [token] a bearer credential
 * @property {number} [timeout] milliseconds for the whole exchange; 10 s unless given
 * @property {AbortSignal} [signal] ends the exchange in place of any timeout
 */

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function withQuery(path, query = {}) {
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    for (const each of [value ?? []].flat()) search.append(key, String(each));
  }
  return search.toString() ? `${path}?${search}` : path;
}

/**
 * Calls the API and returns its JSON reply.
 * @param {string} path
 * @param {RequestOptions} [options]
 * @returns {Promise<any>}
 * @throws {ApiError}
 */
export function api(path, options = {}) {
  return exchange(path, options, async (response) => parseJson(await response.text()));
}

const SCORE_KEY = /^(score|score_change|average|median|highest|lowest)$/;

/**
 * A score of sixteen digits with a fraction may not fit a double. It then stays the text that the
 * server wrote, which `formatNumber` shows exactly.
 * @param {string} text
 */
export function parseJson(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const keepDigits = (key, value, { source } = {}) =>
    SCORE_KEY.test(key) && typeof value === "number" && source && source !== String(value)
      ? source
      : value;
  return JSON.parse(text, keepDigits);
}

/**
 * Calls the API and reads a successful reply with `read`, as a download needs.
 * @template T
 * @param {string} path
 * @param {RequestOptions} options
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T>}
 * @throws {ApiError}
 */
export async function exchange(path, options, read) {
  const { method, query, body, token, timeout = 10_000, signal } = options;
  const isJson = body !== undefined && !(body instanceof Blob);
  try {
    const response = await fetch(withQuery(path, query), {
      method,
      headers: {
        "Accept-Language": locale(),
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(isJson && { "Content-Type": "application/json" }),
      },
      body: isJson ? JSON.stringify(body) : /** @type {Blob | undefined} */ (body),
      signal: signal ?? AbortSignal.timeout(timeout),
    });
    if (!response.ok) throw await refusal(response);
    return await read(response);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError(0, { code: "network", wording: UNREACHABLE });
  }
}

/**
 * A proxy in front of the server answers with a page of its own, not with our JSON.
 * @param {Response} response
 */
async function refusal(response) {
  const { status } = response;
  const reply = await response.json().catch(() => null);
  const wording = {
    en: `The server gave an unexpected answer (${status}). Try again shortly.`,
    zh: `服务器响应异常（${status}），请稍后重试。`,
  };
  return new ApiError(status, { code: "unexpected", wording, ...reply?.error });
}

/**
 * A request's body whose score goes as it was typed, since a double would round a long one.
 * @param {string} score a JSON number
 * @param {object} rest
 */
export function withScore(score, rest) {
  const json = JSON.stringify({ score: 0, ...rest }).replace("0", score);
  return new Blob([json], { type: "application/json" });
}

/** A fresh `submission_id`. Plain-HTTP pages have no `crypto.randomUUID`. */
export function newSubmissionId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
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
