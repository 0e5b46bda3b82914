// The common kinds of contest. Each fills in the form below it, and nothing is stored until that is saved.
import { timesFor } from "../lib/days.js";
import { translator } from "../lib/i18n.js";
import { identifiesByName } from "../lib/rules.js";
import { html, useState } from "../lib/ui.js";
import { wasNeverChanged } from "./changes.js";
import { FormDialog, Objection } from "./dialog.js";
import { Field } from "./form.js";
import { isQuiz } from "./game.js";
import { Card } from "./parts.js";
import { LeastMembersField } from "./rule-groups.js";
import { PARTS, readRounds, RoundsField, roundsWanted } from "./rule-parts.js";
import { clockOf } from "./rules.js";
import { COUNT } from "./settings.js";

/** @import { Settings } from "./settings.js" */
/** @import { Desk, FullGame } from "./types.js" */

const t = translator({
  title: { en: "What kind of contest?", zh: "这是哪种比赛？" },
  hint: {
    en: "Each fills in the settings below, which you can then adjust.",
    zh: "选择后会自动填好下面的设置，你还可以再调整。",
  },
  best: { en: "Best attempt", zh: "取最好成绩" },
  bestHint: {
    en: "A quiz or a game. Each player’s best counts.",
    zh: "答题或游戏，每人取最好的一次。",
  },
  rounds: { en: "Rounds that add up", zh: "多环节累加" },
  roundsHint: {
    en: "A quiz night. You type in each round’s marks.",
    zh: "如知识竞赛，由你录入每个环节的得分。",
  },
  daily: { en: "Daily challenge", zh: "每日挑战" },
  dailyHint: {
    en: "A month of steps. Each person enters each day’s.",
    zh: "如健步走，每人每天录入当天的数据。",
  },
  race: { en: "Race", zh: "竞速" },
  raceHint: {
    en: "Times such as 1:23.456. The fastest wins.",
    zh: "成绩如 1:23.456，最快者获胜。",
  },
  use: { en: "Fill in the settings", zh: "填入设置" },
  first: { en: "First day", zh: "第一天" },
  last: { en: "Last day", zh: "最后一天" },
  lastHint: {
    en: "It can be entered for 12 hours after it ends.",
    zh: "这一天结束后的 12 小时内仍可补录。",
  },
  daysWanted: {
    en: "Give the first day, and a last day that is not before it.",
    zh: "请填写第一天和最后一天，且最后一天不能早于第一天。",
  },
});

const NAMES = /** @type {const} */ (["best", "rounds", "daily", "race"]);

/** @typedef {(typeof NAMES)[number]} Name */

/**
 * Every preset sets all of these, so that none leaves a trace in the next.
 * @param {boolean} byName
 */
const common = (byName) => ({
  score_type: "highest",
  parts: [],
  order: "desc",
  ties: "earliest",
  score_format: "number",
  decimals: 0,
  min_score: 0,
  max_score: null,
  timing: "none",
  group_score: { by: "average" },
  submit: byName ? "open" : "server",
});

/** @type {Record<Name, (byName: boolean) => object>} */
const PRESETS = {
  best: (byName) =>
    byName ? { max_score: 100, timing: "required" } : { min_score: null, timing: "optional" },
  rounds: () => ({
    score_type: "cumulative",
    ties: "shared",
    decimals: 1,
    submit: "server",
    max_attempts: 0,
  }),
  daily: () => ({
    score_type: "cumulative",
    parts: "days",
    ties: "shared",
    submit: "roster",
    max_attempts: 0,
  }),
  // A time of zero could never be beaten.
  race: () => ({ order: "asc", score_format: "time", decimals: 3, min_score: 0.001 }),
};

/**
 * The preset that the form is closest to, if any.
 * @param {Settings} settings
 * @returns {Name | undefined}
 */
function presetOf({ bind }) {
  const parts = PARTS.read(bind("parts").value);
  if (parts === "days") return "daily";
  if (!Array.isArray(parts) || parts.length > 0) return "rounds";
  if (bind("score_type").value !== "highest") return undefined;
  return bind("score_format").value === "time" ? "race" : "best";
}

