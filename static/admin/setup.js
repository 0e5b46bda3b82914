// The contest's title and rules, saved together.
import { parseNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { classes, html } from "../lib/ui.js";
import { Field, Form, useForm } from "./form.js";
import { Card } from "./parts.js";
import { Roster } from "./roster.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  contest: { en: "The contest", zh: "比赛信息" },
  game_name: { en: "Title", zh: "比赛名称" },
  description: { en: "Description", zh: "简介" },
  optional: { en: "Optional.", zh: "可不填。" },
  departments: { en: "Departments", zh: "部门" },
  departmentsHint: {
    en: "One on each line. Leave this empty to let players type their own.",
    zh: "每行一个。留空则由选手自行填写。",
  },
  prizes: { en: "Number of prizes", zh: "获奖名额" },
  prizesHint: {
    en: "You are told if there is a tie for the last prize.",
    zh: "最后一个名额出现同分时会提醒你。",
  },
  rules: { en: "Rules", zh: "比赛规则" },
  opens_at: { en: "Opening time", zh: "开始时间" },
  opensHint: { en: "Empty means open now.", zh: "留空表示立即开始。" },
  closes_at: { en: "Closing time", zh: "结束时间" },
  closesHint: { en: "Empty means you close it yourself.", zh: "留空表示由你手动结束。" },
  clear: { en: "Clear", zh: "清除" },
  inMinutes: { en: "In {count} min", zh: "{count} 分钟后" },
  max_attempts: { en: "Attempts for each player", zh: "每人可提交次数" },
  unlimited: { en: "No limit", zh: "不限" },
  submit: { en: "Who may enter scores", zh: "谁可以录入成绩" },
  open: { en: "Anyone", zh: "所有人" },
  openHint: { en: "Players enter their own, on trust.", zh: "选手自行录入，全凭自觉。" },
  server: { en: "Only the organiser", zh: "仅组织者" },
  serverHint: { en: "You type them in or import a sheet.", zh: "由你逐条录入或导入表格。" },
  roster: { en: "Only people on the roster", zh: "仅名单上的人" },
  rosterHint: {
    en: "Each gets a personal link. Best when the prizes are real.",
    zh: "每人一个专属链接，适合有奖品的比赛。",
  },
  notWhole: { en: "Enter a whole number, such as 3.", zh: "请填写整数，例如 3。" },
  halfTyped: { en: "Fill in both the date and the time.", zh: "请把日期和时间都填写完整。" },
  unsaved: { en: "Not saved yet", zh: "有修改尚未保存" },
  upToDate: { en: "Everything is saved", zh: "所有设置均已保存" },
  discard: { en: "Discard", zh: "放弃修改" },
  save: { en: "Save", zh: "保存" },
  saved: { en: "Settings saved.", zh: "设置已保存。" },
});

/**
 * How each setting is shown as text, and read back. `read` gives undefined for unusable text.
 * @typedef {{show: (value: any) => string, read: (text: string) => unknown}} Codec
 */

/** @type {Codec} */
const TEXT = { show: (text) => text ?? "", read: (text) => text };

/** @type {Codec} */
const LINES = {
  show: (lines) => lines.join("\n"),
  read: (text) => text.split("\n").flatMap((line) => line.trim() || []),
};

/** @type {Codec} */
const COUNT = {
  show: (count) => (count ? String(count) : ""),
  read(text) {
    const count = text.trim() ? parseNumber(text) : 0;
    return count !== null && Number.isInteger(count) && count >= 0 ? count : undefined;
  },
};

/** @type {Codec} */
const MOMENT = {
  show(moment) {
    if (!moment) return "";
    const date = new Date(moment);
    return new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  },
  read: (text) => (text ? new Date(text).toISOString() : null),
};

/** Without a limit, the year takes six digits and the cursor does not move on after four. */
const LAST_MOMENT = "9999-12-31T23:59";

const CODECS = {
  game_name: TEXT,
  description: TEXT,
  departments: LINES,
  prizes: COUNT,
  opens_at: MOMENT,
  closes_at: MOMENT,
  max_attempts: COUNT,
  submit: TEXT,
};

/** @typedef {keyof typeof CODECS} Setting */

const SETTINGS = /** @type {Setting[]} */ (Object.keys(CODECS));

/**
 * A setting's label, for the log of changes.
 * @param {string} name
 */
export function settingLabel(name) {
  const setting = SETTINGS.find((known) => known === name);
  return setting ? t(setting) : name;
}

/**
 * A save sends only what was edited, so that it cannot undo a change made on another device.
 * @param {Desk} desk
 */
