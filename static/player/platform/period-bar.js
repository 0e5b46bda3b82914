import { useData } from "../../lib/data.js";
import { readPeriod, usePushed } from "../../lib/game.js";
import { translator } from "../../lib/i18n.js";
import { backToLatest, dimensionName, periodName, seasonTimes } from "../../lib/periods.js";
import { html, useLayoutEffect, useState } from "../../lib/ui.js";
import { address, go, Link } from "../address.js";

/** @import { Period } from "../../lib/game.js" */
/** @import { DatedPeriod, Dimension, Game } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */

const t = translator({
  period: { en: "Period", zh: "周期" },
  date: { en: "Date", zh: "日期" },
  earlier: { en: "Earlier", zh: "上一期" },
  later: { en: "Later", zh: "下一期" },
  backToLast: { en: "Back to the last one", zh: "回到最后一期" },
});

/** The change of address that leads to a round's latest period. */
const LATEST = { date: "", period: "" };

/** @param {string} text */
const isDay = (text) => text >= "1970" && new Date(text).toJSON()?.slice(0, 10) === text;

/**
 * A period's bounds and neighbours, which only the server can tell. They are undefined until they have
 * arrived, and for all time.
 * @param {string} gameId
 * @param {Period | undefined} period
 */
export function usePeriodInfo(gameId, period) {
  const table = usePushed(gameId, period?.dimension);
  const isRunning = !period?.round && !period?.date && !period?.period;
  const isWanted = period && period.dimension !== "alltime";
  const pushed = isWanted && isRunning ? table : undefined;
  const { data } = useData(readPeriod, isWanted ? [gameId, period] : null, { pushed });
  return /** @type {DatedPeriod | undefined} */ (data);
}

/**
 * The period that the address names. One that is not before the round's latest stands for that one.
 * @param {Game | undefined} game the round's rules, without which nothing is read
 * @param {number | undefined} round
 * @param {Dimension} dimension
 * @returns {Pick<Scene, "period" | "isEarlier" | "shown" | "latest">}
 */
export function usePeriod(game, round, dimension) {
  const id = game?.game_id ?? "";
  const named = dimension === "alltime" ? undefined : namedPeriod();
  const latest = usePeriodInfo(id, game && { round, dimension });
  const shown = usePeriodInfo(id, game && named && { round, dimension, ...named });
  // Until the server has answered, it counts as earlier. Its board is the right one either way.
  const isLatest = latest && shown && Date.parse(shown.starts_at) >= Date.parse(latest.starts_at);
  if (!named || isLatest) {
    return { period: { round, dimension }, isEarlier: false, shown: latest, latest };
  }
  return { period: { round, dimension, ...named }, isEarlier: true, shown, latest };
}

/** @returns {Pick<Period, "date" | "period"> | undefined} */
function namedPeriod() {
  const { date = "", period } = address();
  if (period) return { period };
  return isDay(date) ? { date } : undefined;
}

/** @param {{scene: Scene}} props */
export function PeriodTabs({ scene: { game, period, isEarlier, shown } }) {
  if (game.dimensions.length < 2) return null;
  // A label means nothing in another dimension, so a day in the period leads there.
  const date = isEarlier ? (period.date ?? shown?.last_day) : "";
  const tabs = game.dimensions.map((dimension) => {
    const isShown = dimension === period.dimension;
    const other =
      dimension === "alltime" ? { ...LATEST, dimension: "" } : { ...LATEST, dimension, date };
    return html`<${Link} to=${isShown ? {} : other} current=${isShown}
      >${dimensionName(dimension)}<//
    >`;
  });
  return html`<nav class="segments" aria-label=${t("period")}>${tabs}</nav>`;
}

/**
 * Steps through the periods, or jumps to the one that holds a date.
 * @param {{scene: Scene}} props
 */
export function PeriodPicker({ scene }) {
  const { period, isEarlier, shown, latest } = scene;
  const stepBy = useSteps(scene);
  if (!latest) return null;
  /** @type {(by: 1 | -1, exists: boolean) => unknown} */
  const step = (by, exists) => html`
    <button
      type="button"
      class="button quiet step ${by < 0 ? "back" : "forward"}"
      aria-label=${t(by < 0 ? "earlier" : "later")}
      aria-disabled=${!exists}
      onClick=${() => exists && stepBy(by)}
    />
  `;
  const name = shown ? periodName(shown) : "…";
  const isSeason = period.dimension === "season";
  const back = period.round ? t("backToLast") : backToLatest(period.dimension);
  return html`
    <div class="date-picker">
      ${step(-1, !shown || Boolean(shown.previous_period))}
      <div class="date">
        ${isSeason ? name : html`<span>${name}</span><${DateInput} scene=${scene} latest=${latest} />`}
      </div>
      ${step(1, isEarlier)}
    </div>
    ${isEarlier && html`<${Link} class="button quiet small" to=${LATEST}>${back}<//>`}
    ${isSeason && shown && html`<p class="hint season-times">${seasonTimes(shown)}</p>`}
  `;
}

/**
 * Each step needs the neighbours of the period that it leaves, so quick taps wait their turn.
 * @param {Scene} scene
 * @returns {(by: 1 | -1) => void}
 */
function useSteps({ shown, latest }) {
  const [steps, setSteps] = useState(0);
  // A later effect could run in the middle of the next drawing, and step from the same period twice.
  useLayoutEffect(() => {
    if (!shown || steps === 0) return;
    const by = steps < 0 ? -1 : 1;
    const isAtEnd = by < 0 ? !shown.previous_period : shown.period === latest?.period;
    if (isAtEnd) return setSteps(0);
    setSteps((waiting) => waiting - by);
    const label = by < 0 ? shown.previous_period : shown.next_period;
    go({ date: "", period: label === latest?.period ? "" : label });
  }, [shown?.period, steps]);
  return (by) => setSteps((waiting) => waiting + by);
}

/** @param {{scene: Scene, latest: DatedPeriod}} props */
function DateInput({ scene: { period, shown }, latest }) {
  // A date is typed through others, such as the year 0002. The box keeps them until it is left.
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  /** @param {{currentTarget: HTMLInputElement}} event */
  const type = ({ currentTarget }) => {
    const day = currentTarget.value;
    setTyped(currentTarget === document.activeElement ? day : null);
    if (isDay(day)) go(day < latest.first_day ? { ...LATEST, date: day } : LATEST);
  };
  /** @param {{currentTarget: HTMLInputElement}} event */
  const openCalendar = ({ currentTarget }) => currentTarget.showPicker();
  return html`<input
    type="date"
    aria-label=${t("date")}
    value=${typed ?? period.date ?? shown?.last_day ?? ""}
    max=${latest.last_day}
    onInput=${type}
    onBlur=${() => setTyped(null)}
    onClick=${openCalendar}
  />`;
}
