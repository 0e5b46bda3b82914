import { QUIZ, useGame, useStats, useStream } from "../lib/game.js";
import { useLanguage } from "../lib/i18n.js";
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
  const { data: game, error } = useGame(QUIZ);
  const identity = useIdentity(QUIZ);
  const { player } = identity;
  const own = useStanding(player);
  const ownId = own.standing?.user_id;
  const board = usePagedBoard();
  const stats = useStats(QUIZ, "alltime");
  const departments = stats?.departments ?? [];
  useStream(game, "alltime", ownId);

  if (!game) return html`<${Waiting} error=${error} />`;
  return html`
    <main class="player stack">
      <${Masthead} game=${game} />
      <${StaleNotice} />
      <${Entry} game=${game} identity=${identity} standing=${own.standing} />
      ${player && html`<${MyRank} ...${{ player, identity, own, game }} onShow=${board.showOwn} />`}
      <${Standings} ...${{ game, board, departments, ownId }} />
      <${Departments} game=${game} departments=${departments} />
      ${Boolean(stats?.participants) && html`<${Statistics} game=${game} stats=${stats} />`}
    </main>
  `;
}
