// Live charts of the instance that answers. The page keeps the samples; the server keeps none.
import { LineChart } from "../../lib/chart.js";
import { formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { dimensionName } from "../../lib/periods.js";
import { html, useRef } from "../../lib/ui.js";
import { Loaded, useLoad } from "../loading.js";
import { Card } from "../parts.js";
import { SheetTable } from "../sheet.js";
import { formatMilliseconds } from "../units.js";

/** @import { Desk, Measure, Performance, WatchGroup } from "../types.js" */

const t = translator({
  oneInstance: {
    en: "These figures are one instance’s: whichever answers at {host}. Behind a load balancer, open each instance’s own address, or gather /metrics from all of them.",
    zh: "以下是单个实例的数据，来自在 {host} 应答的那个实例。如果使用了负载均衡，请分别打开各实例的地址，或汇总所有实例的 /metrics。",
  },
  watchers: { en: "Watchers", zh: "实时推送" },
  writes: { en: "Writing scores", zh: "成绩写入" },
  redis: { en: "Redis", zh: "Redis" },
  sse_connections: { en: "Open streams", zh: "实时连接数" },
  deliveries_per_second: { en: "Messages a second", zh: "每秒推送数" },
  dropped_messages: { en: "Dropped for slow watchers", zh: "慢客户端丢弃的消息" },
  refused_connections: { en: "Streams refused at the cap", zh: "超出上限被拒的连接" },
  submissions_per_second: { en: "Scores a second", zh: "每秒提交数" },
  write_queue_length: { en: "Waiting to be written", zh: "写入积压量" },
  flushes_per_second: { en: "Flushes a second", zh: "每秒刷写次数" },
  flush_latency_ms: { en: "Time for a flush", zh: "刷写延迟" },
  redis_batch_size: { en: "Pipeline batch size", zh: "Pipeline 批次大小" },
  redis_latency_ms: { en: "Pipeline latency", zh: "Pipeline 延迟" },
  pubsub_latency_ms: { en: "Pub/Sub delay", zh: "Pub/Sub 消息延迟" },
  now: { en: "Count", zh: "数量" },
  total: { en: "Since start", zh: "启动以来" },
  mean: { en: "5 s mean", zh: "5 秒平均" },
  byBoard: { en: "Streams by game and board", zh: "各游戏、各榜单的连接数" },
  game: { en: "Game", zh: "游戏" },
  board: { en: "Board", zh: "榜单" },
  streams: { en: "Streams", zh: "连接数" },
  nobody: {
    en: "Nobody is watching a board through this instance.",
    zh: "目前没有人通过本实例观看榜单。",
  },
});

/** @typedef {"now" | "total" | "mean"} Reading */

/** @type {[group: "watchers" | "writes" | "redis", charts: [Measure, Reading][]][]} */
const GROUPS = [
  [
    "watchers",
    [
      ["sse_connections", "now"],
      ["deliveries_per_second", "mean"],
      ["dropped_messages", "total"],
      ["refused_connections", "total"],
    ],
  ],
  [
    "writes",
    [
      ["submissions_per_second", "mean"],
      ["write_queue_length", "now"],
      ["flushes_per_second", "mean"],
      ["flush_latency_ms", "mean"],
    ],
  ],
  [
    "redis",
    [
      ["redis_batch_size", "mean"],
      ["redis_latency_ms", "mean"],
      ["pubsub_latency_ms", "mean"],
    ],
  ],
];

const INTERVAL = 1000;
const KEPT = 5 * 60_000;
/** A longer silence is drawn as a gap, so that no line passes through what was not measured. */
const LONGEST_SILENCE = 5000;
const CHARTED_BOARDS = 4;

/** @typedef {{at: number, figures?: Performance}} Sample a gap has no figures */

/**
 * @param {Sample[]} samples
 * @param {Performance} figures
 * @returns {Sample[]}
 */
function withSample(samples, figures) {
  const at = Date.now();
  const kept = samples.filter((sample) => sample.at > at - KEPT && sample.at < at);
  const last = kept.at(-1)?.at ?? at;
  if (at - last > LONGEST_SILENCE) kept.push({ at: last + INTERVAL });
  return [...kept, { at, figures }];
}

/** @param {{desk: Desk}} props */
export function Monitor({ desk }) {
  const kept = useRef(/** @type {Sample[]} */ ([]));

  async function measure() {
    const figures = await desk.client.performance();
    return (kept.current = withSample(kept.current, figures));
  }
  const measured = useLoad(desk, measure, [], { ofGame: false, every: INTERVAL });

  /** @param {Sample[]} samples */
  const draw = (samples) => html`
    ${GROUPS.map(
      ([group, charts]) => html`
        <${Card} title=${t(group)}>
          <div class="charts">
            ${charts.map(([measure, reading]) => html`<${Chart} samples=${samples} measure=${measure} reading=${reading} />`)}
          </div>
        <//>
      `,
    )}
    <${Boards} samples=${samples} />
  `;

  return html`
    <div class="stack">
      <p class="notice">${t("oneInstance", { host: location.host })}</p>
      <${Loaded} reading=${measured}>${draw}<//>
    </div>
  `;
}

/** @param {{samples: Sample[], measure: Measure, reading: Reading}} props */
function Chart({ samples, measure, reading }) {
  const values = samples.map(({ figures }) => figures?.[measure] ?? null);
  /** @param {number} figure */
  const format = (figure) =>
    measure.endsWith("_ms")
      ? formatMilliseconds(figure)
      : formatNumber(figure, figure < 100 ? 2 : 0);
  return html`
    <section aria-label=${t(measure)}>
      <h3>${t(measure)}</h3>
      <${LineChart}
        label=${t(measure)}
        x=${samples.map(({ at }) => at)}
        lines=${[{ label: t(reading), values }]}
        formatY=${format}
        whole=${reading !== "mean"}
      />
    </section>
  `;
}

/** @param {{samples: Sample[]}} props */
function Boards({ samples }) {
  const groups = (samples.at(-1)?.figures?.sse_groups ?? []).toSorted(
    (a, b) => b.watchers - a.watchers,
  );

  /** @param {WatchGroup} group */
  function line({ game_id, dimension }) {
    /** @param {Performance} figures */
    const watchers = ({ sse_groups }) =>
      sse_groups.find((each) => each.game_id === game_id && each.dimension === dimension)
        ?.watchers ?? 0;
    const values = samples.map(({ figures }) => (figures ? watchers(figures) : null));
    return { label: `${game_id} · ${dimensionName(dimension)}`, values };
  }

  // By name, so that a line keeps its colour when another overtakes it.
  const lines = groups
    .slice(0, CHARTED_BOARDS)
    .map(line)
    .sort((a, b) => a.label.localeCompare(b.label));
  const rows = groups.map((group) => [
    group.game_id,
    dimensionName(group.dimension),
    formatNumber(group.watchers),
  ]);
  return html`
    <${Card} title=${t("byBoard")}>
      ${
        groups.length === 0
          ? html`<p class="empty">${t("nobody")}</p>`
          : html`<div class="columns">
              <${LineChart}
                whole
                label=${t("byBoard")}
                x=${samples.map(({ at }) => at)}
                lines=${lines}
              />
              <${SheetTable}
                label=${t("streams")}
                headings=${[t("game"), t("board"), t("streams")]}
                rows=${rows}
              />
            </div>`
      }
    <//>
  `;
}
