// Whatever the server refuses, the form says so with its own label, in the language on show.

import {
  button,
  card,
  chooseSheet,
  field,
  goTo,
  openConsole,
  pickNewPlayer,
  tell,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";

test.use({ stage: "v6", reducedMotion: "reduce" });

test("every field of every form is refused in its own words", async ({ page, ladder }) => {
  test.slow();
  const game = { game_id: "run", game_name: "Run", submit: "player" };
  await ladder.admin("POST", "/api/admin/leaderboards", game);
  await tell(STORY, { page, ladder });
});

const JARGON = /[a-z]_[a-z]|\[\w+ \w+|from .* to \d{7}|%!|\{label\}|credential|Authorization|JSON/;
const TOO_LONG = "x".repeat(1001);
const TOO_LARGE = "99999999999999999";

/** What to type so that the server refuses it. Any other field takes a number. */
const MISTYPED = {
  game_id: "Space Race",
  game_name: "",
  description: TOO_LONG,
  departments: TOO_LONG,
  department: TOO_LONG,
  team: TOO_LONG,
  blocked_names: TOO_LONG,
  opens_at: "1960-01-01T10:00",
  closes_at: "1960-01-01T10:00",
  timezone: "Mars",
  day_starts_at: "",
  user_id: TOO_LONG,
  name: TOO_LONG,
  time_spent: "0.0001",
  "anticheat.min_history": "2.5",
};

/** A list offers nothing that is refused, so the request is changed as if the server had stopped taking it. */
const WITHDRAWN = { decimals: 9, dimensions: ["hourly"] };

/** A dialog may be covering the switch. */
const switchLanguage = (page) => page.locator("button[lang]").first().dispatchEvent("click");

/** Checks a message in English, and again as the switch turns it into Chinese. */
async function expectWorded(page, message, label) {
  for (const script of [/^[^\p{Script=Han}]+\.$/u, /\p{Script=Han}.*。$/u]) {
    await expect(message).toHaveText(script);
    if (label) await expect(message).toContainText(`“${(await label.textContent()).trim()}”`);
    await expect(message).not.toHaveText(JARGON);
    await switchLanguage(page);
  }
}

/** The same element, by a path that holds no words and so outlasts a switch of language. */
async function pin(locator) {
  const mark = crypto.randomUUID();
  await locator.evaluate((element, mark) => element.setAttribute("data-pin", mark), mark);
  return locator.page().locator(`[data-pin="${mark}"]`);
}

const submit = (form) => form.evaluate((element) => element.requestSubmit());

function sendInstead(page, name) {
  const [, group, key] = /^(?:(\w+)\.)?(\w+)$/.exec(name);
  const change = { [key]: WITHDRAWN[name] ?? "withdrawn" };
  return page.route(/\/api\/(admin\/leaderboards|.*scores(\?|$))/, (route) => {
    if (route.request().method() === "GET") return route.fallback();
    const postData = {
      ...route.request().postDataJSON(),
      ...(group ? { [group]: change } : change),
    };
    return route.continue({ postData });
  });
}

/**
 * Has each named control of a form refused in turn. The form must start with values that it can send,
 * and with one edit made.
 */
async function refuseEachField(page, anyControl) {
  const form = await pin(anyControl.locator("xpath=ancestor::form"));
  // The console's two boxes of a time have a label each, and the time is refused under the second.
  const names = await form
    .locator("[name]:enabled:not([readonly], .pair [name=minutes])")
    .evaluateAll((controls) => [...new Set(controls.map((control) => control.name))]);
  expect(names.length).toBeGreaterThan(1);
  for (const name of names) {
    await test.step(name, async () => {
      const control = form.locator(`[name="${name}"]`).first();
      const box = control.locator("xpath=ancestor::*[contains(@class, 'field')][1]");
      const isList = await control.evaluate((it) =>
        it.matches("select, [type=radio], [type=checkbox]"),
      );
      const before = await control.inputValue();
      if (isList) await sendInstead(page, name);
      else await control.fill(MISTYPED[name] ?? TOO_LARGE);
      await submit(form);
      // It is in the past, which would close a game that exists.
      if (name === "closes_at" && !names.includes("game_id")) {
        await button(page, "Save and close").click();
      }
      await expectWorded(page, box.locator(".field-error"), box.locator("label, legend").first());
      if (isList) await page.unrouteAll();
      else await control.fill(before);
    });
  }
}

/** For a form of one line, or a search, whose refusal is the only alert in `scope`. */
async function refuseLine(page, scope, input, text = TOO_LONG) {
  const id = await input.getAttribute("id");
  const area = await pin(scope);
  await input.fill(text);
  await input.press("Enter");
  const message = area.locator("p[role=alert], [role=alert] > span");
  await expectWorded(page, message, page.locator(`label[for="${id}"]`));
}

const main = (page) => page.getByRole("main");
const formOf = (input) => input.locator("xpath=ancestor::form");

const STORY = {
  async "the quiz's set-up"({ page, ladder }) {
    await openConsole(page, ladder, "Set-up");
    await field(page, "Description").fill("Edited");
    await refuseEachField(page, field(page, "Title"));
  },

  async "an entry by name"({ page }) {
    await goTo(page, "Corrections");
    const entry = card(page, "Enter a score for someone");
    await entry.getByLabel("Score").fill("5");
    await entry.getByLabel("Time (seconds)").fill("5");
    await entry.getByLabel("Player").fill(" ");
    await button(entry, "Add the score").click();
    await expect(entry.getByRole("alert")).toHaveText(
      "Type a name, then choose the player from the list.",
    );
    await pickNewPlayer(entry, "Mei");
    await entry.getByLabel("Time (seconds)").fill("9999999999");
    await button(entry, "Add the score").click();
    await expect(entry.getByRole("alert")).toHaveText(
      "“Time (seconds)” must be at most 1,000,000,000.",
    );
  },

  async "a file's rows"({ page }) {
    await goTo(page, "Files");
    await chooseSheet(main(page).locator(".dropzone:visible"), [
      "name,score,time_spent",
      "A,5,0",
      "B,5,soon",
    ]);
    const causes = page.locator(".causes td:last-child");
    await expect(causes).toHaveText([/^Time spent must be at least 0.001\.$/, /time spent "soon"/]);
    await expectWorded(page, causes.first());
    await chooseSheet(main(page).locator(".dropzone:visible"), [
      "name,score",
      ...Array(1001).fill("A,x"),
    ]);
    await expect(page.getByText("mistakes is 1001. The first 1,000 are shown.")).toBeVisible();
  },

  async "a new game"({ page }) {
    await goTo(page, "New game");
    await field(page, "Game ID").fill("run");
    await field(page, "Title").fill("Again");
    await refuseEachField(page, field(page, "Title"));
    await button(page, "Register the game").click();
    await expect(field(page, "Game ID")).toHaveAccessibleDescription(/Another game has the ID/);
    await expectWorded(page, page.locator(".field-error:visible"));
  },

  async "a game's checks, tiers and entries"({ page }) {
    await page.goto("/admin?game=run#checks");
    await field(page, "Longest time").fill("500");
    await refuseEachField(page, field(page, "Longest time"));

    await goTo(page, "Ranking");
    await button(page, "Add a tier").click();
    await field(page, "Name of tier 1").fill("Gold");
    await field(page, "Lowest score of tier 1").fill("0.5");
    await button(page, "Save").click();
    const tiers = await pin(card(page, "Tiers"));
    await expectWorded(page, tiers.getByRole("alert"), tiers.getByRole("heading"));

    await goTo(page, "Corrections");
    const entry = card(page, "Enter a score for someone");
    await pickNewPlayer(entry, "mei");
    await entry.getByLabel("Score").fill("5");
    await refuseEachField(page, entry.getByLabel("Score"));
  },

  async "searches and dates"({ page }) {
    await refuseLine(page, card(page, "Attempts"), field(page, "Find a player"));
    await goTo(page, "Users");
    await refuseLine(page, card(page, "Find a user"), field(page, "User ID or name"));
    await goTo(page, "History");
    const [from, to] = [0, 1].map((n) => page.locator("[type=date]").nth(n));
    await refuseLine(page, page.locator(".stack:has(> .card .range)"), from, "1960-01-01");
    await from.fill("2026-03-02");
    await refuseLine(page, page.locator(".stack:has(> .card .range)"), to, "2026-03-01");
  },

  async "the player's score form"({ page }) {
    await page.goto("/?game=quiz");
    await field(page, "Name").first().fill("Mei");
    await page.locator("#department").selectOption({ index: 1 });
    await page.locator("#score").fill("5");
    await page.locator("#time_spent").fill("5");
    await refuseEachField(page, page.locator("#score"));
  },

  async "sign-up, a new name, a friend and a look-up"({ page }) {
    await page.goto("/?game=run");
    const refuse = (label) => refuseLine(page, formOf(field(page, label)), field(page, label));
    await refuse("Your name");
    await field(page, "Your name").fill("Al");
    await button(page, "Sign up").click();
    await page.getByText("Account", { exact: true }).click();
    await page.getByRole("link", { name: "Friends" }).click();
    for (const label of ["Your name", "A friend’s ID", "Look up a player by ID"])
      await refuse(label);
  },

  async "an appeal, and a sign-in that was withdrawn"({ page, ladder }) {
    await page.locator("#score").fill("5");
    await page.locator("#time_spent").fill("0.1");
    await submit(formOf(page.locator("#score")));
    const notice = page.getByRole("dialog", { name: "Score rejected" });
    const appeal = notice.getByRole("textbox");
    await refuseLine(page, formOf(appeal), appeal);

    const { user_id } = await page.evaluate(() => JSON.parse(localStorage["ladder.account"]));
    await ladder.admin("POST", `/api/users/${user_id}/recovery-code`);
    await ladder.admin("POST", "/api/admin/keys/player_tokens/rotate");
    await appeal.fill("It was quick");
    await appeal.press("Enter");
    const refusal = await pin(notice.getByRole("alert"));
    await expect(refusal).toContainText("You are not signed in");
    await expectWorded(page, refusal);
  },
};
