// Each role's console, for a private game on a server that has every page.

import { execFileSync } from "node:child_process";
import {
  button,
  card,
  download,
  field,
  forbidRefusals,
  goTo,
  makeKey,
  press,
  run,
  tell,
  tooGood,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";

const GAMES = "/api/admin/leaderboards";
const OF_GAME = [
  "overview",
  "setup",
  "ranking",
  "checks",
  "corrections",
  "history",
  "files",
  "finish",
];

const links = (page) => page.getByRole("navigation").getByRole("link");
const qrCode = (page) => page.getByRole("img", { name: "QR code" });

/** Opens a console that must never be refused anything. */
async function consoleOf({ openPage, faults }, address) {
  const page = await openPage();
  forbidRefusals(page, faults);
  await page.goto(address);
  return page;
}

/** Opens every page that is offered, and returns their names. */
async function visitAll(page) {
  await expect(page.locator(".freshness")).toContainText("Live");
  const names = [];
  for (const link of await links(page).all()) {
    const name = (await link.getAttribute("href")).slice(1);
    await link.click();
    await expect(page.locator(`[data-page=${name}] .card`).first()).toBeVisible();
    await expect(page.locator(".skeleton:visible")).toHaveCount(0);
    await expect(page.locator("main [role=alert]:visible"), name).toHaveCount(0);
    names.push(name);
  }
  // No link leads to a page that is not offered.
  const targets = await page
    .locator(".console a[href^='#']")
    .evaluateAll((all) => all.map((link) => link.hash.slice(1).split("/")[0]));
  expect(names).toEqual(expect.arrayContaining(targets));
  return names;
}

async function openInNewTab(page, name) {
  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name }).click();
  return opened;
}

