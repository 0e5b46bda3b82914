// Two consoles at once, replies that are lost, and times that change the contest's state.

import {
  attempt,
  button,
  card,
  chooseSheet,
  enterScore,
  field,
  GAME,
  gameOf,
  goTo,
  loseNextReply,
  openConsole,
  overtakeNextAction,
  OVERTAKEN,
  press,
  publicBoard,
  refresh,
  seed,
  SETTINGS,
  tell,
  toast,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";

test("a step of the finish is taken only once", async ({ page, openPage, ladder }) => {
  const other = await openPage();
  await Promise.all([page, other].map((each) => openConsole(each, ladder, "Finish")));
  await tell(STEPS, { page, other, ladder });
});

test("an edit counts only in the state that was on screen", async ({ page, openPage, ladder }) => {
  const other = await openPage();
  await Promise.all([page, other].map((each) => openConsole(each, ladder, "Set-up")));
  await tell(EDITS, { page, other, ladder });
});

test("no time closes, opens or outlasts a round unannounced", async ({ page, ladder }) => {
  await openConsole(page, ladder, "Set-up");
  await tell(TIMES, { page, ladder });
});

async function expectRound(page, round) {
  await refresh(page);
  await expect(page.locator(".masthead")).toContainText(`Round ${round}`);
}

const STEPS = {
  async "two consoles start one round"({ page, other, ladder }) {
    for (const each of [page, other]) await button(each, "Start a new round").click();
    await press(other, "Start round 2", "Round 2 has begun.");
    await seed(ladder, ["Ann", 80]);
    await expectRound(page, 2);
    await press(page, "Start round 2", `${OVERTAKEN} A new round has begun.`);
    expect(await publicBoard(ladder)).toEqual(["Ann 80"]);
  },

  async "a second press after a lost reply starts no more"({ page, ladder }) {
    await loseNextReply(page);
    await button(page, "Start a new round").click();
    await press(page, "Start round 3", "cannot be reached");
    await expectRound(page, 3);
    await button(page, "Start a new round").click();
    await press(page, "Start round 3", "Your earlier press seems to have arrived");
    expect(await gameOf(ladder)).toMatchObject({ round: 3 });
  },

  async "each step of the finish is taken once, and then shows as taken"({ page }) {
    for (const [name, change, next] of [
      ["Freeze the board", "The board has been frozen.", "Unfreeze"],
      ["Close the contest", "The contest has been closed.", "Reopen"],
      ["Show the podium", "The podium has moved on.", "Reveal 3rd place"],
      ["Reveal 3rd place", "The podium has moved on.", "Reveal 2nd place"],
      ["Reveal 2nd place", "The podium has moved on.", "Reveal the winner"],
      ["Reveal the winner", "The podium has moved on.", "Take the podium down"],
      ["Publish the table", "The freeze has been ended.", "Freeze the board"],
      ["Reopen", "The contest has been reopened.", "Close the contest"],
    ]) {
      await button(toast(page), "Dismiss").click();
      await overtakeNextAction(page);
      await press(page, name, `${OVERTAKEN} ${change}`);
      await expect(button(page, next)).toBeEnabled();
    }
  },
};

const EDITS = {
  async "different settings are both saved, and the same one only once"({ page, other, ladder }) {
    await field(page, "Title").fill("Mine");
    await field(other, "Number of prizes").fill("5");
    await press(other, "Save", "Settings saved.");
    await press(page, "Save", "Settings saved.");

    await field(page, "Title").fill("Mine again");
    await field(page, "Description").fill("Kept");
    await refresh(other);
    await expect(field(other, "Title")).toHaveValue("Mine");
    await field(other, "Title").fill("Theirs");
    await button(other, "Save").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Theirs");
    await button(page, "Save").click();
    await expect(field(page, "Title")).toHaveAccessibleDescription(/Somebody else got there first/);
    await expect(field(page, "Title")).toHaveValue("Theirs");
    await button(page, "Restore mine").click();
    await button(page, "Save").click();
    await expect(page.getByText("Everything is saved")).toBeVisible();
    const saved = { game_name: "Mine again", description: "Kept", prizes: 5 };
    expect(await gameOf(ladder)).toMatchObject(saved);
  },

  async "a roster replaces only the one that was there at its preview"({ page, ladder }) {
    await chooseSheet(card(page, "Roster"), ["Name", "Ann"]);
    await expect(button(page, "Use this one person")).toBeVisible();
    await ladder.admin("PUT", `${GAME}/roster`, "Name\nBob");
    await refresh(page);
    await expect(card(page, "Personal links")).toContainText("Bob");
    await button(page, "Use this one person").click();
    await expect(card(page, "Roster")).toContainText(`${OVERTAKEN} The roster has been replaced.`);
    await button(page, "Preview it again").click();
    await press(page, "Use this one person", "The roster has one person.");
  },

  async "a sheet and a typed score stay out of a round that began since"({ page, ladder }) {
    await goTo(page, "Files");
    await chooseSheet(card(page, "Import results"), ["Name,Score", "Ann,90"]);
    await expect(button(page, "Import 1 score")).toBeVisible();
    await goTo(page, "Corrections");
    await card(page, "Enter a score for someone").getByLabel("Score").fill("7");
    await ladder.admin("POST", `${GAME}/reset`);
    await expectRound(page, 2);

    await enterScore(page, { name: "Cy", score: "70", time: "30" });
    await expect(toast(page)).toContainText(`${OVERTAKEN} A new round has begun.`);
    await goTo(page, "Files");
    await button(page, "Import 1 score").click();
    await expect(card(page, "Import results")).toContainText("A new round has begun.");
    expect(await publicBoard(ladder)).toEqual([]);
    await goTo(page, "Corrections");
    await press(page, "Add the score", "Entered 70 for Cy.");
  },

  async "corrections and their Undo act on what they saw"({ page, ladder }) {
    await overtakeNextAction(page);
    await press(page, "Undo", `${OVERTAKEN} That score’s status has changed.`);
    await press(page, button(attempt(page, "Cy"), "Restore"), "Restored");
    await press(page, "Hide", "Cy is hidden");
    await ladder.admin("POST", `${GAME}/reset`);
    await seed(ladder, ["Cy", 1]);
    await press(page, "Undo", `${OVERTAKEN} A new round has begun.`);
  },
};

const TIMES = {
  async "a closing time in the past asks first, and so does lifting it"({ page, ladder }) {
    await field(page, "Closing time").and(page.locator("input")).fill("2020-01-01T09:00");
    await button(page, "Save").click();
    const question = page.getByRole("dialog", { name: "Close the contest now?" });
    await expect(question).toContainText("2020");
    await button(question, "Cancel").click();
    expect(await gameOf(ladder)).toMatchObject({ status: "open" });
    await button(page, "Save").click();
    await press(page, "Save and close", "Settings saved.");
    expect(await gameOf(ladder)).toMatchObject({ status: "closed" });

    await button(page, "In 10 min").click();
    await button(page, "Save").click();
    await button(page, "Save and reopen").click();
    await expect(page.getByRole("timer")).toContainText("Closes in");
  },

  async "an opening time asks before it stops a round that is under way"({ page, ladder }) {
    await seed(ladder, ["Ann", 80]);
    await ladder.admin("PATCH", SETTINGS, { closes_at: null });
    await refresh(page);
    await expect(page.getByRole("timer")).toHaveCount(0);
    await field(page, "Opening time").and(page.locator("input")).fill("2099-01-01T09:00");
    await button(page, "Save").click();
    await button(page.getByRole("dialog", { name: "Stop taking scores?" }), "Cancel").click();
    await button(page, "Discard").click();
  },

  async "a contest that was closed by hand says that it still is"({ page, ladder }) {
    await ladder.admin("PUT", `${GAME}/state`, { closed: true });
    await refresh(page);
    await expect(card(page, "Taking part")).toContainText("closed by hand");
    await button(page, "In 30 min").click();
    await press(page, "Save", "The contest is still closed");
    await press(page, "Reopen", "The contest is open again.");
    await expect(page.getByRole("timer")).toContainText("Closes in");
  },

  async "the next round's closing time is announced, and can be cleared"({ page, ladder }) {
    await goTo(page, "Finish");
    await press(page, "Close the contest", "The contest is closed.");
    await button(page, "Start a new round").click();
    await expect(page.getByRole("dialog")).toContainText("Round 2 will close at");
    await button(page, "Cancel").click();
    await press(page, "Clear that time", "The time is cleared.");
    await button(page, "Start a new round").click();
    await press(page, "Start round 2", "Round 2 has begun.");
    expect(await gameOf(ladder)).toMatchObject({ status: "open", closes_at: null });
  },
};