/** @param {{desk: Desk, settings: Settings, game?: FullGame}} props a new game has no `game` */
export function Presets({ desk, settings, game }) {
  const [asking, setAsking] = useState(/** @type {Name | null} */ (null));
  const byName = Boolean(game && identifiesByName(game));
  const chosen = presetOf(settings);

  /** @type {(name: Name, answers?: object) => void} */
  function fill(name, answers) {
    // A daily challenge's times are its days. Any other times were chosen by hand, and stay.
    const times = chosen === "daily" && { opens_at: null, closes_at: null };
    settings.fill({ ...common(byName), ...times, ...PRESETS[name](byName), ...answers });
  }

  /**
   * Tables have no departments and a roster brings its own, so the quiz's samples go. A list that
   * somebody has typed stays.
   * @type {(name: Name, answers: object) => Promise<void>}
   */
  async function fillWithAnswers(name, answers) {
    const mayHaveSamples = game && isQuiz(game) && !settings.isTyped("departments");
    const hasSamples = mayHaveSamples && (await wasNeverChanged(desk, "departments"));
    fill(name, { ...answers, ...(hasSamples && { departments: [] }) });
  }

  /** @param {Name} name */
  const button = (name) => html`
    <button
      type="button"
      class="choice"
      aria-pressed=${name === chosen}
      onClick=${() => (name in QUESTIONS ? setAsking(name) : fill(name))}
    >
      <strong>${t(name)}</strong> <span class="hint">${t(`${name}Hint`)}</span>
    </button>
  `;

  return html`
    <${Card} title=${t("title")} hint=${t("hint")}>
      <div class="presets">${NAMES.map(button)}</div>
      ${
        asking &&
        html`<${QUESTIONS[asking]}
          ...${{ desk, settings }}
          onAnswers=${(/** @type {object} */ answers) => fillWithAnswers(asking, answers)}
          onClose=${() => setAsking(null)}
        />`
      }
    <//>
  `;
}

/** @type {Record<string, Function>} */
const QUESTIONS = { rounds: AskRounds, daily: AskDays };

/**
 * @typedef {object} QuestionProps
 * @property {Desk} desk
 * @property {Settings} settings
 * @property {(answers: object) => Promise<void>} onAnswers
 * @property {() => void} onClose
 */

/** @param {QuestionProps} props */
function AskRounds({ desk, onAnswers, onClose }) {
  const [text, setText] = useState("");

  async function run() {
    const parts = readRounds(text);
    if (!parts) throw new Objection(roundsWanted());
    await onAnswers({ parts });
  }

  return html`
    <${FormDialog} ...${{ desk, run, onClose }} title=${t("rounds")} answer=${t("use")}>
      <${RoundsField} value=${text} onValue=${setText} />
    <//>
  `;
}

/** @param {QuestionProps} props */
function AskDays({ desk, settings, onAnswers, onClose }) {
  const [first, setFirst] = useState("");
  const [last, setLast] = useState("");
  const [least, setLeast] = useState("5");

  async function run() {
    const min_members = COUNT.read(least);
    if (!(Date.parse(first) <= Date.parse(last))) throw new Objection(t("daysWanted"));
    if (min_members === undefined) throw new Objection(COUNT.wanted?.());
    await onAnswers({
      ...timesFor(first, last, clockOf(settings)),
      group_score: { by: "average", min_members },
    });
  }

  const date = { type: "date", max: "9999-12-30" };
  return html`
    <${FormDialog} ...${{ desk, run, onClose }} title=${t("daily")} answer=${t("use")}>
      <div class="pair">
        <${Field} ...${date} label=${t("first")} value=${first} onValue=${setFirst} />
        <${Field}
          ...${date}
          label=${t("last")}
          hint=${t("lastHint")}
          value=${last}
          onValue=${setLast}
        />
      </div>
      <${LeastMembersField} value=${least} onValue=${setLeast} />
    <//>
  `;
}
