import { button, card, GAME, openConsole, refresh, seed, toast } from "./admin-helpers.js";
import { expect, PHONE, test } from "./harness.js";

const tokenField = (page) => page.getByLabel("Admin link or token");

test("the token leaves the address, and reaches no URL, log or projector", async ({
  page,
  context,
  ladder,
}) => {
  const urls = [];
  context.on("request", (request) => urls.push(request.url()));
  await page.goto("/healthz");

  await openConsole(page, ladder, "Finish");
  await button(page, "Freeze the board").click();
  await expect(toast(page)).toContainText("frozen");
  await page.goBack();
  await expect(page).toHaveURL("/admin");
  await page.reload();
  await expect(card(page, "Standings")).toBeVisible();
  expect(await page.content()).not.toContain(ladder.token);

  const opened = context.waitForEvent("page");
  await page.getByRole("link", { name: "Open the projector" }).click();
  const projector = await opened;
  await expect(projector.getByText("Frozen")).toBeVisible();
  const withinReach = await projector.evaluate(() =>
    JSON.stringify([location.href, document.cookie, localStorage, sessionStorage]),
  );
  expect(withinReach + (await projector.content())).not.toContain(ladder.token);
  expect(await projector.evaluate(() => window.opener)).toBeNull();
  await projector.goto("/admin");
  await expect(tokenField(projector)).toBeVisible();

  await page.goBack();
  await expect(page).toHaveURL("/healthz");
  expect(urls.filter((url) => url.split("#")[0].includes(ladder.token))).toEqual([]);
  await ladder.stop();
  expect(ladder.output).not.toContain(ladder.token);
});

test("without the token there is an explanation, and no tool works", async ({ page, ladder }) => {
  const { id, user_id } = await ladder.submit({ name: "Ann", score: 90 });
  await page.goto("/admin#finish");
  await expect(page.getByText("opens with the admin link")).toBeVisible();
  await expect(page.getByRole("navigation")).toHaveCount(0);

  const reads = ["standings", "scores", "hidden", "changes", "rounds", "roster", "export"];
  const routes = [
    ...reads.map((name) => ["GET", `${GAME}/${name}`]),
    ...["state", "podium", "roster", `players/${user_id}`].map((name) => [
      "PUT",
      `${GAME}/${name}`,
    ]),
    ...["scores", "import", "reset"].map((name) => ["POST", `${GAME}/${name}`]),
    ["GET", "/api/admin/addresses"],
    ["PATCH", "/api/admin/leaderboards/quiz"],
    ["DELETE", `/api/admin/scores/${id}`],
    ["POST", `/api/admin/scores/${id}/restore`],
  ];
  for (const [method, route] of routes) {
    expect((await ladder.request(method, route)).status, `${method} ${route}`).toBe(401);
  }
});

test("a pasted link or token signs in, and a wrong one is explained", async ({ page, ladder }) => {
  await page.goto("/admin#token=a-token-from-last-year");
  await expect(page.getByRole("alert")).toContainText("not accepted");
  await expect(page).toHaveURL("/admin");

  for (const pasted of [` Admin: ${ladder.adminUrl} `, ladder.token]) {
    await tokenField(page).fill(pasted);
    await page.keyboard.press("Enter");
    await expect(card(page, "Standings")).toBeVisible();
    await button(page, "Sign out").click();
  }

  await page.reload();
  await tokenField(page).fill("这不是令牌");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("not accepted");

  await page.goto(ladder.adminUrl); // The same document: only the fragment changes.
  await expect(card(page, "Standings")).toBeVisible();
  await expect(page).toHaveURL("/admin");
});

test("an outage is shown, fails an action aloud, and heals", async ({ page, ladder }) => {
  await seed(ladder, ["Ann", 90]);
  await openConsole(page, ladder, "Finish");
  await expect(card(page, "Check the winners")).toContainText("Ann");

  await ladder.kill();
  await button(page, "Close the contest").click();
  await expect(toast(page)).toContainText("cannot be reached");
  await refresh(page);
  await expect(page.getByText("Out of date since")).toBeVisible();
  await expect(card(page, "Check the winners")).toContainText("Ann");

  await ladder.start();
  await refresh(page);
  await expect(page.getByText("Out of date since")).toBeHidden();
  await button(page, "Close the contest").click();
  await expect(toast(page)).toContainText("The contest is closed.");

  await ladder.stop();
  ladder.token = "another-token-altogether";
  await ladder.start();
  await refresh(page);
  await expect(page.getByRole("alert")).toContainText("not accepted");
});

test("a game that does not exist is named", async ({ page, ladder }) => {
  await page.goto(`/admin?game=darts#token=${ladder.token}`);
  await expect(page.getByRole("alert")).toContainText("no game called “darts”");
  await page.getByRole("link", { name: "Open the main contest" }).click();
  await expect(card(page, "Standings")).toBeVisible();
});

test("every page fits a phone, in Chinese and in English", async ({ ladder, openPage }) => {
  await seed(
    ladder,
    ["W".repeat(128), 100],
    ["李".repeat(60), 90],
    ["C", 80],
    ["D".repeat(99), 80],
  );
  const page = await openPage(ladder.adminUrl, { ...PHONE, locale: "zh-CN" });
  const tabs = page.getByRole("navigation").getByRole("link");

  async function visitAll() {
    for (const tab of await tabs.all()) {
      await tab.click();
      await expect(tab).toHaveAttribute("aria-current", "page");
      await expect(page.locator(".skeleton:visible")).toHaveCount(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    }
  }

  await expect(tabs).toHaveText([
    "总览",
    "设置",
    "更正",
    "导入导出",
    "颁奖",
    "密钥",
    "Webhook",
    "审计记录",
  ]);
  await visitAll();
  await button(page, "English").click();
  await expect(tabs).toHaveText([
    "Overview",
    "Set-up",
    "Corrections",
    "Files",
    "Finish",
    "Keys",
    "Webhooks",
    "Audit trail",
  ]);
  await visitAll();
});