function useSettings(desk) {
  /** @param {Setting} name */
  const saved = (name) => CODECS[name].show(desk.game[name]);
  const form = useForm(desk, SETTINGS, saved);
  const edited = SETTINGS.filter((name) => form.text(name) !== saved(name));

  /** @param {HTMLFormElement} element */
  function save(element) {
    const [halfTyped] = halfTypedIn(element);
    if (halfTyped) return form.blame({ field: halfTyped.name, message: t("halfTyped") });
    const values = Object.fromEntries(
      edited.map((name) => [name, CODECS[name].read(form.text(name))]),
    );
    const unusable = edited.find((name) => values[name] === undefined);
    if (unusable) return form.blame({ field: unusable, message: t("notWhole") });

    form.submit(async () => {
      if (edited.length > 0) await desk.client.configure(values);
      return { text: t("saved") };
    });
  }

  /** @param {Setting} name */
  const bind = (name) => ({ ...form.bind(name), label: t(name) });

  /** @param {{currentTarget: HTMLButtonElement}} event */
  function discard({ currentTarget }) {
    clearHalfTyped(currentTarget.form);
    form.discard();
  }

  return { bind, save, dirty: edited.length > 0, busy: form.busy, discard };
}

/** @param {{desk: Desk}} props */
export function Setup({ desk }) {
  const { bind, save, busy, dirty, discard } = useSettings(desk);
  return html`
    <div class="stack">
      <${Form} onSubmit=${save}>
        <div class="columns even">
          <${Card} title=${t("contest")}>
            <${Field} ...${bind("game_name")} />
            <${Field} ...${bind("description")} hint=${t("optional")} />
            <${Field}
              ...${bind("departments")}
              as="textarea"
              rows="6"
              hint=${t("departmentsHint")}
            />
            <${Field}
              ...${bind("prizes")}
              inputmode="numeric"
              placeholder="0"
              hint=${t("prizesHint")}
            />
          <//>
          <${Card} title=${t("rules")}>
            <${Entrants} ...${bind("submit")} />
            <${Field}
              ...${bind("max_attempts")}
              inputmode="numeric"
              placeholder=${t("unlimited")}
            />
            <div class="pair">
              <${TimeField} ...${bind("opens_at")} hint=${t("opensHint")} />
              <${TimeField} ...${bind("closes_at")} hint=${t("closesHint")} shortcuts=${[10, 30]} />
            </div>
          <//>
        </div>
        <div class=${classes("card save-bar cluster", dirty && "unsaved")}>
          <span class="grow">${t(dirty ? "unsaved" : "upToDate")}</span>
          ${
            dirty &&
            html`<button type="button" class="button quiet" onClick=${discard}>
              ${t("discard")}
            </button>`
          }
          <button class=${classes("button", dirty && "primary")} aria-busy=${busy}>
            ${t("save")}
          </button>
        </div>
      <//>
      <${Roster} desk=${desk} />
    </div>
  `;
}

/** @typedef {{name: string, label: string, value: string, onValue: (text: string) => void}} Bound */

/** @param {Bound} props */
function Entrants({ name, label, value, onValue }) {
  /** @param {Game["submit"]} choice */
  const option = (choice) => html`
    <label class="choice">
      <input
        type="radio"
        name=${name}
        checked=${value === choice}
        onChange=${() => onValue(choice)}
      />
      <span><strong>${t(choice)}</strong><span class="hint">${t(`${choice}Hint`)}</span></span>
    </label>
  `;
  return html`
    <fieldset class="field">
      <legend>${label}</legend>
      ${option("open")}${option("server")}${option("roster")}
    </fieldset>
  `;
}

/** @param {Bound & {shortcuts?: number[]}} props */
function TimeField({ shortcuts = [], ...field }) {
  /** @type {(label: string, text: () => string) => unknown} */
  function shortcut(label, text) {
    /** @param {{currentTarget: HTMLButtonElement}} event */
    function fill({ currentTarget: { form } }) {
      clearHalfTyped(form);
      field.onValue(text());
    }
    return html`<button type="button" class="button small" onClick=${fill}>${label}</button>`;
  }

  return html`
    <div class="time-field" role="group" aria-label=${field.label}>
      <${Field} ...${field} type="datetime-local" max=${LAST_MOMENT} />
      <div class="cluster">
        ${shortcuts.map((count) =>
          shortcut(t("inMinutes", { count }), () => minutesFromNow(count)),
        )}
        ${shortcut(t("clear"), () => "")}
      </div>
    </div>
  `;
}

/**
 * Rounded up to the whole minute that the field can hold, so that players get no less than that.
 * @param {number} count
 */
function minutesFromNow(count) {
  return MOMENT.show((Math.ceil(Date.now() / 60_000) + count) * 60_000);
}

/**
 * A half-typed time reads as empty, though the field still shows it.
 * @param {HTMLFormElement | null} form
 */
function halfTypedIn(form) {
  return [...(form?.querySelectorAll("input") ?? [])].filter((input) => input.validity.badInput);
}

/** @param {HTMLFormElement | null} form */
function clearHalfTyped(form) {
  for (const input of halfTypedIn(form)) input.value = "";
}
