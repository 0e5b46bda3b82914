// The `games` capability: every game's boards, with the list of games and the personal centre.
import { QUIZ, useGame } from "../../lib/game.js";
import { translator, useLanguage } from "../../lib/i18n.js";
import { html, useState } from "../../lib/ui.js";
import { useVisit } from "../../lib/visit.js";
import { Waiting } from "../frame.js";
import { useAccount } from "./account.js";
import { useAddress } from "../address.js";
import { Arrival } from "./arrival.js";
import { Dock } from "./dock.js";
import { regions } from "./extras.js";
import { GamePage } from "./game.js";
import { GameList } from "./games.js";
import { useLink } from "./link.js";
import { Sheet, useMedia } from "./parts.js";
import { WayBack } from "./way-back.js";
import { useWorkAccount } from "./work-account.js";

/** @import { Account } from "./account.js" */
/** @import { SignInLink } from "./link.js" */
/** @import { Places } from "./regions.js" */

/**
 * What stays the same from game to game.
 * @typedef {object} Site
 * @property {Account} account
 * @property {Places | undefined} places
 * @property {boolean} isWide whether the game list and the personal centre fit beside the board
 * @property {"games" | "entry" | "me" | "way-back" | null} sheet the one that is open
 * @property {(sheet: Site["sheet"]) => void} open
 * @property {(link: SignInLink) => void} follow signs in as if that link had been opened
 * @property {string | undefined} greeted the user whom a link has just signed in
 * @property {() => void} endGreeting
 */

const t = translator({
  games: { en: "Games", zh: "游戏" },
  unknown: { en: "There is no game called “{id}”.", zh: "没有名为“{id}”的游戏。" },
  pickAnother: {
    en: "It may have been removed. Choose one from the list.",
    zh: "它可能已被删除，请从列表中另选一个。",
  },
});

export function Page() {
  useLanguage();
  const id = useAddress().game || QUIZ;
  const { link, setLink } = useLink();
  const [greeted, greet] = useState(/** @type {string | undefined} */ (undefined));
  const visit = useVisit();
  if (link) {
    /** @param {string} [userId] */
    const onDone = (userId) => {
      greet(userId);
      setLink(null);
    };
    return html`<${Arrival} link=${link} gameId=${id} onDone=${onDone} />`;
  }
  const signIn = { follow: setLink, greeted, endGreeting: () => greet(undefined) };
  return html`<${Platform} key=${visit} id=${id} signIn=${signIn} />`;
}

/** @param {{id: string, signIn: Pick<Site, "follow" | "greeted" | "endGreeting">}} props */
function Platform({ id, signIn }) {
  const { data: game, error } = useGame(id);
  const account = useWorkAccount(useAccount(id));
  const places = regions?.usePlaces();
  const isWide = useMedia("(width >= 72rem)");
  const [sheet, open] = useState(/** @type {Site["sheet"]} */ (null));

  const site = { account, places, isWide, sheet, open, ...signIn };
  const onChoose = () => {
    open(null);
    scrollTo({ top: 0, behavior: "instant" });
  };
  const list = html`<${GameList} current=${id} game=${game} onChoose=${onChoose} />`;
  return html`
    <div class="platform">
      ${
        isWide &&
        html`<aside class="rail stack">
          <h2>${t("games")}</h2>
          ${list}
        </aside>`
      }
      ${game ? html`<${GamePage} key=${id} game=${game} site=${site} />` : html`${error?.code === "unknown_game" ? html`<${Unknown} id=${id} />` : html`<${Waiting} gameId=${id} error=${error} />`}<${Dock} site=${site} sheets=${["games"]} />`}
      ${
        !isWide &&
        sheet === "games" &&
        html`<${Sheet} title=${t("games")} onClose=${() => open(null)}>${list}<//>`
      }
      ${
        sheet === "way-back" &&
        account.user &&
        html`<${WayBack} user=${account.user} gameId=${id} onClose=${() => open(null)} />`
      }
    </div>
  `;
}

/** @param {{id: string}} props */
function Unknown({ id }) {
  return html`
    <main class="waiting">
      <h2 role="alert">${t("unknown", { id })}</h2>
      <p class="muted">${t("pickAnother")}</p>
    </main>
  `;
}
