// The data layer of every page. A view states what it shows with `useData`, and never when to reload.
// The layer reads it again when the stream says that the game has changed, or by polling while there is
// no stream, and knows how old it is.
import { checkServer, openedAt } from "./server.js";
import { useLayoutEffect, useMemo, useRef, useState } from "./ui.js";

/** @import { ApiError } from "./api.js" */
/** @import { Snapshot, Standing } from "./types.js" */

/**
 * What the stream carries. It has a table only while the stream is known to work.
 * @typedef {{table?: Snapshot, standing?: Standing | null, isLost?: boolean}} Feed
 */

/**
 * @template T
 * @typedef {object} Options
 * @property {T} [pushed] the answer as the stream has it, which makes reading it needless
 * @property {number} [every] milliseconds between reads, for what changes unannounced
 * @property {boolean} [ofGame] false if no change to the page's game bears on it
 * @property {boolean} [quiet] it is no part of what the page calls current, and `refresh` leaves it
 * @property {boolean} [paused] it is out of sight for now, so it is kept but not read
 */

/**
 * @template T
 * @typedef {object} Reading
 * @property {T} [data] the last answer to these arguments. It outlasts an outage, but not a refusal.
 * @property {T} [shown] that, or for a moment while it is on its way, the answer to the arguments before
 * @property {T} [last] the latest answer to any arguments, even if the present ones cannot be read
 * @property {ApiError} [error] why the latest read failed
 */

/** Catches what one instance was slow to learn, after the stream of another had spoken. */
const POLL_WHILE_LIVE = 120_000;
/** Another instance may give a cached reply for 100 ms after a change. */
const SETTLING_TIME = 150;
const LEAST_BETWEEN_TURNS = 1000;
/** How long a change, or the view that was asked for, may take to show on a page that calls itself live. */
const LONGEST_DELAY = 2500;

/** The event on which the stream starts afresh. */
export const WAKE = "ladder-wake";

/** @type {Set<Source>} those that are on screen */
const sources = new Set();
/** @type {Set<(state: {}) => void>} */
const redraws = new Set();

/** @type {Feed} */
let feed = {};
let heardAt = 0;
/** Counts the times that the game may have changed. */
let changes = 0;
/** In a turn the page reads all that is behind. `spread` is the longest wait that the server asks for. */
const turn = { timer: 0, lastAt: 0, spread: 0 };
let pace = { polling: 10_000, waitsItsTurn: true };

/** One thing that a view shows. */
class Source {
  /** @type {Options<any> & {read?: () => Promise<any>}} */
  options = {};
  /** @type {any} */
  data;
  /** @type {any} */
  last;
  /** @type {ApiError | undefined} */
  error;
  /** When the data was last known to be right, by this device's clock. */
  asOf = 0;
  changesSeen = -1;
  askedAt = Date.now();
  /** @type {object | null} the read under way. An answer to any other is dropped. */
  request = null;
  timer = 0;

  /** @param {Source} [before] the same view's, with other arguments. Its data stays on screen for now. */
  constructor(before) {
    if (!before) return;
    this.last = before.last;
    this.asOf = feed.table && !before.isBehind && !before.isFailing ? Date.now() : before.asOf;
  }

  /**
   * @param {unknown} data
   * @param {{asOf: number, changesSeen: number}} age
   */
  accept(data, age) {
    Object.assign(this, age, { data, last: data });
  }

  get followsGame() {
    return this.options.ofGame ?? !this.options.quiet;
  }

  get isBehind() {
    return this.followsGame && !this.options.pushed && this.changesSeen < changes;
  }

  /** A refusal, such as "not ranked", is an answer. Any other error leaves the truth unknown. */
  get isFailing() {
    return this.error !== undefined && !this.error.isRefusal;
  }

  get interval() {
    const { every = Infinity } = this.options;
    if (this.isFailing) return Math.min(every, pace.polling);
    if (!this.followsGame) return every;
    if (!feed.table) return pace.polling;
    return Math.min(Math.max(every, turn.spread), POLL_WHILE_LIVE);
  }

  stop() {
    clearTimeout(this.timer);
    this.request = null;
  }

  async load() {
    this.stop();
    if (this.options.pushed) return;
    const request = { asOf: Date.now(), changesSeen: changes };
    this.request = request;
    const [{ value, reason }] = /** @type {any[]} */ (
      await Promise.allSettled([this.options.read?.()])
    );
    if (this.request !== request) return;
    this.request = null;
    if (reason?.code !== this.error?.code || openedAt === Infinity) checkServer();
    this.error = reason;
    if (!this.isFailing) this.accept(value, request);
    if (!this.isFailing && this.isBehind) awaitTurn();
    this.asOf ||= request.asOf;
    if (this.interval < Infinity) this.timer = window.setTimeout(() => this.poll(), this.interval);
    redraw();
  }

  /** A hidden page rests, and catches up when it is shown. */
  poll() {
    if (!document.hidden && this.interval < Infinity) this.load();
  }
}

/**
 * Keeps the answer of `read(...args)` current for as long as the component is drawn.
 * @template {unknown[]} Args
 * @template T
 * @param {(...args: Args) => Promise<T>} read
 * @param {NoInfer<Args> | null} args all that says what is shown, or null if nothing is
 * @param {Options<NoInfer<T>>} [options]
 * @returns {Reading<T>}
 */
