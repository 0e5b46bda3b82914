// What an import will change, player by player.
import { formatDuration, formatNumber, formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { identifiesByName } from "../../lib/rules.js";
import { html } from "../../lib/ui.js";
import { fullName } from "../game.js";
import { SheetTable, someOf } from "../sheet.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { ChangeKind, ImportResult, PlayerChange, TableEntry } from "./types.js" */

const t = translator({
  line: { en: "Line", zh: "行号" },
  player: { en: "Player", zh: "选手" },
  score: { en: "Score", zh: "分数" },
  time: { en: "Time", zh: "用时" },
  written: { en: "Written as", zh: "文件中写作" },
  more: {
    en: "{count} more are not shown.",
    one: "1 more is not shown.",
    zh: "另有 {count} 人未列出。",
  },
  becomes: { en: "becomes", zh: "变为" },
});

/** In the order in which they are shown: first those that the organiser may not expect. */
const TITLES = {
  removed: { en: "Removed from the table", zh: "将从榜单移除" },
  merged: { en: "Taken as one person", zh: "视为同一人" },
  not_on_roster: { en: "Not on the roster", zh: "不在名单上" },
  edited: { en: "Edited in the file", zh: "在文件中被修改过" },
  voided: { en: "Voided since an earlier import", zh: "导入后已被作废" },
  hidden: { en: "Hidden players", zh: "已隐藏的选手" },
  changed: { en: "Changed", zh: "有变动" },
  new: { en: "New players", zh: "新增选手" },
  attempt: { en: "Other attempts", zh: "其他成绩" },
};

const HINTS = {
  merged: {
    en: "If these are different people, give each an ID or a department in the file.",
    zh: "如果不是同一人，请在文件中为每人填写工号或部门。",
  },
  not_on_roster: {
    en: "They will be ranked. Check for misspelt names.",
    zh: "他们也会参与排名，请检查姓名是否写错。",
  },
  edited: {
    en: "Adding leaves these scores as they are. To apply the edits, choose “Replace the table”.",
    zh: "追加不会改动这些成绩。要应用修改，请选择“替换榜单”。",
  },
  voided: {
    en: "Adding leaves these scores voided. To count them again, choose “Replace the table”.",
    zh: "追加后这些成绩仍然作废。要重新计入，请选择“替换榜单”。",
  },
  hidden: { en: "They stay hidden.", zh: "导入后仍然隐藏。" },
  attempt: {
    en: "Their attempts change, but the score that counts stays the same.",
    zh: "他们的提交记录有增减，但计入榜单的成绩不变。",
  },
};

const title = translator(TITLES);
const hint = translator(HINTS);

const KINDS = /** @type {ChangeKind[]} */ (Object.keys(TITLES));
const WARNINGS = ["removed", "merged", "not_on_roster", "edited", "voided"];
const MOST_LINES = 3;

/** @param {{game: Game, result: ImportResult}} props */
export function Effects({ game, result: { counts, changes, mode } }) {
  return KINDS.map((kind) => {
    const count = counts[kind];
    if (!count) return null;
    const listed = changes.filter((change) => change.kind === kind);
    const pointsToReplace = kind === "edited" || kind === "voided";
    const hasHint = kind in HINTS && !(pointsToReplace && mode === "replace");
    return html`
      <div key=${kind} class="effect" data-kind=${kind}>
        <h4 class="cluster">
          ${title(kind)}
          <span class=${WARNINGS.includes(kind) ? "badge warn" : "badge"}
            >${formatNumber(count)}</span
          >
        </h4>
        ${hasHint && html`<p class="hint">${hint(/** @type {keyof typeof HINTS} */ (kind))}</p>`}
        <${SheetTable} label=${title(kind)} ...${tableOf(game, listed)} />
        ${count > listed.length && html`<p class="hint">${t("more", { count: count - listed.length })}</p>`}
      </div>
    `;
  });
}

/**
 * The columns that say something about these changes.
 * @param {Game} game
 * @param {PlayerChange[]} changes
 */
function tableOf(game, changes) {
  /** @type {[heading: string, cell: (change: PlayerChange) => unknown][]} */
  const columns = [];
  if (changes.some(({ lines }) => lines?.length)) {
    columns.push([t("line"), ({ lines = [] }) => someOf(lines.map(String), MOST_LINES)]);
  }
  columns.push([t("player"), (change) => who(game, change)]);
  if (changes.some(({ names }) => names?.length)) {
    columns.push([t("written"), ({ names = [] }) => someOf(names)]);
  }
  columns.push([t("score"), (change) => compare(change, ({ score }) => formatScore(game, score))]);
  if (changes.some((change) => change.time_spent || change.was?.time_spent)) {
    columns.push([t("time"), (change) => compare(change, (it) => formatDuration(it.time_spent))]);
  }
  return {
    headings: columns.map(([heading]) => heading),
    rows: changes.map((change) => columns.map(([, cell]) => cell(change))),
  };
}

/**
 * @param {Game} game
 * @param {PlayerChange} change
 */
function who(game, change) {
  const { user_id, name } = change;
  const showsId = !identifiesByName(game) && name && name !== user_id;
  return html`${compare(change, (entry) => fullName({ user_id, ...entry }))}${showsId && html` <span class="hint">${user_id}</span>`}`;
}

/**
 * "Before → after", or one value where it stays the same.
 * @param {PlayerChange} change
 * @param {(entry: TableEntry) => string} show
 */
function compare(change, show) {
  const before = change.was && show(change.was);
  const after = show(change);
  if (change.kind === "removed") return html`<bdi>${before ?? after}</bdi>`;
  if (!before || before === after) return html`<bdi>${after}</bdi>`;
  return html`<bdi class="muted">${before}</bdi>${" "}<span role="img" aria-label=${t("becomes")}
      >→</span
    >${" "}<strong><bdi>${after}</bdi></strong>`;
}
