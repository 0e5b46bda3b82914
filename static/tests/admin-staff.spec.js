// The console, for people who sign in with a work account.

import { button, card, goTo, makeKey, press, SETTINGS } from "./admin-helpers.js";
import { names } from "./audience.js";
import { test as base, expect } from "./harness.js";
import { startProvider } from "./provider.js";

const PEOPLE = {
  E1: { name: "Clerk", groups: ["staff"] },
  E2: { name: "Manager", groups: ["ladder-admins"] },
};

const test = base.extend({
  provider: async ({}, use) => {
    const provider = await startProvider(PEOPLE);
    await use(provider);
    provider.close();
  },
  serverEnv: ({ provider }, use) => use(provider.env),
});

const signInLink = (page) => page.getByRole("link", { name: "Sign in with your work account" });

async function signIn(page, number) {
  await signInLink(page).click();
  await page.getByLabel("Employee number").fill(number);
  await button(page, "Continue").click();
}

test("a work account opens the console only for an admin", async ({
  page,
  context,
  ladder,
  provider,
}) => {
  provider.serve(ladder.url);
  await ladder.admin("PATCH", SETTINGS, { visibility: "private", submit: "player" });

  await page.goto("/admin#finish");
  await signIn(page, "E1");
  await expect(page.getByRole("alert")).toContainText("You are signed in as Clerk");
  await button(page, "Sign out of the work account").click();

  await signIn(page, "E2");
  await expect(page.getByText("Signed in as Manager · Admin")).toBeVisible();
  await expect(page).toHaveURL("/admin#finish");
  await goTo(page, "Overview");
  await expect(card(page, "Invite the players")).toContainText("with their work account");

  await test.step("a wall runs on its reader's key alone, and the key goes at sign-out", async () => {
    await ladder.admin("POST", "/api/admin/games/quiz/scores", {
      name: "Ann",
      score: 8,
      time_spent: 9,
    });
    await press(page, "Make a link for the projector", "The link is ready");
    const address = (name) => page.getByRole("link", { name }).getAttribute("href");
    expect(await address("Open the player’s page")).not.toContain("token");
    const link = await address("Open the projector");
    const [wall, player] = [await context.newPage(), await context.newPage()];
    await wall.goto(link);
    await player.goto(link.replace("/projector", "/"));
    for (const tab of [wall, player]) await expect(names(tab)).toHaveText(["Ann"]);
    const board = await wall.locator(".board").elementHandle();

    await button(player, "Sign out").click();
    for (const tab of [page, player]) {
      await expect(signInLink(tab)).toBeVisible();
      await expect(tab.getByText("Ann")).toHaveCount(0);
      await expect
        .poll(() => tab.evaluate(() => JSON.stringify(sessionStorage)))
        .not.toContain("lk_");
    }
    await signIn(page, "E2");
    await expect(page.getByText("Signed in as Manager · Admin")).toBeVisible();
    expect(await board.evaluate((element) => element.isConnected)).toBe(true);

    const { keys } = await ladder.admin("GET", "/api/admin/api-keys");
    await ladder.admin("DELETE", `/api/admin/api-keys/${keys[0].id}`);
    await expect(wall.getByText("Open the link that the organiser gave you")).toBeVisible();
    await expect(signInLink(wall)).toHaveCount(0);
  });

  // A link comes first, and its revocation does not hand its holder the work account unasked.
  const { id, key } = await makeKey(ladder, "Door", "scorekeeper");
  await page.goto(`/admin#token=${key}`);
  await expect(page.getByText("Signed in as Door · Scorekeeper")).toBeVisible();
  await ladder.admin("DELETE", `/api/admin/api-keys/${id}`);
  await expect(page.getByRole("alert")).toContainText("revoked");

  await page.reload();
  await expect(signInLink(page)).toBeVisible();

  // Signing out of a link leaves the work account signed in, for other tabs and for whoever asks.
  await page.goto(ladder.adminUrl);
  await button(page, "Sign out").click();
  await expect(signInLink(page)).toBeVisible();
  const other = await context.newPage();
  await other.goto("/");
  await expect(other.locator(".staff-bar")).toContainText("Manager");
  await signInLink(page).click();
  await expect(page.getByText("Signed in as Manager · Admin")).toBeVisible();

  await button(page, "Sign out").click();
  await expect(signInLink(other)).toBeVisible();
  await page.reload();
  await expect(signInLink(page)).toBeVisible();
});
