// Stage v1: entering scores, and the table they make.

import { PHONE, WALL } from "./harness.js";
import { attempts, expect, field, servedAndFromDisk, test } from "./offline.js";

servedAndFromDisk(() => {
  test("a score is ranked at once, by score, time and arrival, and outlives a reload", async ({
    desk,
    page,
  }) => {
    await expect(page.getByText("No scores yet")).toBeVisible();
    await expect(desk.figures).toHaveText(["0", "–", "–", "–"]);
    await desk.fill("Slow", 90, 50);
    await page.getByRole("button", { name: "Submit" }).dblclick();
    await expect(desk.rows.locator("td")).toHaveText(["1", "Slow", "90", "50 s", /\d\d:\d\d/, "⋯"]);
    await expect(desk.outcome).toHaveText("Saved. Slow is number 1 of 1.");
    expect(JSON.parse(await desk.stored())).toEqual([
      {
        name: "Slow",
        score: 90,
        time_spent: 50,
        submitted_at: expect.stringMatching(/^\d{4}-.*Z$/),
      },
    ]);

    for (const name of ["m", "z", "a"]) await desk.submit(name, 90, 30);
    await desk.submit("Best", "９１", "1:39");
    await desk.submit("Nought", 0);
    const order = ["Best", "m", "z", "a", "Slow", "Nought"];
    await expect(desk.names).toHaveText(order);
    await page.reload();
    await expect(desk.names).toHaveText(order);
    await expect(desk.scores).toHaveText(["91", "90", "90", "90", "90", "0"]);
    await expect(page.getByText("same score and time: the earlier entry decides")).toBeVisible();
  });

  test("a player keeps one whole best attempt, and the figures count only that", async ({
    desk,
  }) => {
    await desk.seed(attempts(["Ines", 80, 10], ["Jo", 60], ["Kai", 70], ["Lu", 80]));
    await desk.submit(" ines ", 100, 50);
    await desk.submit("Ｉｎｅｓ", 20, 5);
    await expect(desk.outcome).toHaveText(
      "Saved. The earlier 100 in 50 s still counts: Ines is number 1 of 4.",
    );
    await expect(desk.names).toHaveText(["Ines", "Lu", "Kai", "Jo"]);
    await expect(desk.rows.first()).toContainText("10050 s");
    await expect(desk.figures).toHaveText(["4", "77.5", "100", "60"]);
  });

  test("the top 20 fade in, three with medals, and a new score flashes", async ({ desk, page }) => {
    await page.setViewportSize(WALL.viewport);
    await desk.seed(field(22));
    await expect(desk.rows).toHaveCount(20);
    await expect(page.locator("tr.gold .medal, tr.silver .medal, tr.bronze .medal")).toHaveText([
      "1",
      "2",
      "3",
    ]);
    const styles = await desk.rows.evaluateAll((rows) =>
      rows.map(getComputedStyle).map(({ backgroundImage, animationName, animationDelay }) => ({
        backgroundImage,
        animationName,
        delay: parseFloat(animationDelay),
      })),
    );
    expect(new Set(styles.map((style) => style.backgroundImage)).size).toBe(4);
    expect(styles[3].backgroundImage).toBe("none");
    expect(styles[19].animationName).toBe("fade-in");
    expect(styles[19].delay).toBeGreaterThan(styles[1].delay);
    expect(await page.getByRole("main").boundingBox()).toMatchObject({ x: 560, width: 800 });

    await desk.submit("Newcomer", 95);
    const flashing = page.locator("tr.flash");
    await expect(flashing.locator(".name")).toHaveText(["Newcomer"]);
    const flash = () => flashing.evaluate((row) => getComputedStyle(row, "::after").animationName);
    expect(await flash()).toBe("flash");
    await page.emulateMedia({ reducedMotion: "reduce" });
    expect(await flash()).toBe("none");
  });

  test("bad input is refused with its cause, and stays in the form", async ({ desk, page }) => {
    for (const [typed, field, cause] of [
      [["", "50", "30"], "name", "Enter a name"],
      [["   ", "50", "30"], "name", "Enter a name"],
      [["\u3164\u2800", "50", "30"], "name", "Enter a name"],
      [["A\0", "50", "30"], "name", "control characters"],
      [["A", "", "30"], "score", "from 0 to 100"],
      [["A", "-1", "30"], "score", "from 0 to 100"],
      [["A", "101", "30"], "score", "from 0 to 100"],
      [["A", "9.5", "30"], "score", "whole number"],
      [["A", "50", ""], "time_spent", "above 0"],
      [["A", "50", "0"], "time_spent", "above 0"],
      [["A", "50", "1.2345"], "time_spent", "three decimals"],
    ]) {
      await desk.submit(...typed);
      await expect(page.getByRole("alert")).toContainText(cause);
      await expect(page.locator("[aria-invalid=true]:focus")).toHaveId(field);
    }
    expect(await desk.typed()).toEqual(["A", "50", "1.2345"]);
    expect(await desk.stored()).toBeNull();
  });

  test("clearing has to be confirmed @firefox", async ({ desk, page }) => {
    await desk.seed(field(2));
    await desk.press("Clear the leaderboard");
    await page.keyboard.press("Enter"); // The safe answer has the focus.
    await expect(page.getByRole("dialog")).toBeHidden();
    await expect(desk.rows).toHaveCount(2);
    await desk.press("Clear the leaderboard");
    await desk.press("Delete all");
    await expect(desk.rows).toHaveCount(0);
    expect(await desk.stored()).toBe("[]");
  });

  test("Enter during pinyin submits nothing, and a reload keeps what was typed", async ({
    desk,
    page,
    context,
  }) => {
    await desk.fill("", 70, 12);
    await desk.inputs[0].focus();
    const keyboard = await context.newCDPSession(page);
    await keyboard.send("Input.imeSetComposition", {
      text: "li",
      selectionStart: 2,
      selectionEnd: 2,
    });
    await page.keyboard.press("Enter");
    await keyboard.send("Input.insertText", { text: "李" });
    await page.reload();
    expect(await desk.typed()).toEqual(["李", "70", "12"]);
    expect(await desk.stored()).toBeNull();

    await desk.press("Submit");
    await page.reload();
    await expect(desk.names).toHaveText(["李"]);
    expect(await desk.typed()).toEqual(["", "", ""]);
  });

  test("deleting an entry brings back the previous best, and can be undone", async ({
    desk,
    page,
  }) => {
    await desk.seed(attempts(["ann", 60], ["Bo", 80], ["Ann", 100]));
    await desk.press("Entries of ann");
    const toggle = (row) => page.getByRole("dialog").locator("tbody button").nth(row).click();
    await toggle(0);
    await expect(desk.names).toHaveText(["Ann", "Bo"]);
    await toggle(0);
    await expect(desk.names).toHaveText(["ann", "Bo"]);
    await toggle(1);
    await page.reload();
    await expect(desk.names).toHaveText(["Bo", "ann"]);
    await expect(desk.scores).toHaveText(["80", "60"]);
  });

  test("markup in a name stays text in every view", async ({ desk, page }) => {
    const name = "<img src=x onerror=alert(1)>{rank}$&";
    await desk.submit(name, 50);
    await expect(desk.outcome).toContainText(name);
    await desk.press(`Entries of ${name}`);
    await expect(page.getByRole("dialog")).toContainText(name);
    await desk.press("Done");
    await desk.follow("Projector");
    await expect(page.locator("#wall .name")).toHaveText([name]);
    await desk.follow("Podium");
    await desk.press("Reveal number 1");
    await expect(page.locator(".gold .winner .name")).toHaveText(name);
    await expect(page.locator("img")).toHaveCount(0);
  });
});

