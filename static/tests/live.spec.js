import { execFileSync } from "node:child_process";
import {
  MARKUP,
  countFetches,
  hide,
  myRank,
  names,
  nextFrames,
  openPaused,
  play,
  players,
  reveal,
  row,
  runUntil,
  seed,
  setHidden,
  setState,
} from "./audience.js";
import { WALL, expect, test } from "./harness.js";

test.use({ stage: "v3" });

const STREAM = /\/api\/leaderboard\/live/;
const light = (page) => page.locator(".freshness");
const streams = async (ladder) =>
  (await ladder.admin("GET", "/api/admin/performance")).sse_connections;

/** Opens a page with a paused clock, so that what it learns it cannot have polled for. */
async function openLive(page, url) {
  await openPaused(page, url);
  await expect(light(page)).toBeVisible();
  await nextFrames(page);
  await expect(light(page)).toContainText("Live");
  await nextFrames(page);
}

test("both pages update by themselves, with arrows, bullets and a count", async ({
  page,
  ladder,
  openPage,
}) => {
  await seed(ladder, 25);
  const wall = await openPage(undefined, WALL);
  await openLive(page, "/");
  await openLive(wall, "/projector");

  const { user_id } = await ladder.submit({ name: MARKUP, score: 99 });
  for (const screen of [page, wall]) {
    await expect(names(screen).first()).toHaveText(MARKUP);
    await expect(light(screen)).toHaveText("Live · 2 online");
    await expect(row(screen, "P9").getByRole("img")).toHaveAccessibleName("Down 1");
    await nextFrames(screen);
    await expect(screen.locator(".bullet bdi")).toHaveText(MARKUP);
    await expect(screen.locator(".bullet")).toContainText("takes No. 1 with 99");
  }

  await hide(ladder, user_id);
  for (const screen of [page, wall]) {
    await expect(row(screen, "P9").getByRole("img")).toHaveAccessibleName("Up 1");
    await nextFrames(screen);
    await expect(screen.getByText(MARKUP)).toHaveCount(0);
    await expect(screen.locator(".bullet")).toHaveCount(0);
  }

  await ladder.submit({ name: "P5", score: 60 });
  await expect(row(page, "P5").getByRole("img")).toHaveAccessibleName("Up 4");
  await runUntil(page, (soon) => expect(page.locator(".bullet")).toHaveText(/P5/, soon));
  await runUntil(page, (soon) => expect(page.locator(".bullet, .arrow")).toHaveCount(0, soon));

  await setState(ladder, { closed: true });
  await reveal(ladder, 3);
  await expect(page.getByText("The contest has closed.")).toBeVisible();
  await runUntil(wall, (soon) => expect(wall.locator(".place.gold")).toContainText("P5", soon));
});

test("my rank is pushed, and a burst of updates costs one refetch", async ({ page, ladder }) => {
  await seed(ladder, 25);
  const fetches = await countFetches(page);
  await page.addInitScript(() => (Math.random = () => 0.5));
  await openLive(page, "/");
  await play(page, { name: "Ann", score: 10 });
  await expect(page.getByRole("status")).toContainText("No. 26 of 26");
  await runUntil(page, (soon) =>
    expect(myRank(page).locator(".my-place")).toHaveText("26 of 26", soon),
  );
  await expect(light(page)).toContainText("Live");
  await expect.poll(() => streams(ladder)).toBe(1);
  await page.clock.runFor(1500);
  await nextFrames(page);

  const before = await fetches("/api/leaderboard?");
  for (const [index, name] of ["X", "Y", "Z"].entries()) {
    await ladder.submit({ name, score: 20 });
    await expect(myRank(page).locator(".my-place")).toHaveText(`${27 + index} of ${27 + index}`);
  }
  expect(await fetches("/api/leaderboard?")).toBe(before);
  await expect(myRank(page).getByRole("definition").last()).toHaveText("29");
  await page.clock.runFor(1500);
  await nextFrames(page);
  await expect(names(page)).toHaveText([...players(25), "X", "Y", "Z", "Ann"]);
  expect(await fetches("/api/leaderboard?")).toBe(before + 1);
  await expect(page.locator(".bullet")).toHaveCount(0);
});

