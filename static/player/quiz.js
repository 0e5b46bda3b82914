import { QUIZ, useGame, useStats, useStream } from "../lib/game.js";
import { useLanguage } from "../lib/i18n.js";
import { StaleNotice } from "../lib/status.js";
import { html } from "../lib/ui.js";
import { useVisit } from "../lib/visit.js";
import { useAddress } from "./address.js";
import { MyRank, Statistics } from "./cards.js";
import { Entry } from "./form.js";
import { Masthead, Pending, Waiting } from "./frame.js";
import { GroupsCard, OwnGroups, useGroups } from "./groups.js";
import { useCurrentDetails, useIdentity, useStanding } from "./identity.js";
import { PastRoundNotice, RoundPicker, useRound } from "./rounds.js";
import { Standings, usePagedBoard } from "./standings.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Identity } from "./identity.js" */

/** The whole page, on a server whose only game is the quiz. */
export function Page() {
  return html`<${Quiz} key=${useVisit()} />`;
}

function Quiz() {
  useLanguage();
  useAddress();
  const { data: game, error } = useGame(QUIZ);
  const { round, rules, error: rulesError } = useRound(game);
  const identity = useIdentity(QUIZ);
  const own = useStanding(game ? identity.player : null, round);
  const standing = round ? undefined : own.standing;
  useCurrentDetails(identity, standing);
  useStream(game, "alltime", standing?.user_id);

  if (!game) return html`<${Waiting} gameId=${QUIZ} error=${error} />`;
  const isPast = Boolean(round);
  return html`
    <main class="player stack">
      <${Masthead} game=${rules ?? game} current=${game} isPast=${isPast}>
        <${RoundPicker} current=${game} round=${round} />
      <//>
      <${StaleNotice} />
      <${PastRoundNotice} round=${round} />
      <${Entry} ...${{ game, identity, standing, isPast }} />
      ${
        rules
          ? html`<${Results} key=${round} game=${rules} ...${{ round, identity, own }} />`
          : html`<${Pending} error=${rulesError} />`
      }
    </main>
  `;
}

/**
 * One round's tables. Each round gets its own, so that no row is ever drawn by another round's rules.
 * @param {{game: Game, round?: number, identity: Identity, own: ReturnType<typeof useStanding>}} props
 */
function Results({ game, round, identity, own }) {
  const { player } = identity;
  const board = usePagedBoard(round);
  const stats = useStats(QUIZ, board.view);
  const departments = stats?.departments ?? [];
  const groups = useGroups(
    game,
    { round, dimension: "alltime" },
    board.last?.entries,
    own.standing,
  );
  return html`
    ${player && html`<${MyRank} ...${{ player, identity, own, game, round }} onShow=${board.showOwn} />`}
    <${OwnGroups} game=${game} groups=${groups} />
    <${Standings} ...${{ game, board, departments }} ownId=${own.standing?.user_id} />
    <${GroupsCard} game=${game} groups=${groups} onPick=${board.showMembers} />
    ${Boolean(stats?.participants) && html`<${Statistics} game=${game} stats=${stats} />`}
  `;
}
