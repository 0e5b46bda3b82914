// With `shards`: several Redis servers, each with some of the games.
import { Loaded } from "../admin/loading.js";
import { ShardList } from "../admin/scale/shards.js";
import { useData } from "../lib/data.js";
import { html } from "../lib/ui.js";
import { EACH_SECOND } from "./readings.js";

/** @import { ShardReport } from "../admin/scale/shards.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Readings } from "./readings.js" */

/** @param {Plan} plan */
export function swap(plan) {
  plan.shards = Shards;
}

/** @param {Pick<Readings, "admin">} props */
function Shards({ admin }) {
  const reading = useData(admin.call, ["/shards"], EACH_SECOND);
  const draw = (/** @type {ShardReport} */ { shards }) => html`<${ShardList} shards=${shards} />`;
  return html`<${Loaded} reading=${reading}>${draw}<//>`;
}
