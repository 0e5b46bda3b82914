import {
  MARKUP,
  configure,
  names,
  newRound,
  nextFrames,
  openPaused,
  players,
  reveal,
  runUntil,
  seed,
  setState,
} from "./audience.js";
import { WALL, expect, test } from "./harness.js";

test.use({ ...WALL, serverEnv: { LADDER_PUBLIC_URL: "http://quiz.example:8080" } });

test("it invites the hall, and can neither change anything nor hold the token", async ({
  page,
  ladder,
}) => {
  const requests = [];
  page.on("request", (request) => requests.push(request));
  await page.addInitScript(() => {
    navigator.wakeLock.request = async () => (window.keptAwake = true);
  });
  await configure(ladder, { closes_at: new Date(Date.now() + 1_800_000).toISOString() });
  await page.goto(`/projector#token=${ladder.token}`);

  await expect(page.getByText("The top spot is waiting.")).toBeVisible();
  await expect(page.getByRole("timer")).toHaveText(/Closes in (30|2\d):\d\d/);
  await expect(page.locator(".address")).toHaveText("quiz.example:8080");
  await expect(page.getByAltText("Scan to join")).not.toHaveJSProperty("naturalWidth", 0);
  expect(await page.evaluate(() => window.keptAwake)).toBe(true);

  await expect(page).toHaveURL(`${ladder.url}/projector`);
  await expect(page.locator("input, select, form")).toHaveCount(0);
  const kept = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  expect(kept + (await page.content())).not.toContain(ladder.token);
  expect(
    requests.filter((sent) => sent.method() !== "GET" || sent.headers().authorization),
  ).toEqual([]);

  await page.getByRole("button", { name: "Full screen" }).click();
  await expect(page.locator(":fullscreen")).toHaveCount(1);
  await page.getByRole("button", { name: "Light" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
});

test("it tours the table, returns to the leaders, and does not grow", async ({ page, ladder }) => {
  await seed(ladder, 65, (index) => `Team ${index % 7}`);
  await openPaused(page, "/projector");
  await expect(names(page)).toHaveText(players(10));
  await expect(page.locator(".groups td.rank")).toHaveText(["1", "2", "3", "4", "5"]);
  await nextFrames(page);
  await expect(page.getByAltText("Scan to join")).toBeVisible();
  const elements = await page.locator("*").count();

  for (const number of [2, 3, 4, 5, 1, 6, 7, 1]) {
    await page.clock.fastForward(10_000);
    await nextFrames(page);
    await expect(page.getByText(`Page ${number} of 7`)).toBeVisible();
    await expect(names(page)).toHaveText(players(Math.min(number * 10, 65), number * 10 - 9));
    if (number === 2) await expect(page.locator(".groups td.rank")).toHaveText(["6", "7"]);
  }
  await expect(page.locator("*")).toHaveCount(elements);

  await setState(ladder, { frozen: true });
  await runUntil(page, (soon) => expect(page.getByText("Frozen")).toBeVisible(soon));
  await runUntil(page, (soon) => expect(page.getByText("Page 2 of 7")).toBeVisible(soon));
  await setState(ladder, { frozen: false });
  await runUntil(page, (soon) => expect(page.getByText("Frozen")).toBeHidden(soon));
  await expect(names(page), "the results are published from the top").toHaveText(players(10));

  await runUntil(page, (soon) => expect(page.getByText("Page 2 of 7")).toBeVisible(soon));
  await newRound(ladder);
  await ladder.submit({ name: "Ann", score: 1 });
  await runUntil(page, (soon) => expect(names(page)).toHaveText(["Ann"], soon));
});

test("everything fits the wall, in large type, whatever the names", async ({ page, ladder }) => {
  await seed(ladder, 8, (index) => `${"很长的部门名称".repeat(8)}${index}`);
  await ladder.submit({ name: MARKUP, score: 100 });
  await ladder.submit({ name: "W".repeat(128), score: 99 });
  await configure(ladder, { game_name: "A very long title ".repeat(3) });
  await setState(ladder, { frozen: true, closed: true });
  await page.goto("/projector");
  await expect(names(page).first()).toHaveText(MARKUP);
  await expect(page.locator(".projector-status .badge")).toHaveText(["Frozen", "Closed"]);
  await expect(page.locator("img")).toHaveAttribute("alt", "Scan for your rank");
  for (const part of [".board tbody tr", ".projector-status", ".join img", ".groups"]) {
    await expect(page.locator(part).last()).toBeInViewport({ ratio: 0.99 });
  }
  const size = await names(page)
    .first()
    .evaluate((name) => getComputedStyle(name).fontSize);
  expect(parseFloat(size)).toBeGreaterThan(40);
});

test("it says when it is stale, and recovers by itself", async ({ page, ladder }) => {
  await seed(ladder, 11);
  await openPaused(page, "/projector");
  await expect(names(page)).toHaveText(players(10));
  await nextFrames(page);
  await ladder.kill();
  // The next page's turn comes before the wall has learnt of the outage.
  await page.clock.fastForward(10_000);
  await nextFrames(page);
  await expect(page.getByRole("alert")).toContainText("Out of date since");
  await expect(names(page)).toHaveText(players(10));

  await ladder.start();
  await ladder.submit({ name: "Bob", score: 90 });
  await runUntil(page, (soon) => expect(names(page)).toHaveText(["P10", "P11"], soon));
  await expect(page.getByRole("alert")).toBeHidden();
});

test("the podium is revealed third, second, first, from behind the freeze", async ({
  page,
  ladder,
}) => {
  await seed(ladder, 3);
  await setState(ladder, { frozen: true });
  await ladder.submit({ name: MARKUP, score: 99, time_spent: 61 });
  await setState(ladder, { closed: true });
  await openPaused(page, "/projector");
  await expect(names(page)).toHaveText(players(3));

  const steps = [
    ["1", "2", "3"],
    ["1", "2", /P2/],
    ["1", /P1/, /P2/],
    [/<img/, /P1/, /P2/],
  ];
  for (const [revealed, places] of steps.entries()) {
    await reveal(ladder, revealed);
    await runUntil(page, (soon) => expect(page.locator(".place")).toHaveText(places, soon));
  }
  await expect(page.locator(".gold .winner p")).toHaveText([MARKUP, "技术部", "99 pts · 1:01"]);

  await newRound(ladder);
  await ladder.submit({ name: "Ann", score: 1 });
  await runUntil(page, (soon) => expect(names(page)).toHaveText(["Ann"], soon));

  await setState(ladder, { closed: true });
  await reveal(ladder, 3);
  await runUntil(page, (soon) =>
    expect(page.locator(".place")).toHaveText([/Ann/, "2", "3"], soon),
  );
});
