// Finding attempts, and voiding or restoring one.
import { formatDuration, formatMoment, formatScore } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { classes, html, useState } from "../lib/ui.js";
import { Action } from "./actions.js";
import { Correction } from "./amend.js";
import { fullName, nameOf, withNamesakes } from "./game.js";
import { HideSwitch } from "./hiding.js";
import { Loaded, useLoad } from "./loading.js";
import { Card, PlayerButton } from "./parts.js";
import { PersonSearch } from "./picker.js";
import { Unmerge } from "./player.js";
import { attemptsMatching, Rest, useAfterPause } from "./search.js";

/** @import { Person } from "../lib/types.js" */
/** @import { Attempt, Desk } from "./types.js" */

const t = translator({
  title: { en: "Attempts", zh: "提交记录" },
  hint: {
    en: "Correct a wrong score, or void one that should not count. Choose a name to rename, move or merge that player. All of it can be undone.",
    zh: "填错的成绩可以更正，不该计入的可以作废。点击姓名，可改名、调整部门或合并选手。所有操作都可撤销。",
  },
  scoresHint: {
    en: "Correct a wrong score, or void one that should not count. A voided score can be restored.",
    zh: "填错的成绩可以更正，不该计入的可以作废。作废的成绩可以恢复。",
  },
  find: { en: "Find a player", zh: "查找选手" },
  allOf: { en: "Attempts by {name}, oldest first", zh: "{name} 的提交记录，从早到晚" },
  everyone: { en: "Show everyone", zh: "查看所有人" },
  none: { en: "No attempts in this round yet.", zh: "本轮还没有提交记录。" },
  noMatch: { en: "No name contains “{query}”.", zh: "没有姓名包含“{query}”的选手。" },
  took: { en: "Took {time}", zh: "用时 {time}" },
  voided: { en: "Voided", zh: "已作废" },
  pending: { en: "Being screened", zh: "审核中" },
  suspicious: { en: "Held for review", zh: "可疑，待复核" },
  rejected: { en: "Rejected", zh: "已驳回" },
  appealed: { en: "Appealed", zh: "已申诉" },
  hidden: { en: "Hidden", zh: "已隐藏" },
  organiser: { en: "entered in the console", zh: "控制台录入" },
  corrected: { en: "corrected", zh: "已更正" },
  merged: { en: "from a merged player", zh: "来自被合并的选手" },
  import: { en: "imported", zh: "表格导入" },
  correct: { en: "Correct", zh: "更正" },
  void: { en: "Void", zh: "作废" },
  restore: { en: "Restore", zh: "恢复" },
  overruleTitle: { en: "Overrule the verdict?", zh: "推翻审核结论？" },
  overruleText: {
    en: "{name}’s score of {score} was rejected in review. Restoring it overrules that verdict, and the score counts again.",
    zh: "{name} 的成绩 {score} 已在审核中被驳回。恢复会推翻该结论，这条成绩将重新计入排名。",
  },
  overrule: { en: "Overrule and restore", zh: "推翻并恢复" },
  didVoid: { en: "Voided {name}’s score of {score}.", zh: "已作废 {name} 的成绩 {score}。" },
  didRestore: { en: "Restored {name}’s score of {score}.", zh: "已恢复 {name} 的成绩 {score}。" },
});

const PAGE_SIZE = 10;
const PLAYER_PAGE_SIZE = 1000;

/** @param {{desk: Desk}} props */
export function Attempts({ desk }) {
  const [typed, setTyped] = useState("");
  const [longer, setLonger] = useState({ list: "", count: 0 });
  const { player } = desk;
  const sought = useAfterPause(typed.trim());
  const query = player ? "" : sought;

  /**
   * @param {{user_id?: string, q?: string | null}} filter
   * @param {number} count
   */
  async function load(filter, count) {
    return { ...(await attemptsMatching(desk, filter, count)), query };
  }
  const filter = player ? { user_id: player.user_id } : { q: query || null };
  const firstCount = player ? PLAYER_PAGE_SIZE : PAGE_SIZE;
  // "Show more" lengthens only the list that it was pressed under.
  const count = longer.list === JSON.stringify(filter) ? longer.count : firstCount;
  const showMore = () => setLonger({ list: JSON.stringify(filter), count: count * 4 });
  const attempts = useLoad(desk, load, [filter, count]);

  /** @param {Awaited<ReturnType<typeof load>>} found */
  function list({ scores, query, more }) {
    if (scores.length === 0) {
      return html`<p class="empty">${query ? t("noMatch", { query }) : t("none")}</p>`;
    }
    return html`
      <${AttemptList} desk=${desk} attempts=${scores} />
      ${more && html`<${Rest} shown=${scores.length} onClick=${showMore} />`}
    `;
  }

  return html`
    <${Card} title=${t("title")} hint=${t(desk.may("organise") ? "hint" : "scoresHint")}>
      ${
        player
          ? html`<div class="notice cluster spread">
              <p>${t("allOf", { name: fullName(player) })}</p>
              <button type="button" class="button small" onClick=${() => desk.inspect(null)}>
                ${t("everyone")}
              </button>
            </div>`
          : html`<${PersonSearch}
              desk=${desk}
              label=${t("find")}
              text=${typed}
              onText=${setTyped}
              onPick=${desk.inspect}
              isQuiet
            />`
      }
      <${Loaded} reading=${attempts} labels=${{ q: t("find") }}>${list}<//>
    <//>
  `;
}

