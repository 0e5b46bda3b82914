// Company sign-in, against a real provider.

import {
  button,
  card,
  GAME,
  goTo,
  makeKey,
  openConsole,
  pickNewPlayer,
  press,
  SETTINGS,
} from "./admin-helpers.js";
import { test as base, expect, PHONE } from "./harness.js";
import { startProvider } from "./provider.js";

const test = base.extend({
  people: ({}, use) =>
    use({
      E1: { name: "Ann Lee", department: "Sales", groups: ["staff"] },
      E2: { name: "Ann Lee", department: "Sales", groups: ["staff"] },
      E3: { name: "王芳", department: "法务部", groups: ["staff", "ladder-admins"] },
    }),
  provider: async ({ people }, use) => {
    const provider = await startProvider(people);
    await use(provider);
    provider.close();
  },
  serverEnv: ({ provider }, use) => use(provider.env),
});

const signInLink = (page) => page.getByRole("link", { name: /work account/ });
const signedInAs = (page) => page.locator(".staff-bar");

async function answerProvider(page, number) {
  await page.getByLabel("Employee number").fill(number);
  await button(page, "Continue").click();
}

async function signIn(page, number) {
  await signInLink(page).click();
  await answerProvider(page, number);
}

async function play(page, score) {
  await page.getByLabel("Score", { exact: true }).fill(String(score));
  await page.getByLabel(/\(seconds\)/).fill("30");
  await button(page, "Submit").click();
}

async function standings(ladder, game = GAME) {
  const { entries } = await ladder.admin("GET", `${game}/standings`);
  return entries.map((row) => `${row.user_id} ${row.name} ${row.department} ${row.score}`);
}

test("staff play a private quiz under their real names, and an outsider sees nothing", async ({
  page,
  ladder,
  provider,
  openPage,
}) => {
  provider.serve(ladder.url);
  const settings = { game_name: "Safety week", visibility: "private", submit: "player" };
  await ladder.admin("PATCH", SETTINGS, { ...settings, departments: ["Sales"] });

  await page.goto("/");
  await signIn(page, "E1");
  await expect(signedInAs(page)).toContainText("Signed in as Ann Lee · Sales");
  expect(page.url()).toBe(`${ladder.url}/`);
  await expect(page.getByRole("textbox", { name: "Name" })).toHaveCount(0);
  await expect(page.getByRole("combobox", { name: "Department", exact: true })).toHaveCount(0);
  await play(page, 80);
  await expect(card(page, "My rank")).toContainText("80");

  const namesake = await openPage("/", PHONE);
  await signIn(namesake, "E2");
  await play(namesake, 70);
  await expect(card(namesake, "My rank")).toContainText("70");

  const admin = await openPage("/admin#corrections");
  await signIn(admin, "E3");
  await expect(card(admin, "Attempts")).toContainText("Ann Lee");
  await goTo(admin, "Set-up");
  await expect(admin.getByRole("radio", { name: /Only staff who sign in/ })).toBeChecked();
  await admin.goto("/");
  await play(admin, 90);
  await expect(card(admin, "My rank")).toContainText("90");
  expect(await standings(ladder)).toEqual([
    "E3 王芳 法务部 90",
    "E1 Ann Lee Sales 80",
    "E2 Ann Lee Sales 70",
  ]);

  // A department that staff have brought is offered for a new player, though it is not on the list.
  const { key } = await makeKey(ladder, "Door", "scorekeeper");
  await admin.goto(`/admin#token=${key}`);
  const entry = card(admin, "Enter a score for someone");
  await pickNewPlayer(entry, "Bo");
  await entry.getByLabel("Department").selectOption("法务部");
  await entry.getByLabel("Score", { exact: true }).fill("10");
  await entry.getByLabel(/\(seconds\)/).fill("30");
  await press(admin, "Add the score", "Entered 10 for Bo");
  expect((await standings(ladder)).at(-1)).toContain("Bo 法务部 10");

  await namesake.goto("/admin");
  await expect(button(namesake, "Sign out of the work account")).toBeVisible();
  await expect(namesake.getByRole("navigation")).toHaveCount(0);

  const outsider = await openPage();
  for (const url of ["/", "/projector"]) {
    await outsider.goto(url);
    await expect(signInLink(outsider)).toBeVisible();
    await expect(outsider.locator("body")).not.toContainText(/Ann Lee|王芳|Safety week/);
  }

  // The provider still remembers the first person, and must ask the next one all the same.
  const otherTab = await page.context().newPage();
  await otherTab.goto("/");
  await expect(card(otherTab, "My rank")).toContainText("80");
  const wall = await page.context().newPage();
  await wall.goto("/projector");
  await expect(wall.locator("body")).toContainText("Ann Lee");
  await button(page, "Sign out").click();
  for (const tab of [page, otherTab, wall]) {
    await expect(signInLink(tab)).toBeVisible();
    await expect(tab.locator("body")).not.toContainText("Ann Lee");
    await expect(tab).toHaveTitle("Ladder");
  }
  await signIn(page, "E3");
  await expect(signedInAs(page)).toContainText("王芳");
  await expect(card(page, "My rank")).toContainText("90");
});

