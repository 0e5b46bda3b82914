// Entering a score on a player's behalf.
import { newSubmissionId } from "../lib/api.js";
import { parseDecimal, parseTime } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import {
  hasDepartments,
  identifiesByName,
  scoreInput,
  requiresTime,
  takesTime,
} from "../lib/rules.js";
import { html, useRef } from "../lib/ui.js";
import { useClientAsSeen } from "./conflicts.js";
import { Field, Form, useForm } from "./form.js";
import { Card } from "./parts.js";

/** @import { Desk } from "./types.js" */

const t = translator({
  title: { en: "Enter a score for someone", zh: "代选手录入成绩" },
  hint: {
    en: "This works after closing too, and past the limit on attempts.",
    zh: "比赛结束后也可录入，且不受提交次数限制。",
  },
  name: { en: "Name", zh: "姓名" },
  user_id: { en: "User ID", zh: "用户 ID" },
  optional: { en: "Optional", zh: "可不填" },
  department: { en: "Department", zh: "部门" },
  choose: { en: "Choose…", zh: "请选择" },
  score: { en: "Score", zh: "分数" },
  minutes: { en: "Time (minutes)", zh: "用时（分）" },
  time_spent: { en: "Time (seconds)", zh: "用时（秒）" },
  needScore: { en: "Enter the score as a number.", zh: "请用数字填写分数。" },
  needTime: {
    en: "Enter a time such as 95 s, or 1 min 35 s.",
    zh: "请填写用时，如 95 秒或 1 分 35 秒。",
  },
  add: { en: "Add the score", zh: "录入成绩" },
  outranked: {
    en: "Entered {score} for {name}, but their earlier score is better and still counts. Void that one if it is wrong.",
    zh: "已为 {name} 录入 {score} 分，但排名仍按之前更好的成绩。如果那条有误，请将它作废。",
  },
  addedUp: {
    en: "Entered {score} for {name}. It adds to their total, so void any score that it corrects.",
    zh: "已为 {name} 录入 {score} 分，并计入总分。如果是更正，请把原来那条作废。",
  },
  done: { en: "Entered {score} for {name}.", zh: "已为 {name} 录入 {score} 分。" },
});

const FIELDS = /** @type {const} */ ([
  "user_id",
  "name",
  "department",
  "score",
  "minutes",
  "time_spent",
]);

/** @param {{desk: Desk}} props */
export function Entry({ desk }) {
  const { client, game, player } = desk;
  const byName = identifiesByName(game);
  // The player whose attempts are on show is the likeliest one to be given a corrected score.
  const form = useForm(desk, FIELDS, (field) =>
    field === "user_id" || field === "name" || field === "department"
      ? (player?.[field] ?? "")
      : "",
  );
  const asSeen = useClientAsSeen(desk, form.text("score") !== "");
  // One id for each attempt until it is answered, so that trying again cannot count it twice.
  const ids = useRef(/** @type {Map<string, string>} */ (new Map())).current;

  /** @param {HTMLFormElement} element */
  async function add(element) {
    const [user_id, name, department, scoreText, ...time] = FIELDS.map((field) =>
      form.text(field).trim(),
    );
    const [minutes, seconds] = takesTime(game) ? time : ["", ""];
    const score = parseDecimal(scoreText);
    const time_spent = parseTime(minutes, seconds);
    if (score === null) return form.blame({ field: "score", explain: () => t("needScore") });
    // Whether a time is required is for the game to say.
    if ((minutes || seconds) && time_spent === null) {
      return form.blame({ field: "time_spent", explain: () => t("needTime") });
    }

    const who = byName ? { name, department } : { user_id, name };
    const attempt = { ...who, score, time_spent: time_spent ?? undefined };
    const key = JSON.stringify(attempt);
    ids.set(key, ids.get(key) ?? newSubmissionId());
    const added = await form.submit(async () => {
      const { id, improved } = await asSeen(({ enter }) =>
        enter({ ...attempt, submission_id: ids.get(key) }),
      );
      ids.delete(key);
      const outranked = improved === false && game.score_type === "highest";
      const done = game.score_type === "cumulative" ? "addedUp" : "done";
      const text = t(outranked ? "outranked" : done, {
        name: name || user_id,
        score,
      });
      return { text, undo: () => client.setVoided(id, true) };
    });
    if (added && element.contains(document.activeElement)) element.querySelector("input")?.focus();
  }

  /** @param {(typeof FIELDS)[number]} name */
  const bind = (name) => ({ ...form.bind(name), label: t(name) });
  const timeHint = requiresTime(game) ? undefined : t("optional");
  // Two boxes, since a phone's keypad has no colon.
  const timeFields = html`
    <div class="pair narrow">
      <${Field} ...${bind("minutes")} inputmode="numeric" placeholder=${t("optional")} />
      <${Field} ...${bind("time_spent")} inputmode="decimal" placeholder=${timeHint} />
    </div>
  `;

  return html`
    <${Card} title=${t("title")} hint=${t("hint")}>
      <${Form} onSubmit=${add}>
        <div class="pair narrow">
          ${!byName && html`<${Field} ...${bind("user_id")} autocapitalize="off" />`}
          <${Field} ...${bind("name")} placeholder=${byName ? undefined : t("optional")} />
          ${hasDepartments(game) && html`<${DepartmentField} ...${bind("department")} departments=${game.departments} />`}
          <${Field} ...${bind("score")} ...${scoreInput(game)} />
        </div>
        ${takesTime(game) && timeFields}
        <button class="button primary" aria-busy=${form.busy}>${t("add")}</button>
      <//>
    <//>
  `;
}

/** @param {{departments: string[], value: string}} props */
function DepartmentField({ departments, ...field }) {
  if (departments.length === 0) return html`<${Field} ...${field} />`;
  const choices = new Set(["", ...departments, field.value]);
  return html`
    <${Field} as="select" ...${field}>
      ${[...choices].map((name) => html`<option value=${name}>${name || t("choose")}</option>`)}
    <//>
  `;
}
