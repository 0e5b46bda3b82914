// Seasons, past rounds and final results, on the players' page, the wall and the console.

import { button, card, field, goTo, openConsole, press } from "./admin-helpers.js";
import { configure, myRank, names, newRound, play, receipts, row, setState } from "./audience.js";
import { expect, PHONE, test, WALL, zoneAt } from "./harness.js";

const GAMES = "/api/admin/leaderboards";
const HOUR = 3_600_000;

const hoursAgo = (count) => new Date(Date.now() - count * HOUR).toISOString();
const link = (page, name) => page.getByRole("link", { name, exact: true });
const finality = (scope) => scope.locator(".finality").filter({ visible: true });
const light = (page) => page.locator(".freshness");

test("the quiz shows a past round by its own rules", async ({ page, ladder, openPage }) => {
  await configure(ladder, { score_format: "time", decimals: 1, order: "asc" });
  await ladder.submit({ name: "Ann", score: 83.5 });
  await ladder.submit({ name: "Bob", score: 61 });
  await page.goto("/");
  await expect(names(page)).toHaveText(["Bob", "Ann"]);
  await expect(field(page, "Results of")).toHaveCount(0);
  await setState(ladder, { closed: true });
  await expect(finality(page)).toHaveText("Final", { timeout: 20_000 });

  await newRound(ladder);
  await configure(ladder, { score_format: "number", decimals: 0, order: "desc" });
  await page.reload();
  await play(page, { name: "Ann", score: 90 });
  await expect(receipts(page)).toBeVisible();
  await field(page, /^Score$/).fill("95");

  await field(page, "Results of").selectOption("Round 1");
  await expect(names(page)).toHaveText(["Bob", "Ann"]);
  await expect(myRank(page)).toContainText(/2 of 2.*1:23\.5/);
  await expect(finality(page)).toHaveText("Final");
  await expect(receipts(page)).toHaveCount(0);
  await expect(button(page, "Submit")).toHaveCount(0);

  const stranger = await openPage(page.url(), PHONE);
  await expect(row(stranger, "Bob")).toContainText("1:01.0");
  await field(stranger, /^Name$/).fill("Bob");
  await field(stranger, /^Department$/).selectOption("技术部");
  await button(stranger, "Find my rank").click();
  await expect(myRank(stranger)).toContainText("1 of 2");

  await link(page, "Back to the current round").click();
  await expect(myRank(page)).toContainText("1 of 1");
  await expect(field(page, /^Score$/)).toHaveValue("95");

  await openConsole(page, ladder);
  await field(page, "Results of").selectOption("Round 1");
  const standings = card(page, "Standings");
  await expect(standings.getByRole("row").nth(1)).toContainText(/Bob.*1:01\.0/);
  await expect(finality(standings)).toHaveText("Final");
});

test("before a day starts, a player's today is still the date before", async ({ page, ladder }) => {
  const clock = { timezone: zoneAt(2), day_starts_at: "05:00" };
  await configure(ladder, { score_type: "cumulative", parts: "days", ...clock });
  await page.goto("/");
  await play(page, { name: "Ann", score: 7 });
  await expect(receipts(page)).toBeVisible();
  const { scores } = await ladder.admin("GET", "/api/admin/games/quiz/scores");
  const dateBefore = new Date(hoursAgo(24)).toLocaleDateString("sv", { timeZone: clock.timezone });
  expect(scores).toMatchObject([{ part: dateBefore }]);
});

