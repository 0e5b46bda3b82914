// A whole event on three devices: the organiser's laptop, the projector and a player's phone.

import {
  attempt,
  button,
  card,
  correct,
  download,
  goTo,
  press,
  refresh,
  seed,
  tell,
} from "./admin-helpers.js";
import { expect, PHONE, test } from "./harness.js";

const STAGES = ["v2", "v3"];

// Animating three screens without a GPU costs more than all the rest. The projector's spec has motion.
const STILL = { reducedMotion: "reduce" };

const names = (page) => page.locator(".board tbody .name");

for (const stage of STAGES) {
  test.describe(stage, { tag: stage === "v2" ? "@firefox" : [] }, () => {
    test.use({ stage, ...STILL });

    test("the event day, from set-up to the next round", async ({ page, ladder, openPage }) => {
      const [wall, phone] = await Promise.all([
        openPage("/projector", STILL),
        openPage(null, { ...PHONE, ...STILL }),
        page.goto(ladder.adminUrl),
      ]);
      // Without a stream, each change would wait for the projector's next poll.
      if (stage === "v2") page.on("response", (reply) => hurry(wall, reply));
      await tell(PROGRAMME, { ladder, organiser: page, wall, phone });
    });
  });
}

function hurry(wall, reply) {
  if (reply.request().method() !== "GET") refresh(wall);
}

async function play(phone, score, time) {
  await phone.getByLabel("Score", { exact: true }).fill(score);
  await phone.getByLabel("Time (seconds)").fill(time);
  await button(phone, "Submit").click();
}

const PROGRAMME = {
  async "the organiser sets up"({ organiser, wall }) {
    await goTo(organiser, "Set-up");
    await organiser.getByLabel("Title").fill("Autumn quiz");
    await organiser.getByLabel("Departments").fill("技术部\nSales");
    await organiser.getByLabel("Attempts for each player").fill("2");
    await button(organiser, "In 30 min").click();
    await press(organiser, "Save", "Settings saved.");
    await expect(wall.getByRole("heading", { name: "Autumn quiz" })).toBeVisible();
    await expect(wall.getByRole("timer")).toContainText("Closes in");
  },

  async "a phone joins by the address on the wall"({ ladder, wall, phone }) {
    await expect(wall.getByRole("img", { name: "Scan to join" })).toBeVisible();
    await phone.goto(`http://${await wall.locator(".address").textContent()}`);
    await phone.getByLabel("Name").fill("Mei");
    await phone.getByLabel("Department", { exact: true }).selectOption("Sales");
    await play(phone, "70", "50");
    await expect(phone.getByText("You are No. 1 of 1")).toBeVisible();
    await seed(ladder, ["Ann", 90], ["Bob", 100], ["Rude name", 85]);
    await expect(names(wall)).toHaveText(["Bob", "Ann", "Rude name", "Mei"]);
  },

  async "a typo is corrected and a rude name hidden"({ organiser, wall }) {
    await goTo(organiser, "Corrections");
    await correct(organiser, attempt(organiser, "Bob"), "80", "Corrected");
    await expect(attempt(organiser, "corrected")).toBeVisible();
    await press(organiser, button(attempt(organiser, "Rude name"), "Hide"), "is hidden");
    await expect(names(wall)).toHaveText(["Ann", "Bob", "Mei"]);
  },

  async "the last minutes are frozen"({ ladder, organiser, wall, phone }) {
    await goTo(organiser, "Finish");
    await press(organiser, "Freeze the board", "frozen");
    await play(phone, "99", "45");
    await expect(phone.getByRole("status").filter({ hasText: "Saved." })).not.toContainText("No.");
    await seed(ladder, ["Cy", 80, 31]);
    await expect(wall.getByText("Frozen")).toBeVisible();
  },

  async "the contest closes, with a tie for third"({ organiser, wall, phone }) {
    await press(organiser, "Close the contest", "closed");
    await expect(card(organiser, "Check the winners")).toContainText("2 players have 80");
    await expect(wall.getByText("Closed")).toBeVisible();
    await phone.reload();
    await expect(phone.getByText("The contest has closed")).toBeVisible();
    for (const screen of [wall, phone]) {
      await expect(names(screen)).toHaveText(["Ann", "Bob", "Mei"]);
    }
  },

  async "the podium is revealed"({ organiser, wall }) {
    const winners = wall.getByRole("list", { name: "Podium" }).locator(".name");
    await button(organiser, "Show the podium").click();
    await expect(wall.getByRole("list", { name: "Podium" })).toBeVisible();
    await expect(winners).toHaveCount(0);
    await button(organiser, "Reveal 3rd place").click();
    await expect(winners).toHaveText(["Bob"]);
    await button(organiser, "Reveal 2nd place").click();
    await expect(winners).toHaveText(["Ann", "Bob"]);
    await button(organiser, "Reveal the winner").click();
    await expect(winners).toHaveText(["Mei", "Ann", "Bob"]);
  },

  async "the results are published and downloaded"({ ladder, organiser, wall, phone }) {
    await press(organiser, "Publish the table", "public");
    await organiser.reload();
    await expect(organiser.locator("[aria-current=step] h2")).toHaveText("Download the results");
    await phone.reload();
    for (const screen of [wall, phone]) {
      await expect(names(screen)).toHaveText(["Mei", "Ann", "Bob", "Cy"]);
      expect(screen.url() + (await screen.content())).not.toContain(ladder.token);
    }
    const { text } = await download(organiser, card(organiser, "Download the results"), "CSV");
    expect(text.match(/Mei|Ann|Bob|Cy|Rude/g)).toEqual(["Mei", "Ann", "Bob", "Cy"]);
  },

  async "a new round leaves the old one exportable"({ organiser, wall }) {
    await button(organiser, "Start a new round").click();
    await press(organiser, "Start round 2", "Round 2 has begun.");
    await expect(names(wall)).toHaveCount(0);
    await goTo(organiser, "Files");
    const first = card(organiser, "Export").getByRole("listitem").filter({ hasText: "Round 1" });
    expect((await download(organiser, first, "CSV")).text).toContain("Mei");
  },
};
