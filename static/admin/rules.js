// The one form for the rules that rank a game, in an organiser's words.
import { formatScore } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html, useId } from "../lib/ui.js";
import { Choices, Field } from "./form.js";
import { Card, Icon } from "./parts.js";
import { GROUP_SCORE, GroupRule } from "./rule-groups.js";
import { PARTS, PartsRule } from "./rule-parts.js";
import { BOUND, TEXT } from "./settings.js";

/** @import { Codec, Settings } from "./settings.js" */
/** @import { FullGame } from "./types.js" */

const t = translator({
  free: {
    en: "Get the rules below right before the first score. Most of them lock then, until the next round.",
    zh: "请在第一条成绩提交前确定下面的规则。之后多数规则会锁定，直到下一轮。",
  },
  scored: {
    en: "This round has scores, so the rules that would change their meaning are locked.",
    zh: "本轮已有成绩，会改变成绩含义的规则已锁定。",
  },
  unlock: { en: "To change them, start a new round.", zh: "如需修改，请开始新一轮。" },
  locked: { en: "Locked", zh: "已锁定" },

  ranking: { en: "How players are ranked", zh: "如何排名" },
  highest: { en: "The best", zh: "最好的一次" },
  highestHint: { en: "A worse attempt changes nothing.", zh: "更差的成绩不影响排名。" },
  latest: { en: "The latest", zh: "最后一次" },
  latestHint: { en: "Each attempt replaces the one before.", zh: "新成绩覆盖旧成绩。" },
  cumulative: { en: "All added up", zh: "全部相加" },
  cumulativeHint: { en: "The total counts, as in a league.", zh: "按总分排名，如联赛积分。" },
  desc: { en: "The highest", zh: "分数高者获胜" },
  descHint: { en: "Points, right answers, distance.", zh: "如得分、答对题数、距离。" },
  asc: { en: "The lowest", zh: "分数低者获胜" },
  ascHint: { en: "Mistakes, golf strokes, lap times.", zh: "如错题数、杆数、圈速。" },
  earliest: { en: "The first to get there is ahead", zh: "先达到者在前" },
  earliestHint: { en: "Places run 1, 2, 3, 4.", zh: "名次为 1、2、3、4。" },
  shared: { en: "They share the place", zh: "名次并列" },
  sharedHint: { en: "Places run 1, 2, 2, 4.", zh: "名次为 1、2、2、4。" },
  timeFirst: {
    en: "If scores come with a time, the shorter time settles equal scores first.",
    zh: "如果成绩带有用时，同分时先比用时，短者在前。",
  },

  scores: { en: "What players enter", zh: "成绩怎么填" },
  number: { en: "A number", zh: "数字" },
  time: { en: "A time, as in 1:23.456", zh: "时间，如 1:23.456" },
  precision: { en: "As in {example}", zh: "精确到 {example}" },
  whole: { en: "Whole numbers, as in 7", zh: "整数，如 7" },
  tenths: { en: "With halves or tenths, as in 7.5", zh: "可有半分或一位小数，如 7.5" },
  hundredths: { en: "With quarters or hundredths, as in 7.25", zh: "可有两位小数，如 7.25" },
  places: { en: "With {count} digits after the point", zh: "可有 {count} 位小数" },
  decimalsHint: {
    en: "A score with more digits is refused, never rounded.",
    zh: "小数位数更多的分数会被拒绝，不会四舍五入。",
  },
  unbounded: { en: "No limit", zh: "不限" },
  boundHint: { en: "For one attempt.", zh: "只限制单次成绩。" },
  required: { en: "Yes", zh: "必须填写" },
  requiredHint: { en: "A score needs a time.", zh: "分数和用时都要填。" },
  optional: { en: "If they have a time", zh: "可以填写" },
  optionalHint: { en: "A score without one loses a tie.", zh: "同分时，没填用时的排在后面。" },
  none: { en: "No", zh: "不填" },
  noneHint: { en: "A score is enough. Times do not count.", zh: "只填分数即可，用时不影响排名。" },

  calendar: { en: "Days and dates", zh: "日期" },
  zoneHint: {
    en: "Where the contest is held, such as Europe/London. Days and the dates in sheets follow its clock.",
    zh: "比赛所在地的时区，如 Asia/Shanghai。每天的起止和表格中的日期都以它为准。",
  },
  dayHint: {
    en: "With 04:00, a score at 03:00 counts for the day before. Weeks and months start at this time too.",
    zh: "如设为 04:00，凌晨 3 点的成绩算作前一天。每周和每月也从这个时刻开始。",
  },
  serverZone: { en: "The server’s", zh: "服务器的时区" },
});

const OPTIONS = /** @type {const} */ ({
  score_type: ["highest", "latest", "cumulative"],
  order: ["desc", "asc"],
  ties: ["earliest", "shared"],
  timing: ["required", "optional", "none"],
});

const NAMED_DECIMALS = /** @type {const} */ (["whole", "tenths", "hundredths"]);
const MOST_DECIMALS = 6;

