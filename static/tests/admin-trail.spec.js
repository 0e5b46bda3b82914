// An admin finds out in the console who did what.

import { button, card, field, openConsole, refresh } from "./admin-helpers.js";
import { expect, test } from "./harness.js";

const newKey = (ladder, name) =>
  ladder.admin("POST", "/api/admin/api-keys", { name, role: "scorekeeper" });

async function actAs(ladder, { key }, method, path, body) {
  const headers = { Authorization: `Bearer ${key}` };
  const reply = await fetch(ladder.url + path, { method, headers, body: JSON.stringify(body) });
  expect(reply.status).toBe(200);
}

test("the audit trail says who voided what, and is filtered and paged", async ({
  ladder,
  page,
}) => {
  await openConsole(page, ladder, "Audit trail");
  const trail = card(page, "Who did what");
  const acts = trail.getByRole("combobox", { name: "Act" });
  const rows = trail.getByRole("listitem");
  await acts.selectOption("Voided a score");
  await expect(trail).toContainText("No act matches these filters.");

  const desk = await newKey(ladder, "<b>Desk</b>");
  const namesake = await newKey(ladder, "<b>Desk</b>");
  const { id } = await ladder.submit({ name: "Mei", score: 88, time_spent: 30 });
  for (let score = 61; score <= 90; score++) {
    await actAs(ladder, namesake, "PATCH", `/api/admin/scores/${id}`, { score });
  }
  await actAs(ladder, desk, "DELETE", `/api/admin/scores/${id}`);
  await expect(rows).toHaveText([/<b>Desk<\/b>.*Voided a score.*quiz.*Mei · Score: 90/s]);

  await button(trail, "Show all").click();
  await expect(rows).toHaveCount(25);
  await button(trail, "Older").click();
  await expect(rows.filter({ hasText: "Made a key" })).toHaveCount(2);
  await expect(button(trail, "Older")).toBeDisabled();
  await button(trail, "Newer").click();
  await expect(rows.first()).toContainText("Voided a score");

  // A name picks that one key, and not its namesake.
  await button(rows.first(), "<b>Desk</b>").click();
  await expect(rows).toHaveCount(1);
  await field(page, "Key or person").fill(" <b>Desk</b> ");
  await button(trail, "Filter").click();
  await expect(rows).toHaveCount(25);

  await page.route("**/api/admin/audit*", (route) => route.abort());
  await acts.selectOption("Voided a score");
  await expect(button(trail, "Try again")).toBeVisible();
  await page.unrouteAll();
  await refresh(page);
  await button(page, "中文").click();
  await expect(card(page, "谁做了什么").getByRole("listitem")).toHaveText([/作废成绩.*成绩：90/s]);
});
