// The boxes for an attempt's score and the time that it took.
import { parseScore, parseTime } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { requiresTime, scoreInput, scoresAreTimes, takesTime } from "../lib/rules.js";
import { html } from "../lib/ui.js";
import { Field } from "./form.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Bound } from "./form.js" */

const t = translator({
  score: { en: "Score", zh: "分数" },
  result: { en: "Time", zh: "成绩" },
  minutes: { en: "Time (minutes)", zh: "用时（分）" },
  time_spent: { en: "Time (seconds)", zh: "用时（秒）" },
  optional: { en: "Optional", zh: "可不填" },
  needScore: { en: "Enter the score as a number.", zh: "请用数字填写分数。" },
  needResult: { en: "Enter a time such as 1:23.456.", zh: "请填写时间，如 1:23.456。" },
  needTime: {
    en: "Enter a time such as 95 s, or 1 min 35 s.",
    zh: "请填写用时，如 95 秒或 1 分 35 秒。",
  },
});

export const FIGURES = /** @type {const} */ (["score", "minutes", "time_spent"]);

/** @typedef {(typeof FIGURES)[number]} Figure */

/** @param {Game} game */
export const scoreWanted = (game) => t(scoresAreTimes(game) ? "needResult" : "needScore");

/**
 * @param {Game} game
 * @param {(name: Figure) => string} text
 * @returns {{score: string, time_spent?: number} | {field: Figure, explain: () => string}}
 */
export function readFigures(game, text) {
  const score = parseScore(game, text("score"));
  if (score === null) return { field: "score", explain: () => scoreWanted(game) };
  const [minutes, seconds] = [text("minutes").trim(), text("time_spent").trim()];
  // Whether a time is required is for the game to say.
  if (!takesTime(game) || !(minutes || seconds)) return { score };
  const time_spent = parseTime(minutes, seconds);
  if (time_spent === null) return { field: "time_spent", explain: () => t("needTime") };
  return { score, time_spent };
}

/** @param {{game: Game, bind: (name: Figure) => Partial<Bound>}} props */
export function FigureFields({ game, bind }) {
  const label = t(scoresAreTimes(game) ? "result" : "score");
  // Two boxes, since a phone's keypad has no colon.
  const timeFields = html`
    <div class="pair narrow">
      <${Field}
        ...${bind("minutes")}
        label=${t("minutes")}
        inputmode="numeric"
        placeholder=${t("optional")}
      />
      <${Field}
        ...${bind("time_spent")}
        label=${t("time_spent")}
        inputmode="decimal"
        placeholder=${requiresTime(game) ? undefined : t("optional")}
      />
    </div>
  `;
  return html`
    <${Field} ...${bind("score")} ...${scoreInput(game)} label=${label} />
    ${takesTime(game) && timeFields}
  `;
}
