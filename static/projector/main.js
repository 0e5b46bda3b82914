import { BoardTable } from "../lib/board.js";
import { Logo, useAccent } from "../lib/brand.js";
import { keepAwake, toggleFullScreen, watchIdleness } from "../lib/browser.js";
import { linkKey, offerOnly, takeLinkKey } from "../lib/credential.js";
import { hurry } from "../lib/data.js";
import { clearFragment } from "../lib/fragment.js";
import { QUIZ, useGame, useStream } from "../lib/game.js";
import { Gate, isShutOut } from "../lib/gate.js";
import { LanguageSwitch, useLanguage } from "../lib/i18n.js";
import { partColumns } from "../lib/parts.js";
import { unusualRules } from "../lib/rules.js";
import { can } from "../lib/server.js";
import { ContestStatus, Freshness, StaleNotice } from "../lib/status.js";
import { ThemeSwitch } from "../lib/theme.js";
import { classes, html, render, useEffect, useState } from "../lib/ui.js";
import { useVisit } from "../lib/visit.js";
import { ROWS, useTour, useTurn } from "./paging.js";
import { Podium } from "./podium.js";
import { Groups, Join } from "./side.js";
import { t } from "./words.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Page } from "../lib/game.js" */
/** @import { Columns } from "../lib/parts.js" */
/** @import { Game } from "../lib/types.js" */

const periods = can("games") ? await import("./period.js") : null;
const live = can("live") ? await import("../lib/live/danmaku.js") : null;

const asked = new URLSearchParams(location.search);
const id = asked.get("game") || QUIZ;

/** Without a reader's link, the wall shows what the person at this browser may see. */
function VisitorsProjector() {
  return html`<${Projector} key=${useVisit()} />`;
}

function Projector() {
  useLanguage();
  const [idle, setIdle] = useState(false);
  useEffect(() => watchIdleness(setIdle), []);
  const { data: game, error } = useGame(id);
  useAccent(game);
  const dimension = periods?.dimensionOf(game, asked.get("dimension")) ?? "alltime";
  useStream(game, dimension);
  const turn = useTurn(game);
  const board = useTour(id, dimension, turn);
  const page = game && board.last;
  const columns = page && partColumns(game, page.entries);

  return html`
    <main class=${classes("projector", idle && "idle")}>
      <header class="projector-head">
        <${Logo} game=${game} />
        <h1 class="neon">${game?.game_name}</h1>
        <div class="projector-status">
          ${periods && html`<${periods.Period} table=${page} />`}
          <${ContestStatus} game=${game} />
        </div>
      </header>
      ${
        page
          ? html`<${Stage} ...${{ game, page, columns }}>
              <${Join} game=${game} />
              <${Groups} ...${{ game, dimension, turn }} />
            <//>`
          : html`<${Waiting} error=${error ?? board.error} />`
      }
      <footer class="projector-foot">
        <${StaleNotice} />
        ${page && html`<${Progress} ...${{ game, page, columns }} />`}
        <${Controls} />
        ${game && html`<${Freshness} />`} ${live && html`<${live.Danmaku} />`}
      </footer>
    </main>
  `;
}

/** @param {{error?: ApiError}} props */
function Waiting({ error }) {
  if (isShutOut(error))
    return html`<div class="projector-main"><${Gate} onlyByLink=${Boolean(linkKey)} /></div>`;
  const reason = error?.code === "unknown_game" ? "unknownGame" : error ? "failed" : "loading";
  return html`<div class="projector-main">
    <p class="empty" role="status">${t(reason, { id })}</p>
  </div>`;
}

/** @param {{game: Game, page: Page, columns?: Columns, children: unknown}} props the children stand beside the board */
function Stage({ game, page, columns, children }) {
  const isUpcoming = periods?.useUpcoming(page) || game.status === "upcoming";
  if (game.podium.shown) return html`<${Podium} game=${game} />`;
  return html`
    <div class="projector-main">
      ${
        page.total === 0
          ? html`<p class="empty">${t(isUpcoming ? "upcoming" : "empty")}</p>`
          : html`<${BoardTable}
              key=${page.view.offset}
              entries=${page.entries}
              ...${{ game, columns }}
            />`
      }
    </div>
    <aside class="projector-side">${children}</aside>
  `;
}

/** @param {{game: Game, page: Page, columns?: Columns}} props */
function Progress({ game, page: { total, view }, columns }) {
  const page = view.offset / ROWS + 1;
  const pages = Math.ceil(total / ROWS);
  const showsPages = !game.podium.shown && pages > 1 && page <= pages;
  const facts = [t("players", { count: total }), ...unusualRules(game)];
  if (columns && columns.names.length < game.parts.length && !game.podium.shown) {
    const last = columns.first + columns.names.length;
    facts.push(t("rounds", { first: columns.first + 1, last, total: game.parts.length }));
  }
  if (showsPages) facts.push(t("page", { page, pages }));
  return html`<p class="progress">${facts.join(" · ")}</p>`;
}

function Controls() {
  return html`
    <div class="projector-controls">
      <${ThemeSwitch} />
      <${LanguageSwitch} />
      ${
        document.fullscreenEnabled &&
        html`<button type="button" class="button quiet" onClick=${toggleFullScreen}>
          ${t("fullScreen")}
        </button>`
      }
    </div>
  `;
}

/** A wall with a reader's link runs on that key alone, whoever signs in or out in this browser. */
function draw() {
  if (linkKey) offerOnly(() => linkKey);
  render(html`<${linkKey ? Projector : VisitorsProjector} key=${linkKey} />`, document.body);
}

takeLinkKey(draw);
// An address adapted from the admin link may still end in its token, in view of the whole hall.
clearFragment();
hurry();
keepAwake();
document.addEventListener("visibilitychange", keepAwake);
draw();
