// The parts of a server that is one process with files beside it.
import { formatBytes } from "../admin/units.js";
import { formatMoment, formatNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Part } from "./part.js";

/** @import { Readings, StoredFile } from "./readings.js" */

const t = translator({
  pages: { en: "Pages", zh: "页面" },
  pagesFor: {
    en: "A phone sends each score with an ID of its own, so a retry never counts twice.",
    zh: "手机提交的每条成绩都带有唯一编号，重试也不会重复计分。",
  },
  rate: { en: "Scores a second", zh: "每秒成绩数" },
  sinceStart: { en: "Since start", zh: "启动以来" },
  intake: { en: "Intake", zh: "接收" },
  intakeFor: {
    en: "Checks each score, and writes all that arrive together as one batch. It replies once they are on disk.",
    zh: "校验每条成绩，把同时到达的合成一批写入，落盘之后才答复。",
  },
  withoutIntake: {
    en: "No score is taken. Every score that was acknowledged is safe on disk.",
    zh: "暂时无法提交成绩。已确认收到的成绩都在磁盘上，不会丢失。",
  },
  batches: { en: "Batches", zh: "批次数" },
  queued: { en: "Queued", zh: "排队中" },
  journal: { en: "Journal", zh: "本地日志" },
  journalFor: {
    en: "A file that each batch reaches before its reply, so a crash loses nothing.",
    zh: "每批成绩先写入这个文件再答复，所以崩溃也不会丢数据。",
  },
  size: { en: "Size", zh: "大小" },
  backlog: { en: "Backlog", zh: "积压" },
  written: { en: "Last written", zh: "最近写入" },
  files: { en: "Files", zh: "数据文件" },
  filesFor: {
    en: "A readable copy, rewritten at checkpoints, not for each score.",
    zh: "可直接阅读的副本，定期重写，而不是每条成绩写一次。",
  },
  noFiles: { en: "No checkpoint yet.", zh: "还没有写入过。" },
  memory: { en: "Memory", zh: "内存" },
  memoryFor: {
    en: "Sorted trees behind one lock give any player’s rank at once. They go when the process ends, and are rebuilt from the log when it starts.",
    zh: "一把锁保护下的有序树，可立即给出任何选手的名次。进程结束就消失，启动时从日志重建。",
  },
  scores: { en: "Scores behind the ranks", zh: "排名依据的成绩数" },
  games: { en: "Games", zh: "比赛数" },
  polling: { en: "Polling", zh: "轮询" },
  pollingFor: {
    en: "Every page asks again every few seconds, whether or not anything has changed. The larger the audience, the more that costs.",
    zh: "无论有没有变化，每个页面都隔几秒问一次。观众越多，开销越大。",
  },
});

export const firstPlan = () => ({
  entry: [Pages, Intake],
  log: [Journal, Files],
  ranks: Memory,
  delivery: [Polling],
});

/** @param {StoredFile} file */
const isJournal = ({ name }) => name.startsWith("journal");

/** @param {Readings} props */
function Pages({ stores, rate }) {
  const figures = [
    [t("rate"), formatNumber(rate, 1)],
    [t("sinceStart"), formatNumber(stores.submissions)],
  ];
  return html`<${Part}
    title=${t("pages")}
    purpose=${t("pagesFor")}
    figures=${figures}
    wire="right"
  />`;
}

/** @param {Readings} props */
function Intake({ stores, performance, lost }) {
  const figures = [[t("batches"), formatNumber(stores.appends)]];
  if (performance) {
    // The server's queue counts the journal's backlog too.
    const queued = performance.write_queue_length - (stores.postgres?.backlog ?? 0);
    figures.push([t("queued"), formatNumber(Math.max(0, queued))]);
  }
  return html`<${Part}
    title=${t("intake")}
    purpose=${t("intakeFor")}
    up=${!lost}
    without=${t("withoutIntake")}
    figures=${figures}
    wire="right"
  />`;
}

/** @param {Readings} props */
export function Journal({ stores: { files, postgres, log } }) {
  const file = files.find(isJournal);
  const figures = [
    [t("size"), formatBytes(file?.bytes ?? 0)],
    postgres
      ? [t("backlog"), formatNumber(postgres.backlog)]
      : [t("written"), file && formatMoment(file.modified_at)],
  ];
  return html`<${Part}
    title=${t("journal")}
    purpose=${t("journalFor")}
    up=${Boolean(file && (log || postgres))}
    figures=${figures}
    wire="right"
  />`;
}

/** @param {Readings} props */
function Files({ stores }) {
  const files = stores.files.filter((file) => !isJournal(file));
  return html`
    <${Part} title=${t("files")} purpose=${t("filesFor")}>
      <ul class="files">
        ${files.map(({ name, bytes }) => html`<li><code>${name}</code>${formatBytes(bytes)}</li>`)}
        ${files.length === 0 && html`<li>${t("noFiles")}</li>`}
      </ul>
    <//>
  `;
}

/** @param {Readings} props */
function Memory({ stores: { log } }) {
  const figures = [
    [t("scores"), formatNumber(log?.scores)],
    [t("games"), formatNumber(log?.games)],
  ];
  return html`<${Part}
    look="ranks"
    title=${t("memory")}
    purpose=${t("memoryFor")}
    figures=${figures}
    wire="left"
  />`;
}

function Polling() {
  return html`<${Part}
    look="delivery"
    title=${t("polling")}
    purpose=${t("pollingFor")}
    wire="up"
  />`;
}
