import { useEffect, useRef, useState } from "../lib/ui.js";

/** @import { Occasion } from "../lib/contest.js" */
/** @import { Polled } from "../lib/polling.js" */
/** @import { Department, Entry } from "../lib/types.js" */

/**
 * What the wall shows.
 * @typedef {object} Show
 * @property {Occasion} contest
 * @property {Polled<{entries: Entry[], total: number, offset: number}>} board
 * @property {(offset: number) => void} turnTo
 * @property {Department[]} departments
 * @property {unknown} live the connection's light and the bullet comments, if there is a stream
 * @property {unknown} [period] which period the board is of
 * @property {string} [problem] why there is no board
 */

export const ROWS = 10;
const PAGE_TIME = 10_000;

/** A long table takes many minutes to show, so the leaders return after this many other pages. */
const PAGES_AWAY = 4;

/** Counts the times that a page has had its turn on screen. */
export function useTurn() {
  const [turn, setTurn] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTurn((count) => count + 1), PAGE_TIME);
    return () => clearInterval(timer);
  }, []);
  return turn;
}

/**
 * Turns the board's pages: 1 2 3 4 5, 1 6 7 8 9, 1 10 and round again.
 * @param {Show} show
 * @param {number} turn
 */
export function useTour({ board, turnTo }, turn) {
  const page = (board.data?.offset ?? 0) / ROWS;
  const pages = Math.ceil((board.data?.total ?? 0) / ROWS);
  const reached = useRef(0);

  useEffect(() => {
    if (page > 0) reached.current = page;
    const hasMore = reached.current + 1 < pages;
    if (!hasMore) reached.current = 0;
    const goesOn = page === 0 ? pages > 1 : hasMore && page % PAGES_AWAY !== 0;
    turnTo(goesOn ? (reached.current + 1) * ROWS : 0);
  }, [turn]);

  return { page, pages };
}
