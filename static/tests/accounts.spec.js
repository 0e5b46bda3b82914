// The ways into an account: its sign-in link, its recovery code, and a token from a game's server.
import { MARKUP, button, field, names, receipts, submitButton } from "./audience.js";
import { PHONE, expect, test } from "./harness.js";

test.use({ stage: "v4", contextOptions: { reducedMotion: "reduce" } });

const CODE = /^\w{4}(-\w{4}){4}$/;

const nameplate = (page) => page.locator(".nameplate");
const sheet = (page) => page.getByRole("dialog", { name: "Your way back in" });
const reminder = (page) => page.getByText("Keep your ranks if you change device");
const accountOf = (page) => page.evaluate(() => JSON.parse(localStorage["ladder.account"]));
const codeOf = async (page) => (await accountOf(page)).recovery?.code;
const rotate = (ladder) => ladder.admin("POST", "/api/admin/keys/player_tokens/rotate");
const statusOf = async (ladder, recovery_code) =>
  (await ladder.request("POST", "/api/recover", { body: { recovery_code } })).status;

const register = (ladder, game_id, settings) =>
  ladder.admin("POST", "/api/admin/leaderboards", {
    game_id,
    game_name: game_id,
    submit: "player",
    ...settings,
  });

async function mint(ladder, user_id, name, games) {
  await ladder.admin("PUT", `/api/users/${user_id}`, { name });
  return ladder.admin("POST", `/api/users/${user_id}/token`, { games });
}

async function enter(page, score, name) {
  if (name) await field(page, "Name").fill(name);
  await field(page, "Score").fill(score);
  await submitButton(page).click();
  await expect(page.locator(".mine .score")).toHaveText(score);
}

async function openSettings(page) {
  await page.reload();
  await page.getByText("Account", { exact: true }).click();
}

async function showCode(page) {
  await openSettings(page);
  await page.getByRole("complementary").getByText("Get my sign-in link").click();
}

/** Lets the server act on the next such request, and drops its reply. */
function loseReply(page, url) {
  const lose = async (route) => {
    await route.fetch();
    await route.abort();
  };
  return page.route(url, lose, { times: 1 });
}

