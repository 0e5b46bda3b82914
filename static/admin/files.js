// Importing a sheet of results, and exporting any round.
import { formatDuration, formatMoment, formatNumber, formatScore } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { identifiesByName, requiresTime } from "../lib/rules.js";
import { html } from "../lib/ui.js";
import { Downloads } from "./download.js";
import { columnsOf } from "./game.js";
import { Loaded, useLoad } from "./loading.js";
import { Card, Figures, listOf } from "./parts.js";
import { SheetTable, SheetUpload } from "./sheet.js";

/** @import { Desk, ImportResult, Round } from "./types.js" */

const t = translator({
  import: { en: "Import results", zh: "导入成绩" },
  importHint: {
    en: "An Excel or CSV sheet with the headings Name, Department, Score and Time, or a JSON export from Ladder. The scores join the present round.",
    zh: "支持含“姓名、部门、分数、用时”列的 Excel 或 CSV 表格，以及 Ladder 导出的 JSON。成绩将计入本轮。",
  },
  untimedHint: {
    en: "An Excel or CSV sheet with the headings Name, Department and Score, or a JSON export from Ladder. The scores join the present round.",
    zh: "支持含“姓名、部门、分数”列的 Excel 或 CSV 表格，以及 Ladder 导出的 JSON。成绩将计入本轮。",
  },
  gameHint: {
    en: "An Excel or CSV sheet with the headings User ID and Score, or a JSON export from Ladder. Name, Time and Date are optional; a date puts the score in that day’s boards.",
    zh: "支持含“用户ID、分数”列的 Excel 或 CSV 表格，以及 Ladder 导出的 JSON。“姓名、用时、日期”可选；带日期的成绩会计入当时的榜单。",
  },
  choose: { en: "Choose a file of results", zh: "选择成绩文件" },
  scores: { en: "New scores", zh: "新增成绩" },
  players: { en: "Players", zh: "选手" },
  duplicates: { en: "Already here", zh: "已导入过" },
  newDepartments: { en: "These departments will be added: {names}.", zh: "将新增部门：{names}。" },
  possibleRepeats: {
    en: "{count} rows have no date and equal rows of an earlier sheet. They will count again: remove them unless they are new results.",
    one: "1 row has no date and equals a row of an earlier sheet. It will count again: remove it unless it is a new result.",
    zh: "有 {count} 行没有日期，且与之前导入的行相同，导入后会再计一次。如果不是新成绩，请先删除。",
  },
  others: { en: "{count} more", zh: "另外 {count} 个" },
  nothingNew: {
    en: "All of this file is here already, so there is nothing to import.",
    zh: "这个文件里的成绩都已导入过，无需重复导入。",
  },
  line: { en: "Line", zh: "行号" },
  score: { en: "Score", zh: "分数" },
  time: { en: "Time", zh: "用时" },
  firstRows: { en: "The first {count} rows are shown.", zh: "仅显示前 {count} 行。" },
  commit: { en: "Import {count} scores", one: "Import 1 score", zh: "导入 {count} 条成绩" },
  done: { en: "Imported {count} scores.", one: "Imported 1 score.", zh: "已导入 {count} 条成绩。" },
  doneBefore: { en: "This file had been imported already.", zh: "这个文件此前已经导入。" },
  export: { en: "Export", zh: "导出成绩" },
  exportHint: {
    en: "Excel and CSV hold the true standings, even while frozen. JSON holds every attempt, as a backup.",
    zh: "Excel 和 CSV 是真实排名（封榜时也一样）；JSON 含每一次提交，可用作备份。",
  },
  round: { en: "Round {round}", zh: "第 {round} 轮" },
  present: { en: "The present round, since {from}", zh: "本轮，始于 {from}" },
  past: { en: "{from} to {to}", zh: "{from} 至 {to}" },
});

/** @param {{desk: Desk}} props */
export function Files({ desk }) {
  return html`<div class="columns"><${Import} desk=${desk} /><${Export} desk=${desk} /></div>`;
}

