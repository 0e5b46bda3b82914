// The console's pages. A new one needs a line in PAGES, a title here and an icon in parts.js.
import { translator } from "../lib/i18n.js";
import { namedParts } from "../lib/rules.js";
import { can } from "../lib/server.js";
import { useEffect, useState } from "../lib/ui.js";
import { Corrections } from "./corrections.js";
import { Files } from "./files.js";
import { Finish } from "./finish.js";
import { lazy } from "./loading.js";
import { Overview } from "./overview.js";
import { may } from "./roles.js";
import { Setup } from "./setup.js";

/** @import { Game } from "../lib/types.js" */
/** @import { IconName } from "./parts.js" */
/** @import { Me, Permission } from "./types.js" */

const t = translator({
  overview: { en: "Overview", zh: "总览" },
  setup: { en: "Set-up", zh: "设置" },
  ranking: { en: "Ranking", zh: "排名规则" },
  checks: { en: "Checks", zh: "反作弊" },
  marks: { en: "Marks", zh: "记分" },
  corrections: { en: "Corrections", zh: "更正" },
  history: { en: "History", zh: "历史快照" },
  files: { en: "Files", zh: "导入导出" },
  finish: { en: "Finish", zh: "颁奖" },
  games: { en: "All games", zh: "全部游戏" },
  review: { en: "Review", zh: "审核" },
  register: { en: "New game", zh: "注册游戏" },
  keys: { en: "Keys", zh: "密钥" },
  webhooks: { en: "Webhooks", zh: "Webhook" },
  trail: { en: "Audit trail", zh: "审计记录" },
  users: { en: "Users", zh: "用户" },
  monitor: { en: "Monitor", zh: "监控" },
  scale: { en: "Scale", zh: "负载" },
});

/**
 * @typedef {object} Page
 * @property {Parameters<typeof t>[0] & IconName} name also its fragment in the address
 * @property {"game" | "server"} scope what it is about
 * @property {Permission} [permission] that it takes. A page that names none is for admins alone.
 * @property {string} [needs] a capability, without which it is neither listed nor loaded
 * @property {(game: Game, me: Me) => boolean} [suits] whether there is a use for it
 * @property {Function} view a component that takes `desk`
 */

const Marks = lazy(async () => (await import("./marks/page.js")).Marks);
const Ranking = lazy(async () => (await import("./platform/ranking.js")).Ranking);
const History = lazy(async () => (await import("./platform/history.js")).History);
const Dashboard = lazy(async () => (await import("./platform/dashboard.js")).Dashboard);
const Register = lazy(async () => (await import("./platform/register.js")).Register);
const Keys = lazy(async () => (await import("./keys/page.js")).Keys);
const Webhooks = lazy(async () => (await import("./webhooks/page.js")).Webhooks);
const Trail = lazy(async () => (await import("./trail/page.js")).Trail);
const Users = lazy(async () => (await import("./platform/users.js")).Users);
const Monitor = lazy(async () => (await import("./platform/monitor.js")).Monitor);
const Checks = lazy(async () => (await import("./screening/checks.js")).Checks);
const Review = lazy(async () => (await import("./screening/review.js")).Review);
const Scale = lazy(async () => (await import("./scale/page.js")).Scale);

/** @param {Game} game */
const hasMarks = (game) => namedParts(game).length > 0;

/** @type {Page["suits"]} a key for some games reviews one game at a time */
const hasSomeGames = (_, me) => Boolean(me.games);

/** @type {Page["suits"]} */
const hasAllGames = (_, me) => !me.games;

/** With one game there are no other pages about the server, so these are listed with the game's. */
const SERVER_IF_ANY = can("games") ? "server" : "game";

/** @type {Page[]} the first that someone may open is where they land */
const PAGES = [
  { name: "overview", scope: "game", permission: "organise", view: Overview },
  { name: "setup", scope: "game", permission: "organise", view: Setup },
  { name: "ranking", scope: "game", permission: "organise", needs: "games", view: Ranking },
  { name: "checks", scope: "game", permission: "organise", needs: "anticheat", view: Checks },
  {
    name: "review",
    scope: "game",
    permission: "organise",
    needs: "anticheat",
    suits: hasSomeGames,
    view: Review,
  },
  { name: "marks", scope: "game", permission: "score", suits: hasMarks, view: Marks },
  { name: "corrections", scope: "game", permission: "score", view: Corrections },
  { name: "history", scope: "game", permission: "organise", needs: "periods", view: History },
  { name: "files", scope: "game", permission: "organise", view: Files },
  { name: "finish", scope: "game", permission: "organise", view: Finish },

  { name: "games", scope: "server", permission: "organise", needs: "games", view: Dashboard },
  {
    name: "review",
    scope: "server",
    permission: "organise",
    needs: "anticheat",
    suits: hasAllGames,
    view: Review,
  },
  { name: "register", scope: "server", needs: "games", view: Register },
  { name: "keys", scope: SERVER_IF_ANY, view: Keys },
  { name: "webhooks", scope: SERVER_IF_ANY, view: Webhooks },
  { name: "users", scope: "server", needs: "users", view: Users },
  { name: "trail", scope: SERVER_IF_ANY, view: Trail },
  { name: "monitor", scope: "server", needs: "cluster", view: Monitor },
  { name: "scale", scope: "server", needs: "shards", view: Scale },
];

const offered = PAGES.filter(({ needs }) => !needs || can(needs));

/** @type {(game: Game, me: Me) => Page[]} */
export const pagesOf = (game, me) =>
  offered
    .filter(({ permission = "administer" }) => may(me, permission))
    .filter(({ suits }) => !suits || suits(game, me));

/** @param {Pick<Page, "name">} page */
export const titleOf = ({ name }) => t(name);

/**
 * The page that the address names, or else the first. What follows a slash is for that page to read.
 * @param {Page[]} pages
 */
export function usePage(pages) {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return pages.find(({ name }) => hash.split("/")[0] === `#${name}`) ?? pages[0];
}
