// The opening and closing times, and closing by hand, which overrides them.
import { contestDays, formatPart } from "../lib/days.js";
import { formatMoment } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { now } from "../lib/server.js";
import { html } from "../lib/ui.js";
import { Action } from "./actions.js";
import { Field } from "./form.js";
import { PARTS } from "./rule-parts.js";
import { clockOf } from "./rules.js";
import { clearHalfTyped, MOMENT } from "./settings.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Question } from "./actions.js" */
/** @import { Bound } from "./form.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Desk, FullGame } from "./types.js" */

const t = translator({
  clear: { en: "Clear", zh: "清除" },
  inMinutes: { en: "In {count} min", zh: "{count} 分钟后" },
  lastDay: {
    en: "The last day that counts is {day}. A closing time in the first 12 hours of a day leaves those hours for entering earlier days.",
    zh: "计入成绩的最后一天是{day}。结束时间在一天的前 12 小时内时，这段时间只用于补录之前的成绩。",
  },
  closedTitle: { en: "Close the contest now?", zh: "现在就结束比赛？" },
  closedText: {
    en: "The closing time, {time}, has passed. Once it is saved, players can enter no more scores.",
    zh: "结束时间 {time} 已经过去。保存后，选手将不能再提交成绩。",
  },
  closedAnswer: { en: "Save and close", zh: "保存并结束比赛" },
  reopenTitle: { en: "Reopen the contest?", zh: "重新开放比赛？" },
  reopenText: {
    en: "It was closed by its closing time. With the new times, players can enter scores again, and any podium comes down.",
    zh: "比赛是到点自动结束的。按新的时间，选手可以再次提交成绩，领奖台也会收起。",
  },
  reopenAnswer: { en: "Save and reopen", zh: "保存并重新开放" },
  pauseTitle: { en: "Stop taking scores?", zh: "暂停接收成绩？" },
  pauseText: {
    en: "This round has scores already. Once this is saved, players can enter no more until {time}.",
    zh: "本轮已有成绩。保存后，选手在 {time} 之前都不能再提交。",
  },
  pauseAnswer: { en: "Save and stop", zh: "保存并暂停" },
  byHand: {
    en: "The contest was closed by hand. It stays closed, whatever these times say.",
    zh: "比赛已被手动结束，无论这里的时间如何设置，都不会自动恢复。",
  },
  doClose: { en: "Close the contest", zh: "结束比赛" },
  didClose: { en: "The contest is closed.", zh: "比赛已结束。" },
  reopen: { en: "Reopen", zh: "重新开放" },
  didReopen: { en: "The contest is open again.", zh: "比赛已重新开放。" },
  didLiftClosing: {
    en: "The contest is open again. Its closing time had passed, so it now has none.",
    zh: "比赛已重新开放。原结束时间已过，现已清除。",
  },
  didAwaitOpening: { en: "The contest will open at {time}.", zh: "比赛将于 {time} 开始。" },
  opens_at: {
    en: "Round {next} will not open until {time}.",
    zh: "第 {next} 轮要到 {time} 才开始。",
  },
  closes_at: { en: "Round {next} will close at {time}.", zh: "第 {next} 轮将于 {time} 结束。" },
  drop: { en: "Clear that time", zh: "清除该时间" },
  didDrop: { en: "The time is cleared.", zh: "已清除该时间。" },
});

/** Without a limit, the year takes six digits and the cursor does not move on after four. */
export const LAST_MOMENT = "9999-12-31T23:59";

const TIMES = /** @type {const} */ (["opens_at", "closes_at"]);

/**
 * @param {string | null} moment
 * @returns {moment is string}
 */
const isAhead = (moment) => moment !== null && Date.parse(moment) > now();

/** @param {string | null} moment */
const hasPassed = (moment) => moment !== null && Date.parse(moment) <= now();

/** @param {object} edits */
export const changesTimes = (edits) => TIMES.some((name) => name in edits);

/**
 * What to ask before saving times that would stop or start the scores at once.
 * @param {FullGame} game
 * @param {Partial<Game>} edits
 * @returns {Question | false}
 */
export function questionOnTimes(game, edits) {
  if (game.closed || !changesTimes(edits)) return false;
  const { opens_at, closes_at } = { ...game, ...edits };

  /** @type {(effect: "closed" | "reopen" | "pause", moment?: string | null) => Question} */
  const question = (effect, moment) => ({
    title: t(`${effect}Title`),
    text: t(`${effect}Text`, { time: moment ? formatMoment(moment) : "" }),
    answer: t(`${effect}Answer`),
  });

  if (game.status === "closed") return !hasPassed(closes_at) && question("reopen");
  if (hasPassed(closes_at)) return question("closed", closes_at);
  const isUnderWay = game.status === "open" && game.rules_locked;
  return isUnderWay && isAhead(opens_at) && question("pause", opens_at);
}

/** @param {{desk: Desk, look: string}} props */
export function CloseSwitch({ desk, look }) {
  const { client, game } = desk;
  const closed = game.status === "closed";
  return html`
    <${Action}
      desk=${desk}
      look=${look}
      run=${closed ? client.reopen : client.close}
      done=${closed ? afterReopening(game) : t("didClose")}
    >
      ${t(closed ? "reopen" : "doClose")}
    <//>
  `;
}

/** @param {Game} game */
function afterReopening({ opens_at, closes_at }) {
  if (isAhead(opens_at)) return t("didAwaitOpening", { time: formatMoment(opens_at) });
  return t(hasPassed(closes_at) ? "didLiftClosing" : "didReopen");
}

/** @param {{desk: Desk}} props */
export function ClosedByHand({ desk }) {
  if (!desk.game.closed) return null;
  return html`
    <div class="notice warn cluster spread">
      <p>${t("byHand")}</p>
      <${CloseSwitch} desk=${desk} look="small" />
    </div>
  `;
}

/**
 * The times that the next round would inherit. The server drops those that have passed.
 * @param {Game} game
 */
export function inheritedTimes(game) {
  return TIMES.flatMap((name) => {
    const moment = game[name];
    if (!isAhead(moment)) return [];
    return { name, text: t(name, { next: game.round + 1, time: formatMoment(moment) }) };
  });
}

/** @param {{desk: Desk}} props */
export function InheritedTimes({ desk }) {
  // While the round runs, the times are its own, and clearing one would change it.
  if (!desk.game.closed) return null;
  return inheritedTimes(desk.game).map(({ name, text }) => {
    const drop = () => desk.client.configure({ [name]: null });
    return html`
      <div key=${name} class="notice warn cluster spread full">
        <p>${text}</p>
        <${Action} desk=${desk} look="small" run=${drop} done=${t("didDrop")}>${t("drop")}<//>
      </div>
    `;
  });
}

/**
 * Where parts are days, the last of them as the form's times now stand.
 * @param {{settings: Settings}} props
 */
export function LastDay({ settings }) {
  const { bind } = settings;
  if (PARTS.read(bind("parts").value) !== "days") return null;
  const [opens_at, closes_at] = TIMES.map(
    (name) => /** @type {string | null} */ (MOMENT.read(bind(name).value)),
  );
  const { last } = contestDays({ ...clockOf(settings), opens_at, closes_at });
  if (!last) return null;
  return html`<p class="hint">${t("lastDay", { day: formatPart({ parts: "days" }, last) })}</p>`;
}

/** @param {Bound & {shortcuts?: number[]}} props */
export function TimeField({ shortcuts = [], ...field }) {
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
  return MOMENT.show((Math.ceil(now() / 60_000) + count) * 60_000);
}
