// Times, teams, rounds and lasting ids, on the phone and the wall.
import {
  button,
  configure,
  countFetches,
  field,
  myRank,
  names,
  newRound,
  openPaused,
  play,
  receipts,
  row,
  runUntil,
  setState,
  submitButton,
} from "./audience.js";
import { expect, PHONE, test, WALL } from "./harness.js";

const GAME = "/api/admin/games/quiz";

const enter = (ladder, score) => ladder.admin("POST", `${GAME}/scores`, score);
const edit = (ladder, userId, changes) => ladder.admin("PUT", `${GAME}/players/${userId}`, changes);

test("a time is typed on a keypad, and shown as a clock does", async ({ ladder, openPage }) => {
  await configure(ladder, { score_format: "time", order: "asc", timing: "none", max_score: 7200 });
  await enter(ladder, { name: "Bob", department: "技术部", score: 3600.5 });
  const phone = await openPage("/", PHONE);
  await field(phone, "Name").fill("Ann");
  await field(phone, "Department").selectOption("技术部");
  await field(phone, "Time (minutes)").fill("1");
  await field(phone, "Time (seconds)").fill("83");
  await submitButton(phone).click();
  await expect(field(phone, "Time (seconds)")).toHaveAccessibleDescription(/1 min 35 s/);
  await field(phone, "Time (seconds)").fill("23,45");
  await submitButton(phone).click();
  await expect(phone.locator(".board td.score")).toHaveText(["1:23.450", "1:00:00.500"]);
  await expect(myRank(phone).getByRole("definition").first()).toHaveText("1:23.450");
  await expect(phone.locator(".groups td.score")).toHaveText("30:41.975");

  await setState(ladder, { closed: true });
  await ladder.admin("PUT", `${GAME}/podium`, { shown: true, revealed: 3 });
  const wall = await openPage("/projector", WALL);
  await expect(wall.locator(".gold .result")).toHaveText("1:23.450");
});

test("a quiz night's wall has a column for each round", async ({ ladder, openPage }) => {
  const parts = ["Music", "Sport", "Film"];
  await configure(ladder, {
    score_type: "cumulative",
    parts,
    timing: "none",
    departments: [],
    submit: "server",
  });
  await enter(ladder, { name: "Table 1", part: "Music", score: 7 });
  await enter(ladder, { name: "Table 1", part: "Sport", score: 0 });
  await enter(ladder, { name: "Table 2", part: "Sport", score: 9 });
  const wall = await openPage("/projector", WALL);
  await expect(wall.locator("th.part")).toHaveText(parts);
  const feet = await wall.locator("th:is(.rank, .who, .part, .score) > span").evaluateAll((spans) =>
    spans.map((span) => {
      const text = new Range();
      text.selectNodeContents(span);
      return text.getBoundingClientRect().bottom;
    }),
  );
  expect(Math.max(...feet) - Math.min(...feet), "the headings are in line").toBeLessThan(3);
  await expect(row(wall, "Table 1").locator(".part, .score")).toHaveText(["7", "0", "–", "7"]);

  const phone = await openPage("/", PHONE);
  await expect(row(phone, "Table 1").getByRole("listitem")).toHaveText(["Music 7", "Sport 0"]);
  await expect(phone.locator("form, select, .department, .groups")).toHaveCount(0);

  await configure(ladder, { submit: "open" });
  await phone.reload();
  await field(phone, "Name").fill("Table 2");
  await field(phone, "Score").fill("4");
  await submitButton(phone).click();
  await expect(field(phone, "Round")).toHaveAccessibleDescription(/Choose/);
  await field(phone, "Round").selectOption("Film");
  await submitButton(phone).click();
  await expect(receipts(phone)).toContainText("You entered 4 for Film.");
  await expect(row(phone, "Table 2").locator(".score")).toHaveText("13");
});

test("a phone asks once for the groups of a game that has none", async ({ page, ladder }) => {
  await configure(ladder, { departments: [] });
  const fetches = await countFetches(page);
  await openPaused(page, "/");
  await ladder.submit({ name: "Ann", department: "", score: 70 });
  await runUntil(page, (soon) => expect(names(page)).toHaveText(["Ann"], soon), 5000);
  expect(await fetches("/api/games/quiz/groups")).toBe(1);

  await ladder.submit({ name: "Bob", department: "", team: "Owls", score: 80 });
  const teams = page.getByRole("table", { name: "Teams" });
  await runUntil(page, (soon) => expect(teams).toContainText("Owls", soon), 5000);
});

test("a phone follows its player through a rename, a move and a merge", async ({
  page,
  ladder,
}) => {
  const { user_id: bob } = await ladder.submit({ name: "Bob", score: 70 });
  await page.goto("/");
  await play(page, { name: "Anne", score: 60 });
  await expect(names(page)).toHaveText(["Bob", "Anne"]);
  const ann = (await ladder.get("/api/leaderboard")).entries[1].user_id;
  const again = async (score) => {
    await field(page, "Score").fill(String(score));
    await field(page, "Time (seconds)").fill("30");
    await submitButton(page).click();
    await expect(page.locator(".board .mine .score")).toHaveText(String(score));
  };

  // The page has not heard of this yet.
  await edit(ladder, ann, { name: "Ann", department: "产品部" });
  await again(80);
  await expect(names(page)).toHaveText(["Ann", "Bob"]);
  await expect(field(page, "Name")).toHaveValue("Ann");

  await ladder.admin("PUT", `${GAME}/groups/department/产品部`, { name: "Product" });
  await page.reload();
  await expect(field(page, "Department")).toHaveValue("Product");

  const { change } = await edit(ladder, ann, { merge_into: bob });
  await page.reload();
  await expect(myRank(page).locator(".name")).toHaveText("Bob");
  await ladder.admin("POST", `${GAME}/changes/${change}/undo`);
  await page.reload();
  await expect(myRank(page).locator(".name")).toHaveText("Ann");

  // With no rank, the phone has no way to hear of it.
  await newRound(ladder);
  await edit(ladder, ann, { name: "Annie" });
  await page.reload();
  await again(10);
  await expect(names(page)).toHaveText(["Annie"]);
});

