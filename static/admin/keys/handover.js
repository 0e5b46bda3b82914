// A new key as the thing to hand over. The server keeps only its hash, so this is shown once.
import { translator } from "../../lib/i18n.js";
import { html, useState } from "../../lib/ui.js";
import { Field } from "../form.js";
import { linkWithKey, othersCanReach } from "../links.js";
import { Copyable, Modal } from "../parts.js";

/** @import { Role } from "../roles.js" */
/** @import { Desk } from "../types.js" */
/** @import { NewKey } from "./client.js" */

const t = translator({
  title: { en: "For {name}", zh: "交给 {name}" },
  once: {
    en: "Copy this now, as it is not shown again. It works for whoever has it, so send it privately.",
    zh: "请立即复制，它不会再次显示。拿到的人都能使用，请私下发送。",
  },
  game: { en: "The game that the links open", zh: "链接打开的游戏" },
  admin: { en: "Link to the console", zh: "控制台链接" },
  projector: { en: "Link for the big screen", zh: "大屏链接" },
  board: { en: "Link to the leaderboard", zh: "排行榜链接" },
  embed: { en: "Link to embed in a web page", zh: "嵌入网页用的链接" },
  key: { en: "The key", zh: "密钥" },
  command: { en: "A command to try it", zh: "试用命令" },
  local: {
    en: "This address works only on the computer that runs Ladder. Connect that to the network, then put its address at the start.",
    zh: "这个网址只能在运行 Ladder 的电脑上打开。请先让它联网，再把开头换成它的网址。",
  },
  done: { en: "I have copied it", zh: "我已复制" },
});

const PATHS = { admin: "/admin", projector: "/projector", board: "/", embed: "/embed" };

/** @type {Partial<Record<Role, (keyof typeof PATHS)[]>>} a program gets the bare key instead */
const LINKS = {
  admin: ["admin"],
  organiser: ["admin"],
  scorekeeper: ["admin"],
  reader: ["projector", "board", "embed"],
};

/** @param {{desk: Desk, made: NewKey, onDone: () => void}} props */
export function Handover({ desk, made: { name, role, key, games }, onDone }) {
  const here = desk.game.game_id;
  const [game, setGame] = useState(!games || games.includes(here) ? here : games[0]);
  const base = desk.site.joinUrl;
  const pages = LINKS[role];

  /** @type {(label: Parameters<typeof t>[0], text: string) => unknown} */
  const item = (label, text) => html`
    <div class="field commands">
      <h3>${t(label)}</h3>
      <${Copyable} desk=${desk} label=${t(label)} text=${text} />
    </div>
  `;

  const check = new URL(role === "metrics" ? "/metrics" : "/api/me", base);
  const items = pages
    ? pages.map((page) => item(page, new URL(linkWithKey(PATHS[page], { game }, key), base).href))
    : [item("key", key), item("command", `curl -H 'Authorization: Bearer ${key}' '${check}'`)];
  const choice = html`
    <${Field} as="select" label=${t("game")} value=${game} onValue=${setGame}>
      ${games?.map((id) => html`<option>${id}</option>`)}
    <//>
  `;

  return html`
    <${Modal} title=${t("title", { name })} onClose=${onDone}>
      <p class="notice warn">${t("once")}</p>
      ${pages && games && games.length > 1 && choice} ${items}
      ${!othersCanReach(base) && html`<p class="hint">${t("local")}</p>`}
      <form method="dialog" class="cluster end">
        <button class="button primary">${t("done")}</button>
      </form>
    <//>
  `;
}
