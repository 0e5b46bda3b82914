import tests from "./playwright.config.js";

export default { ...tests, testMatch: "*.bench.js", workers: 1, timeout: 900_000 };
