// One screened score, with its evidence and the admin's verdict.
import { formatDuration, formatMoment, formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { html, useState } from "../../lib/ui.js";
import { Action } from "../actions.js";
import { Field } from "../form.js";
import { useScoreFormats } from "../formats.js";
import { isQuiz, addressOf, nameOf } from "../game.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Who } from "../parts.js";
import { isWaiting, screening } from "./client.js";
import { Evidence } from "./evidence.js";

/** @import { ScoreRules } from "../../lib/format.js" */
/** @import { Desk } from "../types.js" */
/** @import { Case } from "./client.js" */

const t = translator({
  title: { en: "The score under review", zh: "正在审核的成绩" },
  pending: { en: "Pending", zh: "待检查" },
  suspicious: { en: "Held", zh: "可疑" },
  appealed: { en: "Appealed", zh: "已申诉" },
  rejected: { en: "Rejected", zh: "未通过" },
  confirmed: { en: "Confirmed", zh: "已通过" },
  voided: { en: "Voided", zh: "已作废" },
  took: { en: "Took {time}", zh: "用时 {time}" },
  appeal: { en: "The player’s appeal, {time}", zh: "玩家的申诉，{time}" },
  note: { en: "Note, which the player never sees", zh: "备注（玩家看不到）" },
  confirm: { en: "Confirm", zh: "通过" },
  reject: { en: "Reject", zh: "不通过" },
  confirmInstead: { en: "Confirm after all", zh: "改为通过" },
  rejectInstead: { en: "Reject after all", zh: "改为不通过" },
  confirmDone: { en: "Confirmed {name}’s score of {score}.", zh: "已通过 {name} 的成绩 {score}。" },
  rejectDone: { en: "Rejected {name}’s score of {score}.", zh: "未通过 {name} 的成绩 {score}。" },
  next: { en: "Next score", zh: "下一条" },
});

const TONES = {
  pending: "",
  suspicious: "warn",
  appealed: "",
  rejected: "bad",
  confirmed: "good",
  voided: "bad",
};

/** @param {Pick<Case, "status">} props */
export function StatusBadge({ status }) {
  return html`<span class="badge ${TONES[status]}">${t(status)}</span>`;
}

/**
 * @typedef {object} CaseProps
 * @property {Desk} desk
 * @property {Map<string, string>} notes what has been typed as the note of each case
 * @property {() => void} [onNext]
 */

/** @param {CaseProps & {id: string, listed?: Case}} props `listed` stands in until the case is read */
export function CaseFile({ desk, id, listed, notes, onNext }) {
  const fresh = useLoad(desk, screening(desk).find, [id], OF_SERVER);
  const score = fresh.data ?? listed;
  const rulesOf = useScoreFormats(desk, score ? [score.game_id] : []);
  if (!score) return html`<div class="case"><${Loaded} reading=${fresh} /></div>`;
  const rules = rulesOf(score.game_id);
  const { appeal, time_spent } = score;
  return html`
    <section class="card stack case" aria-label=${t("title")}>
      <header>
        <strong class="points">${formatScore(rules, score.score)}</strong>
        <div class="grow">
          <h2><${Who} person=${score} byName=${isQuiz(score)} /></h2>
          <p class="hint">
            <a href=${addressOf(score.game_id, "checks")}>${score.game_id}</a>
            ${` · ${formatMoment(score.submitted_at)}`}
            ${time_spent ? ` · ${t("took", { time: formatDuration(time_spent) })}` : ""}
          </p>
        </div>
        <${StatusBadge} status=${score.status} />
      </header>
      <${Evidence} rules=${rules} score=${score} />
      ${
        appeal &&
        html`<blockquote class="notice">
          <p class="hint">${t("appeal", { time: formatMoment(appeal.at) })}</p>
          <p dir="auto">${appeal.message}</p>
        </blockquote>`
      }
      <${Verdict} desk=${desk} rules=${rules} score=${score} notes=${notes} onNext=${onNext} />
    </section>
  `;
}

/** @param {CaseProps & {score: Case, rules: ScoreRules}} props */
function Verdict({ desk, rules, score, notes, onNext }) {
  const [typed, setTyped] = useState(notes.get(score.id));
  const note = typed ?? score.note ?? "";
  const waiting = isWaiting(score);

  /** @param {string} text */
  function type(text) {
    notes.set(score.id, text);
    setTyped(text);
  }

  /** @type {(verdict: "confirm" | "reject", look: string) => unknown} */
  const action = (verdict, look) => html`
    <${Action}
      desk=${desk}
      look=${look}
      run=${() => screening(desk).decide(score, verdict, note)}
      done=${t(`${verdict}Done`, { name: nameOf(score), score: formatScore(rules, score.score) })}
    >
      ${t(waiting ? verdict : `${verdict}Instead`)}
    <//>
  `;

  return html`
    <${Field} label=${t("note")} value=${note} onValue=${type} autocomplete="off" />
    <div class="cluster">
      ${(waiting || score.status === "rejected") && action("confirm", waiting ? "primary" : "")}
      ${(waiting || score.status === "confirmed") && action("reject", "danger")}
      <span class="grow" />
      ${onNext && !waiting && html`<button type="button" class="button primary" onClick=${onNext}>${t("next")}</button>`}
    </div>
  `;
}
