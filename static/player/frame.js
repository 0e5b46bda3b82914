import { refresh } from "../lib/data.js";
import { LanguageSwitch } from "../lib/i18n.js";
import { can } from "../lib/server.js";
import { ContestStatus, Freshness } from "../lib/status.js";
import { ThemeSwitch } from "../lib/theme.js";
import { html } from "../lib/ui.js";
import { t } from "./words.js";

/** @import { Game } from "../lib/types.js" */

const live = can("live") ? await import("../lib/live/danmaku.js") : null;

/** @param {{game: Game, quiet?: boolean}} props `quiet` leaves out the bullet comments */
export function Masthead({ game, quiet }) {
  return html`
    <header class="masthead">
      <div class="switches"><${ThemeSwitch} /><${LanguageSwitch} /></div>
      <h1 class="neon">${game.game_name}</h1>
      ${game.description && html`<p class="muted">${game.description}</p>`}
      <div class="cluster">
        <${ContestStatus} game=${game} />
        <${Freshness} />
        ${live && !quiet && html`<${live.Danmaku} />`}
      </div>
    </header>
  `;
}

/** @param {{error?: Error}} props */
export function Waiting({ error }) {
  if (!error)
    return html`<main class="waiting"><p class="muted" role="status">${t("loading")}</p></main>`;
  return html`
    <main class="waiting">
      <h2>${t("failed")}</h2>
      <p class="muted" role="alert">${error.message}</p>
      <button type="button" class="button primary" onClick=${refresh}>${t("retry")}</button>
    </main>
  `;
}
