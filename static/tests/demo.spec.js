import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test as base, expect } from "./harness.js";
import { Desk } from "./offline.js";

const test = base.extend({
  baseURL: async ({}, use) => {
    const demo = spawn(
      process.env.LADDER_BINARY,
      ["demo", "--stage", "v1", "--listen", "127.0.0.1:0"],
      { env: {}, stdio: ["ignore", "ignore", "pipe"] },
    );
    const [line] = await once(createInterface(demo.stderr), "line");
    await use(`http://${/msg=listening addr=(\S+)/.exec(line)[1]}`);
    demo.kill("SIGINT");
    await once(demo, "exit");
  },
});

test("the demo of v1 plays by itself, and waits while somebody types", async ({ page }) => {
  const desk = new Desk(page);
  const attempts = async () => JSON.parse(await desk.stored()).length;
  await page.clock.install();
  await page.goto("/");
  await expect(desk.names.first()).toContainText("模拟 Sim");

  await desk.fill("Ann");
  const before = await attempts();
  await page.clock.runFor(10_000);
  expect(await attempts()).toBe(before);
  expect((await desk.typed())[0]).toBe("Ann");

  await desk.submit("Ann", 100, 1);
  await page.clock.runFor(10_000);
  expect(await attempts()).toBeGreaterThan(before + 3);
  await expect(desk.names.first()).toHaveText("Ann");
});