test("a stream that answers 503 is retried after 1, 2, 4 and 8 s, plus jitter", async ({
  page,
  ladder,
}) => {
  await page.addInitScript(() => {
    Math.random = () => 0.25;
    window.tries = [];
    window.EventSource = class extends EventSource {
      constructor(url) {
        super(url);
        const attempt = { at: Date.now() };
        window.tries.push(attempt);
        this.addEventListener("error", () => (attempt.failedAt = Date.now()));
      }
    };
  });
  const tries = () => page.evaluate(() => window.tries);
  await page.route(STREAM, (route) => route.fulfill({ status: 503 }), { times: 4 });
  await openPaused(page, "/");
  await expect(light(page)).toBeVisible();
  await nextFrames(page);

  for (const [index, pause] of [1250, 2250, 4250, 8250].entries()) {
    await expect.poll(async () => (await tries())[index]?.failedAt).toBeDefined();
    await expect(light(page)).toHaveText(index < 3 ? "Reconnecting" : "Disconnected");
    await expect(light(page)).toContainClass(index < 3 ? "warn" : "bad");
    await page.clock.runFor(pause);
    const [failed, next] = (await tries()).slice(index);
    expect(next.at - failed.failedAt).toBe(pause);
  }
  await expect(light(page)).toContainClass("good");
  await ladder.submit({ name: "Ann", score: 80 });
  await expect(names(page)).toHaveText(["Ann"]);
});

test("the eighth tab can submit, since hidden tabs hold no stream", async ({ context, ladder }) => {
  const tabs = [];
  for (let count = 0; count < 8; count++) {
    if (count > 0) await setHidden(tabs.at(-1), true);
    tabs.push(await context.newPage());
    await tabs.at(-1).goto("/");
    await expect(light(tabs.at(-1))).toContainText("Live");
  }
  await expect.poll(() => streams(ladder)).toBe(1);
  await play(tabs[7], { name: "Ann", score: 80 });
  await expect(tabs[7].getByRole("status")).toContainText("Saved.");

  await setHidden(tabs[0], false);
  await expect(names(tabs[0])).toHaveText(["Ann"]);
  await expect(light(tabs[0])).toHaveText("Live · 2 online");
});

for (const [stage, query] of [
  ["v3", ""],
  ["v5", "?game=quiz"],
]) {
  test.describe(`at ${stage}`, () => {
    test.use({ stage });

    test("pages stop saying Live while Redis takes no writes", async ({
      page,
      ladder,
      openPage,
    }) => {
      const [, socket] = /unix:\/\/(\S+)/.exec(ladder.output);
      const limitMemory = (bytes) =>
        execFileSync("redis-cli", ["-s", socket, "CONFIG", "SET", "maxmemory", bytes]);
      await ladder.submit({ name: "Ann", score: 80 });
      await page.goto(`/${query}`);
      const screens = [page, await openPage(`/projector${query}`, WALL)];
      for (const screen of screens) await expect(light(screen)).toContainText("Live");

      limitMemory("1");
      const late = ladder.submit({ name: "Bob", score: 90 });
      for (const screen of screens) {
        await expect(light(screen)).toHaveText("Not updating");
        await expect(screen.locator(".stale")).toContainText(/\d\d:\d\d/);
      }

      limitMemory("0");
      await late;
      for (const screen of screens) {
        await expect(names(screen)).toHaveText(["Bob", "Ann"]);
        await expect(light(screen)).toContainText("Live");
        await expect(screen.locator(".stale")).toHaveCount(0);
      }
    });
  });
}

test.describe("starting at v2", () => {
  test.use({ stage: "v2" });

  test("a projector goes live when the server comes back with the capability", async ({
    page,
    ladder,
  }) => {
    await ladder.submit({ name: "Ann", score: 80 });
    await openPaused(page, "/projector");
    await expect(names(page)).toHaveText(["Ann"]);
    await ladder.stop();
    await runUntil(page, (soon) => expect(page.getByRole("alert")).toBeVisible(soon));
    ladder.stage = "v3";
    await ladder.start();
    await runUntil(page, (soon) => expect(light(page)).toContainText("Live", soon));
    await expect(names(page)).toHaveText(["Ann"]);
  });
});
