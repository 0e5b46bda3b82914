// The rule that a server with many games adds to the form: which periods have a board.
import { dimensionName, DIMENSIONS, dimensionWords } from "../../lib/periods.js";
import { html } from "../../lib/ui.js";
import { Choices } from "../form.js";
import { bindRule } from "../rules.js";

/** @import { Codec, Settings } from "../settings.js" */

/** @type {Codec} */
export const WORDS = { show: (words) => words.join(" "), read: (text) => text.split(" ") };

/** @param {{settings: Settings}} props */
export function Dimensions({ settings }) {
  const choices = DIMENSIONS.map((value) => ({
    value,
    label: dimensionName(value),
    hint: dimensionWords(value, "starts"),
    fixed: value === "alltime",
  }));
  return html`
    <div class="two-up">
      <${Choices} ...${bindRule(settings, "dimensions")} several choices=${choices} />
    </div>
  `;
}
