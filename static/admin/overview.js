import { formatNumber } from "../lib/format.js";
import { readPeriod } from "../lib/game.js";
import { translator } from "../lib/i18n.js";
import { Finality } from "../lib/rounds.js";
import { namedParts, unusualRules } from "../lib/rules.js";
import { can } from "../lib/server.js";
import { html, useState } from "../lib/ui.js";
import { BoardChoice, ChosenBoard, useBoardChoice } from "./boards.js";
import { isQuiz } from "./game.js";
import { GroupsCard, useGroupKinds } from "./groups.js";
import { Join } from "./join.js";
import { LimitsNotice } from "./limits.js";
import { lazy, Loaded, useLoad } from "./loading.js";
import { Pager } from "./pager.js";
import { Card, Figures } from "./parts.js";
import { shortPolicy } from "./policy.js";
import { StandingsTable } from "./standings.js";
import { Schedule } from "./state.js";

/** @import { Reading } from "../lib/data.js" */
/** @import { Desk, Standings } from "./types.js" */

const t = translator({
  summary: { en: "At a glance", zh: "比赛概况" },
  players: { en: "Players", zh: "参赛人数" },
  entry: { en: "Scores from", zh: "成绩录入" },
  attempts: { en: "Attempts each", zh: "每人次数" },
  unlimited: { en: "No limit", zh: "不限" },
  prizes: { en: "Prizes", zh: "奖项" },
  standings: { en: "Standings", zh: "排名" },
  pick: {
    en: "Choose a name to see or correct their attempts.",
    zh: "点击姓名，可查看或更正其成绩。",
  },
  frozen: {
    en: "The board is frozen. Only you see these true standings, so keep this screen off the wall.",
    zh: "已封榜。这里是只有你能看到的真实排名，请不要把本页投到大屏上。",
  },
  empty: { en: "No scores yet. Three things to get going:", zh: "还没有成绩。三步即可开始：" },
  stepSetup: { en: "Name the contest and set its rules", zh: "设置比赛名称和规则" },
  stepProjector: { en: "Open the projector page on the big screen", zh: "在大屏上打开投影页" },
  stepRules: {
    en: "Check the ranking rules: the first score locks them",
    zh: "核对排名规则：有成绩后即锁定",
  },
  stepSend: { en: "Send a first score with curl", zh: "用 curl 提交第一条成绩" },
  stepEnter: { en: "Enter a first score", zh: "录入第一条成绩" },
  stepImport: { en: "Import any scores that you already have", zh: "导入已有的成绩（如有）" },
  stepMarks: { en: "Add the tables, and type in their marks", zh: "添加各桌，并录入得分" },
  stepJoin: { en: "Ask the players to scan the QR code", zh: "请选手扫描二维码" },
});

const PAGE_SIZE = 10;

const Performance = lazy(async () => (await import("./performance.js")).Performance);

/** @param {{desk: Desk}} props */
export function Overview({ desk }) {
  const [offset, setOffset] = useState(0);
  const standings = useLoad(desk, load, [offset]);
  const kinds = useGroupKinds(desk);
  const choice = useBoardChoice(desk, "alltime");
  const isCurrent = !choice.round && choice.dimension === "alltime";
  const rules = unusualRules(choice.rules.data ?? desk.game).join(" · ");

  /** @param {number} offset */
  async function load(offset) {
    const board = await desk.client.standings({ top: PAGE_SIZE, offset });
    // A new round or a correction can shorten the table under the page being read.
    if (offset >= board.total) setOffset(0);
    return { ...board, offset };
  }

  return html`
    <div class="columns">
      <${Summary} desk=${desk} total=${standings.shown?.total} />
      <div class="stack">
        <${LimitsNotice} desk=${desk} />
        <${Card}
          title=${t("standings")}
          hint=${isCurrent && standings.shown?.total ? t("pick") : undefined}
          aside=${rules && html`<span class="hint">${rules}</span>`}
        >
          <${BoardChoice} desk=${desk} choice=${choice} />
          ${
            isCurrent
              ? html`<${TrueStandings} desk=${desk} standings=${standings} turnTo=${setOffset} />`
              : html`<${ChosenBoard} desk=${desk} choice=${choice} />`
          }
        <//>
        ${isCurrent && kinds.map((kind) => html`<${GroupsCard} key=${kind} desk=${desk} kind=${kind} />`)}
      </div>
      <div class="stack">
        <${Join} desk=${desk} />
        ${can("metrics") && desk.may("monitor") && html`<${Performance} desk=${desk} />`}
      </div>
    </div>
  `;
}

/** @param {{desk: Desk, standings: Reading<Standings>, turnTo: (offset: number) => void}} props */
function TrueStandings({ desk, standings, turnTo }) {
  const { game } = desk;
  const isClosed = game.status === "closed";
  const ended = useLoad(
    desk,
    readPeriod,
    isClosed ? [game.game_id, { dimension: "alltime" }] : null,
  );
  /** @param {Standings} board */
  const draw = (board) =>
    board.total === 0
      ? html`<${FirstSteps} desk=${desk} />`
      : html`
          <${StandingsTable} desk=${desk} entries=${board.entries} />
          <${Pager} ...${board} size=${PAGE_SIZE} turnTo=${turnTo} />
        `;
  return html`
    ${game.frozen && html`<p class="notice">${t("frozen")}</p>`}
    ${ended.data && html`<div><${Finality} table=${ended.data} /></div>`}
    <${Loaded} reading=${standings}>${draw}<//>
  `;
}

/** @param {{desk: Desk, total?: number}} props */
function Summary({ desk, total }) {
  const { game } = desk;
  const figures = [
    [t("players"), formatNumber(total)],
    [t("entry"), shortPolicy(game)],
    [t("attempts"), game.max_attempts || t("unlimited")],
    [t("prizes"), game.prizes],
  ];
  return html`
    <section class="card summary" aria-label=${t("summary")}>
      <${Schedule} game=${game} />
      <${Figures} figures=${figures} />
    </section>
  `;
}

/** @param {{desk: Desk}} props */
function FirstSteps({ desk: { game, may } }) {
  /** @type {[step: Parameters<typeof t>[0], href?: string]} */
  const start = namedParts(game).length > 0 ? ["stepMarks", "#marks"] : ["stepJoin"];
  /** @type {[step: Parameters<typeof t>[0], href?: string][]} */
  const steps = isQuiz(game)
    ? [["stepSetup", "#setup"], ["stepProjector"], start]
    : [
        ["stepRules", "#ranking"],
        may("administer") ? ["stepSend", "#keys"] : ["stepEnter", "#corrections"],
        ["stepImport", "#files"],
      ];
  return html`
    <div class="empty first-steps stack">
      <p>${t("empty")}</p>
      <ol class="numbered">
        ${steps.map(([step, href]) => html`<li>${href ? html`<a href=${href}>${t(step)}</a>` : t(step)}</li>`)}
      </ol>
    </div>
  `;
}
