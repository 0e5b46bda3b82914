import { translator } from "../../lib/i18n.js";
import {
  dayAt,
  dimensionName,
  formatPeriod,
  isDay,
  periodStart,
} from "../../lib/platform/periods.js";
import { html } from "../../lib/ui.js";
import { address, go, Link } from "./address.js";

/** @import { Dimension, Game } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */

const t = translator({
  period: { en: "Period", zh: "周期" },
  date: { en: "Date", zh: "日期" },
  earlier: { en: "Earlier", zh: "上一期" },
  later: { en: "Later", zh: "下一期" },
  daily: { en: "Back to today", zh: "回到今天" },
  weekly: { en: "Back to this week", zh: "回到本周" },
  monthly: { en: "Back to this month", zh: "回到本月" },
});

/**
 * The address's date, if its period has ended.
 * @param {Game} game
 * @param {Dimension} dimension
 * @param {number} now
 */
export function pastDate(game, dimension, now) {
  const { date = "" } = address();
  const isPast = isDay(date) && date < periodStart(dimension, dayAt(game, now));
  return dimension !== "alltime" && isPast ? date : undefined;
}

/** @param {{scene: Scene}} props */
export function PeriodTabs({ scene: { game, dimension: shown } }) {
  if (game.dimensions.length < 2) return null;
  const tabs = game.dimensions.map((dimension) => {
    const to =
      dimension === "alltime" ? { dimension: "", date: "" } : { dimension, department: "" };
    return html`<${Link} to=${to} current=${dimension === shown}>${dimensionName(dimension)}<//>`;
  });
  return html`<nav class="segments" aria-label=${t("period")}>${tabs}</nav>`;
}

/**
 * Steps through the periods, or jumps to the one that holds a date.
 * @param {{scene: Scene}} props
 */
export function DatePicker({ scene: { game, arena, dimension, date } }) {
  if (dimension === "alltime") return null;
  const today = dayAt(game, arena.now());
  const day = date ?? today;
  /** @param {string} chosen */
  const show = (chosen) => go({ date: chosen < periodStart(dimension, today) ? chosen : "" });
  /** @param {{currentTarget: HTMLInputElement}} event */
  const pick = ({ currentTarget: { value } }) => isDay(value) && show(value);
  /** @param {{currentTarget: HTMLInputElement}} event */
  const openCalendar = ({ currentTarget }) => currentTarget.showPicker();
  /** @param {1 | -1} by */
  const step = (by) => html`
    <button
      type="button"
      class="button quiet step ${by < 0 ? "back" : "forward"}"
      aria-label=${t(by < 0 ? "earlier" : "later")}
      disabled=${by > 0 && !date}
      onClick=${() => show(periodStart(dimension, day, by))}
    />
  `;
  return html`
    <div class="date-picker">
      ${step(-1)}
      <div class="date">
        <span>${formatPeriod(dimension, day)}</span>
        <input
          type="date"
          aria-label=${t("date")}
          value=${day}
          max=${today}
          onChange=${pick}
          onClick=${openCalendar}
        />
      </div>
      ${step(1)}
    </div>
    ${date && html`<${Link} class="button quiet small" to=${{ date: "" }}>${t(dimension)}<//>`}
  `;
}
