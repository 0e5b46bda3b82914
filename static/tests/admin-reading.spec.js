// The console shows how a file was read, asks what is ambiguous, and remembers the answers.

import {
  button,
  card,
  chooseSheet,
  GAME,
  goTo,
  openConsole,
  press,
  publicBoard,
  SETTINGS,
} from "./admin-helpers.js";
import { expect, PHONE, test } from "./harness.js";
import { chooseFile, encode, importer, listed, picker, workbook } from "./sheets.js";

const newPlayers = (tool) => listed(tool, "New players");
const importButton = (tool) => tool.getByRole("button", { name: /^Import/ });
const csv = (lines) => Buffer.from(lines.join("\n"));

const REMEMBERED = "Read with the choices that were made for an earlier file";
const CHECK_NAMES = "Check that the names look right";

const KAHOOT_HEADINGS = ["Rank", "Player", "Total Score (points)", "Correct Answers"];
const KAHOOT_ROWS = [
  [1, "Juno", 2740, 3],
  [2, "Pax", 910, 1],
];

const EXPORTS = {
  "Google Forms": {
    file: csv([
      `"Timestamp","Total score","Your name","Your name [Score]","Your name [Feedback]","Tallest peak?","Tallest peak? [Score]"`,
      `"2025/06/20 9:15:04 AM GMT+1","4.00 / 5","Mara Quill","-- / 0","","Everest","1.00 / 1"`,
      `"2025/06/20 9:16:30 AM GMT+1","2.00 / 5","Odin Vale","-- / 0","","K2","0.00 / 1"`,
    ]),
    columns: { "Your name": "name", "Total score": "score", "Tallest peak? [Score]": "" },
    players: [/^2Mara Quill4$/, /^3Odin Vale2$/],
  },
  "Microsoft Forms": {
    file: workbook({
      Sheet1: [
        ["ID", "Start time", "Completion time", "Email", "Name", "Total points", "Your name"],
        [1, "6/20/25 9:00:00", "6/20/25 9:01:30", "anonymous", "", 8, "Nell Ashby"],
        [2, "6/20/25 9:02:00", "6/20/25 9:02:45", "anonymous", "", 6, "Remy Holt"],
      ],
    }),
    columns: { "Your name": "name", "Start time": "started_at", ID: "" },
    players: [/Nell Ashby81:30$/, /Remy Holt645 s$/],
  },
  Kahoot: {
    file: workbook({
      Overview: [["Friday quiz"], ["Played on", "20 Jun 2025"], ["Played with", "2 players"]],
      "Final Scores": [["Friday quiz"], ["Final Scores"], KAHOOT_HEADINGS, ...KAHOOT_ROWS],
      "Kahoot! Summary": [["Friday quiz"], ["Summary"], KAHOOT_HEADINGS, ...KAHOOT_ROWS],
    }),
    columns: { Player: "name", "Total Score (points)": "score", "Correct Answers": "" },
    players: [/^4Juno2,740$/, /^5Pax910$/],
  },
  Moodle: {
    file: csv([
      `"Last name","First name","Email address",Status,Started,Completed,Duration,Grade/10.00,"Q. 1 /5.00"`,
      `Birch,Ada,ada@example.org,Finished,"20 June 2025  9:00 AM","20 June 2025  9:04 AM","4 mins 10 secs",9.00,5.00`,
      `Stone,Ada,stone@example.org,Finished,"20 June 2025  9:01 AM","20 June 2025  9:03 AM","2 mins",7.00,2.00`,
      `"Overall average",,,,,,,8.00,3.50`,
    ]),
    columns: { "First name": "name", "Last name": "rest_of_name", "Grade/10.00": "score" },
    players: [/Ada Birch94:10$/, /Ada Stone72:00$/],
    says: "Left out, because it is not a result: “Overall average” on line 4.",
  },
  问卷星: {
    file: encode(
      [
        "序号,提交答卷时间,所用时间,总分,1、您的姓名：,2、您的部门：,3、报销单应交给哪个部门？",
        "1,2025/6/20 9:15:04,48秒,95,许诺,市场部,A.财务部",
        "2,2025/6/20 9:16:30,72秒,60,高远,技术部,C.行政部",
      ],
      "gbk",
    ),
    columns: { "2、您的部门：": "department", "3、报销单应交给哪个部门？": "" },
    players: [/许诺 \(市场部\)9548 s$/, /高远 \(技术部\)601:12$/],
  },
};

