import { execFileSync } from "node:child_process";
import {
  MARKUP,
  configure,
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

const STREAM = /\/leaderboard\/live/;
const light = (page) => page.locator(".freshness");
const streams = async (ladder) =>
  (await ladder.admin("GET", "/api/admin/performance")).sse_connections;

async function openLive(page, url) {
  await page.goto(url);
  await expect(light(page)).toContainText("Live");
}

test("both pages update by themselves, with arrows, bullets and a count", async ({
  page,
  ladder,
  openPage,
}) => {
  await seed(ladder, 25);
  const wall = await openPage(undefined, WALL);
  const screens = [page, wall];
  for (const screen of screens) {
    // With no board to fetch and the clock paused, all that is shown has come by the stream.
    await screen.route(/leaderboard\?/, (route) => route.abort());
    await openPaused(screen, screen === wall ? "/projector" : "/");
    await runUntil(screen, (soon) => expect(light(screen)).toContainText("Live", soon));
  }
  /** Moves the clock by no more than the rest between two paints, so that arrows stay. */
  const onNextPaint = async (screen, assertion) => {
    await expect(async () => {
      await screen.clock.runFor(100);
      await assertion({ timeout: 200 });
    }).toPass({ intervals: [0] });
    await nextFrames(screen);
  };

  const { user_id } = await ladder.submit({ name: MARKUP, score: 99 });
  for (const screen of screens) {
    await onNextPaint(screen, (soon) => expect(names(screen).first()).toHaveText(MARKUP, soon));
    await expect(row(screen, "P9").getByRole("img")).toHaveAccessibleName("Down 1");
    await expect(screen.locator(".bullet bdi")).toHaveText(MARKUP);
    await expect(screen.locator(".bullet")).toContainText("takes No. 1 with 99");
    await onNextPaint(screen, (soon) => expect(light(screen)).toHaveText("Live · 2 online", soon));
  }

  await hide(ladder, user_id);
  for (const screen of screens) {
    await onNextPaint(screen, (soon) => expect(names(screen).first()).toHaveText("P1", soon));
    await expect(row(screen, "P9").getByRole("img")).toHaveAccessibleName("Up 1");
    await expect(screen.getByText(MARKUP)).toHaveCount(0);
    await expect(screen.locator(".bullet")).toHaveCount(0);
  }

  await ladder.submit({ name: "P5", score: 60 });
  await onNextPaint(page, (soon) => expect(names(page).first()).toHaveText("P5", soon));
  await expect(row(page, "P5").getByRole("img")).toHaveAccessibleName("Up 4");
  await expect(page.locator(".bullet")).toHaveText(/P5/);
  await runUntil(page, (soon) => expect(page.locator(".bullet, .arrow")).toHaveCount(0, soon));

  await setState(ladder, { closed: true });
  await reveal(ladder, 3);
  const closed = page.getByText("The contest has closed.");
  await runUntil(page, (soon) => expect(closed).toBeVisible(soon));
  await runUntil(wall, (soon) => expect(wall.locator(".place.gold")).toContainText("P5", soon));
});

test("in a crowd the top and my rank are pushed, and the rest waits its turn and says so", async ({
  page,
  ladder,
}) => {
  await seed(ladder, 25);
  const fetches = await countFetches(page);
  await page.addInitScript(() => {
    Math.random = () => 0.99;
    // The server asks for a wait like this when an instance has 30,000 watchers.
    const { set } = Object.getOwnPropertyDescriptor(EventSource.prototype, "onmessage");
    const crowded = (data) => data.replace(/"spread_ms":\d+/, '"spread_ms":60000');
    Object.defineProperty(EventSource.prototype, "onmessage", {
      set(receive) {
        set.call(this, receive && (({ data }) => receive({ data: crowded(data) })));
      },
    });
  });
  await page.clock.install();
  await page.goto("/");
  await play(page, { name: "Ann", score: 10 });
  const place = myRank(page).locator(".my-place");
  await expect(place).toHaveText("26 of 26");
  await expect.poll(() => streams(ladder)).toBe(1);
  await ladder.submit({ name: "W", score: 20 });
  await expect(place).toHaveText("27 of 27");

  const before = await fetches("/api/");
  for (const [index, name] of ["X", "Y", "Z"].entries()) {
    await ladder.submit({ name, score: 20 });
    await expect(place).toHaveText(`${28 + index} of ${28 + index}`);
  }
  await expect(names(page)).toHaveText([...players(25), "W", "X", "Y", "Z", "Ann"]);
  await expect(light(page)).toHaveText(/^As of \d\d:\d\d:\d\d$/);
  expect(await fetches("/api/")).toBe(before);

  const inDepartment = myRank(page).getByRole("definition").last();
  await runUntil(page, (soon) => expect(inDepartment).toHaveText("30", soon), 5000);
  await expect(page.getByRole("region", { name: "Statistics" })).toContainText("30");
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
    await expect(light(page)).toContainText("Reconnecting · as of");
    await expect(light(page)).toContainClass("warn");
    await page.clock.runFor(pause);
    const [failed, next] = (await tries()).slice(index);
    expect(next.at - failed.failedAt).toBe(pause);
  }
  await page.clock.resume();
  await expect(light(page)).toContainClass("good");
  await ladder.submit({ name: "Ann", score: 80 });
  await expect(names(page)).toHaveText(["Ann"]);
});

