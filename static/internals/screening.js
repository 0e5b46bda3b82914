// With `anticheat`: a score goes through Kafka, and its verdict comes back to the log.
import { formatNumber } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { useData } from "../lib/data.js";
import { html } from "../lib/ui.js";
import { Part } from "./part.js";
import { EACH_SECOND } from "./readings.js";

/** @import { Statistics } from "../admin/screening/client.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Readings } from "./readings.js" */

const t = translator({
  purpose: {
    en: "Queues each score for three checks. The verdict joins the log, and only then is it ranked.",
    zh: "成绩在这里排队接受三道检查。结论写回日志后，成绩才会上榜。",
  },
  without: {
    en: "Scores are still kept. They stay pending until it is back.",
    zh: "成绩照常保存，在它恢复之前保持待审核状态。",
  },
  lag: { en: "Lag", zh: "消费延迟" },
  pending: { en: "Pending", zh: "待检查" },
  passed: { en: "Passed", zh: "通过" },
  stopped: { en: "Stopped", zh: "拦下" },
});

/** @param {Plan} plan */
export function swap(plan) {
  plan.screening = Kafka;
}

/** @param {Readings} props */
function Kafka({ admin }) {
  /** @type {() => Promise<Statistics>} */
  const load = () => admin.call("/anticheat/stats");
  const { data, error } = useData(load, [], EACH_SECOND);
  // Without the statistics, which need the database, nothing is known of the brokers.
  const known = error ? undefined : data;
  const up = known && known.consumer_lag !== null;
  const figures = [
    up
      ? [t("lag"), formatNumber(known?.consumer_lag)]
      : [t("pending"), formatNumber(known?.pending)],
    [t("passed"), formatNumber(known?.passed)],
    [t("stopped"), formatNumber(known && known.held + known.rejected)],
  ];
  return html`<${Part}
    title="Kafka"
    purpose=${t("purpose")}
    up=${up}
    without=${t("without")}
    figures=${figures}
    wire="onward"
  />`;
}