test("the exports of five form tools are read with no choice to make", async ({ page, ladder }) => {
  await ladder.admin("PATCH", SETTINGS, { max_score: null });
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  for (const [name, { file, columns, players, says = "" }] of Object.entries(EXPORTS)) {
    await test.step(name, async () => {
      await chooseFile(tool, file);
      await expect(newPlayers(tool)).toHaveText(players);
      for (const [header, role] of Object.entries(columns)) {
        await expect(picker(tool, header), header).toHaveValue(role);
      }
      await expect(tool).toContainText(says);
      await press(page, "Import 2 scores", "Imported 2 scores.");
      await expect(button(tool, "Undo this import")).toBeVisible();
    });
  }
  expect(await publicBoard(ladder)).toHaveLength(10);
});

test("a column is corrected, remembered for the next file, and forgotten", async ({
  page,
  ladder,
}) => {
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const heading = "Name,Score,Moderated,Time";
  await chooseSheet(tool, [heading, "Ann,50,55,30"]);
  await expect(newPlayers(tool)).toHaveText(["2Ann5030 s"]);
  for (const needless of ["Worksheet", "Encoding", "Order of dates", "Time zone of the file"]) {
    await expect(tool.getByLabel(needless)).toHaveCount(0);
  }

  // The arrow keys pass Name on their way to Score, which must not cost the names their column.
  await picker(tool, "Moderated").focus();
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowDown");
  await expect(picker(tool, "Moderated")).toHaveValue("score");
  await expect(newPlayers(tool)).toHaveText(["2Ann5530 s"]);
  await expect(picker(tool, "Score")).toHaveValue("");
  await expect(picker(tool, "Moderated")).toBeFocused();
  await picker(tool, "Time").selectOption("Ignored");
  await expect(newPlayers(tool)).toHaveText(["2Ann55"]);

  await test.step("the choices outlast correcting the file", async () => {
    await chooseSheet(tool, [heading, "Ann,50,56,30"]);
    await expect(newPlayers(tool)).toHaveText(["2Ann56"]);
    await press(page, "Import 1 score", "Imported 1 score.");
    expect(await publicBoard(ladder)).toEqual(["Ann 56"]);
  });

  await page.reload();
  await chooseSheet(tool, ["Name,Score,Moderated", "Bob,60,66"]);
  await expect(newPlayers(tool)).toHaveText(["2Bob60"]);
  await expect(tool).not.toContainText(REMEMBERED);

  await chooseSheet(tool, [heading, "Bob,60,66,20"]);
  await expect(newPlayers(tool)).toHaveText(["2Bob66"]);
  await expect(tool).toContainText(REMEMBERED);
  await button(tool, "Forget those choices").click();
  await expect(newPlayers(tool)).toHaveText(["2Bob6020 s"]);
  await chooseSheet(tool, [heading, "Cy,70,77,10"]);
  await expect(newPlayers(tool)).toHaveText(["2Cy7010 s"]);
  await expect(tool).not.toContainText(REMEMBERED);
});

test("neither of two likely columns is chosen for the organiser", async ({ page, ladder }) => {
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const answers = [
    ["Score", "Score", "2Ann1"],
    ["Points", "Score", "2Ann2"],
    ["Score", "Ignored", "2Ann2"],
    ["Points", "Ignored", "2Ann1"],
  ];
  for (const [header, role, player] of answers) {
    await chooseSheet(tool, ["Name,Score,Points", "Ann,1,2"]);
    for (const rival of ["Score", "Points"]) {
      await expect(picker(tool, rival).locator(":checked")).toHaveText("Choose…");
      await expect(picker(tool, rival)).toHaveAccessibleDescription(/could be the score/);
    }
    await picker(tool, header).selectOption(role);
    await expect(newPlayers(tool)).toHaveText([player]);
    await button(tool, "Cancel").click();
  }
});

