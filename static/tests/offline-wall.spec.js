// Stage v1: the projector and the podium.

import { WALL } from "./harness.js";
import { expect, field, servedAndFromDisk, test } from "./offline.js";

test.use(WALL);

servedAndFromDisk(() => {
  test("the projector follows the desk and turns its own pages", async ({ desk, context }) => {
    await context.clock.install({ time: new Date("2026-01-01T00:00Z") });
    await context.clock.pauseAt(new Date("2026-01-02T00:00Z"));
    await desk.seed(field(11));
    const wall = await desk.anotherTab("#projector");
    await expect(wall.rows).toHaveCount(10);
    await expect(wall.rows.last()).toBeInViewport({ ratio: 1 });

    await desk.page.getByLabel("Contest title").fill("Spring Quiz");
    await desk.submit("Ann", 100, 1);
    await expect(wall.page.getByRole("heading")).toHaveText("Spring Quiz");
    await expect(wall.page.locator(".flash .name")).toHaveText("Ann");
    await expect(wall.figures).toHaveText(["12", "95.42", "100", "90"]);

    await context.clock.runFor(10_000);
    await expect(wall.names).toHaveText(["P10", "P11"]);
    await expect(wall.page.getByText("Page 2 of 2")).toBeVisible();
    await context.clock.runFor(10_000);
    await expect(wall.names.first()).toHaveText("Ann");
  });

  test("the podium reveals third, second, first", async ({ desk, page }) => {
    await desk.seed(field(4));
    await desk.follow("Podium");
    const winners = page.locator(".winner .name");
    await expect(page.locator(".step")).toHaveText(["1", "2", "3"]);
    await expect(page.getByRole("main")).not.toContainText(/P\d/);
    await desk.press("Reveal number 3");
    await expect(winners).toHaveText(["P3"]);
    await page.keyboard.press("Space");
    await expect(winners).toHaveText(["P2", "P3"]);
    await page.keyboard.press("ArrowLeft");
    await expect(winners).toHaveText(["P3"]);
    await page.keyboard.press("PageDown");
    await page.keyboard.press("ArrowRight");
    await expect(winners).toHaveText(["P1", "P2", "P3"]);
    await expect(page.locator(".gold.revealed")).toContainText("P1100 pts · 30 s");
  });
});

test("the projector has a light theme and a full screen, which going back ends", async ({
  desk,
  page,
}) => {
  await desk.follow("Projector");
  await desk.press("Light");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
  await desk.press("Full screen");
  await expect(page.locator(":fullscreen")).toHaveCount(1);
  await desk.follow("Back");
  await expect(page.locator(":fullscreen")).toHaveCount(0);
  await expect(desk.inputs[0]).toBeVisible();
});
