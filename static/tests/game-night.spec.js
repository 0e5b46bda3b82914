// A game on a streaming stage, with every kind of page open in one browser.

import { button } from "./admin-helpers.js";
import { field, myRank, submitButton } from "./audience.js";
import { expect, test } from "./harness.js";

test.use({ stage: "v5", reducedMotion: "reduce" });

const rows = (page) =>
  page.getByRole("table", { name: /^(Leaderboard|True standings)$/ }).locator("tbody tr");

test("a player signs up and plays, and eight windows follow every score @firefox", async ({
  page,
  context,
  ladder,
}) => {
  const game = { game_id: "darts", game_name: "Darts", submit: "player" };
  await ladder.admin("POST", "/api/admin/leaderboards", game);
  const send = (user_id, score) =>
    ladder.admin("POST", "/api/games/darts/scores", { user_id, score });

  // Two more than the six connections that a browser allows to one host.
  const addresses = [
    `/admin?game=darts#token=${ladder.token}`,
    ...Array(3).fill("/projector?game=darts"),
    ...Array(3).fill("/?game=darts"),
  ];
  const others = await Promise.all(addresses.map(() => context.newPage()));
  await Promise.all(others.map((other, index) => other.goto(addresses[index])));
  await page.goto("/?game=darts");
  const windows = [page, ...others];
  const expectEverywhere = async (order) => {
    for (const window of windows) await expect(rows(window)).toContainText(order);
  };

  await field(page, "Your name").fill("Mei");
  await button(page, "Sign up").click();
  await expect(button(page, "Sign up")).toBeHidden();
  await field(page, "Score").fill("70");
  await submitButton(page).click();
  await expect(myRank(page)).toContainText("1 of 1");
  await expectEverywhere(["Mei"]);

  await send("rival", 90);
  await expectEverywhere(["rival", "Mei"]);
  await expect(myRank(page)).toContainText("2 of 2");

  // A page that had fallen back to polling would follow too, but would not say this.
  for (const window of windows) await expect(window.getByText(/^Live($| · )/)).toBeVisible();
});