/** @type {Record<string, Codec>} */
export const RULES = {
  score_type: TEXT,
  order: TEXT,
  ties: TEXT,
  parts: PARTS,
  group_score: GROUP_SCORE,
  score_format: TEXT,
  decimals: { show: String, read: Number },
  min_score: BOUND,
  max_score: BOUND,
  timing: TEXT,
  timezone: { ...TEXT, read: (text) => text.trim() },
  day_starts_at: TEXT,
};

/**
 * The game's clock as the form now has it.
 * @param {Settings} settings
 */
export function clockOf({ bind }) {
  return { timezone: bind("timezone").value.trim(), day_starts_at: bind("day_starts_at").value };
}

/**
 * A game as the form shows it. The server gives a missing bound as the furthest score that it can hold.
 * @param {FullGame} game
 */
export function withOpenBounds(game) {
  const furthest = Number(`${Number.MAX_SAFE_INTEGER}e-${game.decimals}`);
  return {
    ...game,
    min_score: game.min_score === -furthest ? null : game.min_score,
    max_score: game.max_score === furthest ? null : game.max_score,
  };
}

/**
 * Ties a rule's control to the form, and marks its label while the rule is locked.
 * @param {Settings} settings
 * @param {string} name
 */
export function bindRule(settings, name) {
  const field = settings.bind(name);
  if (!("disabled" in field)) return field;
  const lock = html`<span class="lock"><${Icon} name="lock" />${t("locked")}</span>`;
  return { ...field, mark: [" ", lock] };
}

/** @param {{game: FullGame}} props */
export function LockNotice({ game }) {
  return html`
    <p class="notice" aria-live="polite">
      ${game.rules_locked ? html`${t("scored")} <a href="#finish">${t("unlock")}</a>` : t("free")}
    </p>
  `;
}

/**
 * @param {object} props
 * @param {Settings} props.settings
 * @param {number} [props.partitions]
 * @param {unknown} [props.children] they follow the time zone and the start of a day
 */
export function Rules({ settings, partitions = 1, children }) {
  const zones = useId();
  /** @param {string} name */
  const bind = (name) => bindRule(settings, name);

  const isTime = bind("score_format").value === "time";

  /** @param {string} score_type */
  function chooseType(score_type) {
    settings.fill(score_type === "cumulative" ? { score_type } : { score_type, parts: [] });
  }

  /** @param {string} score_format */
  function chooseFormat(score_format) {
    settings.fill({ score_format, decimals: score_format === "time" ? 3 : 0 });
  }

  /**
   * @param {keyof typeof OPTIONS} name
   * @param {(value: string) => void} [onValue]
   */
  function oneOf(name, onValue = bind(name).onValue) {
    const choices = OPTIONS[name].map((value) => ({
      value,
      label: t(value),
      hint: t(`${value}Hint`),
    }));
    return html`<${Choices} ...${bind(name)} onValue=${onValue} choices=${choices} />`;
  }

  const bound = { placeholder: t("unbounded"), hint: t("boundHint") };
  return html`
    <div class="columns even rules">
      <div class="stack">
        <${Card} title=${t("ranking")}>
          ${oneOf("score_type", chooseType)}
          ${
            bind("score_type").value === "cumulative" &&
            html`<${PartsRule} ...${bind("parts")} isKindLocked=${settings.isLocked} />`
          }
          ${oneOf("order")} ${oneOf("ties")}
          <p class="hint">${t("timeFirst")}</p>
        <//>
        <${GroupRule} ...${bind("group_score")} isPartitioned=${partitions > 1} />
      </div>
      <div class="stack">
        <${Card} title=${t("scores")}>
          <${Field} ...${bind("score_format")} as="select" onValue=${chooseFormat}>
            <option value="number">${t("number")}</option>
            <option value="time">${t("time")}</option>
          <//>
          <${Field} ...${bind("decimals")} as="select" hint=${t("decimalsHint")}>
            ${Array.from({ length: MOST_DECIMALS + 1 }, (_, count) => decimalsOption(count, isTime))}
          <//>
          <div class="pair">
            <${Field} ...${bind("min_score")} ...${bound} />
            <${Field} ...${bind("max_score")} ...${bound} />
          </div>
          ${oneOf("timing")}
        <//>
        <${Card} title=${t("calendar")}>
          <${Field}
            ...${bind("timezone")}
            list=${zones}
            placeholder=${t("serverZone")}
            hint=${t("zoneHint")}
          />
          <datalist id=${zones}>
            ${Intl.supportedValuesOf("timeZone").map((zone) => html`<option value=${zone} />`)}
          </datalist>
          <${Field} ...${bind("day_starts_at")} type="time" hint=${t("dayHint")} />
          ${children}
        <//>
      </div>
    </div>
  `;
}

/**
 * @param {number} count
 * @param {boolean} isTime
 */
function decimalsOption(count, isTime) {
  const seconds = "83.456789".slice(0, count + 3);
  const example = formatScore({ score_format: "time", decimals: count }, Number(seconds));
  const words = isTime ? "precision" : (NAMED_DECIMALS[count] ?? "places");
  return html`<option value=${count}>${t(words, { count, example })}</option>`;
}
