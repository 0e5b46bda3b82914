// The console's searches and its example, on a server with users.

import { execSync } from "node:child_process";
import { button, card, field, tell } from "./admin-helpers.js";
import { expect, test } from "./harness.js";

test.use({ stage: "v4" });

test("searches find everyone, and the example wins nothing", async ({ page, ladder }) => {
  await page.goto(ladder.adminUrl);
  await expect(page.getByRole("navigation")).toBeVisible();
  await tell(STORY, { page, ladder });
});

const register = (ladder, game_id, rules) =>
  ladder.admin("POST", "/api/admin/leaderboards", { game_id, game_name: game_id, ...rules });

const send = (ladder, game, scores) =>
  ladder.admin("POST", `/api/games/${game}/scores/batch?wait=true`, { scores });

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** A game's rules, the scores of its players, and what the example should then send. */
const EXAMPLES = [
  [{ order: "asc", min_score: 60, max_score: 120 }, [], 90],
  [{ order: "asc", min_score: 60 }, [], 1060],
  [{ order: "asc", decimals: 2, min_score: 0, max_score: 0.05 }, [], 0.03],
  [{ max_score: 10 }, [], 5],
  [{}, [], 42],
  [{ order: "asc", decimals: 3 }, [[61.25], [75.125], [90]], 75.125],
  [
    { order: "asc", score_type: "cumulative" },
    [
      [70, 70],
      [75, 75],
      [80, 80],
    ],
    150,
  ],
  [{ score_type: "cumulative", max_score: 10 }, [[10, 10, 10], [10, 10], [1]], 10],
];

const STORY = {
  async "a renamed player is found, beside one with a thousand attempts"({ page, ladder }) {
    await register(ladder, "golf");
    await ladder.admin("PUT", "/api/users/mei", { name: "Mei" });
    await send(ladder, "golf", [{ user_id: "mei", score: 1 }]);
    await ladder.admin("PUT", "/api/users/mei", { name: "Nova" });
    await send(
      ladder,
      "golf",
      times(24, (i) => ({ user_id: `p${i}`, name: `Novak ${i}`, score: 2 })),
    );
    const busy = { user_id: "busy", name: "Casanova", score: 3 };
    await send(
      ladder,
      "golf",
      times(1000, () => busy),
    );
    await send(ladder, "golf", [{ ...busy, score: 4 }]);

    await page.goto("/admin?game=golf#users");
    await field(page, "User ID or name").fill("nova");
    await button(page, "Find").click();
    const users = card(page, "Find a user");
    await expect(users.getByRole("listitem").first()).toContainText(/Nova\s*mei/);
    await expect(users).toContainText("Showing 20. There are more.");
    await button(users, "Show more").click();
    await expect(users.getByRole("listitem")).toHaveCount(26);
    await expect(users).not.toContainText("There are more");
  },

  async "all of a player's attempts can be reached"({ page }) {
    await page.getByRole("button", { name: /Casanova/ }).click();
    const attempts = card(page, "Attempts");
    await expect(attempts.getByText("Showing 1,000. There are more.")).toBeVisible();
    await attempts.getByText("Show more").click();
    await expect(attempts.locator("li")).toHaveCount(1001);
    await expect(attempts.locator("li .points").last()).toHaveText("4");
    await attempts.getByText("Show everyone").click();
  },

  async "Corrections finds attempts made under an earlier name"({ page, ladder }) {
    await ladder.admin("PUT", "/api/users/mei", { name: "Vega" });
    await field(page, "Find a player").fill("vega");
    await expect(card(page, "Attempts").getByRole("listitem")).toHaveText([/Vega/]);
  },

  async "the example sends a middling score"({ page, ladder }) {
    const { server_key } = await ladder.admin("GET", "/api/admin/keys");
    const env = { PATH: process.env.PATH, SERVER_KEY: server_key }; // No proxy.
    for (const [i, [rules, players, score]] of EXAMPLES.entries()) {
      await register(ladder, `g${i}`, rules);
      const scores = players.flatMap((own, n) => own.map((score) => ({ user_id: `p${n}`, score })));
      if (scores.length > 0) await send(ladder, `g${i}`, scores);
      await page.goto(`/admin?game=g${i}#keys`);
      const command = await field(page, "Send a score").inputValue();
      expect(command, JSON.stringify(rules)).toContain(`"score":${score}}`);
      const receipt = JSON.parse(execSync(command, { env, stdio: "pipe" }));
      expect(receipt).toMatchObject({ status: "confirmed", rank: players.length > 0 ? 3 : 1 });
    }
  },
};
