// What the forms of a game's settings share: labels, text to value and back, and saving.
import { parseNumber, parseScore, scoreAsTyped } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { classes, html, useRef, useState } from "../lib/ui.js";
import { useQuestion } from "./actions.js";
import { versionsOf } from "./client.js";
import { isConflict } from "./conflicts.js";
import { useForm } from "./form.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { ScoreRules } from "../lib/format.js" */
/** @import { Question } from "./actions.js" */
/** @import { Versions } from "./conflicts.js" */
/** @import { Desk, Toast } from "./types.js" */

const t = translator({
  notWhole: { en: "Enter a whole number, such as 3.", zh: "请填写整数，例如 3。" },
  notNumber: { en: "Enter a number, or nothing for no limit.", zh: "请填写数字，留空表示不限。" },
  halfTyped: { en: "Fill in both the date and the time.", zh: "请把日期和时间都填写完整。" },
  unsaved: { en: "Not saved yet", zh: "有修改尚未保存" },
  upToDate: { en: "Everything is saved", zh: "所有设置均已保存" },
  discard: { en: "Discard", zh: "放弃修改" },
  putBack: { en: "Restore mine", zh: "恢复我的修改" },
  save: { en: "Save", zh: "保存" },
  overtaken: {
    en: "Saved, except for what the round’s first score has locked: {rules}.",
    zh: "已保存，但本轮已有成绩，以下规则未能修改：{rules}。",
  },
  saved: { en: "Settings saved.", zh: "设置已保存。" },
});

const LABELS = {
  game_id: { en: "Game ID", zh: "游戏 ID" },
  game_name: { en: "Title", zh: "名称" },
  description: { en: "Description", zh: "简介" },
  accent: { en: "Accent colour", zh: "主题色" },
  logo: { en: "Logo", zh: "标志" },
  departments: { en: "Departments", zh: "部门" },
  prizes: { en: "Number of prizes", zh: "获奖名额" },
  opens_at: { en: "Opening time", zh: "开始时间" },
  closes_at: { en: "Closing time", zh: "结束时间" },
  max_attempts: { en: "Attempts for each player", zh: "每人可提交次数" },
  submit: { en: "Who may enter scores", zh: "谁可以录入成绩" },
  visibility: { en: "Who can see it", zh: "谁可以查看" },
  score_type: { en: "Which attempt counts", zh: "按哪次成绩排名" },
  order: { en: "Who wins", zh: "获胜方式" },
  ties: { en: "When players are level", zh: "同分处理" },
  parts: { en: "What adds up", zh: "累加方式" },
  score_format: { en: "A score is", zh: "成绩类型" },
  group_score: { en: "How groups are ranked", zh: "团体排名方式" },
  blocked_names: { en: "Blocked names", zh: "禁用的名字" },
  decimals: { en: "Kind of points", zh: "分数形式" },
  timing: { en: "Ask how long they took", zh: "是否填写用时" },
  min_score: { en: "Lowest score allowed", zh: "单次分数下限" },
  max_score: { en: "Highest score allowed", zh: "单次分数上限" },
  dimensions: { en: "Boards to keep", zh: "榜单周期" },
  timezone: { en: "Time zone", zh: "时区" },
  day_starts_at: { en: "A day starts at", zh: "每天的开始时刻" },
  week_starts_on: { en: "A week starts on", zh: "每周的第一天" },
  season: { en: "Seasons", zh: "赛季" },
  tiers: { en: "Tiers", zh: "段位" },
  partitions: { en: "Partitions", zh: "分区数" },
  anticheat: { en: "Screening", zh: "反作弊检查" },
};

const label = translator(LABELS);

/** @param {string} name as the server calls the setting */
export function settingLabel(name) {
  return name in LABELS ? label(/** @type {keyof typeof LABELS} */ (name)) : name;
}

/**
 * The settings on which the text of others depends.
 * @typedef {ScoreRules & {timezone?: string}} Context
 */

/**
 * How each setting is shown as text, and read back. `read` gives undefined for unusable text,
 * and `wanted` then says what to type.
 * @typedef {object} Codec
 * @property {(value: any, rules?: Context) => string} show
 * @property {(text: string, rules?: Context) => unknown} read
 * @property {() => string} [wanted]
 */

