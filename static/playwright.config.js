import { defineConfig } from "@playwright/test";
import { chromium, firefox } from "./tests/browsers.js";

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/build.js",
  fullyParallel: true,
  workers: 2,
  retries: 0,
  forbidOnly: true,
  reporter: "list",
  // Generous, so that a busy machine is slow and not red. No passing test waits this long.
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: { locale: "en-GB", timezoneId: "Asia/Shanghai" },
  projects: [
    { name: "chromium", use: chromium() },
    { name: "firefox", use: firefox(), grep: /@firefox/ },
  ],
});
