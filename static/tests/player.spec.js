import {
  MARKUP,
  configure,
  countFetches,
  field,
  hide,
  myRank,
  names,
  newRound,
  openPaused,
  play,
  players,
  row,
  seed,
  setHidden,
} from "./audience.js";
import { PHONE, WALL, expect, test } from "./harness.js";

test("two browsers see each other's scores, in Chinese and in English", async ({
  page,
  openPage,
}) => {
  await page.clock.install();
  await page.goto("/");
  await expect(page.getByText("No scores yet.")).toBeVisible();
  await play(page, { name: "Ann", score: 80 });
  await expect(page.getByRole("status")).toHaveText("Saved. You are No. 1 of 1.");

  const phone = await openPage("/", { ...PHONE, locale: "zh-CN" });
  await field(phone, "姓名").fill("李雷");
  await field(phone, "部门").selectOption("产品部");
  await field(phone, "分数").fill("９５");
  await field(phone, "用时（秒）").fill("１：０５。５");
  await phone.getByRole("button", { name: "提交" }).tap();
  await expect(names(phone)).toHaveText(["李雷", "Ann"]);
  await expect(row(phone, "李雷").locator(".score, .time")).toHaveText(["95", "1:05.5"]);
  await expect(row(phone, "李雷")).toHaveClass(/flash/);
  await expect(row(phone, "Ann")).not.toHaveClass(/flash/);

  await page.clock.fastForward(10_000);
  await expect(names(page)).toHaveText(["李雷", "Ann"]);

  await phone.getByRole("button", { name: "English" }).tap();
  await expect(phone.getByRole("heading", { name: "Enter your score" })).toBeVisible();
  await phone.reload();
  await expect(phone.getByRole("heading", { name: "Enter your score" })).toBeVisible();
  await expect(phone.locator("html")).toHaveAttribute("lang", "en");
});

test("the board refreshes every 10 seconds, and rests while hidden", async ({ page, ladder }) => {
  const fetches = await countFetches(page);
  await ladder.submit({ name: "Ann", score: 80 });
  await openPaused(page, "/");
  await expect(names(page)).toHaveText(["Ann"]);

  await ladder.submit({ name: "Bob", score: 90 });
  await page.clock.runFor(9800);
  expect(await fetches("/api/leaderboard?")).toBe(1);
  await page.clock.runFor(200);
  await expect(names(page)).toHaveText(["Bob", "Ann"]);

  await setHidden(page, true);
  await ladder.submit({ name: "Cy", score: 100 });
  await page.clock.runFor(60_000);
  expect(await fetches("/api/leaderboard?")).toBe(2);
  await setHidden(page, false);
  await expect(names(page)).toHaveText(["Cy", "Bob", "Ann"]);
});

test.describe("on a large screen", () => {
  test.use(WALL);

  test("rows fade in from the top, with medals, in a centred 800 px", async ({ page, ladder }) => {
    await ladder.submit({ name: "Ann", score: 90, time_spent: 50 });
    await ladder.submit({ name: "Bob", score: 90, time_spent: 30 });
    await ladder.submit({ name: "Cy", score: 91, time_spent: 99 });
    await ladder.submit({ name: "Di", score: 0 });
    await openPaused(page, "/");
    await expect(names(page)).toHaveText(["Cy", "Bob", "Ann", "Di"]);
    await expect(row(page, "Di").locator(".score")).toHaveText("0");
    await expect(page.locator(".medal")).toHaveText(["1", "2", "3"]);
    const rows = page.locator(".board tbody tr");
    await expect(rows).toHaveClass(["gold", "silver", "bronze", ""]);

    const styles = (name) =>
      rows.evaluateAll((all, key) => all.map((tr) => getComputedStyle(tr)[key]), name);
    expect(new Set(await styles("backgroundImage")).size).toBe(4);
    expect(await styles("animationName")).toEqual(Array(4).fill("fade-in"));
    expect(await styles("animationDelay")).toEqual(["0s", "0.045s", "0.09s", "0.135s"]);
    await page.emulateMedia({ reducedMotion: "reduce" });
    expect(await styles("animationName")).toEqual(Array(4).fill("none"));
    expect(await page.getByRole("main").boundingBox()).toMatchObject({ x: 560, width: 800 });
  });
});

test("my rank keeps the best attempt, outlives a reload, and can be forgotten", async ({
  page,
  ladder,
}) => {
  await ladder.submit({ name: "Ann", score: 100, department: "产品部" });
  await ladder.submit({ name: "Bob", score: 70 });
  await ladder.submit({ name: "Cy", score: 60, department: "产品部" });
  await page.goto("/");
  await play(page, { name: "Di", score: 80 });
  await expect(page.getByRole("status")).toHaveText("Saved. You are No. 2 of 4.");
  await play(page, { name: " di ", score: 10 });
  await expect(page.getByRole("status")).toContainText("Your best score still stands, at No. 2.");

  await page.reload();
  await expect(myRank(page).locator(".my-place")).toHaveText("2 of 4");
  await expect(myRank(page).getByRole("definition")).toHaveText(["80", "30 s", "50%", "1"]);
  await expect(row(page, "Di")).toHaveClass(/mine/);
  const figures = page.getByRole("region", { name: "Statistics" }).getByRole("definition");
  await expect(figures).toHaveText(["4", "77.5", "75", "100", "60"]);
  await expect(page.locator(".groups td")).toHaveText([
    "1",
    "产品部",
    "2",
    "80",
    "2",
    "技术部",
    "2",
    "75",
  ]);

  await page.getByRole("button", { name: "Not me" }).click();
  await expect(myRank(page)).toBeHidden();
  await expect(field(page, "Name")).toHaveValue("");
  await page.reload();
  await expect(names(page)).toHaveCount(4);
  await expect(myRank(page)).toBeHidden();
});

