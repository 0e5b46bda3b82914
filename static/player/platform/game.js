import { nameOf } from "../../lib/board.js";
import { usePushed, useStats, useStream } from "../../lib/game.js";
import { translator } from "../../lib/i18n.js";
import { dimensionOf } from "../../lib/periods.js";
import { identifiesByName } from "../../lib/rules.js";
import { StaleNotice } from "../../lib/status.js";
import { html, useState } from "../../lib/ui.js";
import { address } from "../address.js";
import { Statistics } from "../cards.js";
import { Entry, obstacleTo } from "../form.js";
import { Masthead, Pending } from "../frame.js";
import { GroupsCard, OwnGroups, useGroups } from "../groups.js";
import { useCurrentDetails } from "../identity.js";
import { PastRoundNotice, RoundPicker, useRound } from "../rounds.js";
import { t as common } from "../words.js";
import { useDetails } from "./account.js";
import { Boards, showMembers } from "./boards.js";
import { Centre } from "./centre.js";
import { Dock } from "./dock.js";
import { screening } from "./extras.js";
import { Sheet } from "./parts.js";
import { usePeriod } from "./period-bar.js";
import { PlayerCard, useProfile } from "./profile.js";
import { useVisitor } from "./visitor.js";
import { AccountNotices } from "./way-back.js";

/** @import { Period } from "../../lib/game.js" */
/** @import { DatedPeriod, Game, GroupKind, Person, Standing } from "../../lib/types.js" */
/** @import { DrawRejection } from "../receipts.js" */
/** @import { Site } from "./page.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Visitor } from "./visitor.js" */

/**
 * The game and period on show, and who is looking.
 * @typedef {object} Scene
 * @property {Site} site
 * @property {Game} game with the rules of the round on show
 * @property {Period} period what to ask the server for
 * @property {boolean} isEarlier the period is before the round's latest
 * @property {boolean} isPast the period is an earlier one, or the round is
 * @property {DatedPeriod | undefined} shown the period's bounds, unless the board is of all time
 * @property {DatedPeriod | undefined} latest the running period, or the one in which the round ended
 * @property {Visitor} visitor
 * @property {(player: Person) => void} inspect opens a player's card
 */

const t = translator({
  centre: { en: "Personal centre", zh: "个人中心" },
});

/** @param {{game: Game, site: Site}} props */
export function GamePage({ game, site }) {
  const { round, rules, error } = useRound(game);
  const dimension = dimensionOf(rules, address().dimension);
  const visitor = useVisitor(game, site.account, round);
  useStream(game, dimensionOf(game, address().dimension), visitor.userId);
  const when = usePeriod(rules, round, dimension);
  const isPast = Boolean(round) || when.isEarlier;
  const [inspected, inspect] = useState(/** @type {Person | null} */ (null));

  /** @type {Scene} */
  const scene = { site, game: rules ?? game, ...when, isPast, visitor, inspect };
  const own = useProfile(scene, rules && visitor.userId);

  const overall = visitor.userId ? own.dimensions?.alltime : visitor.quiz.standing;
  // A past board may have the visitor under a name that they no longer use.
  const standing = isPast ? undefined : overall;
  useDetails(site.account, standing);
  useCurrentDetails(visitor.identity, standing);
  // The receipt is on the page, behind the form's sheet.
  const onTaken = () => site.open(null);
  /** @type {DrawRejection | null} */
  const drawRejection =
    screening &&
    ((receipt, headline, onClose) =>
      html`<${screening?.Rejection}
        ...${{ receipt, headline, onClose }}
        token=${visitor.token}
      />`);

  /** @type {(name: Site["sheet"], title: string, content: unknown) => unknown} */
  const sheet = (name, title, content) =>
    site.sheet === name &&
    html`<${Sheet} title=${title} onClose=${() => site.open(null)}>${content}<//>`;
  // People who play under their own name come to enter a score, and others to see the board.
  const maySubmit = !isPast && !obstacleTo(game, visitor.identity);
  const docksForm = maySubmit && !site.isWide && !identifiesByName(game);
  /** @param {unknown} form */
  const frame = (form) => (docksForm ? sheet("entry", common("enterScore"), form) : form);
  const centre = html`<${Centre} scene=${scene} own=${own} />`;
  return html`
    <main class="player stack">
      <${Masthead} game=${scene.game} current=${game} isPast=${isPast}>
        <${RoundPicker} current=${game} round=${round} />
      <//>
      <${StaleNotice} />
      <${PastRoundNotice} round=${round} />
      <${Entry}
        identity=${visitor.identity}
        ...${{ game, standing, isPast, onTaken, drawRejection, frame }}
      />
      <${AccountNotices} scene=${scene} isRanked=${Boolean(standing)} />
      ${
        rules
          ? html`<${Results} key=${round} ...${{ scene, own }} standing=${overall ?? own.member} />`
          : html`<${Pending} error=${error} />`
      }
    </main>
    ${
      site.isWide &&
      html`<aside class="rail stack" aria-label=${t("centre")}>
        <h2>${t("centre")}</h2>
        ${centre}
      </aside>`
    }
    ${!site.isWide && sheet("me", t("centre"), centre)}
    <${Dock} site=${site} sheets=${docksForm ? ["games", "entry", "me"] : ["games", "me"]} />
    ${
      inspected &&
      html`<${Sheet} title=${nameOf(inspected)} onClose=${() => inspect(null)}>
        <${PlayerCard} scene=${scene} player=${inspected} onLeave=${() => inspect(null)} />
      <//>`
    }
  `;
}

/**
 * One round's tables. Each round gets its own, so that no row is ever drawn by another round's rules.
 * @param {{scene: Scene, own: Profile, standing?: Standing | null}} props
 */
function Results({ scene, own, standing }) {
  const { game, period, site } = scene;
  const stats = useStats(game.game_id, period);
  const pushed = usePushed(game.game_id);
  const groups = useGroups(game, period, period.round ? [] : pushed?.entries, standing);
  /** @type {(kind: GroupKind, name: string) => string} */
  const groupName = (kind, name) => (kind === "region" && site.places?.nameOf(name)) || name;
  return html`
    <${OwnGroups} game=${game} groups=${groups} nameOf=${groupName} />
    <${Boards}
      scene=${scene}
      own=${own}
      departments=${groups.kinds.includes("department") && (stats?.departments ?? [])}
    />
    <${GroupsCard} game=${game} groups=${groups} nameOf=${groupName} onPick=${showMembers} />
    ${Boolean(stats?.participants) && html`<${Statistics} game=${game} stats=${stats} />`}
  `;
}
