// A receipt says what is true now, and only to the player whose it is.
import {
  button,
  configure,
  countFetches,
  field,
  hide,
  myRank,
  newRound,
  play,
  receipts,
  runUntil,
  setState,
  submitButton,
} from "./audience.js";
import { PHONE, expect, test } from "./harness.js";

const ATTEMPTS = "/api/admin/games/quiz/scores";

/** Makes a page without a stream read everything now, and not in 10 seconds. */
const poll = (page) => page.evaluate(() => dispatchEvent(new Event("online")));

test.describe("with a stream", () => {
  test.use({ stage: "v3" });

  test("a receipt follows what becomes of its score", async ({ page, ladder }) => {
    const fetches = await countFetches(page);
    await page.goto("/");
    await play(page, { name: "Ann", score: 80 });
    await expect(receipts(page)).toHaveText("Saved. You are No. 1 of 1.");
    const [{ id, user_id }] = (await ladder.admin("GET", ATTEMPTS)).scores;

    await test.step("overtaken, which costs no read of the receipt", async () => {
      await expect.poll(() => fetches("/api/scores/")).toBe(1);
      await ladder.submit({ name: "Bob", score: 90 });
      await expect(receipts(page)).toHaveText("Saved. You are No. 2 of 2.");
      await expect(page.locator(".groups td.score")).toHaveText("85");
      expect(await fetches("/api/scores/")).toBe(1);
    });

    await test.step("voided, restored and hidden", async () => {
      await ladder.admin("DELETE", `/api/admin/scores/${id}`);
      await expect(receipts(page)).toHaveText("Your score of 80 was withdrawn.");
      await ladder.admin("POST", `/api/admin/scores/${id}/restore`);
      await expect(receipts(page)).toHaveText("Saved. You are No. 2 of 2.");
      await hide(ladder, user_id);
      await expect(receipts(page)).toHaveText("Saved. You are not on the board.");
    });

    await test.step("sent under a freeze, and published", async () => {
      await setState(ladder, { frozen: true });
      await play(page, { name: "Cy", score: 95 });
      await expect(receipts(page)).toHaveText("Saved. Ranks will move when the freeze ends.");
      await setState(ladder, { frozen: false });
      await expect(receipts(page)).toHaveText("Saved. You are No. 1 of 2.");
    });

    await test.step("a refusal goes with its cause", async () => {
      await configure(ladder, { max_attempts: 1 });
      await play(page, { name: "Cy", score: 96 });
      await expect(page.getByRole("alert")).toContainText("attempt");
      await expect(receipts(page)).toHaveCount(0);
      const [latest] = (await ladder.admin("GET", ATTEMPTS)).scores;
      await ladder.admin("DELETE", `/api/admin/scores/${latest.id}`);
      await expect(page.getByRole("alert")).toHaveCount(0);
      await submitButton(page).click();
      await expect(receipts(page)).toHaveText("Saved. You are No. 1 of 2.");
    });

    await test.step("a new round, and a retry that crosses into the next", async () => {
      await newRound(ladder);
      await expect(receipts(page)).toHaveCount(0);
      const loseAnswer = (route) => route.fetch().then(() => route.abort());
      await page.route("/api/scores", loseAnswer, { times: 1 });
      await play(page, { name: "Cy", score: 70 });
      await expect(button(page, "Try again")).toBeVisible();
      await newRound(ladder);
      await submitButton(page).click();
      await expect(receipts(page)).toHaveText(
        "Your score of 70 counted in an earlier round. It does not count in this one.",
      );
    });
  });
});

test("without a stream, a receipt is still read under a freeze", async ({ page, ladder }) => {
  const fetches = await countFetches(page);
  await page.clock.install();
  await page.goto("/");
  await play(page, { name: "Ann", score: 80 });
  await expect(receipts(page)).toHaveText("Saved. You are No. 1 of 1.");
  const reads = () => fetches("/api/scores/");
  await runUntil(page, async () => expect(await fetches("/api/stats")).toBeGreaterThan(4), 5000);
  const before = await reads();
  await setState(ladder, { frozen: true });
  await runUntil(page, async () => expect(await reads()).toBeGreaterThan(before + 1), 5000);
});

