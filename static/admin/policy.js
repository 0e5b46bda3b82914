// Who may enter scores. A game of names speaks to an organiser, and a game of ids to a developer.
import { translator } from "../lib/i18n.js";
import { identifiesByName } from "../lib/rules.js";
import { can } from "../lib/server.js";
import { html } from "../lib/ui.js";
import { Choices } from "./form.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Bound } from "./form.js" */

const t = translator({
  open: { en: "Anyone", zh: "所有人" },
  openShort: { en: "Anyone", zh: "所有人" },
  openHint: { en: "Players enter their own, on trust.", zh: "选手自行录入，全凭自觉。" },
  organiser: { en: "Only the organiser", zh: "仅组织者" },
  organiserShort: { en: "Only you", zh: "仅组织者" },
  organiserHint: { en: "You type them in or import a sheet.", zh: "由你逐条录入或导入表格。" },
  server: { en: "Only your server", zh: "仅你的服务器" },
  serverShort: { en: "Your server", zh: "服务器" },
  serverHint: {
    en: "It sends them with the server key. The hardest to cheat.",
    zh: "凭服务器密钥提交，最难作弊。",
  },
  player: { en: "Signed-in players", zh: "已登录的玩家" },
  playerShort: { en: "Players", zh: "登录玩家" },
  playerHint: {
    en: "Each sends their own with a player token. For games with no server.",
    zh: "各自凭玩家令牌提交，适合没有服务器的游戏。",
  },
  staff: { en: "Only staff who sign in", zh: "仅已登录的员工" },
  staffShort: { en: "Staff", zh: "仅员工" },
  staffHint: {
    en: "Each plays under the name and department of their work account.",
    zh: "各自以工作账号的姓名和部门参赛。",
  },
  roster: { en: "Only people on the roster", zh: "仅名单上的人" },
  rosterShort: { en: "Roster", zh: "仅名单" },
  rosterHint: {
    en: "Each gets a personal link. Best when the prizes are real.",
    zh: "每人一个专属链接，适合有奖品的比赛。",
  },
});

/** @typedef {"open" | "server" | "player" | "roster"} Submit */

/** @type {(submit: Submit, byName: boolean) => Submit | "organiser" | "staff"} */
function wording(submit, byName) {
  if (submit === "player" && (byName || can("company_sign_in"))) return "staff";
  return byName && submit === "server" ? "organiser" : submit;
}

/** @param {Game} game */
export const shortPolicy = (game) => t(`${wording(game.submit, identifiesByName(game))}Short`);

/** @param {Bound & {byName: boolean}} props */
export function Policy({ byName, ...field }) {
  /** @type {Submit[]} */
  const ofNames = can("company_sign_in")
    ? ["open", "player", "server", "roster"]
    : ["open", "server", "roster"];
  /** @type {Submit[]} */
  const policies = byName ? ofNames : ["server", "player", "open", "roster"];
  const choices = policies.map((value) => {
    const key = wording(value, byName);
    return { value, label: t(key), hint: t(`${key}Hint`) };
  });
  return html`<${Choices} ...${field} choices=${choices} />`;
}
