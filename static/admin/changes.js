// The log of what the organiser changed, and when.
import { formatMoment, formatScore } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html, useState } from "../lib/ui.js";
import { Action } from "./actions.js";
import { fullName } from "./game.js";
import { Loaded, useLoad } from "./loading.js";
import { Card, listOf, ShowMore } from "./parts.js";
import { settingLabel } from "./settings.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Change, Desk } from "./types.js" */

const t = translator({
  title: { en: "Log of changes", zh: "操作记录" },
  none: { en: "Nothing has been changed.", zh: "还没有任何操作。" },
  podiumDown: { en: "Took the podium down", zh: "收起领奖台" },
  revealed: { en: "Revealed place {place}", zh: "揭晓第 {place} 名" },
  other: { en: "Another change ({kind})", zh: "其他操作（{kind}）" },
  replaced: { en: "Replaced the table with a file", zh: "用文件替换了榜单" },
  importUndone: { en: "Undid an import", zh: "撤销了一次导入" },
  unmerged: { en: "Unmerged {who}", zh: "取消合并{who}" },
  inPart: { en: "{change} · {part}", zh: "{change} · {part}" },
  undoing: { en: "Undo: {change}", zh: "撤销：{change}" },
  undo: { en: "Undo", zh: "撤销" },
  undone: { en: "Undone.", zh: "已撤销。" },
});

const KINDS = {
  create: { en: "The contest was created", zh: "比赛已创建" },
  settings: { en: "Changed: {settings}", zh: "修改了{settings}" },
  freeze: { en: "Froze the board", zh: "封榜" },
  unfreeze: { en: "Unfroze the board", zh: "解除封榜" },
  close: { en: "Closed the contest", zh: "结束比赛" },
  reopen: { en: "Reopened the contest", zh: "重新开放比赛" },
  podium: { en: "Showed the podium", zh: "显示领奖台" },
  reset: { en: "Started round {round}", zh: "开始第 {round} 轮" },
  void: { en: "Voided {score} by {who}", zh: "作废{who}的成绩 {score}" },
  restore: { en: "Restored {score} by {who}", zh: "恢复{who}的成绩 {score}" },
  rejected: { en: "Rejected {score} by {who}", zh: "驳回{who}的成绩 {score}" },
  confirmed: { en: "Confirmed {score} by {who} after all", zh: "改为通过{who}的成绩 {score}" },
  entry: { en: "Entered {score} for {who}", zh: "为{who}录入成绩 {score}" },
  hide: { en: "Hid {who}", zh: "隐藏{who}" },
  unhide: { en: "Showed {who} again", zh: "恢复显示{who}" },
  ban: { en: "Banned {who}", zh: "封禁{who}" },
  unban: { en: "Lifted the ban on {who}", zh: "解除对{who}的封禁" },
  import: { en: "Imported {count} scores", one: "Imported 1 score", zh: "导入 {count} 条成绩" },
  edit: { en: "Changed {was} to {who}", zh: "将{was}改为{who}" },
  amend: {
    en: "Corrected {wasScore} to {score} for {who}",
    zh: "将{who}的 {wasScore} 更正为 {score}",
  },
  merge: { en: "Merged {who} into {into}", zh: "将{who}并入{into}" },
  link: { en: "Replaced the link of {who}", zh: "更换了{who}的专属链接" },
  people: { en: "Renamed {from} to {to}", zh: "将{from}更名为{to}" },
  erase: { en: "Erased a user", zh: "删除了一位用户" },
  profile: { en: "Updated the profile of {who}", zh: "更新了{who}的资料" },
  roster: { en: "Set a roster of {count}", zh: "导入 {count} 人的名单" },
};

const phrase = translator(KINDS);

const FIRST_PAGE = 8;
const LONGEST_PAGE = 100;

/**
 * @param {Change} change
 * @param {Game} rules
 */
function describe(change, rules) {
  if (change.kind === "import" && change.undoes) return t("importUndone");
  let words = whatWasDone(change, rules);
  if (change.part) words = t("inPart", { change: words, part: change.part });
  return change.undoes ? t("undoing", { change: words }) : words;
}

/**
 * @param {Change} change
 * @param {Game} rules
 */
function whatWasDone(change, rules) {
  const { kind, verdict, game, fields = [], was = {}, into, group, score, count = 0 } = change;
  const who = fullName(change);
  if (kind === "podium" && game) {
    const { shown, revealed } = game.podium;
    if (!shown) return t("podiumDown");
    if (revealed > 0) return t("revealed", { place: 4 - revealed });
  }
  if (kind === "merge" && !into) return t("unmerged", { who });
  if (kind === "import" && change.mode === "replace") return t("replaced");
  if (!Object.hasOwn(KINDS, kind)) return t("other", { kind });
  // `was` leaves out a group that the player did not have.
  const blanks = Object.fromEntries(fields.map((field) => [field, ""]));
  return phrase(/** @type {keyof typeof KINDS} */ (verdict ?? kind), {
    ...group,
    who,
    was: fullName({ ...change, ...blanks, ...was }),
    into: fullName(into ?? {}),
    score: formatScore(rules, score),
    wasScore: formatScore(rules, was.score),
    settings: listOf(fields.map(settingLabel)),
    round: game?.round ?? "",
    count,
  });
}

/**
 * Whether a setting still has the value that the game began with, because nobody has chosen one.
 * @param {Desk} desk
 * @param {string} setting
 */
export async function wasNeverChanged(desk, setting) {
  const changes = await newestChanges(desk, Infinity);
  return !changes.some(({ kind, fields }) => kind === "settings" && fields?.includes(setting));
}

/**
 * @param {Desk} desk
 * @param {number} count
 */
async function newestChanges({ client }, count) {
  /** @type {Change[]} */
  const all = [];
  while (all.length < count) {
    const limit = Math.min(count - all.length, LONGEST_PAGE);
    const { changes } = await client.changes({ limit, before: all.at(-1)?.seq });
    all.push(...changes);
    if (changes.length < limit) break;
  }
  return all;
}

/** @param {{desk: Desk}} props */
export function Changes({ desk }) {
  const [count, setCount] = useState(FIRST_PAGE);
  // One more than is shown tells whether there are more.
  const log = useLoad(desk, (/** @type {number} */ most) => newestChanges(desk, most), [count + 1]);

  const undone = new Set(log.shown?.map(({ undoes }) => undoes));

  /** @param {Change} change */
  const undo = ({ id, kind }) => html`
    <${Action}
      desk=${desk}
      look="small quiet"
      run=${() => (kind === "import" ? desk.client.undoImport(id) : desk.client.undo(id))}
      done=${t("undone")}
    >
      ${t("undo")}
    <//>
  `;

  /** @param {Change} change */
  const row = (change) => html`
    <li key=${change.seq}>
      <time class="hint" datetime=${change.at}>${formatMoment(change.at)}</time>
      <div class="cluster">
        <p class="grow">${describe(change, desk.game)}</p>
        ${desk.may("organise") && change.undoable && !undone.has(change.id) && undo(change)}
      </div>
    </li>
  `;

  /** @param {Change[]} changes */
  const list = (changes) => html`
    <ol class="log">
      ${changes.slice(0, count).map(row)}
    </ol>
    ${changes.length === 0 && html`<p class="muted">${t("none")}</p>`}
    ${changes.length > count && html`<${ShowMore} onClick=${() => setCount(count * 4)} />`}
  `;

  return html`<${Card} title=${t("title")}><${Loaded} reading=${log}>${list}<//><//>`;
}
