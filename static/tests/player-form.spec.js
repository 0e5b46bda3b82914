import {
  configure,
  countFetches,
  field,
  fillIn,
  myRank,
  names,
  nextFrames,
  openPaused,
  play,
  setState,
  submitButton,
} from "./audience.js";
import { expect, test } from "./harness.js";

const attempts = async (ladder) =>
  (await ladder.admin("GET", "/api/admin/games/quiz/scores")).scores;

test("bad input is refused at its field, and nothing typed is lost", async ({ page, ladder }) => {
  await page.goto("/");
  await field(page, "Name").fill("   ");
  await submitButton(page).click();
  await expect(page.locator(".field-error")).toHaveCount(4);
  await expect(field(page, "Name")).toBeFocused();
  await field(page, "Name").pressSequentially("Ann");
  await expect(field(page, "Name")).toHaveValue("   Ann");
  await expect(page.locator(".field-error")).toHaveCount(3);

  for (const [label, score, time] of [
    ["Score", "-1", "30"],
    ["Time (seconds)", "50", "0"],
    ["Score", "101", "30"],
    ["Time (seconds)", "50", "1:75"],
    ["Score", "99.5", "30"],
    ["Time (seconds)", "50", "soon"],
    ["Score", "1e2", "30"],
  ]) {
    await play(page, { name: "Ann", score, time });
    await expect(field(page, label)).toHaveAccessibleDescription(/\w/);
    await expect(field(page, label)).toBeFocused();
    await expect(field(page, "Score")).toHaveValue(score);
  }
  expect(await attempts(ladder)).toEqual([]);
});

test("a time is typed as minutes and seconds, or into either box alone", async ({
  page,
  ladder,
}) => {
  await page.goto("/");
  const group = page.getByRole("group", { name: "Time" });
  const enter = async (minutes, time) => {
    await field(group, "Time (minutes)").fill(minutes);
    await play(page, { name: "Ann", score: 50, time });
  };
  for (const wrong of [
    ["1.5", ""],
    ["1", "95"],
    ["1", "1:35"],
  ]) {
    await enter(...wrong);
    await expect(field(group, "Time (seconds)")).toHaveAccessibleDescription(/1 min 35 s/);
  }
  for (const right of [
    ["1", "35"],
    ["", "95"],
    ["", "1:35"],
    ["1:35", ""],
    ["2", ""],
    ["1", "5.25"],
  ]) {
    await enter(...right);
    await expect(field(group, "Time (minutes)")).toBeEmpty();
    await expect(field(page, "Score")).toBeEmpty();
  }
  const times = (await attempts(ladder)).map(({ time_spent }) => time_spent);
  expect(times.reverse()).toEqual([95, 95, 95, 95, 120, 65.25]);
});

test("Enter submits, but not while pinyin is being composed", async ({ page, context }) => {
  const fetches = await countFetches(page);
  await page.goto("/");
  await fillIn(page, { name: "李", score: 90 });
  await field(page, "Name").press("End");
  const keyboard = await context.newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", {
    text: "lei",
    selectionStart: 3,
    selectionEnd: 3,
  });
  await page.keyboard.press("Enter");
  await keyboard.send("Input.insertText", { text: "雷" });
  // Safari's Enter comes after the composition has ended.
  const safariEnter = { type: "keyDown", key: "Enter", text: "\r", windowsVirtualKeyCode: 229 };
  await keyboard.send("Input.dispatchKeyEvent", safariEnter);
  await expect(field(page, "Name")).toHaveValue("李雷");
  expect(await fetches("/api/scores")).toBe(0);

  await page.keyboard.press("Enter");
  await expect(names(page)).toHaveText(["李雷"]);
});

test("a refresh of the board or of the page keeps what is being typed", async ({
  page,
  ladder,
}) => {
  await page.clock.install();
  await page.goto("/");
  await fillIn(page, { name: "Ann", department: "市场部", score: 7, time: "1:" });
  await ladder.submit({ name: "Bob", score: 90 });
  await page.clock.fastForward(10_000);
  await expect(names(page)).toHaveText(["Bob"]);
  await page.keyboard.type("30");

  await page.reload();
  await submitButton(page).click();
  await expect(names(page)).toHaveText(["Bob", "Ann"]);
  expect((await attempts(ladder))[0]).toMatchObject({
    department: "市场部",
    score: 7,
    time_spent: 90,
  });
});

test("a score whose answer was lost counts once, even across a reload", async ({
  page,
  ladder,
}) => {
  const loseAnswer = async (route) => {
    await route.fetch();
    await route.abort();
  };
  await page.route("**/api/scores", loseAnswer, { times: 2 });
  await page.goto("/");
  await play(page, { name: "Ann", score: 90 });
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("alert")).toContainText("it will count only once");
  await page.reload();
  await submitButton(page).click();
  await expect(page.getByRole("status")).toContainText("Saved.");
  expect(await attempts(ladder)).toHaveLength(1);

  await play(page, { name: "Ann", score: 90 });
  await expect(page.getByRole("status")).toContainText("best score still stands");
  expect(await attempts(ladder)).toHaveLength(2);
});

