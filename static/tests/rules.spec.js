// The quiz under rules other than its defaults, chosen in the console alone.

import {
  button,
  card,
  download,
  field,
  gameOf,
  goTo,
  openConsole,
  press,
  refresh,
  SETTINGS,
  tell,
} from "./admin-helpers.js";
import { field as input, myRank, names, submitButton } from "./audience.js";
import { expect, PHONE, test, WALL } from "./harness.js";

async function enter(phone, name, department, score) {
  await input(phone, "Name").fill(name);
  await input(phone, "Department").selectOption(department);
  await input(phone, "Score").fill(score);
  await submitButton(phone).click();
}

const receipt = (phone) => phone.locator(".receipt").getByRole("status");
const scores = (page) => page.locator(".board td.score");
const averages = (page) => page.locator(".groups td.score");
const bars = (page) =>
  page
    .locator(".groups tbody tr")
    .evaluateAll((rows) => rows.map((row) => Number(row.style.getPropertyValue("--share"))));

test("half points add up, and the lowest wins the next round", async ({
  page,
  ladder,
  openPage,
}) => {
  const phone = await openPage("/", PHONE);
  const wall = await openPage("/projector", WALL);
  await openConsole(page, ladder, "Set-up");
  await tell(TWO_ROUNDS, { page, ladder, phone, wall });
});

const TWO_ROUNDS = {
  async "an open phone follows the new rules"({ page, phone }) {
    await input(phone, "Time (seconds)").fill("30");
    await field(page, "All added up").check();
    await field(page, "Kind of points").selectOption("With halves or tenths, as in 7.5");
    await field(page, "Highest score").fill("150");
    await field(page, "A score is enough").check();
    await press(page, "Save", "Settings saved.");
    await refresh(phone);
    await expect(input(phone, "Time (seconds)")).toHaveCount(0);
    await expect(input(phone, "Score")).toHaveAttribute("placeholder", "0–150");
    await expect(input(phone, "Score")).toHaveAttribute("inputmode", "decimal");
    await expect(phone.locator("form")).toContainText("Attempts add up");
  },

  async "the players' scores add up"({ page, phone, wall }) {
    await field(page, "The lowest").check(); // The first score will overtake this edit.
    for (const [score, refusal] of [
      ["150.5", /150/],
      ["7.25", /decimal/],
      ["1,000", /number/],
    ]) {
      await enter(phone, "Bob", "市场部", score);
      await expect(input(phone, "Score")).toHaveAccessibleDescription(refusal);
    }
    await enter(phone, "Bob", "市场部", "135");
    await expect(receipt(phone)).toContainText("No. 1 of 1");
    await enter(phone, "Ann", "技术部", "120,5");
    await expect(receipt(phone)).toContainText("No. 2 of 2");
    await enter(phone, "Ann", "技术部", "149.5");
    await expect(receipt(phone)).toContainText("No. 1 of 2. 149.5 was added to your total.");
    await expect(myRank(phone)).toContainText(/Total\s*270\s*Ahead of/);
    await expect(scores(wall)).toHaveText(["270", "135"]);
    await expect(wall.getByRole("columnheader", { name: "Time" })).toBeHidden();
    await expect.poll(() => bars(wall)).toEqual([1, 0.5]);
  },

  async "the rules lock, and the rest can still be saved"({ page, ladder }) {
    await refresh(page);
    await expect(field(page, "The highest")).toBeDisabled();
    await expect(field(page, "The highest")).toBeChecked();
    await field(page, "Lowest score").fill("−10");
    await press(page, "Save", "except for what the round’s first score has locked: Who wins.");
    expect(await gameOf(ladder)).toMatchObject({ order: "desc", min_score: -10 });
    await goTo(page, "Corrections");
    await expect(card(page, "Log of changes")).toContainText("Ask how long they took");
    await expect(field(page, "Time (seconds)")).toHaveCount(0);
    await field(page, /^Player$/).fill("Bob");
    await page.getByRole("option", { name: "市场部" }).click();
    await field(page, /^Score$/).fill("0.5");
    await press(page, "Add the score", "It adds to their total");
  },

  async "a new round frees them"({ page, phone, wall }) {
    await goTo(page, "Set-up");
    await page.getByRole("link", { name: "start a new round" }).click();
    await button(page, "Start a new round").click();
    await press(page, "Start round 2", "Round 2 has begun.");
    await goTo(page, "Set-up");
    await field(page, "The best").check();
    await field(page, "The lowest").check();
    await field(page, "Kind of points").selectOption("0");
    await press(page, "Save", "Settings saved.");
    await refresh(phone);
    await expect(phone.locator("form")).toContainText("Lowest wins");
    await expect(receipt(phone)).toHaveCount(0);
    for (const [name, department, score, outcome] of [
      ["Ann", "技术部", "+6", "No. 1 of 1"],
      ["Bob", "市场部", "-2", "No. 1 of 2"],
      ["Bob", "市场部", "9", "best score still stands"],
    ]) {
      await enter(phone, name, department, score);
      await expect(receipt(phone)).toContainText(outcome);
    }
    await expect(names(wall)).toHaveText(["Bob", "Ann"]);
    await expect(averages(wall)).toHaveText(["-2", "6"]);
    await expect.poll(() => bars(wall)).toEqual([1, 0]);
  },

  async "the first round is exported under its own rules"({ page }) {
    await goTo(page, "Files");
    const round = card(page, "Export").getByRole("listitem").filter({ hasText: "Round 1" });
    expect((await download(page, round, "CSV")).text).toMatch(/Ann.*270[^]*Bob.*135\.5/);
  },
};

test.describe("in London", () => {
  test.use({ timezoneId: "Europe/London" });

  test("a new contest proposes the browser's zone, and overwrites nobody's choice", async ({
    page,
    ladder,
    startLadder,
  }) => {
    const zone = field(page, "Time zone");
    const reminder = page.getByText("Saving sets the time zone to Europe/London");
    async function expectProposal(server) {
      await openConsole(page, server, "Set-up");
      await expect(reminder).toBeInViewport();
      await expect(zone).toHaveValue("Europe/London");
      await field(page, "Title").fill("Pub quiz");
    }
    const expectStored = async (server, timezone) =>
      expect(await gameOf(server)).toMatchObject({ game_name: "Pub quiz", timezone });

    await test.step("one save stores it", async () => {
      await expectProposal(ladder);
      await press(page, "Save", "Settings saved.");
      await expectStored(ladder, "Europe/London");
      await expect(reminder).toBeHidden();
    });

    await test.step("it can be turned down", async () => {
      const server = await startLadder("v2");
      await expectProposal(server);
      await button(page, "Keep Asia/Shanghai").click();
      await page.reload();
      await field(page, "Title").fill("Pub quiz");
      await press(page, "Save", "Settings saved.");
      await expectStored(server, "Asia/Shanghai");
    });

    await test.step("it yields to a choice that this page has not seen", async () => {
      const server = await startLadder("v2");
      await expectProposal(server);
      await server.admin("PATCH", SETTINGS, { timezone: "Asia/Tokyo" });
      await server.admin("PATCH", SETTINGS, { timezone: "Asia/Shanghai" });
      await press(page, "Save", "Settings saved");
      await expectStored(server, "Asia/Shanghai");
    });
  });
});