/** @param {{desk: Desk}} props */
function Import({ desk }) {
  const namesHint = requiresTime(desk.game) ? "importHint" : "untimedHint";
  return html`
    <${Card} title=${t("import")} hint=${t(identifiesByName(desk.game) ? namesHint : "gameHint")}>
      <${SheetUpload}
        desk=${desk}
        label=${t("choose")}
        accept=".xlsx,.csv,.tsv,.txt,.json"
        send=${desk.client.importResults}
        preview=${(/** @type {ImportResult} */ result) => previewImport(desk, result)}
        commitLabel=${(/** @type {ImportResult} */ { imported: count }) => count > 0 && t("commit", { count })}
        done=${(/** @type {ImportResult} */ { imported: count }) => t(count > 0 ? "done" : "doneBefore", { count })}
      />
    <//>
  `;
}

/**
 * @param {Desk} desk
 * @param {ImportResult} result
 */
function previewImport({ game }, result) {
  const { imported, duplicates, possible_repeats, players, new_departments, preview } = result;
  const who = columnsOf(
    identifiesByName(game) ? preview.map((row) => ({ ...row, user_id: "" })) : preview,
  );
  const figures = [
    [t("scores"), formatNumber(imported)],
    [t("players"), formatNumber(players)],
    [t("duplicates"), formatNumber(duplicates)],
  ];
  const timed = requiresTime(game) || preview.some((row) => row.time_spent);
  const rows = preview.map((row) => [
    row.line,
    ...who.cells(row),
    formatScore(game, row.score),
    ...(timed ? [formatDuration(row.time_spent)] : []),
  ]);
  const headings = [t("line"), ...who.headings, t("score"), ...(timed ? [t("time")] : [])];
  return html`
    <${Figures} figures=${figures} />
    ${imported === 0 && html`<p class="notice">${t("nothingNew")}</p>`}
    ${
      possible_repeats > 0 &&
      html`<p class="notice warn">${t("possibleRepeats", { count: possible_repeats })}</p>`
    }
    ${
      new_departments.length > 0 &&
      html`<p class="notice warn">${t("newDepartments", { names: someOf(new_departments) })}</p>`
    }
    <${SheetTable} label=${t("scores")} headings=${headings} rows=${rows} />
    ${
      imported + duplicates > rows.length &&
      html`<p class="hint">${t("firstRows", { count: rows.length })}</p>`
    }
  `;
}

/** @param {{desk: Desk}} props */
function Export({ desk }) {
  const rounds = useLoad(desk, desk.client.rounds, []);

  /** @param {Round} round */
  function row({ round, started_at, ended_at }) {
    const from = formatMoment(started_at);
    return html`
      <li key=${round} class="round">
        <h3>${t("round", { round })}</h3>
        <p class="hint">
          ${ended_at ? t("past", { from, to: formatMoment(ended_at) }) : t("present", { from })}
        </p>
        <${ResultDownloads} desk=${desk} round=${round} />
      </li>
    `;
  }

  /** @param {{rounds: Round[]}} all */
  const list = (all) =>
    html`<ul class="rows">
      ${all.rounds.toSorted((a, b) => b.round - a.round).map(row)}
    </ul>`;

  return html`
    <${Card} title=${t("export")} hint=${t("exportHint")}>
      <${Loaded} reading=${rounds}>${list}<//>
    <//>
  `;
}

/** @param {{desk: Desk, round: number}} props */
export function ResultDownloads({ desk, round }) {
  return html`<${Downloads}
    desk=${desk}
    formats=${["xlsx", "csv", "json"]}
    fetchFile=${(/** @type {string} */ format) => desk.client.exportResults(format, round)}
  />`;
}

/**
 * A list short enough to leave the Import button in sight.
 * @param {string[]} names
 */
function someOf(names) {
  const shown = 10;
  if (names.length <= shown) return listOf(names);
  const others = t("others", { count: formatNumber(names.length - shown) });
  return listOf([...names.slice(0, shown), others]);
}
