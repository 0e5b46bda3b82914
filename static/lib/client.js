// Ladder's JavaScript client, for browsers and Node 20. A server sends it at /client.js, so it must
// import no code. Ladder's own pages use it too.

/** @import { Entry, Receipt, Snapshot, Standing, Standings, Table } from "./types.js" */

/** @typedef {"en" | "zh"} Language */

/**
 * Query parameters. Null and undefined values are left out, and a list repeats its key.
 * @typedef {Record<string, string | string[] | number | boolean | null | undefined>} Query
 */

/**
 * @typedef {object} RequestOptions
 * @property {string} [method] GET unless given
 * @property {Query} [query]
 * @property {unknown} [body] a Blob or File is sent as it is, anything else as JSON
 * @property {string | null} [token] a credential in place of the client's, or null for none
 * @property {number} [timeout] milliseconds for the whole exchange; 10 s unless given
 * @property {AbortSignal} [signal] ends the exchange in place of any timeout
 * @property {(response: Response) => Promise<any>} [read] reads a successful reply that is not JSON
 */

/**
 * A score, with any other field of a submission. As text it may be a time, or a long number.
 * @typedef {{score: number | string, submission_id?: string, [field: string]: unknown}} Attempt
 */

/**
 * What is known of a watched board.
 * @typedef {object} Update
 * @property {boolean} isCurrent false while the stream is down or the board cannot be read
 * @property {Snapshot} [table] the last that came, if any has
 * @property {Standing | null} [standing] that of the query's `user_id`, while it is known
 * @property {ApiError} [error] why it is not current. After a refusal the watch has ended.
 */

/**
 * Opens one connection to a stream, and returns the function that closes it. Once that has been
 * called, neither callback may be.
 * @typedef {(query: Query, onData: (json: string) => void, onEnd: (error?: ApiError) => void) => () => void} Connect
 */

/**
 * @typedef {object} WatchOptions
 * @property {Snapshot} [from] an earlier watch's table of the same board, to resume from
 * @property {(message: any) => void} [onMessage] hears all but errors, such as `changed` and `ping`
 * @property {Connect} [connect] replaces the event stream, for example with a WebSocket
 */

/**
 * An error as the server sends it. `labelled` is `wording` with a place for the field's label.
 * @typedef {{code: string, wording: Record<Language, string>, labelled?: Record<Language, string>,
 *   field?: string, line?: number, rows?: Problem[], reading?: unknown}} Problem
 */

/** The server takes up to 5 s to rank a score before it answers that it has kept it. */
const SUBMIT_TIMEOUT = 15_000;
const FIRST_PAUSE = 1000;
const LONGEST_PAUSE = 8000;
const JITTER = 1000;
const LONGEST_RETRY_AFTER = 60_000;
/** The server sends a heartbeat every 15 s. A connection that died silently sends no error. */
const LONGEST_SILENCE = 20_000;

const UNREACHABLE = {
  code: "network",
  wording: {
    en: "The server cannot be reached. Check your connection and try again.",
    zh: "连不上服务器，请检查网络后重试。",
  },
};

/** A failed request. It is put into words when it is read. Status 0, code `network`, means no answer. */
export class ApiError extends Error {
  #language;
  /** Milliseconds that the server asked the caller to wait. */
  retryAfter = 0;
  /** @type {string | undefined} the `submission_id` of the score that failed, for a later try */
  submissionId;

  /**
   * @param {number} status
   * @param {Problem} problem
   * @param {() => Language} language
   */
  constructor(status, { code, wording, labelled, field, line, rows = [], reading }, language) {
    super();
    this.#language = language;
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
    this.rows = rows.map((row) => new ApiError(status, row, language));
  }

  /** Whether Ladder itself has said no. A 429 only says "not now", and other errors leave the answer unknown. */
  get isRefusal() {
    return this.status >= 400 && !mayPass(this) && this.code !== "unexpected";
  }

