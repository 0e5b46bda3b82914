// The frame round the tools: navigation, the contest's state, and what they share.
import { translator } from "../lib/i18n.js";
import { StaleNotice } from "../lib/status.js";
import { ThemeSwitch } from "../lib/theme.js";
import { html, useRef, useState } from "../lib/ui.js";
import { Toaster } from "./actions.js";
import { gameClient } from "./client.js";
import { partingToast } from "./game.js";
import { lazy } from "./loading.js";
import { Masthead, Navigation } from "./navigation.js";
import { pagesOf, titleOf, usePage } from "./pages.js";
import { useTitle } from "./parts.js";
import { may, roleName } from "./roles.js";

/** @import { Person } from "../lib/types.js" */
/** @import { Admitted, Desk, FullGame, Site } from "./types.js" */

const t = translator({
  internals: { en: "Under the hood", zh: "内部结构" },
  signedIn: { en: "Signed in as {name} · {role}", zh: "当前身份：{name} · {role}" },
  byToken: { en: "Signed in with the admin token", zh: "当前身份：管理令牌" },
  signOut: { en: "Sign out", zh: "退出" },
});

const Notices = lazy(async () => (await import("./screening/notices.js")).Notices);

/** @param {Admitted & {site: Site, game: FullGame}} props */
export function Console({ admin, me, site, game, signOut }) {
  const pages = pagesOf(game, me);
  const page = usePage(pages);
  const [waiting, setWaiting] = useState(0);
  const [toast, say] = useState(partingToast);
  const [player, setPlayer] = useState(/** @type {Person | null} */ (null));
  // A page that was left is only hidden, so that what was typed or chosen on it stays.
  const visited = useRef(new Set()).current.add(page);
  useTitle(page.scope === "game" ? `${titleOf(page)} · ${game.game_name}` : titleOf(page));

  /** @type {Desk} */
  const desk = {
    admin,
    me,
    may: (permission) => may(me, permission),
    client: gameClient(admin, game),
    game,
    site,
    active: true,
    say,
    player,
    inspect(chosen) {
      setPlayer(chosen);
      location.hash = "corrections";
      scrollTo(0, 0);
    },
  };

  return html`
    <div class="console">
      <${Navigation} pages=${pages} page=${page} game=${game} waiting=${waiting} />
      <${Masthead} desk=${desk} pages=${pages} page=${page} />
      <main class="stack">
        <${StaleNotice} />
        ${pages
          .filter((each) => visited.has(each))
          .map(
            (each) => html`
              <div key=${each.name} data-page=${each.name} hidden=${each !== page}>
                <${each.view} desk=${{ ...desk, active: each === page }} />
              </div>
            `,
          )}
      </main>
      <footer class="cluster">
        <p class="hint grow signed-in">
          ${t(admin.isAdminToken(me) ? "byToken" : "signedIn", { name: me.name ?? "", role: roleName(me.role) })}
        </p>
        ${desk.may("administer") && html`<a class="button quiet" href="/internals">${t("internals")}</a>`}
        <${ThemeSwitch} />
        <button type="button" class="button quiet" onClick=${signOut}>${t("signOut")}</button>
      </footer>
      ${
        pages.some(({ name }) => name === "review") &&
        html`<${Notices}
          desk=${desk}
          reviewing=${page.name === "review"}
          onWaiting=${setWaiting}
        />`
      }
      <${Toaster} desk=${desk} toast=${toast} />
    </div>
  `;
}
