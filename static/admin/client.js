// The console's connection to the server, and the requests of the organiser's tools.
import { api, ApiError, exchange, parseJson } from "../lib/api.js";
import { GAME_ID, GAME_QUERY } from "./game.js";

/** @import { Query, RequestOptions } from "../lib/api.js" */
/** @import { Attempt, Game, Person, Receipt } from "../lib/types.js" */
/** @import { Change, FullGame, ImportResult, Invitation, Performance, Round, Site, Standings } from "./types.js" */

/** A file may be 100 MB, and the hall's Wi-Fi slow. */
const FILE_TIMEOUT = 10 * 60_000;

/** @typedef {ReturnType<typeof adminClient>} AdminClient */
/** @typedef {ReturnType<typeof gameClient>} GameClient */

/**
 * @param {string} token
 * @param {() => void} onRefused called when the server does not accept the token
 * @param {(token: string) => void} onRotated
 */
export function adminClient(token, onRefused, onRotated) {
  let credential = Promise.resolve(token);

  /**
   * @param {string} path
   * @param {RequestOptions} [options]
   * @param {(response: Response) => Promise<any>} [read]
   * @returns {Promise<any>}
   */
  async function request(path, options, read = (response) => response.text().then(parseJson)) {
    const token = await credential;
    try {
      return await exchange(path, { ...options, token }, read);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 401)) throw error;
      // A rotation overtook the request, which must not sign the organiser out.
      if (token !== (await credential)) return request(path, options, read);
      onRefused();
      throw error;
    }
  }

  /** @type {typeof request} */
  const call = (path, options, read) => request(`/api/admin${path}`, options, read);

  /** Replaces the admin token and returns the new one. Other requests wait for it. */
  function rotateToken() {
    const before = credential;
    const rotated = before.then(async (token) => {
      const { value } = await api("/api/admin/keys/admin_token/rotate", { method: "POST", token });
      onRotated(value);
      return /** @type {string} */ (value);
    });
    credential = rotated.catch(() => before);
    return rotated;
  }

  /** @returns {Promise<FullGame>} the one that the address names */
  const game = () => request(`/api/games/${encodeURIComponent(GAME_ID)}`);

  /** @returns {Promise<Site>} which fails unless the token is the admin's */
  async function site() {
    const [{ urls }, { url }] = await Promise.all([
      call("/addresses"),
      api("/api/join", { query: GAME_QUERY }),
    ]);
    return { joinUrl: url, addresses: urls };
  }

  return { request, call, rotateToken, game, site };
}

/**
 * @param {AdminClient} admin
 * @param {string} gameId
 */
export function gameClient({ call }, gameId) {
  const game = `/games/${gameId}`;

  /** @type {(method: string, path: string, body?: unknown) => Promise<any>} */
  const send = (method, path, body) => call(path, { method, body });

  /** @type {(method: string, path: string, file: Blob, dryRun: boolean) => Promise<any>} */
  const upload = (method, path, file, dryRun) =>
    call(path, { method, body: file, query: { dry_run: dryRun }, timeout: FILE_TIMEOUT });

  /** @type {(path: string, query: Query) => Promise<File>} */
  const fetchFile = (path, query) => call(path, { query, timeout: FILE_TIMEOUT }, namedFile);

  return {
    /** @type {(settings: Partial<Game>) => Promise<Game>} */
    configure: (settings) => send("PATCH", `/leaderboards/${gameId}`, settings),
    /** @type {(state: {frozen?: boolean, closed?: boolean}) => Promise<Game>} */
    setState: (state) => send("PUT", `${game}/state`, state),
    /** @type {(podium: Game["podium"]) => Promise<Game>} */
    setPodium: (podium) => send("PUT", `${game}/podium`, podium),
    /** @type {() => Promise<Game>} */
    startRound: () => send("POST", `${game}/reset`),

    /** @type {(query: {top: number, offset?: number}) => Promise<Standings>} */
    standings: (query) => call(`${game}/standings`, { query }),
    /** @type {(query: Query) => Promise<{scores: Attempt[], next?: number}>} */
    attempts: (query) => call(`${game}/scores`, { query }),
    /** @type {(query: Query) => Promise<{players: Person[], more: boolean}>} */
    players: (query) => call(`${game}/players`, { query }),
    /** @type {(attempt: {score: string, submission_id?: string}) => Promise<Receipt>} */
    enter({ score, ...rest }) {
      // The digits go as they were typed, which a double might round.
      const json = `{"score":${score},${JSON.stringify(rest).slice(1)}`;
      return send("POST", `${game}/scores`, new Blob([json], { type: "application/json" }));
    },
    /** @type {(id: string, voided: boolean) => Promise<Attempt>} */
    setVoided: (id, voided) =>
      voided ? send("DELETE", `/scores/${id}`) : send("POST", `/scores/${id}/restore`),
    /** @type {(userId: string, hidden: boolean) => Promise<unknown>} */
    setHidden: (userId, hidden) =>
      send("PUT", `${game}/players/${encodeURIComponent(userId)}`, { hidden }),
    /** @type {() => Promise<{players: Person[]}>} */
    hidden: () => call(`${game}/hidden`),
    /** @type {(query: {before?: number, limit: number}) => Promise<{changes: Change[]}>} */
    changes: (query) => call(`${game}/changes`, { query }),

    /** @type {(file: Blob, dryRun: boolean) => Promise<ImportResult>} */
    importResults: (file, dryRun) => upload("POST", `${game}/import`, file, dryRun),
    /** @type {(format: string, round: number) => Promise<File>} */
    exportResults: (format, round) => fetchFile(`${game}/export`, { format, round }),
    /** @type {() => Promise<{rounds: Round[]}>} */
    rounds: () => call(`${game}/rounds`),

    /** @type {() => Promise<{people: Invitation[]}>} */
    roster: () => call(`${game}/roster`),
    /** @type {(file: Blob, dryRun: boolean) => Promise<{people: Invitation[]}>} */
    importRoster: (file, dryRun) => upload("PUT", `${game}/roster`, file, dryRun),
    /** @type {(format: string) => Promise<File>} */
    exportRoster: (format) => fetchFile(`${game}/roster`, { format }),

    /** @type {() => Promise<Performance>} */
    performance: () => call("/performance"),
  };
}

/** @param {Response} response */
async function namedFile(response) {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const [, name = "ladder"] = /filename="?([^";]+)/.exec(disposition) ?? [];
  const content = await response.blob();
  return new File([content], name, { type: content.type });
}