test("a player comes back by link and by code", async ({ page, ladder, openPage }) => {
  await register(ladder, "run");
  await page.goto("/?game=run");
  let link, code, phone;

  await test.step("the link is offered once, with the first rank", async () => {
    await field(page, "Your name").fill(MARKUP);
    await button(page, "Sign up").click();
    await page.getByText("Account", { exact: true }).click();
    await button(page, "Sign out").click();
    await expect(page.getByRole("alert")).toContainText("You have not saved your sign-in link");
    await expect(reminder(page)).toHaveCount(0);
    await enter(page, "10");
    await page.getByRole("main").getByText("Get my sign-in link").click();
    link = await field(page, "Sign-in link").inputValue();
    code = await field(page, "Recovery code").inputValue();
    expect(code).toMatch(CODE);
    expect(link).toBe(`${ladder.url}/?game=run#recovery=${code}`);
    await button(page, "I have saved it").click();
    await expect(sheet(page)).toHaveCount(0);
    await page.reload();
    await expect(page.locator(".mine")).toBeVisible();
    await expect(reminder(page)).toHaveCount(0);
  });

  await test.step("a phone opens it from a chat, on a network that fails", async () => {
    phone = await openPage(null, PHONE);
    await loseReply(phone, "/api/recover");
    await phone.goto(`${link}），快来`);
    await expect(phone.getByRole("alert")).toContainText("cannot be reached");
    await expect(phone).toHaveURL("/?game=run");
    await phone.reload();
    await expect(phone.getByText(`You are signed in as ${MARKUP}.`)).toBeVisible();
    await expect(phone.locator(".mine .score")).toHaveText("10");
  });

  await test.step("a rotation passes unnoticed, even under an open form", async () => {
    const { token } = await accountOf(page);
    await rotate(ladder);
    await enter(page, "20");
    expect((await accountOf(page)).token).not.toBe(token);
    await expect(page.getByRole("alert")).toHaveCount(0);
  });

  await test.step("a replacement whose reply is lost leaves no dead code on show", async () => {
    await showCode(page);
    await expect(field(page, "Recovery code")).toHaveValue(code);
    const replace = async () => {
      await button(page, "Make a new link and code").click();
      await button(page, "Replace them").click();
    };
    await loseReply(page, /recovery-code/);
    await replace();
    await expect(sheet(page)).toContainText("does not have your current link");
    await replace();
    await expect(field(page, "Recovery code")).toHaveValue(CODE);
    expect(await statusOf(ladder, code)).toBe(401);
    code = await field(page, "Recovery code").inputValue();
    await sheet(page).getByRole("button", { name: "Copy" }).last().click();
    await page.keyboard.press("Escape");
  });

  await test.step("the old link says that it is dead, and so does the phone that had it", async () => {
    await phone.goto(link);
    await expect(phone.getByRole("alert")).toContainText("has been replaced");
    await button(phone, "Go to the leaderboard").click();
    await button(phone, "Me").click();
    await expect(phone.getByRole("alert")).toContainText("Your sign-in has expired");
  });

  await test.step("the code is typed where sign-up is closed", async () => {
    await button(page, "Sign out").click();
    await expect(page.getByRole("alert")).toContainText("You will need your sign-in link");
    await button(page, "Sign out now").click();
    expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(
      code,
    );
    ladder.env = { LADDER_AUTH__SIGNUP: "false", LADDER_AUTH__TOKEN_LIFETIME: "2s" };
    await ladder.stop();
    await ladder.start();
    await page.reload();
    await expect(page.getByText("nobody can sign up here")).toBeVisible();
    await page.getByText("Played here before?").click();
    const type = async (text) => {
      await field(page, "Your recovery code").fill(text);
      await button(page, "Sign in").click();
    };
    await type("abc");
    await expect(page.getByRole("alert")).toContainText("20 letters and digits");
    await type(link);
    await expect(page.getByRole("alert")).toContainText("does not work");
    await type(code.toLowerCase().replaceAll("-", "　"));
    await expect(nameplate(page)).toHaveText(MARKUP);
  });

  await test.step("a token expires while the browser is closed", async () => {
    await page.goto("/healthz");
    const { user_id, token } = await accountOf(page);
    const status = async () =>
      (await ladder.request("GET", `/api/users/${user_id}`, { token })).status;
    await expect.poll(status).toBe(401);
    await page.goto("/?game=run");
    await enter(page, "30");
    await expect(names(page)).toHaveText([MARKUP]);
  });

  await test.step("an expired token in a link says so", async () => {
    const { token } = await mint(ladder, "late", "Late");
    await expect
      .poll(async () => (await ladder.request("GET", "/api/users/late", { token })).status)
      .toBe(401);
    await page.goto(`/?game=run#token=${token}`);
    await expect(page.getByRole("alert")).toContainText("It has expired");
    await button(page, "Go to the leaderboard").click();
    await expect(nameplate(page)).toHaveText(MARKUP);
  });
});

