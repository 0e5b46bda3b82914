// Who can see a game.
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Choices } from "./form.js";
import { Icon } from "./parts.js";

/** @import { Bound } from "./form.js" */

const t = translator({
  public: { en: "Public", zh: "公开" },
  publicHint: {
    en: "Everybody who can reach this server sees the names and scores.",
    zh: "能访问本服务器的人都能看到姓名和成绩。",
  },
  unlisted: { en: "Unlisted", zh: "不列出" },
  unlistedHint: {
    en: "It is left out of the list of games, but its address works for everybody.",
    zh: "不出现在游戏列表中，但知道网址的人都能看。",
  },
  private: { en: "Private", zh: "私密" },
  privateHint: {
    en: "Outsiders see nothing. It takes a work account, a personal link or a link from an admin.",
    zh: "外人什么都看不到。需要工作账号、专属链接或管理员发的链接。",
  },
});

const VISIBILITIES = /** @type {const} */ (["public", "unlisted", "private"]);

/** @typedef {(typeof VISIBILITIES)[number]} Visibility */

/** @param {Bound} field */
export function VisibilityChoice(field) {
  const choices = VISIBILITIES.map((value) => ({
    value,
    label: t(value),
    hint: t(`${value}Hint`),
  }));
  return html`<${Choices} ...${field} choices=${choices} />`;
}

/** @param {{game: {visibility?: Visibility}}} props */
export function VisibilityBadge({ game: { visibility = "public" } }) {
  if (visibility === "public") return null;
  return html`<span class="badge" title=${t(`${visibility}Hint`)}>
    ${visibility === "private" && html`<${Icon} name="lock" />`}${t(visibility)}
  </span>`;
}
