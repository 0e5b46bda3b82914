import { setCredentialInUse } from "../lib/api.js";
import { useStream } from "../lib/game.js";
import { translator, useLanguage } from "../lib/i18n.js";
import { hurry, useData } from "../lib/data.js";
import { html, render, useLayoutEffect } from "../lib/ui.js";
import { Console } from "./console.js";
import { Entrance } from "./entrance.js";
import { GAME_ID } from "./game.js";
import { Loaded, NOW_AND_THEN } from "./loading.js";
import { OwnGames } from "./own-games.js";
import { covers } from "./roles.js";
import { Doorway } from "./sign-in.js";

/** @import { Admitted } from "./types.js" */

const t = translator({
  unknownGame: {
    en: "This server has no game called “{id}”.",
    zh: "服务器上没有名为“{id}”的比赛。",
  },
  firstGame: { en: "Open the main contest", zh: "打开默认比赛" },
});

function App() {
  useLanguage();
  return html`<${Entrance} view=${SignedIn} />`;
}

/** @param {Admitted} props */
function SignedIn(props) {
  return html`<${covers(props.me, GAME_ID) ? OpenGame : OwnGames} ...${props} />`;
}

/** @param {Admitted} props */
function OpenGame(props) {
  const { admin } = props;
  // A laptop may change networks, and then the QR code must change.
  const site = useData(admin.site, [], NOW_AND_THEN);
  const game = useData(admin.game, []);
  const credential = game.data?.visibility === "private" ? admin.token() : null;
  useLayoutEffect(() => setCredentialInUse(credential), [credential]);
  useStream(game.data);

  if (site.data && game.data) {
    return html`<${Console} ...${props} site=${site.data} game=${game.data} />`;
  }
  if (game.error?.code !== "unknown_game") {
    return html`<${Doorway}><${Loaded} reading=${{ error: site.error ?? game.error }} /><//>`;
  }
  return html`
    <${Doorway}>
      <p class="notice bad" role="alert">${t("unknownGame", { id: GAME_ID })}</p>
      <a class="button" href="/admin">${t("firstGame")}</a>
    <//>
  `;
}

hurry();
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
