import { Logo, useAccent } from "../lib/brand.js";
import { refresh } from "../lib/data.js";
import { Gate, isShutOut } from "../lib/gate.js";
import { LanguageSwitch } from "../lib/i18n.js";
import { can } from "../lib/server.js";
import { LapseNotice } from "../lib/sign-in.js";
import { ContestStatus, Freshness } from "../lib/status.js";
import { ThemeSwitch } from "../lib/theme.js";
import { html } from "../lib/ui.js";
import { hasTypedScore } from "./draft.js";
import { t } from "./words.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Game } from "../lib/types.js" */

const live = can("live") ? await import("../lib/live/danmaku.js") : null;

/**
 * @param {object} props
 * @param {Game} props.game as it was in the round on show
 * @param {Game} props.current as it is now, with the logo and the accent that every round shows
 * @param {boolean} props.isPast whether the board on show is
 * @param {unknown} [props.children]
 */
export function Masthead({ game, current, isPast, children }) {
  useAccent(current);
  return html`
    <header class="masthead">
      <div class="switches"><${ThemeSwitch} /><${LanguageSwitch} /></div>
      <${Logo} game=${current} />
      <h1 class="neon">${game.game_name}</h1>
      ${game.description && html`<p class="muted">${game.description}</p>`}
      <div class="cluster">
        ${children}
        <${ContestStatus} game=${game} />
        <${Freshness} isPast=${isPast} />
        ${live && !isPast && html`<${live.Danmaku} />`}
      </div>
    </header>
  `;
}

/**
 * Stands in for a board that has not arrived.
 * @param {{error?: Error}} props
 */
export function Pending({ error }) {
  return html`<p class="empty" role="status">${error?.message ?? t("loading")}</p>`;
}

/** @param {{gameId: string, error?: ApiError}} props */
export function Waiting({ gameId, error }) {
  const kept = hasTypedScore(gameId) && t("scoreKept");
  if (isShutOut(error))
    return html`<main class="waiting"><${Gate}>${kept}<//><${LanguageSwitch} /></main>`;
  if (!error)
    return html`<main class="waiting"><p class="muted" role="status">${t("loading")}</p></main>`;
  return html`
    <main class="waiting">
      <h2>${t("failed")}</h2>
      <p class="muted" role="alert">${error.message}</p>
      <${LapseNotice}>${kept}<//>
      <button type="button" class="button primary" onClick=${refresh}>${t("retry")}</button>
    </main>
  `;
}
