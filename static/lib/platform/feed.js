import { withQuery } from "../api.js";
import { can } from "../capabilities.js";
import { refetchDelay } from "../live/live.js";
import { followStream } from "../live/stream.js";
import { useEffect, useMemo, useState } from "../ui.js";

/** @import { Connection } from "../live/stream.js" */
/** @import { Dimension, Snapshot, Standing } from "../types.js" */

const deltas = can("cluster") ? await import("./deltas.js") : null;

/** How many entries the stream carries. */
export const STREAMED = 50;

/** Longer than a row takes to slide, so that a burst of changes becomes one movement. */
const PAINT_INTERVAL = 600;

/**
 * @typedef {object} GameFeed
 * @property {Connection} connection
 * @property {Snapshot} [table] out of date unless the connection is online
 * @property {Standing | null} [standing] of the player that the stream follows
 */

/**
 * The page's one stream. `due` changes when it is this page's turn to refetch what that leaves out.
 * @param {string | undefined} gameId
 * @param {Dimension} dimension
 * @param {string | undefined} userId
 * @param {() => void} onGone called when the game or the dimension no longer exists
 * @returns {GameFeed & {due: number}}
 */
export function useGameFeed(gameId, dimension, userId, onGone) {
  const board = `${gameId} ${dimension}`;
  /** @type {GameFeed} All that has arrived, of which `painted` is the part on screen. */
  const held = useMemo(
    () => ({ connection: "connecting", table: deltas?.restore(board) }),
    [board],
  );
  const [painted, setPainted] = useState({ of: held, feed: { ...held } });
  const [due, setDue] = useState(0);

  useEffect(() => {
    if (!gameId) return;
    let refetchTimer = 0;
    const painter = throttled(PAINT_INTERVAL, () => {
      setPainted({ of: held, feed: { ...held } });
      if (held.table) deltas?.keep(board, held.table);
    });
    const url = () =>
      withQuery(`/api/games/${gameId}/leaderboard/live`, {
        dimension,
        top: STREAMED,
        user_id: userId,
        ...(deltas && { deltas: true, last_event_id: held.table?.id }),
      });

    held.standing = undefined;
    const stop = followStream(
      url,
      (message, reconnect) => {
        if (message.type === "error") return onGone();
        if (!absorb(held, message)) return reconnect();
        painter.request();
        refetchTimer ||= window.setTimeout(
          () => {
            refetchTimer = 0;
            setDue(Date.now());
          },
          refetchDelay(held.table?.online ?? 1),
        );
      },
      (connection) => {
        held.connection = connection;
        // Going online is painted with the message that proves it.
        if (connection !== "online") setPainted({ of: held, feed: { ...held } });
      },
    );
    return () => {
      stop();
      painter.cancel();
      clearTimeout(refetchTimer);
    };
  }, [held, userId]);

  return { ...(painted.of === held ? painted.feed : held), due };
}

/**
 * @param {GameFeed} held
 * @param {any} message
 * @returns {boolean} false if the stream must start afresh
 */
function absorb(held, message) {
  if (message.type === "standing") held.standing = message.standing;
  if (message.type !== "snapshot" && message.type !== "delta") return true;
  const table = message.type === "delta" ? deltas?.applyDelta(held.table, message) : message;
  if (table) held.table = { ...table, receivedAt: Date.now() };
  else if (held.table) held.table = { ...held.table, id: undefined };
  return Boolean(table);
}

/**
 * Runs `action` at the first request, and then at most once an interval.
 * @param {number} interval
 * @param {() => void} action
 */
function throttled(interval, action) {
  let timer = 0;
  let isWanted = false;
  function run() {
    timer = 0;
    if (!isWanted) return;
    isWanted = false;
    timer = window.setTimeout(run, interval);
    action();
  }
  return {
    request() {
      isWanted = true;
      if (!timer) run();
    },
    cancel: () => clearTimeout(timer),
  };
}
