// What the released v1 page kept in a browser opens, whole, in today's page.
//
// The release wrote the fixture. stages/e2e/released/main_test.go says how to build it, and when to
// record again:
//
//   RECORD=1 LADDER_BINARY=/path/to/release/ladder npx playwright test released -g "store gives" --project chromium

import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect, test } from "./offline.js";

const FIXTURE = path.join(import.meta.dirname, "../../stages/e2e/released/testdata/v1/page.json");

const ENTRIES = [
  ["Player A", 80, 30],
  ["选手乙", 90, "1:15"],
  ["ＰＬＡＹＥＲ　Ａ", 85, 33.333],
  ["Tied Later", 85, 33.333],
  [" player a ", 60, 10],
  ['=1+1, "O\'x" <b>', 0, 3725.5],
  ["Deleted", 100, 1],
];

/** Everything that the page shows or gives of its store. The store has it speak Chinese. */
async function look(desk) {
  const { page } = desk;
  await desk.drawn();
  return {
    title: await page.title(),
    theme: await page.locator("html").getAttribute("data-theme"),
    language: await page.locator("html").getAttribute("lang"),
    ranks: await desk.rows.locator(".rank").allTextContents(),
    names: await desk.names.allTextContents(),
    scores: await desk.scores.allTextContents(),
    times: await desk.rows.locator(".time").allTextContents(),
    figures: await desk.figures.allTextContents(),
    csv: String(await desk.download("导出表格（CSV）")),
    backup: String(await desk.download("导出备份（JSON）")),
  };
}

/** Uses the page so that it writes each of its keys, and saves them with what it then shows. */
async function record(desk) {
  const { page } = desk;
  await desk.seed('[{"name":"Cut sh');
  await desk.press("Keep a copy and carry on");
  for (const entry of ENTRIES) await desk.submit(...entry);
  await desk.press("Entries of Deleted");
  await desk.press("Delete");
  await desk.press("Done");
  await page.locator("#title").fill("年会 Quiz");
  await desk.press("Light");
  await desk.press("中文");
  await page.reload();
  const shown = await look(desk);
  const storage = await page.evaluate(() => ({ ...localStorage }));
  await mkdir(path.dirname(FIXTURE), { recursive: true });
  await writeFile(FIXTURE, JSON.stringify({ storage, shown }, null, 2) + "\n");
}

/** Puts the release's store into the browser, and returns the fixture. */
async function restore(page) {
  const fixture = JSON.parse(await readFile(FIXTURE, "utf8"));
  await page.evaluate((storage) => {
    localStorage.clear();
    for (const [key, value] of Object.entries(storage)) localStorage.setItem(key, value);
  }, fixture.storage);
  await page.reload();
  return fixture;
}

test("the release's store gives the same table, settings and exports, and takes more @firefox", async ({
  desk,
  page,
}) => {
  if (process.env.RECORD) await record(desk);
  const { storage, shown } = await restore(page);
  await expect(desk.names).toHaveText(shown.names);
  expect(await look(desk)).toEqual(shown);

  // A known player is still one player, and a new entry costs nothing that was stored.
  await desk.submit("PLAYER A", 100, 20);
  await expect(desk.scores.first()).toHaveText("100");
  await expect(desk.rows).toHaveCount(shown.names.length);
  const { leaderboard, ...otherKeys } = storage;
  expect(JSON.parse(await desk.stored()).slice(0, -1)).toEqual(JSON.parse(leaderboard));
  expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject(otherKeys);
});

test.describe("from disk", () => {
  test.use({ opened: "from disk" });

  test("a page that replaces the release's goes on with its store, and leaves that for the release's copies @firefox", async ({
    desk,
    page,
  }) => {
    const { storage, shown } = await restore(page);
    await expect(desk.names).toHaveText(shown.names);
    expect(await look(desk)).toEqual(shown);

    await desk.press("清空排行榜");
    await desk.press("确认清空");
    await expect(desk.rows).toHaveCount(0);
    await page.reload();
    await expect(page.getByRole("listitem")).toContainText("旧版本保存的页面");
    await expect(desk.rows).toHaveCount(0);
    expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject(storage);
  });
});
