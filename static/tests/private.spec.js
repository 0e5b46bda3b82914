import { configure, names } from "./audience.js";
import { PHONE, WALL, expect, test } from "./harness.js";

const gate = (page) => page.getByRole("alert").filter({ hasText: "This leaderboard is private" });

const readerOf = (ladder, games) =>
  ladder.admin("POST", "/api/admin/api-keys", { name: "Lobby", role: "reader", games });

for (const stage of ["v2", "v4"]) {
  test.describe(stage, () => {
    test.use({ stage, ...WALL });
    const enter = (ladder, name, score) =>
      ladder.admin("POST", "/api/admin/games/quiz/scores", { name, score, time_spent: 30 });

    test("a wall shows a private game only while its reader's link holds", async ({
      page,
      ladder,
    }) => {
      await enter(ladder, "Ann", 80);
      await page.goto("/projector");
      await expect(names(page)).toHaveText(["Ann"]);

      await configure(ladder, { visibility: "private" });
      await expect(gate(page)).toBeVisible();
      await expect(page.getByText("Ann")).toHaveCount(0);

      const { id, key } = await readerOf(ladder, ["quiz"]);
      await page.goto(`/projector#token=${key}).`);
      await expect(names(page)).toHaveText(["Ann"]);
      await expect(page).not.toHaveURL(/token/);
      await page.reload();
      await expect(page.locator(".join img")).not.toHaveJSProperty("naturalWidth", 0);
      if (stage !== "v2") await expect(page.locator(".freshness")).toContainText("Live");
      await enter(ladder, "Bob", 90);
      await expect(names(page)).toHaveText(["Bob", "Ann"]);

      await ladder.admin("DELETE", `/api/admin/api-keys/${id}`);
      await expect(gate(page)).toBeVisible();
      await expect(page.getByText("Ann")).toHaveCount(0);
    });

    test("a reader's link offers no form for a score", async ({ ladder, openPage }) => {
      await configure(ladder, { visibility: "private" });
      await enter(ladder, "Ann", 80);
      const reader = await openPage(`/#token=${(await readerOf(ladder, ["quiz"])).key}`, PHONE);
      await expect(names(reader)).toHaveText(["Ann"]);
      await expect(reader.getByText("but not enter a score")).toBeVisible();
      await expect(reader.locator("[name=score]")).toHaveCount(0);
    });

    test("a personal link opens a private game, and another game's key does not", async ({
      ladder,
      openPage,
    }) => {
      await configure(ladder, { visibility: "private", submit: "roster" });
      await enter(ladder, "Ann", 80);
      const { people } = await ladder.admin("PUT", "/api/admin/games/quiz/roster", "name\nMei\n");

      const outsider = await openPage(`/#token=${(await readerOf(ladder, ["other"])).key}`, PHONE);
      await expect(gate(outsider)).toBeVisible();

      const mei = await openPage(`/${new URL(people[0].link).hash}`, PHONE);
      await expect(names(mei)).toHaveText(["Ann"]);
      await mei.reload();
      await mei.locator("[name=score]").fill("95");
      await mei.locator("[name=time_spent]").fill("20");
      await mei.keyboard.press("Enter");
      await expect(names(mei)).toContainText(["Mei", "Ann"]);
    });
  });
}

test.describe("with many games", () => {
  test.use({ stage: "v4", ...WALL });

  for (const signup of [true, false]) {
    test.describe(`and sign-up ${signup ? "open" : "closed"}`, () => {
      test.use({ serverEnv: { LADDER_AUTH__SIGNUP: String(signup) } });

      test("a reader is offered no form and no account", async ({ page, ladder }) => {
        expect((await ladder.get("/api/capabilities")).signup).toBe(signup);
        const { key } = await readerOf(ladder, ["open", "player"]);
        for (const submit of ["open", "player"]) {
          const game = { game_id: submit, game_name: submit, visibility: "private", submit };
          await ladder.admin("POST", "/api/admin/leaderboards", game);
          await page.goto(`/?game=${submit}#token=${key}`);
          await expect(page.getByText("but not enter a score")).toBeVisible();
          await expect(page.getByText("Pick any player on the board")).toBeVisible();
          await expect(page.locator("[name=score]")).toHaveCount(0);
          await expect(page.getByRole("button", { name: "Sign up" })).toHaveCount(0);
        }

        // A token that names the game lets the same visitor play.
        await ladder.admin("PUT", "/api/users/mei", { name: "Mei" });
        const { token } = await ladder.admin("POST", "/api/users/mei/token", { games: ["player"] });
        await page.goto(`/?game=player#token=${token}`);
        await page.locator("[name=score]").fill("7");
        await page.keyboard.press("Enter");
        await expect(names(page)).toHaveText(["Mei"]);
      });
    });
  }

  test("the list has only what the visitor may know of", async ({ page, ladder, openPage }) => {
    for (const visibility of ["unlisted", "private"]) {
      await ladder.admin("POST", "/api/admin/leaderboards", {
        game_id: visibility,
        game_name: `The ${visibility} one`,
        visibility,
      });
    }
    const listed = page.locator("nav.games bdi");
    await page.goto("/");
    await expect(listed).toHaveText([/Quiz/]);
    await page.goto("/?game=unlisted");
    await expect(listed).toHaveText(["The unlisted one", /Quiz/]);
    await page.goto(`/?game=private#token=${(await readerOf(ladder, ["private"])).key}`);
    await expect(listed).toHaveText([/Quiz/, "The private one"]);

    await configure(ladder, { visibility: "private" });
    const outsider = await openPage("/", WALL);
    await expect(outsider.locator("nav.games")).toHaveText("There are no public games.");
  });
});
