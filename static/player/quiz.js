import { QUIZ, useGame, useStats, useStream } from "../lib/game.js";
import { useLanguage } from "../lib/i18n.js";
import { StaleNotice } from "../lib/status.js";
import { html } from "../lib/ui.js";
import { MyRank, Statistics } from "./cards.js";
import { Entry } from "./form.js";
import { Masthead, Waiting } from "./frame.js";
import { GroupsCard, OwnGroups, useGroups } from "./groups.js";
import { useCurrentDetails, useIdentity, useStanding } from "./identity.js";
import { Standings, usePagedBoard } from "./standings.js";

/** The whole page, on a server whose only game is the quiz. */
export function Page() {
  useLanguage();
  const { data: game, error } = useGame(QUIZ);
  const identity = useIdentity(QUIZ);
  const { player } = identity;
  const own = useStanding(player);
  useCurrentDetails(identity, own.standing);
  const ownId = own.standing?.user_id;
  const board = usePagedBoard();
  const stats = useStats(QUIZ, "alltime");
  const departments = stats?.departments ?? [];
  const groups = useGroups(game, { dimension: "alltime" }, board.last?.entries, own.standing);
  useStream(game, "alltime", ownId);

  if (!game) return html`<${Waiting} error=${error} />`;
  return html`
    <main class="player stack">
      <${Masthead} game=${game} />
      <${StaleNotice} />
      <${Entry} game=${game} identity=${identity} standing=${own.standing} />
      ${player && html`<${MyRank} ...${{ player, identity, own, game }} onShow=${board.showOwn} />`}
      <${OwnGroups} game=${game} groups=${groups} />
      <${Standings} ...${{ game, board, departments, ownId }} />
      <${GroupsCard} game=${game} groups=${groups} onPick=${board.showMembers} />
      ${Boolean(stats?.participants) && html`<${Statistics} game=${game} stats=${stats} />`}
    </main>
  `;
}
