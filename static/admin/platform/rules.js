// The rules that rank a game, in plain words, for registering it and for editing it.
import { translator } from "../../lib/i18n.js";
import { dimensionName } from "../../lib/platform/periods.js";
import { html, useId } from "../../lib/ui.js";
import { Choices, Field } from "../form.js";
import { Card, Icon } from "../parts.js";
import { BOUND, TEXT } from "../settings.js";
import { DIMENSIONS } from "./words.js";

/** @import { Codec, Settings } from "../settings.js" */

const t = translator({
  ranking: { en: "How players are ranked", zh: "如何排名" },
  highest: { en: "The best", zh: "最好成绩" },
  highestHint: { en: "Each player’s personal best stands.", zh: "取每位玩家最好的一次。" },
  latest: { en: "The latest", zh: "最新成绩" },
  latestHint: {
    en: "Each replaces the last, as a rating does.",
    zh: "新成绩覆盖旧成绩，如等级分。",
  },
  cumulative: { en: "The total", zh: "累计总分" },
  cumulativeHint: { en: "They add up, as league points do.", zh: "每次成绩相加，如联赛积分。" },
  desc: { en: "Higher", zh: "越高越好" },
  descHint: { en: "Points, coins, distance.", zh: "如得分、金币、距离。" },
  asc: { en: "Lower", zh: "越低越好" },
  ascHint: { en: "Lap times, golf strokes, moves.", zh: "如圈速、杆数、步数。" },
  earliest: { en: "The first to get there is ahead", zh: "先达到者在前" },
  earliestHint: { en: "Places run 1, 2, 3, 4.", zh: "名次为 1、2、3、4。" },
  shared: { en: "They share the place", zh: "名次并列" },
  sharedHint: { en: "Places run 1, 2, 2, 4.", zh: "名次为 1、2、2、4。" },
  timeFirst: {
    en: "If scores come with a time spent, the shorter time settles equal scores first.",
    zh: "如果成绩带有用时，同分时先比用时，短者在前。",
  },
  boards: { en: "When the boards start afresh", zh: "榜单何时重置" },
  daily: { en: "Starts at midnight.", zh: "每天零点重新开始。" },
  weekly: { en: "Starts on Monday.", zh: "每周一重新开始。" },
  monthly: { en: "Starts on the 1st.", zh: "每月 1 日重新开始。" },
  alltime: { en: "Every game has this one.", zh: "每个游戏都有总榜。" },
  zoneHint: {
    en: "Whose midnight it is, such as Europe/London.",
    zh: "决定零点是何时，如 Asia/Shanghai。",
  },
  serverZone: { en: "The server’s", zh: "服务器的时区" },
  scores: { en: "What a score may be", zh: "分数范围" },
  whole: { en: "None: whole numbers", zh: "0（整数）" },
  places: { en: "{count}, as in {example}", zh: "{count} 位，如 {example}" },
  decimalsHint: {
    en: "A score with more is refused, never rounded.",
    zh: "位数更多的分数会被拒绝，不会四舍五入。",
  },
  unbounded: { en: "No limit", zh: "不限" },
  locked: { en: "Locked", zh: "已锁定" },
});

const OPTIONS = /** @type {const} */ ({
  score_type: ["highest", "latest", "cumulative"],
  order: ["desc", "asc"],
  ties: ["earliest", "shared"],
});

const MOST_DECIMALS = 6;

/** @type {Record<string, Codec>} */
export const RULES = {
  score_type: TEXT,
  order: TEXT,
  ties: TEXT,
  dimensions: { show: (dimensions) => dimensions.join(" "), read: (text) => text.split(" ") },
  timezone: { ...TEXT, read: (text) => text.trim() },
  decimals: { show: String, read: Number },
  min_score: BOUND,
  max_score: BOUND,
};

/** @param {{settings: Settings, locked?: string[]}} props */
export function Rules({ settings, locked = [] }) {
  const zones = useId();

  /** @param {string} name */
  function bind(name) {
    const field = settings.bind(name);
    if (!locked.includes(name)) return field;
    const lock = html`<span class="lock"><${Icon} name="lock" />${t("locked")}</span>`;
    return { ...field, label: [field.label, " ", lock], disabled: true };
  }

  /** @param {keyof typeof OPTIONS} name */
  function oneOf(name) {
    const choices = OPTIONS[name].map((value) => ({
      value,
      label: t(value),
      hint: t(`${value}Hint`),
    }));
    return html`<${Choices} ...${bind(name)} choices=${choices} />`;
  }

  const boards = DIMENSIONS.map((value) => ({
    value,
    label: dimensionName(value),
    hint: t(value),
    fixed: value === "alltime",
  }));

  return html`
    <div class="columns even rules">
      <${Card} title=${t("ranking")}>
        ${oneOf("score_type")} ${oneOf("order")} ${oneOf("ties")}
        <p class="hint">${t("timeFirst")}</p>
      <//>
      <div class="stack">
        <${Card} title=${t("boards")}>
          <div class="two-up">
            <${Choices} ...${bind("dimensions")} several choices=${boards} />
          </div>
          <${Field}
            ...${bind("timezone")}
            list=${zones}
            placeholder=${t("serverZone")}
            hint=${t("zoneHint")}
          />
          <datalist id=${zones}>
            ${Intl.supportedValuesOf("timeZone").map((zone) => html`<option value=${zone} />`)}
          </datalist>
        <//>
        <${Card} title=${t("scores")}>
          <${Field} ...${bind("decimals")} as="select" hint=${t("decimalsHint")}>
            ${Array.from({ length: MOST_DECIMALS + 1 }, (_, count) => decimalsOption(count))}
          <//>
          <div class="pair">
            <${Field} ...${bind("min_score")} placeholder=${t("unbounded")} />
            <${Field} ...${bind("max_score")} placeholder=${t("unbounded")} />
          </div>
        <//>
      </div>
    </div>
  `;
}

/** @param {number} count */
function decimalsOption(count) {
  const label = count ? t("places", { count, example: Math.PI.toFixed(count) }) : t("whole");
  return html`<option value=${count}>${label}</option>`;
}
