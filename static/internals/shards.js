// With `shards`: several Redis servers, each with some of the games.
import { Loaded } from "../admin/loading.js";
import { ShardList } from "../admin/scale/shards.js";
import { usePolling } from "../lib/polling.js";
import { html } from "../lib/ui.js";
import { INTERVAL } from "./readings.js";

/** @import { ShardReport } from "../admin/scale/shards.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Readings } from "./readings.js" */

/** @param {Plan} plan */
export function swap(plan) {
  plan.shards = Shards;
}

/** @param {Pick<Readings, "admin">} props */
function Shards({ admin }) {
  const polled = usePolling(() => admin.call("/shards"), INTERVAL);
  const draw = (/** @type {ShardReport} */ { shards }) => html`<${ShardList} shards=${shards} />`;
  return html`<${Loaded} polled=${polled}>${draw}<//>`;
}
