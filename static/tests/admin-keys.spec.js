// Named keys, from the admin's Keys page to the colleague's console.

import { execSync } from "node:child_process";
import {
  attempt,
  button,
  card,
  correct,
  field,
  forbidRefusals,
  GAME,
  goTo,
  loseNextReply,
  makeKey,
  openConsole,
  press,
  publicBoard,
  SETTINGS,
  tell,
  toast,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";

const cell = (page, name, part) => page.getByLabel(`${name}, ${part}`, { exact: true });
const saveState = (page) => page.locator(".marks-state");
const keyRows = (page, text) =>
  card(page, "Who has access").getByRole("listitem").filter({ hasText: text });

async function askForKey(page, name, role) {
  await field(page, "Who or what it is for").fill(name);
  await page.getByRole("radio", { name: new RegExp(`^${role}`) }).check();
  await button(page, "Make the key").click();
}

/** Reads what the dialog hands over, and closes it. */
async function handedOver(page, label) {
  const text = await page.getByRole("dialog").getByLabel(label).inputValue();
  await button(page, "I have copied it").click();
  return text;
}

async function revoke(page, row) {
  await button(row, "Revoke…").click();
  await press(page, "Revoke the key", "Revoked the key");
}

/** The link as this machine can open it. */
const local = (link) => link.slice(new URL(link).origin.length);

const EVENING = {
  async "the admin hands over a link, which is shown once"(cast) {
    const { page, ladder, openPage, faults } = cast;
    await openConsole(page, ladder, "Keys");
    await button(page, "Make the key").click();
    await expect(page.getByRole("alert")).toHaveText("Say who or what the key is for.");
    await askForKey(page, "Door <b>1</b>", "Scorekeeper");
    const link = await handedOver(page, "Link to the console");
    expect(link).toMatch(/^http:\/\/scores\.example\/admin\?game=quiz#token=lk_/);
    await expect(keyRows(page, "Door <b>1</b>")).toContainText("Scorekeeper");
    expect(await page.content()).not.toContain("lk_");

    cast.keeper = await openPage();
    forbidRefusals(cast.keeper, faults);
    await cast.keeper.goto(local(link));
  },

  async "the scorekeeper lands on the marks, and enters them"({ keeper, ladder }) {
    await expect(keeper.getByRole("navigation").getByRole("link")).toHaveText([
      "Marks",
      "Corrections",
    ]);
    await expect(keeper).toHaveURL("/admin?game=quiz");
    await expect(keeper.getByText("Signed in as Door <b>1</b> · Scorekeeper")).toBeVisible();
    await expect(button(keeper, "Add tables or players")).toHaveCount(0);
    await cell(keeper, "Foxes", "Music").fill("7");
    await cell(keeper, "Owls", "Music").fill("4");
    await keeper.keyboard.press("Enter");
    await expect(saveState(keeper)).toHaveText("Every mark is saved");
    expect(await publicBoard(ladder)).toEqual(["Foxes 7", "Owls 4"]);
  },

  async "corrects, voids and restores, and no more"({ keeper, ladder }) {
    await button(keeper, "Owls").click();
    const owls = attempt(keeper, "Owls");
    await expect(owls.getByRole("button")).toHaveText(["Owls", "Correct", "Void"]);
    await correct(keeper, owls, "9", "Corrected");
    await press(keeper, button(owls, "Void"), "Voided");
    expect(await publicBoard(ladder)).toEqual(["Foxes 7"]);
    await press(keeper, button(owls, "Restore"), "Restored");
    expect(await publicBoard(ladder)).toEqual(["Owls 9", "Foxes 7"]);
    await expect(card(keeper, "Log of changes")).toContainText("Corrected 4 to 9");
    await expect(button(card(keeper, "Log of changes"), "Undo")).toHaveCount(0);
    await expect(card(keeper, "This player")).toHaveCount(0);
  },

  async "revoking the key closes the console, and keeps what was typed"({ page, keeper }) {
    await goTo(keeper, "Marks");
    await cell(keeper, "Foxes", "Sport").fill("5");
    await revoke(page, keyRows(page, "Door"));
    await expect(card(page, "Who has access")).toContainText("Nobody has a key yet");
    await expect(keeper.getByRole("alert")).toContainText("revoked");
    await expect(keeper.getByText("1 mark that you typed is not saved")).toBeVisible();
    await expect(keeper.getByText("Foxes")).toHaveCount(0);
  },

  async "a new link in a new tab saves it"({ keeper, ladder }) {
    const { key } = await makeKey(ladder, "Door 2", "scorekeeper", ["quiz"]);
    const tab = await keeper.context().newPage();
    await tab.goto(`/admin#token=${key}`);
    await expect(cell(tab, "Foxes", "Sport")).toHaveValue("5");
    expect(await publicBoard(ladder)).toEqual(["Owls 9", "Foxes 7"]);
    await button(tab, "Save now").click();
    await expect(saveState(tab)).toHaveText("Every mark is saved");
    expect(await publicBoard(ladder)).toEqual(["Foxes 12", "Owls 9"]);
    await tab.reload();
    await expect(saveState(tab)).toHaveText("Every mark is saved");
  },

  async "a key whose reply was lost is pointed out"({ page }) {
    await loseNextReply(page);
    await askForKey(page, "Lobby", "Reader");
    await expect(toast(page)).toContainText("the key may have been made");
    await expect(keyRows(page, "Never shown")).toHaveText([/Lobby/]);
    await loseNextReply(page);
    await button(keyRows(page, "Lobby"), "Revoke…").click();
    await press(page, "Revoke the key", "cannot be reached");
    await expect(keyRows(page, "Lobby")).toHaveCount(0);

    await button(page, "Make the key").click();
    expect(await handedOver(page, "Link to embed")).toContain("/embed?game=quiz#token=lk_");
    await expect(keyRows(page, "Lobby")).toHaveCount(1);
    await expect(keyRows(page, "Never shown")).toHaveCount(0);
  },

  async "a program's key comes with a command that works"({ page, ladder }) {
    await askForKey(page, "Arcade", "Game server");
    const command = await handedOver(page, "A command to try it");
    const env = { PATH: process.env.PATH }; // No proxy.
    const pasted = command.replace("http://scores.example", ladder.url);
    const reply = JSON.parse(execSync(pasted, { env, stdio: "pipe" }));
    expect(reply).toMatchObject({ name: "Arcade", role: "server", games: ["quiz"] });
  },

  async "other keys are told that they do not open the console"({ keeper, ladder }) {
    for (const role of ["reader", "server", "metrics"]) {
      const { key } = await makeKey(ladder, `A ${role}`, role);
      await keeper.reload();
      await keeper.getByLabel("Admin link or token").fill(key);
      await keeper.keyboard.press("Enter");
      await expect(keeper.getByRole("alert")).toContainText("does not open the console");
    }
  },
};

test.use({ serverEnv: { LADDER_PUBLIC_URL: "http://scores.example" } });

test("a scorekeeper's evening, from a link to its revocation", async ({
  page,
  ladder,
  openPage,
  faults,
}) => {
  const rules = { score_type: "cumulative", parts: ["Music", "Sport"], timing: "none" };
  await ladder.admin("PATCH", SETTINGS, { ...rules, departments: [] });
  await ladder.admin("PUT", `${GAME}/roster`, "name\nFoxes\nOwls\n");
  await tell(EVENING, { page, ladder, openPage, faults });
});