/** @param {{desk: Desk, attempts: Attempt[]}} props */
export function AttemptList({ desk, attempts }) {
  // The dialog is not its row's, since newer scores may push that off the list while it is open.
  const [correcting, correct] = useState(/** @type {Attempt | null} */ (null));
  const owners = withNamesakes(
    attempts.map(({ user_id, merged_into = user_id, name, department, team }) => {
      return { user_id: merged_into, name, department, team };
    }),
  );
  /** @type {(attempt: Attempt, index: number) => unknown} */
  const row = (attempt, index) =>
    html`<${Row} key=${attempt.id} ...${{ desk, attempt, correct }} owner=${owners[index]} />`;
  return html`
    <ul class="rows">
      ${attempts.map(row)}
    </ul>
    ${correcting && html`<${Correction} desk=${desk} opened=${correcting} onClose=${() => correct(null)} />`}
  `;
}

/** @param {{desk: Desk, attempt: Attempt, owner: Person, correct: (attempt: Attempt) => void}} props */
function Row({ desk, attempt, owner, correct }) {
  const { status, verdict } = attempt;
  const voided = status === "voided";
  const hasCounted = voided || status === "confirmed";
  const organises = desk.may("organise");
  // To restore a rejected score is to overrule a review.
  const mayToggle = hasCounted && (organises || !verdict);
  const score = formatScore(desk.game, attempt.score);
  const words = { name: nameOf(attempt), score };
  const question = {
    title: t("overruleTitle"),
    text: t("overruleText", words),
    answer: t("overrule"),
  };
  // Voiding it again would not bring a verdict back.
  const undo = verdict ? undefined : () => desk.client.setVoided(attempt, voided);
  const details = [
    attempt.part,
    attempt.time_spent && t("took", { time: formatDuration(attempt.time_spent) }),
    formatMoment(attempt.submitted_at),
    attempt.source !== "player" && t(attempt.source),
    attempt.corrected && t("corrected"),
    attempt.merged_into && t("merged"),
  ];
  return html`
    <li class=${classes("attempt", voided && "voided")}>
      <strong class="points">${score}</strong>
      <div class="cluster">
        <${PlayerButton} desk=${desk} person=${owner} />
        ${voided && html`<span class="badge bad">${t(verdict ?? "voided")}</span>`}
        ${!hasCounted && html`<span class="badge warn">${t(status)}</span>`}
        ${attempt.hidden && html`<span class="badge warn">${t("hidden")}</span>`}
      </div>
      <p class="hint">${details.filter(Boolean).join(" · ")}</p>
      <div class="cluster row-actions">
        ${
          organises &&
          attempt.merged_into &&
          html`<${Unmerge} desk=${desk} userId=${attempt.user_id} owner=${attempt.merged_into} />`
        }
        ${status === "confirmed" && html`<button type="button" class="button small" onClick=${() => correct(attempt)}>${t("correct")}</button>`}
        ${
          mayToggle &&
          html`<${Action}
            desk=${desk}
            look="small"
            confirm=${verdict && question}
            run=${() => desk.client.setVoided(attempt, !voided, verdict)}
            undo=${undo}
            done=${t(voided ? "didRestore" : "didVoid", words)}
          >
            ${t(voided ? "restore" : "void")}
          <//>`
        }
        ${organises && html`<${HideSwitch} desk=${desk} person=${owner} hidden=${attempt.hidden} banned=${attempt.banned} look="small quiet" />`}
      </div>
    </li>
  `;
}
