import { api } from "./api.js";
import { useNewest, usePolling } from "./polling.js";
import { useEffect, useRef, useState } from "./ui.js";

/** @import { Entry, Game, Standing, Update } from "./types.js" */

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
  const { data, error, refresh } = useNewest(readGame, interval, [], feed.update, withGameOf);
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
 * @param {Awaited<ReturnType<typeof readGame>>} read
 * @param {Update} update
 */
function withGameOf(read, { game }) {
  return { ...read, game };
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
