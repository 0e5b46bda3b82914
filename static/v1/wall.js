// The projector's view: the whole table, a page at a time.

import { keepAwake, toggleFullScreen, watchIdleness } from "../lib/browser.js";
import { bindActions, byId, element } from "./dom.js";
import { boardTable, figureItems } from "./table.js";
import { t } from "./words.js";

/** @import { Contest } from "./contest.js" */
/** @import { Motion } from "./table.js" */

const WALL_ROWS = 10;
const PAGE_TIME = 10_000;

let wallPage = 0;
let pageTimer = 0;

export function setUpWall() {
  byId("full-screen").hidden = !document.fullscreenEnabled;
  bindActions({ fullScreen: toggleFullScreen });
  watchIdleness((idle) => byId("wall").classList.toggle("idle", idle));
  const keepWallAwake = () => location.hash && keepAwake();
  document.addEventListener("visibilitychange", keepWallAwake);
  addEventListener("hashchange", keepWallAwake);
  keepWallAwake();
}

/** @param {() => Contest} current */
export function startPaging(current) {
  pageTimer = setInterval(() => {
    if (current().table.length <= WALL_ROWS) return;
    wallPage += 1;
    drawWall(current(), { fadeIn: true });
  }, PAGE_TIME);
}

export function stopPaging() {
  clearInterval(pageTimer);
  wallPage = 0;
}

/**
 * @param {Contest} contest
 * @param {Motion} motion
 */
export function drawWall({ table }, motion) {
  const pages = Math.ceil(table.length / WALL_ROWS);
  if (wallPage >= pages) wallPage = 0;
  const entries = table.slice(wallPage * WALL_ROWS, (wallPage + 1) * WALL_ROWS);
  byId("wall-main").replaceChildren(
    pages > 0 ? boardTable(entries, motion) : element("p.empty", t("noScores")),
  );
  byId("wall-figures").replaceChildren(...figureItems(table));
  byId("wall-note").textContent = pages > 1 ? t("page", { page: wallPage + 1, pages }) : "";
}
