// Entering a score on a player's behalf.
import { newSubmissionId } from "../lib/api.js";
import { openDays } from "../lib/days.js";
import { formatScore } from "../lib/format.js";
import { kindName } from "../lib/groups.js";
import { translator } from "../lib/i18n.js";
import { hasParts, identifiesByName, namedParts } from "../lib/rules.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { useClientAsSeen } from "./conflicts.js";
import { FigureFields, FIGURES, readFigures } from "./figures.js";
import { Field, Form, useForm } from "./form.js";
import { nameOf } from "./game.js";
import { useGroupNames } from "./groups.js";
import { Card } from "./parts.js";
import { PersonField } from "./picker.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Picked } from "./picker.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  title: { en: "Enter a score for someone", zh: "代选手录入成绩" },
  hint: {
    en: "This works after closing too, and past the limit on attempts.",
    zh: "比赛结束后也可录入，且不受提交次数限制。",
  },
  player: { en: "Player", zh: "选手" },
  name: { en: "Name", zh: "姓名" },
  round: { en: "Round", zh: "环节" },
  day: { en: "Day", zh: "日期" },
  optional: { en: "Optional", zh: "可不填" },
  choose: { en: "Choose…", zh: "请选择" },
  needPlayer: {
    en: "Type a name, then choose the player from the list.",
    zh: "请输入姓名，再从列表中选择选手。",
  },
  add: { en: "Add the score", zh: "录入成绩" },
  outranked: {
    en: "Entered {score} for {name}, but their earlier score is better and still counts. Correct that one if it is wrong.",
    zh: "已为 {name} 录入 {score}，但排名仍按之前更好的成绩。如果那条有误，请直接更正那一条。",
  },
  addedUp: {
    en: "Entered {score} for {name}. It adds to their total.",
    zh: "已为 {name} 录入 {score}，并计入总分。",
  },
  done: { en: "Entered {score} for {name}.", zh: "已为 {name} 录入 {score}。" },
});

const FIELDS = /** @type {const} */ (["user_id", "name", "department", "team", "part", ...FIGURES]);

/** @param {{desk: Desk}} props */
export function Entry({ desk }) {
  const { client, game, player } = desk;
  const byName = identifiesByName(game);
  // Until someone is picked, the player whose attempts are on show is the likeliest.
  const [picked, setPicked] = useState(/** @type {Picked | null | undefined} */ (undefined));
  useLayoutEffect(() => setPicked(undefined), [player?.user_id]);
  /** @type {Picked | null} */
  const person = picked === undefined ? player : picked;
  const form = useForm(desk, FIELDS, (field) => {
    if (field === "part" && game.parts === "days") return openDays(game).latest;
    return (field === "team" && person?.team) || "";
  });
  const asSeen = useClientAsSeen(desk, form.text("score") !== "");
  // One id for each attempt until it is answered, so that trying again cannot count it twice.
  const ids = useRef(/** @type {Map<string, string>} */ (new Map())).current;
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const [entered, setEntered] = useState(0);

  useLayoutEffect(() => {
    if (entered > 0) frame.current?.querySelector("input")?.focus();
  }, [entered]);

  /** @param {Picked | null} chosen */
  function pick(chosen) {
    for (const field of /** @type {const} */ (["name", "department", "team"])) form.forget(field);
    form.blame(null);
    // With no id of their own, a new player would be taken for their namesake.
    setPicked(
      chosen?.isNameTaken ? { ...chosen, user_id: newSubmissionId().slice(0, 12) } : chosen,
    );
  }

  /** @param {(typeof FIELDS)[number]} field */
  const typed = (field) => form.text(field).trim() || undefined;

  async function add() {
    if (!person) return form.blame({ field: "user_id", explain: () => t("needPlayer") });
    const figures = readFigures(game, form.text);
    if ("field" in figures) return form.blame(figures);
    const attempt = {
      ...figures,
      user_id: person.user_id || undefined,
      team: typed("team") === person.team ? undefined : typed("team"),
      part: hasParts(game) ? typed("part") : undefined,
      ...(person.isNew && { name: person.name || typed("name"), department: typed("department") }),
    };
    const key = JSON.stringify(attempt);
    ids.set(key, ids.get(key) ?? newSubmissionId());
    const added = await form.submit(async () => {
      const { id, improved } = await asSeen(({ enter }) =>
        enter({ ...attempt, submission_id: ids.get(key) }),
      );
      ids.delete(key);
      const words = {
        name: attempt.name ?? nameOf(person),
        score: formatScore(game, figures.score),
      };
      return {
        text: t(outcome(game, improved), words),
        undo: () => client.setVoided({ id }, true),
      };
    });
    if (!added) return;
    setPicked((latest) => (latest === picked ? undefined : latest));
    if (frame.current?.contains(document.activeElement)) setEntered(entered + 1);
  }

  const optional = { placeholder: t("optional") };
  const newFields = html`
    ${!byName && html`<${Field} ...${form.bind("name")} ...${optional} label=${t("name")} />`}
    <${DepartmentField} ...${form.bind("department")} desk=${desk} />
  `;

  return html`
    <${Card} title=${t("title")} hint=${t("hint")}>
      <${Form} onSubmit=${add}>
        <div class="stack" ref=${frame}>
          <${PersonField}
            desk=${desk}
            label=${t("player")}
            mayBeNew
            value=${person}
            onValue=${pick}
            mistake=${form.bind("user_id").mistake || (byName && form.bind("name").mistake)}
          />
          ${person?.isNew && newFields}
          <${PartField} ...${form.bind("part")} game=${game} />
          <${FigureFields} game=${game} bind=${form.bind} />
          <${Field} ...${form.bind("team")} ...${optional} label=${kindName("team")} />
          <button class="button primary" aria-busy=${form.busy}>${t("add")}</button>
        </div>
      <//>
    <//>
  `;
}

/**
 * @param {Game} game
 * @param {boolean | null} improved
 */
function outcome(game, improved) {
  const { score_type } = game;
  if (score_type === "highest" && improved === false) return "outranked";
  return score_type === "cumulative" && !hasParts(game) ? "addedUp" : "done";
}

/** @param {{game: Game, value: string}} props */
function PartField({ game, ...field }) {
  if (game.parts === "days") {
    return html`<${Field} ...${field} type="date" label=${t("day")} />`;
  }
  const list = namedParts(game);
  return list.length > 0 && html`<${ListedField} ...${field} label=${t("round")} list=${list} />`;
}

/** @param {{desk: Desk, value: string}} props a game with no list of departments takes any text */
function DepartmentField({ desk, ...bound }) {
  const id = useId();
  const names = useGroupNames(desk, "department");
  const field = { ...bound, label: kindName("department") };
  if (desk.game.departments.length > 0) return html`<${ListedField} ...${field} list=${names} />`;
  return html`
    <${Field} ...${field} placeholder=${t("optional")} list=${id} />
    <datalist id=${id}>${names.map((name) => html`<option value=${name} />`)}</datalist>
  `;
}

/** @param {{list: string[], value: string}} props */
function ListedField({ list, ...field }) {
  const choices = new Set(["", ...list, field.value]);
  return html`
    <${Field} as="select" ...${field}>
      ${[...choices].map((name) => html`<option value=${name}>${name || t("choose")}</option>`)}
    <//>
  `;
}