test("a double click acts once", async ({ desk, page }) => {
  await desk.seed(field(4));
  await desk.press("Entries of P1");
  await page.getByRole("button", { name: "Delete", exact: true }).dblclick();
  await desk.press("Done");
  await expect(desk.names).toHaveText(["P2", "P3", "P4"]);
  await desk.follow("Podium");
  await page.getByRole("button", { name: "Reveal number 3" }).dblclick();
  await expect(page.locator(".winner .name")).toHaveText(["P4"]);
});

test("a time is minutes and seconds, or all in either box", async ({ desk, page }) => {
  const group = page.getByRole("group", { name: "Time" });
  await expect(group.getByRole("textbox")).toHaveCount(2);
  await expect(group.getByLabel("Time (seconds)")).toHaveId("time_spent");

  const accepted = [
    ["1", "35", 95],
    ["", "95", 95],
    ["0", "95", 95],
    ["", "1:35", 95],
    ["1:35", "", 95],
    ["2", "", 120],
    ["１", "5,07", 65.07],
    ["90", "05", 5405],
  ];
  for (const [minutes, seconds] of accepted) {
    await desk.minutes.fill(minutes);
    await desk.submit("Ann", 50, seconds);
  }
  await expect(desk.minutes).toHaveValue("");

  for (const [minutes, seconds, wrong] of [
    ["1.35", "", "minutes"],
    ["1", "95", "time_spent"],
    ["1", "-5", "time_spent"],
    ["1", "1:35", "time_spent"],
  ]) {
    await desk.minutes.fill(minutes);
    await desk.submit("Ann", 50, seconds);
    await expect(page.getByRole("alert")).toContainText("whole minutes and fewer than 60 seconds");
    await expect(page.locator("[aria-invalid=true]:focus")).toHaveId(wrong);
  }
  const times = JSON.parse(await desk.stored()).map((attempt) => attempt.time_spent);
  expect(times).toEqual(accepted.map(([, , time]) => time));
});

