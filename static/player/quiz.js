import { api } from "../lib/api.js";
import { QUIZ, useContest } from "../lib/contest.js";
import { useLanguage } from "../lib/i18n.js";
import { usePolling } from "../lib/polling.js";
import { StaleNotice } from "../lib/status.js";
import { html } from "../lib/ui.js";
import { Departments, MyRank, Statistics } from "./cards.js";
import { Entry } from "./form.js";
import { Masthead, Waiting } from "./frame.js";
import { useIdentity, useStanding } from "./identity.js";
import { Standings, usePagedBoard } from "./standings.js";

/** The whole page, on a server whose only game is the quiz. */
export function Page() {
  useLanguage();
  const contest = useContest({ polling: 10_000, live: 120_000 });
  const { game, Live } = contest;
  const identity = useIdentity(QUIZ);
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
      <${Masthead} contest=${contest}>
        ${Live && html`<${Live} contest=${contest} player=${player} />`}
      <//>
      <${StaleNotice} polled=${board} />
      <${Entry} game=${game} identity=${identity} onAnswer=${refresh} />
      ${
        player &&
        html`<${MyRank}
          ...${{ player, own, game }}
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