/** @type {Codec} */
export const TEXT = { show: (text) => text ?? "", read: (text) => text };

/** @type {Codec} */
export const LINES = {
  show: (lines) => (lines ?? []).join("\n"),
  read: (text) => text.split("\n").flatMap((line) => line.trim() || []),
};

/** @type {Codec} */
export const COUNT = {
  show: (count) => (count ? String(count) : ""),
  read(text) {
    const count = text.trim() ? parseNumber(text) : 0;
    return count !== null && Number.isInteger(count) && count >= 0 ? count : undefined;
  },
  wanted: () => t("notWhole"),
};

/** @type {ScoreRules} */
export const PLAIN_NUMBERS = { score_format: "number", decimals: 0 };

/** @type {Codec} */
export const BOUND = {
  show: (bound, rules = PLAIN_NUMBERS) => scoreAsTyped(rules, bound),
  read(text, rules = PLAIN_NUMBERS) {
    if (!text.trim()) return null;
    const score = parseScore(rules, text);
    return score === null ? undefined : Number(score);
  },
  wanted: () => t("notNumber"),
};

/** @type {Codec} */
export const MOMENT = {
  show(moment) {
    if (!moment) return "";
    const date = new Date(moment);
    return new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  },
  read: (text) => (text ? new Date(text).toISOString() : null),
};

/** The server refuses a change to these once the round has a score. */
const LOCKED_BY_SCORES = [
  "score_type",
  "order",
  "score_format",
  "decimals",
  "timing",
  "dimensions",
  "timezone",
  "day_starts_at",
  "week_starts_on",
  "season",
];

/** @param {Record<string, unknown>} game */
function lockedIn({ rules_locked, parts }) {
  if (!rules_locked) return [];
  const mayGrow = Array.isArray(parts) && parts.length > 0;
  return mayGrow ? LOCKED_BY_SCORES : [...LOCKED_BY_SCORES, "parts"];
}

/** @typedef {ReturnType<typeof useSettings>} Settings */

/** @typedef {(edits: object, seen: Versions) => Promise<Toast>} Save */

/**
 * A save sends only what was edited, so that it cannot undo a change made on another device. It is refused
 * if one of those settings has changed since its editing began.
 * @param {Desk} desk
 * @param {Record<string, Codec>} codecs of the settings in the form
 * @param {Record<string, unknown>} [present] their values before any edit
 * @param {Save} [send]
 * @param {(edits: object) => Question | false} [questionOn] what to ask before saving
 */
