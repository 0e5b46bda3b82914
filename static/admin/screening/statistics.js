// How screening is going, and the messages that it could not process.
import { formatMoment, formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Action } from "../actions.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Card, Figures } from "../parts.js";
import { SheetTable } from "../sheet.js";
import { formatMilliseconds, formatShare } from "../units.js";
import { screening } from "./client.js";
import { stageName } from "./words.js";

/** @import { Desk } from "../types.js" */
/** @import { Stage, Statistics as Measured } from "./client.js" */

const t = translator({
  title: { en: "Screening", zh: "检查统计" },
  hint: {
    en: "The totals cover every game and instance. The stages and times are this instance’s, since it started.",
    zh: "总数涵盖所有游戏和实例；各道检查的数据和耗时来自本实例启动以来。",
  },
  gameHint: {
    en: "The totals cover this game. The stages and times are this instance’s, since it started.",
    zh: "总数只涵盖本游戏；各道检查的数据和耗时来自本实例启动以来。",
  },
  screened: { en: "Screened", zh: "已检查" },
  passRate: { en: "Passed", zh: "通过率" },
  held: { en: "Held", zh: "可疑" },
  rejected: { en: "Rejected", zh: "未通过" },
  appeals: { en: "Appeals", zh: "申诉" },
  overturned: { en: "Overturned", zh: "人工放行" },
  pending: { en: "Pending", zh: "待检查" },
  verdict: { en: "Time to a verdict", zh: "出结论耗时" },
  lag: { en: "Consumer lag {count}", zh: "消费延迟 {count} 条" },
  down: {
    en: "Kafka cannot be reached. Scores are kept, and stay pending until it is back.",
    zh: "连不上 Kafka。成绩照常保存，恢复之前保持待检查状态。",
  },
  passed: { en: "{share} of {checked} passed", zh: "检查 {checked} 条，通过 {share}" },
  unused: { en: "None checked yet", zh: "尚未检查" },
  stopped: { en: "{held} held · {rejected} rejected", zh: "可疑 {held} · 未通过 {rejected}" },
  setAside: { en: "Set aside", zh: "已搁置的消息" },
  setAsideHint: {
    en: "These messages from Kafka could not be processed. They hold nothing up.",
    zh: "这些 Kafka 消息无法处理，已被跳过，不会阻塞其他成绩。",
  },
  when: { en: "When", zh: "时间" },
  place: { en: "Partition/offset", zh: "分区/偏移量" },
  problem: { en: "Problem", zh: "问题" },
  message: { en: "Message", zh: "消息" },
  clear: { en: "Clear the list", zh: "清空列表" },
  clearText: {
    en: "Ladder keeps no other record of these.",
    zh: "清空后 Ladder 不再保留这些消息。",
  },
  cleared: { en: "The list is cleared.", zh: "列表已清空。" },
});

const TOTALS = /** @type {const} */ (["held", "rejected", "appeals", "overturned", "pending"]);

/** @param {{desk: Desk}} props */
export function Statistics({ desk }) {
  const measured = useLoad(desk, screening(desk).statistics, [], OF_SERVER);
  const count = measured.data?.consumer_lag;
  const lag = count != null && html`<span class="badge">${t("lag", { count })}</span>`;

  /** @param {Measured} figures */
  const draw = (figures) => html`
    ${
      figures.consumer_lag === null &&
      html`<p class="notice bad">
        ${t("down")} <code class="hint">${figures.queue_problem}</code>
      </p>`
    }
    <${Figures}
      figures=${[
        [t("screened"), formatNumber(figures.screened)],
        [t("passRate"), figures.screened ? formatShare(figures.pass_rate) : formatNumber(null)],
        ...TOTALS.map((name) => [t(name), formatNumber(figures[name])]),
        [t("verdict"), formatMilliseconds(figures.verdict_latency_ms)],
      ]}
    />
    <ol class="stages">
      ${figures.stages.map(stageOf)}
    </ol>
  `;

  return html`
    <${Card} title=${t("title")} hint=${t(desk.me.games ? "gameHint" : "hint")} aside=${lag}>
      <${Loaded} reading=${measured}>${draw}<//>
    <//>
  `;
}

/** @param {Stage} stage */
function stageOf({ name, checked, held, rejected, pass_rate, latency_ms }) {
  return html`
    <li>
      <div class="cluster spread">
        <b>${stageName(name)}</b><span class="hint">${formatMilliseconds(latency_ms)}</span>
      </div>
      <div class="meter" style=${{ "--share": pass_rate }} />
      <p>${checked ? t("passed", { share: formatShare(pass_rate), checked }) : t("unused")}</p>
      <p class="hint">${t("stopped", { held, rejected })}</p>
    </li>
  `;
}

/** @param {{desk: Desk}} props */
export function SetAside({ desk }) {
  const { setAside, clearSetAside } = screening(desk);
  const messages = useLoad(desk, setAside, [], OF_SERVER).data?.messages;
  if (!messages?.length) return null;

  const question = { title: t("clear"), text: t("clearText"), answer: t("clear") };
  const clear = html`
    <${Action}
      desk=${desk}
      look="small"
      run=${clearSetAside}
      confirm=${question}
      done=${t("cleared")}
    >
      ${t("clear")}
    <//>
  `;
  const rows = messages.map(({ at, partition, offset, problem, value }) => [
    formatMoment(at),
    `${partition}/${offset}`,
    problem,
    html`<code>${value}</code>`,
  ]);
  return html`
    <${Card} title=${t("setAside")} hint=${t("setAsideHint")} aside=${clear}>
      <${SheetTable}
        label=${t("setAside")}
        headings=${[t("when"), t("place"), t("problem"), t("message")]}
        rows=${rows}
      />
    <//>
  `;
}
