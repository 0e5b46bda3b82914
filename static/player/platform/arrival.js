// The screen between opening a sign-in link and seeing the game, which may need that sign-in to be read.
import { useData } from "../../lib/data.js";
import { translator } from "../../lib/i18n.js";
import { html, useLayoutEffect } from "../../lib/ui.js";
import { Waiting } from "../frame.js";
import { useHeld } from "../../lib/account-store.js";
import { displacedBy, forgetVisitor, identify, signIn } from "./link.js";

/** @import { ApiError } from "../../lib/api.js" */
/** @import { SignInLink } from "./link.js" */

const t = translator({
  refused: { en: "This link does not sign you in", zh: "此链接无法登录" },
  expired: {
    en: "It has expired. Open the leaderboard from the game again.",
    zh: "链接已过期，请从游戏中重新打开排行榜。",
  },
  wrongToken: {
    en: "It is incomplete, or no longer valid. Open the leaderboard from the game again.",
    zh: "链接不完整或已失效，请从游戏中重新打开排行榜。",
  },
  wrongCode: {
    en: "It is incomplete, or has been replaced. Open your newest link, or enter your recovery code in the personal centre.",
    zh: "链接不完整或已被更换。请打开最新的链接，或在个人中心输入恢复码。",
  },
  goOn: { en: "Go to the leaderboard", zh: "前往排行榜" },

  question: { en: "Sign in as {name}?", zh: "以 {name} 的身份登录？" },
  occupied: {
    en: "{name} is signed in on this browser, and would be signed out.",
    zh: "{name} 已在这个浏览器登录，继续将退出其登录。",
  },
  invited: {
    en: "Someone’s personal link is open in this browser, and they would be signed out.",
    zh: "这个浏览器已通过专属链接登录，继续将退出该登录。",
  },
  atRisk: {
    en: "{name} has saved no way back in from here, and may lose that account for good.",
    zh: "{name} 尚未在此保存登录方式，退出后可能永远无法找回该账号。",
  },
  saveFirst: {
    en: "To keep it, cancel and save the sign-in link under “Account” in the personal centre.",
    zh: "如需保留，请先取消，并在个人中心的“账号设置”中保存登录链接。",
  },
  cancel: { en: "Cancel", zh: "取消" },
  replace: { en: "Sign in as {name}", zh: "以 {name} 登录" },
});

/**
 * @param {object} props
 * @param {SignInLink} props.link
 * @param {string} props.gameId
 * @param {(userId?: string) => void} props.onDone is given the user, if they are new to this browser
 */
export function Arrival({ link, gameId, onDone }) {
  const { data: newcomer, error } = useData(identify, [link], { quiet: true });
  const before = useHeld();
  const displaced = newcomer && displacedBy(newcomer, gameId);

  function enter() {
    if (!newcomer) return;
    const { user_id } = newcomer.person;
    if (displaced) forgetVisitor();
    signIn(newcomer);
    onDone(before?.user_id === user_id ? undefined : user_id);
  }
  useLayoutEffect(() => {
    if (!displaced) enter();
  }, [newcomer]);

  if (error?.isRefusal) {
    return html`
      <main class="waiting arrival">
        <h2>${t("refused")}</h2>
        <p class="muted" role="alert">${reasonFor(link, error)}</p>
        <button type="button" class="button primary" onClick=${() => onDone()}>${t("goOn")}</button>
      </main>
    `;
  }
  if (!newcomer) return html`<${Waiting} gameId=${gameId} error=${error} />`;

  const { name = "", isAtRisk, canSave } = displaced ?? {};
  return html`
    <main class="waiting arrival">
      <h2>${t("question", { name: newcomer.person.name })}</h2>
      ${displaced && html`<p class="muted" role="status">${name ? t("occupied", { name }) : t("invited")}</p>`}
      ${isAtRisk && html`<p class="notice warn" role="alert">${t("atRisk", { name })} ${canSave && t("saveFirst")}</p>`}
      <div class="cluster">
        <button type="button" class="button" onClick=${() => onDone()}>${t("cancel")}</button>
        <button type="button" class="button ${isAtRisk ? "danger" : "primary"}" onClick=${enter}>
          ${t("replace", { name: newcomer.person.name })}
        </button>
      </div>
    </main>
  `;
}

/**
 * @param {SignInLink} link
 * @param {ApiError} error
 */
function reasonFor(link, error) {
  if ("code" in link) return t("wrongCode");
  return t(error.code === "token_expired" ? "expired" : "wrongToken");
}
