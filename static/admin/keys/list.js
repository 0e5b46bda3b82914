// The keys that work now, and revoking one.
import { formatMoment } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { contains } from "../../lib/search.js";
import { can } from "../../lib/server.js";
import { html, useState } from "../../lib/ui.js";
import { Action } from "../actions.js";
import { Field } from "../form.js";
import { Loaded } from "../loading.js";
import { Pager } from "../pager.js";
import { Card } from "../parts.js";
import { roleName } from "../roles.js";
import { keyClient } from "./client.js";

/** @import { Reading } from "../../lib/data.js" */
/** @import { Desk } from "../types.js" */
/** @import { NamedKey } from "./client.js" */

const t = translator({
  title: { en: "Who has access", zh: "已授权" },
  none: {
    en: "Nobody has a key yet. Make one for each colleague, and keep the admin link to yourself.",
    zh: "还没有密钥。请为每位同事单独创建，管理链接只留给自己。",
  },
  find: { en: "Find a key", zh: "查找密钥" },
  example: { en: "Name or game ID", zh: "名字或游戏 ID" },
  noMatch: { en: "No key matches.", zh: "没有匹配的密钥。" },
  allGames: { en: "Every game", zh: "所有游戏" },
  andMore: { en: "{games} and {count} more", zh: "{games} 等，另有 {count} 个" },
  neverShown: { en: "Never shown", zh: "从未显示" },
  revoke: { en: "Revoke…", zh: "撤销…" },
  question: { en: "Revoke the key of {name}?", zh: "撤销 {name} 的密钥？" },
  warning: {
    en: "Its links stop working at once, on every device. What was done with it stays. It cannot be brought back, but you can make a new one.",
    zh: "它的链接会在所有设备上立即失效，已做的操作不受影响。撤销后无法恢复，但可以重新创建。",
  },
  answer: { en: "Revoke the key", zh: "撤销密钥" },
  revoked: { en: "Revoked the key of {name}.", zh: "已撤销 {name} 的密钥。" },
});

const PAGE_SIZE = 8;
const GAMES_NAMED = 3;

/**
 * @param {object} props
 * @param {Desk} props.desk
 * @param {Reading<{keys: NamedKey[]}>} props.list
 * @param {(key: NamedKey) => boolean} props.wasNeverShown
 */
export function KeyList({ desk, list, wasNeverShown }) {
  const [{ query, offset }, show] = useState({ query: "", offset: 0 });

  /** @param {NamedKey} key */
  const matches = ({ name, games }) => contains(name, query) || games?.includes(query.trim());

  /** @param {NamedKey} key */
  const row = (key) =>
    html`<${Row} key=${key.id} desk=${desk} named=${key} isLost=${wasNeverShown(key)} />`;

  /** @param {{keys: NamedKey[]}} all */
  function draw({ keys }) {
    if (keys.length === 0) return html`<p class="empty">${t("none")}</p>`;
    const found = keys.filter(matches).reverse();
    const first = offset < found.length ? offset : 0;
    const search = html`<${Field}
      type="search"
      label=${t("find")}
      placeholder=${t("example")}
      value=${query}
      onValue=${(/** @type {string} */ query) => show({ query, offset: 0 })}
    />`;
    return html`
      ${(keys.length > PAGE_SIZE || query) && search}
      <ul class="rows named-keys">
        ${found.slice(first, first + PAGE_SIZE).map(row)}
      </ul>
      ${found.length === 0 && html`<p class="empty">${t("noMatch")}</p>`}
      <${Pager}
        offset=${first}
        total=${found.length}
        size=${PAGE_SIZE}
        turnTo=${(/** @type {number} */ offset) => show({ query, offset })}
      />
    `;
  }

  return html`<${Card} title=${t("title")}><${Loaded} reading=${list}>${draw}<//><//>`;
}

/** @param {{desk: Desk, named: NamedKey, isLost: boolean}} props */
function Row({ desk, named: { id, name, role, games, created_at }, isLost }) {
  const question = { title: t("question", { name }), text: t("warning"), answer: t("answer") };
  const details = [roleName(role), can("games") && describeGames(games), formatMoment(created_at)];
  const revoke = () => keyClient(desk).revoke(id);
  return html`
    <li>
      <div class="grow">
        <p class="cluster">
          <strong><bdi>${name}</bdi></strong>
          ${isLost && html`<span class="badge warn">${t("neverShown")}</span>`}
        </p>
        <p class="hint">${details.filter(Boolean).join(" · ")}</p>
      </div>
      <${Action}
        desk=${desk}
        look="small"
        confirm=${question}
        run=${revoke}
        done=${t("revoked", { name })}
      >
        ${t("revoke")}
      <//>
    </li>
  `;
}

/** @param {string[]} [ids] */
function describeGames(ids) {
  if (!ids) return t("allGames");
  const games = ids.slice(0, GAMES_NAMED).join(", ");
  return ids.length > GAMES_NAMED
    ? t("andMore", { games, count: ids.length - GAMES_NAMED })
    : games;
}
