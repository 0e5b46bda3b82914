// Importing a sheet of results: whether it adds to the table or replaces it, and what that will do.
import { formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { identifiesByName, namedParts, takesTime } from "../../lib/rules.js";
import { can } from "../../lib/server.js";
import { html } from "../../lib/ui.js";
import { Choices } from "../form.js";
import { Card, Figures } from "../parts.js";
import { someOf } from "../sheet.js";
import { Effects } from "./effects.js";
import { Imported, SheetUpload } from "./upload.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { Desk } from "../types.js" */
/** @import { Choices as SheetChoices, FieldName, ImportResult, Preview } from "./types.js" */
/** @import { Purpose } from "./upload.js" */

const t = translator({
  title: { en: "Import results", zh: "导入成绩" },
  hint: {
    en: "An Excel or CSV sheet with names and scores, such as an export from Google Forms, Microsoft Forms, Kahoot or Moodle, or a JSON export from Ladder. The scores join the present round.",
    zh: "支持含姓名和分数的 Excel 或 CSV 表格（如问卷星、Microsoft Forms 导出的文件），以及 Ladder 导出的 JSON。成绩将计入本轮。",
  },
  gameHint: {
    en: "An Excel or CSV sheet with the headings User ID and Score, or a JSON export from Ladder. Name, Time and Date are optional; a date puts the score in that day’s boards.",
    zh: "支持含“用户ID、分数”列的 Excel 或 CSV 表格，以及 Ladder 导出的 JSON。“姓名、用时、日期”可选；带日期的成绩会计入当时的榜单。",
  },
  choose: { en: "Choose a file of results", zh: "选择成绩文件" },

  mode: { en: "What to do with the file", zh: "导入方式" },
  add: { en: "Add to the table", zh: "追加到榜单" },
  addHint: {
    en: "Its new rows become scores. Everything that is here stays.",
    zh: "新的行计为成绩，现有成绩全部保留。",
  },
  replace: { en: "Replace the table", zh: "替换榜单" },
  replaceHint: {
    en: "The table becomes what the file says, and anyone who is not in it is removed. Use this for an export that you have edited.",
    zh: "榜单以文件为准，不在文件中的人将被移除。适合导入修改过的导出文件。",
  },
  removesHint: {
    en: "The table becomes what the file says. This removes {count} people who are not in the file.",
    one: "The table becomes what the file says. This removes 1 person who is not in the file.",
    zh: "榜单以文件为准，不在文件中的 {count} 人将被移除。",
  },
  undated: {
    en: "{count} rows have no date",
    one: "1 row has no date",
    zh: "有 {count} 行没有日期",
  },
  noDate: { en: "Rows with no date", zh: "没有日期的行" },
  allTime: { en: "All-time board only", zh: "只计入总榜" },
  allTimeHint: {
    en: "Otherwise they count as made now, on the boards of this day, week and month too.",
    zh: "否则视为此刻的成绩，也会计入当前的日榜、周榜和月榜。",
  },

  scores: { en: "New scores", zh: "新增成绩" },
  players: { en: "Players", zh: "选手" },
  duplicates: { en: "Already here", zh: "已导入过" },
  newDepartments: { en: "These departments will be added: {names}.", zh: "将新增部门：{names}。" },
  possibleRepeats: {
    en: "{count} rows have no date and equal rows of an earlier sheet. They will count again: remove them unless they are new results.",
    one: "1 row has no date and equals a row of an earlier sheet. It will count again: remove it unless it is a new result.",
    zh: "有 {count} 行没有日期，且与之前导入的行相同，导入后会再计一次。如果不是新成绩，请先删除。",
  },
  nothingNew: {
    en: "All of this file is here already, so there is nothing to import.",
    zh: "这个文件里的成绩都已导入过，无需重复导入。",
  },
  nothingAdded: {
    en: "Adding this file would change nothing, but it differs from the table as listed below.",
    zh: "追加这个文件不会带来任何变化，但它与榜单有以下不同。",
  },
  importedBefore: {
    en: "This file was already imported, so there is nothing to import.",
    zh: "这个文件此前已经导入，无需重复导入。",
  },

  commit: { en: "Import {count} scores", one: "Import 1 score", zh: "导入 {count} 条成绩" },
  commitChanges: { en: "Import the changes", zh: "导入这些变动" },
  commitReplace: { en: "Import and replace", zh: "导入并替换" },
  commitRemoving: {
    en: "Import and remove {count} people",
    one: "Import and remove 1 person",
    zh: "导入并移除 {count} 人",
  },
  done: { en: "Imported {count} scores.", one: "Imported 1 score.", zh: "已导入 {count} 条成绩。" },
  doneChanges: { en: "Imported the changes.", zh: "已导入这些变动。" },
  doneReplace: { en: "Replaced the table.", zh: "已替换榜单。" },
  doneRemoving: {
    en: "Replaced the table, and removed {count} people.",
    one: "Replaced the table, and removed 1 person.",
    zh: "已替换榜单，移除了 {count} 人。",
  },
  doneBefore: { en: "This file was already imported.", zh: "这个文件此前已经导入。" },
  doneNothing: {
    en: "All of this file was here already, so nothing changed.",
    zh: "这个文件里的成绩都已存在，没有任何变化。",
  },
});

/** @param {{desk: Desk}} props */
export function Import({ desk }) {
  const { game, client } = desk;

  /** @type {Purpose<ImportResult>} */
  const purpose = {
    name: "results",
    label: t("choose"),
    accept: ".xlsx,.csv,.tsv,.txt,.json",
    fields: fieldsOf(game),
    send: client.importResults,
    names: ({ changes }) => changes.flatMap(({ name = "", department = "" }) => [name, department]),
    options: (preview, choose) =>
      html`<${Options} game=${game} preview=${preview} choose=${choose} />`,
    preview: (result, again) => html`<${Outlook} desk=${desk} result=${result} again=${again} />`,
    commitLabel,
    isOutdated: removesMore,
    done(result) {
      const isStored = result.has_changes || result.already_imported;
      return {
        text: whatWasDone(result),
        undo: isStored ? () => client.undoImport(result.id) : undefined,
      };
    },
  };

  return html`
    <${Card} title=${t("title")} hint=${t(identifiesByName(game) ? "hint" : "gameHint")}>
      <${SheetUpload} desk=${desk} purpose=${purpose} />
    <//>
  `;
}

/** @param {Game} game */
function fieldsOf(game) {
  /** @type {FieldName[]} */
  const fields = ["name", "user_id", "department", "team", "score"];
  if (namedParts(game).length > 0) fields.push("part");
  if (game.score_type === "cumulative") fields.push("part_name");
  if (takesTime(game)) fields.push("time_spent", "started_at");
  fields.push("submitted_at");
  return fields;
}

/** @param {ImportResult} result */
function commitLabel({ has_changes, mode, imported, counts: { removed } }) {
  if (!has_changes) return false;
  if (removed) return t("commitRemoving", { count: removed });
  if (mode === "replace") return t("commitReplace");
  return imported > 0 ? t("commit", { count: imported }) : t("commitChanges");
}

/**
 * Whether replacing would now remove people who have joined the table since the preview.
 * @param {ImportResult} seen
 * @param {() => Promise<ImportResult>} previewNow
 */
async function removesMore(seen, previewNow) {
  if (seen.mode !== "replace") return false;
  const { removed = 0 } = (await previewNow()).counts;
  return removed > (seen.counts.removed ?? 0);
}

/** @param {ImportResult} result */
function whatWasDone({ already_imported, has_changes, mode, imported, counts: { removed } }) {
  if (already_imported) return t("doneBefore");
  if (!has_changes) return t("doneNothing");
  if (removed) return t("doneRemoving", { count: removed });
  if (mode === "replace") return t("doneReplace");
  return imported > 0 ? t("done", { count: imported }) : t("doneChanges");
}

/** @param {{game: Game, preview: Preview<ImportResult>, choose: (change: SheetChoices) => void}} props */
function Options({ game, preview: { choices, result, error }, choose }) {
  const question = error?.field === "mode" && error;
  const removed = result?.counts.removed;
  const replaceHint = removed ? t("removesHint", { count: removed }) : t("replaceHint");
  const undated = result?.undated ?? 0;
  const hasPeriods = can("periods") && game.dimensions.some((dimension) => dimension !== "alltime");

  return html`
    ${
      (result || question || choices.mode) &&
      html`<${Choices}
        name="mode"
        label=${t("mode")}
        value=${choices.mode ?? result?.mode ?? ""}
        onValue=${(/** @type {string} */ mode) => choose({ mode })}
        mistake=${question}
        choices=${[
          { value: "add", label: t("add"), hint: t("addHint") },
          { value: "replace", label: t("replace"), hint: replaceHint },
        ]}
      />`
    }
    ${
      hasPeriods &&
      (undated > 0 || choices.all_time !== undefined) &&
      html`<${Choices}
        several
        name="all_time"
        label=${undated > 0 ? t("undated", { count: undated }) : t("noDate")}
        value=${choices.all_time ? "only" : ""}
        onValue=${(/** @type {string} */ ticked) => choose({ all_time: ticked !== "" })}
        choices=${[{ value: "only", label: t("allTime"), hint: t("allTimeHint") }]}
      />`
    }
  `;
}

/** @param {{desk: Desk, result: ImportResult, again: () => void}} props */
function Outlook({ desk, result, again }) {
  const { imported, duplicates, possible_repeats, players, new_departments, counts } = result;
  const figures = [
    [t("scores"), formatNumber(imported)],
    [t("players"), formatNumber(players)],
    [t("duplicates"), formatNumber(duplicates)],
  ];

  function whyNothing() {
    if (counts.edited || counts.voided)
      return html`<p class="notice warn">${t("nothingAdded")}</p>`;
    if (!result.already_imported) return html`<p class="notice">${t("nothingNew")}</p>`;
    const undo = () => desk.client.undoImport(result.id).then(again);
    return html`<${Imported} desk=${desk} text=${t("importedBefore")} undo=${undo} />`;
  }

  return html`
    <${Figures} figures=${figures} />
    ${!result.has_changes && whyNothing()}
    ${
      possible_repeats > 0 &&
      html`<p class="notice warn">${t("possibleRepeats", { count: possible_repeats })}</p>`
    }
    ${
      new_departments.length > 0 &&
      html`<p class="notice warn">${t("newDepartments", { names: someOf(new_departments) })}</p>`
    }
    <${Effects} game=${desk.game} result=${result} />
  `;
}
