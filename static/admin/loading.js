// Keeping a tool's data fresh, and drawing it while it is loading, stale or failed.
import { translator } from "../lib/i18n.js";
import { usePolling } from "../lib/polling.js";
import { html } from "../lib/ui.js";

/** @import { Polled } from "../lib/polling.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  loading: { en: "Loading…", zh: "加载中…" },
  stale: { en: "This may be out of date.", zh: "以下内容可能不是最新的。" },
  notLoaded: {
    en: "This tool could not be loaded. Check your connection, then reload the page.",
    zh: "该功能加载失败，请检查网络后刷新页面。",
  },
  retry: { en: "Try again", zh: "重试" },
});

export const REFRESH_INTERVAL = 4000;

/** For what seldom changes other than from this page. */
export const SLOW_INTERVAL = 60_000;

/**
 * Polls while the tool is on show, and reloads after each change and each outage.
 * @template T
 * @param {Desk} desk
 * @param {() => Promise<T>} load
 * @param {unknown[]} [inputs]
 * @param {number} [interval]
 */
export function useLoad(desk, load, inputs = [], interval = REFRESH_INTERVAL) {
  const { active, offline, revision, game } = desk;
  /** @type {() => Promise<T>} */
  const rest = () => new Promise(() => {});
  const causes = [active, offline, revision, game.round, ...inputs];
  const polled = usePolling(active ? load : rest, interval, causes);
  // One banner speaks for all the tools that have something to show.
  return offline && polled.data ? { ...polled, error: undefined } : polled;
}

/**
 * @template T
 * @param {{polled: Polled<T> & {refresh: () => void}, children?: (data: T) => unknown}} props
 */
export function Loaded({ polled: { data, error, refresh }, children }) {
  if (!data && !error) {
    return html`<div class="skeleton" role="status" aria-label=${t("loading")}></div>`;
  }
  return html`
    ${
      error &&
      html`<div class="notice bad cluster spread" role="alert">
        <span>${error.message} ${data && t("stale")}</span>
        <button type="button" class="button small" onClick=${refresh}>${t("retry")}</button>
      </div>`
    }
    ${data && children?.(data)}
  `;
}

/**
 * A component whose code is fetched when it is first drawn, so never on a server that lacks it.
 * @param {() => Promise<Function>} load
 */
export function lazy(load) {
  /** @param {object} props */
  return function Lazy(props) {
    const { data: Tool, error } = usePolling(load, SLOW_INTERVAL);
    if (Tool) return html`<${Tool} ...${props} />`;
    return error && html`<p class="notice bad" role="alert">${t("notLoaded")}</p>`;
  };
}
