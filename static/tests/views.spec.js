// No view says that it is current when it is not. The views are listed in views.js.

import { execFileSync } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { expect, test } from "./harness.js";
import { startNetwork } from "./network.js";
import { BLANK_TOOLS, ELSEWHERE, prepare, VIEWS } from "./views.js";

const STATIC = path.join(import.meta.dirname, "..");
const FOLDERS = ["admin", "embed", "internals", "lib", "player", "projector", "reference"];
const READS = /\buse(Data|Load|Game|Stats|Table|PeriodInfo|Profile|Standing)\(/;

const light = (page) => page.locator(".freshness");
const currentLight = ({ isPast }) => (isPast ? "Up to date" : "Live");
const notice = (page) => page.locator(".stale");

/** "a/{b,c}.js" stands for "a/b.js" and "a/c.js". */
function expand(pattern) {
  const [braces, names] = /\{(.+)\}/.exec(pattern) ?? [];
  return braces ? names.split(",").map((name) => pattern.replace(braces, name)) : [pattern];
}

test("every module that shows the server's data has an entry", async () => {
  const reading = [];
  for (const folder of FOLDERS) {
    for (const name of await readdir(path.join(STATIC, folder), { recursive: true })) {
      const module = `${folder}/${name}`;
      const source = name.endsWith(".js") ? await readFile(path.join(STATIC, module), "utf8") : "";
      if (READS.test(source)) reading.push(module);
    }
  }
  const patterns = [
    ...Object.values(VIEWS).flatMap((view) => view.modules),
    ...Object.keys(ELSEWHERE),
  ];
  expect(reading.sort()).toEqual(patterns.flatMap(expand).sort());
});

test.use({
  stage: "v6",
  serverEnv: { LADDER_REGIONS__COLD: "tibet" },
  contextOptions: { reducedMotion: "reduce" },
});

/** The process ids of the Redis servers that Ladder has started. */
function redisProcesses(ladder) {
  const sockets = new Set(ladder.output.match(/(?<=unix:\/\/)[^\s,"]+/g));
  const info = (socket) => execFileSync("redis-cli", ["-s", socket, "INFO", "server"]).toString();
  return [...sockets].map((socket) => Number(/process_id:(\d+)/.exec(info(socket))[1]));
}

test("every view follows a change, and says when it cannot", async ({ ladder, context }) => {
  test.setTimeout(480_000); // It drives dozens of windows. Each expectation keeps its own limit.
  const stored = await prepare(ladder);
  const network = await startNetwork(ladder.url);
  await context.clock.install();
  await context.addInitScript(
    ({ token, ...stored }) => {
      if (location.protocol === "about:") return;
      sessionStorage["ladder.admin-token"] = JSON.stringify(token);
      for (const [key, value] of Object.entries(stored)) {
        localStorage[`ladder.${key}`] ??= JSON.stringify(value);
      }
    },
    { ...stored, token: ladder.token },
  );

  // They are all windows of one browser, and views at one address share a window.
  const windows = new Map();
  const views = [];
  for (const [name, view] of Object.entries(VIEWS)) {
    const place = `${view.url} ${view.device.viewport.width}`;
    if (!windows.has(place)) {
      const page = await context.newPage();
      await page.setViewportSize(view.device.viewport);
      await page.goto(network.url + view.url);
      await expect(light(page), name).toContainText(currentLight(view));
      windows.set(place, page);
    }
    await view.open?.(windows.get(place));
    views.push({ name, page: windows.get(place), ...view });
  }

  /** Moves the pages' paused clocks on. Each step sets off the timers that the one before has started. */
  async function pass(...steps) {
    for (const seconds of steps) await context.clock.fastForward(seconds * 1000);
  }
  async function expectAllLive() {
    for (const view of views) {
      const { name, page } = view;
      await expect(light(page), name).toContainText(currentLight(view), { timeout: 60_000 });
      await expect(notice(page), name).toHaveCount(0);
    }
  }

  await test.step("the console and the player's page offer no view that has no entry", async () => {
    const linksOf = (name, links) =>
      links(views.find((view) => view.name === name).page).evaluateAll((all) =>
        all.map((link) => link.href),
      );
    const addresses = views.map(({ page }) => new URL(page.url()));
    const tools = await linksOf("overview", (page) => page.locator("nav .scope a"));
    const visited = [...addresses.map(({ hash }) => hash.slice(1)), ...BLANK_TOOLS];
    expect(visited).toEqual(
      expect.arrayContaining(tools.map((link) => new URL(link).hash.slice(1))),
    );

    const scopeOf = (address) => new URL(address).searchParams.get("scope");
    const tabs = await linksOf("the top of a board", (page) => page.locator(".tabs a"));
    expect(addresses.map(scopeOf)).toEqual(expect.arrayContaining(tabs.map(scopeOf)));
  });

  await test.step("a change from outside", async () => {
    for (const { name, page, shows } of views) await expect(shows(page), name).toHaveCount(0);
    for (const { change } of views) await change(ladder);
    for (const { name, page, shows } of views)
      await expect(shows(page).first(), name).toBeVisible();
    await expectAllLive();
  });

  await test.step("the network is cut silently", async () => {
    const [{ page: first }] = views;
    await context.clock.pauseAt((await first.evaluate(() => Date.now())) + 5000);
    network.cut();
    await pass(20, 5, 10, 5);
    for (const { name, page } of views) {
      await expect(light(page), name).toHaveText("Out of date");
      await expect(notice(page), name).toContainText(/Out of date since \d\d:\d\d/);
    }

    await ladder.admin("PUT", "/api/users/p1", { name: "Meanwhile" });
    network.mend();
    await pass(10, 10, 10);
    await context.clock.resume();
    await expectAllLive();
    await expect(first.getByText("Meanwhile")).toBeVisible();
  });

  await test.step("Redis stops", async () => {
    const redis = redisProcesses(ladder);
    try {
      for (const id of redis) process.kill(id, "SIGSTOP");
      for (const { name, page, noRanks } of views) {
        const said = noRanks ? /^(Out of date|Reconnecting · as of)/ : /^Out of date/;
        await expect(light(page), name).toHaveText(said, { timeout: 60_000 });
      }
    } finally {
      for (const id of redis) process.kill(id, "SIGCONT");
    }
    await expectAllLive();
  });
  network.close();
});
