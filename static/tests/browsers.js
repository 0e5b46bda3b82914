// How the tests start the machine's own browsers. They never download one, and let neither of them
// reach any host but this one.

import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import { expect } from "@playwright/test";

/** One folder for each worker. Playwright empties test-results before every run. */
const FIREFOX_DOWNLOADS = path.join(
  import.meta.dirname,
  `../test-results/downloads-${process.pid}`,
);

/**
 * @param {string} variable  the environment variable that overrides the search
 * @param {string[]} commands  names on the PATH, or whole paths
 */
function findBrowser(variable, commands) {
  if (process.env[variable]) return process.env[variable];
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const files = commands.flatMap((name) => folders.map((folder) => path.resolve(folder, name)));
  const found = files.find(existsSync);
  if (!found) {
    const name = variable.toLowerCase();
    throw new Error(`No ${name} found. Run .ci/install ${name}, or set ${variable} to its path.`);
  }
  return found;
}

export function chromium() {
  const executablePath = findBrowser("CHROMIUM", [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ]);
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return { launchOptions: { executablePath, args } };
}

/** Playwright itself turns off updates, telemetry, safe browsing and the connectivity check. */
const FIREFOX_PREFERENCES = {
  "browser.region.network.url": "",
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "network.captive-portal-service.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",

  // Whatever a later version adds can find no host.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,

  // Playwright cannot ask for this over BiDi, and animation without a GPU is slow.
  "ui.prefersReducedMotion": 1,
  // Spare processes, started ahead of need, only take the processor from the tests.
  "dom.ipc.processPrelaunch.enabled": false,

  // Playwright relaxes this. A user's Firefox gives each file on disk an origin of its own.
  "security.fileuri.strict_origin_policy": true,
};

/**
 * The channel drives an ordinary Firefox by WebDriver BiDi, not Playwright's patched build. From 1.65,
 * Playwright sends emulation.setMediaFeaturesOverride, which Firefox ESR 153 refuses, so package.json
 * stays at 1.64 until the ESR has that command.
 */
export function firefox() {
  const executablePath = findBrowser("FIREFOX", [
    "firefox-esr",
    // Ubuntu's. Started as a snap, it could not read the profile that Playwright writes in /tmp.
    "/snap/firefox/current/usr/lib/firefox/firefox",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
  ]);
  // Firefox then stops rather than connect to another host, and accepts the settings server above.
  const env = { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" };
  return {
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: {
      executablePath,
      env,
      downloadsPath: FIREFOX_DOWNLOADS,
      firefoxUserPrefs: FIREFOX_PREFERENCES,
    },
  };
}

/** The name and bytes of the file that a click on `button` downloads. */
export async function downloadBy(button) {
  const page = button.page();
  if (page.context().browser().browserType().name() === "firefox") {
    await button.click();
    return takeFirefoxDownload();
  }
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** Firefox reports a blob's download without the id that Playwright needs, so watch its folder. */
async function takeFirefoxDownload() {
  let name, bytes;
  await expect(async () => {
    // Until it has finished, the file is empty and has a ".part" beside it.
    const names = await readdir(FIREFOX_DOWNLOADS);
    expect(names).toEqual([expect.not.stringMatching(/\.part$/)]);
    name = names[0];
    bytes = await readFile(path.join(FIREFOX_DOWNLOADS, name));
    expect(bytes.length).toBeGreaterThan(0);
  }).toPass({ intervals: [50] });
  await rm(path.join(FIREFOX_DOWNLOADS, name));
  return { name, bytes };
}
