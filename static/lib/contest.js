import { api } from "./api.js";
import { readCapabilities } from "./capabilities.js";
import { useNewest, usePolling } from "./polling.js";
import { useEffect, useRef, useState } from "./ui.js";

/** @import { Entry, Game, Standing, Update } from "./types.js" */

export const QUIZ = "quiz";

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

/** @typedef {Pick<Contest, "game" | "now" | "isNew" | "refresh" | "interval">} Occasion any game's */

/**
 * The quiz's settings and state, the server's clock, and the live stream's feed.
 * @param {{polling: number, live: number}} pace milliseconds between polls, without and with a
 *   connected stream
 */
export function useContest(pace) {
  const [feed, setFeed] = useState(/** @type {Feed} */ ({}));
  const interval = feed.connected ? pace.live : pace.polling;
  const { data, error, refresh } = useNewest(readGame, interval, [], feed.update, withGameOf);
  useTitle(data?.game);

  return {
    game: data?.game,
    error,
    refresh,
    interval,
    feed,
    setFeed,
    Live: useLiveModule(Boolean(error))?.Live,
    ...useServerClock(data),
  };
}

/** @param {Game | undefined} game */
export function useTitle(game) {
  useEffect(() => {
    if (game) document.title = game.game_name;
  }, [game?.game_name]);
}

/** @param {{readAt: number, skew: number} | undefined} reading */
export function useServerClock(reading) {
  const now = () => Date.now() + (reading?.skew ?? 0);
  const openedAt = useRef(/** @type {number | undefined} */ (undefined));
  openedAt.current ??= reading?.readAt;
  return {
    /** The server's time, which a phone's own clock may miss by minutes. */
    now,
    /** @param {Entry} entry */
    isNew: (entry) =>
      Date.parse(entry.submitted_at) >= Math.max(openedAt.current ?? Infinity, now() - NEW_FOR),
  };
}

export async function readGames() {
  /** @type {{games: Game[], now: string}} */
  const { games, now } = await api("/api/games");
  const readAt = Date.parse(now);
  return { games, readAt, skew: readAt - Date.now() };
}

async function readGame() {
  const { games, ...reading } = await readGames();
  return { ...reading, game: games.find(({ game_id }) => game_id === QUIZ) };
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
    const capabilities = await readCapabilities();
    // A server with many games has other pages.
    if (capabilities.includes("games")) location.reload();
    return capabilities.includes("live") ? import("./live/live.js") : null;
  };
  return usePolling(load, 120_000, [isDown]).data;
}
