// The console and the diagram of a server that screens scores and has shards.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import {
  appealed,
  attempt,
  button,
  card,
  field,
  goTo,
  openConsole,
  overtakeNextAction,
  OVERTAKEN,
  press,
  refresh,
  run,
  tell,
  tooGood,
} from "./admin-helpers.js";
import { expect, test as base, topOf } from "./harness.js";

const BOARD = "/api/games/run/leaderboard";

/** Answers so evenly timed that the score is held. */
const EVEN_TIMES = Array(10).fill(5);

const test = base.extend({
  /** A Redis to add as a shard, and to kill. */
  spare: async ({}, use) => {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address();
    await once(probe.close(), "close");
    const redis = spawn("redis-server", ["--bind", "127.0.0.1", "--port", port, "--save", ""]);
    await once(redis, "spawn");
    await use({ url: `redis://127.0.0.1:${port}`, kill: () => redis.kill("SIGKILL") });
    redis.kill("SIGKILL");
  },
});

test.use({ stage: "v6", reducedMotion: "reduce", serverEnv: { LADDER_REGIONS__COLD: "tibet" } });

test("a game is screened, reviewed and watched", async ({ page, spare, ladder }) => {
  await openConsole(page, ladder, "New game");
  await tell(STORY, { page, ladder, spare });
});

const ranked = async (ladder) =>
  (await ladder.get(BOARD)).entries.map(({ user_id, score }) => `${user_id} ${score}`);

/** Changes the server's real replies, for a fault that a test cannot bring about from outside. */
function amend(page, route, change) {
  return page.route(`**/api/admin/${route}`, async (request) => {
    await request.fulfill({ json: { ...(await (await request.fetch()).json()), ...change } });
  });
}

