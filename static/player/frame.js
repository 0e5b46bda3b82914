import { LanguageSwitch } from "../lib/i18n.js";
import { ContestStatus } from "../lib/status.js";
import { ThemeSwitch } from "../lib/theme.js";
import { html } from "../lib/ui.js";
import { t } from "./words.js";

/** @import { Occasion } from "../lib/contest.js" */

/** @param {{contest: Occasion, children?: unknown}} props */
export function Masthead({ contest, children }) {
  const { game } = contest;
  return html`
    <header class="masthead">
      <div class="switches"><${ThemeSwitch} /><${LanguageSwitch} /></div>
      <h1 class="neon">${game?.game_name}</h1>
      ${game?.description && html`<p class="muted">${game.description}</p>`}
      <div class="cluster">
        <${ContestStatus} contest=${contest} />
        ${children}
      </div>
    </header>
  `;
}

/** @param {{error?: Error, onRetry: () => void}} props */
export function Waiting({ error, onRetry }) {
  if (!error)
    return html`<main class="waiting"><p class="muted" role="status">${t("loading")}</p></main>`;
  return html`
    <main class="waiting">
      <h2>${t("failed")}</h2>
      <p class="muted" role="alert">${error.message}</p>
      <button type="button" class="button primary" onClick=${onRetry}>${t("retry")}</button>
    </main>
  `;
}
