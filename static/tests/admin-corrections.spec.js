import {
  attempt,
  button,
  card,
  enterScore,
  GAME,
  goTo,
  loseNextReply,
  openConsole,
  press,
  publicBoard,
  refresh,
  seed,
  SETTINGS,
  toast,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";

const logLines = (page) => card(page, "Log of changes").locator("li p");

test("a player is found, and an attempt voided and restored", async ({ page, ladder }) => {
  await seed(ladder, ["Annabel", 60], ["Bob", 80], ["Annabel", 100]);
  await openConsole(page, ladder, "Corrections");
  await expect(attempt(page, "")).toHaveText([/^100Annabel/, /^80Bob/, /^60Annabel/]);
  await page.getByLabel("Find a player").fill("zz");
  await expect(card(page, "Attempts")).toContainText("No name contains “zz”.");
  await page.getByLabel("Find a player").fill("nab");
  await expect(attempt(page, "")).toHaveCount(2);

  await button(attempt(page, /^100/), "Void").dblclick();
  await expect(toast(page)).toContainText("Voided Annabel’s score of 100.");
  expect(await publicBoard(ladder)).toEqual(["Bob 80", "Annabel 60"]);
  await expect(button(attempt(page, /^100/), "Restore")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(toast(page)).toContainText("Restored");
  expect(await publicBoard(ladder)).toEqual(["Annabel 100", "Bob 80"]);
  await press(page, "Undo", "Undone.");
  expect(await publicBoard(ladder)).toEqual(["Bob 80", "Annabel 60"]);

  await expect(logLines(page)).toContainText([/^Voided 100 by Annabel/, /^Restored/, /^Voided/]);
});

test("a rude name stays text, is hidden, and is shown again", async ({ page, ladder }) => {
  const rude = "<img src=x onerror=alert(1)>";
  await seed(ladder, [rude, 90], ["Bob", 80]);
  await openConsole(page, ladder);
  await card(page, "Standings").getByRole("button", { name: rude }).click();
  await expect(attempt(page, "")).toHaveCount(1);
  await press(page, button(attempt(page, ""), "Hide"), `${rude} is hidden`);
  expect(await publicBoard(ladder)).toEqual(["Bob 80"]);
  await expect(card(page, "Hidden players")).toContainText(rude);
  await expect(logLines(page).first()).toHaveText(`Hid ${rude} (技术部)`);
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  await press(page, button(card(page, "Hidden players"), "Show"), "is shown again");
  expect(await publicBoard(ladder)).toEqual([`${rude} 90`, "Bob 80"]);
  await button(page, "Show everyone").click();
  await expect(attempt(page, "")).toHaveCount(2);
});

test("a score is entered after closing, and counts once if its answer is lost", async ({
  page,
  ladder,
}) => {
  await ladder.admin("PUT", `${GAME}/state`, { closed: true });
  await openConsole(page, ladder, "Corrections");
  const form = card(page, "Enter a score for someone");
  await enterScore(page, { name: "Ann", score: "101", time: "1:15" });
  await expect(form.getByLabel("Score")).toHaveAccessibleDescription(/100/);

  await loseNextReply(page);
  await form.getByLabel("Score").fill("９５");
  await press(page, "Add the score", "cannot be reached");
  await press(page, "Add the score", "Entered 95 for Ann.");

  const { scores } = await ladder.admin("GET", `${GAME}/scores`);
  expect(scores).toMatchObject([{ name: "Ann", score: 95, time_spent: 75, source: "organiser" }]);
  await expect(form.getByLabel("Player")).toBeEmpty();
  await expect(form.getByLabel("Player")).toBeFocused();

  await form.getByLabel("Time (minutes)").fill("1");
  await form.getByLabel("Time (seconds)").fill("35");
  await form.getByLabel("Score").fill("59");
  await form.getByLabel("Player").fill("ann");
  await form.getByRole("option", { name: "技术部" }).click();
  await button(form, "Add the score").click();
  await expect(toast(page)).toContainText("their earlier score is better and still counts");
  const [latest] = (await ladder.admin("GET", `${GAME}/scores`)).scores;
  expect(latest).toMatchObject({ score: 59, time_spent: 95 });
  await button(page, "中文").click();
  await expect(toast(page), "it would be in the other language").toHaveCount(0);
});

test("Enter while composing submits nothing, and a refresh keeps the text", async ({
  page,
  ladder,
}) => {
  await openConsole(page, ladder, "Corrections");
  const form = card(page, "Enter a score for someone");
  await form.getByLabel("Score").fill("88");
  await form.getByLabel("Time (seconds)").fill("40");
  await form.getByLabel("Player").focus();

  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", {
    text: "li",
    selectionStart: 2,
    selectionEnd: 2,
  });
  await seed(ladder, ["Bob", 80]);
  await refresh(page);
  await expect(attempt(page, "Bob")).toBeVisible();
  await page.keyboard.press("Enter");
  await keyboard.send("Input.insertText", { text: "李雷" });
  await expect(form.getByLabel("Player")).toHaveValue("李雷");
  await expect(form.getByRole("alert")).toHaveCount(0);

  await form.getByRole("option", { name: "李雷" }).click();
  await form.getByLabel("Department").selectOption("技术部");
  await form.getByLabel("Score").press("Enter");
  await expect(toast(page)).toContainText("Entered 88 for 李雷.");
  expect(await publicBoard(ladder)).toEqual(["李雷 88", "Bob 80"]);
});

test("long lists show more on request, and a failed one can be retried", async ({
  page,
  ladder,
}) => {
  const rows = Array.from({ length: 12 }, (_, index) => `P${index},技术部,${index},30`);
  await ladder.admin("POST", `${GAME}/import`, ["name,department,score,time", ...rows].join("\n"));
  for (let prizes = 4; prizes < 14; prizes++) await ladder.admin("PATCH", SETTINGS, { prizes });
  await openConsole(page, ladder);
  await page.route(`**${GAME}/hidden`, (route) => route.abort());
  await goTo(page, "Corrections");

  await expect(attempt(page, "imported")).toHaveCount(10);
  await button(card(page, "Attempts"), "Show more").click();
  await expect(attempt(page, "imported")).toHaveCount(12);
  await expect(logLines(page)).toHaveText(Array(8).fill("Changed: Number of prizes"));
  await button(card(page, "Log of changes"), "Show more").click();
  await expect(logLines(page).nth(10)).toHaveText("Imported 12 scores");

  const hidden = card(page, "Hidden players");
  await expect(hidden.getByRole("alert")).toContainText("cannot be reached");
  await expect(button(hidden, "Try again")).toBeVisible();
  await page.unroute(`**${GAME}/hidden`);
  await refresh(page);
  await expect(hidden).toContainText("Nobody is hidden.");
});