test("eight windows stay live and can submit, and a hidden one holds no stream", async ({
  context,
  ladder,
}) => {
  const windows = await Promise.all(Array.from({ length: 8 }, () => context.newPage()));
  await Promise.all(windows.map((window) => openLive(window, "/")));
  await play(windows[7], { name: "Ann", score: 80 });
  for (const window of windows) await expect(names(window)).toHaveText(["Ann"]);

  for (const window of windows.slice(0, 7)) await setHidden(window, true);
  await expect.poll(() => streams(ladder)).toBe(1);
  await ladder.submit({ name: "Bob", score: 90 });
  await setHidden(windows[0], false);
  await expect(names(windows[0])).toHaveText(["Bob", "Ann"]);
  await expect(light(windows[0])).toHaveText("Live · 2 online");
});

test("behind a proxy that passes no WebSocket, a window is live again once it is alone", async ({
  page,
  context,
}) => {
  await context.addInitScript(() => {
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url.replace("/ws/", "/not-upgraded/"));
      }
    };
  });
  await openLive(page, "/projector");
  const second = await context.newPage();
  await openLive(second, "/");
  await expect(light(page)).toContainText("Reconnecting");
  await second.close();
  await expect(light(page)).toContainText("Live");
});

test("a page is not live over rows that it was not asked for, nor after a sleep", async ({
  page,
  ladder,
}) => {
  await seed(ladder, 2);
  const closes_at = new Date(Date.now() + 1_800_000).toISOString();
  await configure(ladder, { closes_at });
  await page.clock.install();
  await openLive(page, "/");

  await page.route(/department=/, () => {});
  await page.getByLabel("Filter the board").selectOption("产品部");
  await expect(names(page)).toHaveCount(0);
  await expect(light(page)).not.toContainText("Live");
  await page.getByLabel("Filter the board").selectOption("");
  await expect(light(page)).toContainText("Live");

  // The stream that it had stays open, as one does that has died during a sleep.
  await page.route(STREAM, () => {});
  await page.clock.setSystemTime(Date.now() + 8 * 3_600_000);
  await expect(light(page)).toContainText("As of");
  await expect(page.getByRole("timer")).toHaveText(/Closes in 2\d:\d\d/);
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
        await expect(light(screen)).toHaveText("Out of date");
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

  test("a projector follows the server to a later stage and back", async ({ page, ladder }) => {
    await ladder.submit({ name: "Ann", score: 80 });
    await page.goto("/projector");
    for (const [stage, text] of [
      ["v4", "Live"],
      ["v2", /^As of/],
    ]) {
      await expect(names(page)).toHaveText(["Ann"]);
      await ladder.stop();
      await expect(page.getByRole("alert")).toBeVisible();
      ladder.stage = stage;
      await ladder.start();
      await expect(light(page)).toContainText(text);
    }
    await expect(names(page)).toHaveText(["Ann"]);
  });
});
