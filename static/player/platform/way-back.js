// What a player sees of their recovery code: the reminder, the code itself, and the form that takes one.
import { useData } from "../../lib/data.js";
import { translator } from "../../lib/i18n.js";
import { html, useState } from "../../lib/ui.js";
import { AskFirst } from "../ask.js";
import { Pending } from "../frame.js";
import { amend } from "../../lib/account-store.js";
import { codeIn } from "./link.js";
import { Copyable, LineForm, Sheet, useAction } from "./parts.js";
import { exchange, markSaved, renewByCode, replaceCode } from "./recovery.js";

/** @import { Recovery, User } from "../../lib/account-store.js" */
/** @import { Scene } from "./game.js" */
/** @import { Site } from "./page.js" */

const t = translator({
  greeting: { en: "You are signed in as {name}.", zh: "你已以 {name} 的身份登录。" },
  dismiss: { en: "OK", zh: "好的" },
  reminder: {
    en: "Keep your ranks if you change device or clear this browser.",
    zh: "换设备或清除浏览器数据后，也能找回你的排名。",
  },
  show: { en: "Get my sign-in link", zh: "获取登录链接" },
  later: { en: "Not now", zh: "暂不" },

  title: { en: "Your way back in", zh: "找回账号" },
  explanation: {
    en: "Open the link, or enter the code, to sign in on any device. Keep them to yourself: whoever has one can play as you.",
    zh: "在任何设备上打开链接或输入恢复码即可登录。请勿外传：得到它的人都能以你的身份参赛。",
  },
  link: { en: "Sign-in link", zh: "登录链接" },
  code: { en: "Recovery code", zh: "恢复码" },
  saved: { en: "I have saved it", zh: "我已保存" },
  elsewhere: {
    en: "This browser does not have your current link and code. Use those that you saved, or make new ones.",
    zh: "这个浏览器里没有你当前的链接和恢复码。请使用已保存的，或重新生成。",
  },
  replace: { en: "Make a new link and code", zh: "重新生成链接和恢复码" },
  replaceWarning: {
    en: "Your earlier link and code will stop working. Devices that are signed in stay signed in.",
    zh: "之前的链接和恢复码将失效，已登录的设备不受影响。",
  },
  confirmReplace: { en: "Replace them", zh: "确定更换" },

  returning: { en: "Played here before?", zh: "已有账号？" },
  yourCode: { en: "Your recovery code", zh: "你的恢复码" },
  signIn: { en: "Sign in", zh: "登录" },
});

/**
 * Says whom a link has signed in. It also offers the code, once, when there is first a rank to lose.
 * @param {{scene: Scene, isRanked: boolean}} props
 */
export function AccountNotices({ scene: { site, visitor }, isRanked }) {
  const { user } = site.account;
  if (!user) return null;
  if (site.greeted === user.user_id) {
    return html`<p class="notice good cluster spread">
      <span role="status">${t("greeting", { name: user.name })}</span>
      <button type="button" class="button quiet small" onClick=${site.endGreeting}>
        ${t("dismiss")}
      </button>
    </p>`;
  }
  const isUnsaved = user.recovery && !user.recovery.isSaved;
  if (!visitor.usesAccount || !isRanked || !isUnsaved || user.isReminded) return null;
  const putOff = () => amend(user.user_id, () => ({ isReminded: true }));
  const show = () => {
    putOff();
    site.open("way-back");
  };
  return html`<div class="notice cluster spread">
    <span>${t("reminder")}</span>
    <span class="cluster">
      <button type="button" class="button small" aria-haspopup="dialog" onClick=${show}>
        ${t("show")}
      </button>
      <button type="button" class="button quiet small" onClick=${putOff}>${t("later")}</button>
    </span>
  </div>`;
}

/** @param {{site: Site}} props */
export function ShowWayBack({ site }) {
  const show = () => site.open("way-back");
  return html`<button type="button" class="button" aria-haspopup="dialog" onClick=${show}>
    ${t("show")}
  </button>`;
}

/**
 * A code is checked before it is shown, since another device may have replaced it.
 * @param {{user: User, gameId: string, onClose: () => void}} props
 */
export function WayBack({ user, gameId, onClose }) {
  const { user_id, recovery } = user;
  const [tries, setTries] = useState(0);
  /** @type {(code: string, tries: number) => Promise<boolean>} */
  const check = (code) => renewByCode(user_id, code);
  const checked = useData(check, recovery ? [recovery.code, tries] : null, { quiet: true });
  const { refusal, run } = useAction();
  // If only the reply was lost, the code on show has stopped working. So each try has it checked again.
  const replace = () => run(() => replaceCode().finally(() => setTries(tries + 1)));

  let content = html`<p class="muted">${t("elsewhere")}</p>`;
  if (recovery && !checked.data) content = html`<${Pending} error=${checked.error} />`;
  else if (recovery) content = html`<${Secrets} ...${{ user_id, recovery, gameId }} />`;
  return html`
    <${Sheet} title=${t("title")} onClose=${onClose}>
      ${content}
      <${AskFirst}
        key=${tries}
        label=${t("replace")}
        warning=${t("replaceWarning")}
        confirm=${t("confirmReplace")}
        onConfirm=${replace}
      />
      ${refusal}
    <//>
  `;
}

/** @param {{user_id: string, recovery: Recovery, gameId: string}} props */
function Secrets({ user_id, recovery, gameId }) {
  // The front page may be the quiz, which has no use for an account.
  const link = new URL(recovery.link);
  link.searchParams.set("game", gameId);
  const noteSaved = () => markSaved(user_id, recovery.code);
  return html`
    <p class="muted">${t("explanation")}</p>
    <${Copyable} label=${t("link")} text=${link.href} onCopy=${noteSaved} />
    <${Copyable} label=${t("code")} text=${recovery.code} look="code" onCopy=${noteSaved} />
    <form method="dialog" class="stack" onSubmit=${noteSaved}>
      <button class="button primary">${t("saved")}</button>
    </form>
  `;
}

/** @param {{site: Site}} props */
export function EnterCode({ site }) {
  /** @param {string} text */
  async function submit(text) {
    // A mistake is reported here, where it can be corrected.
    const { recovery_code } = await exchange(codeIn(text));
    site.follow({ code: recovery_code });
  }
  return html`
    <details class="settings">
      <summary>${t("returning")}</summary>
      <div class="stack">
        <${LineForm} label=${t("yourCode")} button=${t("signIn")} onSubmit=${submit} />
      </div>
    </details>
  `;
}
