import { useCallback, useEffect, useRef, useState } from "./ui.js";

/** @import { ApiError } from "./api.js" */

/**
 * @template T
 * @typedef {object} Polled
 * @property {T} [data] the last good answer, kept through failures and changes of input
 * @property {ApiError} [error] why the latest attempt failed; with `data`, the view is stale
 * @property {number} [updatedAt] when `data` arrived
 */

/**
 * Calls `load` at once, whenever `inputs` change, and `interval` after each answer. A hidden page
 * rests, and catches up when shown. An answer that a later request overtook is dropped.
 * @template T
 * @param {() => Promise<T>} load
 * @param {number} interval milliseconds
 * @param {unknown[]} [inputs]
 * @returns {Polled<T> & {refresh: () => Promise<void>}}
 */
export function usePolling(load, interval, inputs = []) {
  const [state, setState] = useState(/** @type {Polled<T>} */ ({}));
  const poll = useRef({ load, interval, turn: 0, timer: 0 }).current;
  Object.assign(poll, { load, interval });

  const cancel = () => {
    clearTimeout(poll.timer);
    return ++poll.turn;
  };

  const refresh = useCallback(async () => {
    const turn = cancel();
    const outcome = await poll.load().then(
      (data) => ({ data, error: undefined, updatedAt: Date.now() }),
      (error) => ({ error }),
    );
    if (turn !== poll.turn) return;
    setState((previous) => ({ ...previous, ...outcome }));
    poll.timer = window.setTimeout(refreshIfVisible, poll.interval);
  }, []);

  function refreshIfVisible() {
    if (!document.hidden) refresh();
  }

  useEffect(() => {
    refresh();
    document.addEventListener("visibilitychange", refreshIfVisible);
    addEventListener("online", refreshIfVisible);
    return () => {
      cancel();
      document.removeEventListener("visibilitychange", refreshIfVisible);
      removeEventListener("online", refreshIfVisible);
    };
  }, inputs);

  return { ...state, refresh };
}
