// The frame round the tools: navigation, the contest's state, and what they share.
import { formatMoment } from "../lib/format.js";
import { LanguageSwitch, translator } from "../lib/i18n.js";
import { ThemeSwitch } from "../lib/theme.js";
import { html, useEffect, useMemo, useRef, useState } from "../lib/ui.js";
import { Toaster } from "./actions.js";
import { gameClient } from "./client.js";
import { Corrections } from "./corrections.js";
import { Files } from "./files.js";
import { Finish } from "./finish.js";
import { Overview } from "./overview.js";
import { Brand, Icon, useTitle } from "./parts.js";
import { Setup } from "./setup.js";
import { StateBadges } from "./state.js";

/** @import { Polled } from "../lib/polling.js" */
/** @import { Game, Person } from "../lib/types.js" */
/** @import { AdminClient } from "./client.js" */
/** @import { Desk, Site, Toast } from "./types.js" */

const t = translator({
  overview: { en: "Overview", zh: "总览" },
  setup: { en: "Set-up", zh: "设置" },
  corrections: { en: "Corrections", zh: "更正" },
  files: { en: "Files", zh: "导入导出" },
  finish: { en: "Finish", zh: "颁奖" },
  tools: { en: "Tools", zh: "功能" },
  signOut: { en: "Sign out", zh: "退出" },
  stale: {
    en: "This page was last updated at {time}. Is Ladder still running? It will catch up by itself.",
    zh: "页面最后更新于 {time}。请确认 Ladder 仍在运行，恢复后会自动更新。",
  },
});

const PAGES = {
  overview: Overview,
  setup: Setup,
  corrections: Corrections,
  files: Files,
  finish: Finish,
};

/** @typedef {keyof typeof PAGES} Page */

const PAGE_NAMES = /** @type {Page[]} */ (Object.keys(PAGES));

const pageInAddress = () => PAGE_NAMES.find((name) => location.hash === `#${name}`) ?? "overview";

function usePage() {
  const [page, setPage] = useState(pageInAddress);
  useEffect(() => {
    const follow = () => {
      setPage(pageInAddress());
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return page;
}

/**
 * @param {object} props
 * @param {AdminClient} props.admin
 * @param {Polled<Site> & {data: Site, refresh: () => Promise<void>}} props.site
 * @param {Game} props.game
 * @param {() => void} props.signOut
 */
export function Console({ admin, site, game, signOut }) {
  const page = usePage();
  const client = useMemo(() => gameClient(admin, game.game_id), [game.game_id]);
  const [revision, setRevision] = useState(0);
  const [toast, say] = useState(/** @type {Toast | null} */ (null));
  const [player, setPlayer] = useState(/** @type {Person | null} */ (null));
  // A page that was left is only hidden, so that what was typed or chosen on it stays.
  const visited = useRef(/** @type {Set<Page>} */ (new Set())).current.add(page);
  useTitle(`${t(page)} · ${game.game_name}`);

  /** @type {Desk} */
  const desk = {
    client,
    game,
    site: site.data,
    active: true,
    offline: Boolean(site.error),
    revision,
    changed() {
      setRevision((count) => count + 1);
      return site.refresh();
    },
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
      <${Navigation} page=${page} />
      <header class="masthead">
        <h1>${game.game_name}</h1>
        <${StateBadges} desk=${desk} />
        <${LanguageSwitch} />
      </header>
      <main class="stack">
        ${
          site.error &&
          html`<p class="notice bad stale" role="alert">
            <strong>${site.error.message}</strong>
            ${t("stale", { time: formatMoment(site.updatedAt ?? 0) })}
          </p>`
        }
        ${PAGE_NAMES.filter((name) => visited.has(name)).map(
          (name) => html`
            <div key=${name} hidden=${name !== page}>
              <${PAGES[name]} desk=${{ ...desk, active: name === page }} />
            </div>
          `,
        )}
      </main>
      <footer class="cluster">
        <${ThemeSwitch} />
        <button type="button" class="button quiet" onClick=${signOut}>${t("signOut")}</button>
      </footer>
      <${Toaster} desk=${desk} toast=${toast} />
    </div>
  `;
}

/** @param {{page: Page}} props */
function Navigation({ page }) {
  return html`
    <nav aria-label=${t("tools")}>
      <${Brand} />
      ${PAGE_NAMES.map(
        (name) => html`
          <a href="#${name}" aria-current=${name === page ? "page" : undefined}>
            <${Icon} name=${name} />${t(name)}
          </a>
        `,
      )}
    </nav>
  `;
}
