// People with lasting ids, their groups, and the presets other than the quiz night.

import {
  attempt,
  button,
  card,
  chooseSheet,
  correct,
  download,
  enterScore,
  field,
  GAME,
  gameOf,
  goTo,
  openConsole,
  OVERTAKEN,
  press,
  publicBoard,
  seed,
  SETTINGS,
  toast,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";

const log = (page) => card(page, "Log of changes").getByRole("listitem");

async function inspect(page, name, which = name) {
  await field(page, "Find a player").fill(name);
  await card(page, "Attempts").getByRole("option", { name: which }).click();
  return card(page, "This player");
}

test("a score goes to the person who is picked, and namesakes can be merged", async ({
  page,
  ladder,
}) => {
  await ladder.admin(
    "PUT",
    `${GAME}/roster`,
    "user_id,name,department\nE1,Dan,Finance\nE2,Dan,Legal",
  );
  await openConsole(page, ladder, "Corrections");
  const entry = card(page, "Enter a score for someone");
  await entry.getByLabel("Score").fill("70");
  await entry.getByLabel("Time (seconds)").fill("30");
  await entry.getByLabel("Player").fill("Dan");
  await expect(entry.getByRole("option")).toHaveText([/Finance · E1/, /Legal · E2/, /Add a new/]);
  await button(entry, "Add the score").click();
  await expect(entry.getByRole("alert")).toContainText("choose the player");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await press(page, "Add the score", "Entered 70 for Dan.");
  await enterScore(page, { name: "Dan", score: "80", time: "30" });
  await expect.poll(() => publicBoard(ladder)).toEqual(["Dan 80", "Dan 70"]);

  const player = await inspect(page, "Dan", /技术部/);
  await button(player, "Merge…").click();
  await field(page, "The player to keep").fill("Dan");
  await page.getByRole("option", { name: /E1/ }).click();
  await press(page, "Merge them", "Merged Dan (技术部) into Dan (Finance).");
  expect((await ladder.get("/api/leaderboard")).entries).toMatchObject([
    { user_id: "E1", score: 80 },
  ]);
  await press(page, "Unmerge", "two players again");
  expect(await publicBoard(ladder)).toEqual(["Dan 80", "Dan 70"]);
});

test("an attempt is corrected in place, and a player renamed, hidden and blocked", async ({
  page,
  ladder,
}) => {
  await seed(ladder, ["Ann", 98], ["Bob", 89], ["Bob", 60], ["Rude", 5]);
  await openConsole(page, ladder, "Corrections");
  await correct(page, attempt(page, /^98/), "89", "Corrected Ann’s score to 89.");
  expect(await publicBoard(ladder)).toEqual(["Ann 89", "Bob 89", "Rude 5"]);
  await correct(
    page,
    attempt(page, /^60/),
    "65",
    "another of their attempts is the one that counts",
  );
  await press(page, button(log(page).filter({ hasText: "98 to 89 for Ann" }), "Undo"), "Undone.");
  await expect(log(page).first()).toContainText("Undo: Corrected 89 to 98");

  const player = await inspect(page, "Rude");
  await press(page, button(player, "Hide"), "is hidden");
  await press(page, button(toast(page), "Block the name"), "Nobody can take the name Rude");
  await expect(ladder.submit({ name: "rude", department: "市场部", score: 5 })).rejects.toThrow(
    "blocked_name",
  );
  await player.getByLabel("Name").fill("Rudi");
  await player.getByLabel("Team").fill("Red");
  await press(page, "Save the player", "Saved Rudi");
  await expect(log(page).first()).toContainText("Changed Rude (技术部) to Rudi (技术部, Red)");
  await press(page, button(player, "Show"), "Rudi is shown again");
  expect(await publicBoard(ladder)).toEqual(["Ann 98", "Bob 89", "Rudi 5"]);
});

test("a department is renamed in mid-round, and has a podium and a download", async ({
  page,
  ladder,
}) => {
  await seed(ladder, ["Ann", 90]);
  await openConsole(page, ladder, "Set-up");
  await button(card(page, "The contest"), "Rename or merge a department").click();
  await page.getByRole("dialog").getByLabel("Department").fill("技术部");
  await field(page, "New name").fill("R&D / Labs");
  await press(page, "Rename", "1 player moved");
  await ladder.admin("PUT", `${GAME}/state`, { frozen: true });
  await ladder.submit({ name: "Ann", department: "R&D / Labs", score: 95 });
  await ladder.admin("PUT", `${GAME}/state`, { closed: true });

  await goTo(page, "Overview");
  const departments = card(page, "Departments");
  await expect(departments.locator("tbody td")).toHaveText(["1", "R&D / Labs", "1", "95"]);
  expect((await download(page, departments, "CSV")).text).toMatch(/R&D \/ Labs.*95/);

  await goTo(page, "Finish");
  await field(page, "Podium of").selectOption("Departments");
  await button(page, "Show the podium").click();
  await expect(page.locator(".places li").last()).toContainText("R&D / Labs");
  await button(page, "Reveal 3rd place").click();
  await expect(button(page, "Revealed")).toBeVisible();
  expect((await gameOf(ladder)).podium).toEqual({ shown: true, revealed: 1, groups: "department" });
});

test("scores from before the roster are shown, and one link is replaced", async ({
  page,
  ladder,
}) => {
  await seed(ladder, ["Bob", 99]);
  await openConsole(page, ladder, "Set-up");
  await chooseSheet(card(page, "Roster"), ["Name,Department,Team", "Bob,技术部,Red"]);
  await expect(card(page, "Roster").getByRole("columnheader")).toContainText(["User ID", "Team"]);
  await press(page, "Use this one person", "The roster has one person.");
  await press(page, "Admit only these people", "Only people on the roster");
  await page.getByRole("link", { name: "Check them" }).click();
  await press(page, button(card(page, "Typed in without a link"), "Void"), "Voided Bob’s");

  const player = await inspect(page, "Bob");
  const link = player.getByLabel("Link of Bob");
  const old = await link.inputValue();
  const token = old.split("#invitation=")[1];
  const status = async () =>
    (await ladder.request("GET", "/api/games/quiz/invitation", { token })).status;
  await button(player, "Replace the link").click();
  await press(page, "Replace it", "has a new link");
  await expect(link).not.toHaveValue(old);
  expect(await status()).toBe(401);
  await press(page, button(toast(page), "Undo"), "Undone.");
  expect(await status()).toBe(200);
});

test("the presets set up a step challenge, and then a race", async ({ page, ladder }) => {
  await ladder.admin("PATCH", SETTINGS, { timezone: "America/New_York", departments: ["Ops"] });
  await openConsole(page, ladder, "Set-up");
  await page.getByRole("button", { name: "Daily challenge" }).click();
  await field(page, "First day").fill("2098-03-01");
  await field(page, "Last day").fill("2098-03-31");
  await button(page, "Fill in the settings").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await press(page, "Save", "Settings saved.");
  const game = await gameOf(ladder);
  expect(game).toMatchObject({
    parts: "days",
    timing: "none",
    submit: "roster",
    departments: ["Ops"],
  });
  expect(game.group_score).toMatchObject({ by: "average", min_members: 5 });
  expect(game.max_score).toBeGreaterThan(1e9);
  expect([game.opens_at, game.closes_at].map(Date.parse)).toEqual(
    ["2098-03-01T00:00-05:00", "2098-04-01T12:00-04:00"].map(Date.parse),
  );

  await page.getByRole("button", { name: /^Race/ }).click();
  await field(page, "Highest score").fill("10:00");
  await press(page, "Save", "Settings saved.");
  await expect(field(page, "Highest score")).toHaveValue("10:00.000");
  const race = await gameOf(ladder);
  expect(race).toMatchObject({ status: "open", opens_at: null, closes_at: null });
  expect(race.group_score).toEqual({ by: "average" });
  await goTo(page, "Corrections");
  const entry = card(page, "Enter a score for someone");
  await entry.getByLabel("Player").fill("Ann");
  await entry.getByRole("option").click();
  await entry.getByLabel("Department").selectOption("Ops");
  await entry.getByLabel("Time").fill("1:23.456");
  await press(page, "Add the score", "Entered 1:23.456 for Ann.");
  await expect(log(page).first()).toContainText("Entered 1:23.456");
  expect(await publicBoard(ladder)).toEqual(["Ann 83.456"]);
  await button(page, "中文").click();
  await expect(page.locator(".log li").first()).toHaveText(/录入成绩 1:23\.456$/);
});

test("a correction outlasts its row, and does not undo another console's", async ({
  page,
  ladder,
}) => {
  const { id } = await ladder.submit({ name: "Ann", score: 98 });
  const elsewhere = (figures) => ladder.admin("PATCH", `/api/admin/scores/${id}`, figures);
  await openConsole(page, ladder, "Corrections");
  await button(attempt(page, "Ann"), "Correct").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Score").fill("89");
  await elsewhere({ score: 88, time_spent: 41.5 });
  await seed(ladder, ...Array.from({ length: 10 }, (_, index) => [`Player ${index}`, 1]));
  await expect(page.locator(".attempt", { hasText: "Ann" })).toHaveCount(0);

  await button(dialog, "Save the correction").click();
  await expect(dialog.getByRole("alert")).toHaveText(`${OVERTAKEN} That score has been corrected.`);
  await expect(dialog.getByRole("heading")).toHaveText("Correct Ann’s 88");
  await press(page, "Save the correction", "Corrected Ann’s score to 89.");
  const { entries } = await ladder.get("/api/leaderboard");
  expect(entries[0]).toMatchObject({ score: 89, time_spent: 41.5 });

  await inspect(page, "Ann");
  await page.route(`**/scores/${id}?*`, (route) =>
    elsewhere({ score: 90 }).then(() => route.continue()),
  );
  await press(page, button(attempt(page, "Ann"), "Void"), "That score has been corrected.");
  expect(await publicBoard(ladder)).toContain("Ann 90");
});

test("putting a misspelt name right points to the player who has it", async ({ page, ladder }) => {
  await seed(ladder, ["Ann", 80], ["Anm", 90]);
  await openConsole(page, ladder, "Corrections");
  const player = await inspect(page, "Anm");
  await expect(player.getByLabel("Name")).toHaveValue("Anm");
  await expect(player).not.toContainText("Another player");
  await player.getByLabel("Name").fill("Ann");
  await press(page, "Save the player", "Saved Ann");
  await expect(player).toContainText("Another player has this name too.");
});
