// The console of a server with many games. Each test tells one long story, as a start takes seconds.

import { execFileSync, execSync } from "node:child_process";
import {
  attempt,
  button,
  card,
  chooseSheet,
  field,
  goTo,
  loseNextReply,
  openConsole,
  OVERTAKEN,
  pickNewPlayer,
  press,
  refresh,
  tell,
  toast,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";
import { listed, picker } from "./sheets.js";

const GAMES = "/api/admin/leaderboards";
const BOARD = "/api/games/golf/leaderboard";

const dialog = (page) => page.getByRole("dialog");
const rows = (scope) => scope.locator("tbody tr");

/** Presses a button, then the answer to its question. */
async function confirm(page, target, answer, outcome) {
  await target.click();
  await press(page, button(dialog(page), answer), outcome);
}

test("a server with one contest loads none of the platform's code", async ({ page, ladder }) => {
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await openConsole(page, ladder, "Set-up");
  await button(page, "Show the links").click();
  await expect(card(page, "Personal links")).toContainText("once there is a roster");
  await expect(page.getByRole("navigation").getByRole("link")).toHaveCount(8);
  expect(
    requested.filter((url) => /(platform|screening|scale)\/.*\.js|chart|uplot/.test(url)),
  ).toEqual([]);
});

test.describe("v4", () => {
  // Only a token that Ladder made itself can be rotated.
  test.use({ stage: "v4", serverEnv: { LADDER_AUTH__ADMIN_TOKEN: undefined } });

  test("a game's life, from registration to deletion", async ({ page, ladder }) => {
    const link = execFileSync(process.env.LADDER_BINARY, ["link", "--data", ladder.data], {
      env: {},
    });
    [, ladder.token] = /#token=(\w+)/.exec(link);
    await openConsole(page, ladder, "New game");
    await expect(page.getByRole("link", { name: "Monitor" })).toHaveCount(0);
    await tell(LIFE, { page, ladder });
  });
});

const LIFE = {
  async "it is registered with every option"({ page, ladder }) {
    await field(page, "Game ID").fill("Golf!");
    await field(page, "Title").fill("<b>Golf</b>");
    await field(page, "Description").fill("Nine holes");
    for (const choice of [
      "Signed-in players",
      "All added up",
      "The lowest",
      "They share",
      "Monthly",
    ]) {
      await field(page, choice).check();
    }
    await field(page, "Daily").uncheck();
    await expect(field(page, "Time zone")).toHaveValue("Asia/Shanghai"); // The browser's.
    await field(page, "Time zone").fill("Pacific/Auckland");
    await field(page, "Kind of points").selectOption("2");
    await field(page, "Lowest score").fill("-10.5");
    await field(page, "Highest score").fill("many");
    await button(page, "Register the game").click();
    await expect(field(page, "Highest score")).toHaveAccessibleDescription(/Enter a number/);
    await field(page, "Highest score").clear();
    await button(page, "Register the game").click();
    await expect(field(page, "Game ID")).toBeFocused();
    await field(page, "Game ID").fill("golf");
    await press(page, "Register the game", "<b>Golf</b> is ready");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Golf</b>");
    expect(await ladder.get("/api/games/golf")).toMatchObject({
      description: "Nine holes",
      submit: "player",
      score_type: "cumulative",
      order: "asc",
      ties: "shared",
      decimals: 2,
      min_score: -10.5,
      dimensions: ["weekly", "monthly", "alltime"],
      timezone: "Pacific/Auckland",
    });
  },

  async "its rules are free until there is a score"({ page, ladder }) {
    await goTo(page, "Ranking");
    await expect(field(page, "The latest")).toBeEnabled();
    await expect(field(page, "Highest score")).toHaveValue("");
    await goTo(page, "Corrections");
    const entry = card(page, "Enter a score for someone");
    await expect(entry.getByLabel("Department")).toHaveCount(0);
    await pickNewPlayer(entry, "a/b");
    await entry.getByLabel("Score").fill("-1.25");
    await press(page, "Add the score", "Entered -1.25 for a/b.");
    await goTo(page, "Ranking");
    await expect(field(page, "The latest")).toBeDisabled();
    await expect(field(page, "Time zone Locked")).toBeDisabled();
    await field(page, "Highest score").fill("30.5");
    await press(page, "Save", "Settings saved.");
    expect((await ladder.get("/api/games/golf")).max_score).toBe(30.5);
  },

  async "an old season is imported and read week by week"({ page }) {
    const week = Array.from({ length: 12 }, (_, i) => `p${i},Player ${i},${i}.5,2020-03-04`);
    await goTo(page, "Files");
    const sheet = card(page, "Import results");
    await chooseSheet(sheet, ["user_id,name,score,date", ...week, "p0,Player 0,7,2020-03-09"]);
    await expect(picker(sheet, "user_id")).toHaveValue("user_id");
    await expect(listed(sheet, "New players").first()).toContainText("Player 0 p0");
    await press(page, "Import 13 scores", "Imported");
    await chooseSheet(sheet, ["user_id,score", "p1,1.5", "p2,2.5", "p3,9"]);
    await expect(sheet).toContainText("2 rows have no date and equal rows of an earlier sheet");
    await goTo(page, "History");
    await expect(page.getByText("No finished period")).toBeVisible();
    await field(page, /^From/).fill("2020-01-01");
    await button(page, "Show").click();
    await expect(rows(card(page, "2020-W11"))).toHaveText([/Player 0\s*p0\s*7$/]);
    await page.getByRole("button", { name: "2020-W10" }).click();
    await button(card(page, "2020-W10"), "Next").click();
    await expect(rows(card(page, "2020-W10"))).toHaveText([/^11.*10\.5$/, /^12.*11\.5$/]);
    await field(page, /^Board$/).selectOption("Monthly");
    await expect(rows(card(page, "2020-03")).first()).toContainText("Player 1");
  },

  async "a player is found by id and hidden"({ page, ladder }) {
    await goTo(page, "Corrections");
    await field(page, "Find a player").fill("p1");
    await expect(attempt(page, "Player")).toHaveText([/p11/, /p10/, /Player 1\s*p1/]);
    await press(page, button(attempt(page, "Player").last(), "Hide"), "Player 1 is hidden");
    const { entries } = await ladder.get(`${BOARD}?top=2`);
    expect(entries.map((entry) => entry.user_id)).toEqual(["a/b", "p2"]);
  },

  async "the example works as pasted, until the key is rotated"({ page, ladder }) {
    await goTo(page, "Keys");
    const { server_key } = await ladder.admin("GET", "/api/admin/keys");
    await expect(field(page, "Send a score")).toHaveValue(/\$SERVER_KEY/);
    await button(page, "Show the key").click();
    await expect(page.getByRole("textbox", { name: "Server key" })).toHaveValue(server_key);
    const command = await field(page, "Send a score").inputValue();
    const env = { PATH: process.env.PATH }; // No proxy.
    const paste = () => JSON.parse(execSync(command, { env, stdio: "pipe" }));
    expect(paste()).toMatchObject({ user_id: "player-1", status: "confirmed" });
    await confirm(page, button(card(page, "Server key"), "Rotate…"), "Rotate now", "server key");
    await expect(page.getByRole("textbox", { name: "Server key" })).not.toHaveValue(server_key);
    expect(paste().error.code).toBe("unauthorized");
  },

  async "a key is not rotated twice, by two consoles or by two presses"({ page, ladder }) {
    const rotate = button(card(page, "Server key"), "Rotate…");
    const shown = page.getByRole("textbox", { name: "Server key" });
    await rotate.click();
    await expect(dialog(page)).toBeVisible();
    const { value } = await ladder.admin("POST", "/api/admin/keys/server_key/rotate");
    await press(page, "Rotate now", OVERTAKEN);
    await expect(shown).toHaveValue(value);

    await loseNextReply(page);
    await confirm(page, rotate, "Rotate now", "cannot be reached");
    await refresh(page);
    await expect(shown).not.toHaveValue(value);
    await confirm(page, rotate, "Rotate now", "nothing was repeated");
  },

  async "rotation signs the players out, but not the organiser"({ page, ladder }) {
    const body = { name: "Kit" };
    const user = await (await ladder.request("POST", "/api/users", { body })).json();
    const status = async (route, token) => (await ladder.request("GET", route, { token })).status;
    await confirm(page, button(card(page, "Player tokens"), "Rotate…"), "Rotate now", "signed out");
    expect(await status(`/api/users/${user.user_id}`, user.token)).toBe(401);

    // A poll that set out with the old token arrives after the rotation.
    const held = new Promise((hold) => page.route("**/api/admin/addresses", hold, { times: 1 }));
    await refresh(page);
    const poll = await held;
    await confirm(page, button(card(page, "Admin token"), "Rotate…"), "Rotate now", "admin token");
    const retried = page.waitForResponse(
      (reply) => reply.url().endsWith("addresses") && reply.ok(),
    );
    await poll.continue();
    await retried;
    expect(await status(GAMES, ladder.token)).toBe(401);
    [, ladder.token] = (await field(page, "New admin link").inputValue()).split("#token=");
    expect(await status(GAMES, ladder.token)).toBe(200);
    await page.reload();
    await expect(button(page, "Show the key")).toBeVisible();
  },

  async "a user is erased"({ page, ladder }) {
    await ladder.admin("PUT", "/api/users/a%2Fb", { name: "Abe" });
    await goTo(page, "Users");
    await field(page, "User ID or name").fill("a/b");
    await button(page, "Find").click();
    await expect(card(page, "Find a user").getByRole("listitem")).toHaveText([/Abe.*Registered/]);
    await confirm(page, button(page, "Erase…"), "Erase for good", "Abe has been erased.");
    await expect(page.getByText("Nobody was found")).toBeVisible();
    expect((await ladder.get(`${BOARD}?top=1`)).entries[0].user_id).toBe("p2");
    await goTo(page, "Corrections");
    await expect(card(page, "Log of changes")).toContainText("Erased a user");
    await expect(card(page, "Log of changes")).not.toContainText(/Abe|a\/b/);
  },

  async "the dashboard and the switcher find it among many"({ page, ladder }) {
    await Promise.all(
      Array.from({ length: 20 }, (_, i) =>
        ladder.admin("POST", GAMES, { game_id: `g${i}`, game_name: `Game ${i}` }),
      ),
    );
    await goTo(page, "All games");
    const games = card(page, "Games");
    await expect(games).toContainText("1–12 of 22");
    await button(games, "Next").click();
    await field(page, "Find a game").fill("GOLF");
    await expect(rows(games).getByRole("cell")).toHaveText([
      /golf/,
      "–",
      "1",
      "1",
      "–",
      "12",
      /\d/,
      /Player 2\s*2\.5/,
    ]);
    await field(page, "Find a game").fill("g19");
    await games.getByRole("link", { name: "Game 19" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Game 19");
    await goTo(page, "Set-up");
    await button(page, "Switch game").click();
    await dialog(page).getByLabel("Find a game").fill("golf");
    await expect(dialog(page).getByRole("link")).toHaveCount(1);
    await page.keyboard.press("Enter");
    await expect(field(page, "Title")).toHaveValue("<b>Golf</b>");
  },

  async "its rules are free again in a new round"({ page, ladder }) {
    await ladder.admin("POST", "/api/admin/games/golf/reset");
    await goTo(page, "Ranking");
    await expect(field(page, "The latest")).toBeEnabled();
    await goTo(page, "Set-up");
  },

  async "another game with its id is not deleted in its place"({ page, ladder }) {
    await button(page, "Delete…").click();
    await field(page, "Type golf").fill("golf");
    // The page must not see the moment without a game, or it would close the question by itself.
    await page.route("**/api/games/golf", () => {});
    await ladder.admin("DELETE", `${GAMES}/golf`);
    await ladder.admin("POST", GAMES, { game_id: "golf", game_name: "Second golf" });
    await page.unroute("**/api/games/golf");
    await press(page, "Delete for good", `${OVERTAKEN} This game was deleted`);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Second golf");
  },

  async "it is deleted by typing its id"({ page, ladder }) {
    await button(page, "Delete…").click();
    await field(page, "Type golf").fill("gol");
    await expect(button(page, "Delete for good")).toBeDisabled();
    await field(page, "Type golf").fill("golf");
    await page.keyboard.press("Enter");
    await expect(toast(page)).toContainText("has been deleted");
    await expect(card(page, "Games")).toContainText("of 21");
    expect((await ladder.request("GET", BOARD)).status).toBe(404);
  },
};

test.describe("v5", () => {
  test.use({ stage: "v5" });

  test("the monitor charts one instance, and its streams by board", async ({ page, ladder }) => {
    await ladder.admin("POST", GAMES, { game_id: "golf", game_name: "Golf" });
    await openConsole(page, ladder, "Monitor");
    await expect(page.getByText("one instance’s")).toBeVisible();
    await expect(page.locator(".chart figcaption b")).toHaveText(Array(12).fill(/^[\d.,]+( ms)?$/));

    const open = (dimension) => ladder.request("GET", `${BOARD}/live?dimension=${dimension}`);
    const streams = await Promise.all(["daily", "daily", "alltime"].map(open));
    await ladder.submit({ name: "Ann", score: 1 });
    await expect(card(page, "Scores a second").locator("b")).not.toHaveText("0");
    await expect(card(page, "Open streams").locator("b")).toHaveText("4"); // with the console's own
    const boards = card(page, "Streams by game and board");
    await expect(rows(boards)).toHaveText(["golfDaily2", "golfAll time1", "quizAll time1"]);
    await expect(boards.locator("canvas")).toBeVisible();
    await Promise.all(streams.map((stream) => stream.body.cancel()));

    await goTo(page, "Keys");
    await confirm(
      page,
      button(card(page, "Admin token"), "Rotate…"),
      "Rotate now",
      "configuration",
    );
    await button(page, "Show the key").click();
    await expect(button(page, "Hide the key")).toBeVisible();
  });
});
