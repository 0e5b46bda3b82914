import { api } from "../../lib/api.js";
import { usePushed } from "../../lib/game.js";
import { translator } from "../../lib/i18n.js";
import { dimensionName, dimensionWords } from "../../lib/periods.js";
import { useData } from "../../lib/data.js";
import { html, useEffect, useState } from "../../lib/ui.js";
import { address, go, Link } from "./address.js";
import { formatPeriod, isDay } from "./dates.js";

/** @import { Days, Dimension, Game } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */

/** @typedef {Days & {resets_at: string}} Period */

const t = translator({
  period: { en: "Period", zh: "周期" },
  date: { en: "Date", zh: "日期" },
  earlier: { en: "Earlier", zh: "上一期" },
  later: { en: "Later", zh: "下一期" },
});

const DAY = 86_400_000;

/**
 * The period that holds a date, which only the server can tell. It is undefined until it has arrived.
 * @param {Game} game
 * @param {Dimension} dimension
 * @param {string} [date] without one, the period is the present one
 * @returns {Period | undefined}
 */
export function useDays({ game_id }, dimension, date) {
  const table = usePushed(game_id, dimension);
  const query = { dimension, date, top: 1 };
  const path = `/api/games/${game_id}/leaderboard`;
  // A past period's days never change.
  const options = date ? { ofGame: false } : { pushed: table };
  return useData(api, dimension === "alltime" ? null : [path, { query }], options).data;
}

/**
 * The present period, and the address's date if it is in an earlier one.
 * @param {Game} game
 * @param {Dimension} dimension
 */
export function usePeriod(game, dimension) {
  const present = useDays(game, dimension);
  return { present, date: dimension === "alltime" ? undefined : pastDate(present) };
}

/** @param {Days | undefined} present */
function pastDate(present) {
  const { date = "" } = address();
  // Until the server has answered, a date counts as past. Its board is the right one either way.
  const isPast = isDay(date) && (!present || date < present.first_day);
  return isPast ? date : undefined;
}

/** @param {{scene: Scene}} props */
export function PeriodTabs({ scene: { game, dimension: shown } }) {
  if (game.dimensions.length < 2) return null;
  const tabs = game.dimensions.map((dimension) => {
    const to = dimension === "alltime" ? { dimension: "", date: "" } : { dimension };
    return html`<${Link} to=${to} current=${dimension === shown}>${dimensionName(dimension)}<//>`;
  });
  return html`<nav class="segments" aria-label=${t("period")}>${tabs}</nav>`;
}

/**
 * Steps through the periods, or jumps to the one that holds a date.
 * @param {{scene: Scene}} props
 */
export function DatePicker({ scene: { game, dimension, date, present } }) {
  const days = useDays(game, dimension, date);
  /** @param {string} chosen */
  const show = (chosen) => go({ date: present && chosen < present.first_day ? chosen : "" });
  // Each step needs the days of the period that it leaves, so quick taps wait their turn.
  const [steps, setSteps] = useState(0);
  useEffect(() => {
    const isBehindAddress = date !== pastDate(present);
    if (!days || isBehindAddress || steps === 0) return;
    const by = steps < 0 ? -1 : 1;
    setSteps((waiting) => waiting - by);
    show(dayBeside(days, by));
  }, [date, days?.first_day, steps]);
  // A date is typed through others, such as the year 0002. The box keeps them until it is left.
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  if (dimension === "alltime" || !present) return null;
  /** @param {{currentTarget: HTMLInputElement}} event */
  const type = ({ currentTarget }) => {
    setTyped(currentTarget === document.activeElement ? currentTarget.value : null);
    if (isDay(currentTarget.value)) show(currentTarget.value);
  };
  /** @param {{currentTarget: HTMLInputElement}} event */
  const openCalendar = ({ currentTarget }) => currentTarget.showPicker();
  /** @param {1 | -1} by */
  const step = (by) => html`
    <button
      type="button"
      class="button quiet step ${by < 0 ? "back" : "forward"}"
      aria-label=${t(by < 0 ? "earlier" : "later")}
      disabled=${by > 0 && !date}
      onClick=${() => setSteps((waiting) => waiting + by)}
    />
  `;
  return html`
    <div class="date-picker">
      ${step(-1)}
      <div class="date">
        <span>${days ? formatPeriod(dimension, days) : "…"}</span>
        <input
          type="date"
          aria-label=${t("date")}
          value=${typed ?? date ?? present.last_day}
          max=${present.last_day}
          onInput=${type}
          onBlur=${() => setTyped(null)}
          onClick=${openCalendar}
        />
      </div>
      ${step(1)}
    </div>
    ${date && html`<${Link} class="button quiet small" to=${{ date: "" }}>${dimensionWords(dimension, "back")}<//>`}
  `;
}

/**
 * The day before a period or the day after it, which is in its neighbour.
 * @param {Days} days
 * @param {1 | -1} by
 */
function dayBeside({ first_day, last_day }, by) {
  const edge = Date.parse(by < 0 ? first_day : last_day);
  return new Date(edge + by * DAY).toISOString().slice(0, 10);
}
