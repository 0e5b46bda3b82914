// The `games` capability: what the player's page and the projector both know of a game.
import { api } from "../api.js";
import { QUIZ, readGames, useServerClock, useTitle } from "../contest.js";
import { Danmaku } from "../live/danmaku.js";
import { Indicator } from "../live/live.js";
import { usePolling } from "../polling.js";
import { html, useEffect, useMemo } from "../ui.js";
import { useGameFeed } from "./feed.js";

/** @import { Dimension, Game, Stats } from "../types.js" */

/** @typedef {ReturnType<typeof useCatalogue>} Catalogue */
/** @typedef {ReturnType<typeof useArena>} Arena */

const ANNOUNCED = 20;

/**
 * Every game, and the server's clock.
 * @param {number} interval
 */
export function useCatalogue(interval) {
  const { data, error, refresh } = usePolling(readGames, interval);
  return {
    games: data?.games,
    /** @param {string} id */
    find: (id) => data?.games.find(({ game_id }) => game_id === id),
    error,
    refresh,
    clock: useServerClock(data),
  };
}

/**
 * One game as it is now: by its stream, or by polling while that is down.
 * @param {Catalogue} catalogue
 * @param {Game | undefined} listed
 * @param {Dimension} dimension
 * @param {{polling: number, live: number}} pace milliseconds between polls
 * @param {string} [userId] whose standing to follow
 */
export function useArena(catalogue, listed, dimension, pace, userId) {
  const id = listed?.game_id;
  const feed = useGameFeed(id, dimension, userId, catalogue.refresh);
  const isLive = feed.connection === "online";
  const isCutOff = !isLive && feed.connection !== "connecting";
  const interval = isLive ? pace.live : pace.polling;

  /** @returns {Promise<Game | undefined>} */
  const load = async () => (id && isCutOff ? api(`/api/games/${id}`) : undefined);
  const polled = usePolling(load, interval, [isCutOff]);
  const isGone = polled.error?.code === "unknown_game";

  // Each source is newer than the list, and the last to speak is the newest.
  const latest = useMemo(() => ({ game: listed }), [id]);
  latest.game = (isLive ? feed.table?.game : isCutOff && polled.data) || latest.game;
  // The list decides which dimension is followed, so it has to learn of a change to them.
  const isListStale = String(latest.game?.dimensions) !== String(listed?.dimensions);
  useEffect(() => void ((isGone || isListStale) && catalogue.refresh()), [isGone, isListStale]);
  useTitle(latest.game);
  return {
    ...catalogue.clock,
    game: latest.game,
    feed,
    isLive,
    isCutOff,
    interval,
    refresh: polled.refresh,
  };
}

/**
 * The quiz's figures and departments, which are of all time. Other boards have none.
 * @param {Arena} arena
 * @param {Dimension} dimension
 * @returns {Stats | undefined}
 */
export function useQuizStats({ game, feed, interval }, dimension) {
  const applies = game?.game_id === QUIZ && dimension === "alltime";
  const load = async () => (applies ? api("/api/stats") : undefined);
  const { data } = usePolling(load, interval, [applies, feed.due]);
  return applies ? data : undefined;
}

/**
 * The connection's light, and the bullet comments unless `quiet`.
 * @param {{arena: Arena, quiet?: boolean}} props
 */
export function LiveSigns({ arena: { feed, isLive, isNew }, quiet }) {
  const leaders = useMemo(() => feed.table?.entries.slice(0, ANNOUNCED), [feed.table]);
  return html`
    <${Indicator} connection=${feed.connection} online=${feed.table?.online} />
    ${isLive && leaders && !quiet && html`<${Danmaku} leaders=${leaders} isNew=${isNew} />`}
  `;
}
