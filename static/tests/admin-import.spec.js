// The console says what an import will change, and can undo it.

import {
  button,
  card,
  chooseSheet,
  download,
  GAME,
  goTo,
  loseNextReply,
  openConsole,
  overtakeNextAction,
  press,
  publicBoard,
  seed,
  SETTINGS,
  toast,
} from "./admin-helpers.js";
import { expect, NOON_ZONE, test } from "./harness.js";
import { chooseFile, importer, listed } from "./sheets.js";

const importButton = (tool) => tool.getByRole("button", { name: /^Import/ });
const replace = (tool) => tool.getByRole("radio", { name: /^Replace the table/ });

test("an export is edited, replaces the table, and is undone", async ({ page, ladder }) => {
  await seed(ladder, ["Ann", 90], ["Bobb", 80], ["Cy", 70], ["Di", 60]);
  const before = await publicBoard(ladder);
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const { text } = await download(page, card(page, "Export"), "CSV");
  const edited = text
    .replace(",90,", ",65,")
    .replace("Bobb", "Bob")
    .replace(/^.*,Cy,.*\r\n/m, "");

  await chooseFile(tool, Buffer.from(edited));
  await replace(tool).check();
  await expect(replace(tool)).toHaveAccessibleName(/This removes \d/);
  await expect(listed(tool, "Removed from the table")).toContainText(["Cy"]);
  await expect(listed(tool, "Changed").filter({ hasText: "Ann" })).toHaveText(/^2Ann.*90 → 65/);
  await expect(tool.locator(".effect")).not.toContainText(["Di"]);
  expect(await publicBoard(ladder)).toEqual(before);

  await press(
    page,
    tool.getByRole("button", { name: /^Import and remove \d/ }),
    "Replaced the table",
  );
  expect(await publicBoard(ladder)).toEqual(["Bob 80", "Ann 65", "Di 60"]);
  await expect(button(toast(page), "Undo")).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(button(tool, "Undo this import")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(toast(page)).toContainText("Undone.");
  await expect(button(tool, "Undo this import")).toHaveCount(0);
  expect(await publicBoard(ladder)).toEqual(before);
});

test("an edited export of totals asks whether to add or replace", async ({ page, ladder }) => {
  await ladder.admin("PATCH", SETTINGS, { score_type: "cumulative" });
  await seed(ladder, ["Ann", 40], ["Ann", 50], ["Bob", 80]);
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const { text } = await download(page, card(page, "Export"), "CSV");
  await chooseFile(tool, Buffer.from(text.replace(",90,", ",70,")));
  const question = tool.getByRole("group", { name: "What to do with the file" });
  await expect(question.getByRole("alert")).toContainText("exported total");
  await expect(question.getByRole("radio", { checked: true })).toHaveCount(0);
  await replace(tool).check();
  await press(page, "Import and replace", "Replaced the table.");
  expect(await publicBoard(ladder)).toEqual(["Bob 80", "Ann 70"]);
});

test("replacing does not remove someone whom the preview did not list", async ({
  page,
  ladder,
}) => {
  await seed(ladder, ["Ann", 90]);
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  await chooseSheet(tool, ["Name,Department,Score", "Ann,技术部,70"]);
  await replace(tool).check();
  await expect(button(tool, "Import and replace")).toBeEnabled();
  await seed(ladder, ["Late", 80]);
  await press(page, "Import and replace", "the table has changed since the preview");
  await expect(listed(tool, "Removed from the table")).toContainText(["Late"]);
  expect(await publicBoard(ladder)).toEqual(["Ann 90", "Late 80"]);
  await press(page, "Import and remove 1 person", "removed 1 person.");
  expect(await publicBoard(ladder)).toEqual(["Ann 70"]);
});

test("one change among many rows is listed alone, and the log undoes the import", async ({
  page,
  ladder,
}) => {
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const rows = Array.from({ length: 103 }, (_, index) => `P${index},50`);
  await chooseSheet(tool, ["Name,Score", ...rows]);
  await expect(tool.getByRole("heading", { name: "New players 103" })).toBeVisible();
  await expect(tool).toContainText("3 more are not shown.");
  await expect(tool.getByLabel("All-time board only")).toHaveCount(0);
  await press(page, "Import 103 scores", "Imported 103 scores.");

  await chooseSheet(tool, ["Name,Score", ...rows.with(40, "P40,75")]);
  await expect(tool.locator(".effect tbody tr")).toHaveText(["42P4050 → 75"]);
  await expect(tool.locator(".figures")).toContainText("Already here102");
  await press(page, "Import 1 score", "Imported 1 score.");

  await goTo(page, "Corrections");
  const log = card(page, "Log of changes").getByRole("listitem");
  await press(page, button(log.filter({ hasText: "Imported 1 score" }), "Undo"), "Undone.");
  await expect(log.first()).toContainText("Undid an import");
  await expect(log.getByRole("button")).toHaveCount(1);
  expect(await publicBoard(ladder)).not.toContain("P40 75");
});

test("rows that adding would pass over point to replacing", async ({ page, ladder }) => {
  const sheet = ["Name,Score", "Ann,90", "Bob,80"];
  await ladder.admin("POST", `${GAME}/import`, sheet.join("\n"));
  const { scores } = await ladder.admin("GET", `${GAME}/scores`);
  await ladder.admin("DELETE", `/api/admin/scores/${scores.find(({ name }) => name === "Bob").id}`);
  await openConsole(page, ladder, "Files");
  const tool = importer(page);

  await chooseSheet(tool, sheet);
  await expect(listed(tool, "Voided since an earlier import")).toContainText(["Bob"]);
  await expect(tool).toContainText("To count them again, choose “Replace the table”.");
  await expect(tool).not.toContainText("here already");
  await expect(importButton(tool)).toHaveCount(0);

  const { text } = await download(page, card(page, "Export"), "JSON");
  await chooseFile(tool, Buffer.from(text.replace(/"score": ?90/, '"score":40')), "scores.json");
  await expect(listed(tool, "Edited in the file")).toContainText(["Ann"]);
  await replace(tool).check();
  await press(page, "Import and replace", "Replaced the table.");
  expect(await publicBoard(ladder)).toEqual(["Ann 40"]);
});

test("a stranger is pointed out, and refused where only the roster may play", async ({
  page,
  ladder,
}) => {
  await ladder.admin("PUT", `${GAME}/roster`, "Name\nAnn Lee\nBob Ray");
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const sheet = ["Name,Score", "Ann Lee,90", "Bob Rey,80", "Zed,70"];
  await chooseSheet(tool, sheet);
  await expect(listed(tool, "Not on the roster")).toHaveText(["3Bob Rey80", "4Zed70"]);

  await ladder.admin("PATCH", SETTINGS, { submit: "roster" });
  await chooseSheet(tool, sheet);
  await expect(listed(tool, "What is wrong")).toHaveText([
    /^3.*Bob Rey.*roster/,
    /^4.*Zed.*roster/,
  ]);
  await expect(importButton(tool)).toHaveCount(0);
});

test("a file that was imported unheard, or by another console, is imported once", async ({
  page,
  ladder,
}) => {
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  await chooseSheet(tool, ["Name,Score", "Ann,90"]);
  await expect(importButton(tool)).toBeEnabled();
  await loseNextReply(page);
  await importButton(tool).click();
  await expect(tool.getByRole("alert")).toContainText("Press the button again");
  await press(page, "Import 1 score", "This file was already imported.");
  expect(await publicBoard(ladder)).toEqual(["Ann 90"]);
  await press(page, button(toast(page), "Undo"), "Undone.");
  expect(await publicBoard(ladder)).toEqual([]);

  await chooseSheet(tool, ["Name,Score", "Ann,90"]);
  await expect(importButton(tool)).toBeEnabled();
  await overtakeNextAction(page);
  await press(page, "Import 1 score", "This file was already imported.");

  await chooseSheet(tool, ["Name,Score", "Ann,90"]);
  await expect(tool).toContainText("already imported, so there is nothing to import");
  await press(page, "Undo this import", "Undone.");
  await expect(listed(tool, "New players")).toHaveText(["2Ann90"]);
  expect(await publicBoard(ladder)).toEqual([]);
});

test("a long import says that it is working, and is not cut short", async ({ page, ladder }) => {
  await page.clock.install();
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  await chooseSheet(tool, ["Name,Score", "Ann,90"]);
  await expect(importButton(tool)).toBeEnabled();
  const held = new Promise((resolve) => page.route(/\/import\?/, resolve));
  await importButton(tool).click();
  const route = await held;
  await page.clock.fastForward("30:00");
  await expect(tool).toContainText("Importing sheet.csv…");
  await expect(replace(tool)).toBeDisabled();
  await route.continue();
  await expect(toast(page)).toContainText("Imported 1 score.");
});

test.describe("with periods", () => {
  test.use({ stage: "v4" });

  test("rows with no date can count on the all-time board only", async ({ page, ladder }) => {
    const dimensions = ["daily", "alltime"];
    const game = { game_id: "run", game_name: "Run", dimensions, timezone: NOON_ZONE };
    await ladder.admin("POST", "/api/admin/leaderboards", game);
    await page.goto(`/admin?game=run#token=${ladder.token}`);
    await goTo(page, "Files");
    const tool = importer(page);
    await chooseSheet(tool, ["user_id,score", "ada,900", "bo,800"]);
    const undated = tool.getByRole("group", { name: "2 rows have no date" });
    await undated.getByLabel("All-time board only").check();
    await press(page, "Import 2 scores", "Imported 2 scores.");

    const total = async (dimension) =>
      (await ladder.get(`/api/games/run/leaderboard?dimension=${dimension}`)).total;
    expect([await total("alltime"), await total("daily")]).toEqual([2, 0]);
  });
});