export function useSettings(desk, codecs, present = desk.game, send = configure(desk), questionOn) {
  const names = Object.keys(codecs);
  const savedRules = /** @type {Context} */ (present);
  /** @param {string} name */
  const saved = (name) => codecs[name].show(present[name], savedRules);
  const form = useForm(desk, names, saved);
  /** @param {string} name */
  const isTyped = (name) => form.text(name) !== saved(name);
  // An edit that a first score has overtaken is left out, or the server would refuse the whole save.
  const locked = lockedIn(present);
  const edited = names.filter((name) => !locked.includes(name) && isTyped(name));

  const { ask, dialog } = useQuestion();
  /** The version that each setting had when its editing began. */
  const seenAtStart = useRef(/** @type {Versions} */ ({})).current;
  /** The edit that has made way for somebody else's. */
  const [displaced, setDisplaced] = useState(
    /** @type {{name: string, text: string} | null} */ (null),
  );

  /** @type {(name: string, text: string) => void} */
  function edit(name, text) {
    if (!isTyped(name)) seenAtStart[name] = desk.game.versions[name];
    form.bind(name).onValue(text);
  }

  /**
   * Edits several settings at once. Those that the form does not have are left out.
   * @param {Record<string, unknown>} values
   */
  function fill(values) {
    const rules = { ...savedRules, ...values };
    for (const name of names.filter((each) => each in values)) {
      edit(name, codecs[name].show(values[name], rules));
    }
  }

  /**
   * Lets the field show the setting as it now is.
   * @param {string} name
   */
  function makeWay(name) {
    setDisplaced({ name, text: form.text(name) });
    form.forget(name);
  }

  /** @param {object} edits */
  async function submit(edits) {
    const overtaken = names.filter((name) => locked.includes(name) && isTyped(name));
    const seen = versionsOf(desk.game, edited);
    for (const name of edited) seen[name] = seenAtStart[name] ?? seen[name];
    setDisplaced(null);
    const toast = await send(edits, seen).catch((/** @type {ApiError} */ error) => {
      if (isConflict(error) && error.field && edited.includes(error.field)) makeWay(error.field);
      throw error;
    });
    // Whatever was typed meanwhile is an edit of what has just been saved.
    for (const name of edited) delete seenAtStart[name];
    if (overtaken.length === 0) return toast;
    return { ...toast, text: t("overtaken", { rules: overtaken.map(settingLabel).join("; ") }) };
  }

  /** @param {HTMLFormElement} element */
  function save(element) {
    const [halfTyped] = halfTypedIn(element);
    if (halfTyped) return form.blame({ field: halfTyped.name, explain: () => t("halfTyped") });
    const format = edited.includes("score_format") && { score_format: form.text("score_format") };
    const places = edited.includes("decimals") && { decimals: Number(form.text("decimals")) };
    const zone = edited.includes("timezone") && { timezone: form.text("timezone").trim() };
    const rules = /** @type {Context} */ ({ ...savedRules, ...format, ...places, ...zone });
    const sent = [...edited];
    // With a new format and no decimals, the server would choose them.
    if (format) sent.push("decimals");
    // The first season starts at the time that the form shows, in whichever zone.
    if (zone && names.includes("season") && form.text("season")) sent.push("season");
    const edits = Object.fromEntries(
      sent.map((name) => [name, codecs[name].read(form.text(name), rules)]),
    );
    const field = sent.find((name) => edits[name] === undefined);
    if (field) return form.blame({ field, explain: () => codecs[field].wanted?.() ?? "" });
    const start = () => form.submit(() => submit(edits));
    const question = questionOn?.(edits);
    if (question) ask(question, start);
    else start();
  }

  /** @param {string} name */
  function bind(name) {
    const onValue = (/** @type {string} */ text) => edit(name, text);
    const field = { ...form.bind(name), label: settingLabel(name), onValue };
    return locked.includes(name) ? { ...field, value: saved(name), disabled: true } : field;
  }

  /** @param {{currentTarget: HTMLButtonElement}} event */
  function discard({ currentTarget }) {
    clearHalfTyped(currentTarget.form);
    form.discard();
    setDisplaced(null);
  }

  const canPutBack =
    displaced && !isTyped(displaced.name) && displaced.text !== saved(displaced.name);
  const putBack = canPutBack && (() => edit(displaced.name, displaced.text));
  const dirty = edited.length > 0;
  const isLocked = Boolean(present.rules_locked);
  return { bind, fill, save, isTyped, isLocked, dirty, busy: form.busy, discard, putBack, dialog };
}

/** @type {(desk: Desk) => Save} */
export const configure = (desk) => async (edits, seen) => {
  if (Object.keys(edits).length > 0) await desk.client.configure(edits, seen);
  return { text: t("saved") };
};

/** @param {Settings & {proposal?: string}} props `proposal` says what a save stores unasked */
export function SaveBar({ dirty, busy, discard, putBack, proposal }) {
  const unsaved = dirty || Boolean(putBack || proposal);
  const state = putBack
    ? html`<button type="button" class="button" onClick=${putBack}>${t("putBack")}</button>`
    : proposal || t(dirty ? "unsaved" : "upToDate");
  return html`
    <div class=${classes("card save-bar cluster", unsaved && "unsaved")}>
      <span class="grow">${state}</span>
      ${
        (dirty || putBack) &&
        html`<button type="button" class="button quiet" onClick=${discard}>${t("discard")}</button>`
      }
      <button class=${classes("button", unsaved && "primary")} aria-busy=${busy}>
        ${t("save")}
      </button>
    </div>
  `;
}

/**
 * A half-typed time reads as empty, though the field still shows it.
 * @param {HTMLFormElement | null} form
 */
function halfTypedIn(form) {
  return [...(form?.querySelectorAll("input") ?? [])].filter((input) => input.validity.badInput);
}

/** @param {HTMLFormElement | null} form */
export function clearHalfTyped(form) {
  for (const input of halfTypedIn(form)) input.value = "";
}