const STORY = {
  async "it is registered in partitions, and given tiers"({ page, ladder }) {
    await field(page, "Game ID").fill("run");
    await field(page, "Title").fill("Run");
    await field(page, "Partitions").fill("2");
    await press(page, "Register the game", "Run is ready");

    await goTo(page, "Ranking");
    for (const [index, name] of ["Tin", "Gold"].entries()) {
      await button(page, "Add a tier").click();
      await field(page, `Name of tier ${index + 1}`).fill(name);
    }
    await button(page, "Save").click();
    await expect(card(page, "Tiers").getByRole("alert")).toContainText("a number");
    await button(page, "Remove tier 1").click();
    await field(page, "Lowest score of tier 1").fill("80");
    await press(page, "Save", "Settings saved.");
    expect(await ladder.get("/api/games/run")).toMatchObject({
      partitions: 2,
      tiers: [{ name: "Gold", min_score: 80 }],
    });
  },

  async "its thresholds are changed"({ page, ladder }) {
    await goTo(page, "Checks");
    await expect(field(page, "Standard deviations allowed")).toHaveValue("3");
    expect(await topOf(field(page, "Least variation")), "a wrapped label").toBe(
      await topOf(field(page, "Quickest answer")),
    );
    await field(page, "Scores a minute").clear();
    await field(page, "Highest plausible score").fill("500");
    await field(page, "Earlier scores needed").fill("1");
    await button(page, "Save").click();
    await expect(field(page, "Earlier scores needed")).toHaveAccessibleDescription(/2.+20/);
    await field(page, "Earlier scores needed").fill("4");
    await button(page, "Save").click();
    await expect(page.locator(".unsaved")).toHaveCount(0);
    const { games } = await ladder.admin("GET", "/api/admin/leaderboards");
    expect(games.at(-1).anticheat).toMatchObject({
      max_per_minute: 0,
      max_score: 500,
      min_history: 4,
      sigmas: 3,
    });
  },

  async "a held score is announced, confirmed, and rejected after all"({ page, ladder }) {
    const file = card(page, "The score under review");
    await tooGood(ladder);
    await expect(page.locator(".news")).toContainText("ada’s score of 95 is held.");
    await page.getByRole("link", { name: "Review it" }).click();
    await expect(file).toContainText("better than the player’s mean of 50");
    await expect(file.getByRole("img").first()).toHaveAccessibleName(/50; 54; 48; 52; 46; 95$/);
    await expect(file.getByRole("img").last()).toHaveAccessibleName(/4; 7.5; 3; 9; 5$/);

    await field(page, "Note").fill("Seen in person");
    await appealed(ladder, "<b>I am quick</b>");
    await expect(page.getByRole("link", { name: "Review 2" })).toBeVisible();
    await press(page, "Confirm", "Confirmed ada’s score of 95.");
    expect(await ranked(ladder)).toEqual(["ada 95"]);
    await press(page, "Reject after all", "Rejected ada’s score of 95.");
    expect(await ranked(ladder)).toEqual(["ada 54"]);
  },

  async "an appeal is heard, and rejections are listed"({ page, ladder }) {
    const file = card(page, "The score under review");
    await button(page, "Next score").click();
    await expect(file).toContainText("<b>I am quick</b>");
    await expect(file).toContainText("The median answer took 0.1 s.");
    await press(page, "Confirm", "Confirmed bot’s score of 99.");
    await expect(page.getByText("Nothing is waiting.")).toBeVisible();

    await run(ladder, "cy", 900);
    await button(page, "Rejected").click();
    await expect(file).toContainText("The highest plausible score is 500.");
    await page.getByRole("button", { name: /^ada/ }).click();
    await expect(field(page, "Note")).toHaveValue("Seen in person");
  },

  async "a rejected score is listed so, and restoring it asks"({ page, ladder }) {
    await goTo(page, "Corrections");
    await expect(attempt(page, /^95/).locator(".badge")).toHaveText("Rejected");
    await expect(card(page, "Log of changes")).toContainText("Rejected 95 by ada");
    await button(attempt(page, /^95/), "Restore").click();
    await expect(page.getByRole("dialog")).toContainText("overrules that verdict");
    await press(page, "Overrule and restore", "Restored ada’s score of 95.");
    expect(await ranked(ladder)).toEqual(["bot 99", "ada 95"]);
  },

  async "a notice of any game comes at once, and goes once it is decided"({ page, ladder }) {
    const summary = { answers: EVEN_TIMES.map((seconds) => ({ seconds, correct: true })) };
    const { id } = await ladder.submit({ name: "Kit", score: 70, summary });
    // Twice the time that is promised, for a machine that is busy with other tests.
    await expect(page.locator(".news")).toContainText("Kit’s score of 70", { timeout: 4000 });
    await ladder.admin("PUT", `/api/admin/anticheat/scores/${id}/verdict`, { verdict: "reject" });
    await expect(page.locator(".news")).toBeEmpty({ timeout: 4000 });
  },

  async "a notice opens its own case, and Finish warns of it"({ page, ladder }) {
    const file = card(page, "The score under review");
    const id = await run(ladder, "dee", 200, EVEN_TIMES);
    await page.getByRole("link", { name: "Review it" }).click();
    await expect(file).toContainText("dee");
    await page.reload();
    await expect(file).toContainText("dee");
    await expect(page).toHaveURL(new RegExp(`#review/${id}$`));

    await goTo(page, "Finish");
    const winners = card(page, "Check the winners");
    await expect(winners).toContainText("1 score of this round is waiting for review.");
    await expect(winners).not.toContainText("true standings");
    await button(page, "Start a new round").click();
    await expect(page.getByRole("dialog")).toContainText("A new round rejects such scores");
    await page.getByRole("dialog").getByRole("link", { name: "Review dee’s 200" }).click();
    await overtakeNextAction(page);
    await press(page, "Reject", OVERTAKEN);
    await expect(button(file, "Confirm after all")).toBeVisible();

    await goTo(page, "Finish");
    await expect(winners).toContainText("These are the true standings.");
    await goTo(page, "Review");
  },

  async "the statistics show each stage, and what is set aside"({ page }) {
    const message = { partition: 1, offset: 7, value: "<i>", problem: "not JSON", at: new Date() };
    await amend(page, "anticheat/set-aside", { messages: [message] });
    await refresh(page);
    await expect(card(page, "Screening")).toContainText(/Consumer lag \d/);
    await expect(page.locator(".stages li").first()).toContainText("90% of 10 passed");
    await expect(card(page, "Set aside")).toContainText("1/7not JSON<i>");
  },

  async "shards, friends and regions show their load"({ page, ladder, spare }) {
    await ladder.admin("POST", "/api/admin/shards", { url: spare.url });
    await ladder.admin("GET", `${BOARD}/friends?user_id=ada`);
    for (const top of [1, 2, 3, 4])
      await ladder.get(`${BOARD}/region/tibet?dimension=weekly&top=${top}`);
    await ladder.get("/api/games/quiz/leaderboard/region/beijing");

    await goTo(page, "Scale");
    await expect(card(page, "Redis shards")).toContainText(/Balance [\d.]+%/);
    await expect(page.locator(".shards li")).toContainText(["2 games", "0 games"]);
    await expect(card(page, "Friends’ boards").getByRole("img")).toHaveAccessibleName(/: 1(;|$)/);
    await expect(page.getByRole("row", { name: "Tibet" })).toContainText("75% 4 reads");
    await expect(page.getByRole("row", { name: "Beijing" })).toContainText("Hot 1 read");
  },

  async "the diagram has this stage's parts, and shows those that are down"({ page, spare }) {
    await page.getByRole("link", { name: "Under the hood" }).click();
    await expect(page.getByRole("heading", { level: 2 })).toHaveText([
      "Pages",
      "Intake",
      "PostgreSQL",
      "Kafka",
      "Redis",
      "Instances",
      "Streams",
    ]);
    await expect(card(page, "Kafka")).toContainText(/Running.*Passed5/);
    await expect(
      card(page, "Redis")
        .getByRole("row", { name: /run:.*global:daily/ })
        .first(),
    ).toContainText(/\d:\d\d:\d\d/);

    spare.kill();
    await amend(page, "anticheat/stats", { consumer_lag: null });
    await amend(page, "internals", { postgres: { up: false } });
    await expect(page.locator(".shards li").last()).toContainText("Down");
    await expect(page.locator(".part.down h2")).toHaveText(["PostgreSQL", "Kafka"]);
    await page.unrouteAll({ behavior: "wait" });
  },
};
