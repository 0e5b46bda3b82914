// The board that other sites frame, and that OBS lays over a picture.

import { once } from "node:events";
import { createServer } from "node:http";
import { contrast } from "../lib/colour.js";
import { card, openConsole } from "./admin-helpers.js";
import { configure, field, MARKUP, names, newRound, players, seed, setState } from "./audience.js";
import { test as base, expect, WALL } from "./harness.js";
import { pictureOf, pixelsAt, textsOn } from "./pixels.js";

const test = base.extend({
  /** Shows some markup on a site of another origin, and returns its frames. */
  host: async ({ page }, use) => {
    let markup;
    const site = createServer((_, reply) => {
      reply.setHeader("Content-Type", "text/html; charset=utf-8").end(`<!doctype html>${markup}`);
    });
    await once(site.listen(0, "127.0.0.1"), "listening");
    await use(async (...parts) => {
      markup = parts.join("");
      await page.goto(`http://127.0.0.1:${site.address().port}`);
      const frames = await page.locator("iframe").all();
      return frames.map((frame) => frame.contentFrame());
    });
    site.close().closeAllConnections();
  },
});

test.use({ reducedMotion: "reduce" });

const frameOf = (ladder, path, attributes = "") =>
  `<iframe src="${ladder.url}${path}" width="280" height="600" ${attributes}></iframe>`;
const remark = (scope) => scope.locator(".empty");
const light = (scope) => scope.locator(".freshness");
const refresh = (scope) => scope.locator("body").evaluate(() => dispatchEvent(new Event("online")));
const newKey = (ladder, role, games) =>
  ladder.admin("POST", "/api/admin/api-keys", { name: role, role, games });

test("another site may frame the board, and no other page", async ({ host, ladder, faults }) => {
  await ladder.submit({ name: MARKUP, score: 90 });
  const others = ["/", "/projector", "/admin", "/internals", "/reference"];
  const [board, sandboxed, ...refused] = await host(
    frameOf(ladder, "/embed?game=quiz", `sandbox="allow-scripts allow-same-origin"`),
    frameOf(ladder, "/embed?game=quiz", `sandbox="allow-scripts"`),
    ...others.map((path) => frameOf(ladder, path)),
  );
  await expect(names(board)).toHaveText([MARKUP]);
  await expect(board.locator("a, button, input, select, form")).toHaveCount(0);
  expect(await board.locator("html").evaluate((root) => root.scrollWidth)).toBe(280);
  await expect(remark(sandboxed)).toContainText("allow-same-origin");

  await expect.poll(() => faults).toHaveLength(others.length);
  for (const fault of faults.splice(0)) expect(fault).toContain("frame-ancestors 'self'");
  for (const frame of refused) await expect(frame.locator("main, ladder-splash")).toHaveCount(0);
});

test("it polls, obeys a freeze, and says when it is stale", async ({ page, ladder }) => {
  await page.goto("/embed?transparent");
  await expect(remark(page)).toHaveText("No scores yet.");
  await ladder.submit({ name: "Ann", score: 50 });
  await expect(names(page)).toHaveText(["Ann"]);

  await setState(ladder, { frozen: true });
  await ladder.submit({ name: "Bob", score: 90 });
  await page.reload();
  await expect(page.getByText("Frozen")).toBeVisible();
  await expect(names(page)).toHaveText(["Ann"]);

  await ladder.kill();
  await refresh(page);
  await expect(page.getByRole("alert")).toContainText("Out of date since");
  await expect(names(page)).toHaveText(["Ann"]);
  await ladder.start();
  await setState(ladder, { frozen: false });
  await expect(names(page)).toHaveText(["Bob", "Ann"]);
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.route("/api/**", (route) => route.abort());
  await page.reload();
  await expect(remark(page)).toContainText("Waiting for the server");
  await page.unroute("/api/**");
  await expect(names(page)).toHaveText(["Bob", "Ann"]);
});

