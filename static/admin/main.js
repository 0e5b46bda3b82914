import { translator, useLanguage } from "../lib/i18n.js";
import { usePolling } from "../lib/polling.js";
import { html, render, useMemo } from "../lib/ui.js";
import { adminClient } from "./client.js";
import { Console } from "./console.js";
import { GAME_ID } from "./game.js";
import { Loaded, REFRESH_INTERVAL } from "./loading.js";
import { useSession } from "./session.js";
import { Doorway, SignIn } from "./sign-in.js";

const t = translator({
  unknownGame: {
    en: "This server has no game called “{id}”.",
    zh: "服务器上没有名为“{id}”的比赛。",
  },
  firstGame: { en: "Open the main contest", zh: "打开默认比赛" },
});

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
  const site = usePolling(admin.site, REFRESH_INTERVAL);
  if (!site.data) return html`<${Doorway}><${Loaded} polled=${site} /><//>`;

  const { game } = site.data;
  if (game) return html`<${Console} admin=${admin} site=${site} game=${game} signOut=${signOut} />`;
  return html`
    <${Doorway}>
      <p class="notice bad" role="alert">${t("unknownGame", { id: GAME_ID })}</p>
      <a class="button" href="/admin">${t("firstGame")}</a>
    <//>
  `;
}

render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
