// A tool's data and code, and what is drawn until they have arrived.
import { translator } from "../lib/i18n.js";
import { refresh, useData } from "../lib/data.js";
import { html } from "../lib/ui.js";

/** @import { Options, Reading } from "../lib/data.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  loading: { en: "Loading…", zh: "加载中…" },
  notLoaded: {
    en: "This tool could not be loaded. Check your connection, then reload the page.",
    zh: "该功能加载失败，请检查网络后刷新页面。",
  },
  retry: { en: "Try again", zh: "重试" },
});

/** For what no change to the game announces: other games, and the server's own figures. */
export const OF_SERVER = { ofGame: false, every: 1500 };

/** For what changes unannounced but rarely, such as a key that another admin revokes. */
export const NOW_AND_THEN = { ofGame: false, every: 3000 };

/** For what is long, and seldom changes other than from this page. */
export const SELDOM = { ofGame: false, every: 60_000 };

/**
 * `useData` for a tool, which rests while its page is not the one on show.
 * @template {unknown[]} Args
 * @template T
 * @param {Desk} desk
 * @param {(...args: Args) => Promise<T>} read
 * @param {NoInfer<Args> | null} args
 * @param {Options<NoInfer<T>>} [options]
 */
export function useLoad(desk, read, args, options) {
  return useData(read, args, { ...options, paused: !desk.active });
}

/**
 * Draws a reading, or says why there is none. The page's own notice tells when one is out of date.
 * @template T
 * @param {object} props
 * @param {Reading<T>} props.reading
 * @param {Record<string, string>} [props.labels] of the controls that fill in the request, by parameter
 * @param {(data: T) => unknown} [props.children]
 */
export function Loaded({ reading: { shown, error }, labels = {}, children }) {
  if (shown) return children?.(shown);
  if (!error) return html`<div class="skeleton" role="status" aria-label=${t("loading")}></div>`;
  return html`
    <div class="notice bad cluster spread" role="alert">
      <span>${error.explain?.(labels[error.field ?? ""]) ?? error.message}</span>
      <button type="button" class="button small" onClick=${refresh}>${t("retry")}</button>
    </div>
  `;
}

/**
 * A component whose code is fetched when it is first drawn, so never on a server that lacks it.
 * @param {() => Promise<Function>} load
 */
export function lazy(load) {
  /** @param {object} props */
  return function Lazy(props) {
    const { data: Tool, error } = useData(load, [], { quiet: true });
    if (Tool) return html`<${Tool} ...${props} />`;
    return error && html`<p class="notice bad" role="alert">${t("notLoaded")}</p>`;
  };
}
