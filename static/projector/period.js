// The `games` capability: the wall shows the dimension that its address names.
import { dimensionName, ResetCountdown } from "../lib/periods.js";
import { html } from "../lib/ui.js";

export { dimensionOf } from "../lib/periods.js";

/** @param {{dimension: import("../lib/types.js").Dimension, until?: string | null}} props */
export function Period({ dimension, until }) {
  if (dimension === "alltime") return null;
  return html`
    <strong class="period-name">${dimensionName(dimension)}</strong>
    <${ResetCountdown} until=${until} />
  `;
}
