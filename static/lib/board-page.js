import { api } from "./api.js";
import { useNewest } from "./polling.js";
import { useEffect, useState } from "./ui.js";

/** @import { Contest } from "./contest.js" */
/** @import { Board, Update } from "./types.js" */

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
  const inputs = [offset, department, feed.due];
  const board = useNewest(load, interval, inputs, feed.update, (page, update) =>
    withUpdate(page, update, size),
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
