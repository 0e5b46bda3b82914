// Stage v1: nothing entered is lost, to another tab, to bad storage, or on the way to v2.

import { writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { attempts, Desk, expect, field, servedAndFromDisk, test } from "./offline.js";

servedAndFromDisk(() => {
  test("tabs stay in step and keep each other's entries @firefox", async ({ desk }) => {
    const other = await desk.anotherTab();
    await other.fill("Bo", 70, 20);
    await desk.submit("Ann", 80);
    await expect(other.names).toHaveText(["Ann"]);
    await other.press("Submit");
    await expect(desk.names).toHaveText(["Ann", "Bo"]);
  });
});

test("a tab that has missed an update still does not overwrite it", async ({ desk, page }) => {
  // A tab hears no event for its own direct write.
  await page.evaluate(
    (text) => localStorage.setItem("leaderboard", text),
    JSON.stringify(field(1)),
  );
  await desk.submit("Ann", 80);
  await expect(desk.names).toHaveText(["P1", "Ann"]);
});

test("an entry dropped by another tab's simultaneous save returns, but a deleted one does not", async ({
  desk,
}) => {
  const other = await desk.anotherTab();
  await desk.submit("Ann", 80);
  await expect(other.names).toHaveText(["Ann"]);
  await other.seed(field(1)); // What it would have saved, had it not yet seen Ann.
  await expect(other.names).toHaveText(["P1", "Ann"]);
  await other.press("Entries of Ann");
  await other.press("Delete");
  await expect(desk.names).toHaveText(["P1"]);
});

test("full storage is reported, and the form keeps its text for a retry", async ({
  desk,
  page,
}) => {
  await desk.seed(field(1));
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {
        continue;
      }
    }
  });
  await desk.submit("Ann", 80, 20);
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await expect(desk.names).toHaveText(["P1"]);
  await page.evaluate(() => localStorage.removeItem("filler"));
  await desk.press("Submit");
  await expect(desk.names).toHaveText(["P1", "Ann"]);
});

test("blocked storage is reported before and after a score is typed", async ({ desk, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("blocks storage");
  await desk.submit("Ann", 80, 20);
  await expect(desk.outcome).toContainText("blocks storage");
  expect(await desk.typed()).toEqual(["Ann", "80", "20"]);
});

test("damaged data is never overwritten, and is kept when the organiser carries on", async ({
  desk,
  page,
}) => {
  for (const damaged of ['[{"name":"P1","sco', '{"name":"P1"}', "null", ""]) {
    await desk.seed(damaged);
    await desk.submit("Ann", 80);
    await expect(desk.outcome).toContainText("Not saved");
    expect(await desk.stored()).toBe(damaged);
  }

  const partly = JSON.stringify([...field(1), ...attempts(["Bo", "high"]), null]);
  await desk.seed(partly);
  await expect(page.getByRole("alert")).toContainText("stored scores are damaged");
  await expect(desk.names).toHaveText(["P1"]);
  expect(String(await desk.download("Download the damaged data"))).toBe(partly);
  await desk.press("Keep a copy and carry on");
  await desk.press("Submit");
  await expect(desk.names).toHaveText(["P1", "Ann"]);
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(await page.evaluate(() => Object.values(localStorage))).toContain(partly);
});

test("the saved page holds no names, needs no server, and loads a backup", async ({
  desk,
  page,
  ladder,
}, testInfo) => {
  await desk.seed(attempts(["Annabel", 80], ["Bo", 70]));
  const backup = await desk.download("Export a backup (JSON)");
  const source = await desk.download("Save this page");
  expect(String(source)).not.toContain("Annabel");
  await ladder.stop();
  await writeFile(testInfo.outputPath("saved.html"), source);
  await page.goto(pathToFileURL(testInfo.outputPath("saved.html")).href);

  const saved = new Desk(page);
  const load = async (buffer) => {
    const [picker] = await Promise.all([
      page.waitForEvent("filechooser"),
      saved.press("Load a backup"),
    ]);
    await picker.setFiles({ name: "scores.json", mimeType: "application/json", buffer });
  };
  await saved.submit("Cy", 75);
  await load(Buffer.from(JSON.stringify(attempts(["Di", 90], ["Ed", 900]))));
  await expect(page.getByRole("alert")).toContainText("Nothing was loaded: scores.json");
  await load(backup);
  await expect(page.getByText("Entries added: 2. Already here: 0.")).toBeVisible();
  await load(backup);
  await expect(page.getByText("Entries added: 0. Already here: 2.")).toBeVisible();
  await expect(saved.names).toHaveText(["Annabel", "Cy", "Bo"]);
});

const AWKWARD = attempts(
  ["王芳", 40, 5],
  ["=1+1", 90, 1.005],
  ["'quoted", 80],
  ['Lee, "Al"', 80],
  ["-5", 80],
  ["@home", 0, 3725.5],
  ["王\u200b芳", 95, 61],
);

test("the CSV is UTF-8 to Excel, and no name in it is a formula", async ({ desk }) => {
  await desk.seed(AWKWARD);
  expect(String(await desk.download("Export for Excel (CSV)")).split("\r\n")).toEqual([
    "\ufeffrank,name,score,time_spent,submitted_at",
    "1,王芳,95,61,2025-05-06T01:00:06.000Z",
    "2,'=1+1,90,1.005,2025-05-06T01:00:01.000Z",
    "3,''quoted,80,30,2025-05-06T01:00:02.000Z",
    '4,"Lee, ""Al""",80,30,2025-05-06T01:00:03.000Z',
    "5,'-5,80,30,2025-05-06T01:00:04.000Z",
    "6,'@home,0,3725.5,2025-05-06T01:00:05.000Z",
    "",
  ]);
});

for (const button of ["Export for Excel (CSV)", "Export a backup (JSON)"]) {
  test(`v2 makes the same table from "${button}"`, async ({ desk, startLadder }) => {
    await desk.seed(AWKWARD);
    const server = await startLadder("v2");
    await server.admin("POST", "/api/admin/games/quiz/import", await desk.download(button));
    const { entries } = await server.get("/api/leaderboard");
    await expect(desk.names).toHaveText(entries.map((entry) => entry.name));
    const result = ({ score, time_spent, submitted_at }) => [
      score,
      time_spent,
      Date.parse(submitted_at),
    ];
    expect(entries.map(result)).toEqual([6, 1, 2, 3, 4, 5].map((index) => result(AWKWARD[index])));
  });
}
