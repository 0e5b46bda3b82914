import { translator } from "../../lib/i18n.js";
import { classes, html } from "../../lib/ui.js";

/** @import { Site } from "./page.js" */

const t = translator({
  games: { en: "Games", zh: "游戏" },
  entry: { en: "Add score", zh: "提交成绩" },
  me: { en: "Me", zh: "我的" },
});

/**
 * On a narrow screen, a button under the thumb for each sheet.
 * @param {{site: Site, sheets: ("games" | "entry" | "me")[]}} props
 */
export function Dock({ site, sheets }) {
  if (site.isWide) return null;
  const buttons = sheets.map(
    (sheet) => html`
      <button
        type="button"
        class=${classes("button", sheet === "entry" && "primary")}
        aria-haspopup="dialog"
        onClick=${() => site.open(sheet)}
      >
        ${t(sheet)}
      </button>
    `,
  );
  return html`<div class="dock">${buttons}</div>`;
}
