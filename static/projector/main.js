import { BoardTable } from "../lib/board.js";
import { keepAwake, toggleFullScreen, watchIdleness } from "../lib/browser.js";
import { can } from "../lib/capabilities.js";
import { LanguageSwitch, useLanguage } from "../lib/i18n.js";
import { unusualRules } from "../lib/rules.js";
import { ContestStatus, StaleNotice } from "../lib/status.js";
import { ThemeSwitch } from "../lib/theme.js";
import { classes, html, render, useEffect, useState } from "../lib/ui.js";
import { useTour, useTurn } from "./paging.js";
import { Podium } from "./podium.js";
import { Departments, Join } from "./side.js";
import { t } from "./words.js";

/** @import { Show } from "./paging.js" */

const { useShow } = await (can("games") ? import("./game.js") : import("./quiz.js"));

function Projector() {
  useLanguage();
  const [idle, setIdle] = useState(false);
  useEffect(() => watchIdleness(setIdle), []);
  const turn = useTurn();
  const show = useShow();
  const { contest, board } = show;
  const tour = useTour(show, turn);
  const { game } = contest;

  return html`
    <main class=${classes("projector", idle && "idle")}>
      <header class="projector-head">
        <h1 class="neon">${game?.game_name}</h1>
        <div class="projector-status">${show.period}<${ContestStatus} contest=${contest} /></div>
      </header>
      <${Stage} show=${show} turn=${turn} />
      <footer class="projector-foot">
        ${
          board.error && board.data
            ? html`<${StaleNotice} polled=${board} />`
            : html`<${Progress}
                total=${board.data?.total}
                rules=${game ? unusualRules(game) : []}
                ...${tour}
                showsPages=${!game?.podium.shown}
              />`
        }
        <${Controls} />
        ${show.live}
      </footer>
    </main>
  `;
}

/** @param {{show: Show, turn: number}} props */
function Stage({ show: { contest, board, departments, live, problem }, turn }) {
  const page = board.data;
  const { game } = contest;
  if (!game || !page || problem) {
    const waiting = problem ?? t(board.error ? "failed" : "loading");
    return html`<div class="projector-main"><p class="empty" role="status">${waiting}</p></div>`;
  }
  if (game.podium.shown) return html`<${Podium} game=${game} interval=${contest.interval} />`;
  return html`
    <div class="projector-main">
      ${
        page.total === 0
          ? html`<p class="empty">${t(game.status === "upcoming" ? "upcoming" : "empty")}</p>`
          : html`<${BoardTable}
              key=${page.offset}
              entries=${page.entries}
              contest=${contest}
              arrows=${Boolean(live)}
            />`
      }
    </div>
    <aside class="projector-side">
      <${Join} game=${game} />
      <${Departments} departments=${departments} turn=${turn} />
    </aside>
  `;
}

/** @param {{total?: number, rules: string[], page: number, pages: number, showsPages: boolean}} props */
function Progress({ total, rules, page, pages, showsPages }) {
  return html`
    <p>
      ${total !== undefined && t("players", { count: total })} ${rules.map((rule) => ` · ${rule}`)}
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
history.replaceState(null, "", location.pathname + location.search);
keepAwake();
document.addEventListener("visibilitychange", keepAwake);
render(html`<${Projector} />`, document.body);
