// One page with three views, chosen by the address: the desk, #projector and #podium.

import "./storage-ready.js";
import { watchAttempts } from "./attempts.js";
import { playersWithNews, readContest } from "./contest.js";
import { drawCopies, inheritEarlierBoard, setUpCopies } from "./copies.js";
import { drawDesk, setUpSearch } from "./desk.js";
import { byId, ignoreDoubleClicks, selectAll } from "./dom.js";
import { setUpForm } from "./form.js";
import { drawPodium, resetPodium, setUpPodium } from "./podium.js";
import { setUpSettings } from "./settings.js";
import { setUpTools } from "./tools.js";
import { drawWall, setUpWall, startPaging, stopPaging } from "./wall.js";

/** @import { Motion } from "./table.js" */

let contest = readContest();

function currentView() {
  return /^#(projector|podium)$/.exec(location.hash)?.[1] ?? "desk";
}

/** @param {Motion} [motion] */
function drawView(motion = {}) {
  const view = currentView();
  byId("unreadable").hidden = !contest.blocked && contest.damaged === undefined;
  if (view === "projector") drawWall(contest, motion);
  else if (view === "podium") drawPodium(contest);
  else drawDesk(contest, motion);
}

function enterView() {
  const view = currentView();
  for (const part of selectAll("[data-views]")) part.hidden = !part.dataset.views?.includes(view);
  if (view === "desk" && document.fullscreenElement) document.exitFullscreen();
  resetPodium();
  stopPaging();
  if (view === "projector") startPaging(() => contest);
  drawView({ fadeIn: true });
}

/** @param {string} selector */
function hideAll(selector) {
  for (const node of selectAll(selector)) node.hidden = true;
}

function followStorage() {
  hideAll("[id$=-outcome].good"); // A rank, or "cleared", may no longer be true.
  const before = contest;
  contest = readContest();
  drawView({ flashing: playersWithNews(before, contest) });
}

// First, while the page is still as it was loaded: the saved copy must hold nobody's name.
setUpTools(`<!doctype html>\n${document.documentElement.outerHTML}\n`);
setUpSettings(() => {
  hideAll("[id$=-outcome]"); // They are in the old language.
  drawView();
  drawCopies(contest);
});
ignoreDoubleClicks();
setUpForm();
setUpWall();
setUpPodium(() => contest);
setUpSearch(() => drawView());
watchAttempts(followStorage);
inheritEarlierBoard(contest);
setUpCopies(contest);
addEventListener("hashchange", enterView);
enterView();
