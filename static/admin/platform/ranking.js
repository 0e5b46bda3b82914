// Editing a game's rules. Those that would reorder its scores are shown locked.
import { parseNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Form } from "../form.js";
import { isQuiz } from "../game.js";
import { lazy } from "../loading.js";
import { SaveBar, useSettings } from "../settings.js";
import { RULES, Rules } from "./rules.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { Desk } from "../types.js" */

const t = translator({
  free: {
    en: "Get these right before the first score: the rules that decide its place lock then.",
    zh: "请在第一条成绩提交前确定规则，之后影响名次的规则会被锁定。",
  },
  scored: {
    en: "This game has scores, so the rules that would reorder them are locked. For other rules, register a new game and import the scores.",
    zh: "本游戏已有成绩，会改变现有名次的规则已锁定。如需其他规则，请注册新游戏并导入成绩。",
  },
  tiersWanted: {
    en: "Give each tier a name, and a number as its lowest score.",
    zh: "请为每个段位填写名称和最低分（数字）。",
  },
  quiz: {
    en: "The quiz always keeps each player’s best whole score from 0 to 100. Its boards and time zone lock with the first score.",
    zh: "内置竞赛固定取每人最好的一次，分数为 0 到 100 的整数。榜单周期和时区在有成绩后锁定。",
  },
});

const LOCKED_BY_SCORES = ["score_type", "order", "decimals", "dimensions", "timezone"];
const LOCKED_IN_QUIZ = ["score_type", "order", "decimals", "min_score", "max_score"];

const Tiers = lazy(async () => (await import("../scale/tiers.js")).Tiers);

/** @type {import("../settings.js").Codec} the text is the JSON of the rows as they are typed */
const TIERS = {
  show: (/** @type {Game["tiers"]} */ tiers) =>
    JSON.stringify((tiers ?? []).map(({ name, min_score }) => [name, String(min_score)])),
  read(text) {
    const tiers = /** @type {string[][]} */ (JSON.parse(text))
      .filter((row) => row.join("").trim())
      .map(([name, score]) => ({ name: name.trim(), min_score: parseNumber(score) }));
    return tiers.every(({ name, min_score }) => name && min_score !== null) ? tiers : undefined;
  },
  wanted: () => t("tiersWanted"),
};

/** @param {{desk: Desk}} props */
export function Ranking({ desk }) {
  const settings = useSettings(desk, { ...RULES, tiers: TIERS }, withOpenBounds(desk.game));
  const [quiz, scored] = [isQuiz(desk.game), desk.game.has_scores];
  const locked = [...(scored ? LOCKED_BY_SCORES : []), ...(quiz ? LOCKED_IN_QUIZ : [])];
  const state = scored ? "scored" : "free";
  return html`
    <${Form} onSubmit=${settings.save}>
      <p class="notice">${t(quiz ? "quiz" : state)}</p>
      <${Rules} settings=${settings} locked=${locked} />
      ${desk.site.capabilities.includes("tiers") && html`<${Tiers} ...${settings.bind("tiers")} />`}
      <${SaveBar} ...${settings} />
    <//>
  `;
}

/**
 * The server gives a missing bound as the furthest score that it can hold.
 * @param {Game} game
 */
function withOpenBounds(game) {
  const furthest = Number(`${Number.MAX_SAFE_INTEGER}e-${game.decimals}`);
  return {
    ...game,
    min_score: game.min_score === -furthest ? null : game.min_score,
    max_score: game.max_score === furthest ? null : game.max_score,
  };
}
