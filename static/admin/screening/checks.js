// A game's thresholds for screening.
import { parseNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Choices, Field, Form } from "../form.js";
import { Card } from "../parts.js";
import { BOUND, configure, SaveBar, useSettings } from "../settings.js";
import { stageName } from "./words.js";

/** @import { Codec } from "../settings.js" */
/** @import { Desk } from "../types.js" */

const t = translator({
  title: { en: "Screening", zh: "反作弊检查" },
  hint: {
    en: "Imports and your own entries are never screened. Players cannot see the thresholds, other than the limit for a minute.",
    zh: "导入和由你录入的成绩不经过检查。除每分钟次数外，玩家看不到各项阈值。",
  },
  enabled: { en: "Players’ scores are", zh: "玩家提交的成绩" },
  enabledOn: { en: "Checked first", zh: "先检查" },
  enabledOnHint: { en: "Ranked once they pass three stages.", zh: "通过三道检查后才上榜。" },
  enabledOff: { en: "Trusted", zh: "不检查" },
  enabledOffHint: { en: "Ranked at once.", zh: "立即上榜。" },
  require_summary: { en: "A record of the answers is", zh: "答题记录" },
  require_summaryOn: { en: "Required", zh: "必须提供" },
  require_summaryOnHint: { en: "A score without one is rejected.", zh: "没有记录的成绩不通过。" },
  require_summaryOff: { en: "Optional", zh: "可不提供" },
  require_summaryOffHint: {
    en: "Without one, stage 3 is skipped.",
    zh: "没有记录则跳过第三道检查。",
  },
  basic: {
    en: "A score that fails here is rejected. Leave a field empty for no limit.",
    zh: "未通过的成绩直接拒绝。留空表示不限。",
  },
  history: {
    en: "A score far better than the player’s earlier ones is held for you.",
    zh: "远好于该玩家以往水平的成绩会留给你审核。",
  },
  behaviour: {
    en: "Answers that are instant, or evenly spaced, look like a script’s.",
    zh: "秒答或节奏过于均匀，都像是脚本所为。",
  },
  min_score: { en: "Lowest plausible score", zh: "合理分数下限" },
  max_score: { en: "Highest plausible score", zh: "合理分数上限" },
  min_seconds: { en: "Shortest time (seconds)", zh: "最短用时（秒）" },
  max_seconds: { en: "Longest time (seconds)", zh: "最长用时（秒）" },
  max_per_minute: { en: "Scores a minute for each player", zh: "每人每分钟提交次数" },
  sigmas: { en: "Standard deviations allowed", zh: "允许超出的标准差个数" },
  min_history: { en: "Earlier scores needed (2–20)", zh: "至少需要的历史成绩数（2–20）" },
  sigma_floor: { en: "Least deviation (share of mean)", zh: "标准差下限（占平均分的比例）" },
  min_answer_seconds: { en: "Quickest answer (seconds)", zh: "每题最短用时（秒）" },
  min_spread: { en: "Least variation (share of mean)", zh: "用时波动下限（占平均的比例）" },
  none: { en: "No limit", zh: "不限" },
  notNumber: { en: "Enter a number.", zh: "请填写数字。" },
});

/** @type {Codec} */
const SWITCH = { show: String, read: (text) => text === "true" };

/** @type {Codec} */
const LIMIT = {
  show: (limit) => (limit ? String(limit) : ""),
  read: (text) => (text.trim() ? (parseNumber(text) ?? undefined) : 0),
  wanted: () => t("notNumber"),
};

const STAGES = /** @type {const} */ ([
  ["basic", ["min_score", "max_score", "min_seconds", "max_seconds", "max_per_minute"]],
  ["history", ["sigmas", "min_history", "sigma_floor"]],
  ["behaviour", ["min_answer_seconds", "min_spread"]],
]);

/** The server's refusals name these fields with this before them. */
const PREFIX = "anticheat.";

/** @type {<T>(values: Record<string, T>, rename: (name: string) => string) => Record<string, T>} */
const renamed = (values, rename) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [rename(name), value]));

const CODECS = renamed(
  {
    ...Object.fromEntries(STAGES.flatMap(([, names]) => names.map((name) => [name, LIMIT]))),
    min_score: BOUND,
    max_score: BOUND,
    enabled: SWITCH,
    require_summary: SWITCH,
  },
  (name) => PREFIX + name,
);

/** @param {{desk: Desk}} props */
export function Checks({ desk }) {
  const { anticheat, score_format, decimals } = desk.game;
  const present = { ...renamed(anticheat, (name) => PREFIX + name), score_format, decimals };

  const settings = useSettings(desk, CODECS, present, (edits, seen) => {
    const anticheat = renamed({ ...edits }, (name) => name.replace(PREFIX, ""));
    return configure(desk)({ anticheat }, seen);
  });

  /** @param {Parameters<typeof t>[0]} name */
  const bind = (name) => ({ ...settings.bind(PREFIX + name), label: t(name) });

  /** @param {"enabled" | "require_summary"} name */
  function eitherOr(name) {
    const choices = [
      { value: "true", label: t(`${name}On`), hint: t(`${name}OnHint`) },
      { value: "false", label: t(`${name}Off`), hint: t(`${name}OffHint`) },
    ];
    return html`<${Choices} ...${bind(name)} choices=${choices} />`;
  }

  /** @param {(typeof STAGES)[number]} stage */
  const stageCard = ([stage, names]) => html`
    <${Card} title=${stageName(stage)} hint=${t(stage)}>
      <div class="pair">
        ${names.map((name) => html`<${Field} ...${bind(name)} placeholder=${name === "min_history" ? undefined : t("none")} />`)}
      </div>
    <//>
  `;

  return html`
    <${Form} onSubmit=${settings.save}>
      <div class="columns even">
        <${Card} title=${t("title")} hint=${t("hint")}>
          <div class="two-up stack">${eitherOr("enabled")} ${eitherOr("require_summary")}</div>
        <//>
        ${STAGES.map(stageCard)}
      </div>
      <${SaveBar} ...${settings} />
    <//>
  `;
}
