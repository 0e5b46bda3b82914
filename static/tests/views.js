// Every view of the pages, for views.spec.js. A new one needs an entry here.
//
//   url       where it is
//   modules   those that read what it shows through the data layer
//   open      what to do there to see it
//   change    alters it from outside. All the changes are made together, so none may undo another.
//   shows     finds what the change brings
//   isPast    it is of a period or round that is over, so it never says that it is live
//   noRanks   it needs no board, so it can still be read without Redis

import { button, card, makeKey } from "./admin-helpers.js";
import { NOON_ZONE, PHONE, WALL } from "./harness.js";

const GAMES = "/api/admin/leaderboards";
const RUN = "/api/admin/games/run";
const PLAYERS = 160;
/** The visitor, who is signed in. */
const ME = "p130";

const yesterday = new Date(Date.now() - 86_400_000).toISOString();

const scoreOf = (number) => 9000 - 10 * number;
const send = (ladder, game, scores) =>
  ladder.admin("POST", `/api/games/${game}/scores/batch?wait=true`, { scores });
const configure = (ladder, game, settings) => ladder.admin("PATCH", `${GAMES}/${game}`, settings);
const text = (wanted) => (page) => page.getByText(wanted).filter({ visible: true });

/** Gives p<number> a point more, which moves nobody. */
function raise(number, submitted_at) {
  const score = scoreOf(number) + 1;
  return {
    change: (ladder) => send(ladder, "run", [{ user_id: `p${number}`, score, submitted_at }]),
    shows: text(score.toLocaleString("en")),
  };
}

/** Fills a server at v6, and returns what the visitor's browser has stored. */
export async function prepare(ladder) {
  const register = (game_id, settings) =>
    ladder.admin("POST", GAMES, { game_id, game_name: game_id, timezone: NOON_ZONE, ...settings });
  await register("run", {
    dimensions: ["daily", "weekly", "monthly", "season", "alltime"],
    season: { starts_at: new Date(Date.now() - 30 * 3_600_000).toISOString(), every: "12h" },
    tiers: [
      { name: "Gold", min_score: scoreOf(80) },
      { name: "Iron", min_score: 0 },
    ],
    anticheat: { max_per_minute: 0 },
  });
  await register("final");
  await register("screened");
  await register("again");
  await register("pub", { score_type: "cumulative", parts: ["Music"] });

  const numbers = Array.from({ length: PLAYERS }, (_, index) => index + 1);
  const join = (number) =>
    ladder.admin("PUT", `/api/users/p${number}`, {
      name: `P${number}`,
      region_id: number === PLAYERS ? "shanghai" : "tibet",
    });
  await Promise.all(numbers.map(join));
  const scores = numbers.map((number) => ({ user_id: `p${number}`, score: scoreOf(number) }));
  const earlier = [...scores.slice(10, 13), scores[129]];
  await send(ladder, "run", [
    ...scores,
    ...earlier.map((s) => ({ ...s, submitted_at: yesterday })),
  ]);
  await ladder.admin("PUT", `/api/users/${ME}/friends/p140`);
  await ladder.admin("PUT", `/api/users/${ME}/friends/p141`);

  await send(ladder, "final", scores.slice(0, 3));
  await ladder.admin("PUT", "/api/admin/games/final/state", { closed: true });
  await ladder.admin("PUT", "/api/admin/games/final/podium", { shown: true, revealed: 3 });
  await send(ladder, "again", scores.slice(9, 11));
  await ladder.admin("POST", "/api/admin/games/again/reset");
  await ladder.submit({ name: "Ann", score: 50 });

  const account = { ...(await ladder.admin("POST", `/api/users/${ME}/token`)), name: "P130" };
  return { account, player: { name: "Ann", department: "技术部" } };
}

