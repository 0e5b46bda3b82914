// A quiz night, run from the console alone.

import {
  button,
  card,
  field,
  GAME,
  goTo,
  loseNextReply,
  openConsole,
  press,
  publicBoard,
  SETTINGS,
} from "./admin-helpers.js";
import { expect, PHONE, test, WALL } from "./harness.js";

const TABLES = Array.from({ length: 20 }, (_, index) => `Table ${index + 1}`);
const ROUNDS = ["Music", "Sport", "Film", "Science", "Pictures"];

const cell = (page, name, part) => page.getByLabel(`${name}, ${part}`, { exact: true });
const saveState = (page) => page.locator(".marks-state");
const expectSaved = (page) => expect(saveState(page)).toHaveText("Every mark is saved");
const total = (page, name) =>
  page.locator(".marks tr", { has: button(page, name) }).locator(".total");

const setRounds = (ladder) =>
  ladder.admin("PATCH", SETTINGS, { score_type: "cumulative", parts: ["A", "B"], timing: "none" });

async function type(page, text, key = "Enter") {
  await page.keyboard.type(text);
  await page.keyboard.press(key);
}

test("twenty tables play five rounds, and one mark is corrected", async ({
  page,
  ladder,
  openPage,
}) => {
  await openConsole(page, ladder, "Set-up");
  await page.getByRole("button", { name: "Rounds that add up" }).click();
  await page.getByRole("dialog").getByLabel("Rounds").fill(ROUNDS.join("\n"));
  await button(page, "Fill in the settings").click();
  await expect(page.getByRole("textbox", { name: "Departments" })).toBeEmpty();
  await press(page, "Save", "Settings saved.");
  await expect(page.locator("body")).not.toContainText(/cumulative/i);

  await goTo(page, "Marks");
  await button(page, "Add tables or players").click();
  await field(page, "Names").fill(TABLES.join("\n"));
  await press(page, "Add them", "The roster has 20 names.");

  // Enter leads down each column and on to the next. Table 20 is the best in every round.
  await cell(page, "Table 1", "Music").focus();
  for (const round of ROUNDS.keys()) {
    for (const table of TABLES.keys()) await type(page, String(table + round));
  }
  await expectSaved(page);
  await expect(total(page, "Table 20")).toHaveText("105");

  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowLeft");
  await expect(cell(page, "Table 19", "Science")).toBeFocused();
  await type(page, "27.5");
  await expect(total(page, "Table 19")).toHaveText("106.5");
  const { scores } = await ladder.admin("GET", `${GAME}/scores?limit=1000`);
  expect(scores, "the correction is made in place").toHaveLength(100);

  const wall = await openPage("/projector", WALL);
  await expect(wall.locator(".board thead")).toContainText(
    new RegExp(`${ROUNDS.join(".*")}.*Total`),
  );
  await expect(wall.locator(".board tbody tr").first().locator("td")).toContainText([
    "Table 19",
    ...["18", "19", "20", "27.5", "22", "106.5"],
  ]);
});

