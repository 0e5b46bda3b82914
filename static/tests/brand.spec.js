// A game's accent colour and logo.

import { contrast, parseColour, readableOn } from "../lib/colour.js";
import { card, goTo, openConsole, press, toast } from "./admin-helpers.js";
import { button, configure, field, newRound, reveal, seed, setState } from "./audience.js";
import { expect, PHONE, test, WALL } from "./harness.js";
import { pictureOf, pixelsAt, textsOn } from "./pixels.js";

const LOGO = "/api/admin/games/quiz/logo";

const logo = (scope) => scope.locator("img.logo");
const refresh = (page) => page.evaluate(() => dispatchEvent(new Event("online")));
const setTheme = (page, theme) =>
  page.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);

test.use({ reducedMotion: "reduce" });

test("every colour has a readable shade, and one that is readable stays as it is", () => {
  expect(contrast([0, 0, 0], [255, 255, 255])).toBeCloseTo(21);
  expect(contrast(parseColour("#767676"), [255, 255, 255])).toBeCloseTo(4.54);
  const levels = [0, 1, 51, 102, 153, 204, 254, 255];
  const colours = levels.flatMap((r) => levels.flatMap((g) => levels.map((b) => [r, g, b])));
  for (const surface of ["#1b2242", "#e9edf9"].map(parseColour)) {
    const wrong = colours.filter((colour) => {
      const shade = readableOn(colour, surface, 5.5);
      if (contrast(colour, surface) >= 5.5) return shade !== colour;
      const ratio = contrast(shade, surface);
      return ratio < 5.5 || ratio > 6.2 || shade.some((byte) => byte < 0 || byte > 255);
    });
    expect(wrong).toEqual([]);
  }
});

test("text can be read with any accent, in both themes", async ({ page, ladder }) => {
  await seed(ladder, 5);
  await page.setViewportSize(PHONE.viewport);
  await page.goto("/");
  await expect(page.locator(".board")).toBeVisible();
  for (const accent of ["#000000", "#ffffff", "#ffff00", "#0000ff"]) {
    await configure(ladder, { accent });
    await refresh(page);
    await expect(page.locator("html")).toHaveCSS("--brand", accent);
    expect(await pixelsAt(page, [{ x: 100, y: 1 }])).toEqual([[...parseColour(accent), 255]]);
    for (const theme of ["dark", "light"]) {
      await setTheme(page, theme);
      const texts = await textsOn(page);
      expect(texts.map(({ text }) => text.trim())).toEqual(
        expect.arrayContaining(["Submit", "P4"]),
      );
      const faint = texts.filter(({ colour, behind }) => contrast(colour, behind) < 4.5);
      expect(faint, `${accent} in the ${theme} theme`).toEqual([]);
    }
  }
});

test("the brand shows on every page, in a later round and a past one", async ({ page, ladder }) => {
  await seed(ladder, 3);
  await newRound(ladder);
  await configure(ladder, { accent: "#ffff00" });
  await ladder.admin("PUT", LOGO, await pictureOf(page, 90, 30, [["red", 0, 0, 90, 30]]));
  await newRound(ladder);
  await seed(ladder, 3);
  await setState(ladder, { closed: true });
  await reveal(ladder, 3);
  for (const [url, content] of Object.entries({
    "/?round=1": ".board",
    "/embed?round=1": ".board",
    "/": ".board",
    "/projector": ".winner",
  })) {
    await page.goto(url);
    await expect(page.locator(content).first()).toBeVisible();
    await expect(logo(page), url).toHaveJSProperty("naturalWidth", 90);
    await expect(page.getByRole("heading", { level: 1 })).toHaveCSS("color", "rgb(255, 255, 0)");
  }

  await configure(ladder, { accent: "" });
  await ladder.admin("DELETE", LOGO);
  await expect(logo(page)).toHaveCount(0);
  await expect(page.getByRole("heading", { level: 1 })).toHaveCSS("color", "rgb(62, 230, 255)");
});

test("a wide, tall or transparent logo fits and can be seen", async ({ page, ladder }) => {
  await page.setViewportSize(WALL.viewport);
  await page.goto("/projector");
  for (const [width, height, ink] of [
    [2000, 200, "#000000"],
    [200, 2000, "#ffffff"],
  ]) {
    const leftHalf = [ink, 0, 0, width / 2, height];
    await ladder.admin("PUT", LOGO, await pictureOf(page, width, height, [leftHalf]));
    await expect(page.locator("img.logo[class*=ink]")).toHaveJSProperty("naturalWidth", width);
    const box = await logo(page).boundingBox();
    expect(box.width).toBeLessThan(400);
    expect(box.height).toBeLessThan(100);
    const y = box.y + box.height / 2;
    const points = [-2, 2].map((side) => ({ x: box.x + box.width / 2 + side, y }));
    for (const theme of ["dark", "light"]) {
      await setTheme(page, theme);
      const [drawn, beside] = await pixelsAt(page, points);
      expect(contrast(drawn, beside), `${ink} in the ${theme} theme`).toBeGreaterThan(7);
    }
  }
});

test("the organiser sets the accent, and a logo from any picture", async ({ page, ladder }) => {
  await openConsole(page, ladder, "Set-up");
  const brand = card(page, "Colour and logo");
  const preview = brand.getByRole("img", { name: "Preview in the dark theme" });
  const choose = (name, mimeType, content) =>
    brand
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType, buffer: Buffer.from(content) });
  const served = () => ladder.request("GET", "/api/games/quiz/logo");

  await field(page, "Accent colour").fill("yellow");
  await button(page, "Save").click();
  await expect(brand.getByRole("alert")).toContainText("a colour such as #e4572e");
  await field(page, "Pick a colour").fill("#ffff00");
  await expect(preview.locator(".neon")).toHaveCSS("color", "rgb(255, 255, 0)");
  await press(page, "Save", "Settings saved.");

  await choose("notes.png", "image/png", "not a picture");
  await expect(toast(page)).toContainText("must be a PNG, JPEG or WebP image");

  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 10">
    <script>throw 1</script><rect width="40" height="10" fill="red"/></svg>`;
  await choose("logo.svg", "image/svg+xml", svg);
  await expect(logo(preview)).toHaveJSProperty("naturalWidth", 1024);
  expect((await served()).headers.get("Content-Type")).toBe("image/webp");

  await choose("tall.png", "image/png", await pictureOf(page, 300, 3000, [["red", 0, 0, 9, 9]]));
  await expect(logo(preview)).toHaveJSProperty("naturalHeight", 1024);

  const small = await pictureOf(page, 90, 30, [["red", 0, 0, 90, 30]]);
  await choose("small.png", "image/png", small);
  await expect(logo(preview)).toHaveJSProperty("naturalWidth", 90);
  expect(Buffer.from(await (await served()).arrayBuffer())).toEqual(small);

  await press(page, "Remove the logo", "The logo has been removed.");
  await expect(logo(brand)).toHaveCount(0);
  await goTo(page, "Corrections");
  await expect(card(page, "Log of changes").getByText("Changed: Logo")).toHaveCount(4);
  await expect(card(page, "Log of changes")).toContainText("Accent colour");
});
