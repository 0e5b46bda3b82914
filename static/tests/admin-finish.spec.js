import {
  button,
  card,
  gameOf,
  openConsole,
  press,
  publicBoard,
  refresh,
  seed,
  SETTINGS,
  toast,
} from "./admin-helpers.js";
import { expect, test } from "./harness.js";

const currentStep = (page) => page.locator("[aria-current=step] h2");

test("a tie for the last prize is pointed out, with what decided it", async ({ page, ladder }) => {
  await seed(ladder, ["Ann", 100], ["Bob", 90], ["Cy", 80, 20]);
  await openConsole(page, ladder, "Finish");
  const winners = card(page, "Check the winners");
  const tied = winners.getByRole("group", { name: "Tied players" }).locator("tbody tr");
  await expect(winners).toContainText("There is no tie");

  await seed(ladder, ["Di", 80, 25]);
  await refresh(page);
  await expect(winners).toContainText("2 players have 80");
  await expect(winners).toContainText("The shorter time decided it.");
  await expect(tied).toHaveText(["3Cy20 sYes", "4Di25 sNo"]);

  await seed(ladder, ["Di", 80, 20]);
  await refresh(page);
  await expect(winners).toContainText("whoever entered first is ahead");
});

test("nothing gives the winners away, or ends a round, unasked", async ({ page, ladder }) => {
  await seed(ladder, ["Ann", 80]);
  await openConsole(page, ladder, "Finish");
  await expect(button(page, "Show the podium")).toBeDisabled();
  await expect(button(page, "Publish the table")).toBeDisabled();
  await press(page, "Freeze the board", "frozen");
  await seed(ladder, ["Bob", 99]);
  await press(page, "Close the contest", "closed");

  for (const name of ["Unfreeze", "Publish the table", "Start a new round"]) {
    await button(page, name).click();
    await expect(button(page.getByRole("dialog"), "Cancel")).toBeFocused();
    await page.keyboard.press(name === "Unfreeze" ? "Escape" : "Enter");
    await expect(button(page, name)).toBeFocused();
  }
  expect(await publicBoard(ladder)).toEqual(["Ann 80"]);

  await button(page, "Show the podium").click();
  await expect(button(page, "Reveal the winner")).toBeDisabled();
  await button(page, "Reveal 3rd place").dblclick();
  await expect(button(page, "Reveal 2nd place")).toBeEnabled();
  await page.reload();
  await expect(currentStep(page)).toHaveText("Reveal the podium");
  await expect(button(page, "Reveal 2nd place")).toBeEnabled();
  await expect(button(page, "Reveal the winner")).toBeDisabled();

  await button(page, "Publish the table").click();
  await press(page, "Show them", "The final table is public.");
  expect(await publicBoard(ladder)).toEqual(["Bob 99", "Ann 80"]);
});

test("reopening lifts a closing time that has passed", async ({ page, ladder }) => {
  await ladder.admin("PATCH", SETTINGS, { closes_at: "2020-01-01T00:00:00Z" });
  await openConsole(page, ladder, "Finish");
  await button(page, "Reopen").click();
  await expect(toast(page)).toContainText("open again");
  expect(await gameOf(ladder)).toMatchObject({ status: "open", closes_at: null });
});
