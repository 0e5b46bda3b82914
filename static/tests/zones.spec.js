import { expect, test } from "./harness.js";

test.use({ stage: "v4" });

test("a game's board shows in a browser that does not know its zone", async ({ page, ladder }) => {
  await ladder.admin("POST", "/api/admin/leaderboards", {
    game_id: "run",
    game_name: "Run",
    dimensions: ["daily"],
    timezone: "America/Coyhaique",
  });
  await ladder.admin("POST", "/api/games/run/scores?wait=true", { user_id: "Ann", score: 7 });
  await page.addInitScript(() => {
    const format = Date.prototype.toLocaleDateString;
    Date.prototype.toLocaleDateString = function (locale, options) {
      if (options?.timeZone === "America/Coyhaique") throw new RangeError("Invalid time zone");
      return format.call(this, locale, options);
    };
  });
  await page.goto("/?game=run");
  await expect(page.getByRole("row", { name: /Ann/ })).toBeVisible();
  await page.getByRole("link", { name: "Daily" }).click();
  await expect(page.getByText("Resets in")).toBeVisible();
});
