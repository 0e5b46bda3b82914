// A month's step challenge for 3,000 staff, at v2.
import { card, chooseSheet, goTo, openConsole, press, refresh } from "./admin-helpers.js";
import {
  button,
  configure,
  field,
  myRank,
  names,
  receipts,
  row,
  submitButton,
} from "./audience.js";
import { expect, NOON_ZONE, PHONE, test, WALL, zoneAt } from "./harness.js";

const GAME = "/api/admin/games/quiz";
const STAFF = 3000;
const DAY = 86_400_000;

const daysAgo = (count) => new Date(Date.now() - count * DAY).toISOString().slice(0, 10);

/** The board of directors is the first four, and two people in Sales are called Li Wei. */
const staff = Array.from({ length: STAFF }, (_, index) => ({
  id: `E${1000 + index}`,
  name: index === 6 || index === 9 ? "Li Wei" : `Walker ${index}`,
  department: index < 4 ? "Directors" : ["Sales", "Legal", "Support"][index % 3],
}));
const STEPS = { Directors: 20_000, Sales: 7000, Legal: 7010, Support: 6000 };
const LI_WEI = staff[9];

async function setUp(page, ladder) {
  await configure(ladder, { timezone: NOON_ZONE });
  await openConsole(page, ladder, "Set-up");
  await page.getByRole("button", { name: "Daily challenge" }).click();
  await field(page, "First day").fill(daysAgo(5));
  await field(page, "Last day").fill(daysAgo(-25));
  await button(page, "Fill in the settings").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await press(page, "Save", "Settings saved.");

  const people = staff.map(({ id, name, department }) => [id, name, department]);
  await chooseSheet(card(page, "Roster"), ["Employee ID,Name,Department", ...people]);
  await press(page, "Use these 3,000 people", "The roster has 3,000 people.");
}

/** Makes the server's clock, as one page hears it, a day later. */
async function passMidnight(page) {
  await page.route("**/api/capabilities", async (route) => {
    const server = await (await route.fetch()).json();
    await route.fulfill({ json: { ...server, now: new Date(Date.now() + DAY).toISOString() } });
  });
}

async function enter(phone, steps) {
  await field(phone, "Score").fill(String(steps));
  await submitButton(phone).click();
}

