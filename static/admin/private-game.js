// Who gets into a private game, and how its wall does. The console's own credential never goes in a
// link, because anyone at the projector could then change the results.
import { READER_KEYS } from "../lib/credential.js";
import { translator } from "../lib/i18n.js";
import { can } from "../lib/server.js";
import { recall, remember } from "../lib/storage.js";
import { html, useState } from "../lib/ui.js";
import { Action } from "./actions.js";
import { GAME_ID, GAME_QUERY } from "./game.js";
import { keyClient } from "./keys/client.js";
import { linkWithKey } from "./links.js";
import { NOW_AND_THEN, useLoad } from "./loading.js";
import { Copyable } from "./parts.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { NewKey } from "./keys/client.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  staff: {
    en: "This contest is private. Colleagues get in with their work account, or with a personal link from the roster in Set-up.",
    zh: "本比赛是私密的。同事可用工作账号登录，或使用“设置”中名单里的专属链接。",
  },
  links: {
    en: "This contest is private, so the code alone lets nobody in. Players need a personal link, from the roster in Set-up.",
    zh: "本比赛是私密的，仅扫码无法进入。选手需要专属链接，请到“设置”的名单中获取。",
  },
  make: { en: "Make a link for the projector", zh: "生成投影链接" },
  keyName: { en: "Projector of {game}", zh: "{game} 的投影" },
  made: { en: "The link is ready. It can only look.", zh: "链接已生成，只能查看，不能修改。" },
  unanswered: {
    en: "No answer came, so a key called “{name}” may have been made. Revoke it in Keys if it is there, and press again.",
    zh: "服务器没有回应，可能已创建名为“{name}”的密钥。如果“密钥”页中有它，请先撤销，再点一次。",
  },
  link: { en: "Link for the big screen", zh: "大屏链接" },
  linkHint: {
    en: "For a screen on another computer. It can only look, and Keys can revoke it.",
    zh: "供另一台电脑上的大屏使用。只能查看，可在“密钥”页撤销。",
  },
  ask: {
    en: "The projector needs a reader’s link. Ask an admin, who makes one in Keys.",
    zh: "投影页需要只读链接，请让管理员在“密钥”页中创建。",
  },
});

/** In sessionStorage, so that a reload does not call for another key. */
const STORED = `${READER_KEYS}wall.${GAME_ID}`;

/**
 * The reader's key that this tab has made for the game's wall, for as long as it is not revoked.
 * @param {Desk} desk
 */
export function useWallKey(desk) {
  const client = keyClient(desk);
  const [made, setMade] = useState(
    /** @type {() => NewKey | null} */ (() => recall(STORED, "sessionStorage")),
  );
  const isWanted = desk.game.visibility === "private" && desk.may("administer");

  /** @param {string} id */
  const exists = async (id) => (await client.list()).keys.some((key) => key.id === id);
  const { data: works = true } = useLoad(
    desk,
    exists,
    isWanted && made ? [made.id] : null,
    NOW_AND_THEN,
  );

  async function make() {
    const name = t("keyName", { game: GAME_ID });
    const key = await client
      .make({ name, role: "reader", games: [GAME_ID] })
      .catch((/** @type {ApiError} */ error) => {
        if (!error.isRefusal) error.explain = () => t("unanswered", { name });
        throw error;
      });
    remember(STORED, key, "sessionStorage");
    setMade(key);
  }

  return { key: isWanted && works ? made?.key : undefined, make };
}

export function WhoGetsIn() {
  return html`<p class="notice">${t(can("company_sign_in") ? "staff" : "links")}</p>`;
}

/** @param {{desk: Desk, wall: ReturnType<typeof useWallKey>}} props */
export function WallLink({ desk, wall: { key, make } }) {
  if (!desk.may("administer")) return html`<p class="hint">${t("ask")}</p>`;
  if (!key) {
    return html`<${Action} desk=${desk} look="primary" run=${make} done=${t("made")}
      >${t("make")}<//
    >`;
  }
  const link = new URL(linkWithKey("/projector", GAME_QUERY, key), desk.site.joinUrl);
  return html`
    <div class="field">
      <h3>${t("link")}</h3>
      <${Copyable} desk=${desk} label=${t("link")} text=${link.href} />
      <p class="hint">${t("linkHint")}</p>
    </div>
  `;
}
