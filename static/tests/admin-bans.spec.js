// Banning and exporting a player from the console.

import { readFile } from "node:fs/promises";
import {
  attempt,
  button,
  card,
  field,
  GAME,
  goTo,
  openConsole,
  press,
  publicBoard,
  refresh,
  seed,
  toast,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";

test.use({ stage: "v4" });

const dialog = (page) => page.getByRole("dialog");
const found = (page) => card(page, "Find a user").getByRole("listitem");

/** The server carries out the next change of a user, and the page never hears of it. */
function loseNextEdit(page) {
  let isLost = false;
  return page.route("**/api/users/*", (route) => {
    if (isLost || route.request().method() !== "PUT") return route.fallback();
    isLost = true;
    return route.fetch().then(() => route.abort());
  });
}

async function find(page, text) {
  await goTo(page, "Users");
  await field(page, "User ID or name").fill(text);
  await button(page, "Find").click();
}

test("a player is banned, exported and let back in", async ({ page, ladder }) => {
  await seed(ladder, ["<b>Cheat</b>", 99], ["Fair", 50]);
  const before = await publicBoard(ladder);
  await openConsole(page, ladder);
  await find(page, "cheat");

  await test.step("a ban whose reply was lost is repeated, and not lifted", async () => {
    await button(page, "Ban…").click();
    await expect(dialog(page)).toContainText("Ban <b>Cheat</b>?");
    await loseNextEdit(page);
    await button(dialog(page), "Ban everywhere").click();
    await expect(toast(page).getByRole("alert")).toBeVisible();
    await refresh(page);
    await expect(found(page)).toContainText("Banned");
    await button(page, "Lift ban…").click();
    await press(page, button(dialog(page), "Ban everywhere"), "is banned from every game");
    expect(await publicBoard(ladder)).toEqual(before.slice(1));
  });

  await test.step("the export is a file", async () => {
    const download = page.waitForEvent("download");
    await press(page, button(page, "Export"), "has been downloaded");
    const file = await download;
    const { user, games } = JSON.parse(await readFile(await file.path(), "utf8"));
    expect(file.suggestedFilename()).toBe(`player-${user.user_id}.json`);
    expect(user.banned).toBe(true);
    expect(games).toMatchObject([{ game_id: "quiz", attempts: [{ score: 99 }] }]);
    await ladder.admin("PUT", `${GAME}/players/${user.user_id}`, { hidden: true });
  });

  await test.step("Corrections does not offer to show them", async () => {
    await goTo(page, "Corrections");
    await expect(card(page, "Hidden players")).toContainText("Banned");
    await expect(attempt(page, "Cheat")).toContainText("Banned");
    await expect(button(page, "Show")).toHaveCount(0);
    await expect(card(page, "Log of changes")).toContainText("Banned <b>Cheat</b>");
  });

  await test.step("lifting the ban leaves them hidden", async () => {
    await goTo(page, "Users");
    await button(page, "Lift ban…").click();
    await press(page, button(dialog(page), "Lift the ban"), "is no longer banned");
    await goTo(page, "Corrections");
    await press(page, button(card(page, "Hidden players"), "Show"), "is shown again");
    expect(await publicBoard(ladder)).toEqual(before);
  });

  await test.step("an ID that has never played can be banned", async () => {
    await find(page, "steam/7");
    await button(page, "Ban…").click();
    await press(page, button(dialog(page), "Ban everywhere"), "steam/7 is banned");
    await expect(found(page)).toContainText("Banned");
    await expect(found(page)).not.toContainText("Registered");
  });
});