test("the filter shows one department with ranks of its own", async ({ page, ladder }) => {
  await seed(ladder, 4, (index) => ["技术部", "设计部"][index % 2]);
  await page.goto("/");
  const filter = page.getByLabel("Filter the board");
  await filter.selectOption("设计部");
  await expect(names(page)).toHaveText(["P2", "P4"]);
  await expect(page.locator(".board td.rank")).toHaveText(["1", "2"]);
  await filter.selectOption("市场部");
  await expect(page.getByText("No scores in this department yet.")).toBeVisible();
  await filter.selectOption("All departments");
  await expect(names(page)).toHaveText(players(4));
});

test("a long board has pages of 50, and a player can be found on it", async ({ page, ladder }) => {
  await seed(ladder, 120);
  await page.clock.install();
  await page.goto("/");
  await expect(names(page)).toHaveText(players(50));
  await page.getByRole("button", { name: "Next" }).click();
  await expect(names(page)).toHaveText(players(100, 51));

  await field(page, "Name").fill("p117");
  await field(page, "Department").selectOption("技术部");
  await page.getByRole("button", { name: "Find my rank" }).click();
  await page.getByRole("button", { name: "Show on the board" }).click();
  await expect(row(page, "P117")).toBeInViewport();
  await expect(page.getByRole("button", { name: "Next" })).toBeDisabled();

  await newRound(ladder);
  await ladder.submit({ name: "Ann", score: 1 });
  await page.clock.fastForward(10_000);
  await expect(names(page)).toHaveText(["Ann"]);
  await expect(myRank(page)).toContainText("No score on the board yet.");
});

test("a player is found on the board when their tie spans pages", async ({ page, ladder }) => {
  await configure(ladder, { ties: "shared" });
  const sheet = ["name,score,time_spent", ...players(60).map((name) => `${name},50,30`)];
  await ladder.admin("POST", "/api/admin/games/quiz/import", sheet.join("\n"));
  const [last] = (await ladder.get("/api/leaderboard?offset=59")).entries;
  await page.goto("/");
  await field(page, "Name").fill(last.name);
  await page.getByRole("button", { name: "Find my rank" }).click();
  await expect(myRank(page).locator(".my-place")).toHaveText("1 of 60");
  await page.getByRole("button", { name: "Show on the board" }).click();
  await expect(page.locator(".board .mine")).toBeInViewport();
});

test("a hidden player leaves the board", async ({ page, ladder }) => {
  const { user_id } = await ladder.submit({ name: "Rude", score: 90 });
  await ladder.submit({ name: "Bob", score: 80 });
  await page.clock.install();
  await page.goto("/");
  await expect(names(page)).toHaveText(["Rude", "Bob"]);
  await hide(ladder, user_id);
  await page.clock.fastForward(10_000);
  await expect(names(page)).toHaveText(["Bob"]);
  await expect(row(page, "Bob")).toHaveClass("gold");
});

test("markup stays text, and the longest name fits a phone", async ({ ladder, openPage }) => {
  await configure(ladder, { game_name: MARKUP, description: MARKUP, departments: [MARKUP] });
  await ladder.submit({ name: "W".repeat(128), department: MARKUP, score: 1 });
  const phone = await openPage("/", PHONE);
  await play(phone, { name: MARKUP, department: MARKUP, score: 50 });
  await expect(names(phone)).toHaveText([MARKUP, "W".repeat(128)]);
  await expect(myRank(phone).locator(".name")).toHaveText(MARKUP);
  await expect(phone).toHaveTitle(MARKUP);
  await expect(phone.locator("img")).toHaveCount(0);
  expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("the page says when it has failed or is stale, and recovers", async ({ page, ladder }) => {
  await ladder.submit({ name: "Ann", score: 80 });
  await page.clock.install();
  await page.route("**/api/games/quiz", (route) =>
    route.fulfill({ status: 502, body: "<h1>Oops</h1>" }),
  );
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("unexpected answer (502)");
  await page.unroute("**/api/games/quiz");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(names(page)).toHaveText(["Ann"]);

  await ladder.kill();
  await page.clock.fastForward(10_000);
  await expect(page.getByRole("alert")).toContainText("Out of date since");
  await expect(names(page)).toHaveText(["Ann"]);
  await ladder.start();
  await page.clock.fastForward(10_000);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("without the live capability, its module is never asked for", async ({ page }) => {
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await page.goto("/");
  await play(page, { name: "Ann", score: 80 });
  await expect(names(page)).toHaveText(["Ann"]);
  expect(urls).toContainEqual(expect.stringContaining("/api/capabilities"));
  expect(urls.filter((url) => /\/live(\/|\?|$)/.test(url))).toEqual([]);
});
