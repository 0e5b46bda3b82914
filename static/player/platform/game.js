import { nameOf } from "../../lib/board.js";
import { usePushed, useStats, useStream } from "../../lib/game.js";
import { translator } from "../../lib/i18n.js";
import { dimensionOf } from "../../lib/periods.js";
import { identifiesByName } from "../../lib/rules.js";
import { StaleNotice } from "../../lib/status.js";
import { html, useState } from "../../lib/ui.js";
import { Statistics } from "../cards.js";
import { Entry, obstacleTo } from "../form.js";
import { Masthead } from "../frame.js";
import { GroupsCard, OwnGroups, useGroups } from "../groups.js";
import { useCurrentDetails } from "../identity.js";
import { t as common } from "../words.js";
import { useDetails } from "./account.js";
import { address } from "./address.js";
import { Boards, showMembers } from "./boards.js";
import { Centre } from "./centre.js";
import { Dock } from "./dock.js";
import { screening } from "./extras.js";
import { Sheet } from "./parts.js";
import { usePeriod } from "./period-bar.js";
import { PlayerCard, useProfile } from "./profile.js";
import { useVisitor } from "./visitor.js";

/** @import { Dimension, Game, GroupKind, Person } from "../../lib/types.js" */
/** @import { DrawRejection } from "../receipts.js" */
/** @import { Site } from "./page.js" */
/** @import { Period } from "./period-bar.js" */
/** @import { Visitor } from "./visitor.js" */

/**
 * The game and period on show, and who is looking.
 * @typedef {object} Scene
 * @property {Site} site
 * @property {Game} game
 * @property {Dimension} dimension
 * @property {string | undefined} date a day in the period, if that is a past one
 * @property {Period | undefined} present the period that is running, unless the board is of all time
 * @property {Visitor} visitor
 * @property {(player: Person) => void} inspect opens a player's card
 */

const t = translator({
  centre: { en: "Personal centre", zh: "个人中心" },
});

/** @param {{game: Game, site: Site}} props */
export function GamePage({ game, site }) {
  const dimension = dimensionOf(game, address().dimension);
  const visitor = useVisitor(game, site.account);
  useStream(game, dimension, visitor.userId);
  const { date, present } = usePeriod(game, dimension);
  const [inspected, inspect] = useState(/** @type {Person | null} */ (null));

  /** @type {Scene} */
  const scene = { site, game, dimension, date, present, visitor, inspect };
  const own = useProfile(scene, visitor.userId);
  const stats = useStats(game.game_id, dimension);

  const standing = visitor.userId ? own.dimensions?.alltime : visitor.quiz.standing;
  useDetails(site.account, standing);
  useCurrentDetails(visitor.identity, standing);
  const groups = useGroups(game, { dimension, date }, usePushed(game.game_id)?.entries, standing);
  /** @type {(kind: GroupKind, name: string) => string} */
  const groupName = (kind, name) => (kind === "region" && site.places?.nameOf(name)) || name;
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
  const docksForm = !site.isWide && !identifiesByName(game) && !obstacleTo(game, visitor.identity);
  /** @param {unknown} form */
  const frame = (form) => (docksForm ? sheet("entry", common("enterScore"), form) : form);
  const centre = html`<${Centre} scene=${scene} own=${own} />`;
  return html`
    <main class="player stack">
      <${Masthead} game=${game} quiet=${Boolean(date)} />
      <${StaleNotice} />
      <${Entry}
        identity=${visitor.identity}
        ...${{ game, standing, onTaken, drawRejection, frame }}
      />
      <${OwnGroups} game=${game} groups=${groups} nameOf=${groupName} />
      <${Boards}
        scene=${scene}
        own=${own}
        departments=${groups.kinds.includes("department") && (stats?.departments ?? [])}
      />
      <${GroupsCard} game=${game} groups=${groups} nameOf=${groupName} onPick=${showMembers} />
      ${Boolean(stats?.participants) && html`<${Statistics} game=${game} stats=${stats} />`}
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