test("a sign-in that fails says why, and can be tried again @firefox", async ({
  page,
  ladder,
  provider,
}) => {
  const tryAgain = page.getByRole("link", { name: "Try again" });
  await page.goto("/?utm_source=mail");
  await signInLink(page).click();
  await expect(page.getByText("cannot be reached")).toBeVisible();

  provider.serve(ladder.url);
  await tryAgain.click();
  await button(page, "Cancel").click();
  await expect(page.getByText("was cancelled")).toBeVisible();

  await tryAgain.click();
  await answerProvider(page, "E1");
  await expect(signedInAs(page)).toContainText("Ann Lee");
  expect(page.url()).toBe(`${ladder.url}/?utm_source=mail`);
});

test("a link with somebody's token signs nobody in", async ({
  page,
  ladder,
  provider,
  openPage,
}) => {
  provider.serve(ladder.url);
  const callback = page.waitForResponse(/\/auth\/callback/);
  await page.goto("/");
  await signIn(page, "E1");
  const link = (await callback).headers().location;
  await expect(signedInAs(page)).toContainText("Ann Lee");

  const colleague = await openPage(link);
  await expect(signInLink(colleague)).toBeVisible();
  expect(colleague.url()).toBe(`${ladder.url}/`);
});

test("a sign-in that runs out keeps what was typed, and the next one brings a new name", async ({
  page,
  ladder,
  provider,
  people,
}) => {
  provider.serve(ladder.url);
  await ladder.admin("PATCH", SETTINGS, { submit: "player" });
  await page.clock.install();
  await page.goto("/");
  await expect(page.getByText("Sign in to enter a score.")).toBeVisible();
  await signIn(page, "E1");
  await play(page, 60);
  await expect(card(page, "My rank")).toContainText("60");

  await page.getByLabel("Score", { exact: true }).fill("75");
  await page.clock.fastForward("12:01:00");
  await expect(page.getByText("Your sign-in has expired.")).toBeVisible();

  people.E1 = { name: "Ann Park", department: "Support" };
  await signInLink(page).click(); // The provider remembers her.
  await expect(page.getByLabel("Score", { exact: true })).toHaveValue("75");
  await play(page, 75);
  await expect(card(page, "My rank")).toContainText("75");
  expect(await standings(ladder)).toEqual(["E1 Ann Park Support 75"]);

  await test.step("in a private game, and with no network", async () => {
    const lapse = page.getByText(/Your sign-in has expired. The score that you typed is kept/);
    await ladder.admin("PATCH", SETTINGS, { visibility: "private" });
    await page.reload();
    await page.getByLabel("Score", { exact: true }).fill("85");
    await page.context().setOffline(true);
    await page.clock.fastForward("12:01:00");
    await expect(lapse).toBeVisible();
    await expect(page.locator("body")).not.toContainText("Ann Park");

    await page.context().setOffline(false);
    await expect(page.getByText("This leaderboard is private")).toBeVisible();
    await expect(lapse).toBeVisible();
    await signInLink(page).click();
    await expect(page.getByLabel("Score", { exact: true })).toHaveValue("85");
  });
});

test.describe("with many games", () => {
  test.use({ stage: "v6" });

  test("a work account is the player's account in each", async ({ page, ladder, provider }) => {
    provider.serve(ladder.url);
    const game = { game_id: "steps", game_name: "Steps", visibility: "private", submit: "player" };
    await ladder.admin("POST", "/api/admin/leaderboards", game);
    const colleague = { user_id: "E3", name: "王芳", department: "法务部", score: 9 };
    await ladder.admin("POST", "/api/admin/games/steps/scores", colleague);

    await page.goto("/?game=steps");
    await signIn(page, "E1");
    await play(page, 12);
    await expect
      .poll(() => standings(ladder, "/api/admin/games/steps"))
      .toEqual(["E1 Ann Lee Sales 12", "E3 王芳 法务部 9"]);

    await page.getByText("Account", { exact: true }).click();
    await expect(page.getByLabel("Your ID")).toHaveValue("E1");
    await expect(button(page, "Rename")).toHaveCount(0);

    await page.getByRole("button", { name: /王芳/ }).click();
    await button(page, "Add friend").click();
    await expect
      .poll(async () => (await ladder.admin("GET", "/api/users/E1/friends")).total)
      .toBe(1);

    await page.keyboard.press("Escape");

    // The table that the stream brought goes with the sign-in, though no read can be refused.
    await expect(page.locator(".freshness")).toContainText("Live");
    await page.context().setOffline(true);
    await button(page, "Sign out").click();
    await expect(page.locator("body")).not.toContainText(/王芳|Steps/);
    await page.context().setOffline(false);
    await signIn(page, "E1");
    await expect(signedInAs(page)).toContainText("Ann Lee");

    await ladder.admin("DELETE", "/api/users/E1");
    await page.reload();
    await expect(signInLink(page)).toBeVisible();
    await expect(page.locator("body")).not.toContainText("王芳");

    const admin = await page.context().newPage();
    await openConsole(admin, ladder, "New game");
    await expect(admin.getByRole("radio", { name: /Only staff who sign in/ })).toBeVisible();
    await admin.close();

    // A site account's link signs the work account out.
    await signInLink(page).click();
    await expect(signedInAs(page)).toContainText("Ann Lee");
    await ladder.admin("PUT", "/api/users/mei", { name: "Mei" });
    const { recovery_code } = await ladder.admin("POST", "/api/users/mei/recovery-code");
    await page.goto(`/#recovery=${recovery_code}`);
    await page.getByRole("button", { name: /Mei/ }).click();
    await expect(signInLink(page)).toBeVisible();
    await expect(page.locator("body")).not.toContainText("Ann Lee");
  });
});
