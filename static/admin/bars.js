import { formatNumber } from "../lib/format.js";
import { classes, html } from "../lib/ui.js";

/** More bars than this leave no room for a number over each. */
const MOST_LABELLED = 12;

/** @typedef {{value: number, name?: string, tone?: "warn" | "muted" | false}} Bar */

/**
 * A small bar chart, which a screen reader reads as its numbers.
 * @param {object} props
 * @param {string} props.title
 * @param {Bar[]} props.bars
 * @param {{value: number, label: string} | false} [props.rule] a line across it
 * @param {string} [props.note]
 * @param {(value: number) => string} [props.format]
 */
export function Bars({ title, bars, rule, note, format = (value) => formatNumber(value, 2) }) {
  const values = [0, ...bars.map(({ value }) => value), rule ? rule.value : 0];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const height = (/** @type {number} */ value) => ({
    "--share": (value - low) / (high - low || 1),
  });
  const spoken = bars.map(({ name, value }) => `${name ? `${name}: ` : ""}${format(value)}`);

  /** @param {Bar} bar */
  const draw = ({ value, name, tone }) => html`
    <div class=${classes("bar", tone)} style=${height(value)} title=${format(value)}>
      <b>${format(value)}</b>${name && html`<small>${name}</small>`}
    </div>
  `;

  return html`
    <figure class=${classes("bars", bars.length > MOST_LABELLED && "crowded")}>
      <figcaption>${title}</figcaption>
      <div class="plot" role="img" aria-label="${title}: ${spoken.join("; ")}">
        ${bars.map(draw)} ${rule && html`<hr style=${height(rule.value)} />`}
      </div>
      ${(rule || note) && html`<p class="hint">${rule && html`<span class="rule">${rule.label}</span>`}${note}</p>`}
    </figure>
  `;
}
