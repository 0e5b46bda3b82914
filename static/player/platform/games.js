import { readAsKnown } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { translator } from "../../lib/i18n.js";
import { contains } from "../../lib/search.js";
import { html, useState } from "../../lib/ui.js";
import { Link } from "../address.js";

/** @import { Game } from "../../lib/types.js" */

const t = translator({
  games: { en: "Games", zh: "游戏" },
  search: { en: "Search {count} games", zh: "搜索 {count} 个游戏" },
  none: { en: "No game has that name.", zh: "没有找到这个游戏。" },
  noneVisible: { en: "There are no public games.", zh: "没有公开的游戏。" },
  more: { en: "Show more ({count} left)", zh: "显示更多（还有 {count} 个）" },
  closed: { en: "Closed", zh: "已结束" },
  upcoming: { en: "Soon", zh: "未开始" },
});

const SEARCH_FROM = 8;
const STEP = 40;
/** The list can be long, and no stream tells of other games. */
const LIST_INTERVAL = 120_000;

/** @param {{current: string, game?: Game, onChoose: () => void}} props `game` is the current one, if it exists */
export function GameList({ current, game, onChoose }) {
  const { shown: list, error } = useData(readAsKnown, ["/api/games"], {
    quiet: true,
    every: LIST_INTERVAL,
  });
  /** @type {Game[]} The page knows its own game better than the list does. */
  const games = (list?.games ?? []).map((/** @type {Game} */ listed) =>
    listed.game_id === current ? (game ?? listed) : listed,
  );
  if (list && game && !games.includes(game)) games.unshift(game); // It is unlisted.
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(STEP);
  const found = games.filter((game) => contains(`${game.game_name} ${game.game_id}`, search));
  // The game on show is listed however far down it comes.
  const shown = [
    ...found.slice(limit).filter((game) => game.game_id === current),
    ...found.slice(0, limit),
  ];
  const prompt = t("search", { count: games.length });
  /** @param {{currentTarget: HTMLInputElement}} event */
  const type = (event) => setSearch(event.currentTarget.value);

  return html`
    ${
      games.length >= SEARCH_FROM &&
      html`<input
        type="search"
        aria-label=${prompt}
        placeholder=${prompt}
        value=${search}
        onInput=${type}
      />`
    }
    <nav class="games" aria-label=${t("games")}>
      ${shown.map(
        ({ game_id, game_name, status }) => html`
          <${Link}
            key=${game_id}
            to=${{ game: game_id }}
            current=${game_id === current}
            onFollow=${onChoose}
          >
            <i aria-hidden="true" style=${{ "--hue": hueOf(game_id) }}>${[...game_name][0]}</i>
            <bdi>${game_name}</bdi>
            ${status !== "open" && html`<small>${t(status)}</small>`}
          <//>
        `,
      )}
      ${found.length === 0 && html`<p class="hint">${list ? t(search ? "none" : "noneVisible") : error?.message}</p>`}
      ${
        found.length > shown.length &&
        html`<button
          type="button"
          class="button quiet small"
          onClick=${() => setLimit(limit + STEP)}
        >
          ${t("more", { count: found.length - shown.length })}
        </button>`
      }
    </nav>
  `;
}

/**
 * A game keeps its colour, which makes it easier to find again.
 * @param {string} id
 */
function hueOf(id) {
  return [...id].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0) * 47) % 360, 0);
}
