import { api } from "../api.js";
import { usePolling } from "../polling.js";
import { useRef } from "../ui.js";
import { STREAMED } from "./feed.js";

/** @import { Dimension, Entry, Person, Table } from "../types.js" */
/** @import { Arena } from "./arena.js" */

/**
 * Which of a game's boards, and which part of it.
 * @typedef {object} View
 * @property {Dimension} dimension
 * @property {number} offset
 * @property {string} [date] a day in a past period
 * @property {string} [region]
 * @property {string} [tier]
 * @property {string} [department]
 * @property {string} [around] a player to centre on, in place of an offset
 * @property {string} [friendsOf] a player's id
 */

/**
 * `key` names the view that it answers.
 * @typedef {Table & {key: string, offset: number}} TablePart
 * @typedef {TablePart & {unranked?: Person[], unranked_total?: number, me?: Entry | null}} TablePage
 */

/** Who is online changes without the board changing. */
const FRIENDS_INTERVAL = 20_000;

/**
 * A view's rows: from the stream where it has them, and otherwise fetched. The previous view's stay
 * until these arrive.
 * @param {Arena} arena
 * @param {View} view
 * @param {number} size
 * @param {object} [options]
 * @param {string} [options.token] needed for a friends' board
 * @param {unknown[]} [options.changes] the rows are fetched again when one of these changes
 */
export function useTable(
  { game, feed, isLive, interval },
  view,
  size,
  { token, changes = [] } = {},
) {
  const { dimension, offset, ...narrowing } = view;
  const key = JSON.stringify([game?.game_id, dimension, offset, narrowing]);
  const isStreamed = offset + size <= STREAMED && !Object.values(narrowing).some(Boolean);
  const needsFetch = !(isStreamed && isLive);

  const load = async () => {
    if (!game || !needsFetch) return undefined;
    const askedAt = Date.now();
    const { path, query } = requestFor(game.game_id, view, size);
    /** @type {Table} */
    const table = await api(path, { query, token: view.friendsOf && token });
    return { ...table, key, offset, askedAt };
  };
  const pace = view.friendsOf ? Math.min(interval, FRIENDS_INTERVAL) : interval;
  const polled = usePolling(load, pace, [
    key,
    needsFetch,
    needsFetch && !view.date && feed.due,
    ...changes,
  ]);

  const fetched = polled.data?.key === key ? polled.data : undefined;
  const streamed = isStreamed ? feed.table : undefined;
  const usesStream = streamed && (isLive || !fetched || fetched.askedAt < streamed.receivedAt);
  const current = usesStream
    ? { ...streamed, entries: streamed.entries.slice(offset, offset + size), key, offset }
    : fetched;
  const shown = useRef(/** @type {TablePage | undefined} */ (undefined));
  shown.current = current ?? shown.current;

  return {
    data: shown.current,
    hasArrived: Boolean(current),
    /** The rows are the last that the stream sent, and nothing has confirmed them since. */
    isCached: Boolean(usesStream && !isLive),
    updatedAt: usesStream ? streamed.receivedAt : fetched?.askedAt,
    error: needsFetch ? polled.error : undefined,
    refresh: polled.refresh,
  };
}

/**
 * @param {string} gameId
 * @param {View} view
 * @param {number} top
 */
function requestFor(gameId, { department, around, friendsOf, ...filters }, top) {
  const board = `/api/games/${gameId}/leaderboard`;
  const query = { ...filters, top };
  if (department)
    return { path: "/api/leaderboard", query: { department, offset: filters.offset, top } };
  if (friendsOf) return { path: `${board}/friends`, query };
  if (around) {
    const { dimension, date, region } = filters;
    return { path: `${board}/around`, query: { dimension, date, region, user_id: around } };
  }
  return { path: filters.region || filters.tier ? `${board}/composite` : board, query };
}