test("two people at one browser each see their own", async ({ page, context, ladder }) => {
  await page.goto("/");
  await play(page, { name: "Ann", score: 80 });
  await expect(receipts(page)).toHaveText("Saved. You are No. 1 of 1.");

  await test.step("another name, in this tab and in another", async () => {
    await field(page, "Name").fill("Bob");
    await expect(receipts(page)).toHaveCount(0);
    await field(page, "Name").fill("ann");
    await expect(receipts(page)).toHaveCount(1);
    await button(page, "Not me").click();
    await expect(receipts(page)).toHaveCount(0);
    await expect(field(page, "Name")).toBeEmpty();

    await field(page, "Name").fill("ANN");
    await field(page, "Department").selectOption("技术部");
    await button(page, "Find my rank").click();
    await expect(receipts(page)).toHaveText("Saved. You are No. 1 of 1.");

    const tab = await context.newPage();
    await tab.goto("/");
    await play(tab, { name: "Bob", score: 70 });
    await expect(field(page, "Name")).toHaveValue("Bob");
    await expect(receipts(page)).toHaveText("Saved. You are No. 2 of 2.");
    await tab.close();
  });

  await test.step("personal links, which are not forgotten unasked", async () => {
    const roster = "name,department\nCy,设计部\nDi,设计部\n";
    const { people } = await ladder.admin("PUT", "/api/admin/games/quiz/roster", roster);
    const open = async (name) => {
      await page.goto(`/${new URL(people.find((person) => person.name === name).link).hash}`);
      await expect(field(page, "Name")).toHaveValue(name);
    };
    await open("Cy");
    await expect(receipts(page)).toHaveCount(0);
    await field(page, "Score").fill("60");
    await field(page, "Time (seconds)").fill("30");
    await submitButton(page).click();
    await expect(receipts(page)).toHaveText("Saved. You are No. 3 of 3.");
    await field(page, "Time (seconds)").fill("12");

    await open("Di");
    await expect(receipts(page)).toHaveCount(0);
    await expect(field(page, "Time (seconds)")).toBeEmpty();
    await open("Cy");
    await ladder.submit({ name: "Eve", score: 100 });
    await poll(page);
    await expect(receipts(page)).toHaveText("Saved. You are No. 4 of 4.");

    await button(page, "Not me").click();
    await expect(page.getByRole("alert")).toContainText("will forget your personal link");
    await button(page, "Cancel").click();
    await expect(field(page, "Name")).toHaveValue("Cy");
    await button(page, "Not me").click();
    await button(page, "Forget the link").click();
    await expect(myRank(page)).toBeHidden();
    await expect(receipts(page)).toHaveCount(0);

    await field(page, "Name").fill("Cy");
    await field(page, "Department").selectOption("设计部");
    await button(page, "Find my rank").click();
    await expect(myRank(page)).toContainText("4 of 4");
    await expect(receipts(page), "a name is not the link").toHaveCount(0);
    await open("Cy");
    await expect(receipts(page)).toHaveCount(1);
  });
});

