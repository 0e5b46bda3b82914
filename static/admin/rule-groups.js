// The rule that gives a department or a team its score.
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Field } from "./form.js";
import { Card } from "./parts.js";
import { COUNT } from "./settings.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Bound } from "./form.js" */
/** @import { Codec } from "./settings.js" */

const t = translator({
  title: { en: "Tables of groups", zh: "团体排名" },
  average: { en: "By their members’ average", zh: "按成员的平均成绩" },
  sum: { en: "By their members’ sum", zh: "按成员的成绩之和" },
  count: { en: "Count only the top members", zh: "只计前几名成员" },
  all: { en: "All", zh: "全部" },
  countHint: { en: "Such as 3, for each group’s top three.", zh: "如填 3，则每组只计前三名。" },
  partitioned: {
    en: "A game with several partitions always counts all members.",
    zh: "有多个分区的游戏只能计入全部成员。",
  },
  min_members: { en: "Least number of members", zh: "最少人数" },
  none: { en: "No minimum", zh: "不限" },
  leastHint: {
    en: "A group with fewer who have scored is listed last, with no rank.",
    zh: "有成绩的成员不足此数时，排在最后且没有名次。",
  },
});

/** @typedef {{by: string, count: string, min_members: string}} Typed */

/** @type {Codec} the text is the JSON of a `Typed` */
export const GROUP_SCORE = {
  show: (/** @type {Game["group_score"]} */ { by, count, min_members }) =>
    JSON.stringify({ by, count: COUNT.show(count), min_members: COUNT.show(min_members) }),
  read(text) {
    const typed = /** @type {Typed} */ (JSON.parse(text));
    const [count, min_members] = [COUNT.read(typed.count), COUNT.read(typed.min_members)];
    if (count === undefined || min_members === undefined) return undefined;
    return { by: typed.by, count, min_members };
  },
  wanted: COUNT.wanted,
};

/** @param {Partial<Bound>} field */
export function LeastMembersField(field) {
  return html`<${Field}
    ...${field}
    label=${t("min_members")}
    inputmode="numeric"
    placeholder=${t("none")}
    hint=${t("leastHint")}
  />`;
}

/** @param {Bound & {isPartitioned: boolean}} props */
export function GroupRule({ isPartitioned, label, value, onValue, mistake }) {
  /** @type {Typed} */
  const typed = JSON.parse(value);
  const isAboutCount =
    COUNT.read(typed.count) === undefined || (mistake && mistake.field?.endsWith("count"));

  /** @param {keyof Typed} name */
  const bind = (name) => ({
    value: typed[name],
    onValue: (/** @type {string} */ text) => onValue(JSON.stringify({ ...typed, [name]: text })),
  });

  return html`
    <${Card} title=${t("title")}>
      <${Field} ...${bind("by")} as="select" label=${label}>
        <option value="average">${t("average")}</option>
        <option value="sum">${t("sum")}</option>
      <//>
      <div class="pair">
        <${Field}
          ...${bind("count")}
          label=${t("count")}
          inputmode="numeric"
          placeholder=${t("all")}
          disabled=${isPartitioned && !typed.count}
          hint=${t(isPartitioned ? "partitioned" : "countHint")}
          mistake=${isAboutCount && mistake}
        />
        <${LeastMembersField} ...${bind("min_members")} mistake=${!isAboutCount && mistake} />
      </div>
    <//>
  `;
}