test("a browser with an older account, and then a second person", async ({
  page,
  context,
  ladder,
  openPage,
}) => {
  await register(ladder, "run");
  const released = { ...(await mint(ladder, "ann", "Ann")), name: "Ann" };
  const store = async (device, values) => {
    await device.goto("/healthz");
    await device.evaluate((values) => {
      for (const [key, value] of Object.entries(values))
        localStorage[`ladder.${key}`] = JSON.stringify(value);
    }, values);
  };
  const tab = await context.newPage();

  await test.step("it gets a code, through a lost reply and two tabs", async () => {
    await store(page, { account: released, player: { name: "Ann", department: "技术部" } });
    await loseReply(page, /recovery-code/);
    const lost = page.waitForEvent("requestfailed", (request) =>
      /recovery-code/.test(request.url()),
    );
    await page.goto("/?game=run");
    await lost;
    await Promise.all([page.reload(), tab.goto("/?game=run")]);
    await expect.poll(async () => statusOf(ladder, await codeOf(page))).toBe(200);
  });

  await test.step("another device does not undo it", async () => {
    const other = await openPage();
    await store(other, { account: released });
    await other.goto("/?game=run");
    await expect.poll(async () => (await accountOf(other)).isCodeElsewhere).toBe(true);
    await showCode(other);
    await expect(sheet(other)).toContainText("does not have your current link");
    expect(await statusOf(ladder, await codeOf(page))).toBe(200);
  });

  await test.step("putting the reminder off holds for every tab", async () => {
    await enter(page, "10");
    await expect(reminder(tab)).toBeVisible();
    await button(page, "Not now").click();
    await expect(reminder(tab)).toHaveCount(0);
  });

  await test.step("another's link asks first, and then leaves nothing of her", async () => {
    const bo = await ladder.admin("POST", "/api/users", { name: "Bo" });
    const link = `/?game=run#recovery=${bo.recovery_code}`;
    const annsCode = await codeOf(page);
    await field(tab, "Score").fill("77");
    await showCode(tab);
    await page.goto(link);
    await expect(page.getByRole("alert")).toContainText("Ann has saved no way back in");
    await button(page, "Cancel").click();
    await expect(nameplate(page)).toHaveText("Ann");
    await expect(receipts(page)).toHaveCount(1);

    await page.goto(link);
    await button(page, "Sign in as Bo").click();
    for (const each of [page, tab]) {
      await expect(nameplate(each)).toHaveText("Bo");
      await expect(field(each, "Score")).toBeEmpty();
      await expect(receipts(each)).toHaveCount(0);
      await expect(sheet(each)).toHaveCount(0);
    }
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(annsCode);
    await page.goto("/");
    await expect(field(page, "Name")).toBeEmpty();
  });

  await test.step("an erased player's code is no way back", async () => {
    await ladder.admin("DELETE", `/api/users/${(await accountOf(page)).user_id}`);
    await tab.reload();
    await expect.poll(() => accountOf(tab)).toBeNull();
    await expect(button(tab, "Sign up")).toBeVisible();
  });
});

test("a game's server signs its player in", async ({ page, ladder, openPage }) => {
  await register(ladder, "run");
  await register(ladder, "club", { visibility: "private" });
  const { token } = await mint(ladder, "mei", "Mei", ["club"]);
  const link = `/?game=club#token=${token}`;

  await test.step("what is not a player's token is refused", async () => {
    for (const wrong of [token.slice(0, -5), ladder.token, "令牌", ""]) {
      await page.goto(`/?game=run#token=${wrong}`);
      await expect(page.getByRole("alert")).toContainText("no longer valid");
      await expect(page).toHaveURL("/?game=run");
      await button(page, "Go to the leaderboard").click();
      await expect(button(page, "Sign up")).toBeVisible();
    }
  });

  await test.step("the token opens the private game that it names", async () => {
    await page.goto(`${link}).`);
    await expect(page.getByText("You are signed in as Mei.")).toBeVisible();
    await expect(page).toHaveURL("/?game=club");
    await enter(page, "5");
    await page.reload();
    await expect(names(page)).toHaveText(["Mei"]);
    await expect(page.locator(".freshness")).toContainText("Live");
    await expect(reminder(page)).toHaveCount(0);
  });

  await test.step("another game's pages work, and know nobody", async () => {
    await page.goto("/?game=run");
    await expect(page.getByText("signed in as Mei for another game only")).toBeVisible();
    await expect(button(page, "Sign up")).toBeVisible();
    await expect(page.locator(".freshness")).toContainText("Live");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });

  await test.step("a token for every game joins the limited one", async () => {
    await page.goto(`/?game=run#token=${(await mint(ladder, "mei", "Mei")).token}`);
    await enter(page, "6");
    await page.goto("/?game=club");
    await enter(page, "7");
    expect(await codeOf(page)).toBeUndefined();
  });

  await test.step("it asks before it replaces an account that was made here", async () => {
    const other = await openPage("/?game=run");
    await enter(other, "9", "Al");
    await other.goto(link);
    await expect(other.getByRole("alert")).toContainText("Al has saved no way back in");
    await button(other, "Cancel").click();
    await expect(other.getByText(/private/).first()).toBeVisible();
    await other.goto("/?game=run");
    await expect(nameplate(other)).toHaveText("Al");
  });

  await test.step("signing out closes the private game", async () => {
    await openSettings(page);
    await button(page, "Sign out").click();
    await button(page, "Sign out now").click();
    await expect(page.getByText(/private/).first()).toBeVisible();
    await expect(names(page)).toHaveCount(0);
  });
});
