import { freshness } from "../lib/data.js";
import { useTable } from "../lib/game.js";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "../lib/ui.js";

/** @import { Dimension, Game } from "../lib/types.js" */

export const ROWS = 10;
const PAGE_TIME = 10_000;

/** A long table takes many minutes to show, so the leaders return after this many other pages. */
const PAGES_AWAY = 4;

/**
 * Counts the pages that have had their turn on screen. It starts again from 0 whenever the hall is
 * about to look for the leaders: at a freeze or its end, at the close, after the podium, and in a new round.
 * @param {Game | undefined} game
 */
export function useTurn(game) {
  const occasion = [game?.round, game?.status, game?.frozen, game?.podium.shown].join();
  const count = useMemo(() => ({ turns: 0 }), [occasion]);
  const [, redraw] = useState({});
  useEffect(() => {
    const timer = setInterval(() => {
      count.turns++;
      redraw({});
    }, PAGE_TIME);
    return () => clearInterval(timer);
  }, [count]);
  return count.turns;
}

/**
 * The board's pages in turn: 1 2 3 4 5, 1 6 7 8 9, 1 10 and round again.
 * @param {string} gameId
 * @param {Dimension} dimension
 * @param {number} turn
 */
export function useTour(gameId, dimension, turn) {
  const [asked, turnTo] = useState(0);
  const board = useTable(gameId, { dimension, offset: turn === 0 ? 0 : asked * ROWS }, ROWS);
  const pages = Math.ceil((board.last?.total ?? 0) / ROWS);
  const reached = useRef(0);

  useLayoutEffect(() => {
    // During an outage the next page could not be read, so the last one stays.
    if (turn > 0 && freshness().state === "stale") return;
    if (asked > 0) reached.current = asked;
    const hasMore = turn > 0 && reached.current + 1 < pages;
    if (!hasMore) reached.current = 0;
    const goesOn = asked === 0 ? turn > 0 && pages > 1 : hasMore && asked % PAGES_AWAY !== 0;
    turnTo(goesOn ? reached.current + 1 : 0);
  }, [turn]);

  return board;
}
