// What screening found, in a sentence and in charts.
import { formatNumber, formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Bars } from "../bars.js";
import { formatShare } from "../units.js";

/** @import { ScoreRules } from "../../lib/format.js" */
/** @import { Case } from "./client.js" */

/** Each finding is known by a figure that only it has, as the reason changes with the verdict. */
const FINDINGS = {
  min_score: {
    en: "The lowest plausible score is {min_score}.",
    zh: "低于合理分数的下限 {min_score}。",
  },
  max_score: {
    en: "The highest plausible score is {max_score}.",
    zh: "高于合理分数的上限 {max_score}。",
  },
  seconds: {
    en: "A time of {seconds} s is outside this game’s plausible range.",
    zh: "用时 {seconds} 秒，不在本游戏的合理范围内。",
  },
  max_per_minute: {
    en: "The player went over the limit of {max_per_minute} a minute.",
    zh: "该玩家超过了每分钟 {max_per_minute} 次的提交上限。",
  },
  deviations: {
    en: "This is {deviations} standard deviations better than the player’s mean of {mean}. The limit is {sigmas}.",
    zh: "比该玩家的平均分 {mean} 好出 {deviations} 个标准差，上限是 {sigmas}。",
  },
  median_seconds: {
    en: "The median answer took {median_seconds} s. Under {min_answer_seconds} s is too quick to have read the question.",
    zh: "每题用时的中位数是 {median_seconds} 秒，而少于 {min_answer_seconds} 秒来不及读题。",
  },
  spread: {
    en: "The answer times vary by only {spread}. A person’s vary by at least {min_spread}.",
    zh: "各题用时只相差 {spread}，真人作答至少相差 {min_spread}。",
  },
};

const finding = translator(FINDINGS);

const t = translator({
  told: { en: "The player is told: “{reason}”", zh: "玩家看到的原因：“{reason}”" },
  history: { en: "Earlier scores, then this one", zh: "以往成绩与本次成绩" },
  mean: { en: "Mean {mean}", zh: "平均 {mean}" },
  answers: { en: "Seconds for each answer", zh: "每题用时（秒）" },
  instant: { en: "Instant below {seconds} s", zh: "低于 {seconds} 秒算秒答" },
  correct: { en: "{correct} of {count} correct", zh: "{count} 题答对 {correct} 题" },
  wrong: { en: "; the grey are wrong", zh: "，灰色为答错" },
});

/** The figures of a finding that are scores. */
const SCORES = ["min_score", "max_score", "mean"];

/** @type {(rules: ScoreRules, score: number) => string} */
const roughScore = (rules, score) =>
  rules.score_format === "time" ? formatScore(rules, score) : formatNumber(score, 2);

/** @type {(rules: ScoreRules, name: string, value: number) => string} */
function formatFigure(rules, name, value) {
  if (name.endsWith("spread")) return formatShare(value);
  return SCORES.includes(name) ? roughScore(rules, value) : formatNumber(value, 2);
}

/** @type {(rules: ScoreRules, evidence: Record<string, number>) => string | undefined} */
function describe(rules, evidence) {
  const kinds = /** @type {(keyof typeof FINDINGS)[]} */ (Object.keys(FINDINGS));
  const kind = kinds.find((figure) => figure in evidence);
  const figures = Object.entries(evidence).map(([name, value]) => [
    name,
    formatFigure(rules, name, value),
  ]);
  return kind && finding(kind, Object.fromEntries(figures));
}

/** @param {{score: Case, rules: ScoreRules}} props */
export function Evidence({ score, rules }) {
  const { evidence = {}, reason, history = [], summary } = score;
  const found = describe(rules, evidence);
  return html`
    <div>
      ${found && html`<p class="finding">${found}</p>`}
      ${reason && html`<p class="hint">${t("told", { reason })}</p>`}
    </div>
    <div class="evidence">
      ${history.length > 0 && historyChart(rules, history.map(Number), Number(score.score))}
      ${summary?.answers.length ? answersChart(summary.answers, evidence.min_answer_seconds) : null}
    </div>
  `;
}

/** @type {(rules: ScoreRules, history: number[], score: number) => unknown} */
function historyChart(rules, history, score) {
  const mean = history.reduce((sum, value) => sum + value) / history.length;
  return html`<${Bars}
    title=${t("history")}
    format=${(/** @type {number} */ value) => roughScore(rules, value)}
    bars=${[...history.map((value) => ({ value })), { value: score, tone: "warn" }]}
    rule=${{ value: mean, label: t("mean", { mean: roughScore(rules, mean) }) }}
  />`;
}

/** @type {(answers: {seconds: number, correct: boolean}[], seconds?: number) => unknown} */
function answersChart(answers, seconds) {
  const count = answers.length;
  const correct = answers.filter((answer) => answer.correct).length;
  return html`<${Bars}
    title=${t("answers")}
    bars=${answers.map((answer) => ({ value: answer.seconds, tone: !answer.correct && "muted" }))}
    rule=${seconds && { value: seconds, label: t("instant", { seconds }) }}
    note=${t("correct", { correct, count }) + (correct < count ? t("wrong") : "")}
  />`;
}
