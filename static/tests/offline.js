// Fixtures for stage v1. `desk` is the page, opened from the server or from a file on disk.

import { writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { downloadBy } from "./browsers.js";
import { test as base, expect } from "./harness.js";

export { expect };

/** Stored attempts, a second apart, from `[name, score, seconds]` rows. */
export function attempts(...rows) {
  return rows.map(([name, score, time_spent = 30], index) => {
    const submitted_at = new Date(Date.UTC(2025, 4, 6, 1, 0, index)).toISOString();
    return { name, score, time_spent, submitted_at };
  });
}

/** P1 with 100, P2 with 99, and so on. */
export function field(size) {
  return attempts(...Array.from({ length: size }, (_, index) => [`P${index + 1}`, 100 - index]));
}

export class Desk {
  constructor(page) {
    this.page = page;
    this.rows = page.locator(".board tbody tr:visible");
    this.names = this.rows.locator(".name");
    this.scores = this.rows.locator(".score");
    this.figures = page.locator(".figures dd:visible");
    this.outcome = page.locator("#entry-outcome");
    this.minutes = page.getByLabel("Time (minutes)");
    this.inputs = ["#name", "#score", "#time_spent"].map((id) => page.locator(id));
  }

  async fill(...values) {
    for (const [index, value] of values.entries()) await this.inputs[index].fill(String(value));
  }

  async submit(name, score, seconds = 30) {
    await this.fill(name, score, seconds);
    await this.page.keyboard.press("Enter");
  }

  typed() {
    return Promise.all(this.inputs.map((input) => input.inputValue()));
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  follow(name) {
    return this.page.getByRole("link", { name, exact: true }).click();
  }

  /** Puts attempts, or any text, into storage and reloads. */
  async seed(value) {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    await this.drawn();
    await this.page.evaluate(([key, text]) => localStorage.setItem(key, text), [this.#key(), text]);
    await this.page.reload();
    await this.drawn();
  }

  /** From disk, the page starts a moment after it has loaded. */
  drawn() {
    return expect(this.page.locator('[data-text="submit"]')).not.toBeEmpty();
  }

  stored() {
    return this.page.evaluate((key) => localStorage.getItem(key), this.#key());
  }

  #key() {
    const { protocol, pathname } = new URL(this.page.url());
    return protocol === "file:" ? `leaderboard@${pathname}` : "leaderboard";
  }

  /** The bytes of the file that a button downloads. */
  async download(name) {
    const { bytes } = await downloadBy(this.page.getByRole("button", { name, exact: true }));
    return bytes;
  }

  anotherTab(hash = "") {
    return this.#open(this.page.url() + hash);
  }

  /** Opens a file in another tab of the same browser. */
  openFile(file) {
    return this.#open(pathToFileURL(file).href);
  }

  /** Saves the page as `file`, and opens that. */
  async saveAs(file) {
    await writeFile(file, await this.download("Save this page"));
    return this.openFile(file);
  }

  async #open(url) {
    const desk = new Desk(await this.page.context().newPage());
    await desk.page.goto(url);
    await desk.drawn();
    return desk;
  }
}

export const test = base.extend({
  stage: "v1",
  opened: ["served", { option: true }],

  desk: async ({ page, ladder, opened }, use, testInfo) => {
    if (opened === "served") {
      await page.goto("/");
    } else {
      const file = testInfo.outputPath("leaderboard.html");
      await writeFile(file, await (await ladder.request("GET", "/")).text());
      await ladder.stop();
      await page.goto(pathToFileURL(file).href);
    }
    const desk = new Desk(page);
    await desk.drawn();
    await use(desk);
  },
});

/** Declares the same tests for both ways of opening the page. */
export function servedAndFromDisk(declareTests) {
  for (const opened of ["served", "from disk"]) {
    test.describe(opened, () => {
      test.use({ opened });
      declareTests();
    });
  }
}
