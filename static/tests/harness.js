// Fixtures for every spec: import `test` and `expect` from here.
//
//   test.use({ stage: "v3" });                  the default is v2
//   test("…", async ({ page, ladder, openPage }) => {
//     await ladder.submit({ name: "Ann", score: 90 });
//     await page.goto("/");
//     const phone = await openPage("/", PHONE);  another device, with its own storage
//   });
//
// A test fails if any page throws, breaks its CSP, asks another host for anything, or sends a field or
// parameter that the server does not take.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect } from "@playwright/test";

export { expect };

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
export const WALL = { viewport: { width: 1920, height: 1080 } };

const hoursWest = new Date().getUTCHours() - 12;
/** A zone where it is about noon of the UTC date, so that no day ends during a test. */
export const NOON_ZONE = `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;

/** A zone where the clock now shows this hour, on whichever date. */
export function zoneAt(hour) {
  const west = ((new Date().getUTCHours() - hour + 36) % 24) - 12;
  return `Etc/GMT${west < 0 ? "" : "+"}${west}`;
}

export const topOf = async (locator) => (await locator.boundingBox()).y;

/** One real server process on loopback, and a client for its API. */
class Ladder {
  token = randomUUID();
  /** Everything the process has printed, across restarts. */
  output = "";
  #address = "127.0.0.1:0";
  #process;

  constructor(stage, data, env) {
    this.stage = stage;
    this.data = data;
    this.env = env;
  }

  get url() {
    return `http://${this.#address}`;
  }

  get adminUrl() {
    return `${this.url}/admin#token=${this.token}`;
  }

  /** Resolves once boards can be served. Later starts keep the port and the data. */
  async start() {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("LADDER_"));
    this.#process = spawn(
      process.env.LADDER_BINARY,
      ["--stage", this.stage, "--listen", this.#address, "--data", this.data],
      {
        env: {
          ...Object.fromEntries(inherited),
          LADDER_AUTH__ADMIN_TOKEN: this.token,
          ...this.env,
        },
      },
    );
    this.#address = await this.#listening();
    await expect
      .poll(async () => (await this.request("GET", "/readyz")).status, {
        intervals: [20],
        timeout: 60_000,
      })
      .toBe(200);
  }

  #listening() {
    const start = this.output.length;
    return new Promise((resolve, reject) => {
      for (const stream of [this.#process.stdout, this.#process.stderr]) {
        stream.setEncoding("utf8").on("data", (text) => {
          this.output += text;
          const match = /msg=listening addr=(\S+)\s/.exec(this.output.slice(start));
          if (match) resolve(match[1]);
        });
      }
      this.#process.on("error", reject);
      this.#process.on("close", () => reject(new Error(`ladder exited:\n${this.output}`)));
    });
  }

  async stop(signal = "SIGTERM") {
    if (this.#process?.kill(signal)) await once(this.#process, "exit");
  }

  kill() {
    return this.stop("SIGKILL");
  }

  /** `kill -9`, if it still runs, and a new start. */
  async restart() {
    await this.kill();
    await this.start();
  }

  /** The raw reply. A string or Buffer is sent as it is, any other body as JSON. */
  request(method, route, { body, token } = {}) {
    const json = body !== undefined && typeof body !== "string" && !Buffer.isBuffer(body);
    return fetch(this.url + route, {
      method,
      body: json ? JSON.stringify(body) : body,
      headers: {
        Connection: "close", // A pooled connection would not outlive a restart.
        ...(json && { "Content-Type": "application/json" }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
    });
  }

  async #json(method, route, options) {
    const reply = await this.request(method, route, options);
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${route} answered ${reply.status}: ${text}`);
    return JSON.parse(text);
  }

  /** The JSON of a public read. Like `submit` and `admin`, it throws on a refusal. */
  get(route) {
    return this.#json("GET", route);
  }

  submit(attempt) {
    const body = { department: "技术部", time_spent: 30, ...attempt };
    return this.#json("POST", "/api/scores", { body });
  }

  /** A call with the admin token: `admin("PUT", "/api/admin/games/quiz/state", { frozen: true })`. */
  admin(method, route, body) {
    return this.#json(method, route, { body, token: this.token });
  }
}

/** Adds to `faults` whatever no page of the context may ever do. */
function watch(context, faults) {
  context.on("weberror", (event) => faults.push(`page error: ${event.error().stack}`));
  context.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
  context.on("request", (request) => {
    const { hostname } = new URL(request.url()); // Empty for file:, blob: and data:.
    if (hostname && hostname !== "127.0.0.1") faults.push(`request to ${request.url()}`);
  });
  context.on("response", async (response) => {
    if (response.status() !== 400) return;
    const reply = await response.json().catch(() => null); // The page may have closed.
    if (reply?.error?.code === "unknown_field") faults.push(`refused: ${response.url()}`);
  });
}

export const test = base.extend({
  stage: ["v2", { option: true }],
  /** More environment for the server, such as `{ LADDER_PUBLIC_URL: "…" }`. */
  serverEnv: [{}, { option: true }],

  /** Starts one more server, with data of its own: `await startLadder("v3")`. */
  startLadder: async ({ serverEnv }, use, testInfo) => {
    const scratch = await mkdtemp(path.join(tmpdir(), "ladder-"));
    // Under root, the private PostgreSQL runs as another user, who must reach its folder.
    await chmod(scratch, 0o755);
    const servers = [];
    await use(async (stage) => {
      const server = new Ladder(stage, path.join(scratch, `data${servers.length}`), serverEnv);
      servers.push(server);
      await server.start();
      return server;
    });
    for (const server of servers) {
      await server.stop();
      if (testInfo.status !== testInfo.expectedStatus) {
        await testInfo.attach(`ladder ${server.stage}`, { body: server.output });
      }
    }
    await rm(scratch, { recursive: true, maxRetries: 5 });
  },

  ladder: ({ startLadder, stage }, use) => startLadder(stage).then(use),

  baseURL: ({ ladder }, use) => use(ladder.url),

  faults: async ({}, use) => {
    const faults = [];
    await use(faults);
    expect(faults).toEqual([]);
  },

  context: async ({ context, faults }, use) => {
    watch(context, faults);
    await use(context);
  },

  /** Opens `url` (if given) in a browser of its own. `options` are those of `newContext`. */
  openPage: async ({ browser, baseURL, faults }, use) => {
    const contexts = [];
    await use(async (url, options) => {
      const context = await browser.newContext({ baseURL, ...options });
      contexts.push(context);
      watch(context, faults);
      const page = await context.newPage();
      if (url) await page.goto(url);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});
