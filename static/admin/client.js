// The console's connection to the server, and the requests of the organiser's tools.
import { api, ApiError, withScore } from "../lib/api.js";
import { keyIn } from "../lib/fragment.js";
import { identifiesByName } from "../lib/rules.js";
import { seenQuery } from "./conflicts.js";
import { GAME_ID, GAME_QUERY } from "./game.js";

/** @import { Query, RequestOptions } from "../lib/api.js" */
/** @import { Game, GroupKind, GroupPage, Person, Receipt } from "../lib/types.js" */
/** @import { Versions } from "./conflicts.js" */
/** @import { Cases } from "./screening/client.js" */
/** @import { ImportResult, SendSheet, SheetReading } from "./sheets/types.js" */
/** @import { Attempt, Change, FullGame, Invitation, Me, Performance, Player, Round, Site, Standings, Undoable } from "./types.js" */

/** A file may be 100 MB, and the hall's Wi-Fi slow. */
export const FILE_TIMEOUT = 10 * 60_000;

/** @typedef {ReturnType<typeof adminClient>} AdminClient */
/** @typedef {ReturnType<typeof gameClient>} GameClient */
/** @typedef {Pick<Attempt, "id"> & Partial<Pick<Attempt, "score" | "time_spent">>} Figures */

/**
 * @param {string} token
 * @param {() => void} onRefused called when the server does not accept the token
 * @param {(token: string) => void} onRotated
 */