  get message() {
    return this.explain();
  }

  /** @param {string} [label] what a form calls the field at fault */
  explain(label) {
    if (!label || !this.labelled) return this.wording[this.#language()];
    return this.labelled[this.#language()].replace("{label}", () => label);
  }
}

/** A client of one server. Its promises are rejected with an `ApiError`. */
export class Ladder {
  #url;
  #token;
  #language;

  /**
   * @param {string} url such as `https://scores.example.com`
   * @param {object} [options]
   * @param {string} [options.token] a player's token, or a key
   * @param {Language | (() => Language)} [options.language] of errors and of a verdict's reason
   */
  constructor(url, { token, language = "en" } = {}) {
    if (!/^https?:\/\/./.test(url)) throw new TypeError("Ladder's URL must start with http(s)://");
    this.#url = url.replace(/\/$/, "");
    this.#token = token;
    const asked = typeof language === "function" ? language : () => language;
    this.#language = () => (/^zh/i.test(asked()) ? "zh" : "en");
  }

  /**
   * Sends a score, and again after any failure that may pass. Every try has the same
   * `submission_id`, so the score counts once even if it was only the reply that got lost.
   * @param {string} gameId
   * @param {Attempt} attempt
   * @param {object} [options]
   * @param {boolean} [options.wait] false to have the receipt sooner, without a rank
   * @param {number} [options.tries]
   * @param {string | null} [options.token]
   * @returns {Promise<Receipt>}
   */
  async submit(gameId, { score, ...rest }, { wait = true, tries = 5, token } = {}) {
    const submissionId = rest.submission_id || newSubmissionId();
    const body = withScore(score, { ...rest, submission_id: submissionId });
    // The quiz has a route of its own, which servers that host no other game have too.
    const path =
      gameId === "quiz" ? "/api/scores" : withQuery(`${gamePath(gameId)}/scores`, { wait });
    for (let failures = 1; ; failures++) {
      try {
        return await this.request(path, { method: "POST", body, token, timeout: SUBMIT_TIMEOUT });
      } catch (thrown) {
        const error = Object.assign(/** @type {ApiError} */ (thrown), { submissionId });
        const isWorthWaiting = mayPass(error) && error.retryAfter <= LONGEST_RETRY_AFTER;
        if (!isWorthWaiting || failures >= tries) throw error;
        await new Promise((resolve) => setTimeout(resolve, pauseAfter(failures, error)));
      }
    }
  }

  /**
   * Reads a page of a board.
   * @param {string} gameId
   * @param {Query} [query] such as `top`, `offset`, `dimension`, `date`, `period` or `round`
   * @returns {Promise<Table>}
   */
  board(gameId, query) {
    return this.request(`${gamePath(gameId)}/leaderboard`, { query });
  }

  /**
   * Reads a player's rank in each dimension: the token's player, or the query's `user_id`.
   * @param {string} gameId
   * @param {Query} [query]
   * @returns {Promise<Standings>}
   */
  me(gameId, query) {
    return this.request(`${gamePath(gameId)}/leaderboard/me`, { query });
  }

  /**
   * Reads the rows around a player: the token's player, or the query's `user_id`.
   * @param {string} gameId
   * @param {Query} [query]
   * @returns {Promise<Table>}
   */
  around(gameId, query) {
    return this.request(`${gamePath(gameId)}/leaderboard/around`, { query });
  }

  /**
   * Follows the top of a board, and reconnects until it is stopped or Ladder refuses the stream.
   * @param {string} gameId
   * @param {Query} query such as `top`, `dimension` or `user_id`
   * @param {(update: Update) => void} onUpdate
   * @param {WatchOptions} [options]
   * @returns {() => void} stops it
   */
  watch(gameId, query, onUpdate, { from, onMessage, connect = this.#events(gameId) } = {}) {
    /** @type {Update} */
    let known = { isCurrent: false, table: from };
    let resumeId = from?.id;
    let failures = 0;
    /** @type {ReturnType<typeof setTimeout>} for the next try, or else for the end of the longest silence */
    let timer;
    /** @type {(() => void) | undefined} */
    let disconnect;

    const open = () => {
      // `changes` brings the heartbeat as a message, where any kind of connection can see it.
      const asked = { ...query, changes: true, deltas: true, last_event_id: resumeId };
      disconnect = connect(asked, (json) => receive(parseJson(json)), reconnect);
      timer = setTimeout(reconnect, LONGEST_SILENCE);
    };

    const close = () => {
      clearTimeout(timer);
      disconnect?.();
      disconnect = undefined;
    };

    const reconnect = (error = new ApiError(0, UNREACHABLE, this.#language)) => {
      close();
      if (!error.isRefusal) timer = setTimeout(open, pauseAfter(++failures, error));
      tell({ isCurrent: false, table: known.table, error });
    };

    /** @param {any} message */
    const receive = (message) => {
      failures = 0;
      clearTimeout(timer);
      timer = setTimeout(reconnect, LONGEST_SILENCE);
      // Neither ends the watch. If the board is gone for good, the next connection is refused.
      if (message.type === "unavailable" || message.type === "error") {
        const error = new ApiError(503, message.error, this.#language);
        return tell({ isCurrent: false, table: known.table, error });
      }
      onMessage?.(message);
      if (!disconnect) return; // The caller has just stopped it.
      if (message.type === "standing") tell({ ...known, standing: message.standing });
      if (message.type !== "snapshot" && message.type !== "delta") return;
      const table = message.type === "delta" ? applyDelta(known.table, message) : message;
      resumeId = table?.id;
      if (table) tell({ isCurrent: true, table, standing: known.standing });
      else reconnect();
    };

    /** @param {Update} update */
    const tell = (update) => {
      known = update;
      onUpdate(update);
    };

    open();
    return close;
  }

  /**
   * Calls any endpoint once, and returns its JSON reply.
   * @param {string} path
   * @param {RequestOptions} [options]
   * @returns {Promise<any>}
   */
  async request(path, options = {}) {
    const { method, query, body, token = this.#token, timeout = 10_000, signal, read } = options;
    const isJson = body !== undefined && !(body instanceof Blob);
    const request = {
      method,
      headers: {
        "Accept-Language": this.#language(),
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(isJson && { "Content-Type": "application/json" }),
      },
      body: isJson ? JSON.stringify(body) : /** @type {Blob | undefined} */ (body),
      signal: signal ?? AbortSignal.timeout(timeout),
    };
    try {
      const response = await fetch(withQuery(this.#url + path, query), request);
      if (!response.ok) throw await this.#errorOf(response);
      return read ? await read(response) : parseJson(await response.text());
    } catch (cause) {
      if (cause instanceof ApiError) throw cause;
      throw Object.assign(new ApiError(0, UNREACHABLE, this.#language), { cause });
    }
  }

  /**
   * A proxy in front of the server answers with a page of its own, not with Ladder's JSON.
   * @param {Response} response
   */
  async #errorOf(response) {
    const { status, headers } = response;
    const reply = await response.json().catch(() => null);
    const wording = {
      en: `The server gave an unexpected answer (${status}). Try again shortly.`,
      zh: `服务器响应异常（${status}），请稍后重试。`,
    };
    const problem = { code: "unexpected", wording, ...reply?.error };
    const retryAfter = parseRetryAfter(headers.get("Retry-After") ?? "0");
    return Object.assign(new ApiError(status, problem, this.#language), { retryAfter });
  }

  /**
   * Connects by `fetch`, because Node 20 has no `EventSource`, and a browser's hides why it failed.
   * @param {string} gameId
   * @returns {Connect}
   */
  #events(gameId) {
    return (query, onData, onEnd) => {
      const connection = new AbortController();
      const { signal } = connection;
      // As a task of its own, a listener that throws is reported, and not taken for a lost stream.
      const later = (/** @type {() => void} */ call) =>
        queueMicrotask(() => signal.aborted || call());
      const read = (/** @type {Response} */ response) =>
        readEvents(response, (json) => later(() => onData(json)));
      const open = (/** @type {string | null | undefined} */ token) =>
        this.request(`${gamePath(gameId)}/leaderboard/live`, { query, signal, read, token });
      // Only a private game is sent the token, so one that expires need not end a public stream.
      const stream = open(null).catch((error) => {
        if (error.code !== "private_game" || !this.#token) throw error;
        return open(this.#token);
      });
      stream.then(
        () => later(() => onEnd()),
        (error) => later(() => onEnd(error)),
      );
      return () => connection.abort();
    };
  }
}

/** @param {string} gameId */
const gamePath = (gameId) => `/api/games/${encodeURIComponent(gameId)}`;

/**
 * Whether the same request may succeed later. Only a proxy answers 408.
 * @param {ApiError} error
 */
const mayPass = ({ status }) => status === 0 || status === 408 || status === 429 || status >= 500;

/**
 * The jitter keeps clients that failed together from returning together.
 * @param {number} failures how many there have been in a row
 * @param {ApiError} error the last
 */
function pauseAfter(failures, { retryAfter }) {
  const backOff = Math.min(FIRST_PAUSE * 2 ** (failures - 1), LONGEST_PAUSE);
  return Math.max(backOff, Math.min(retryAfter, LONGEST_RETRY_AFTER)) + Math.random() * JITTER;
}

/** @param {string} header seconds, or a date */
function parseRetryAfter(header) {
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? wait : 0;
}

/**
 * Reads server-sent events until the reply ends. Each of Ladder's has one line of data.
 * @param {Response} response
 * @param {(json: string) => void} onData
 */
async function readEvents({ body }, onData) {
  const reader = /** @type {ReadableStream<Uint8Array>} */ (body).getReader();
  const decoder = new TextDecoder();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + decoder.decode(chunk.value, { stream: true })).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) onData(line.slice("data:".length));
    }
  }
}

/**
 * An edit is an entry, or a run of the previous table's: its start, its length, and the change in its ranks.
 * @param {Snapshot | undefined} table
 * @param {Partial<Snapshot> & {base: string, edits: (Entry | [number, number, number])[]}} delta
 * @returns {Snapshot | undefined} nothing if the delta builds on another table
 */
function applyDelta(table, { base, edits, ...changed }) {
  if (!table || table.id !== base) return undefined;
  const entries = edits.flatMap((edit) => {
    if (!Array.isArray(edit)) return [edit];
    const [start, count, shift] = edit;
    return table.entries
      .slice(start, start + count)
      .map((entry) => ({ ...entry, rank: entry.rank + shift }));
  });
  return { ...table, ...changed, entries };
}

const SCORE_KEY = /^(score|score_change|average|median|highest|lowest)$/;

/**
 * A score of sixteen digits with a fraction may not fit a double. It then stays the text that the
 * server wrote, wherever `JSON.parse` gives that text.
 * @param {string} text
 */
function parseJson(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const keepDigits = (key, value, { source } = {}) =>
    SCORE_KEY.test(key) && typeof value === "number" && source && source !== String(value)
      ? source
      : value;
  return JSON.parse(text, keepDigits);
}

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/**
 * A request's body whose score keeps every digit of its text, since a double would round a long one.
 * @param {number | string} score
 * @param {object} rest
 */
export function withScore(score, rest) {
  const value = JSON_NUMBER.test(String(score)) ? String(score) : JSON.stringify(score ?? null);
  const json = JSON.stringify({ score: 0, ...rest }).replace('"score":0', () => `"score":${value}`);
  return new Blob([json], { type: "application/json" });
}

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

/** A fresh `submission_id`. Plain-HTTP pages have no `crypto.randomUUID`. */
export function newSubmissionId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
