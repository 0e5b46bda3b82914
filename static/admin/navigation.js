// Where the organiser is, and the ways to everywhere else.
import { LanguageSwitch, translator } from "../lib/i18n.js";
import { can } from "../lib/server.js";
import { Freshness } from "../lib/status.js";
import { classes, html } from "../lib/ui.js";
import { lazy } from "./loading.js";
import { titleOf } from "./pages.js";
import { Brand, Icon } from "./parts.js";
import { StateBadges } from "./state.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Page } from "./pages.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  tools: { en: "Tools", zh: "功能" },
  server: { en: "This server", zh: "服务器" },
  toServer: { en: "Server", zh: "服务器" },
  toGame: { en: "Back to the game", zh: "返回游戏" },
});

const Switcher = lazy(async () => (await import("./platform/switcher.js")).Switcher);

/** @param {{pages: Page[], page: Page, game: Game, waiting: number}} props */
export function Navigation({ pages, page, game, waiting }) {
  const headings = { game: game.game_name, server: t("server") };
  const scopes = [...new Set(pages.map(({ scope }) => scope))];

  /** @param {Page} target */
  const link = (target) => html`
    <a href="#${target.name}" aria-current=${target === page ? "page" : undefined}>
      <${Icon} name=${target.name} />${titleOf(target)}
      ${target.name === "review" && waiting > 0 && html`<span class="count">${waiting}</span>`}
    </a>
  `;

  return html`
    <nav aria-label=${t("tools")}>
      <${Brand} />
      ${scopes.map(
        (scope) => html`
          <div class=${classes("scope", scope === page.scope && "present")}>
            ${scopes.length > 1 && html`<p>${headings[scope]}</p>`}
            ${pages.filter((each) => each.scope === scope).map(link)}
          </div>
        `,
      )}
    </nav>
  `;
}

/** @param {{desk: Desk, pages: Page[], page: Page}} props */
export function Masthead({ desk, pages, page }) {
  const ofGame = page.scope === "game";
  const manyGames = can("games") && desk.me.games?.length !== 1;
  const otherScope = pages.find(({ scope }) => scope !== page.scope);
  return html`
    <header class="masthead">
      <div class="title">
        <h1>${ofGame ? desk.game.game_name : titleOf(page)}</h1>
        ${ofGame && manyGames && html`<${Switcher} desk=${desk} page=${page.name} />`}
      </div>
      <p class="cluster badges">
        ${ofGame && html`<${StateBadges} game=${desk.game} />`}
        <${Freshness} />
      </p>
      ${
        otherScope &&
        html`<a class="button quiet other-scope" href="#${otherScope.name}">
          ${t(ofGame ? "toServer" : "toGame")}
        </a>`
      }
      <${LanguageSwitch} />
    </header>
  `;
}