const player = (query, device = PHONE) => ({ url: `/?game=run&${query}`, device });
const wall = (query) => ({ url: `/projector?${query}`, device: WALL });
const tool = (name, game = "run") => ({ url: `/admin?game=${game}#${name}`, device: WALL });
const overtakeAnn = (ladder) =>
  ladder.submit({ name: "Bob", score: 77, department: "产品部", submission_id: "bob" });

export const VIEWS = {
  "the top of a board": {
    ...player(""),
    modules: ["lib/game.js", "player/platform/{page,game,ranking}.js"],
    ...raise(1),
  },
  "page 3 of a cold region": {
    ...player("scope=region&page=3"),
    modules: [],
    ...raise(120),
  },
  "a tier, and the tiers' sizes": {
    ...player("tier=Iron"),
    modules: ["player/platform/tiers.js"],
    change: (ladder) => send(ladder, "run", [{ user_id: "p81", score: scoreOf(80) + 5 }]),
    shows: text("79 players"),
  },
  "around a player": { ...player("around=p70"), modules: [], ...raise(71) },
  "a past day": {
    ...player(`dimension=daily&date=${yesterday.slice(0, 10)}`),
    modules: ["player/platform/period-bar.js"],
    ...raise(12, yesterday),
    isPast: true,
  },
  "a past season": {
    ...player("dimension=season&period=1"),
    modules: [],
    ...raise(12, yesterday),
    change() {}, // The past day's is its change.
    isPast: true,
  },
  "a past round": {
    url: "/?game=again&round=1",
    device: PHONE,
    modules: ["player/rounds.js"],
    change() {}, // The erasure in "my trend" is its change.
    shows: text(/^1 player$/),
    isPast: true,
  },
  "the monthly map": {
    ...player("scope=map&dimension=monthly"),
    modules: ["player/platform/regions.js"],
    ...raise(PLAYERS),
  },
  "the friends' board": { ...player("scope=friends"), modules: [], ...raise(140) },
  "my friends": {
    ...player("scope=friends"),
    modules: ["player/platform/friends.js"],
    change: (ladder) => ladder.admin("PUT", "/api/users/p141", { name: "Nova" }),
    shows: (page) => card(page, "My friends").getByText("Nova"),
  },
  "a friend who adds me back": {
    ...player("scope=friends"),
    modules: [],
    change: (ladder) => ladder.admin("PUT", `/api/users/p140/friends/${ME}`),
    shows: (page) => card(page, "My friends").getByText("Offline"),
  },
  "my name": {
    ...player("", WALL),
    modules: ["player/platform/account.js"],
    change: (ladder) => ladder.admin("PUT", `/api/users/${ME}`, { name: "Lyra" }),
    shows: (page) => page.locator(".nameplate").getByText("Lyra"),
  },
  "my ranks in other periods": {
    ...player("", WALL),
    modules: ["player/platform/profile.js"],
    // Two go past, as one who was ahead is erased below.
    change: (ladder) =>
      send(
        ladder,
        "run",
        ["p131", "p132"].map((user_id) => ({ user_id, score: scoreOf(130) + 5 })),
      ),
    shows: (page) => page.locator(".ranks div", { hasText: "Daily" }).getByText("131"),
  },
  "my trend": {
    ...player("", WALL),
    modules: ["player/platform/trend.js"],
    change: (ladder) => ladder.admin("DELETE", "/api/users/p11"),
    shows: (page) => page.getByRole("img", { name: /Rank trend.* #3,/ }),
  },
  "the list of games": {
    ...player("", WALL),
    modules: ["player/platform/games.js"],
    change: (ladder) => configure(ladder, "run", { game_name: "Sprint" }),
    shows: (page) => page.getByRole("link", { name: "Sprint" }),
  },
  "a department of the quiz, and my rank": {
    url: "/?department=技术部",
    device: PHONE,
    modules: ["player/identity.js", "player/platform/visitor.js"],
    change: overtakeAnn,
    shows: (page) => card(page, "My rank").getByText("of 2"),
  },
  "the table of departments, and my own": {
    url: "/",
    device: PHONE,
    modules: ["player/groups.js"],
    change: overtakeAnn,
    shows: (page) => card(page, "My groups").getByText("No. 2 of 2"),
  },

  "the wall": {
    ...wall("game=run&dimension=weekly"),
    modules: ["projector/{main,paging}.js"],
    ...raise(7),
  },
  "the wall's departments": {
    ...wall(""),
    modules: ["projector/side.js"],
    change: overtakeAnn,
    shows: (page) => page.locator(".groups").getByText("产品部"),
  },
  "the podium": {
    ...wall("game=final"),
    modules: ["projector/podium.js"],
    change: (ladder) => ladder.admin("PUT", "/api/users/p2", { name: "Second" }),
    shows: text("Second"),
  },

  "an embedded board": {
    url: "/embed?game=run&dimension=daily",
    device: PHONE,
    modules: ["embed/{main,tables}.js"],
    ...raise(8),
  },
  "embedded departments": {
    url: "/embed?groups=department&transparent",
    device: WALL,
    modules: [],
    change: overtakeAnn,
    shows: text("产品部"),
  },

  overview: {
    ...tool("overview"),
    modules: ["admin/{main,limits,loading,overview,performance}.js", "admin/platform/example.js"],
    ...raise(5),
  },
  setup: {
    ...tool("setup"),
    modules: ["admin/{roster,zone}.js"],
    change: (ladder) => ladder.admin("PUT", `${RUN}/roster`, "user_id,name\nmei,Mei\n"),
    shows: text("Mei"),
    noRanks: true,
  },
  ranking: {
    ...tool("ranking", "screened"),
    modules: ["admin/platform/boundaries.js"],
    change: (ladder) => configure(ladder, "screened", { ties: "shared" }),
    shows: (page) => page.getByRole("radio", { name: /share/i, checked: true }),
    noRanks: true,
  },
  checks: {
    ...tool("checks", "screened"),
    modules: [],
    change: (ladder) => configure(ladder, "screened", { anticheat: { require_summary: true } }),
    shows: (page) => page.locator("[name$=require_summary]").first().and(page.locator(":checked")),
    noRanks: true,
  },
  corrections: {
    ...tool("corrections", "final"),
    modules: ["admin/{attempts,changes,hiding}.js"],
    change: (ladder) => ladder.admin("PUT", "/api/admin/games/final/players/p3", { hidden: true }),
    shows: (page) => card(page, "Hidden players").getByText("P3"),
    noRanks: true,
  },
  "a player in corrections": {
    ...tool("corrections"),
    modules: ["admin/{corrections,picker}.js"],
    async open(page) {
      await page.getByLabel("Find a player").fill("p151");
      await page.getByRole("option", { name: "P151" }).click();
    },
    ...raise(151),
    shows: (page) => card(page, "This player").getByText("7,491"),
    noRanks: true,
  },
  marks: {
    ...tool("marks", "pub"),
    modules: ["admin/marks/page.js"],
    change: (ladder) => send(ladder, "pub", [{ user_id: "Owls", part: "Music", score: 7 }]),
    shows: text("Owls"),
    noRanks: true,
  },
  "the console's departments": {
    ...tool("overview", "quiz"),
    modules: ["admin/groups.js"],
    change: overtakeAnn,
    shows: (page) => page.locator(".groups").getByText("产品部"),
  },
  history: {
    ...tool("history"),
    modules: ["admin/boards.js", "admin/platform/history.js"],
    ...raise(13, yesterday),
  },
  files: {
    ...tool("files", "screened"),
    modules: ["admin/files.js"],
    change: (ladder) => ladder.admin("POST", "/api/admin/games/screened/reset"),
    shows: (page) => page.getByRole("heading", { name: "Round 2" }),
    noRanks: true,
  },
  finish: { ...tool("finish"), modules: ["admin/finish.js"], ...raise(3) },
  games: {
    ...tool("games"),
    modules: ["admin/platform/{dashboard,switcher}.js"],
    change: (ladder) => ladder.admin("POST", GAMES, { game_id: "late", game_name: "Latecomer" }),
    shows: text("Latecomer"),
    noRanks: true,
  },
  review: {
    ...tool("review"),
    modules: ["admin/screening/{review,case,statistics,notices}.js"],
    async change(ladder) {
      const summary = { answers: Array(10).fill({ seconds: 0.1, correct: true }) };
      const body = { user_id: "bot", score: 99, summary };
      const { id } = await ladder.admin("POST", "/api/games/screened/scores?wait=true", body);
      await ladder.admin("POST", `/api/scores/${id}/appeal`, { message: "I am quick" });
    },
    shows: text("I am quick"),
    noRanks: true,
  },
  "the finish, while a score waits for review": {
    ...tool("finish", "screened"),
    modules: ["admin/undecided.js"],
    change() {}, // The appeal above is its change.
    shows: text("waiting for review"),
  },
  users: {
    ...tool("users"),
    modules: ["admin/platform/users.js"],
    async open(page) {
      await page.getByRole("searchbox").fill("p150");
      await button(page, "Find").click();
    },
    change: (ladder) => ladder.admin("PUT", "/api/users/p150", { name: "Vega" }),
    shows: text("Vega"),
    noRanks: true,
  },
  keys: {
    ...tool("keys"),
    modules: ["admin/keys/page.js"],
    change: (ladder) => makeKey(ladder, "Lobby wall", "reader"),
    shows: text("Lobby wall"),
    noRanks: true,
  },
  webhooks: {
    ...tool("webhooks"),
    modules: ["admin/webhooks/{page,deliveries}.js"],
    async change(ladder) {
      const settings = { url: `${ladder.url}/healthz`, games: ["none"] };
      const { id } = await ladder.admin("POST", "/api/admin/webhooks", settings);
      await ladder.admin("POST", `/api/admin/webhooks/${id}/test`);
    },
    shows: text("webhook.test"),
    noRanks: true,
  },
  trail: {
    ...tool("trail"),
    modules: ["admin/trail/page.js"],
    change: (ladder) =>
      ladder.admin("POST", "/api/admin/api-keys", { name: "Lobby wall", role: "reader" }),
    shows: text("Lobby wall"),
    noRanks: true,
  },
  monitor: {
    ...tool("monitor"),
    modules: ["admin/platform/monitor.js"],
    async change(ladder) {
      // Node closes the stream of a reply that is collected unread.
      ladder.heldStream = await ladder.request("GET", "/api/games/late/leaderboard/live");
    },
    shows: (page) => card(page, "Streams by game and board").getByRole("cell", { name: "late" }),
    noRanks: true,
  },
  scale: {
    ...tool("scale"),
    modules: ["admin/scale/{friends,regions,shards}.js"],
    change: (ladder) => ladder.get("/api/games/run/leaderboard/region/macau"),
    shows: text("Macau"),
    noRanks: true,
  },
};

/** Console pages that show nothing of the server's until it is asked for. */
export const BLANK_TOOLS = ["register"];

/** Modules that use the data layer, but for no view at v6. Each has the test that is named. */
export const ELSEWHERE = {
  "lib/data.js": "this one",
  "admin/embedding.js": "embed.spec.js",
  "lib/image.js": "private.spec.js",
  "admin/keys/secrets.js": "admin-platform.spec.js",
  "admin/entrance.js": "admin-keys.spec.js",
  "admin/{keys/games,own-games,private-game}.js": "admin-roles.spec.js",
  "player/part-field.js": "step-challenge.spec.js",
  "admin/{formats,reveal,unlinked}.js": "admin-people.spec.js",
  "player/platform/{arrival,way-back}.js": "accounts.spec.js",
  "player/receipts.js": "player-receipts.spec.js",
  "player/{quiz,standings}.js": "player.spec.js and live.spec.js",
  "internals/{main,readings,screening,shards}.js": "internals.spec.js",
};
