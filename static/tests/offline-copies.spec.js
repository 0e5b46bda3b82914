// Stage v1: each copy of the page on disk has a contest of its own.

import { copyFile, rename } from "node:fs/promises";
import { attempts, expect, test } from "./offline.js";

test("no copy touches another's scores or title, however it was made @firefox", async ({
  desk,
  ladder,
}, testInfo) => {
  const file = (name) => testInfo.outputPath(name);
  await desk.submit("Served", 10);
  const first = await desk.saveAs(file("first.html"));
  await ladder.stop();
  await first.submit("Ann", 80, "1:35");
  await first.page.getByLabel("Contest title").fill("Room 1");

  await copyFile(file("first.html"), file("copied.html"));
  for (const open of [
    () => desk.saveAs(file("second.html")),
    () => first.saveAs(file("from first.html")),
    () => first.openFile(file("copied.html")),
  ]) {
    const other = await open();
    await other.submit("Bo", 70);
    await expect(other.names).toHaveText(["Bo"]);
    await expect(other.page).toHaveTitle("Quiz Leaderboard");
    await other.press("Clear the leaderboard");
    await other.press("Delete all");
    await expect(other.rows).toHaveCount(0);
    await other.page.close();
  }

  await first.page.reload();
  await expect(first.names).toHaveText(["Ann"]);
  await expect(first.page).toHaveTitle("Room 1");
  expect(String(await first.download("Export for Excel (CSV)"))).toContain("1,Ann,80,95,");
  await expect(desk.names).toHaveText(["Served"]);
});

test("a renamed copy offers the scores that it had under its old name", async ({
  desk,
}, testInfo) => {
  const [before, after] = ["年会 100%.html", "final.html"].map((name) => testInfo.outputPath(name));
  const saved = await desk.saveAs(before);
  await expect(saved.page.getByText("Export a backup before you move or rename it")).toBeVisible();
  await expect(saved.page.getByText("Scores of other copies")).toBeHidden();
  await saved.page.getByLabel("Contest title").fill("Room 1");
  await saved.seed(attempts(["Ann", 80], ["Bo", 70]));
  await rename(before, after);

  const renamed = await desk.openFile(after);
  await expect(renamed.page.getByRole("listitem")).toContainText("/年会 100%.htmlEntries: 2.");
  await renamed.press("Copy here");
  await expect(renamed.names).toHaveText(["Ann", "Bo"]);
  await expect(renamed.page).toHaveTitle("Room 1");
  expect(await saved.stored()).toBe(await renamed.stored());
});
