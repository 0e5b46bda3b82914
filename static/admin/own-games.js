// For a key that does not cover the game in the address.
import { withQuery } from "../lib/api.js";
import { useData } from "../lib/data.js";
import { translator } from "../lib/i18n.js";
import { html, useLayoutEffect } from "../lib/ui.js";
import { GAME_ID, GAME_QUERY } from "./game.js";
import { Loaded, SELDOM } from "./loading.js";
import { covers } from "./roles.js";
import { Doorway } from "./sign-in.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Admitted } from "./types.js" */

const t = translator({
  notYours: { en: "Your link does not open “{id}”.", zh: "你的链接不能打开“{id}”。" },
  open: { en: "Open {name}", zh: "打开{name}" },
  none: {
    en: "The games that your link was made for are gone. Ask an admin for a new link.",
    zh: "这个链接对应的比赛已不存在，请向管理员索取新的链接。",
  },
  signOut: { en: "Sign out", zh: "退出" },
});

const MOST_OFFERED = 5;

/** @param {Game} game */
const consoleOf = (game) => withQuery("/admin", { game: game.game_id }) + location.hash;

/**
 * Goes on to one of the key's own games, unless the address asks for another by name.
 * @param {Admitted} props
 */
export function OwnGames({ admin, me, signOut }) {
  const read = async () => (await admin.games()).games.filter((game) => covers(me, game.game_id));
  const own = useData(read, [], SELDOM);
  const landing = GAME_QUERY.game ? undefined : own.data?.[0];

  useLayoutEffect(() => {
    if (landing) location.replace(consoleOf(landing));
  }, [landing]);

  /** @param {Game} game */
  const link = (game) =>
    html`<a class="button" href=${consoleOf(game)}>${t("open", { name: game.game_name })}</a>`;

  /** @param {Game[]} games */
  const draw = (games) => html`
    <p class="notice bad" role="alert">${t(games.length ? "notYours" : "none", { id: GAME_ID })}</p>
    ${games.slice(0, MOST_OFFERED).map(link)}
    <button type="button" class="button quiet" onClick=${signOut}>${t("signOut")}</button>
  `;

  return html`<${Doorway}><${Loaded} reading=${landing ? {} : own}>${draw}<//><//>`;
}