test.describe("with many games", () => {
  test.use({ stage: "v4" });

  test("seasons are set up, played, and looked back on", async ({ page, ladder, openPage }) => {
    const send = (user_id, score, submitted_at) =>
      ladder.admin("POST", "/api/games/run/scores?wait=true", { user_id, score, submitted_at });

    await test.step("a game is registered with a calendar", async () => {
      await openConsole(page, ladder, "New game");
      await field(page, "Game ID").fill("run");
      await field(page, "Title").fill("Run");
      await field(page, /^Time zone/).fill("Europe/Berlin");
      await field(page, "A day starts at").fill("04:00");
      await field(page, "A week starts on").selectOption("Sunday");
      await page.getByRole("checkbox", { name: "Season" }).check();
      await button(page, "Register the game").click();
      await expect(field(page, "The first season starts")).toHaveAccessibleDescription(/need/);
      await field(page, "The first season starts").fill("2099-07-06T04:00");
      await press(page, "Register the game", "is ready");
      const game = await ladder.get("/api/games/run");
      expect(game).toMatchObject({ day_starts_at: "04:00", week_starts_on: "sunday" });
      expect(game.season.every).toBe("6w");
      expect(Date.parse(game.season.starts_at)).toBe(Date.parse("2099-07-06T02:00Z"));

      await goTo(page, "Ranking");
      const boundaries = page.locator(".boundaries");
      await expect(boundaries).toContainText(/Weekly resets on Sunday.*04:00/);
      await expect(boundaries).toContainText("Season 1 ends on Monday, August 17, 2099 at 04:00");
      await field(page, /^Time zone/).fill("America/New_York");
      await press(page, "Save", "saved");
      await expect(boundaries).toContainText(/New_York.*starts on Monday, July 6, 2099 at 04:00/);
    });

    const wall = await openPage("/projector?game=run&dimension=season", WALL);
    await expect(wall.locator(".projector-status")).toContainText(/Season 1\s*Starts in/);

    // The third season is half over.
    const season = { starts_at: hoursAgo(5), every: "2h" };
    await ladder.admin("PATCH", `${GAMES}/run`, { season, submit: "open" });
    await send("Ann", 10, hoursAgo(4));
    await send("Bob", 20, hoursAgo(2));
    await send("Cy", 30);
    await expect(wall.locator(".projector-status")).toContainText(/Season 3\s*Ends in/);
    await expect(names(wall)).toHaveText(["Cy"]);
    await expect(field(page, "A season lasts")).toBeDisabled();
    await wall.close();

    const player = await openPage("/?game=run", WALL);
    await test.step("a player steps back to a final table, which is then revised", async () => {
      await field(player, /^Name$/).fill("Dee");
      await field(player, /^Score$/).fill("40");
      await button(player, "Submit").click();
      await link(player, "Season").click();
      await expect(names(player)).toHaveText(["Dee", "Cy"]);
      await expect(player.getByRole("timer")).toContainText("Ends in");
      await expect(finality(player)).toHaveCount(0);

      await button(player, "Earlier").evaluate((step) => [1, 2, 3].forEach(() => step.click()));
      await expect(names(player)).toHaveText(["Ann"]);
      await player.reload();
      await expect(player.locator(".date")).toHaveText("Season 1");
      await expect(button(player, "Earlier")).toBeDisabled();
      await expect(finality(player)).toHaveText("Final", { timeout: 20_000 });
      await expect(light(player)).toHaveText("Up to date");
      await expect(myRank(player)).toHaveCount(0);
      await expect(receipts(player)).toHaveCount(0);
      await expect(button(player, "Submit")).toHaveCount(0);

      await send("Eve", 15, hoursAgo(4));
      await expect(names(player)).toHaveText(["Eve", "Ann"]);
      await expect(finality(player)).toHaveText("Revised (revision 2)", { timeout: 20_000 });

      await goTo(page, "History");
      await field(page, /^Board$/).selectOption("Season");
      await page.getByRole("button", { name: "Season 1" }).click();
      await expect(finality(card(page, "Season 1"))).toHaveText("Revised (revision 2)");
    });

    await test.step("a past round keeps its seasons when the next has none", async () => {
      await ladder.admin("POST", "/api/admin/games/run/reset");
      await goTo(page, "Ranking");
      await page.getByRole("checkbox", { name: "Season", disabled: false }).uncheck();
      await press(page, "Save", "saved");
      await expect(link(player, "Season")).toHaveCount(0);

      await field(player, "Results of").selectOption("Round 1");
      await expect(player.locator(".date")).toHaveText("Season 3");
      await expect(myRank(player)).toContainText("1 of 2");
      await expect(player.getByRole("timer")).toHaveCount(0);
      await link(player, "All time").click();
      await link(player, "Around me").click();
      await expect(names(player)).toHaveText(["Dee", "Cy", "Bob", "Eve", "Ann"]);
      await expect(light(player)).toHaveText("Up to date");

      await goTo(page, "History");
      await field(page, "Results of").selectOption("Round 1");
      await button(page, "Earlier").click();
      await expect(page.getByRole("table", { name: "Season 2" })).toContainText("Bob");
    });
  });
});