export function adminClient(token, onRefused, onRotated) {
  let credential = Promise.resolve(token);
  let latest = token;

  /**
   * @param {string} path
   * @param {RequestOptions} [options]
   * @param {(response: Response) => Promise<any>} [read]
   * @returns {Promise<any>}
   */
  async function request(path, options, read) {
    const token = await credential;
    try {
      return await api(path, { ...options, token, read });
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

  /** @param {Me} me */
  const isAdminToken = (me) => !me.staff && !keyIn(token);

  /**
   * Replaces the admin token and returns the new one. Other requests wait for it.
   * @param {string} version of the token that is to be replaced
   * @param {Me} me
   */
  function rotateToken(version, me) {
    const query = seenQuery({ admin_token: version });
    const before = credential;
    const rotated = before.then(async (token) => {
      const { value } = await api("/api/admin/keys/admin_token/rotate", {
        method: "POST",
        query,
        token,
      });
      return /** @type {string} */ (value);
    });
    /** @param {string} value */
    function adopt(value) {
      latest = value;
      onRotated(value);
      return value;
    }
    // An admin with a key or a work account of their own goes on under their own name.
    if (isAdminToken(me)) credential = rotated.then(adopt, () => before);
    return rotated;
  }

  /** @returns {Promise<FullGame>} the one that the address names */
  const game = () => request(`/api/games/${encodeURIComponent(GAME_ID)}`);

  /** @returns {Promise<Me>} */
  const me = () => request("/api/me");

  /** @returns {Promise<{games: Game[]}>} all that the credential may know of */
  const games = () => request("/api/games");

  /** @returns {Promise<Site>} */
  async function site() {
    const [{ urls }, { url }] = await Promise.all([
      call("/addresses"),
      request("/api/join", { query: GAME_QUERY }),
    ]);
    return { joinUrl: url, addresses: urls };
  }

  return { token: () => latest, request, call, isAdminToken, rotateToken, me, game, games, site };
}

/**
 * The requests of a game as it is on screen. Each action depends on that state, however much later it is
 * sent, so one that was made for a question or an Undo cannot act on anything newer.
 * @param {AdminClient} admin
 * @param {FullGame} onScreen
 */
export function gameClient({ call }, onScreen) {
  const gameId = onScreen.game_id;
  const game = `/games/${gameId}`;

  /** @type {(...parts: string[]) => Versions} */
  const seen = (...parts) => versionsOf(onScreen, parts);

  /** @type {(method: string, path: string, versions: Versions, body?: unknown) => Promise<any>} */
  const send = (method, path, versions, body) =>
    call(path, { method, query: seenQuery(versions), body });

  /** @type {(method: string, path: string, versions: Versions) => SendSheet<any>} */
  const upload = (method, path, versions) => (file, choices, signal) => {
    const query = choices?.dry_run ? choices : { ...choices, ...seenQuery(versions) };
    return call(path, { method, body: file, query, signal, timeout: FILE_TIMEOUT });
  };

  /** @type {(path: string, query: Query) => Promise<File>} */
  const fetchFile = (path, query) => call(path, { query, timeout: FILE_TIMEOUT }, namedFile);

  /** @type {(settings: Partial<FullGame>, versions?: Versions) => Promise<FullGame>} */
  const configure = (settings, versions = seen(...Object.keys(settings))) =>
    send("PATCH", `/leaderboards/${gameId}`, versions, settings);

  /** @type {(state: {frozen?: boolean, closed?: boolean}, ...parts: string[]) => Promise<FullGame>} */
  const setState = (state, ...parts) =>
    send("PUT", `${game}/state`, seen("round", ...parts), state);

  /** @type {(podium: Game["podium"]) => Promise<FullGame>} */
  const setPodium = (podium) => send("PUT", `${game}/podium`, seen("round", "podium"), podium);

  /** @param {string} userId */
  const player = (userId) => `${game}/players/${encodeURIComponent(userId)}`;

  /** @param {string} change */
  const undo = (change) => send("POST", `${game}/changes/${change}/undo`, seen());

  return {
    configure,
    setPodium,
    /** @type {(image: Blob) => Promise<FullGame>} */
    setLogo: (image) => send("PUT", `${game}/logo`, seen("logo"), image),
    removeLogo: () => send("DELETE", `${game}/logo`, seen("logo")),
    freeze: () => setState({ frozen: true }, "frozen"),
    // Whether this gives the winners away depends on the podium.
    unfreeze: () => setState({ frozen: false }, "frozen", "podium"),
    close: () => setState({ closed: true }, "closed"),
    async reopen() {
      const { status } = await setState({ closed: false }, "closed", "closes_at", "podium");
      // Still closed means that the closing time has passed.
      if (status === "closed") await configure({ closes_at: null }, seen("round", "closes_at"));
    },
    async publish() {
      // In this order, so that the projector never returns to the frozen table.
      await setState({ frozen: false }, "closed", "closes_at", "frozen", "podium");
      await setPodium({ shown: false, revealed: 0 });
    },
    /** @type {() => Promise<FullGame>} */
    startRound: () =>
      send("POST", `${game}/reset`, seen("round", "closed", "opens_at", "closes_at")),
    unregister: () => send("DELETE", `/leaderboards/${gameId}`, seen()),

    /** @type {(top: number) => Promise<Cases>} */
    undecided: (top) => call("/anticheat/suspicious", { query: { game: gameId, top } }),
    /** @type {(query: {top: number, offset?: number}) => Promise<Standings>} */
    standings: (query) => call(`${game}/standings`, { query }),
    /** @type {(query: Query) => Promise<{scores: Attempt[], next?: number}>} */
    attempts: (query) => call(`${game}/scores`, { query }),
    /** @type {(query: Query) => Promise<{players: Player[], more: boolean}>} */
    players: (query) => call(`${game}/players`, { query }),
    /** @type {(userId: string) => Promise<Player>} */
    player: (userId) => call(player(userId)),
    /** @type {(userId: string, edit: Record<string, string>) => Promise<Player & Undoable>} */
    editPlayer: (userId, edit) => send("PUT", player(userId), seen("round"), edit),
    /** @type {(userId: string) => Promise<Invitation & Undoable>} */
    replaceLink: (userId) => send("POST", `${player(userId)}/link`, seen()),
    /** @type {(kind: GroupKind, query: Query) => Promise<GroupPage>} */
    groups: (kind, query) => call(`${game}/groups/${kind}`, { query }),
    /** @type {(kind: GroupKind, from: string, name: string) => Promise<{name: string, members: number} & Undoable>} */
    renameGroup: (kind, from, name) =>
      send("PUT", `${game}/groups/${kind}/${encodeURIComponent(from)}`, seen("round"), { name }),
    /** @type {(attempt: Figures, figures: {score: string, time_spent?: number}) => Promise<Attempt & {counts: boolean} & Undoable>} */
    amend(attempt, { score, ...rest }) {
      const versions = { score_status: "confirmed", ...figuresOf(attempt) };
      return send("PATCH", `/scores/${attempt.id}`, versions, withScore(score, rest));
    },
    undo,
    /** @type {(reply?: Undoable) => (() => Promise<unknown>) | undefined} */
    undoOf: ({ change } = {}) => (change ? () => undo(change) : undefined),
    /** @type {(attempt: {score: string} & Record<string, unknown>) => Promise<Receipt>} */
    enter: ({ score, ...rest }) =>
      send("POST", `${game}/scores`, seen("round"), withScore(score, rest)),
    /** @type {(attempt: Figures, voided: boolean, status?: string) => Promise<Attempt>} */
    setVoided(attempt, voided, status = voided ? "confirmed" : "voided") {
      const { id } = attempt;
      const versions = { score_status: status, ...figuresOf(attempt) };
      return voided
        ? send("DELETE", `/scores/${id}`, versions)
        : send("POST", `/scores/${id}/restore`, versions);
    },
    /** @type {(userId: string, hidden: boolean) => Promise<unknown>} */
    setHidden(userId, hidden) {
      const versions = { ...seen("round"), hidden: String(!hidden) };
      return send("PUT", player(userId), versions, { hidden });
    },
    /** @type {() => Promise<{players: Person[]}>} */
    hidden: () => call(`${game}/hidden`),
    /** @type {(query: {before?: number, limit: number}) => Promise<{changes: Change[]}>} */
    changes: (query) => call(`${game}/changes`, { query }),

    /** @type {SendSheet<ImportResult>} */
    importResults: upload("POST", `${game}/import`, seen("round")),
    /** @type {(id: string) => Promise<unknown>} */
    undoImport: (id) => call(`/imports/${id}`, { method: "DELETE", timeout: FILE_TIMEOUT }),
    /** @type {(format: string, round: number) => Promise<File>} */
    exportResults: (format, round) => fetchFile(`${game}/export`, { format, round }),
    /** @type {(format: string, groups: GroupKind) => Promise<File>} */
    exportGroups: (format, groups) => fetchFile(`${game}/export`, { format, groups }),
    /** @type {() => Promise<{rounds: Round[]}>} */
    rounds: () => call(`${game}/rounds`),

    /** @type {() => Promise<{people: Invitation[]}>} */
    roster: () => call(`${game}/roster`),
    /** @type {SendSheet<{people: Invitation[]} & SheetReading>} */
    importRoster: upload("PUT", `${game}/roster`, seen("roster")),
    /** @type {(names: string[]) => Promise<{people: Invitation[]}>} */
    addToRoster: (names) =>
      send("PATCH", `${game}/roster`, seen(), sheetOfNames(names, identifiesByName(onScreen))),
    /** @type {(format: string) => Promise<File>} */
    exportRoster: (format) => fetchFile(`${game}/roster`, { format }),

    /** @type {() => Promise<import("./limits.js").Limits>} */
    limits: () => call(`${game}/limits`),
    /** @type {() => Promise<Performance>} */
    performance: () => call("/performance"),
  };
}

/**
 * The versions of some parts of a game. They come after the game's own, which says that it is the same game.
 * @param {FullGame} game
 * @param {string[]} parts
 * @returns {Versions}
 */
export function versionsOf({ versions }, parts) {
  return Object.fromEntries(["game", ...parts].map((part) => [part, versions[part]]));
}

/**
 * The versions of an attempt's figures, which another console may correct. With no score, none was seen.
 * @param {Figures} attempt
 * @returns {Versions}
 */
function figuresOf({ score, time_spent = 0 }) {
  return score === undefined ? {} : { score: String(score), time_spent: String(time_spent) };
}

/**
 * A roster as CSV. Where players need an id, their name is that too.
 * @param {string[]} names
 * @param {boolean} byName
 */
function sheetOfNames(names, byName) {
  const rows = names.map((name) => {
    const cell = `"${name.replaceAll('"', '""')}"`;
    return `${cell},${byName ? "" : cell}`;
  });
  return new Blob([["name,user_id", ...rows].join("\n")], { type: "text/csv" });
}

/** @param {Response} response */
export async function namedFile(response) {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const [, name = "ladder"] = /filename="?([^";]+)/.exec(disposition) ?? [];
  const content = await response.blob();
  return new File([content], name, { type: content.type });
}
