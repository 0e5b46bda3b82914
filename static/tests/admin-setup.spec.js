import {
  button,
  card,
  chooseSheet,
  download,
  GAME,
  gameOf,
  goTo,
  openConsole,
  press,
  publicBoard,
  refresh,
  seed,
  SETTINGS,
} from "./admin-helpers.js";
import { setState } from "./audience.js";
import { expect, test } from "./harness.js";
import { listed } from "./sheets.js";

const field = (page, label) => page.getByLabel(label).and(page.locator("input, textarea"));

test("the overview has the way in, and pages through the standings", async ({ page, ladder }) => {
  await openConsole(page, ladder);
  const [standings, join] = [card(page, "Standings"), card(page, "Invite the players")];
  await expect(standings).toContainText("No scores yet");
  await expect(join.getByRole("textbox")).toHaveValue((await ladder.get("/api/join")).url);
  await expect.poll(() => join.getByRole("img").evaluate((qr) => qr.naturalWidth)).not.toBe(0);
  await expect(join).toContainText("Phones cannot reach this address.");

  // A server on loopback has no other address, so the page is told of one. It is never opened.
  const urls = ["http://192.0.2.7:8080", ladder.url];
  await page.route("**/api/admin/addresses", (route) => route.fulfill({ json: { urls } }));
  await refresh(page);
  await join.getByText("Phones cannot connect?").click();
  const other = join.getByRole("link", { name: "Projector", exact: true });
  await expect(other).toHaveAttribute("href", "http://192.0.2.7:8080/projector");
  await expect(other).toHaveAttribute("rel", "noopener");

  await seed(ladder, ...Array.from({ length: 12 }, (_, index) => [`P${index + 1}`, 99 - index]));
  await refresh(page);
  await button(standings, "Next").click();
  await expect(standings.locator("tbody tr")).toHaveText([/P11/, /P12/]);
  await expect(standings).toContainText("11–12 of 12");

  await ladder.admin("POST", `${GAME}/reset`);
  await seed(ladder, ["Ann", 1]);
  await refresh(page);
  await expect(standings.locator("tbody tr")).toHaveText([/Ann/]);
});

test("the performance panel is loaded only with the metrics capability", async ({
  page,
  ladder,
  startLadder,
}) => {
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await openConsole(page, ladder);
  await expect(card(page, "Standings")).toContainText("No scores yet");
  expect(requested.filter((url) => url.includes("performance"))).toEqual([]);

  await openConsole(page, await startLadder("v3"));
  const figures = card(page, "Server performance").getByRole("definition");
  await expect(figures).toHaveText(Array(4).fill(/^[\d.,]+$/));
});

test("every setting is saved, and a time can be cleared", async ({ page, ladder }) => {
  await openConsole(page, ladder, "Set-up");
  await field(page, "Title").fill("Spring quiz");
  await field(page, "Description").fill("Twenty questions");
  await field(page, "Departments").fill(" Sales \n\nResearch, Asia\n");
  await field(page, "Number of prizes").fill("５");
  await field(page, "Attempts for each player").fill("2");
  await field(page, "Opening time").fill("2099-05-01T09:00");
  await field(page, "Closing time").fill("2099-05-01T17:30");
  await page.getByLabel("Only the organiser").check();
  await press(page, "Save", "Settings saved.");

  const game = await gameOf(ladder);
  expect(game).toMatchObject({
    game_name: "Spring quiz",
    description: "Twenty questions",
    departments: ["Sales", "Research, Asia"],
    prizes: 5,
    max_attempts: 2,
    submit: "server",
    status: "upcoming",
  });
  // The browser is in Shanghai.
  expect(new Date(game.opens_at)).toEqual(new Date("2099-05-01T01:00Z"));
  expect(new Date(game.closes_at)).toEqual(new Date("2099-05-01T09:30Z"));
  await expect(page.getByRole("timer")).toContainText("Opens in");

  await button(page.getByRole("group", { name: "Opening time" }), "Clear").click();
  await button(page, "In 30 min").click();
  await field(page, "Attempts for each player").clear();
  await button(page, "Save").click();
  await expect(page.getByRole("timer")).toContainText(/Closes in\s*(2\d|3[01]):/);
  expect(await gameOf(ladder)).toMatchObject({ opens_at: null, max_attempts: 0, status: "open" });
});

test("a mistake is shown at its field, and nothing typed is lost", async ({ page, ladder }) => {
  const before = await gameOf(ladder);
  await openConsole(page, ladder, "Set-up");
  await field(page, "Description").fill("Kept throughout");

  async function expectMistake(label, message) {
    await button(page, "Save").click();
    await expect(field(page, label)).toBeFocused();
    await expect(field(page, label)).toHaveAttribute("aria-invalid", "true");
    await expect(field(page, label)).toHaveAccessibleDescription(message);
  }

  await field(page, "Number of prizes").fill("2.5");
  await expectMistake("Number of prizes", /whole number/);
  await field(page, "Number of prizes").fill("3");

  await field(page, "Opening time").fill("2099-05-02T09:00");
  await field(page, "Closing time").fill("2099-05-01T09:00");
  await expectMistake("Closing time", /open/i);

  await field(page, "Closing time").press("Backspace");
  await expectMistake("Closing time", /both the date and the time/);

  await expect(field(page, "Description")).toHaveValue("Kept throughout");
  expect(await gameOf(ladder)).toEqual(before);
  await button(page, "Discard").click();
  await field(page, "Title").fill("After discarding");
  await press(page, "Save", "Settings saved.");
  expect(await gameOf(ladder)).toEqual({ ...before, game_name: "After discarding" });
});