test("namesakes are asked for their number, and a blocked name for another", async ({
  page,
  ladder,
}) => {
  await configure(ladder, { blocked_names: ["Rude"] });
  await ladder.admin(
    "PUT",
    `${GAME}/roster`,
    "user_id,name,department\nE1,Li Wei,技术部\nE2,Li Wei,技术部",
  );
  await configure(ladder, { submit: "open" });
  await page.goto("/");
  await play(page, { name: "Rude", score: 90 });
  await expect(field(page, "Name")).toHaveAccessibleDescription(/does not allow/);
  await play(page, { name: "Li Wei", score: 90 });
  const number = field(page, "Employee number");
  await expect(number).toBeFocused();
  await number.fill("E3");
  await submitButton(page).click();
  await expect(number).toHaveAccessibleDescription(/Nobody was found/);
  await number.fill("E2");
  await submitButton(page).click();
  await expect(number).toBeHidden();
  await play(page, { name: "Li Wei", score: 95 });
  await expect(page.locator(".board .mine .score")).toHaveText("95");

  await button(page, "Not me").click();
  await field(page, "Name").fill("Li Wei");
  await button(page, "Find my rank").click();
  await number.fill("E2");
  await button(page, "Find my rank").click();
  await expect(myRank(page).locator(".my-place")).toHaveText("1 of 1");
});

test.describe("on a platform", () => {
  test.use({ stage: "v4" });

  test("teams have a table in pages, boards of their own and a podium", async ({
    ladder,
    openPage,
  }) => {
    await ladder.admin("POST", "/api/admin/leaderboards", {
      game_id: "war",
      game_name: "Clan war",
      dimensions: ["daily", "alltime"],
      group_score: { by: "sum", count: 2 },
    });
    const phone = await openPage("/?game=war&dimension=daily", PHONE);
    await expect(phone.getByText("No scores yet")).toBeVisible();
    const scores = Array.from({ length: 36 }, (_, index) => ({
      user_id: `p${index}`,
      team: `Clan ${Math.floor(index / 3) + 1}/x`,
      score: 100 - index,
    }));
    await ladder.admin("POST", "/api/games/war/scores/batch?wait=true", { scores });
    await expect(row(phone, "p35")).toContainText("Clan 12/x");
    await expect(phone.getByText("Sum of the best 2")).toBeVisible();
    await expect(phone.locator(".groups td.score").first()).toHaveText("199");
    await button(phone, "Next").click();
    await expect(phone.locator(".groups td.rank")).toHaveText(["11", "12"]);
    await button(phone, "Clan 12/x").click();
    await expect(names(phone)).toHaveText(["p33", "p34", "p35"]);
    await button(phone, "Show everyone").click();
    await expect(names(phone)).toHaveCount(36);

    const wall = await openPage("/projector?game=war", WALL);
    await expect(wall.getByRole("table", { name: "Teams" })).toContainText("Clan 1/x");
    await ladder.admin("PUT", "/api/admin/games/war/state", { closed: true });
    await ladder.admin("PUT", "/api/admin/games/war/podium", {
      shown: true,
      revealed: 2,
      groups: "team",
    });
    await expect(wall.locator(".winner .name")).toHaveText(["Clan 2/x", "Clan 3/x"]);
  });
});

test("a whole score may be typed with its thousands marked", async ({ ladder, openPage }) => {
  await configure(ladder, {
    score_type: "latest",
    timing: "none",
    max_score: null,
    departments: [],
  });
  for (const [locale, typed, shown] of [
    ["en-GB", "12,345", "12,345"],
    ["de-DE", "12.000", "12,000"],
    ["fr-FR", "1 200 000", "1,200,000"],
  ]) {
    const phone = await openPage("/", { ...PHONE, locale });
    await field(phone, "Name").fill(locale);
    await field(phone, "Score").fill(typed);
    await submitButton(phone).click();
    await expect(myRank(phone).getByRole("definition").first()).toHaveText(shown);
  }
});

test("a score is taken from a phone that has not heard of its department's new name", async ({
  page,
  ladder,
}) => {
  await page.goto("/");
  await play(page, { name: "Ann", department: "技术部", score: "50", time: "30" });
  await expect(myRank(page)).toContainText("技术部");
  let renamed;
  const rename = () => ladder.admin("PUT", `${GAME}/groups/department/技术部`, { name: "Labs" });
  await page.route("**/api/scores", (route) => (renamed ??= rename()).then(() => route.continue()));
  await field(page, "Score").fill("60");
  await field(page, "Time (seconds)").fill("30");
  await submitButton(page).click();
  await expect(myRank(page)).toContainText(/Labs.*Score\s*60/);
  expect((await ladder.get("/api/leaderboard")).entries).toHaveLength(1);
});
