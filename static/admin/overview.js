import { formatNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { usePolling } from "../lib/polling.js";
import { html, useState } from "../lib/ui.js";
import { Join } from "./join.js";
import { Loaded, SLOW_INTERVAL, useLoad } from "./loading.js";
import { Card, Figures } from "./parts.js";
import { StandingsTable } from "./standings.js";
import { Schedule } from "./state.js";

/** @import { Desk, Standings } from "./types.js" */

const t = translator({
  summary: { en: "At a glance", zh: "比赛概况" },
  players: { en: "Players", zh: "参赛人数" },
  entry: { en: "Scores from", zh: "成绩录入" },
  open: { en: "Anyone", zh: "所有人" },
  server: { en: "Only you", zh: "仅组织者" },
  roster: { en: "Roster", zh: "仅名单" },
  attempts: { en: "Attempts each", zh: "每人次数" },
  unlimited: { en: "No limit", zh: "不限" },
  prizes: { en: "Prizes", zh: "奖项" },
  standings: { en: "Standings", zh: "当前排名" },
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
  stepJoin: { en: "Ask the players to scan the QR code", zh: "请选手扫描二维码" },
  previous: { en: "Previous", zh: "上一页" },
  next: { en: "Next", zh: "下一页" },
  range: { en: "{first}–{last} of {total}", zh: "第 {first}–{last} 位，共 {total} 人" },
  panelFailed: { en: "The performance panel could not be loaded.", zh: "性能面板加载失败。" },
});

const PAGE_SIZE = 10;

/** @param {{desk: Desk}} props */
export function Overview({ desk }) {
  const [offset, setOffset] = useState(0);
  const standings = useLoad(desk, load, [offset]);

  async function load() {
    const board = await desk.client.standings({ top: PAGE_SIZE, offset });
    // A new round or a correction can shorten the table under the page being read.
    if (offset >= board.total) setOffset(0);
    return { ...board, offset };
  }

  return html`
    <div class="columns">
      <${Summary} desk=${desk} total=${standings.data?.total} />
      <${Card} title=${t("standings")} hint=${standings.data?.total ? t("pick") : undefined}>
        ${desk.game.frozen && html`<p class="notice">${t("frozen")}</p>`}
        <${Loaded} polled=${standings}>
          ${(/** @type {Standings & {offset: number}} */ board) =>
            board.total === 0
              ? html`<${FirstSteps} />`
              : html`
                  <${StandingsTable} desk=${desk} entries=${board.entries} />
                  <${Pager} ...${board} turnTo=${setOffset} />
                `}
        <//>
      <//>
      <div class="stack">
        <${Join} desk=${desk} />
        ${desk.site.capabilities.includes("metrics") && html`<${LazyPerformance} desk=${desk} />`}
      </div>
    </div>
  `;
}

/** @param {{desk: Desk, total?: number}} props */
function Summary({ desk, total }) {
  const { game } = desk;
  const figures = [
    [t("players"), formatNumber(total)],
    [t("entry"), t(game.submit)],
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

function FirstSteps() {
  return html`
    <div class="empty first-steps stack">
      <p>${t("empty")}</p>
      <ol class="numbered">
        <li><a href="#setup">${t("stepSetup")}</a></li>
        <li>${t("stepProjector")}</li>
        <li>${t("stepJoin")}</li>
      </ol>
    </div>
  `;
}

/** @param {{offset: number, total: number, turnTo: (offset: number) => void}} props */
function Pager({ offset, total, turnTo }) {
  if (total <= PAGE_SIZE) return null;
  const last = Math.min(offset + PAGE_SIZE, total);

  /** @type {(label: string, target: number) => unknown} */
  const button = (label, target) => {
    const exists = target >= 0 && target < total;
    const turn = () => exists && turnTo(target);
    return html`<button type="button" class="button small" aria-disabled=${!exists} onClick=${turn}>
      ${label}
    </button>`;
  };

  return html`
    <div class="cluster spread">
      ${button(t("previous"), offset - PAGE_SIZE)}
      <span class="hint">${t("range", { first: offset + 1, last, total })}</span>
      ${button(t("next"), offset + PAGE_SIZE)}
    </div>
  `;
}

/** @param {{desk: Desk}} props */
function LazyPerformance({ desk }) {
  const { data, error } = usePolling(() => import("./performance.js"), SLOW_INTERVAL);
  if (data) return html`<${data.Performance} desk=${desk} />`;
  return error && html`<p class="notice bad" role="alert">${t("panelFailed")}</p>`;
}