test("staff enter each day's steps by personal link, and departments rank by their average", async ({
  page,
  ladder,
  openPage,
}) => {
  await setUp(page, ladder);
  const others = staff.filter((person) => person !== LI_WEI);
  const scores = others.map(({ id, name, department }) => [
    id,
    name,
    daysAgo(2),
    STEPS[department],
  ]);
  await ladder.admin("POST", `${GAME}/import`, ["user_id,name,part,score", ...scores].join("\n"));
  const { people } = await ladder.admin("GET", `${GAME}/roster`);
  const link = new URL(people.find(({ user_id }) => user_id === LI_WEI.id).link).hash;

  const wall = await openPage("/projector", WALL);
  const phone = await openPage(`/${link}`, PHONE);
  const entered = phone.getByRole("list", { name: "Entered so far" }).locator("b");
  const total = myRank(phone).getByRole("definition").first();
  const departments = (screen) => screen.locator(".groups tbody tr");
  await expect(departments(wall).first()).toContainText("Legal");

  await test.step("today, yesterday, and today again", async () => {
    await expect(field(phone, "Name")).toHaveValue("Li Wei");
    await expect(button(phone, "Today")).toHaveAttribute("aria-pressed", "true");
    await expect(phone.getByText("Entering a day again replaces it.")).toBeVisible();
    await enter(phone, 900);
    await expect(entered).toHaveText(["900"]);
    await button(phone, "Yesterday").click();
    await enter(phone, 12_000);
    await expect(entered).toHaveText(["900", "12,000"]);
    await expect(phone.getByText("You have 900 for")).toBeVisible();
    await enter(phone, 9000);
    await expect(entered).toHaveText(["9,000", "12,000"]);
    await expect(total).toHaveText("21,000");
    await expect(receipts(phone)).toContainText("You are No. 1 of 3,000. You entered 9,000 for");
  });

  await test.step("an earlier day, but none before the contest", async () => {
    await field(phone, "Day").fill(daysAgo(6));
    await enter(phone, 5980);
    await expect(field(phone, "Day")).toHaveAccessibleDescription(/\w/);
    await field(phone, "Day").fill(daysAgo(5));
    await submitButton(phone).click();
    await expect(entered).toHaveText(["9,000", "12,000", "5,980"]);
  });

  await test.step("departments, on the phone and the wall", async () => {
    // Sales has 997 people with 7,000 and one with 26,980.
    const table = [
      /1\s*Sales\s*998\s*7,020.02$/,
      /2\s*Legal\s*999\s*7,010$/,
      /3\s*Support/,
      /–\s*Directors\s*Needs 1 more\s*4\s*20,000$/,
    ];
    for (const screen of [phone, wall]) {
      await expect(departments(screen)).toHaveText(table);
      await expect(
        screen.getByText("Average of all members · Ranked from 5 players"),
      ).toBeVisible();
    }
    await expect(phone.getByRole("region", { name: "My groups" })).toContainText("No. 1 of 4");
    await button(phone, "Directors").click();
    await expect(names(phone)).toHaveCount(4);
    await button(phone, "Sales").click();
    await expect(row(phone, "Li Wei").locator(".department")).toHaveText([
      "#E1009 Sales",
      "#E1006 Sales",
    ]);
  });

  await test.step("a score that is sent again after midnight keeps its day", async () => {
    await phone.route("**/api/scores", (route) => route.abort(), { times: 1 });
    await enter(phone, 9500);
    await expect(button(phone, "Try again")).toBeVisible();
    await passMidnight(phone);
    await expect(async () => {
      await refresh(phone);
      await expect(button(phone, "Yesterday")).toHaveAttribute("aria-pressed", "true", {
        timeout: 500,
      });
    }).toPass();
    await button(phone, "Try again").click();
    await expect(entered).toHaveText(["9,500", "12,000", "5,980"]);
  });

  await test.step("a link that has been replaced says so", async () => {
    await ladder.admin("POST", `${GAME}/players/${LI_WEI.id}/link`);
    await enter(phone, 1);
    await expect(phone.getByRole("alert")).toContainText("It may have been replaced");
    await expect(submitButton(phone)).toBeHidden();
  });
});

test("the last day is entered the next morning, which is no day of the contest", async ({
  page,
  ladder,
  openPage,
}) => {
  const timeZone = zoneAt(9);
  await configure(ladder, { timezone: timeZone });
  const localDay = (ago) => new Date(Date.now() - ago * DAY).toLocaleDateString("sv", { timeZone });
  await openConsole(page, ladder, "Set-up");
  await page.getByRole("button", { name: "Daily challenge" }).click();
  await field(page, "First day").fill(localDay(7));
  await field(page, "Last day").fill(localDay(1));
  await button(page, "Fill in the settings").click();
  const lastDay = new RegExp(`The last day that counts is \\D+${Number(localDay(1).slice(8))}\\D`);
  await expect(page.getByText(lastDay)).toBeVisible();
  await press(page, "Save", "Settings saved.");
  const { people } = await ladder.admin("PUT", `${GAME}/roster`, "name\nAnn");

  const phone = await openPage(`/${new URL(people[0].link).hash}`, PHONE);
  await expect(button(phone, "Yesterday")).toHaveAttribute("aria-pressed", "true");
  await expect(button(phone, "Today")).toBeHidden();
  await enter(phone, 8000);
  await expect(receipts(phone)).toContainText("You entered 8,000");
  await field(phone, "Day").fill(localDay(0));
  await enter(phone, 500);
  await expect(field(phone, "Day")).toHaveAccessibleDescription(/contest ends before that day/);
  const { scores } = await ladder.admin("GET", `${GAME}/scores`);
  expect(scores).toMatchObject([{ part: localDay(1), score: 8000 }]);

  await goTo(page, "Corrections");
  await expect(card(page, "Enter a score for someone").getByLabel("Day")).toHaveValue(localDay(1));
});
