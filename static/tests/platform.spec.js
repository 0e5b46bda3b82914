import { writeFile } from "node:fs/promises";
import {
  MARKUP,
  button,
  field,
  myRank,
  names,
  play,
  players,
  receipts,
  row,
  submitButton,
} from "./audience.js";
import { NOON_ZONE, PHONE, expect, test, topOf } from "./harness.js";

test.use({ contextOptions: { reducedMotion: "reduce" } });

const link = (page, name) => page.getByRole("link", { name, exact: true });
const centre = (page) => page.getByRole("complementary", { name: "Personal centre" });
const light = (page) => page.locator(".freshness");
const accountOf = (page) => page.evaluate(() => JSON.parse(localStorage["ladder.account"]));
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

const register = (ladder, game_id, settings) =>
  ladder.admin("POST", "/api/admin/leaderboards", {
    game_id,
    game_name: game_id,
    timezone: NOON_ZONE,
    ...settings,
  });

/** Sends scores as a game's server does. Each is `[user_id, score, submitted_at?]`. */
function send(ladder, game, ...rows) {
  const scores = rows.map(([user_id, score, submitted_at]) => ({ user_id, score, submitted_at }));
  return ladder.admin("POST", `/api/games/${game}/scores/batch?wait=true`, { scores });
}

async function enter(page, score, time = "") {
  await field(page, "Score").fill(score);
  await field(page, "Time (seconds)").fill(time);
  await submitButton(page).click();
}

/** Notes every script that a page loads. */
function scriptsOf(page) {
  const scripts = [];
  page.on("request", (request) => scripts.push(new URL(request.url()).pathname.split("/").pop()));
  return scripts;
}