test("the cap on attempts is announced and explained", async ({ page, ladder }) => {
  await configure(ladder, { max_attempts: 1, departments: [] });
  await ladder.submit({ name: "Ann", department: "Sales", score: 50 });
  await page.goto("/");
  await expect(page.getByText("One attempt each")).toBeVisible();
  await field(page, "Name").fill("Ann");
  await field(page, "Department").fill("Sales");
  await field(page, "Score").fill("99");
  await field(page, "Time (seconds)").fill("5");
  await submitButton(page).click();
  await expect(page.getByRole("alert")).toContainText(/attempt/);
  await expect(field(page, "Score")).toHaveValue("99");
});

test("the countdown goes by the server's clock, and the form follows it", async ({
  page,
  ladder,
}) => {
  const HOUR = 3_600_000;
  await configure(ladder, { opens_at: new Date(Date.now() + 2 * HOUR).toISOString() });
  await openPaused(page, "/", Date.now() - 5 * HOUR);
  await expect(page.getByRole("timer")).toHaveText(/Opens in (2:00|1:5\d):\d\d/);
  await expect(page.getByText("has not opened yet")).toBeVisible();
  await expect(submitButton(page)).toBeHidden();

  const before = await page.getByRole("timer").textContent();
  await nextFrames(page);
  await page.clock.runFor(1000);
  await expect(page.getByRole("timer")).not.toHaveText(before);

  await configure(ladder, {
    opens_at: null,
    closes_at: new Date(Date.now() + 50 * HOUR).toISOString(),
  });
  await page.clock.runFor(10_000);
  await expect(submitButton(page)).toBeVisible();
  await expect(page.getByRole("timer")).toHaveText(/Closes in 2 d [12]:\d\d:\d\d/);
});

test("a freeze gives no place away, and a late score is told why", async ({ page, ladder }) => {
  await ladder.submit({ name: "Ann", score: 80 });
  await setState(ladder, { frozen: true });
  await openPaused(page, "/");
  await expect(page.getByText("Frozen", { exact: true })).toBeVisible();
  await play(page, { name: "Bob", score: 99 });
  await expect(page.getByRole("status")).toContainText("when the freeze ends");
  await nextFrames(page);
  await expect(myRank(page)).toContainText("The board is frozen");
  await expect(names(page)).toHaveText(["Ann"]);

  await setState(ladder, { frozen: false, closed: true });
  await play(page, { name: "Bob", score: 100 });
  await expect(page.getByText("Closed", { exact: true })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText(/closed/);
  await expect(submitButton(page)).toBeHidden();
  await expect(names(page)).toHaveText(["Bob", "Ann"]);
  await expect(page.getByRole("alert")).toContainText(/closed/);

  await setState(ladder, { closed: false });
  await page.clock.runFor(10_000);
  await expect(submitButton(page)).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("where only the organiser enters scores, players look their rank up", async ({
  page,
  ladder,
}) => {
  await ladder.submit({ name: "Ann", score: 80 });
  await ladder.submit({ name: "Ann", department: "产品部", score: 70 });
  await configure(ladder, { submit: "server" });
  await page.goto("/");
  await expect(page.getByText("The organiser enters the scores")).toBeVisible();
  await expect(field(page, "Score")).toBeHidden();
  await expect(field(page, "Name")).toBeHidden();
  await page.getByRole("button", { name: "Find my rank" }).click();
  await expect(field(page, "Name")).toBeFocused();
  await page.keyboard.type("ann");
  await page.keyboard.press("Enter");
  await expect(field(page, "Department")).toHaveAccessibleDescription(/2 people are called/);
  await expect(myRank(page)).toBeHidden();
  await field(page, "Department").selectOption("技术部");
  await field(page, "Name").press("Enter");
  await expect(myRank(page).locator(".my-place")).toHaveText("1 of 2");
});

test("a personal link fixes the name and leaves the address bar", async ({ page, ladder }) => {
  const roster = "name,department\nAnn,设计部\n";
  const { people } = await ladder.admin("PUT", "/api/admin/games/quiz/roster", roster);
  await configure(ladder, { submit: "roster" });
  await page.goto("/#invitation=made-up请点击");
  await expect(page.getByRole("alert")).toContainText("This personal link is not valid.");
  await expect(page.getByText("open the personal link")).toBeVisible();
  await expect(submitButton(page)).toBeHidden();

  await page.goto(`/${new URL(people[0].link).hash}`);
  await expect(field(page, "Name")).toHaveValue("Ann");
  await expect(page).toHaveURL(`${ladder.url}/`);
  await page.reload();
  await expect(field(page, "Name")).not.toBeEditable();
  await expect(field(page, "Department")).toHaveValue("设计部");
  await field(page, "Score").fill("88");
  await field(page, "Time (seconds)").fill("2:00");
  await submitButton(page).click();
  await expect(names(page)).toHaveText(["Ann"]);
});