export function useData(read, args, options = {}) {
  useFeed();
  const latest = useRef(/** @type {Source | undefined} */ (undefined));
  const source = useMemo(
    () => new Source(args ? latest.current : undefined),
    [JSON.stringify(args)],
  );
  latest.current = source;
  source.options = { ...options, read: async () => args && read(...args) };
  if (options.pushed) {
    source.error = undefined;
    source.accept(options.pushed, { asOf: heardAt, changesSeen: changes });
  }

  const isOnScreen = Boolean(args) && !options.paused;
  useLayoutEffect(() => {
    if (!isOnScreen) return;
    sources.add(source);
    source.load();
    const overdue = source.last && setTimeout(redraw, LONGEST_DELAY + 1);
    return () => {
      clearTimeout(overdue);
      source.stop();
      sources.delete(source);
      redraw();
    };
  }, [source, isOnScreen]);
  useLayoutEffect(() => {
    if (isOnScreen && source.followsGame && !source.request) source.load();
  }, [source.followsGame]);
  useLayoutEffect(() => {
    if (!options.pushed) return;
    source.stop();
    redraw(); // A notice that was drawn before this view may still tell of its failure.
  }, [Boolean(options.pushed)]);

  const { data, last, error } = source;
  const isOnItsWay = !error && Date.now() - source.askedAt <= LONGEST_DELAY;
  return { data, shown: isOnItsWay ? last : data, last, error };
}

/** Returns what the stream carries, and redraws the component whenever the layer learns anything. */
export function useFeed() {
  const [, redrawThis] = useState({});
  useLayoutEffect(() => {
    redraws.add(redrawThis);
    return () => void redraws.delete(redrawThis);
  }, []);
  return feed;
}

function redraw() {
  for (const redrawOne of redraws) redrawOne({});
}

/** Reads everything on screen at once. Call it after the page itself has changed something. */
export async function refresh() {
  const wanted = [...sources].filter((source) => !source.options.quiet || source.error);
  await Promise.all(wanted.map((source) => source.load()));
}

/** For a wall or a console. There are few of those, so they poll often and never wait for the crowd. */
export function hurry() {
  pace = { polling: 1500, waitsItsTurn: false };
}

/**
 * Whether what is on screen is known to be right, and when it last was.
 * @returns {{state: "live" | "polled" | "reconnecting" | "stale", asOf: number}}
 */
export function freshness() {
  const shown = [...sources].filter((source) => source.asOf && !source.options.quiet);
  const doubted = shown.filter((source) => source.isFailing || source.followsGame);
  const asOf = Math.min(Date.now(), ...doubted.map((source) => source.asOf));
  if (shown.some((source) => source.isFailing)) return { state: "stale", asOf };
  if (feed.isLost) return { state: "reconnecting", asOf };
  const isLate = shown.some(({ isBehind, asOf }) => isBehind && Date.now() - asOf > LONGEST_DELAY);
  return { state: feed.table && !isLate ? "live" : "polled", asOf };
}

/** Takes in that the stream works, so that what was not behind is still right. */
export function noteHeartbeat() {
  heardAt = Date.now();
  for (const source of sources) {
    if (source.followsGame && !source.isBehind && !source.isFailing) source.asOf = heardAt;
  }
}

/**
 * Takes in that the game may have changed.
 * @param {number} [spread]
 */
export function noteChange(spread = turn.spread) {
  changes++;
  turn.spread = spread;
  awaitTurn();
}

/** @param {Feed} next */
export function setFeed(next) {
  // Without the stream nobody would tell of a change. The wait is short, to learn soon what is wrong.
  if (feed.table && !next.table) noteChange(Math.min(turn.spread, pace.polling / 2));
  if (!feed.table && next.table) heardAt = Date.now();
  feed = next;
  redraw();
}

/** Every page hears of a change at once, so each waits for a random part of the spread. */
function awaitTurn() {
  const wait = SETTLING_TIME + (pace.waitsItsTurn ? Math.random() * turn.spread : 0);
  const rest = turn.lastAt + LEAST_BETWEEN_TURNS - Date.now();
  turn.timer ||= window.setTimeout(takeTurn, Math.max(wait, Math.min(rest, LEAST_BETWEEN_TURNS)));
}

function takeTurn() {
  turn.timer = 0;
  turn.lastAt = Date.now();
  for (const source of sources) {
    // On a slow network, starting a read again at each change would let none finish.
    if ((source.isBehind || source.isFailing) && !source.request) source.poll();
  }
}

/** Starts afresh, since anything may have happened while the page was hidden, offline or asleep. */
function wake() {
  dispatchEvent(new Event(WAKE));
  if (!document.hidden) checkServer();
  for (const source of sources) source.poll();
}

// No event tells that the device has slept, or that its clock has been set. Its two clocks then part.
let origin = Date.now() - performance.now();
setInterval(() => {
  const before = origin;
  origin = Date.now() - performance.now();
  if (Math.abs(origin - before) > LONGEST_DELAY) wake();
}, 1000);
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("languagechange", refresh); // The server words the reasons for a verdict.
checkServer();
