import { api } from "./api.js";
import { useNewest, usePolling } from "./polling.js";
import { useEffect, useRef, useState } from "./ui.js";

/** @import { Board, Entry, Game, Standing, Update } from "./types.js" */

const QUIZ = "quiz";

/** An entry counts as new for longer than the slowest poll, so that every page sees it so. */
const NEW_FOR = 20_000;

/**
 * What the live stream has said. It stays empty on a server without one.
 * @typedef {object} Feed
 * @property {boolean} [connected]
 * @property {Update} [update]
 * @property {{standing: Standing | null}} [own] about the player that the stream follows
 * @property {number} [due] changes when it is this page's turn to refetch what updates leave out
 */

/** @typedef {ReturnType<typeof useContest>} Contest */

/**
 * The game's settings and state, the server's clock, and the live stream's feed.
 * @param {{polling: number, live: number}} pace milliseconds between polls, without and with a
 *   connected stream
 */
export function useContest(pace) {
  const [feed, setFeed] = useState(/** @type {Feed} */ ({}));
  const interval = feed.connected ? pace.live : pace.polling;
  const { data, error, refresh } = useNewest(
    readGame,
    interval,
    [],
    feed.update,
    (read, update) => ({
      ...read,
      game: update.game,
    }),
  );
  const now = () => Date.now() + (data?.skew ?? 0);
  const openedAt = useRef(/** @type {number | undefined} */ (undefined));
  openedAt.current ??= data?.readAt;

  const title = data?.game?.game_name;
  useEffect(() => {
    if (title) document.title = title;
  }, [title]);

  return {
    game: data?.game,
    error,
    refresh,
    interval,
    feed,
    setFeed,
    Live: useLiveModule(Boolean(error))?.Live,
    /** The server's time, which a phone's own clock may miss by minutes. */
    now,
    /** @param {Entry} entry */
    isNew: (entry) =>
      Date.parse(entry.submitted_at) >= Math.max(openedAt.current ?? Infinity, now() - NEW_FOR),
  };
}

async function readGame() {
  /** @type {{games: Game[], now: string}} */
  const { games, now } = await api("/api/games");
  const game = games.find(({ game_id }) => game_id === QUIZ);
  const readAt = Date.parse(now);
  return { game, readAt, skew: readAt - Date.now() };
}

/**
 * Loads the live capability if the server lists it. It asks again after an outage, since the
 * server may have come back at another stage.
 * @param {boolean} isDown
 */
function useLiveModule(isDown) {
  const load = async () => {
    const { capabilities } = await api("/api/capabilities");
    return capabilities.includes("live") ? import("./live/live.js") : null;
  };
  return usePolling(load, 120_000, [isDown]).data;
}

/** @typedef {Board & {offset: number, department: string}} BoardPage */

/**
 * One page of the board, kept up to date. The page that is shown says which one it is, because it
 * stays on screen until the one asked for has arrived.
 * @param {Contest} contest
 * @param {number} size
 */
export function useBoard({ feed, interval }, size) {
  const [{ offset, department }, turnTo] = useState({ offset: 0, department: "" });

  /** @returns {Promise<BoardPage>} */
  const load = async () => {
    const query = { top: size, offset, department: department || null };
    return { ...(await api("/api/leaderboard", { query })), offset, department };
  };
  const board = useNewest(
    load,
    interval,
    [offset, department, feed.due],
    feed.update,
    (page, update) => withUpdate(page, update, size),
  );

  const isPastTheEnd = Boolean(board.data?.offset && board.data.entries.length === 0);
  useEffect(() => {
    if (isPastTheEnd) turnTo({ offset: 0, department });
  }, [isPastTheEnd]);

  return { ...board, asked: { offset, department }, turnTo };
}

/**
 * An update carries the overall top 20. The other rows stay as fetched until the next refetch.
 * @param {BoardPage} page
 * @param {Update} update
 * @param {number} size
 * @returns {BoardPage}
 */
function withUpdate(page, { top20, total, departments, frozen }, size) {
  if (page.department) return { ...page, departments, frozen };
  const leaders = new Set(top20.map((entry) => entry.user_id));
  const others = page.entries.filter(({ user_id }, index) => {
    const position = page.offset + index;
    return position >= top20.length && position < total && !leaders.has(user_id);
  });
  const entries = [...top20.slice(page.offset, page.offset + size), ...others];
  return { ...page, entries, total, departments, frozen };
}
