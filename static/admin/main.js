import { useStream } from "../lib/game.js";
import { translator, useLanguage } from "../lib/i18n.js";
import { hurry, useData } from "../lib/data.js";
import { html, render, useMemo } from "../lib/ui.js";
import { adminClient } from "./client.js";
import { Console } from "./console.js";
import { GAME_ID } from "./game.js";
import { Loaded } from "./loading.js";
import { useSession } from "./session.js";
import { Doorway, SignIn } from "./sign-in.js";

const t = translator({
  unknownGame: {
    en: "This server has no game called “{id}”.",
    zh: "服务器上没有名为“{id}”的比赛。",
  },
  firstGame: { en: "Open the main contest", zh: "打开默认比赛" },
});

/** A laptop may change networks, and then the QR code must change. */
const ADDRESS_INTERVAL = 4000;

function App() {
  useLanguage();
  const session = useSession();
  return session.token
    ? html`<${SignedIn} key=${session.token} ...${session} />`
    : html`<${SignIn} refused=${session.refused} signIn=${session.signIn} />`;
}

/** @param {{token: string, refuse: () => void, renew: (token: string) => void, signOut: () => void}} props */
function SignedIn({ token, refuse, renew, signOut }) {
  const admin = useMemo(() => adminClient(token, refuse, renew), [token]);
  const site = useData(admin.site, [], { ofGame: false, every: ADDRESS_INTERVAL });
  const game = useData(admin.game, []);
  useStream(game.data);

  if (site.data && game.data) {
    return html`<${Console} ...${{ admin, signOut }} site=${site.data} game=${game.data} />`;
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
