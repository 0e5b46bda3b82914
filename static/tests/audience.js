// What the specs of the player's page and the projector have in common.
import { expect } from "./harness.js";

const GAME = "/api/admin/games/quiz";

export const MARKUP = `<img src=x onerror="throw 1">`;

export const names = (page) => page.locator(".board td .name");
export const row = (page, name) => page.locator(".board tbody tr", { hasText: name });
export const myRank = (page) => page.getByRole("region", { name: "My rank" });
export const receipts = (page) => page.locator(".receipt").getByRole("status");
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const field = (page, label) => page.getByLabel(label, { exact: true });
export const submitButton = (page) => page.getByRole("button", { name: "Submit" });

export const configure = (ladder, settings) =>
  ladder.admin("PATCH", "/api/admin/leaderboards/quiz", settings);
export const setState = (ladder, state) => ladder.admin("PUT", `${GAME}/state`, state);
export const newRound = (ladder) => ladder.admin("POST", `${GAME}/reset`);
export const reveal = (ladder, revealed) =>
  ladder.admin("PUT", `${GAME}/podium`, { shown: true, revealed });
export const hide = (ladder, userId) =>
  ladder.admin("PUT", `${GAME}/players/${userId}`, { hidden: true });

/** "P1" to "P<count>", or from "P<first>". */
export function players(last, first = 1) {
  return Array.from({ length: last - first + 1 }, (_, index) => `P${first + index}`);
}

/** Imports `players(count)`, who all score 50 and rank in that order by time. */
export function seed(ladder, count, departmentOf = () => "技术部") {
  const rows = players(count).map((name, index) => [name, departmentOf(index), 50, index + 1]);
  const sheet = ["name,department,score,time_spent", ...rows].join("\n");
  return ladder.admin("POST", `${GAME}/import`, sheet);
}

export async function fillIn(page, { name, department = "技术部", score, time = "30" }) {
  await field(page, "Name").fill(name);
  await field(page, "Department").selectOption(department);
  await field(page, "Score").fill(String(score));
  await field(page, "Time (seconds)").fill(time);
}

export async function play(page, attempt) {
  await fillIn(page, attempt);
  await submitButton(page).click();
}

/** Opens a page whose clock moves only when the test moves it. */
export async function openPaused(page, url, time = Date.now()) {
  await page.clock.install({ time: time - 3_600_000 });
  await page.clock.pauseAt(time);
  await page.goto(url);
  await page.locator("main").first().waitFor();
  await nextFrames(page);
}

/** Effects run after a frame, which a paused clock holds back. */
export function nextFrames(page) {
  return page.clock.runFor(100);
}

/** Moves a paused clock in small steps until the assertion holds, so no answer meets its timeout. */
export function runUntil(page, assertion, step = 500) {
  return expect(async () => {
    await page.clock.runFor(step);
    await assertion({ timeout: 50 });
  }).toPass({ intervals: [0] });
}

/** Headless tabs are always visible, so the page is told otherwise. */
export function setHidden(page, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

/** Notes the page's fetches as it starts them. The result counts those that begin with a path. */
export async function countFetches(page) {
  await page.addInitScript(() => {
    const { fetch } = window;
    window.fetched = [];
    window.fetch = (url, options) => {
      const { pathname, search } = new URL(url, location.href);
      window.fetched.push(pathname + search);
      return fetch(url, options);
    };
  });
  return (path) =>
    page.evaluate((start) => window.fetched.filter((url) => url.startsWith(start)).length, path);
}
