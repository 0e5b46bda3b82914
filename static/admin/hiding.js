// Taking a player off every public view, and putting them back.
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Action } from "./actions.js";
import { gameClient } from "./client.js";
import { nameOf } from "./game.js";
import { Loaded, useLoad } from "./loading.js";
import { Card, PlayerButton } from "./parts.js";

/** @import { Person } from "../lib/types.js" */
/** @import { Desk, FullGame } from "./types.js" */

const t = translator({
  title: { en: "Hidden players", zh: "已隐藏的选手" },
  none: { en: "Nobody is hidden.", zh: "没有隐藏任何选手。" },
  hide: { en: "Hide", zh: "隐藏" },
  show: { en: "Show", zh: "显示" },
  didHide: {
    en: "{name} is hidden from every public screen.",
    zh: "已在所有公开页面隐藏 {name}。",
  },
  block: { en: "Block the name", zh: "禁用这个名字" },
  didBlock: {
    en: "Nobody can take the name {name} now, in any department or round. Set-up lists the blocked names.",
    zh: "{name} 已在所有部门和轮次中禁用，可在“设置”中查看。",
  },
  didShow: { en: "{name} is shown again.", zh: "{name} 已恢复显示。" },
  banned: { en: "Banned", zh: "已封禁" },
  whyBanned: {
    en: "They are off the boards of every game until the admin lifts the ban, on the Users page.",
    zh: "在管理员于“用户”页面解除封禁之前，其不会出现在任何游戏的榜单上。",
  },
});

export function BannedBadge() {
  return html`<span class="badge bad" title=${t("whyBanned")}>${t("banned")}</span>`;
}

/**
 * A banned player gets no switch, since neither way would change a board.
 * @param {{desk: Desk, person: Person, hidden: boolean, banned?: boolean, look: string}} props
 */
export function HideSwitch({ desk, person, hidden, banned, look }) {
  if (banned) return html`<${BannedBadge} />`;
  /** @param {Desk} present */
  const offer = (present) => html`<${BlockName} desk=${present} person=${person} />`;
  return html`
    <${Action}
      desk=${desk}
      look=${look}
      run=${() => desk.client.setHidden(person.user_id, !hidden)}
      undo=${() => desk.client.setHidden(person.user_id, hidden)}
      offer=${hidden ? undefined : offer}
      done=${t(hidden ? "didShow" : "didHide", { name: nameOf(person) })}
    >
      ${t(hidden ? "show" : "hide")}
    <//>
  `;
}

/**
 * Hiding is for one player in one round. This keeps the name off for good.
 * @param {{desk: Desk, person: Person}} props
 */
export function BlockName({ desk, person: { name } }) {
  const blocked = desk.game.blocked_names ?? [];
  if (!name || blocked.includes(name)) return null;
  /** @param {FullGame} after */
  const undo = (after) => gameClient(desk.admin, after).configure({ blocked_names: blocked });
  return html`
    <${Action}
      desk=${desk}
      look="small"
      run=${() => desk.client.configure({ blocked_names: [...blocked, name] })}
      undo=${undo}
      done=${t("didBlock", { name })}
    >
      ${t("block")}
    <//>
  `;
}

/** @param {{desk: Desk}} props */
export function HiddenPlayers({ desk }) {
  const hidden = useLoad(desk, desk.client.hidden, []);

  /** @param {Person & {banned?: boolean}} person */
  const row = (person) => html`
    <li key=${person.user_id}>
      <div class="grow"><${PlayerButton} desk=${desk} person=${person} /></div>
      <${BlockName} desk=${desk} person=${person} />
      <${HideSwitch} desk=${desk} person=${person} hidden banned=${person.banned} look="small" />
    </li>
  `;

  /** @param {{players: Person[]}} found */
  const list = ({ players }) =>
    players.length
      ? html`<ul class="rows">
          ${players.map(row)}
        </ul>`
      : html`<p class="muted">${t("none")}</p>`;

  return html`<${Card} title=${t("title")}><${Loaded} reading=${hidden}>${list}<//><//>`;
}
