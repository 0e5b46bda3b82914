// The `games` capability: the wall shows the dimension that its address names.
import { dimensionName, PeriodCountdown, seasonName } from "../lib/periods.js";
import { html } from "../lib/ui.js";

/** @import { PeriodInfo } from "../lib/types.js" */

export { dimensionOf, useUpcoming } from "../lib/periods.js";

/** @param {{table?: PeriodInfo}} props */
export function Period({ table }) {
  if (!table || table.dimension === "alltime") return null;
  const { dimension, period } = table;
  const name = dimension === "season" ? seasonName(period) : dimensionName(dimension);
  return html`
    <strong class="period-name">${name}</strong>
    <${PeriodCountdown} period=${table} />
  `;
}
