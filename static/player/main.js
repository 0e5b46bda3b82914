import { api } from "../lib/api.js";
import { useContest } from "../lib/contest.js";
import { LanguageSwitch, useLanguage } from "../lib/i18n.js";
import { usePolling } from "../lib/polling.js";
import { ContestStatus, StaleNotice } from "../lib/status.js";
import { ThemeSwitch } from "../lib/theme.js";
import { html, render } from "../lib/ui.js";
import { Departments, MyRank, Statistics } from "./cards.js";
import { Entry } from "./form.js";
import { useIdentity, useStanding } from "./identity.js";
import { Standings, usePagedBoard } from "./standings.js";
import { t } from "./words.js";

/** @import { Contest } from "../lib/contest.js" */
/** @import { Player } from "./identity.js" */

function PlayerPage() {
  useLanguage();
  const contest = useContest({ polling: 10_000, live: 120_000 });
  const { game } = contest;
  const identity = useIdentity(game?.game_id);
  const { player } = identity;
  const own = useStanding(contest, player);
  const board = usePagedBoard(contest);
  const stats = usePolling(() => api("/api/stats"), contest.interval, [contest.feed.due]);
  const refresh = () => [contest, own, board, stats].forEach((part) => part.refresh());

  if (!game || !board.data) {
    return html`<${Waiting} error=${contest.error ?? board.error} onRetry=${refresh} />`;
  }
  return html`
    <main class="player stack">
      <${Masthead} contest=${contest} player=${player} />
      <${StaleNotice} polled=${board} />
      <${Entry} game=${game} identity=${identity} onAnswer=${refresh} />
      ${
        player &&
        html`<${MyRank}
          ...${{ player, own }}
          frozen=${game.frozen}
          onShow=${board.showOwn}
          onForget=${identity.forget}
        />`
      }
      <${Standings} ...${{ contest, board }} page=${board.data} ownId=${own.standing?.user_id} />
      <${Departments} departments=${board.data.departments} />
      ${stats.data?.participants > 0 && html`<${Statistics} stats=${stats.data} />`}
    </main>
  `;
}

/** @param {{contest: Contest, player: Player | null}} props */
function Masthead({ contest, player }) {
  const { game, Live } = contest;
  return html`
    <header class="masthead">
      <div class="switches"><${ThemeSwitch} /><${LanguageSwitch} /></div>
      <h1 class="neon">${game?.game_name}</h1>
      ${game?.description && html`<p class="muted">${game.description}</p>`}
      <div class="cluster">
        <${ContestStatus} contest=${contest} />
        ${Live && html`<${Live} contest=${contest} player=${player} />`}
      </div>
    </header>
  `;
}

/** @param {{error?: Error, onRetry: () => void}} props */
function Waiting({ error, onRetry }) {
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

render(html`<${PlayerPage} />`, document.body);
