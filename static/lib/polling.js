import { useCallback, useEffect, useRef, useState } from "./ui.js";

/** @import { ApiError } from "./api.js" */

const RETRY_INTERVAL = 10_000;

/**
 * @template T
 * @typedef {object} Polled
 * @property {T} [data] the last good answer, kept through failures and changes of input
 * @property {ApiError} [error] why the latest attempt failed; with `data`, the view is stale
 * @property {number} [updatedAt] when `data` arrived
 */

/**
 * Calls `load` at once, whenever `inputs` change, and `interval` after each answer (10 s at most
 * after a failure). A hidden page rests, and catches up when shown. An answer that a later request
 * overtook is dropped.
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

  function cancel() {
    clearTimeout(poll.timer);
    poll.timer = 0;
    return ++poll.turn;
  }

  /** @param {number} delay */
  function schedule(delay) {
    clearTimeout(poll.timer);
    poll.timer = window.setTimeout(refreshIfVisible, delay);
  }

  const refresh = useCallback(async () => {
    const turn = cancel();
    const outcome = await poll.load().then(
      (data) => ({ data, error: undefined, updatedAt: Date.now() }),
      (error) => ({ error }),
    );
    if (turn !== poll.turn) return;
    setState((previous) => ({ ...previous, ...outcome }));
    schedule(outcome.error ? Math.min(poll.interval, RETRY_INTERVAL) : poll.interval);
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

  // Every page changes pace together when the stream drops, so each starts at a random point.
  useEffect(() => {
    if (poll.timer && !state.error) schedule(interval * Math.random());
  }, [interval]);

  return { ...state, refresh };
}

/**
 * Polls for something that the live stream also reports on, and shows whichever is newer: a
 * message is laid over the polled answer unless it arrived before that was asked for.
 * @template T, Message
 * @param {() => Promise<T>} load
 * @param {number} interval
 * @param {unknown[]} inputs
 * @param {Message | undefined} message the stream's latest
 * @param {(polled: T, message: Message) => T} overlay
 * @returns {Polled<T> & {refresh: () => Promise<void>}}
 */
export function useNewest(load, interval, inputs, message, overlay) {
  const polled = usePolling(
    async () => ({ after: message, value: await load() }),
    interval,
    inputs,
  );
  const isOvertaken = polled.data && message && message !== polled.data.after;
  const data =
    polled.data && (isOvertaken ? overlay(polled.data.value, message) : polled.data.value);
  return { ...polled, data };
}
