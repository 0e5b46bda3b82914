// The styles of the podium and the table, which all pages share, with long names and times.

import { configure, names, reveal, setState } from "./audience.js";
import { PHONE, WALL } from "./harness.js";
import { attempts, expect, test } from "./offline.js";

test.use({ reducedMotion: "reduce" });

const WINNERS = [
  ["Alexandra Richardson-Smith", 100],
  ["María de los Ángeles Fernández García", 99],
  ["阿卜杜热合曼·买买提明·吐尔逊", 98],
];

const LONG_TIME = 36_000.125;

/** The elements that hide some of their text. Letters may overhang their line by a little. */
function cutOff(locator) {
  return locator.evaluateAll((nodes) =>
    nodes
      .filter((node) => {
        const halfALine = parseFloat(getComputedStyle(node).fontSize) / 2;
        const isTooTall = node.scrollHeight > node.clientHeight + halfALine;
        return isTooTall || node.scrollWidth > node.clientWidth;
      })
      .map((node) => node.textContent),
  );
}

async function expectWholePodium(page) {
  const winners = page.locator(".winner .name");
  await expect(winners).toHaveText(WINNERS.map(([name]) => name));
  for (const { viewport } of [WALL, PHONE]) {
    await page.setViewportSize(viewport);
    expect(await cutOff(winners)).toEqual([]);
    const stage = await page.getByRole("list", { name: "Podium" }).boundingBox();
    for (const winner of await winners.all()) {
      expect((await winner.boundingBox()).y).toBeGreaterThanOrEqual(stage.y);
    }
  }
}

async function expectNoSqueeze(page, addLongTime) {
  const leaderWidth = () =>
    names(page)
      .first()
      .evaluate((name) => name.clientWidth);
  await page.setViewportSize({ width: 320, height: 640 });
  const before = await leaderWidth();
  await addLongTime();
  await expect(names(page)).toHaveCount(2);
  expect(await leaderWidth()).toBe(before);
  expect(await cutOff(page.locator(".board td.time"))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
}

test("v1's podium shows long names whole", async ({ desk, page }) => {
  await desk.seed(attempts(...WINNERS));
  await desk.follow("Podium");
  for (const place of [3, 2, 1]) await desk.press(`Reveal number ${place}`);
  await expectWholePodium(page);
});

test("at 320 px, v1's long time takes no room from other names", async ({ desk, page }) => {
  await desk.seed(attempts(WINNERS[0]));
  await expectNoSqueeze(page, () => desk.submit("Bo", 80, LONG_TIME));
});

test.describe("v2", () => {
  test.use({ stage: "v2" });

  test("the projector's podium shows long names whole @firefox", async ({ page, ladder }) => {
    const department = "Research, Development and Customer Support";
    await configure(ladder, { departments: [department] });
    for (const [name, score] of WINNERS) await ladder.submit({ name, score, department });
    await setState(ladder, { closed: true });
    await reveal(ladder, 3);
    await page.goto("/projector");
    await expectWholePodium(page);
  });

  test("at 320 px, a long time takes no room from other names", async ({ page, ladder }) => {
    await ladder.submit({ name: WINNERS[0][0], score: 90 });
    await page.goto("/");
    await expectNoSqueeze(page, async () => {
      await ladder.submit({ name: "Bo", score: 80, time_spent: LONG_TIME });
      await page.reload();
    });
  });
});
