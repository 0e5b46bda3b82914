import { names } from "./audience.js";
import { expect, test } from "./harness.js";

const PAGES = ["/", "/projector", "/admin", "/internals", "/reference"];
const MODULES = "**/*.js";

const splash = (page) => page.locator("ladder-splash");

for (const stage of ["v2", "v4", "v6"]) {
  test.describe(stage, () => {
    test.use({ stage });

    test("each page preloads exactly the modules that it starts with", async ({ openPage }) => {
      for (const url of [...PAGES, "/embed"]) {
        const page = await openPage();
        const imported = new Set();
        let preloaded;
        // Without its links, the page shows what the browser finds by following the imports.
        await page.route(url, async (route) => {
          const response = await route.fetch();
          const html = await response.text();
          const link = /<link rel="modulepreload" href="(.+?)" \/>/g;
          preloaded = Array.from(html.matchAll(link), ([, href]) => href);
          await route.fulfill({ response, body: html.replaceAll(link, "") });
        });
        // With no answers, nothing is drawn that would load more.
        await page.route("/api/**", () => {});
        page.on("request", (request) => {
          if (request.resourceType() === "script") imported.add(new URL(request.url()).pathname);
        });
        await page.goto(url);
        await expect(splash(page)).toHaveCount(0);
        expect([...imported].sort(), url).toEqual(preloaded.sort());
        await page.close();
      }
    });
  });
}

test("a repeat visit asks the server for no file", async ({ page, ladder }) => {
  await ladder.submit({ name: "Ann", score: 80 });
  const transferred = async () => {
    await page.goto("/");
    await expect(names(page)).toHaveText(["Ann"]);
    const entries = await page.evaluate(() =>
      performance.getEntriesByType("resource").map((entry) => entry.toJSON()),
    );
    await page.goto("about:blank");
    return entries.filter(({ name, transferSize }) => name.includes("/static/") && transferSize);
  };
  expect(await transferred()).not.toEqual([]);
  expect(await transferred()).toEqual([]);
});

test("a page shows that it is loading, in the chosen theme, until its modules come", async ({
  page,
}) => {
  await page.addInitScript(() => localStorage.setItem("ladder.theme", '"light"'));
  for (const url of PAGES) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.route(MODULES, (route) => released.then(() => route.continue()));
    await page.goto(url, { waitUntil: "commit" });
    await expect(page.getByRole("status")).toHaveText("Loading… 加载中…");
    await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
    release();
    await expect(splash(page)).toHaveCount(0);
    await page.unroute(MODULES);
  }
});

test("a page whose module is lost says so, and can try again", async ({ page, ladder, faults }) => {
  await ladder.submit({ name: "Ann", score: 80 });
  await page.route("**/lib/board.js", (route) => route.abort());
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await expect(page.getByRole("status")).toBeHidden();
  await expect.poll(() => faults.splice(0)).toEqual([expect.stringContaining("page error")]);

  await page.unroute("**/lib/board.js");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(names(page)).toHaveText(["Ann"]);
});
