// How long the pages take to show a board, in Chromium against a real server: `npm run bench`.
// Each figure is a median. Requests and bytes are those that crossed the network until then.

import { seed } from "./audience.js";
import { expect, PHONE, test, WALL } from "./harness.js";
import { attempts, test as offlineTest } from "./offline.js";

const RUNS = 5;
const PLAYERS = 100_000;
const STORED_ATTEMPTS = 10_000;
const ROW = ".board tbody .score";

/** Latency is in milliseconds, and throughput in bytes a second. */
const LINKS = {
  unthrottled: { latency: 0, downloadThroughput: -1, uploadThroughput: -1 },
  "10 Mbit/s, 50 ms": { latency: 50, downloadThroughput: 1_250_000, uploadThroughput: 1_250_000 },
};

/** @typedef {Record<string, number>} Figures */

/**
 * Runs in the page before its own scripts, and notes the figures in the frame that first has a row.
 * @param {string} row a selector
 */
function watchForBoard(row) {
  window.boardShown = new Promise((resolve) => {
    const look = () => {
      if (!document.querySelector(row)) return requestAnimationFrame(look);
      const sizes = performance.getEntries().flatMap(({ transferSize }) => transferSize || []);
      const kB = sizes.reduce((sum, size) => sum + size, 0) / 1000;
      resolve({ "board ms": performance.now(), requests: sizes.length, kB });
    };
    look();
  });
}

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} url
 * @returns {Promise<Figures>}
 */
async function visit(page, url) {
  await page.goto("about:blank");
  await page.goto(url, { waitUntil: "commit" });
  const figures = await page.evaluate(() => window.boardShown);
  const painted = await page.waitForFunction(
    () => performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
  );
  return { "first paint ms": await painted.jsonValue(), ...figures };
}

/**
 * @param {import("@playwright/test").Page} page one that has never been used
 * @param {string} url
 * @param {(typeof LINKS)["unthrottled"]} link
 */
async function visitTwice(page, url, link) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", { offline: false, ...link });
  await page.addInitScript(watchForBoard, ROW);
  const visits = { first: await visit(page, url), repeat: await visit(page, url) };
  await page.context().close();
  return visits;
}

/**
 * @template T
 * @param {(run: number) => Promise<T>} measure
 */
async function repeatedly(measure) {
  const samples = [];
  for (let run = 0; run < RUNS; run++) samples.push(await measure(run));
  return samples;
}

/** @param {Figures[]} samples */
function medians(samples) {
  /** @param {string} name */
  const median = (name) => samples.map((sample) => sample[name]).sort((a, b) => a - b)[RUNS >> 1];
  return Object.fromEntries(
    Object.keys(samples[0]).map((name) => [name, Math.round(median(name))]),
  );
}

for (const stage of ["v2", "v6"]) {
  test(`${stage} with ${PLAYERS} players`, async ({ startLadder, browser }) => {
    const ladder = await startLadder(stage);
    await seed(ladder, PLAYERS, (index) => `Department ${index % 20}`);
    const pages = [
      ["player", ladder.url, PHONE],
      ["projector", `${ladder.url}/projector`, WALL],
      ["console", ladder.adminUrl, WALL],
    ];
    const table = {};
    for (const [name, url, device] of pages) {
      for (const [linkName, link] of Object.entries(LINKS)) {
        const runs = await repeatedly(async () =>
          visitTwice(await browser.newPage(device), url, link),
        );
        for (const which of ["first", "repeat"]) {
          table[`${stage} ${name}, ${linkName}, ${which}`] = medians(runs.map((run) => run[which]));
        }
      }
    }
    console.table(table);
  });
}

/** Runs in the page: milliseconds from submitting the form to the end of the next frame. */
async function timeSubmission() {
  const start = performance.now();
  document.querySelector("form#entry").requestSubmit();
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return performance.now() - start;
}

offlineTest(`v1 with ${STORED_ATTEMPTS} attempts`, async ({ desk, page, ladder }) => {
  const rows = Array.from({ length: STORED_ATTEMPTS }, (_, index) => [`选手${index}`, index % 100]);
  await desk.seed(attempts(...rows));
  await page.addInitScript(watchForBoard, ROW);
  const runs = await repeatedly(async (run) => {
    const { "board ms": load } = await visit(page, ladder.url);
    await desk.fill(`Winner ${run}`, 100, 30);
    const submit = await page.evaluate(timeSubmission);
    await expect(desk.names.nth(run)).toHaveText(`Winner ${run}`);
    return { "board ms": load, "submit ms": submit };
  });
  console.table({ v1: medians(runs) });
});