const STORY = {
  async "the admin makes one game unlisted and another private, and they are marked so"(cast) {
    const { ladder } = cast;
    const { key } = await makeKey(ladder, "Head office", "admin");
    const admin = await consoleOf(cast, `/admin#token=${key}`);
    Object.assign(cast, { admin, adminKey: key });
    await goTo(admin, "New game");
    await field(admin, "Game ID").fill("golf");
    await field(admin, "Title").fill("Golf");
    await admin.getByRole("radio", { name: /^Unlisted/ }).check();
    await press(admin, "Register the game", "Golf is ready");
    await admin.goto("/admin?game=run#setup");
    await admin.getByRole("radio", { name: /^Private/ }).check();
    await press(admin, "Save", "Settings saved.");
    expect((await ladder.request("GET", "/api/games/run/leaderboard")).status).toBe(401);
    await expect(admin.locator(".masthead")).toContainText("Private");
    await goTo(admin, "All games");
    await expect(admin.getByRole("row", { name: /^Run/ })).toContainText("Private");
    await expect(admin.getByRole("row", { name: /^Golf/ })).toContainText("Unlisted");
  },

  async "every page of its console works, with its stream, code and files"({ admin, ladder }) {
    await admin.reload();
    expect(await visitAll(admin)).toEqual(expect.arrayContaining([...OF_GAME, "keys", "scale"]));
    // Paging through the console reads nothing that the audit trail records.
    const trail = JSON.stringify(await ladder.admin("GET", "/api/admin/audit"));
    expect(trail).toContain("key.");
    expect(trail).not.toMatch(/(secret|roster)\.read/);
    await goTo(admin, "Files");
    expect((await download(admin, card(admin, "Export"), "CSV")).text).toContain("ada");
    await goTo(admin, "Overview");
    await expect
      .poll(() => qrCode(admin).evaluate((image) => image.naturalWidth))
      .toBeGreaterThan(0);
    await expect(card(admin, "Invite the players")).toContainText("Players need a personal link");
    await run(ladder, "newcomer", 12);
    await expect(card(admin, "Standings")).toContainText("newcomer");
  },

  async "its wall opens with a reader's link, and never the admin's"({ admin, adminKey, ladder }) {
    await press(admin, "Make a link for the projector", "The link is ready");
    await admin.reload();
    for (const name of ["Open the projector", "Open the player’s page"]) {
      const tab = await openInNewTab(admin, name);
      await expect(tab.locator(".board").first()).toContainText("newcomer");
      const held = await tab.evaluate(() =>
        JSON.stringify([location, localStorage, sessionStorage]),
      );
      expect(held).not.toContain(adminKey);
      await tab.close();
    }
    const { keys } = await ladder.admin("GET", "/api/admin/api-keys");
    const readers = keys.filter(({ role }) => role === "reader");
    expect(readers).toMatchObject([{ name: "Projector of run", games: ["run"] }]);
    await ladder.admin("DELETE", `/api/admin/api-keys/${readers[0].id}`);
    await expect(button(admin, "Make a link for the projector")).toBeVisible();
  },

  async "an admin with a key stays themselves when the admin token is rotated"({ admin, ladder }) {
    await goTo(admin, "Keys");
    await button(card(admin, "Admin token"), "Rotate…").click();
    await press(admin, "Rotate now", "admin token has been replaced");
    [, ladder.token] = (await field(admin, "New admin link").inputValue()).split("#token=");
    await admin.reload();
    await expect(admin.getByText("Signed in as Head office · Admin")).toBeVisible();
  },

  async "an organiser of two games lands on one, and has their whole console"(cast) {
    const { admin } = cast;
    await field(admin, "Who or what it is for").fill("Sports club");
    await admin.getByRole("radio", { name: /^Organiser/ }).check();
    await field(admin, "Add a game").fill("gol");
    await admin.getByRole("button", { name: "Golf golf" }).click();
    await button(admin, "Make the key").click();
    const { hash } = new URL(await field(admin, "Link to the console").inputValue());

    const page = await consoleOf(cast, `/admin${hash}`);
    await expect(page).toHaveURL("/admin?game=run");
    await button(page, "Switch game").click();
    const offered = page.getByRole("dialog").getByRole("link");
    await expect(offered).toHaveCount(2);
    await offered.filter({ hasText: "Run" }).click();
    await expect(page.getByRole("dialog")).toHaveCount(0);
    expect((await visitAll(page)).sort()).toEqual([...OF_GAME, "review", "games"].sort());
    await expect(page.locator("[data-page=setup]")).not.toContainText("Delete this game");

    await goTo(page, "Review");
    await press(page, "Confirm", "Confirmed ada’s score of 95.");
    await goTo(page, "Overview");
    await expect(card(page, "Invite the players")).toContainText("Ask an admin");

    await page.goto("/admin?game=quiz");
    await expect(page.getByRole("alert")).toHaveText("Your link does not open “quiz”.");
    await page.goto("/internals");
    await expect(page.getByRole("alert")).toHaveText("This page is for admins only.");
  },

  async "an organiser of every game has nothing of the server's"(cast) {
    const { key } = await makeKey(cast.ladder, "Events team", "organiser");
    const page = await consoleOf(cast, `/admin?game=run#token=${key}`);
    expect(await visitAll(page)).toEqual([...OF_GAME, "games", "review"]);
  },

  async "a scorekeeper has the corrections, and can switch game only if they have another"(cast) {
    for (const games of [["run"], ["run", "golf"]]) {
      const { key } = await makeKey(cast.ladder, `Marshal ${games}`, "scorekeeper", games);
      const page = await consoleOf(cast, `/admin?game=run#token=${key}`);
      expect(await visitAll(page)).toEqual(["corrections"]);
      await expect(button(page, "Switch game")).toHaveCount(games.length - 1);
      if (games.length === 1) continue;
      await button(page, "Switch game").click();
      await page.getByRole("link", { name: "Golf" }).click();
      await expect(page.getByRole("heading", { level: 1 })).toHaveText("Golf");
    }
  },
};

// Only a token that Ladder made itself can be rotated.
test.use({ stage: "v6", serverEnv: { LADDER_AUTH__ADMIN_TOKEN: undefined } });

test("each role is offered what it may do, and is refused nothing", async ({
  ladder,
  openPage,
  faults,
}) => {
  test.slow();
  const link = execFileSync(process.env.LADDER_BINARY, ["link", "--data", ladder.data], {
    env: {},
  });
  [, ladder.token] = /#token=(\w+)/.exec(link);
  const anticheat = { max_per_minute: 0 };
  await ladder.admin("POST", GAMES, { game_id: "run", game_name: "Run", anticheat });
  await tooGood(ladder);
  await tell(STORY, { ladder, openPage, faults });
});
