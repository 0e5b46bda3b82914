// What a player and the organiser see when the server's limits turn someone away.

import { openConsole } from "./admin-helpers.js";
import { field, names, newRound, play, submitButton } from "./audience.js";
import { expect, PHONE, test } from "./harness.js";

test.use({ serverEnv: { LADDER_LIMITS__ROUND_PLAYERS: "1" } });

test("a full round says so to the player and the organiser, and a new one has room", async ({
  page,
  ladder,
  openPage,
}) => {
  await ladder.submit({ name: "Ann", score: 90 });
  const phone = await openPage("/", PHONE);
  await play(phone, { name: "Bo", score: 80, time: "30" });
  await expect(phone.getByRole("alert")).toContainText("ask the organiser to make room");
  await expect(field(phone, "Score")).toHaveValue("80");

  await openConsole(page, ladder);
  const notice = page.getByRole("status").filter({ hasText: "Players are being turned away" });
  await expect(notice).toContainText("This round has 1 of the 1 players");
  await expect(notice).toContainText("Requests refused lately: 1.");

  await newRound(ladder);
  await submitButton(phone).click();
  await expect(names(phone)).toHaveText(["Bo"]);
});

test("a watch outlasts a 429, and waits as long as it is told", async ({ page, ladder }) => {
  await ladder.submit({ name: "Ann", score: 90 });
  await page.goto("/");
  const error = { code: "rate_limited", wording: { en: "Too many.", zh: "过多。" } };
  await page.route(
    "**/api/games/quiz/leaderboard/live?*",
    (route) => route.fulfill({ status: 429, headers: { "Retry-After": "30" }, json: { error } }),
    { times: 1 },
  );
  await page.clock.install();
  await page.evaluate(async () => {
    const { Ladder } = await import("/client.js");
    window.seen = [];
    new Ladder(location.origin).watch("quiz", {}, ({ error }) => window.seen.push(error.code));
  });
  const seen = () => page.evaluate(() => window.seen);
  await expect.poll(seen).toEqual(["rate_limited"]);
  await page.clock.fastForward(15_000);
  expect(await seen()).toEqual(["rate_limited"]);
  await page.clock.fastForward(16_000);
  // This stage has no streams, which is a refusal.
  await expect.poll(seen).toEqual(["rate_limited", "later_stage"]);
});