test("a draft outlasts refreshes and other pages, and overwrites nothing else", async ({
  page,
  ladder,
}) => {
  await openConsole(page, ladder, "Set-up");
  await field(page, "Title").fill("Half a tit");
  await ladder.admin("PATCH", SETTINGS, { prizes: 7 });
  await refresh(page);
  await expect(field(page, "Number of prizes")).toHaveValue("7");
  await page.keyboard.type("le");
  await goTo(page, "Files");
  await goTo(page, "Set-up");
  await expect(page.getByText("Not saved yet")).toBeVisible();
  await press(page, "Save", "Settings saved.");
  expect(await gameOf(ladder)).toMatchObject({ game_name: "Half a title", prizes: 7 });
});

test("a roster is previewed, and its links are copied and downloaded", async ({ page, ladder }) => {
  // As on a plain-HTTP address.
  await page.addInitScript(() => delete Navigator.prototype.clipboard);
  await openConsole(page, ladder, "Set-up");
  const [roster, links] = [card(page, "Roster"), card(page, "Personal links")];
  await chooseSheet(roster, ["Name,Department", "Ann,技术部", "李雷,市场部"]);
  await expect(listed(roster, "Roster")).toHaveText([/Ann/, /李雷/]);
  expect((await ladder.admin("GET", `${GAME}/roster`)).people).toEqual([]);
  await press(page, "Use these 2 people", "The roster has 2 people.");
  await press(page, "Admit only these people", "Only people on the roster");
  await expect(page.getByLabel("Only people on the roster")).toBeChecked();

  const { people } = await ladder.admin("GET", `${GAME}/roster`);
  const { link } = people.find(({ name }) => name === "李雷");
  await links.getByRole("searchbox").fill("李");
  await button(links, "Copy").click();
  await expect(button(links, "Copied")).toBeFocused();
  await field(page, "Description").press("ControlOrMeta+v");
  await expect(field(page, "Description")).toHaveValue(link);
  expect((await download(page, links, "CSV")).text).toContain(link);

  const body = { score: 70, time_spent: 20 };
  await ladder.request("POST", "/api/scores", { body, token: link.split("#invitation=")[1] });
  expect(await publicBoard(ladder)).toEqual(["李雷 70"]);
});

test("an import names bad rows, previews good ones, and counts once", async ({ page, ladder }) => {
  await openConsole(page, ladder, "Files");
  const tool = card(page, "Import results");
  const heading = "Name,Department,Score,Time";
  await chooseSheet(tool, [heading, "Ann,技术部,90,30", "Bob,技术部,101,30", ",技术部,50,30"]);
  await expect(listed(tool, "What is wrong")).toHaveText([/^3.*score/i, /^4.*name/i]);
  await expect(tool.getByRole("button", { name: /^Import/ })).toHaveCount(0);

  await chooseSheet(tool, [heading, ...[..."ABCDEFGHIJKL"].map((team) => `Ann,${team},90,30`)]);
  await expect(tool).toContainText(/I, J,? and 2 more\./);

  const corrected = [heading, "Ann,技术部,90,30", "<b>Bob</b>,Legal,100,75"];
  await chooseSheet(tool, corrected);
  await expect(listed(tool, "New players")).toHaveText([/Ann/, /<b>Bob<\/b> \(Legal\)1001:15/]);
  await expect(tool).toContainText("will be added: Legal");
  expect(await publicBoard(ladder)).toEqual([]);
  await press(page, "Import 2 scores", "Imported 2 scores.");
  expect(await publicBoard(ladder)).toEqual(["<b>Bob</b> 100", "Ann 90"]);

  await chooseSheet(tool, corrected);
  await expect(tool).toContainText("nothing to import");
  await button(tool, "Cancel").click();
  await expect(tool.getByRole("table")).toHaveCount(0);
});

test("departments imported under a freeze are shown, and outlast an edit", async ({
  page,
  ladder,
}) => {
  await ladder.admin("PATCH", SETTINGS, { departments: ["Sales"] });
  await setState(ladder, { frozen: true });
  await openConsole(page, ladder, "Files");
  await chooseSheet(card(page, "Import results"), ["Name,Department,Score", "Ann,Legal,90"]);
  await press(page, "Import 1 score", "Imported 1 score.");
  await goTo(page, "Set-up");
  await expect(field(page, "Departments")).toHaveValue("Sales\nLegal");
  await field(page, "Departments").press("ControlOrMeta+End");
  await page.keyboard.type("\nHR");
  await press(page, "Save", "Settings saved.");
  expect((await gameOf(ladder)).departments).toEqual(["Sales", "Legal", "HR"]);
});

test("any round is exported in every format", async ({ page, ladder }) => {
  await seed(ladder, ["Ann", 90]);
  await ladder.admin("POST", `${GAME}/reset`);
  await seed(ladder, ["Bob", 80]);
  await openConsole(page, ladder, "Files");
  const round = (text) => card(page, "Export").getByRole("listitem").filter({ hasText: text });

  const csv = await download(page, round("Round 2"), "CSV");
  expect(csv.name).toMatch(/\.csv$/);
  expect(csv.text).toMatch(/^\ufeff[^]*Bob/);
  expect(csv.text).not.toContain("Ann");
  const json = await download(page, round("Round 1"), "JSON");
  expect(json.text).toContain('"Ann"');
  expect(json.text).not.toContain('"Bob"');

  const workbook = await download(page, round("Round 1"), "Excel");
  expect(workbook.name).toMatch(/\.xlsx$/);
  await ladder.admin("POST", `${GAME}/import`, workbook.bytes);
  expect(await publicBoard(ladder)).toEqual(["Ann 90", "Bob 80"]);
});
