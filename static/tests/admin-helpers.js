// What the specs of the organiser's console share.

import { downloadBy } from "./browsers.js";
import { expect, test } from "./harness.js";

export const GAME = "/api/admin/games/quiz";
export const SETTINGS = "/api/admin/leaderboards/quiz";

export function goTo(page, name) {
  return page.getByRole("navigation").getByRole("link", { name }).click();
}

export async function openConsole(page, ladder, name = "Overview") {
  await page.goto(ladder.adminUrl);
  await goTo(page, name);
}

export const card = (page, name) => page.getByRole("region", { name, exact: true });

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export const field = (page, name) => page.getByLabel(name).filter({ visible: true });

export const toast = (page) => page.locator(".toast");

export const attempt = (page, text) =>
  card(page, "Attempts").getByRole("listitem").filter({ hasText: text });

/** Presses a button and waits for the console to say that it worked. */
export async function press(page, target, outcome) {
  await (typeof target === "string" ? button(page, target) : target).click();
  await expect(toast(page)).toContainText(outcome);
}

/** Makes the page poll now, as it does when the network comes back. */
export function refresh(page) {
  return page.evaluate(() => dispatchEvent(new Event("online")));
}

export const OVERTAKEN = "Somebody else got there first, so nothing was done.";

/** Hands the page's next request that changes something to `handle`. */
function onNextAction(page, handle) {
  let isHandled = false;
  return page.route("**/api/admin/**", (route) => {
    if (isHandled || route.request().method() === "GET") return route.fallback();
    isHandled = true;
    return handle(route);
  });
}

/** The server carries out the next action, and the page never hears of it. */
export const loseNextReply = (page) =>
  onNextAction(page, (route) => route.fetch().then(() => route.abort()));

/** Another console does the same as the next action, a moment earlier. */
export const overtakeNextAction = (page) =>
  onNextAction(page, (route) => route.fetch().then(() => route.continue()));

export function chooseSheet(scope, lines, name = "sheet.csv") {
  const file = { name, mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) };
  return scope.locator("input[type=file]").setInputFiles(file);
}

export async function download(page, scope, format) {
  const { name, bytes } = await downloadBy(button(scope, `Download ${format}`));
  return { name, bytes, text: bytes.toString() };
}

/** Chooses to make a new player in the form that enters a score. */
export async function pickNewPlayer(form, text) {
  await form.getByLabel("Player").fill(text);
  await form.getByRole("option", { name: "Add a new player" }).click();
}

export async function correct(page, row, score, outcome) {
  await button(row, "Correct").click();
  await page.getByRole("dialog").getByLabel("Score").fill(score);
  await press(page, "Save the correction", outcome);
}

/** Enters a score for a new player. */
export async function enterScore(page, { name, department = "技术部", score, time }) {
  const form = card(page, "Enter a score for someone");
  await pickNewPlayer(form, name);
  await form.getByLabel("Department").selectOption(department);
  await form.getByLabel("Score").fill(score);
  await form.getByLabel("Time (seconds)").fill(time);
  await button(form, "Add the score").click();
}

/** Submits `[name, score, time_spent?]` rows one after another. */
export async function seed(ladder, ...rows) {
  for (const [name, score, time_spent = 30] of rows) {
    await ladder.submit({ name, score, time_spent });
  }
}

/** The public board, as "name score". */
export async function publicBoard(ladder) {
  const { entries } = await ladder.get("/api/leaderboard");
  return entries.map(({ name, score }) => `${name} ${score}`);
}

export async function gameOf(ladder) {
  return (await ladder.get("/api/games")).games[0];
}

/** Runs each part of a story as a step. */
export async function tell(story, cast) {
  for (const [name, part] of Object.entries(story)) await test.step(name, () => part(cast));
}

/** Sends a score to the game "run", with the seconds that each answer took, and awaits its verdict. */
export async function run(ladder, user_id, score, times) {
  const summary = times && { answers: times.map((seconds) => ({ seconds, correct: true })) };
  const body = { user_id, score, summary };
  const { id } = await ladder.admin("POST", "/api/games/run/scores", body);
  const status = async () => (await ladder.admin("GET", `/api/scores/${id}`)).status;
  await expect.poll(status, { intervals: [20], timeout: 60_000 }).not.toBe("pending");
  return id;
}

/** Gives Ada five ordinary scores in "run", then one that is held. */
export async function tooGood(ladder) {
  for (const score of [50, 54, 48, 52, 46]) await run(ladder, "ada", score);
  return run(ladder, "ada", 95, [4, 7.5, 3, 9, 5]);
}

/** Sends a scripted score to "run", and appeals its rejection. */
export async function appealed(ladder, message) {
  const id = await run(ladder, "bot", 99, Array(10).fill(0.1));
  await ladder.admin("POST", `/api/scores/${id}/appeal`, { message });
}

/** Makes a named key, and returns it with its id. */
export function makeKey(ladder, name, role, games) {
  return ladder.admin("POST", "/api/admin/api-keys", { name, role, games });
}

/** Fails the test if the page is ever refused something that its role may not do. */
export function forbidRefusals(page, faults) {
  page.on("response", (reply) => {
    if (reply.status() === 403) faults.push(`403 ${reply.request().method()} ${reply.url()}`);
  });
}
