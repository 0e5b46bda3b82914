// The reads of a game that several pages make, each taken from the stream where that has it.
import { api, ladder } from "./api.js";
import { setFeed, useData, useFeed } from "./data.js";
import { can } from "./server.js";
import { useLayoutEffect } from "./ui.js";

/** @import { Reading } from "./data.js" */
/** @import { Dimension, Entry, Game, GroupKind, GroupPage, PeriodInfo, Person, Stats, Table } from "./types.js" */

/**
 * Which of a game's boards, and which part of it.
 * @typedef {object} View
 * @property {Dimension} dimension
 * @property {number} offset
 * @property {number} [round] a past one
 * @property {string} [date] a day in a past period
 * @property {string} [period] the label of a past period, in place of a date
 * @property {string} [region]
 * @property {string} [tier]
 * @property {string} [department]
 * @property {string} [team]
 * @property {string} [around] a player to centre on, in place of an offset
 * @property {string} [friendsOf] a player's id
 */

/** @typedef {Table & {view: View, unranked?: Person[], unranked_total?: number, me?: Entry | null}} Page */

/** @typedef {Pick<View, "round" | "dimension" | "date" | "period">} Period */

/** @typedef {Period & {kind: GroupKind, offset: number}} GroupView */

const stream = can("live") ? import("./live/stream.js") : null;

export const QUIZ = "quiz";

/** The window's title while no game can be read. */
const SITE_TITLE = document.title;

/** How many entries the stream carries. */
const STREAMED = 50;

/** Friendships, and who is online, change without the game changing. */
const FRIENDS_INTERVAL = 1500;

/**
 * Names the game whose changes the page follows. Call it once in a page.
 * @param {Game | null | undefined} game
 * @param {Dimension} [dimension] whose top is pushed
 * @param {string} [userId] whose standing is pushed
 */
export function useStream(game, dimension, userId) {
  const id = game?.game_id;
  const query = { dimension, top: STREAMED, user_id: userId };
  useLayoutEffect(() => {
    const following = id ? stream?.then(({ follow }) => follow(id, query)) : null;
    return () => {
      if (following) setFeed({}); // At once, or the view that replaces this one would show its table.
      following?.then((stop) => stop());
    };
  }, [id, dimension, userId]);
}

/**
 * The stream's table, if it is of this game and dimension.
 * @param {string | undefined} gameId
 * @param {Dimension} [dimension]
 */
export function usePushed(gameId, dimension) {
  const { table } = useFeed();
  const isWanted = table?.game.game_id === gameId && (!dimension || table?.dimension === dimension);
  return isWanted ? table : undefined;
}

/**
 * A game as anyone may know it, which also names the window.
 * @param {string} id
 * @returns {Reading<Game>}
 */
export function useGame(id) {
  const path = `/api/games/${encodeURIComponent(id)}`;
  const game = useData(api, [path], { pushed: usePushed(id)?.game });
  const name = game.data?.game_name;
  useLayoutEffect(() => void (document.title = name ?? SITE_TITLE), [name]);
  return game;
}

/**
 * A game as it was when a round ended.
 * @type {(gameId: string, round: number) => Promise<Game>}
 */
export const readRules = (gameId, round) => api(`/api/games/${gameId}`, { query: { round } });

/**
 * The quiz's figures, which are of all time in the current round. Other boards have none.
 * @param {string} gameId
 * @param {Period} period
 * @returns {Stats | undefined}
 */
export function useStats(gameId, { round, dimension }) {
  const hasStats = gameId === QUIZ && dimension === "alltime" && !round;
  return useData(api, hasStats ? ["/api/stats"] : null).data;
}

/**
 * @param {string} gameId
 * @param {View} view
 * @param {number} size
 * @param {string} [token] needed for a friends' board
 * @returns {Promise<Page>}
 */
export async function readPage(gameId, view, size, token) {
  return { ...(await readTable(gameId, view, size, token)), view };
}

/** @type {(gameId: string, period: Period) => Promise<PeriodInfo>} */
export const readPeriod = (gameId, period) => readTable(gameId, { ...period, offset: 0 }, 1);

/**
 * @param {string} gameId
 * @param {View} view
 * @param {number} size
 * @param {string} [token] needed for a friends' board
 * @returns {Reading<Page>}
 */
export function useTable(gameId, view, size, token) {
  const { dimension, offset, ...narrowing } = view;
  const table = usePushed(gameId, dimension);
  const isStreamed = table && offset + size <= STREAMED && !Object.values(narrowing).some(Boolean);
  const pushed = isStreamed
    ? { ...table, entries: table.entries.slice(offset, offset + size), view }
    : undefined;
  /** @type {(gameId: string, view: View) => Promise<Page>} */
  const read = (gameId, view) => readPage(gameId, view, size, token);
  const every = view.friendsOf ? FRIENDS_INTERVAL : undefined;
  return useData(read, [gameId, view], { pushed, every });
}

/**
 * A page of a table of groups. Nothing is read without a view.
 * @param {string | undefined} gameId
 * @param {GroupView | undefined} view
 * @param {number} top
 * @returns {Reading<GroupPage & {view: GroupView}>}
 */
export function useGroupTable(gameId, view, top) {
  /** @type {(gameId: string, view: GroupView) => Promise<GroupPage & {view: GroupView}>} */
  const read = async (gameId, view) => {
    const query = { ...periodQuery(view), offset: view.offset, top };
    return { ...(await api(`/api/games/${gameId}/groups/${view.kind}`, { query })), view };
  };
  return useData(read, gameId && view ? [gameId, view] : null);
}

/**
 * A server without periods refuses to be told one, even that of all time.
 * @param {Period} period
 */
export function periodQuery({ round, dimension, date, period }) {
  return dimension === "alltime" ? { round } : { round, dimension, date, period };
}

/**
 * @param {string} gameId
 * @param {View} view
 * @param {number} top
 * @param {string} [token]
 * @returns {Promise<Table>}
 */
function readTable(gameId, { around, friendsOf, ...filters }, top, token) {
  const board = `/api/games/${gameId}/leaderboard`;
  const { round, region, tier, department, team, offset } = filters;
  const query = { ...filters, top };
  if (!can("games"))
    return api("/api/leaderboard", { query: { round, department, team, offset, top } });
  if (friendsOf) return api(`${board}/friends`, { query, token });
  if (around) return ladder.around(gameId, { ...periodQuery(filters), region, user_id: around });
  if (region || tier) return api(`${board}/composite`, { query });
  return ladder.board(gameId, query);
}
