// The rule that says what adds up: every attempt, named rounds, or days.
import { parseNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Field } from "./form.js";
import { LINES } from "./settings.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Bound } from "./form.js" */
/** @import { Codec } from "./settings.js" */

const t = translator({
  attempts: { en: "Every attempt", zh: "每一次提交" },
  named: { en: "One score for each round of questions", zh: "每个环节一个成绩" },
  days: { en: "One score for each day", zh: "每天一个成绩" },
  replaces: {
    en: "A second score for the same round or day replaces the first.",
    zh: "同一环节或同一天再次录入，会替换之前的成绩。",
  },
  names: { en: "Rounds", zh: "环节" },
  namesHint: {
    en: "How many there are, or one name on each line. You can add more later.",
    zh: "填写环节数，或每行一个名称。之后还可以增加。",
  },
  wanted: {
    en: "Give the number of rounds, up to 1,000, or their names.",
    zh: "请填写环节数（最多 1000），或各环节的名称。",
  },
  numbered: { en: "Round {number}", zh: "环节 {number}" },
});

const MOST_PARTS = 1000;
const KINDS = /** @type {const} */ (["attempts", "named", "days"]);

/** @typedef {{kind: (typeof KINDS)[number], names: string}} Typed */

/**
 * @param {string} text a count, or names on lines of their own
 * @returns {string[] | undefined}
 */
export function readRounds(text) {
  const count = text.trim() ? parseNumber(text) : 0;
  if (count === null) return /** @type {string[]} */ (LINES.read(text));
  if (!Number.isInteger(count) || count < 1 || count > MOST_PARTS) return undefined;
  return Array.from({ length: count }, (_, index) => t("numbered", { number: index + 1 }));
}

export const roundsWanted = () => t("wanted");

/** @type {Codec} the text is the JSON of a `Typed` */
export const PARTS = {
  show(/** @type {Game["parts"]} */ parts) {
    if (parts === "days") return JSON.stringify({ kind: "days", names: "" });
    return JSON.stringify({ kind: parts.length ? "named" : "attempts", names: parts.join("\n") });
  },
  read(text) {
    const { kind, names } = /** @type {Typed} */ (JSON.parse(text));
    if (kind === "named") return readRounds(names);
    return kind === "days" ? "days" : [];
  },
  wanted: roundsWanted,
};

/** @param {Partial<Bound>} field */
export function RoundsField(field) {
  return html`<${Field}
    ...${field}
    as="textarea"
    rows="5"
    label=${t("names")}
    hint=${t("namesHint")}
  />`;
}

/** @param {Bound & {isKindLocked: boolean}} props a list may still grow once the rules are locked */
export function PartsRule({ isKindLocked, label, mark, value, onValue, mistake }) {
  /** @type {Typed} */
  const { kind, names } = JSON.parse(value);
  /** @type {(kind: string, names: string) => void} */
  const change = (kind, names) => onValue(JSON.stringify({ kind, names }));
  return html`
    <${Field}
      as="select"
      ...${{ label, mark }}
      value=${kind}
      disabled=${isKindLocked}
      hint=${kind === "attempts" ? undefined : t("replaces")}
      mistake=${kind !== "named" && mistake}
      onValue=${(/** @type {string} */ chosen) => change(chosen, "")}
    >
      ${KINDS.map((each) => html`<option value=${each}>${t(each)}</option>`)}
    <//>
    ${
      kind === "named" &&
      html`<${RoundsField}
        value=${names}
        mistake=${mistake}
        onValue=${(/** @type {string} */ typed) => change(kind, typed)}
      />`
    }
  `;
}
