import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, PHONE, test } from "./harness.js";

const operationsOf = ({ paths }) => Object.values(paths).flatMap((item) => Object.values(item));

test("shows the running stage's operations, and finds and links them", async ({
  page,
  ladder,
  openPage,
}) => {
  const { length } = operationsOf(await ladder.get("/api/openapi.json"));
  await page.goto("/reference");
  await expect(page.getByRole("article")).toHaveCount(length);
  await expect(page.getByText("Server key", { exact: true })).toHaveCount(0);

  await page.getByRole("searchbox").fill("PAST_ROUND restore");
  await expect(page.getByRole("status")).toHaveText("1 operation");
  await expect(page.getByRole("article")).toContainText("/api/admin/scores/{id}/restore");
  await page.getByRole("searchbox").fill("friends");
  await expect(page.getByText("No operation of this stage matches.")).toBeVisible();
  await page.getByRole("searchbox").clear();

  await page
    .getByRole("navigation")
    .getByRole("link", { name: "Read a quiz player's standing" })
    .click();
  const phone = await openPage(page.url(), { ...PHONE, locale: "zh-CN" });
  const standing = phone.getByRole("article", { name: "Read a quiz player's standing" });
  await expect(standing.getByRole("heading", { level: 3 })).toBeInViewport();
  await standing.getByText("字段").click();
  await expect(standing.getByText("department_rank", { exact: true })).toBeVisible();
  expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("recovers from a failed load, and gives curl commands that work", async ({ page, ladder }) => {
  await page.route("/api/openapi.json", (route) => route.abort(), { times: 1 });
  await page.goto("/reference");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ladder API reference");

  async function run(operationId) {
    const command = await page.locator(`#${operationId} pre`).first().textContent();
    const env = { PATH: process.env.PATH, ADMIN_TOKEN: ladder.token };
    return JSON.parse((await promisify(execFile)("bash", ["-c", command], { env })).stdout);
  }
  expect(await run("submitQuizScore")).toMatchObject({ status: "confirmed", rank: 1 });
  expect(await run("importScores")).toMatchObject({ imported: 1 });
  expect(await run("configureGame")).toMatchObject({ game_name: "Spring quiz" });
  expect(await run("getQuizStanding")).toMatchObject({ name: "Ann", rank: 1, total: 2 });
});
