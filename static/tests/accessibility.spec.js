// Every page, in both themes, has no finding that axe-core calls serious or critical.

import axe from "axe-core";
import {
  appealed,
  button,
  chooseSheet,
  field,
  openConsole,
  seed,
  SETTINGS,
  tooGood,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";
import { Desk, field as attempts } from "./offline.js";
import { importer, picker } from "./sheets.js";

// Half-faded text would be judged as if it stayed so.
test.use({ reducedMotion: "reduce" });

/** Checks the page as it stands, once `ready` is on show and nothing is loading. */
async function audit(page, ready) {
  await expect(page.locator(ready).filter({ visible: true }).first()).toBeVisible();
  await expect(page.locator(".skeleton:visible")).toHaveCount(0);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const findings = await page.evaluate(async () => {
    const found = [];
    // Over the page's faint glow, axe would pass no judgement on contrast.
    document.body.style.backgroundImage = "none";
    // A theme changes only colours, so the second needs only the rules about them.
    for (const [theme, runOnly] of [
      ["light"],
      ["dark", ["color-contrast", "link-in-text-block"]],
    ]) {
      document.documentElement.dataset.theme = theme;
      const options = { runOnly, preload: false, resultTypes: ["violations"] };
      for (const { id, impact, nodes } of (await window.axe.run(options)).violations) {
        if (impact !== "serious" && impact !== "critical") continue;
        found.push(...nodes.map((node) => `${theme} ${id} ${node.target}: ${node.failureSummary}`));
      }
    }
    return found;
  });
  expect.soft(findings, page.url()).toEqual([]);
}

async function visit(page, pages) {
  for (const [address, ready] of Object.entries(pages)) {
    await page.goto(address);
    await audit(page, ready);
  }
}

test.describe("v1", () => {
  test.use({ stage: "v1" });

  test("the offline page", async ({ page }) => {
    await page.goto("/");
    await new Desk(page).seed(attempts(4));
    await visit(page, { "/": ".board .name", "/#projector": ".board .name", "/#podium": ".step" });
  });
});

test("the quiz's pages, and signing in", async ({ page, ladder }) => {
  await seed(ladder, ["Ann", 90], ["Bob", 80], ["Cy", 70], ["Di", 60]);
  await visit(page, { "/": ".board .name", "/projector": ".board .name", "/admin": "form" });
  await visit(page, { "/embed": ".board .name", "/embed?groups=department": ".groups" });
  await ladder.admin("PUT", "/api/admin/games/quiz/state", { closed: true });
  await ladder.admin("PUT", "/api/admin/games/quiz/podium", { shown: true, revealed: 3 });
  await visit(page, { "/projector": ".winner", "/reference": "article" });

  await ladder.admin("POST", "/api/admin/games/quiz/reset");
  await ladder.admin("PATCH", SETTINGS, { score_type: "cumulative", parts: ["Music"] });
  await ladder.submit({ name: "Ann", part: "Music", score: 7 });
  await openConsole(page, ladder, "Marks");
  await audit(page, ".marks input");
  await button(page, "Ann 技术部").click();
  await button(page, "Change").click();
  await field(page, /^Player$/).fill("Ann");
  await audit(page, "[role=option]");
});

test("the preview of an import, and a question about its columns", async ({ page, ladder }) => {
  await seed(ladder, ["Ann", 70], ["Bob", 80]);
  await openConsole(page, ladder, "Files");
  await chooseSheet(importer(page), ["Name,Score,Note", "Ann,90,late", "Cy,60,", "Average,75,"]);
  await page.getByRole("radio", { name: /^Replace/ }).check();
  await audit(page, "[data-kind=removed]");
  await picker(page, "Score").selectOption("Ignored");
  await audit(page, ".reading [role=alert]");
});

test.describe("v6", () => {
  test.use({ stage: "v6" });

  test("the platform's pages, and every screen of the console", async ({ page, ladder }) => {
    test.slow();
    await ladder.admin("POST", "/api/admin/leaderboards", {
      game_id: "run",
      game_name: "Run",
      submit: "player",
      tiers: [{ name: "Gold", min_score: 50 }],
      anticheat: { max_per_minute: 0 },
    });
    await ladder.admin("PUT", "/api/users/ada", { name: "Ada", region_id: "beijing" });
    await appealed(ladder, "I am quick");
    await tooGood(ladder);

    await visit(page, {
      "/": "form",
      "/projector?game=run": ".board .name",
      "/?game=run": ".board .name",
    });
    await field(page, "Your name").fill("Al");
    await button(page, "Sign up").click();
    await page.getByRole("link", { name: "Friends", exact: true }).click();
    await audit(page, "text=A friend’s ID");
    await page.getByRole("link", { name: "Map", exact: true }).click();
    await audit(page, ".map .area");
    await ladder.get("/api/games/run/leaderboard/region/tibet");

    await page.goto(`/admin?game=run#token=${ladder.token}`);
    await expect(page.getByRole("link", { name: "Review 2" })).toBeVisible();
    for (const link of await page.getByRole("navigation").getByRole("link").all()) {
      await link.click();
      await audit(page, `[data-page=${(await link.getAttribute("href")).slice(1)}] .card`);
    }
    await visit(page, { "/internals": ".shards" });
  });
});
