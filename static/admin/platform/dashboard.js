// Every game at a glance. Only one page of them is drawn, however many there are.
import { formatNumber, formatScore } from "../../lib/format.js";
import { locale, translator } from "../../lib/i18n.js";
import { DIMENSIONS, dimensionName } from "../../lib/periods.js";
import { html, useState } from "../../lib/ui.js";
import { Field } from "../form.js";
import { useScoreFormats } from "../formats.js";
import { addressOf, nameOf } from "../game.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Pager } from "../pager.js";
import { Card, Figures, Icon } from "../parts.js";
import { VisibilityBadge } from "../visibility.js";
import { gamesMatching, platform } from "./client.js";
import { searching } from "./words.js";

/** @import { Desk } from "../types.js" */
/** @import { GameSummary } from "./client.js" */

const t = translator({
  summary: { en: "All games together", zh: "全部游戏合计" },
  games: { en: "Games", zh: "游戏" },
  active: { en: "Played today", zh: "今日活跃游戏" },
  today: { en: "Scores today", zh: "今日提交" },
  hint: {
    en: "The players on each present board. A dash marks a board that the game does not keep.",
    zh: "各榜单当前的参与人数，“–”表示该游戏没有这个榜单。",
  },
  register: { en: "New game", zh: "注册游戏" },
  sort: { en: "Sort by", zh: "排序" },
  players: { en: "Players", zh: "参与人数" },
  name: { en: "Name", zh: "名称" },
  game: { en: "Game", zh: "游戏" },
  leader: { en: "All-time leader", zh: "总榜第一" },
  unreadable: { en: "Cannot be read now", zh: "暂时无法读取" },
});

const PAGE_SIZE = 12;

/** Each order puts the greatest first, and equals by name. */
const WEIGHTS = {
  today: (/** @type {GameSummary} */ game) => game.submissions_today,
  players: (/** @type {GameSummary} */ game) => game.participants?.alltime ?? 0,
  name: () => 0,
};

/** @typedef {keyof typeof WEIGHTS} Order */

const ORDERS = /** @type {Order[]} */ (Object.keys(WEIGHTS));

/** @param {{desk: Desk}} props */
export function Dashboard({ desk }) {
  const dashboard = useLoad(desk, platform(desk).dashboard, [], OF_SERVER);

  /** @param {{games: GameSummary[]}} all */
  function draw({ games }) {
    const figures = [
      [t("games"), formatNumber(games.length)],
      [t("active"), formatNumber(games.filter(WEIGHTS.today).length)],
      [t("today"), formatNumber(games.reduce((sum, game) => sum + game.submissions_today, 0))],
    ];
    return html`
      <section class="card" aria-label=${t("summary")}><${Figures} figures=${figures} /></section>
      <${Games} desk=${desk} games=${games} />
    `;
  }

  return html`<div class="stack"><${Loaded} reading=${dashboard}>${draw}<//></div>`;
}

/** @param {{desk: Desk, games: GameSummary[]}} props */
function Games({ desk, games }) {
  const [view, setView] = useState({ query: "", order: /** @type {Order} */ ("today"), offset: 0 });
  /** @param {keyof typeof view} part */
  const set = (part) => (/** @type {unknown} */ value) =>
    setView({ ...view, offset: 0, [part]: value });

  const weigh = WEIGHTS[view.order];
  const { compare } = new Intl.Collator(locale(), { numeric: true });
  const found = gamesMatching(games, view.query).sort(
    (a, b) => weigh(b) - weigh(a) || compare(a.game_name, b.game_name),
  );
  const offset = view.offset < found.length ? view.offset : 0;
  const register = html`<a class="button primary small" href="#register"
    ><${Icon} name="register" />${t("register")}</a
  >`;

  return html`
    <${Card} title=${t("games")} hint=${t("hint")} aside=${desk.may("administer") && register}>
      <div class="filters">
        <${Field}
          type="search"
          label=${searching("find")}
          placeholder=${searching("example")}
          value=${view.query}
          onValue=${set("query")}
        />
        <${Field} as="select" label=${t("sort")} value=${view.order} onValue=${set("order")}>
          ${ORDERS.map((order) => html`<option value=${order}>${t(order)}</option>`)}
        <//>
      </div>
      ${
        found.length > 0
          ? html`<${Table} desk=${desk} games=${found.slice(offset, offset + PAGE_SIZE)} />`
          : html`<p class="empty">${searching("noMatch")}</p>`
      }
      <${Pager} offset=${offset} total=${found.length} size=${PAGE_SIZE} turnTo=${set("offset")} />
    <//>
  `;
}

/** @param {{desk: Desk, games: GameSummary[]}} props */
function Table({ desk, games }) {
  const rulesOf = useScoreFormats(
    desk,
    games.filter(({ leader }) => leader).map(({ game_id }) => game_id),
  );
  const headings = [...DIMENSIONS.map((dimension) => dimensionName(dimension)), t("today")];

  /** @param {GameSummary} game */
  function row(game) {
    const { game_id, game_name, participants, submissions_today, leader } = game;
    const counts = [...DIMENSIONS.map((dimension) => participants?.[dimension]), submissions_today];
    return html`
      <tr key=${game_id}>
        <td>
          <a class="person" href=${addressOf(game_id, "overview")}>
            <bdi>${game_name}</bdi><code class="hint">${game_id}</code>
            <${VisibilityBadge} game=${game} />
          </a>
        </td>
        ${counts.map((count, i) => html`<td class="number" data-label=${headings[i]}>${formatNumber(count)}</td>`)}
        <td>
          ${!participants && html`<span class="badge warn">${t("unreadable")}</span>`}
          ${
            leader &&
            html`<span class="leader"
              ><${Icon} name="finish" /><bdi>${nameOf(leader)}</bdi
              ><b>${formatScore(rulesOf(game_id), leader.score)}</b></span
            >`
          }
        </td>
      </tr>
    `;
  }

  return html`
    <table class="table games" aria-label=${t("games")}>
      <thead>
        <tr>
          <th>${t("game")}</th>
          ${headings.map((heading) => html`<th class="number">${heading}</th>`)}
          <th>${t("leader")}</th>
        </tr>
      </thead>
      <tbody>
        ${games.map(row)}
      </tbody>
    </table>
  `;
}