test.describe("v4", () => {
  test.use({ stage: "v4" });

  test("a player finds a game, joins it, and looks through its periods", async ({
    page,
    ladder,
    openPage,
  }) => {
    await register(ladder, "darts", { submit: "player", decimals: 6, score_type: "latest" });
    await Promise.all(players(45).map((id) => register(ladder, id.toLowerCase())));
    await send(
      ladder,
      "darts",
      ["P2", 9, daysAgo(3)],
      ["P1", 8, daysAgo(3)],
      ["P1", 7, daysAgo(2)],
    );
    await send(ladder, "darts", ...players(60).map((id, index) => [id, 100 - index]));
    const scripts = scriptsOf(page);
    await page.goto("/");

    await test.step("the form's boxes line up between the side panels", async () => {
      expect(await topOf(field(page, "Time (seconds)"))).toBe(await topOf(field(page, "Score")));
    });

    await test.step("the quiz is one of the games", async () => {
      await play(page, { name: "Ann", score: 80 });
      await expect(myRank(page)).toContainText("1 of 1");
      await expect(centre(page)).toContainText("No. 1 in 技术部");
      await expect(button(page, "Show more (7 left)")).toBeVisible();
      await page.getByRole("searchbox").fill("DART");
      await link(page, "darts").click();
      await expect(page).toHaveURL("/?game=darts");
      await expect(names(page)).toHaveText(players(50));
      await page.goBack();
      await expect(names(page)).toHaveText(["Ann"]);
      await page.goForward();
    });

    await test.step("a first score signs up, and no digit is lost", async () => {
      await field(page, "Name").fill(MARKUP);
      await enter(page, "9007199254.740991");
      await expect(row(page, MARKUP).locator(".score")).toHaveText("9,007,199,254.740991");
      await enter(page, "0.0000001");
      await expect(page.locator("#score-error")).toContainText("at most 6 decimal places");
      await enter(page, "－.５");
      await expect(myRank(page)).toContainText("61 of 61 -0.5");
      const { user_id } = await accountOf(page);
      const renewal = page.waitForResponse(`/api/users/${user_id}/token`);
      await page.reload();
      expect((await renewal).status()).toBe(200);
      await expect(centre(page).locator(".ranks dd")).toHaveText(Array(3).fill("61 of 61"));
    });

    await test.step("paging and around me", async () => {
      await link(page, "Around me").click();
      await expect(names(page)).toHaveText([...players(60, 51), MARKUP]);
      await link(page, "Back to the top").click();
      await expect(names(page)).toHaveCount(50);
      await button(page, "Next").click();
      await expect(page.getByText("51–61 of 61")).toBeVisible();
    });

    await test.step("any player's trend, and past days", async () => {
      await field(page, "Look up a player by ID").fill("P1");
      await button(page, "Look up").click();
      const chart = page.getByRole("dialog", { name: "P1" }).getByRole("img");
      await expect(chart).toHaveAccessibleName(/^Rank trend: [^,]+ #2, [^,]+ #1, [^,]+ #1$/);
      await page.keyboard.press("Escape");
      await link(page, "Daily").click();
      await expect(page.getByRole("timer")).toContainText("Resets in");
      await expect(receipts(page)).toHaveText(
        "Saved. You are No. 61 of 61 on the overall all-time board.",
      );
      await field(page, "Date").fill(daysAgo(3).slice(0, 10));
      await expect(names(page)).toHaveText(["P2", "P1"]);
      await button(page, "Later").click();
      await expect(names(page)).toHaveText(["P1"]);
      await button(page, "Earlier").click();
      await expect(names(page)).toHaveText(["P2", "P1"]);
      const shownDay = () => Date.parse(new URL(page.url()).searchParams.get("period"));
      const before = shownDay();
      await button(page, "Earlier").evaluate((earlier) => [1, 2, 3].forEach(() => earlier.click()));
      await expect.poll(shownDay).toBe(before - 3 * 86_400_000);
      await link(page, "Back to today").click();
      await expect(names(page)).toHaveCount(50);
    });

    await test.step("a date is typed key by key", async () => {
      // It passes through a day yet to come, and reads the same whether day or month is first.
      await field(page, "Date").pressSequentially("12122020");
      await expect(field(page, "Date")).toHaveValue("2020-12-12");
      await expect(page).toHaveURL(/date=2020-12-12/);
      await link(page, "Back to today").click();
      await expect(field(page, "Date")).toHaveValue(daysAgo(0).slice(0, 10));
    });

    await test.step("a stranger's link to a player, who is then erased", async () => {
      const stranger = await openPage("/?game=darts&dimension=daily&around=P30");
      await expect(stranger.locator(".own-line")).toContainText("Around P30");
      await ladder.admin("DELETE", "/api/users/P30");
      await expect(stranger.getByText("This player is not on this board.")).toBeVisible();
      await expect(names(stranger)).toHaveCount(0);

      await ladder.admin("PATCH", "/api/admin/leaderboards/p8", { submit: "server" });
      await expect(button(stranger, "Sign up")).toBeVisible();
      await stranger.getByRole("searchbox").fill("p8");
      await link(stranger, "p8").click();
      await expect(centre(stranger)).toContainText("Pick any player");
      await expect(button(stranger, "Sign up")).toHaveCount(0);
      await stranger.close();
    });

    await test.step("one stream, and no module of a later stage", async () => {
      const streams = async () =>
        (await ladder.admin("GET", "/api/admin/performance")).sse_connections;
      await expect.poll(streams).toBe(1);
      expect(
        scripts.filter((name) => /^(deltas|friends|regions|tiers|screening)\.js/.test(name)),
      ).toEqual([]);
    });

    await test.step("a withdrawn token and code are dropped, with a word", async () => {
      await ladder.admin("POST", `/api/users/${(await accountOf(page)).user_id}/recovery-code`);
      await ladder.admin("POST", "/api/admin/keys/player_tokens/rotate");
      await page.reload();
      await expect(centre(page).getByRole("alert")).toContainText("Your sign-in has expired");
    });

    await test.step("a personal link on a phone, and the projector", async () => {
      await ladder.admin("PATCH", "/api/admin/leaderboards/p7", { submit: "roster" });
      const { people } = await ladder.admin(
        "PUT",
        "/api/admin/games/p7/roster",
        "user_id,name\nmei,Mei\n",
      );
      const { search, hash } = new URL(people[0].link);
      const phone = await openPage(`/${search}${hash}`, PHONE);
      await page.goto("/projector?game=p7&dimension=weekly");
      await button(phone, "Add score").click();
      await expect(field(phone, "Name")).toHaveValue("Mei");
      await enter(phone, "12");
      await expect(names(page)).toHaveText(["Mei"]);
      await expect(page.locator(".projector-status")).toContainText("Weekly");
      await expect(page.locator(".address")).toContainText("?game=p7");
      await expect(receipts(phone)).toBeInViewport();
      await button(phone, "Games").click();
      await link(phone, "darts").click();
      await button(phone, "Add score").click();
      await expect(field(phone, "Name")).toBeEmpty();
      await expect(names(phone)).toHaveCount(50);
      expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
      await ladder.admin("DELETE", "/api/admin/leaderboards/darts");
      await expect(phone.getByRole("alert")).toHaveText("There is no game called “darts”.");
    });
  });
});

test.describe("v5", () => {
  test.use({ stage: "v5" });

  test("a board follows deltas, and resumes from the table that it kept", async ({
    page,
    ladder,
  }) => {
    await register(ladder, "golf", { order: "asc" });
    await send(ladder, "golf", ...players(20).map((id, index) => [id, 70 + index]));
    await page.addInitScript(() => {
      window.heard = [];
      window.EventSource = class extends EventSource {
        constructor(url) {
          super(url);
          this.addEventListener("message", ({ data }) => window.heard.push(JSON.parse(data).type));
          window.stream = this;
        }
      };
    });
    const heard = () =>
      page.evaluate(() => [...new Set(window.heard)].filter((type) => /snapshot|delta/.test(type)));
    const breakStream = () =>
      page.evaluate(() => {
        window.heard = [];
        window.stream.dispatchEvent(new Event("error"));
      });
    // With no board to fetch, all that the page shows has come by the stream.
    await page.route(/leaderboard\?/, (route) => route.abort());
    await page.goto("/?game=golf");
    await expect(names(page)).toHaveText(players(20));
    for (const [index, id] of ["P20", "P19", "P18"].entries())
      await send(ladder, "golf", [id, 60 - index]);
    const shuffled = [...players(20, 18), ...players(17)];
    await expect(names(page)).toHaveText(shuffled);
    await expect(page.locator("td.rank")).toHaveText(players(20).map((id) => id.slice(1)));
    expect(await heard()).toEqual(["snapshot", "delta"]);

    const stream = /leaderboard\/live/;
    await page.route(stream, (route) => route.fulfill({ status: 503 }));
    await breakStream();
    await send(ladder, "golf", ["P17", 50]);
    await expect(page.getByRole("alert")).toContainText("Out of date since");
    await expect(names(page)).toHaveText(shuffled);
    await page.unroute(stream);
    await expect(page.locator(".gold", { hasText: "P17" }).getByRole("img")).toHaveAccessibleName(
      "Up 19",
    );
    await expect(page.getByRole("alert")).toHaveCount(0);
    expect(await heard()).toEqual(["delta"]);

    // A delta on some other table is refused, and the page starts afresh.
    const stray = { type: "delta", base: "another", id: "next", edits: [] };
    const answer = { contentType: "text/event-stream", body: `data: ${JSON.stringify(stray)}\n\n` };
    await page.route(stream, (route) => route.fulfill(answer), { times: 1 });
    await breakStream();
    await expect.poll(heard).toEqual(["delta", "snapshot"]);
    await expect(light(page)).toContainText("Live");
    await expect(names(page)).toHaveCount(20);
  });
});

test.describe("v6", () => {
  test.use({ stage: "v6" });

  test("regions, tiers and friends", async ({ page, ladder }) => {
    const tiers = [
      { name: "Gold", min_score: 80 },
      { name: "Iron", min_score: 0 },
    ];
    const anticheat = { max_per_minute: 0 };
    await register(ladder, "run", { submit: "player", tiers, anticheat });
    await ladder.admin("PUT", "/api/users/bo", { name: "Bo", region_id: "tibet" });
    await ladder.admin("PUT", "/api/users/cy", { name: "Cy", region_id: "shanghai" });
    await ladder.admin("PUT", "/api/users/di", { name: "Di" });
    await send(ladder, "run", ["bo", 90], ["cy", 40]);
    // The board is drawn while the list of regions is still on its way.
    let release;
    const drawn = new Promise((resolve) => (release = resolve));
    await page.route("/api/regions", (route) => drawn.then(() => route.continue()), { times: 1 });
    await page.goto("/?game=run");
    await expect(names(page)).toHaveText(["Bo", "Cy"]);
    release();
    await field(centre(page), "Your region").selectOption("Shanghai");
    await field(page, "Your name").fill("Al");
    await button(page, "Sign up").click();
    await expect(field(page, "Name")).toHaveValue("Al");
    await enter(page, "60");
    await expect(names(page)).toHaveText(["Bo", "Al", "Cy"]);

    await test.step("tiers", async () => {
      await expect(myRank(page)).toContainText("Iron #1");
      await page.getByRole("link", { name: "Iron 0+ 2 players" }).click();
      await expect(names(page)).toHaveText(["Al", "Cy"]);
    });

    await test.step("a region, a move, and the map by keyboard", async () => {
      await link(page, "My region").click();
      await expect(myRank(page)).toContainText("1 of 2");
      await centre(page).getByText("Account").click();
      const saved = [];
      page.on("request", (sent) => sent.method() === "PUT" && saved.push(sent.postDataJSON()));
      await field(page, "Your region").pressSequentially("Sichuan");
      await expect(field(page, "Your region")).toBeFocused();
      await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
      await expect(names(page)).toHaveText(["Al"]);
      await expect(button(page, "Save")).toBeFocused();
      expect(saved).toEqual([{ region_id: "sichuan" }]);
      await link(page, "Map").click();
      await expect(page.locator(".map").getByRole("link")).toHaveCount(34);
      await expect(page.locator(".map text")).toHaveText(["Bo", "Al", "Cy"]);
      await expect(page.locator(".leaders a").first()).toHaveText("Tibet Bo 90");
      await link(page, "Tibet: Bo leads with 90").press("Enter");
      await expect(names(page)).toHaveText(["Bo"]);
    });

    await test.step("friends", async () => {
      const { user_id } = await accountOf(page);
      const { token } = await ladder.admin("POST", "/api/users/bo/token");
      await ladder.request("PUT", `/api/users/bo/friends/${user_id}`, { token });
      await button(page, "Bo").click();
      await button(page, "Add friend").click();
      await expect(button(page, "Remove friend")).toBeVisible();
      await button(page, "Close").click();
      await link(page, "Friends").click();
      await expect(names(page)).toHaveText(["Bo", "Al"]);
      await expect(row(page, "Bo").locator(".activity")).toHaveText(/Online\s*\+90/);
      await field(page, "A friend’s ID").fill("nobody");
      await button(page, "Add").click();
      await expect(page.getByRole("alert")).toContainText("no such user");
      await field(page, "A friend’s ID").fill("di");
      await button(page, "Add").click();
      await expect(page.getByRole("group", { name: "Not ranked yet" })).toContainText("Di");
      await button(page, "Remove Bo").click();
      await expect(names(page)).toHaveText(["Al"]);
    });

    await test.step("the list of friends keeps up with their board, or says why not", async () => {
      const list = page.getByRole("region", { name: "My friends" });
      const friends = `/api/users/${(await accountOf(page)).user_id}/friends`;
      await ladder.admin("PUT", `${friends}/cy`);
      await send(ladder, "run", ["cy", 41]);
      await expect(names(page)).toHaveText(["Al", "Cy"]);
      await expect(list.locator("li bdi")).toHaveText(["Cy", "Di"]);

      await page.route(friends, (route) => route.abort());
      await page.reload();
      await expect(list.getByRole("status")).toContainText("could not be listed");
      await expect(list.getByRole("heading")).not.toContainText("0");
      await page.unroute(friends);
    });

    await test.step("leaders on one score get their medals by time", async () => {
      await register(ladder, "tie");
      await ladder.admin("PUT", "/api/users/di", { region_id: "beijing" });
      const scores = Object.entries({ bo: 20, cy: 60, di: 90 }).map(([user_id, time_spent]) => ({
        user_id,
        time_spent,
        score: 950,
      }));
      await ladder.admin("POST", "/api/games/tie/scores/batch?wait=true", { scores });
      await page.goto("/?game=tie&scope=map");
      await expect(page.locator(".leaders a:not(.vacant) bdi")).toHaveText(["Bo", "Cy", "Di"]);
      await expect(page.locator(".leaders .gold bdi, .map text.gold")).toHaveText(["Bo", "Bo"]);

      await page.goto("/?scope=map");
      await expect(page.getByText("No scores yet.")).toBeVisible();
      await expect(link(page, "Map")).toHaveCount(0);
    });

    await test.step("the operator's own map", async () => {
      const geometry = {
        type: "Polygon",
        coordinates: [
          [
            [0, 50],
            [4, 50],
            [2, 53],
            [0, 50],
          ],
        ],
      };
      const features = [{ type: "Feature", properties: { id: "tibet", name: MARKUP }, geometry }];
      const file = `${ladder.data}.geojson`;
      await writeFile(file, JSON.stringify({ type: "FeatureCollection", features }));
      ladder.env = { LADDER_REGIONS__MAP_FILE: file, LADDER_AUTH__SIGNUP: "false" };
      await ladder.stop();
      await ladder.start();
      await page.goto("/?game=run&scope=map");
      await expect(page.locator(".map").getByRole("link")).toHaveAccessibleName(
        `${MARKUP}: Bo leads with 90`,
      );
    });

    await test.step("where nobody may sign up, an open game takes a guest", async () => {
      await register(ladder, "fair", { submit: "open" });
      await centre(page).getByText("Account").click();
      await button(page, "Sign out").click();
      await button(page, "Sign out for good").click();
      await expect(page.getByText("nobody can sign up here")).toBeVisible();
      await expect(submitButton(page)).toHaveCount(0);
      await expect(button(page, "Sign up")).toHaveCount(0);
      await expect(link(page, "Friends")).toHaveCount(0);
      await page.goto("/?game=fair");
      await field(page, "Name").fill("Eve");
      await enter(page, "7");
      await expect(page.locator(".mine .name")).toHaveText("Eve");
    });
  });
});
