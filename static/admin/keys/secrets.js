// The server's own three credentials, and a first request to try. A secret is on screen only when asked for.
import { translator } from "../../lib/i18n.js";
import { html, useEffect, useState } from "../../lib/ui.js";
import { Action } from "../actions.js";
import { linkWithKey } from "../links.js";
import { OF_SERVER, useLoad } from "../loading.js";
import { Card, Copyable } from "../parts.js";
import { platform } from "../platform/client.js";
import { Example } from "../platform/example.js";

/** @import { Desk } from "../types.js" */

const t = translator({
  server_key: { en: "Server key", zh: "服务器密钥" },
  server_keyHint: {
    en: "Acts for any player in every game. Keep it on your server, never in a game that you ship.",
    zh: "可在所有游戏中代任何玩家操作。只能放在你的服务器上，切勿写进游戏客户端。",
  },
  server_keyQuestion: { en: "Replace the server key?", zh: "更换服务器密钥？" },
  server_keyWarning: {
    en: "The present key stops working at once. Your servers cannot send scores until they have the new one.",
    zh: "现有密钥立即失效。换上新密钥之前，你的服务器将无法提交成绩。",
  },
  server_keyDone: { en: "The server key has been replaced.", zh: "服务器密钥已更换。" },
  player_tokens: { en: "Player tokens", zh: "玩家令牌" },
  player_tokensHint: {
    en: "Each acts for one player. The secret that signs them never leaves Ladder.",
    zh: "每个令牌只代表一位玩家，签名密钥不会离开 Ladder。",
  },
  player_tokensQuestion: { en: "Sign every player out?", zh: "让所有玩家令牌失效？" },
  player_tokensWarning: {
    en: "Every player token and every sign-in with a work account stops working. Scores stay. Players get back in with their recovery code, their work account or a new token from your server.",
    zh: "所有玩家令牌和工作账号的登录立即失效，成绩会保留。玩家可凭恢复码、工作账号或你的服务器签发的新令牌重新登录。",
  },
  ownSignIn: {
    en: "This signs you out too, since you use a work account.",
    zh: "你正在使用工作账号，因此也会被退出登录。",
  },
  player_tokensDone: { en: "Every player is signed out.", zh: "所有玩家令牌已失效。" },
  admin_token: { en: "Admin token", zh: "管理令牌" },
  admin_tokenHint: {
    en: "Opens this console as an admin. Rotate it if the admin link may have leaked.",
    zh: "用于以管理员身份进入本控制台。如果管理链接可能已泄露，请轮换。",
  },
  admin_tokenQuestion: { en: "Replace the admin token?", zh: "更换管理令牌？" },
  admin_tokenWarning: {
    en: "The present admin link stops working everywhere. You stay signed in here, and get the new link.",
    zh: "现有管理链接将全部失效。本页面保持登录，并会显示新的链接。",
  },
  admin_tokenDone: { en: "The admin token has been replaced.", zh: "管理令牌已更换。" },
  newLink: { en: "New admin link", zh: "新的管理链接" },
  keepLink: {
    en: "Save this new admin link. Ladder also prints it when it next starts.",
    zh: "请保存这个新的管理链接。Ladder 下次启动时也会显示它。",
  },
  show: { en: "Show the key", zh: "显示密钥" },
  hide: { en: "Hide the key", zh: "隐藏密钥" },
  rotate: { en: "Rotate…", zh: "轮换…" },
  answer: { en: "Rotate now", zh: "立即轮换" },
});

/** @param {{desk: Desk}} props */
export function Secrets({ desk }) {
  const client = platform(desk);
  const [isShown, setShown] = useState(false);
  const [adminLink, setAdminLink] = useState("");
  useEffect(() => setShown(false), [desk.active]);
  // The audit trail records each reading of the key, so it is read only when the admin asks.
  const serverKey =
    useLoad(desk, client.keys, isShown ? [] : null, OF_SERVER).data?.server_key ?? "";

  /** @param {string} version */
  async function rotateServerKey(version) {
    await client.rotate("server_key", version);
    setShown(true);
  }

  /** @param {string} version */
  async function rotateAdminToken(version) {
    const token = await desk.admin.rotateToken(version, desk.me);
    setAdminLink(location.origin + linkWithKey("/admin", {}, token));
  }

  return html`
    <div class="columns keys">
      <div class="stack">
        <${Key} desk=${desk} name="server_key" rotate=${rotateServerKey}>
          ${serverKey && html`<${Copyable} desk=${desk} label=${t("server_key")} text=${serverKey} />`}
          <button type="button" class="button" onClick=${() => setShown(!isShown)}>
            ${t(isShown ? "hide" : "show")}
          </button>
        <//>
        <${Key}
          desk=${desk}
          name="player_tokens"
          rotate=${(/** @type {string} */ version) => client.rotate("player_tokens", version)}
        />
        <${Key} desk=${desk} name="admin_token" rotate=${rotateAdminToken}>
          ${
            adminLink &&
            html`
              <p class="notice warn">${t("keepLink")}</p>
              <${Copyable} desk=${desk} label=${t("newLink")} text=${adminLink} />
            `
          }
        <//>
      </div>
      <${Example} desk=${desk} serverKey=${serverKey} />
    </div>
  `;
}

/**
 * @param {object} props
 * @param {Desk} props.desk
 * @param {"server_key" | "player_tokens" | "admin_token"} props.name
 * @param {(version: string) => Promise<unknown>} props.rotate
 * @param {unknown} props.children
 */
function Key({ desk, name, rotate, children }) {
  const question = { title: t(`${name}Question`), text: t(`${name}Warning`), answer: t("answer") };
  const endsOwnSignIn = name === "player_tokens" && desk.me.staff;
  const readVersion = async () => (await platform(desk).keys()).versions[name];
  const button = html`
    <${Action}
      desk=${desk}
      look="small"
      confirm=${question}
      caution=${endsOwnSignIn && html`<p class="notice warn">${t("ownSignIn")}</p>`}
      prepare=${readVersion}
      run=${rotate}
      done=${t(`${name}Done`)}
      >${t("rotate")}<//
    >
  `;
  return html`<${Card} title=${t(name)} hint=${t(`${name}Hint`)} aside=${button}>${children}<//>`;
}