test.describe("with screening", () => {
  test.use({ stage: "v6", contextOptions: { reducedMotion: "reduce" } });

  test("a score is followed through its review", async ({ page, ladder, openPage }) => {
    const anticheat = { max_per_minute: 0, min_history: 2 };
    const game = { game_id: "run", game_name: "Run", submit: "player", anticheat };
    await ladder.admin("POST", "/api/admin/leaderboards", game);
    const rejection = (screen) => screen.getByRole("dialog", { name: "Score rejected" });
    const enter = async (score) => {
      await field(page, "Score").fill(score);
      await submitButton(page).click();
    };
    await page.goto("/?game=run");
    await field(page, "Name").fill("Al");
    await enter("60");
    await expect(receipts(page)).toContainText("No. 1 of 1");

    await test.step("a pending score is followed to its rank", async () => {
      // Without `wait`, the answer comes before the verdict.
      const hurry = (route) => route.continue({ url: `${ladder.url}/api/games/run/scores` });
      await page.route(/scores\?wait/, hurry, { times: 1 });
      await enter("61");
      await expect(myRank(page)).toContainText("1 of 1 61");
      await expect(receipts(page)).toHaveText([/^Saved. You are No. 1 of 1/]);
    });

    await test.step("held, rejected, appealed, confirmed, and rejected after all", async () => {
      await enter("900");
      await expect(receipts(page)).toHaveText([/900 is waiting for a review/]);
      const [{ id }] = (await ladder.admin("GET", "/api/admin/anticheat/suspicious")).scores;
      const decide = (verdict) =>
        ladder.admin("PUT", `/api/admin/anticheat/scores/${id}/verdict`, { verdict });
      await decide("reject");
      await rejection(page).getByRole("textbox").fill("A lucky run");
      await button(rejection(page), "Appeal").click();
      await expect(receipts(page)).toContainText("Your appeal for 900 has been sent.");
      const [held] = (await ladder.admin("GET", "/api/admin/anticheat/suspicious")).scores;
      expect(held.appeal.message).toBe("A lucky run");
      await decide("confirm");
      await expect(receipts(page)).toContainText("900 is confirmed. You are No. 1 of 1");
      await page.reload();
      await expect(receipts(page)).toContainText("900 is confirmed. You are No. 1 of 1");
      await decide("reject");
      await button(rejection(page), "Close").click();
      await expect(receipts(page)).toContainText("900 was rejected.");
      await button(page, "Dismiss").click();
      await expect(receipts(page)).toHaveCount(0);
    });

    await test.step("signing out, and erasure", async () => {
      await enter("62");
      await expect(receipts(page)).toContainText("Saved. You are No. 1 of 1");
      await page.getByText("Account", { exact: true }).click();
      await button(page, "Sign out").click();
      await button(page, "Sign out for good").click();
      await expect(receipts(page)).toHaveCount(0);

      await field(page, "Name").fill("Bo");
      await enter("50");
      await expect(receipts(page)).toContainText("No. 2 of 2");
      const erased = await field(page, "Your ID").inputValue();
      await ladder.admin("DELETE", `/api/users/${erased}`);
      await expect(receipts(page)).toHaveCount(0);
    });

    await test.step("a rejection that the release stored reaches only its player", async () => {
      const ann = { name: "Ann", department: "技术部" };
      const stored = await ladder.submit({ ...ann, score: 100, time_spent: 0.1 });
      const bob = await ladder.submit({ name: "Bob", score: 99, time_spent: 0.1 });
      const phone = await openPage("/", PHONE);
      await phone.evaluate(
        ([player, list]) => {
          localStorage["ladder.player"] = JSON.stringify(player);
          localStorage["ladder.receipts.quiz"] = JSON.stringify(list);
        },
        [
          ann,
          [
            { ...bob, score: "99" },
            { ...stored, score: "100" },
          ],
        ],
      );
      await phone.reload();
      await expect(rejection(phone)).toContainText("100 was rejected");
      await button(phone, "Close").click();
      await expect(rejection(phone)).toHaveCount(0);
      await phone.reload();
      await expect(receipts(phone)).toHaveText([/100 was rejected/]);

      await field(phone, "Name").fill("Cy");
      await expect(button(phone, "Appeal")).toHaveCount(0);
      await field(phone, "Name").fill("Ann");
      await button(phone, "Dismiss").click();
      await expect(phone.getByRole("alert")).toContainText("you cannot appeal");
      await button(phone, "Cancel").click();
      await button(phone, "Appeal").click();
      await rejection(phone).getByRole("textbox").fill("I mistyped the time");
      await phone.keyboard.press("Enter");
      await expect(receipts(phone)).toContainText("has been sent");
    });
  });
});