test("a search ignores accents, though they tell two players apart @firefox", async ({
  desk,
  page,
}) => {
  await desk.seed(attempts(["Zoë", 90], ["Zoe", 80], ["Søren Łuk", 70], ["王芳", 60]));
  for (const [typed, found] of [
    ["zoe", ["Zoë", "Zoe"]],
    ["ren luk", ["Søren Łuk"]],
    ["ZOË", ["Zoë", "Zoe"]],
    ["芳", ["王芳"]],
  ]) {
    await page.getByLabel("Find a name").fill(typed);
    await expect(desk.names).toHaveText(found);
  }
});

test("someone outside the top 20 is told their rank, and can be found", async ({ desk, page }) => {
  await desk.seed(field(22));
  await desk.submit("Latecomer", 3);
  await expect(desk.outcome).toHaveText("Saved. Latecomer is number 23 of 23.");
  await expect(page.getByText("3 more not shown")).toBeVisible();
  await page.getByLabel("Find a name").fill("LATE");
  await expect(desk.names).toHaveText(["Latecomer"]);
  await expect(desk.rows.locator(".rank")).toHaveText(["23"]);
  await desk.submit("Next", 100, 1);
  await expect(desk.names.first()).toHaveText("Next");
});

test.describe("on a Chinese phone", () => {
  test.use({ ...PHONE, locale: "zh-CN" });

  test("the page is in Chinese until switched, and fits the longest name", async ({
    desk,
    page,
  }) => {
    await expect(page).toHaveTitle("答题竞赛排行榜");
    await desk.submit("W".repeat(128), 100, 12.345);
    await expect(desk.outcome).toContainText("排名第 1，共 1 人");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await expect(desk.rows.locator(".when")).toBeVisible();
    await desk.press("English");
    await expect(desk.rows.locator(".time")).toHaveText("12.345 s");
    await page.reload();
    await expect(page).toHaveTitle("Quiz Leaderboard");
    await expect(page.locator("html")).toHaveAttribute("lang", "en");
  });
});
