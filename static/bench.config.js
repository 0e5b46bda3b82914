import tests from "./playwright.config.js";

export default {
  ...tests,
  projects: tests.projects.filter(({ name }) => name === "chromium"),
  testMatch: "*.bench.js",
  workers: 1,
  timeout: 900_000,
};
