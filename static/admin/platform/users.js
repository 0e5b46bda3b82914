// Finding a user, and erasing them from the whole server.
import { translator } from "../../lib/i18n.js";
import { html, useState } from "../../lib/ui.js";
import { Action } from "../actions.js";
import { Field, Form } from "../form.js";
import { nameOf } from "../game.js";
import { Loaded, useLoad } from "../loading.js";
import { Card, PlayerButton } from "../parts.js";
import { playersMatching, Rest, underPresentName } from "../search.js";
import { platform } from "./client.js";
import { Switcher } from "./switcher.js";

/** @import { Person } from "../../lib/types.js" */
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
    en: "Nobody was found. If “{query}” is an ID with scores in another game or round, you can still erase it.",
    zh: "没有找到。如果“{query}”是在其他游戏或轮次中有成绩的 ID，仍然可以删除。",
  },
  about: { en: "What erasing does", zh: "删除用户意味着什么" },
  effect: {
    en: "Their account, their name and all their scores are removed from every game, round and snapshot, and their tokens stop working. It cannot be undone.",
    zh: "其账号、名字和全部成绩都会从所有游戏、轮次和历史快照中清除，其令牌随即失效，且无法撤销。",
  },
  gentler: {
    en: "To take someone off one game’s boards, hide them in Corrections instead. That can be undone.",
    zh: "如果只想让某人不出现在某个游戏的榜单上，请在“更正”中隐藏，隐藏可以撤销。",
  },
  erase: { en: "Erase…", zh: "删除…" },
  question: { en: "Erase {name}?", zh: "删除 {name}？" },
  warning: { en: "User ID: {id}. {effect}", zh: "用户 ID：{id}。{effect}" },
  answer: { en: "Erase for good", zh: "永久删除" },
  done: { en: "{name} has been erased.", zh: "已删除 {name}。" },
});

const PAGE_SIZE = 20;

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
      <${Card} title=${t("about")}>
        <p class="muted">${t("effect")}</p>
        <p class="muted">${t("gentler")}</p>
      <//>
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
      platform(desk).registeredUser(query),
      desk.client.attempts({ user_id: query, limit: 1 }),
      playersMatching(desk, query, count),
    ]);
    const exact = user ?? scores.map(underPresentName)[0];
    const others = players.filter((person) => person.user_id !== query);
    return { people: exact ? [exact, ...others] : players, user, more };
  }

  /** @param {Awaited<ReturnType<typeof load>>} result */
  function draw({ people, user, more }) {
    if (people.length === 0) {
      return html`<div class="empty first-steps stack">
        <p>${t("nobody", { query })}</p>
        <${Erase} desk=${desk} person=${{ user_id: query, name: "" }} />
      </div>`;
    }
    return html`<ul class="rows">
        ${people.map(
          (person) => html`
            <li key=${person.user_id}>
              <div class="grow"><${PlayerButton} desk=${desk} person=${person} /></div>
              ${person === user && html`<span class="badge">${t("registered")}</span>`}
              <${Erase} desk=${desk} person=${person} />
            </li>
          `,
        )}
      </ul>
      ${more && html`<${Rest} shown=${people.length} onClick=${() => setCount(count * 4)} />`}`;
  }

  const labels = { user_id: t("query"), q: t("query") };
  return html`<${Loaded} reading=${found} labels=${labels}>${draw}<//>`;
}

/** @param {{desk: Desk, person: Person}} props */
function Erase({ desk, person }) {
  const [id, name] = [person.user_id, nameOf(person)];
  const text = t("warning", { id, effect: t("effect") });
  return html`
    <${Action}
      desk=${desk}
      look="danger small"
      confirm=${{ title: t("question", { name }), text, answer: t("answer") }}
      run=${() => platform(desk).erase(id)}
      done=${t("done", { name })}
    >
      ${t("erase")}
    <//>
  `;
}
