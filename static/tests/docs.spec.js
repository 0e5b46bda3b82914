// Runs the examples in docs/ against the real program. docs-examples.js says how one opts in.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { chmod, mkdtemp, readFile, rm, symlink } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { asShown, examplesIn, expected, runs } from "./docs-examples.js";
import { expect, test as base } from "./harness.js";

const DOCS = path.join(import.meta.dirname, "../../docs");
const SERVER = /(localhost|127\.0\.0\.1):8080/g;
const SITE = "localhost:3000";
const QUICKLY = { intervals: [20], timeout: 60_000 };

/** Someone who follows one page, with a terminal for the server, one for commands, and a browser. */
class Reader {
  #address = "127.0.0.1:0";
  #variables = {};
  #server;
  #stage;
  #console;
  #logged = [];
  #started = [];

  constructor(fixtures) {
    Object.assign(this, fixtures);
  }

  async follow(example) {
    const { marks, language, result } = example;
    if (marks.run && marks.run !== this.#stage) await this.#begin(marks.run);
    const code = example.code.replaceAll(SERVER, this.#address).replaceAll(SITE, this.site);
    if ("serve" in marks) return this.#serve(code);
    const printed = await (language === "js" ? this.#paste(code) : this.#type(code, marks));
    if (!result) return expect(printed()).not.toMatch(/^\{"error":/m);
    if (language === "js" || "watch" in marks) {
      await expect
        .poll(() => asShown(printed(), result), { intervals: [20] })
        .toEqual(expected(result));
    } else {
      expect(asShown(printed(), result)).toEqual(expected(result));
    }
  }

  async #begin(stage) {
    const ladder = await this.startLadder(stage);
    this.#stage = stage;
    this.#address = new URL(ladder.url).host;
    this.#variables.ADMIN_TOKEN = ladder.token;
  }

  #bash(script, variables) {
    const env = {
      ...variables,
      PATH: this.folder + path.delimiter + process.env.PATH,
      HOME: this.folder,
    };
    const child = spawn("bash", ["-aeo", "pipefail", "-c", script], {
      cwd: this.folder,
      env,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const run = { stdout: "", stderr: "", closed: once(child, "close") };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => (run[name] += text));
    }
    run.running = () => child.exitCode === null && child.signalCode === null;
    run.interrupt = () => {
      if (run.running()) process.kill(-child.pid, "SIGINT"); // Its whole group, as Ctrl-C does.
      return run.closed;
    };
    this.#started.push(run);
    return run;
  }

  async #serve(code) {
    await this.#server?.interrupt();
    const server = (this.#server = this.#bash(code));
    const listening = () => /msg=listening addr=(\S+)\s/.exec(server.stderr)?.[1];
    await expect.poll(() => listening() || !server.running(), QUICKLY).toBeTruthy();
    expect(listening(), server.stderr).toBeTruthy();
    this.#address = listening();
    const status = async () =>
      (await fetch(`http://${this.#address}/readyz`, { headers: { Connection: "close" } })).status;
    await expect.poll(status, QUICKLY).toBe(200);
  }

  async #type(code, marks) {
    const run = this.#bash(`${code}\njq -n env > .variables`, this.#variables);
    if (!("watch" in marks)) {
      expect((await run.closed)[0], run.stderr).toBe(0);
      this.#variables = JSON.parse(await readFile(path.join(this.folder, ".variables"), "utf8"));
    }
    return () => run.stdout;
  }

  async #paste(expression) {
    if (!this.#console) {
      const page = await this.newPage();
      await page.goto(`http://${this.site}`);
      page.on(
        "console",
        (message) => message.type() === "log" && this.#logged.push(message.text()),
      );
      this.#console = await page.context().newCDPSession(page);
    }
    this.#logged = [];
    const { exceptionDetails } = await this.#console.send("Runtime.evaluate", {
      expression,
      replMode: true,
    });
    expect(exceptionDetails?.exception.description).toBeUndefined();
    return () => this.#logged.join("\n");
  }

  async leave() {
    for (const run of this.#started.toReversed()) await run.interrupt();
  }
}

const test = base.extend({
  baseURL: ({}, use) => use(undefined), // The harness's would start a server that no page asked for.

  reader: async ({ startLadder, openPage }, use) => {
    const folder = await mkdtemp(path.join(tmpdir(), "ladder-docs-"));
    await chmod(folder, 0o755); // Under root, the private PostgreSQL runs as another user.
    await symlink(path.resolve(process.env.LADDER_BINARY), path.join(folder, "ladder"));
    const game = createServer((_, response) => response.end("A game")).listen(0, "127.0.0.1");
    await once(game, "listening");
    const site = `127.0.0.1:${game.address().port}`;
    const reader = new Reader({ folder, site, startLadder, newPage: openPage });
    await use(reader);
    await reader.leave();
    game.close().closeAllConnections();
    await rm(folder, { recursive: true, maxRetries: 5 });
  },
});

const examplesOf = (page) => examplesIn(readFileSync(path.join(DOCS, page), "utf8"));

for (const page of readdirSync(DOCS, { recursive: true }).filter((name) => name.endsWith(".md"))) {
  const examples = examplesOf(page).filter(runs);
  if (examples.length === 0) continue;
  test(`the examples in ${page} do what it shows`, async ({ reader }) => {
    for (const example of examples) {
      await test.step(`${page}:${example.line}`, () => reader.follow(example));
    }
  });
}

test("every example in the developers' guide runs, and shows a result", () => {
  const unchecked = examplesOf("developers.md").filter(
    ({ marks, result }) =>
      !(
        "serve" in marks ||
        "generated" in marks ||
        "rewards" in marks ||
        ("run" in marks && result)
      ),
  );
  expect(unchecked).toEqual([]);
});
