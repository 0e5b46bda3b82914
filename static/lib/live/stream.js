// The `live` capability: the page's one stream, which feeds the data layer.
import { parseJson, withQuery } from "../api.js";
import { noteChange, noteHeartbeat, setFeed, WAKE } from "../data.js";
import { checkServer } from "../server.js";

/** @import { Query } from "../api.js" */
/** @import { Feed } from "../data.js" */
/** @import { Entry, Snapshot } from "../types.js" */

const FIRST_RETRY = 1000;
const LONGEST_RETRY = 8000;
const JITTER = 1000;
/** The server sends a heartbeat every 15 s. A connection that died silently sends no error. */
const LONGEST_SILENCE = 20_000;
/** Longer than a row takes to slide, so that a burst of changes becomes one movement. */
const PAINT_INTERVAL = 600;

/**
 * Follows a game while the page is visible.
 *
 * An event stream costs the server least, but takes one of the six connections that a browser allows
 * to a host. So a window that opens one tells the others, and any that had one moves to a WebSocket.
 * @param {string} gameId
 * @param {Query} query
 * @returns {() => void} ends it for good
 */
export function follow(gameId, query) {
  /** @type {EventSource | WebSocket | undefined} */
  let source;
  /** @type {Snapshot | undefined} kept while the stream is down, to resume from */
  let table;
  /** @type {Feed} */
  let feed = {};
  let hasCompany = false;
  let failures = 0;
  let timer = 0; // for the next try, or else for the end of the longest silence
  let paintTimer = 0;
  let paintedAt = 0;
  const windows = new BroadcastChannel("ladder.stream");

  function open() {
    if (failures > 0) checkServer();
    const asked = { ...query, changes: true, deltas: true, last_event_id: table?.id };
    if (hasCompany) {
      const host = location.origin.replace("http", "ws");
      source = new WebSocket(withQuery(`${host}/ws/leaderboard/${gameId}`, asked));
      source.onclose = retry;
    } else {
      windows.postMessage("taken");
      source = new EventSource(withQuery(`/api/games/${gameId}/leaderboard/live`, asked));
      source.onerror = retry; // Its own retries have no back-off, and end at a 503.
    }
    source.onmessage = (/** @type {MessageEvent} */ { data }) => receive(parseJson(data));
    timer = window.setTimeout(retry, LONGEST_SILENCE);
  }

  /** @param {any} message */
  function receive(message) {
    failures = 0;
    clearTimeout(timer);
    timer = window.setTimeout(retry, LONGEST_SILENCE);
    if (message.type === "unavailable" || message.type === "error") return drop({ isLost: true });
    if (feed.table) noteHeartbeat();
    if (message.type === "changed") noteChange(message.spread_ms);
    if (message.type === "standing") paint({ ...feed, standing: message.standing });
    if (message.type !== "snapshot" && message.type !== "delta") return;
    table = message.type === "delta" ? applyDelta(table, message) : message;
    if (table) paint({ standing: feed.standing, table });
    else retry();
  }

  /** @param {Feed} next */
  function paint(next) {
    feed = next;
    const show = () => {
      paintTimer = 0;
      paintedAt = Date.now();
      setFeed(feed);
    };
    const wait = Math.min(paintedAt + PAINT_INTERVAL - Date.now(), PAINT_INTERVAL);
    if (wait > 0) paintTimer ||= window.setTimeout(show, wait);
    else show();
  }

  /** @param {Feed} empty */
  function drop(empty) {
    clearTimeout(paintTimer);
    paintTimer = paintedAt = 0;
    feed = empty;
    setFeed(feed);
  }

  function close() {
    clearTimeout(timer);
    if (source) Object.assign(source, { onmessage: null, onclose: null }).close();
    source = undefined;
  }

  function retry() {
    close();
    drop({ isLost: true });
    // The window that had the event stream may have closed. If not, it answers before the next try.
    hasCompany = false;
    windows.postMessage("free?");
    const pause = Math.min(FIRST_RETRY * 2 ** failures++, LONGEST_RETRY);
    timer = window.setTimeout(open, pause + Math.random() * JITTER);
  }

  function restart() {
    close();
    drop({});
    failures = 0;
    if (!document.hidden) open();
  }

  /** @param {MessageEvent} event */
  windows.onmessage = ({ data }) => {
    const isHolder = source instanceof EventSource;
    if (data === "free?" && isHolder) windows.postMessage("taken");
    if (data === "taken") hasCompany = true;
    if (data === "taken" && isHolder) restart();
  };
  const wake = () => {
    hasCompany = false;
    restart();
  };
  addEventListener(WAKE, wake);
  wake();
  return () => {
    removeEventListener(WAKE, wake);
    windows.close();
    close();
    drop({});
  };
}

/**
 * An edit is an entry, or a run of the previous table's: its start, its length, and the change in its ranks.
 * @param {Snapshot | undefined} table
 * @param {Partial<Snapshot> & {base: string, edits: (Entry | [number, number, number])[]}} delta
 * @returns {Snapshot | undefined} nothing if the delta builds on another table
 */
function applyDelta(table, { base, edits, ...changed }) {
  if (!table || table.id !== base) return undefined;
  const entries = edits.flatMap((edit) => {
    if (!Array.isArray(edit)) return [edit];
    const [start, count, shift] = edit;
    return table.entries
      .slice(start, start + count)
      .map((entry) => ({ ...entry, rank: entry.rank + shift }));
  });
  return { ...table, ...changed, entries };
}
