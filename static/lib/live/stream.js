// The `live` capability: the page's one stream, which feeds the data layer.
import { credentialInUse, ladder, withQuery } from "../api.js";
import { noteChange, noteHeartbeat, setFeed, WAKE } from "../data.js";
import { checkServer } from "../server.js";

/** @import { Connect, Query, Update } from "../client.js" */
/** @import { Feed } from "../data.js" */
/** @import { Snapshot } from "../types.js" */

/** Longer than a row takes to slide, so that a burst of changes becomes one movement. */
const PAINT_INTERVAL = 600;

/**
 * Follows a game while the page is visible.
 *
 * An event stream costs the server least, but takes one of the six connections that a browser allows
 * to a host. So a window that opens one tells the others, and any that had one moves to a WebSocket.
 * A private game always takes a WebSocket, since an `EventSource` cannot send a credential. So does a
 * frame, whose sandbox or lack of storage may keep it from hearing the others.
 * @param {string} gameId
 * @param {Query} query
 * @returns {() => void} ends it for good
 */
export function follow(gameId, query) {
  /** @type {(() => void) | undefined} */
  let stopWatching;
  /** @type {Snapshot | undefined} kept while the page is hidden, to resume from */
  let lastTable;
  /** @type {Feed} */
  let feed = {};
  let hasCompany = false;
  let isHolder = false;
  let paintTimer = 0;
  let paintedAt = 0;
  const windows = window.top === window ? new BroadcastChannel("ladder.stream") : null;

  /**
   * Neither kind of connection says why it failed, so the page keeps trying even if its game is gone.
   * @type {Connect}
   */
  function connect(asked, onData, onEnd) {
    if (feed.isLost) checkServer();
    const credential = credentialInUse();
    isHolder = windows !== null && !hasCompany && !credential;
    let source;
    if (isHolder) {
      windows?.postMessage("taken");
      source = new EventSource(withQuery(`/api/games/${gameId}/leaderboard/live`, asked));
      source.onerror = () => onEnd(); // Its own retries have no back-off, and end at a 503.
    } else {
      const host = location.origin.replace("http", "ws");
      source = new WebSocket(
        withQuery(`${host}/ws/leaderboard/${gameId}`, asked),
        protocolsFor(credential),
      );
      source.onclose = () => onEnd();
    }
    source.onmessage = (/** @type {MessageEvent} */ { data }) => onData(data);
    return () => {
      isHolder = false;
      Object.assign(source, { onmessage: null, onclose: null }).close();
    };
  }

  /** @param {any} message */
  function onMessage(message) {
    if (feed.table) noteHeartbeat();
    if (message.type === "changed") noteChange(message.spread_ms);
  }

  /** @param {Update} update */
  function onUpdate({ isCurrent, table, standing }) {
    lastTable = table;
    if (isCurrent) return paint({ table, standing });
    drop({ isLost: true });
    // The window that had the event stream may have closed. If not, it answers before the next try.
    hasCompany = false;
    windows?.postMessage("free?");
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

  function restart() {
    stopWatching?.();
    drop({});
    if (document.hidden) return;
    stopWatching = ladder.watch(gameId, query, onUpdate, { from: lastTable, onMessage, connect });
  }

  windows?.addEventListener("message", ({ data }) => {
    if (data === "free?" && isHolder) windows?.postMessage("taken");
    if (data === "taken") hasCompany = true;
    if (data === "taken" && isHolder) restart();
  });
  const wake = () => {
    hasCompany = false;
    restart();
  };
  addEventListener(WAKE, wake);
  wake();
  return () => {
    removeEventListener(WAKE, wake);
    windows?.close();
    stopWatching?.();
    drop({});
  };
}

/**
 * A browser gives a WebSocket no header of the page's choice, except its list of subprotocols.
 * @param {string | null} credential
 */
function protocolsFor(credential) {
  if (!credential) return [];
  const base64url = btoa(credential).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return ["ladder", `bearer.${base64url}`];
}
