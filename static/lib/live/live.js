// The `live` capability. A page loads it only from a server that lists it.
import { withQuery } from "../api.js";
import { translator } from "../i18n.js";
import { html, useEffect, useState } from "../ui.js";
import { Danmaku } from "./danmaku.js";
import { followStream } from "./stream.js";

/** @import { Contest } from "../contest.js" */
/** @import { Connection } from "./stream.js" */

const t = translator({
  connecting: { en: "Connecting", zh: "连接中" },
  online: { en: "Live · {count} online", zh: "实时 · {count} 人在线" },
  unavailable: { en: "Not updating", zh: "暂停更新" },
  reconnecting: { en: "Reconnecting", zh: "重连中" },
  offline: { en: "Disconnected", zh: "已断开" },
});

const TONES = {
  connecting: "warn",
  online: "good",
  unavailable: "bad",
  reconnecting: "warn",
  offline: "bad",
};

/**
 * Feeds the contest from the stream, and shows the connection and the bullet comments.
 * @param {{contest: Contest, player?: {name: string, department?: string} | null}} props
 */
export function Live({ contest, player }) {
  const query = { name: player?.name, department: player?.department };
  const connection = useFeed(withQuery("/api/leaderboard/live", query), contest.setFeed);
  const { update } = contest.feed;
  return html`
    <${Indicator} connection=${connection} online=${update?.online} />
    ${update && html`<${Danmaku} leaders=${update.top20} isNew=${contest.isNew} />`}
  `;
}

/** @param {{connection: Connection, online?: number}} props */
export function Indicator({ connection, online = 1 }) {
  return html`
    <span class="badge connection ${TONES[connection]}">${t(connection, { count: online })}</span>
  `;
}

/**
 * @param {string} url
 * @param {Contest["setFeed"]} setFeed
 */
function useFeed(url, setFeed) {
  const [connection, setConnection] = useState(/** @type {Connection} */ ("connecting"));
  useEffect(() => {
    /** @param {Contest["feed"]} news */
    const report = (news) => setFeed((feed) => ({ ...feed, ...news }));
    let refetchTimer = 0;
    let online = 1;
    const refetch = () => {
      refetchTimer = 0;
      report({ due: Date.now() });
    };

    const stop = followStream(
      () => url,
      (message) => {
        if (message.type === "standing") report({ own: message });
        if (message.type === "update") report({ update: message });
        // After "unavailable" the refetch fails, and so the page says how old its table is.
        if (message.type !== "update" && message.type !== "unavailable") return;
        online = message.online ?? online;
        refetchTimer ||= window.setTimeout(refetch, refetchDelay(online));
      },
      (state) => {
        setConnection(state);
        report({ connected: state === "online" });
      },
    );
    return () => {
      stop();
      clearTimeout(refetchTimer);
      report({ connected: false, own: undefined });
    };
  }, [url]);
  return connection;
}

/**
 * Every page hears of a change at once. The wait before refetching is random and grows with the
 * audience, so that all of them together average fewer than 334 refetches a second.
 * @param {number} online
 */
export function refetchDelay(online) {
  return (1000 + 3 * online) * (0.5 + Math.random());
}
