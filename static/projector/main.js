import { BoardTable } from "../lib/board.js";
import { useContest } from "../lib/contest.js";
import { LanguageSwitch, useLanguage } from "../lib/i18n.js";
import { ContestStatus, StaleNotice } from "../lib/status.js";
import { ThemeSwitch } from "../lib/theme.js";
import { classes, html, render } from "../lib/ui.js";
import { useTouringBoard, useTurn } from "./paging.js";
import { Podium } from "./podium.js";
import { keepAwake, toggleFullScreen, useIdle } from "./screen.js";
import { Departments, Join } from "./side.js";
import { t } from "./words.js";

/** @import { BoardPage } from "../lib/board-page.js" */
/** @import { Contest } from "../lib/contest.js" */

/** The wall polls beside its stream too: nobody is there to notice one that has gone quiet. */
const PACE = { polling: 2000, live: 5000 };

function Projector() {
  useLanguage();
  const idle = useIdle();
  const turn = useTurn();
  const contest = useContest(PACE);
  const board = useTouringBoard(contest, turn);
  const { game, Live } = contest;

  return html`
    <main class=${classes("projector", idle && "idle")}>
      <header class="projector-head">
        <h1 class="neon">${game?.game_name}</h1>
        <div class="projector-status"><${ContestStatus} contest=${contest} /></div>
      </header>
      <${Stage} contest=${contest} page=${board.data} error=${board.error} turn=${turn} />
      <footer class="projector-foot">
        ${
          board.error && board.data
            ? html`<${StaleNotice} polled=${board} />`
            : html`<${Progress} board=${board} showsPages=${!game?.podium.shown} />`
        }
        <${Controls} />
        ${Live && html`<${Live} contest=${contest} />`}
      </footer>
    </main>
  `;
}

/** @param {{contest: Contest, page?: BoardPage, error?: Error, turn: number}} props */
function Stage({ contest, page, error, turn }) {
  const { game } = contest;
  if (!game || !page) {
    const waiting = t(error || contest.error ? "failed" : "loading");
    return html`<div class="projector-main"><p class="empty" role="status">${waiting}</p></div>`;
  }
  if (game.podium.shown) return html`<${Podium} game=${game} interval=${contest.interval} />`;
  return html`
    <div class="projector-main">
      ${
        page.total === 0
          ? html`<p class="empty">${t(game.status === "upcoming" ? "upcoming" : "empty")}</p>`
          : html`<${BoardTable} key=${page.offset} entries=${page.entries} contest=${contest} />`
      }
    </div>
    <aside class="projector-side">
      <${Join} game=${game} />
      <${Departments} departments=${page.departments} turn=${turn} />
    </aside>
  `;
}

/** @param {{board: ReturnType<typeof useTouringBoard>, showsPages: boolean}} props */
function Progress({ board: { data, page, pages }, showsPages }) {
  return html`
    <p>
      ${data && t("players", { count: data.total })}
      ${showsPages && page < pages && pages > 1 && ` · ${t("page", { page: page + 1, pages })}`}
    </p>
  `;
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

// An address adapted from the admin link may still end in its token, in view of the whole hall.
history.replaceState(null, "", location.pathname);
keepAwake();
render(html`<${Projector} />`, document.body);
