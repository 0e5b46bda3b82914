// With `cluster`: no journal, and any number of instances.
import { formatMilliseconds } from "../admin/units.js";
import { formatNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Postgres, Streams } from "./live.js";
import { Part } from "./part.js";

/** @import { Plan } from "./plan.js" */
/** @import { Readings } from "./readings.js" */

const t = translator({
  title: { en: "Instances", zh: "实例" },
  purpose: {
    en: "Any instance serves any player. Pub/Sub tells the others which game to look at. The counts on this page are those of the one that answered.",
    zh: "任何实例都能服务任何玩家，Pub/Sub 通知其他实例哪个游戏有变化。本页的计数来自应答的那个实例。",
  },
  running: { en: "Running", zh: "运行中" },
  delay: { en: "Pub/Sub delay", zh: "Pub/Sub 延迟" },
});

/** @param {Plan} plan */
export function swap(plan) {
  plan.log = [Postgres];
  plan.delivery = [Instances, Streams];
}

/** @param {Readings} props */
function Instances({ stores: { postgres }, performance }) {
  const delay = performance?.pubsub_latency_ms;
  const figures = [
    [t("running"), formatNumber(postgres?.up ? postgres.instances : null)],
    [t("delay"), delay ? formatMilliseconds(delay) : formatNumber(null)],
  ];
  return html`<${Part}
    look="relay"
    title=${t("title")}
    purpose=${t("purpose")}
    figures=${figures}
    wire="left"
  />`;
}
