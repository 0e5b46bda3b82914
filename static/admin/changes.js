// The log of what the organiser changed, and when.
import { formatMoment, formatNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html, useState } from "../lib/ui.js";
import { Loaded, useLoad } from "./loading.js";
import { Card, listOf, ShowMore } from "./parts.js";
import { settingLabel } from "./settings.js";

/** @import { Change, Desk } from "./types.js" */

const t = translator({
  title: { en: "Log of changes", zh: "操作记录" },
  none: { en: "Nothing has been changed.", zh: "还没有任何操作。" },
  podiumDown: { en: "Took the podium down", zh: "收起领奖台" },
  revealed: { en: "Revealed place {place}", zh: "揭晓第 {place} 名" },
  other: { en: "Another change ({kind})", zh: "其他操作（{kind}）" },
  person: { en: "{name} ({department})", zh: "{name}（{department}）" },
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
  void: { en: "Voided {score} by {who}", zh: "作废{who}的 {score} 分" },
  restore: { en: "Restored {score} by {who}", zh: "恢复{who}的 {score} 分" },
  rejected: { en: "Rejected {score} by {who}", zh: "驳回{who}的 {score} 分" },
  confirmed: { en: "Confirmed {score} by {who} after all", zh: "改为通过{who}的 {score} 分" },
  entry: { en: "Entered {score} for {who}", zh: "为{who}录入 {score} 分" },
  hide: { en: "Hid {who}", zh: "隐藏{who}" },
  unhide: { en: "Showed {who} again", zh: "恢复显示{who}" },
  import: { en: "Imported {count} scores", one: "Imported 1 score", zh: "导入 {count} 条成绩" },
  erase: { en: "Erased a user", zh: "删除了一位用户" },
  profile: { en: "Updated the profile of {who}", zh: "更新了{who}的资料" },
  roster: { en: "Set a roster of {count}", zh: "导入 {count} 人的名单" },
};

const phrase = translator(KINDS);

const FIRST_PAGE = 8;
const LONGEST_PAGE = 100;

/** @param {Change} change */
function describe({ kind, verdict, game, fields = [], name = "", department, score, count = 0 }) {
  if (kind === "podium" && game) {
    const { shown, revealed } = game.podium;
    if (!shown) return t("podiumDown");
    if (revealed > 0) return t("revealed", { place: 4 - revealed });
  }
  if (!Object.hasOwn(KINDS, kind)) return t("other", { kind });
  return phrase(/** @type {keyof typeof KINDS} */ (verdict ?? kind), {
    who: department ? t("person", { name, department }) : name,
    score: formatNumber(score),
    settings: listOf(fields.map(settingLabel)),
    round: game?.round ?? "",
    count,
  });
}

/**
 * @param {Desk} desk
 * @param {number} count
 */
export async function newestChanges({ client }, count) {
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

  /** @param {Change} change */
  const row = (change) => html`
    <li key=${change.seq}>
      <time class="hint" datetime=${change.at}>${formatMoment(change.at)}</time>
      <p>${describe(change)}</p>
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