test("a time beside a date is used or ignored with one choice", async ({ page, ladder }) => {
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const answers = [
    ["Time", "Time taken", "2Ann19:30"],
    ["Time", "Ignored", "2Ann1"],
    ["Date", "Ignored", "2Ann19:30"],
  ];
  for (const [header, role, player] of answers) {
    await chooseSheet(tool, ["Name,Score,Date,Time", "Ann,1,2025-03-14,9:30"]);
    await expect(picker(tool, header).locator(":checked")).toHaveText("Choose…");
    await picker(tool, header).selectOption(role);
    await expect(newPlayers(tool)).toHaveText([player]);
    await button(tool, "Cancel").click();
  }
});

test("the latest choice wins, and a preview that gets no answer is made again", async ({
  page,
  ladder,
}) => {
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  await chooseSheet(tool, ["Name,Score,Second,Third", "Ann,1,2,3"]);
  await expect(newPlayers(tool)).toHaveText(["2Ann1"]);

  await page.route(/score%3ASecond/, () => {});
  await picker(tool, "Second").selectOption("Score");
  await expect(tool).toContainText("Checking sheet.csv…");
  await expect(importButton(tool)).toBeDisabled();

  await page.route(/score%3AThird/, (route) => route.abort(), { times: 1 });
  await picker(tool, "Third").selectOption("Score");
  await expect(tool.getByRole("alert")).toContainText("cannot be reached");
  await expect(importButton(tool)).toHaveCount(0);
  await button(tool, "Preview it again").click();
  await expect(newPlayers(tool)).toHaveText(["2Ann3"]);
});