test("its address says what it shows, and a mistake there is named", async ({ page, ladder }) => {
  await seed(ladder, 12, (index) => (index % 2 ? "产品部" : "技术部"));
  await newRound(ladder);
  await ladder.submit({ name: "Ann", score: 50, team: "Owls" });
  await ladder.submit({ name: "Bob", score: 40 });
  for (const [query, rows] of Object.entries({
    "utm_source=intranet": ["Ann", "Bob"],
    "team=Owls&round=2": ["Ann"],
    "round=1": players(10),
    "round=1&department=产品部&top=2": ["P2", "P4"],
    "groups=team": ["Owls"],
  })) {
    await page.goto(`/embed?${query}`);
    await expect(page.locator("td .name, td.name"), query).toHaveText(rows);
  }
  for (const [query, mistake] of Object.entries({
    "game=missing": "no game called “missing”",
    "top=many": "“top” must be a whole number from 1 to 100",
    "round=3": "“round” must be a whole number from 1 to 2",
    "dimension=weekly": "“dimension” must be one of: alltime",
    "groups=team&team=Owls": "“groups” cannot be used with “team”",
  })) {
    await page.goto(`/embed?${query}`);
    await expect(remark(page), query).toContainText(mistake);
  }

  await page.goto("/embed?lang=zh&theme=light");
  await expect(page.getByText("共 2 人参赛")).toBeVisible();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  await page.emulateMedia({ colorScheme: "light" });
  await page.goto("/embed?theme=auto");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("an overlay is clear between panels that hold all its text", async ({
  page,
  host,
  ladder,
}) => {
  await seed(ladder, 10);
  await configure(ladder, { accent: "#000000", game_name: "The long-awaited spring quiz night" });
  await setState(ladder, { frozen: true, closed: true });
  await page.emulateMedia({ colorScheme: "dark" });
  for (const [query, viewport, lastRow] of [
    ["theme=dark", WALL.viewport, "P10"],
    ["theme=light&top=5", { width: 500, height: 500 }, "P5"],
    ["groups=department", { width: 280, height: 400 }, "技术部"],
  ]) {
    await page.setViewportSize(viewport);
    await page.goto(`/embed?transparent&${query}`);
    await expect(page.getByText(lastRow, { exact: true })).toBeInViewport({ ratio: 1 });
    const head = await page.locator("header").boundingBox();
    const gaps = [
      { x: 1, y: 1 },
      { x: viewport.width / 2, y: head.y + head.height + 3 },
      { x: viewport.width / 2, y: viewport.height - 2 },
    ];
    const clear = await pixelsAt(page, gaps, { omitBackground: true });
    expect(clear.map(([, , , alpha]) => alpha)).toEqual([0, 0, 0]);
    const texts = await textsOn(page, { omitBackground: true });
    expect(texts.map(({ text }) => text.trim())).toContain(lastRow);
    const isReadable = ({ colour, behind }) => behind[3] === 255 && contrast(colour, behind) >= 4.5;
    expect(texts.filter((text) => !isReadable(text))).toEqual([]);
  }

  for (const [scheme, attributes] of [["normal"], ["dark", `style="color-scheme: normal"`]]) {
    const [board] = await host(
      `<html style="color-scheme: ${scheme}; background: lime"><body style="margin: 0">`,
      frameOf(ladder, "/embed?transparent", attributes),
    );
    await expect(names(board)).toHaveCount(10);
    expect(await pixelsAt(page, [{ x: 4, y: 4 }]), scheme).toEqual([[0, 255, 0, 255]]);
  }
});

test("a private game takes a reader's link, and nothing that the browser holds", async ({
  page,
  host,
  ladder,
}) => {
  await ladder.submit({ name: "Ann", score: 50 });
  const picture = await pictureOf(page, 90, 30, [["red", 0, 0, 90, 30]]);
  await ladder.admin("PUT", "/api/admin/games/quiz/logo", picture);
  const reader = await newKey(ladder, "reader", ["quiz"]);

  await openConsole(page, ladder, "Set-up");
  await configure(ladder, { visibility: "private", game_name: `A "quiz" <&>` });
  const embedding = card(page, "Show the board elsewhere");
  const snippet = field(embedding, "For a web site or an intranet");
  for (const [{ key }, problem] of [
    [await newKey(ladder, "organiser"), "must not be published"],
    [{ key: "lk_AAAA" }, "not a link that works"],
  ]) {
    await field(embedding, "A reader’s link").fill(`${ladder.url}/admin#token=${key}`);
    await expect(embedding.getByRole("alert")).toContainText(problem);
    await expect(snippet).toHaveCount(0);
  }
  await field(embedding, "A reader’s link").fill(`${ladder.url}/projector#token=${reader.key}`);
  const markup = await snippet.inputValue();
  const overlay = await field(embedding, "For a browser source in OBS").inputValue();

  await page.evaluate((token) => {
    localStorage["ladder.staff"] = localStorage["ladder.account"] = JSON.stringify({ token });
    sessionStorage["ladder.reader-key.link"] = JSON.stringify(token);
  }, reader.key);
  const [linked, bare] = await host(markup, frameOf(ladder, "/embed"));
  await expect(page.locator("iframe").first()).toHaveAttribute("title", `A "quiz" <&>`);
  await expect(names(linked)).toHaveText(["Ann"]);
  await expect(linked.locator("img.logo")).toHaveJSProperty("naturalWidth", 90);
  await expect(remark(bare)).toContainText("This leaderboard is private");
  expect(await bare.locator("body").evaluate(() => localStorage["ladder.staff"])).toBeDefined();

  await page.goto(overlay);
  await expect(names(page)).toHaveText(["Ann"]);
  await page.reload();
  await expect(names(page)).toHaveText(["Ann"]);
  expect(page.url()).toBe(overlay);
  await ladder.admin("DELETE", `/api/admin/api-keys/${reader.id}`);
  await expect(remark(page)).toContainText("This leaderboard is private");
  await expect(page.getByText("Ann")).toHaveCount(0);
});

test.describe("with streams", () => {
  test.use({
    stage: "v4",
    serverEnv: { LADDER_CORS__ORIGINS: "*" },
  });

  test("more frames than a browser has connections are live, with no storage", async ({
    host,
    ladder,
  }) => {
    const send = (game, user_id, score) =>
      ladder.admin("POST", `/api/games/${game}/scores?wait=true`, { user_id, score });
    for (const [game_id, visibility] of Object.entries({ run: "unlisted", inner: "private" })) {
      const game = { game_id, game_name: game_id, visibility };
      await ladder.admin("POST", "/api/admin/leaderboards", game);
    }
    const { key } = await newKey(ladder, "reader", ["inner"]);
    const paths = [
      ...Array(6).fill("/embed?game=run"),
      "/embed?game=run&dimension=weekly&top=100",
      `/embed?game=inner#token=${key}`,
    ];
    const frames = await host(
      ...paths.map((path) => frameOf(ladder, path, `sandbox="allow-scripts"`)),
    );
    for (const frame of frames) await expect(light(frame)).toContainText("Live");
    const readStorage = frames[0].locator("body").evaluate(() => localStorage.length);
    await expect(readStorage).rejects.toThrow("sandboxed");

    await send("run", "ada", 7);
    await send("inner", "ada", 7);
    for (const frame of frames) await expect(names(frame)).toHaveText(["ada"]);
    await expect(frames[6].getByText("Weekly")).toBeVisible();
  });
});
