// The client at /client.js, used as a game would use it: from a page of another site, and from Node.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { expect, test as base } from "./harness.js";

const run = promisify(execFile);

/** Serves on loopback, on an origin of its own. */
async function serve(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** A proxy before Ladder. It lists each score that is sent, and gives the first ones the `mishaps`. */
async function startGateway(target) {
  const gateway = { scores: [], mishaps: [], streams: [] };
  const server = await serve(async (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const body = Buffer.concat(await incoming.toArray());
    const isScore = method === "POST" && url.includes("/scores");
    if (isScore) gateway.scores.push(JSON.parse(body));
    const mishap = isScore && gateway.mishaps.shift();
    const forwarded = request(target + url, { method, headers, agent: false }, (reply) => {
      if (mishap) return mishap(reply, outgoing);
      if (url.includes("/live")) gateway.streams.push({ url, drop: () => outgoing.destroy() });
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    outgoing.on("close", () => forwarded.destroy());
    forwarded.on("error", () => outgoing.destroy()).end(body);
  });
  return Object.assign(gateway, server);
}

/** The reply breaks off after its header. With none of it, a browser would send the request again itself. */
function loseReply(reply, outgoing) {
  outgoing.writeHead(reply.statusCode, reply.headers).write("{", () => outgoing.destroy());
}

/** The proxy's own page, which asks for a wait. */
const askToWait = (seconds) => (reply, outgoing) => {
  const headers = { ...reply.headers, "retry-after": seconds, "content-length": 4 };
  outgoing.writeHead(503, headers).end("Busy");
};

const test = base.extend({
  stage: "v5",
  site: async ({}, use) => {
    const site = await serve((_, response) => response.end("A game"));
    await use(site.url);
    site.close();
  },
  serverEnv: ({ site }, use) => use({ LADDER_CORS__ORIGINS: site }),

  gateway: async ({ ladder }, use) => {
    const game = { game_id: "arcade", game_name: "Arcade", score_type: "cumulative" };
    await ladder.admin("POST", "/api/admin/leaderboards", { ...game, submit: "player" });
    const gateway = await startGateway(ladder.url);
    await use(gateway);
    gateway.close();
  },

  player: async ({ ladder }, use) => {
    const reply = await ladder.request("POST", "/api/users", { body: { name: "安" } });
    await use(await reply.json());
  },

  /** The client as a developer saves it, alone in a folder. */
  savedClient: async ({ ladder }, use, testInfo) => {
    const file = testInfo.outputPath("ladder.mjs");
    await writeFile(file, await (await ladder.request("GET", "/client.js")).text());
    await use(file);
  },
});

/** A game, which runs in a page or in Node. It logs what it sees, and ends when its board is deleted. */
async function playGame({ module, url, token, user_id }) {
  const { Ladder } = await import(module);
  const ladder = new Ladder(url, { token });
  const rows = ({ entries }) => entries.map((e) => `${e.rank}. ${e.name} ${e.score}`).join(", ");

  const receipt = await ladder.submit("arcade", { score: 10 });
  console.log(`${receipt.status} at ${receipt.rank}`);
  await ladder.submit("arcade", { score: "ten" }).catch((error) => console.log(error.field));

  const past = await ladder.board("arcade", { dimension: "weekly", date: "2025-03-01" });
  const { dimensions } = await ladder.me("arcade");
  const around = await ladder.around("arcade", { size: 3 });
  console.log(`${past.period}; ${dimensions.alltime.score}; ${rows(around)}`);

  ladder.watch("arcade", { user_id }, ({ isCurrent, table, standing, error }) => {
    console.log(`${isCurrent ? `No. ${standing?.rank}` : error.code}: ${rows(table)}`);
  });
}

async function expectGame(log, { ladder, gateway }) {
  const shows = (line) => expect.poll(() => log.at(-1), { intervals: [20] }).toBe(line);
  const add = (user_id, score) =>
    ladder.admin("POST", "/api/games/arcade/scores?wait=true", { user_id, name: user_id, score });

  // The game adds scores up, so one that counted twice would show as 20.
  await shows("No. 1: 1. 安 10");
  expect(log.slice(0, 3)).toEqual(["confirmed at 1", "score", "2025-W09; 10; 1. 安 10"]);
  const [lost, repeated, ...refused] = gateway.scores;
  expect(repeated).toEqual(lost);
  expect(refused).toMatchObject([{ score: "ten" }]);

  await add("Bo", 20);
  await shows("No. 2: 1. Bo 20, 2. 安 10");
  gateway.streams[0].drop();
  await add("Cy", 30);
  await shows("No. 3: 1. Cy 30, 2. Bo 20, 3. 安 10");
  expect(log).toContain("network: 1. Bo 20, 2. 安 10");
  expect(gateway.streams[1].url).toContain("last_event_id=");

  await ladder.admin("DELETE", "/api/admin/leaderboards/arcade");
  await expect.poll(() => gateway.streams.length).toBe(3);
  await shows("unknown_game: 1. Cy 30, 2. Bo 20, 3. 安 10");
}

test("a page of another site outlasts a lost reply and a dropped stream @firefox", async ({
  page,
  site,
  ladder,
  gateway,
  player,
}) => {
  const log = [];
  page.on("console", (message) => message.type() === "log" && log.push(message.text()));
  gateway.mishaps.push(loseReply);
  await page.goto(site);
  await page.evaluate(playGame, { module: `${ladder.url}/client.js`, url: gateway.url, ...player });
  await expectGame(log, { ladder, gateway });
});

test("so does Node, which exits once the watch has ended", async ({
  ladder,
  gateway,
  player,
  savedClient,
}) => {
  const log = [];
  gateway.mishaps.push(loseReply);
  const settings = JSON.stringify({ module: savedClient, url: gateway.url, ...player });
  const game = run(process.execPath, ["-e", `(${playGame})(${settings})`]);
  createInterface(game.child.stdout).on("line", (line) => log.push(line));
  try {
    await Promise.all([expectGame(log, { ladder, gateway }), game]);
  } finally {
    game.child.kill();
  }
});

test("a score backs off, waits as it is told, and can be sent again later", async ({
  page,
  site,
  ladder,
  gateway,
  player,
}) => {
  gateway.mishaps.push(
    askToWait(30),
    loseReply,
    loseReply,
    askToWait(0),
    loseReply,
    askToWait(3600),
  );
  await page.goto(site);
  const outcome = await page.evaluate(
    async ({ url, token }) => {
      const pauses = [];
      Math.random = () => 0.25;
      window.setTimeout = (resume, pause) => pauses.push(pause) && resume();
      const { Ladder } = await import(`${url}/client.js`);
      const ladder = new Ladder(url, { token, language: "zh" });
      const first = await ladder.submit("arcade", { score: 10 }).catch((error) => error);
      const again = { score: 10, submission_id: first.submissionId };
      const second = await ladder.submit("arcade", again).catch((error) => error);
      const { status } = await ladder.submit("arcade", again);
      return { pauses, message: first.message, retryAfter: second.retryAfter, status };
    },
    { url: gateway.url, ...player },
  );
  expect(outcome).toEqual({
    pauses: [30_250, 2250, 4250, 8250],
    message: "连不上服务器，请检查网络后重试。",
    retryAfter: 3_600_000,
    status: "confirmed",
  });
  expect((await ladder.get("/api/games/arcade/leaderboard")).entries).toMatchObject([
    { score: 10 },
  ]);
});

test.describe("at v2", () => {
  test.use({ stage: "v2" });

  test("the saved file has all its types", async ({ savedClient }, testInfo) => {
    const game = `
      import { Ladder } from "./ladder.mjs";
      const { entries } = await new Ladder("http://localhost").board("arcade");
      // @ts-expect-error: a rank is a number
      entries[0].rank.trim();`;
    await writeFile(testInfo.outputPath("game.mjs"), game);
    const config = {
      extends: `${import.meta.dirname}/../tsconfig.json`,
      include: ["*.mjs"],
      exclude: [],
    };
    await writeFile(testInfo.outputPath("tsconfig.json"), JSON.stringify(config));
    const checked = await run("npx", ["tsc", "-p", `${savedClient}/..`]).catch((error) => error);
    expect(checked).toEqual({ stdout: "", stderr: "" });
  });
});