test("headings that Ladder does not know are given their fields, on a phone", async ({
  openPage,
  ladder,
}) => {
  const page = await openPage(undefined, PHONE);
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const lines = ["Tulokset,,", "Etu,Suku,Tulos", "Aino,Laine,81"];
  await chooseSheet(tool, lines);
  await expect(tool.getByRole("alert")).toBeVisible();
  await tool.getByLabel("Row of the headings").fill("2");
  await picker(tool, "Etu").selectOption("Name");
  await picker(tool, "Suku").selectOption("Rest of the name");
  await picker(tool, "Tulos").selectOption("Score");
  await expect(newPlayers(tool)).toHaveText(["3Aino Laine81"]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await press(page, "Import 1 score", "Imported 1 score.");

  await chooseSheet(tool, [...lines, "Eero,Salo,64"]);
  await expect(newPlayers(tool)).toHaveText(["4Eero Salo64"]);
});

test("the encoding starts as that of the browser's language, and never garbles Unicode", async ({
  openPage,
  ladder,
}) => {
  const page = await openPage(undefined, { locale: "ko-KR" });
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  await chooseFile(tool, encode(["name,score", "김도윤,81"], "euc-kr"));
  await expect(tool.getByLabel("Encoding")).toHaveValue("euc-kr");
  await expect(tool.locator(".notice", { hasText: CHECK_NAMES })).toContainText("김도윤");

  await chooseFile(tool, encode(["name,score", "Ольга,70"], "windows-1251"));
  await expect(tool.getByLabel("Encoding")).toHaveValue("euc-kr");
  await tool.getByLabel("Encoding").selectOption("windows-1251");
  await expect(newPlayers(tool)).toHaveText(["2Ольга70"]);
  await press(page, "Import 1 score", "Imported 1 score.");

  await chooseFile(tool, encode(["name,score", "Пётр,60"], "windows-1251"));
  await expect(newPlayers(tool)).toHaveText(["2Пётр60"]);
  await expect(tool).toContainText(REMEMBERED);
  await expect(tool).toContainText(CHECK_NAMES);

  await chooseSheet(tool, ["name,score", "Zoë,50"]);
  await expect(newPlayers(tool)).toHaveText(["2Zoë50"]);
  await expect(tool.getByLabel("Encoding")).toHaveCount(0);
});

test("a worksheet is asked for, and is not assumed of another workbook", async ({
  page,
  ladder,
}) => {
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const worksheet = tool.getByLabel("Worksheet");
  const heat = (...row) => [["Name", "Score", "Moderated"], row];

  await chooseFile(tool, workbook({ May: heat("Ann", 1, 11), June: heat("Bob", 2, 22) }));
  await expect(worksheet).toHaveAccessibleDescription(/May.*June/);
  await expect(worksheet).toHaveValue("");
  await worksheet.selectOption("June");
  await expect(newPlayers(tool)).toHaveText(["2Bob2"]);
  await picker(tool, "Moderated").selectOption("Score");
  await expect(newPlayers(tool)).toHaveText(["2Bob22"]);
  await press(page, "Import 1 score", "Imported 1 score.");

  await chooseFile(tool, workbook({ July: heat("Cy", 3, 33) }));
  await expect(newPlayers(tool)).toHaveText(["2Cy33"]);

  await chooseFile(tool, workbook({ June: heat("Bob", 2, 22), August: heat("Di", 4, 44) }));
  await expect(worksheet).toHaveValue("");
  await worksheet.selectOption("August");
  await expect(newPlayers(tool)).toHaveText(["2Di44"]);
});

test("the order of dates and the zone are asked, never picked", async ({ page, ladder }) => {
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  const [order, zone] = [
    tool.getByLabel("Order of dates"),
    tool.getByLabel("Time zone of the file"),
  ];
  async function expectImportedAt(name, moment) {
    await expect(newPlayers(tool)).toContainText([name]);
    await press(page, "Import 1 score", "Imported 1 score.");
    await expect(button(tool, "Undo this import")).toBeVisible();
    const { entries } = await ladder.get("/api/leaderboard");
    const { submitted_at } = entries.find((entry) => entry.name === name);
    expect(new Date(submitted_at)).toEqual(new Date(moment));
  }

  await chooseSheet(tool, ["Name,Score,Timestamp", "Ann,90,3/4/2025 3:01:12 PM EST"]);
  await expect(order.or(zone).and(page.locator("[aria-invalid=true]"))).toBeFocused();
  await expect(order).toHaveValue("");
  await expect(importButton(tool)).toHaveCount(0);
  await order.selectOption("mdy");
  await expect(zone).toHaveAccessibleDescription(/EST/);
  await expect(zone).toHaveValue("");
  await zone.selectOption("America/New_York");
  await expectImportedAt("Ann", "2025-03-04T20:01:12Z");

  await chooseSheet(tool, ["Name,Score,Timestamp", "Bob,80,2/1/2025 9:00:00 AM EST"]);
  await expect(order).toHaveValue("mdy");
  await expectImportedAt("Bob", "2025-02-01T14:00:00Z");

  // This file shows its own order, which the remembered one must not overrule.
  await chooseSheet(tool, ["Name,Score,Timestamp", "Cy,70,25/1/2025 9:00:00 AM EST"]);
  await expectImportedAt("Cy", "2025-01-25T14:00:00Z");

  await chooseSheet(tool, ["Name,Score,Timestamp", "Di,60,1/25/2025 9:00:00 AM PST"]);
  await expect(zone).toHaveAccessibleDescription(/PST/);
  await expect(zone).toHaveValue("");
});

test("several columns can each be the score of a round", async ({ page, ladder }) => {
  await ladder.admin("PATCH", SETTINGS, { score_type: "cumulative", parts: ["Music", "Film"] });
  await openConsole(page, ladder, "Files");
  const tool = importer(page);
  await chooseSheet(tool, ["Team,Music,Film", "Larks,7,9"]);
  await expect(newPlayers(tool)).toHaveText(["2Larks16"]);
  await picker(tool, "Film").selectOption("Ignored");
  await expect(newPlayers(tool)).toHaveText(["2Larks7"]);
  await picker(tool, "Film").selectOption("Score of this round");
  await expect(newPlayers(tool)).toHaveText(["2Larks16"]);
});

test("a roster is read in the same way", async ({ page, ladder }) => {
  await openConsole(page, ladder);
  await goTo(page, "Set-up");
  const tool = card(page, "Roster");
  await chooseFile(tool, encode(["Name;Site;Email", "Renée;Lyon;r@example.org"], "windows-1252"));
  await expect(tool.locator(".notice", { hasText: CHECK_NAMES })).toContainText("Renée");
  await picker(tool, "Site").selectOption("Department");
  await expect(listed(tool, "Roster")).toHaveText([/RenéeLyon$/]);
  await press(page, "Use this one person", "The roster has one person.");
  const { people } = await ladder.admin("GET", `${GAME}/roster`);
  expect(people).toMatchObject([{ name: "Renée", department: "Lyon" }]);
});
