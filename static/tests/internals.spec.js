import { button, card, field, seed } from "./admin-helpers.js";
import { expect, test } from "./harness.js";

test("the diagram needs the token, and follows the server through a crash and a change of stage", async ({
  page,
  ladder,
}) => {
  const parts = page.getByRole("heading", { level: 2 });
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto("/internals");
  await expect(field(page, "Admin link or token")).toBeVisible();
  await page.goto(`/internals#token=${ladder.token}`);
  await expect(parts).toHaveText(["Pages", "Intake", "Journal", "Files", "Memory", "Polling"]);
  expect(page.url()).not.toContain(ladder.token);
  expect(requested.filter((url) => /(live|cluster|shards|screening)\.js/.test(url))).toEqual([]);

  await seed(ladder, ["Ann", 90], ["Bob", 80]);
  await expect(card(page, "Pages")).toContainText("Since start2");
  await ladder.kill();
  await expect(page.getByRole("alert")).toContainText("not answering");
  await expect(card(page, "Intake")).toContainText("Down");

  ladder.stage = "v3";
  await ladder.start();
  await expect(parts).toHaveText(["Pages", "Intake", "Journal", "PostgreSQL", "Redis", "Streams"]);
  await expect(page.getByRole("row", { name: "quiz:global:alltime zset 2 never" })).toBeVisible();
  await expect(page.locator(".down")).toHaveCount(0);
  await button(page, "中文").click();
  await expect(card(page, "本地日志")).toContainText("积压0");
});
