// Finding a user, in order to export, ban or erase them.
import { translator } from "../../lib/i18n.js";
import { html, useState } from "../../lib/ui.js";
import { Field, Form } from "../form.js";
import { BannedBadge } from "../hiding.js";
import { Loaded, useLoad } from "../loading.js";
import { Card, PlayerButton } from "../parts.js";
import { playersMatching, Rest, underPresentName } from "../search.js";
import { platform } from "./client.js";
import { Switcher } from "./switcher.js";
import { AboutUserActions, UserActions } from "./user-actions.js";

/** @import { Desk } from "../types.js" */

const t = translator({
  title: { en: "Find a user", zh: "查找用户" },
  hint: {
    en: "Looks among registered users by ID, and among this round’s players of {game} by ID, name or former name.",
    zh: "按 ID 查找注册用户，并按 ID、名字或曾用名查找 {game} 本轮的玩家。",
  },
  query: { en: "User ID or name", zh: "用户 ID 或名字" },
  find: { en: "Find", zh: "查找" },
  registered: { en: "Registered", zh: "注册用户" },
  nobody: {
    en: "Nobody was found. If “{query}” is an ID with scores in another game or round, you can still export, ban or erase it.",
    zh: "没有找到。如果“{query}”是在其他游戏或轮次中有成绩的 ID，仍然可以导出、封禁或删除。",
  },
});

const PAGE_SIZE = 20;

/** @param {object} person */
const isRegistered = (person) => "registered" in person && person.registered === true;

/** @param {{desk: Desk}} props */
export function Users({ desk }) {
  const [typed, setTyped] = useState("");
  const [query, setQuery] = useState("");
  const switcher = html`<${Switcher} desk=${desk} page="users" labelled />`;
  return html`
    <div class="columns">
      <${Card}
        title=${t("title")}
        hint=${t("hint", { game: desk.game.game_name })}
        aside=${switcher}
      >
        <${Form} onSubmit=${() => setQuery(typed.trim())}>
          <div class="filters">
            <${Field}
              type="search"
              autocapitalize="off"
              label=${t("query")}
              value=${typed}
              onValue=${setTyped}
            />
            <button class="button primary">${t("find")}</button>
          </div>
        <//>
        ${query && html`<${Found} key=${query} desk=${desk} query=${query} />`}
      <//>
      <${AboutUserActions} />
    </div>
  `;
}

/** @param {{desk: Desk, query: string}} props */
function Found({ desk, query }) {
  const [count, setCount] = useState(PAGE_SIZE);
  const found = useLoad(desk, load, [query, count]);

  /**
   * The one whose ID it is comes first, however many others match.
   * @param {string} query
   * @param {number} count
   */
  async function load(query, count) {
    const [user, { scores }, { players, more }] = await Promise.all([
      platform(desk).user(query),
      desk.client.attempts({ user_id: query, limit: 1 }),
      playersMatching(desk, query, count),
    ]);
    const player = players.find((person) => person.user_id === query);
    const exact = user?.registered ? user : (player ?? scores.map(underPresentName)[0] ?? user);
    // The two differ after a change that has failed half way.
    const banned = user?.banned || player?.banned;
    const others = players.filter((person) => person !== player);
    return { people: exact ? [{ ...exact, banned }, ...others] : players, more };
  }

  /** @param {Awaited<ReturnType<typeof load>>} result */
  function draw({ people, more }) {
    if (people.length === 0) {
      return html`<div class="empty first-steps stack">
        <p>${t("nobody", { query })}</p>
        <${UserActions} desk=${desk} person=${{ user_id: query, name: "" }} />
      </div>`;
    }
    return html`<ul class="rows">
        ${people.map(
          (person) => html`
            <li key=${person.user_id} class="cluster spread">
              <div class="cluster">
                <${PlayerButton} desk=${desk} person=${person} />
                ${isRegistered(person) && html`<span class="badge">${t("registered")}</span>`}
                ${person.banned && html`<${BannedBadge} />`}
              </div>
              <${UserActions} desk=${desk} person=${person} />
            </li>
          `,
        )}
      </ul>
      ${more && html`<${Rest} shown=${people.length} onClick=${() => setCount(count * 4)} />`}`;
  }

  const labels = { user_id: t("query"), q: t("query") };
  return html`<${Loaded} reading=${found} labels=${labels}>${draw}<//>`;
}
