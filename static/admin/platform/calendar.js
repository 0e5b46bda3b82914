// The rules that a server with many games adds to the form: which periods have a board, and when they start.
import { momentAt, wallTime } from "../../lib/days.js";
import { translator } from "../../lib/i18n.js";
import { dimensionName, DIMENSIONS } from "../../lib/periods.js";
import { html } from "../../lib/ui.js";
import { Choices, Field } from "../form.js";
import { bindRule } from "../rules.js";
import { COUNT, TEXT } from "../settings.js";
import { LAST_MOMENT } from "../times.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { Bound } from "../form.js" */
/** @import { Codec, Settings } from "../settings.js" */

const t = translator({
  daily: { en: "Starts again each day.", zh: "每天重新开始。" },
  weekly: { en: "Starts again each week.", zh: "每周重新开始。" },
  monthly: { en: "Starts again on the 1st.", zh: "每月 1 日重新开始。" },
  season: { en: "Lasts as long as you choose.", zh: "时长由你决定。" },
  alltime: { en: "Every game has this one.", zh: "每个游戏都有总榜。" },

  start: { en: "The first season starts", zh: "第一个赛季的开始时间" },
  startHint: {
    en: "By the clock in the game’s time zone. Each season starts as the one before it ends.",
    zh: "按游戏所在时区的时间填写。一个赛季结束，下一个随即开始。",
  },
  count: { en: "A season lasts", zh: "每个赛季的时长" },
  unit: { en: "Unit", zh: "单位" },
  wanted: {
    en: "Seasons need a time zone, a first start, and a length that is a whole number from 1.",
    zh: "赛季需要时区、开始时间和时长，时长须为不小于 1 的整数。",
  },
});

const WEEKDAYS = {
  monday: { en: "Monday", zh: "周一" },
  tuesday: { en: "Tuesday", zh: "周二" },
  wednesday: { en: "Wednesday", zh: "周三" },
  thursday: { en: "Thursday", zh: "周四" },
  friday: { en: "Friday", zh: "周五" },
  saturday: { en: "Saturday", zh: "周六" },
  sunday: { en: "Sunday", zh: "周日" },
};

const UNITS = {
  m: { en: "minutes", zh: "分钟" },
  h: { en: "hours", zh: "小时" },
  d: { en: "days", zh: "天" },
  w: { en: "weeks", zh: "周" },
  mo: { en: "months", zh: "个月" },
};

/** @typedef {{start: string, count: string, unit: string}} Typed */

const NEW_SEASONS = JSON.stringify({ start: "", count: "6", unit: "w" });

/** @type {Codec} the text is the JSON of a `Typed`, or empty for no seasons */
const SEASONS = {
  show(/** @type {Game["season"]} */ season, rules) {
    if (!season) return "";
    const wall = wallTime(Date.parse(season.starts_at), rules?.timezone ?? "");
    const start = new Date(wall).toISOString().slice(0, 16);
    const [count, unit] = season.every.split(/(?<=\d)(?=\D)/);
    return JSON.stringify({ start, count, unit });
  },
  read(text, rules) {
    if (!text) return null;
    const typed = /** @type {Typed} */ (JSON.parse(text));
    const count = COUNT.read(typed.count);
    const moment = rules?.timezone && momentAt(Date.parse(`${typed.start}Z`), rules.timezone);
    if (!count || !Number.isFinite(moment)) return undefined;
    return { starts_at: new Date(Number(moment)).toISOString(), every: `${count}${typed.unit}` };
  },
  wanted: () => t("wanted"),
};

/** @type {Record<string, Codec>} */
export const CALENDAR = {
  dimensions: { show: (words) => words.join(" "), read: (text) => text.split(" ") },
  week_starts_on: TEXT,
  season: SEASONS,
};

/** @param {{settings: Settings}} props */
export function Calendar({ settings }) {
  const dimensions = bindRule(settings, "dimensions");
  const season = bindRule(settings, "season");
  const choices = DIMENSIONS.map((value) => ({
    value,
    label: dimensionName(value),
    hint: t(value),
    fixed: value === "alltime",
  }));

  /**
   * A game has seasons exactly if it keeps their board.
   * @param {string} chosen
   */
  function choose(chosen) {
    dimensions.onValue(chosen);
    season.onValue(chosen.includes("season") ? season.value || NEW_SEASONS : "");
  }

  return html`
    <${Field} ...${bindRule(settings, "week_starts_on")} as="select">${optionsOf(WEEKDAYS)}<//>
    <div class="two-up">
      <${Choices} ...${dimensions} onValue=${choose} several choices=${choices} />
    </div>
    ${season.value && html`<${Seasons} ...${season} />`}
  `;
}

/** @param {Record<string, {en: string, zh: string}>} names by value */
function optionsOf(names) {
  const nameOf = translator(names);
  return Object.keys(names).map((value) => html`<option value=${value}>${nameOf(value)}</option>`);
}

/** @param {Bound & {disabled?: boolean}} props */
function Seasons({ name, value, onValue, mark, mistake, disabled }) {
  /** @type {Typed} */
  const typed = JSON.parse(value);
  const isAboutCount = !COUNT.read(typed.count) || (mistake && mistake.field?.endsWith("every"));

  /** @param {keyof Typed} part */
  const bind = (part) => ({
    name,
    disabled,
    label: t(part),
    value: typed[part],
    onValue: (/** @type {string} */ text) => onValue(JSON.stringify({ ...typed, [part]: text })),
  });

  return html`
    <${Field}
      ...${bind("start")}
      type="datetime-local"
      max=${LAST_MOMENT}
      mark=${mark}
      hint=${t("startHint")}
      mistake=${!isAboutCount && mistake}
    />
    <div class="pair narrow">
      <${Field}
        ...${bind("count")}
        inputmode="numeric"
        mark=${mark}
        mistake=${isAboutCount && mistake}
      />
      <${Field} ...${bind("unit")} as="select">${optionsOf(UNITS)}<//>
    </div>
  `;
}
