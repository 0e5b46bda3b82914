import { parseJson } from "../api.js";

/**
 * With "unavailable" the stream is open, but the server has said that it cannot read the board.
 * @typedef {"connecting" | "online" | "unavailable" | "reconnecting" | "offline"} Connection
 */

const FIRST_RETRY = 1000;
const LONGEST_RETRY = 16_000;
const JITTER = 1000;
const RETRIES_BEFORE_OFFLINE = 3;

/**
 * Holds one event stream open while the page is visible. A hidden page holds none, because a
 * browser allows only six connections to a host.
 *
 * EventSource's own reconnection is not used: it has no back-off, and gives up on a 503.
 * @param {() => string} url asked for at each connection
 * @param {(message: any, reconnect: () => void) => void} onMessage
 * @param {(connection: Connection) => void} onConnection
 * @returns {() => void} ends it for good
 */
export function followStream(url, onMessage, onConnection) {
  /** @type {EventSource | undefined} */
  let source;
  let retryTimer = 0;
  let failures = 0;

  function close() {
    source?.close();
    clearTimeout(retryTimer);
  }

  function open() {
    source = new EventSource(url());
    source.onmessage = ({ data }) => {
      const message = parseJson(data);
      failures = 0;
      onConnection(message.type === "unavailable" ? "unavailable" : "online");
      onMessage(message, retry);
    };
    source.onerror = retry;
  }

  function retry() {
    close();
    const pause = Math.min(FIRST_RETRY * 2 ** failures, LONGEST_RETRY);
    retryTimer = window.setTimeout(open, pause + Math.random() * JITTER);
    onConnection(++failures > RETRIES_BEFORE_OFFLINE ? "offline" : "reconnecting");
  }

  function restart() {
    close();
    failures = 0;
    onConnection("connecting");
    if (!document.hidden) open();
  }

  restart();
  document.addEventListener("visibilitychange", restart);
  addEventListener("online", restart);
  return () => {
    close();
    document.removeEventListener("visibilitychange", restart);
    removeEventListener("online", restart);
  };
}
