// Scores that were typed in before only the roster was admitted. Anyone could have given any name.
import { translator } from "../lib/i18n.js";
import { html, useState } from "../lib/ui.js";
import { AttemptList } from "./attempts.js";
import { useLoad } from "./loading.js";
import { Card } from "./parts.js";
import { attemptsMatching, Rest } from "./search.js";

/** @import { Desk } from "./types.js" */

const t = translator({
  title: { en: "Typed in without a link", zh: "未通过专属链接提交的成绩" },
  hint: {
    en: "These came in while anyone could type any name. They still count, and use up that person’s attempts. Void any that are not theirs.",
    zh: "提交这些成绩时，任何人都可以填写任意姓名。它们仍然有效，并占用本人的提交次数。不是本人提交的，请作废。",
  },
  notice: {
    en: "Some scores were typed in before a link was needed, and still count.",
    zh: "有些成绩是在启用专属链接之前提交的，目前仍然有效。",
  },
  check: { en: "Check them", zh: "去核对" },
});

const PAGE_SIZE = 5;

/**
 * @param {Desk} desk
 * @param {number} count
 */
function useUnlinked(desk, count) {
  const read = (/** @type {number} */ most) => attemptsMatching(desk, { without_link: true }, most);
  return useLoad(desk, read, desk.game.submit === "roster" ? [count] : null).shown;
}

/** @param {{desk: Desk}} props */
export function Unlinked({ desk }) {
  const [count, setCount] = useState(PAGE_SIZE);
  const found = useUnlinked(desk, count);
  if (!found?.scores.length) return null;
  return html`
    <${Card} title=${t("title")} hint=${t("hint")}>
      <${AttemptList} desk=${desk} attempts=${found.scores} />
      ${found.more && html`<${Rest} shown=${count} onClick=${() => setCount(count * 4)} />`}
    <//>
  `;
}

/** @param {{desk: Desk}} props */
export function UnlinkedNotice({ desk }) {
  const found = useUnlinked(desk, PAGE_SIZE);
  if (!found?.more && !found?.scores.some(({ status }) => status !== "voided")) return null;
  return html`
    <div class="notice warn cluster spread">
      <p>${t("notice")}</p>
      <a class="button small" href="#corrections">${t("check")}</a>
    </div>
  `;
}
