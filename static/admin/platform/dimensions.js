// The rule that a server with many games adds to the form: which periods have a board.
import { translator } from "../../lib/i18n.js";
import { dimensionName } from "../../lib/platform/periods.js";
import { html } from "../../lib/ui.js";
import { Choices } from "../form.js";
import { bindRule } from "../rules.js";
import { DIMENSIONS } from "./words.js";

/** @import { Codec, Settings } from "../settings.js" */

const t = translator({
  daily: { en: "Starts at midnight.", zh: "每天零点重新开始。" },
  weekly: { en: "Starts on Monday.", zh: "每周一重新开始。" },
  monthly: { en: "Starts on the 1st.", zh: "每月 1 日重新开始。" },
  alltime: { en: "Every game has this one.", zh: "每个游戏都有总榜。" },
});

/** @type {Codec} */
export const WORDS = { show: (words) => words.join(" "), read: (text) => text.split(" ") };

/** @param {{settings: Settings}} props */
export function Dimensions({ settings }) {
  const choices = DIMENSIONS.map((value) => ({
    value,
    label: dimensionName(value),
    hint: t(value),
    fixed: value === "alltime",
  }));
  return html`
    <div class="two-up">
      <${Choices} ...${bindRule(settings, "dimensions")} several choices=${choices} />
    </div>
  `;
}