test("no mark is lost or doubled by a second console, a freeze or a dropped network", async ({
  page,
  ladder,
}) => {
  await setRounds(ladder);
  const { people } = await ladder.admin("PUT", `${GAME}/roster`, "name\nOwls\nFoxes\n");
  const elsewhere = (row, part, score) =>
    ladder.admin("POST", `${GAME}/scores`, { user_id: people[row].user_id, part, score });
  await elsewhere(0, "A", 1);
  await elsewhere(0, "A", 2);
  await ladder.admin("PUT", `${GAME}/state`, { frozen: true });
  await openConsole(page, ladder, "Marks");

  await test.step("what is being typed outlasts another console's mark, and asks first", async () => {
    await cell(page, "Foxes", "A").fill("7");
    await elsewhere(1, "A", 5);
    await expect(total(page, "Foxes")).toHaveText("5");
    await expect(cell(page, "Foxes", "A")).toHaveValue("7");
    await page.keyboard.press("Enter");
    await expect(saveState(page)).toContainText("Somebody else has just entered 5.");
    await cell(page, "Foxes", "A").press("Enter");
    await expect(total(page, "Foxes")).toHaveText("7");
  });

  await test.step("an emptied cell does not fall back to an earlier mark", async () => {
    await cell(page, "Owls", "A").fill("");
    await page.keyboard.press("Tab");
    await expect(total(page, "Owls")).toHaveText("–");
    await expect(cell(page, "Owls", "A")).toBeEmpty();
    expect(await publicBoard(ladder)).not.toContain("Foxes 7");
  });

  await test.step("a refused mark stays on screen until it is put back", async () => {
    await type(page, "101");
    await expect(saveState(page)).toContainText(/Not saved: Owls, B\..*100/);
    await cell(page, "Owls", "B").press("Escape");
    await expectSaved(page);
  });

  await test.step("a mark whose reply is lost is saved once, unasked", async () => {
    await loseNextReply(page);
    await type(page, "9");
    await expect(saveState(page)).toContainText("1 mark is not saved yet");
    await expectSaved(page);
    const { scores } = await ladder.admin("GET", `${GAME}/scores`);
    expect(scores.filter(({ part }) => part === "B")).toMatchObject([{ score: 9 }]);
  });

  await test.step("a second list of names keeps the first", async () => {
    await button(page, "Add tables or players").click();
    await field(page, "Names").fill('owls\nThe "Late, Late" Show');
    await press(page, "Add them", "The roster has 3 names.");
    await expect(card(page, "Marks").getByRole("rowheader")).toHaveText([
      "Owls",
      "Foxes",
      'The "Late, Late" Show',
    ]);
  });

  await test.step("a cell is green only while it has the mark that was saved here", async () => {
    const green = page.locator(".marks [data-state=saved]");
    await expect(green).toHaveCount(2);
    await elsewhere(1, "A", 3);
    await expect(green).toHaveCount(1);
    await ladder.admin("POST", `${GAME}/reset`);
    await expect(green).toHaveCount(0);
  });
});

test("a row that was added by mistake is removed, and the others stay as they were", async ({
  page,
  ladder,
}) => {
  await setRounds(ladder);
  const roster = 'name,Seats\nOwls,"1\n2"\nOlws,3\n"=Foxes, ""B""",4\nBats,5\n';
  const { people } = await ladder.admin("PUT", `${GAME}/roster`, roster);
  await ladder.admin("PUT", `${GAME}/players/${people[3].user_id}`, { name: "Cats" });
  const links = async () =>
    (await ladder.request("GET", `${GAME}/roster?format=csv`, { token: ladder.token })).text();
  const before = await links();
  const rows = card(page, "Marks").getByRole("rowheader");
  await openConsole(page, ladder, "Marks");
  await cell(page, "Olws", "A").focus();
  for (const mark of ["1", "2", "3"]) await type(page, mark);
  await expectSaved(page);

  async function remove() {
    await button(page, "Remove a row").click();
    await field(page, "Table or player").fill("Olws");
    await page.getByRole("option").click();
    await button(page, "Remove it").click();
  }
  await remove();
  await expect(page.getByRole("dialog")).toContainText("Olws has marks.");
  await button(page, "Cancel").click();
  await cell(page, "Olws", "A").fill("");
  await page.keyboard.press("Enter");
  await expectSaved(page);
  await remove();
  await expect(rows).toHaveText(["Owls", '=Foxes, "B"', "Cats"]);
  expect(await links()).toBe(before.replace(/^.*Olws.*\r?\n/m, ""));
  expect(await publicBoard(ladder)).toEqual(["Cats 3", '=Foxes, "B" 2']);

  await press(page, "Undo", "Undone.");
  await expect(rows).toHaveCount(4);
  expect(await links()).toBe(before);
});

test("nothing of the grid covers a phone's navigation", async ({ ladder, openPage }) => {
  await setRounds(ladder);
  await ladder.admin("PUT", `${GAME}/roster`, ["name", ...TABLES].join("\n"));
  const phone = await openPage(null, PHONE);
  await openConsole(phone, ladder, "Marks");
  await expect(cell(phone, "Table 1", "A")).toBeVisible();
  const isOnTop = await saveState(phone).evaluate((state) => {
    state.scrollIntoView({ block: "end", behavior: "instant" });
    const dock = document.querySelector("nav").getBoundingClientRect();
    scrollBy({ top: state.getBoundingClientRect().top - dock.top, behavior: "instant" });
    return Boolean(document.elementFromPoint(innerWidth / 2, dock.top + 20).closest("nav"));
  });
  expect(isOnTop).toBe(true);
});
