// The snapshots of finished periods: a range of them, and the table of one.
import { formatScore } from "../../lib/format.js";
import { locale, translator } from "../../lib/i18n.js";
import { dimensionName } from "../../lib/periods.js";
import { html, useState } from "../../lib/ui.js";
import { Field, Form } from "../form.js";
import { nameOf } from "../game.js";
import { Loaded, useLoad } from "../loading.js";
import { Pager } from "../pager.js";
import { Card } from "../parts.js";
import { StandingsTable } from "../standings.js";
import { platform } from "./client.js";

/** @import { Table } from "../../lib/types.js" */
/** @import { Desk } from "../types.js" */
/** @import { PastPeriod } from "./client.js" */

const t = translator({
  title: { en: "Snapshots", zh: "历史快照" },
  hint: {
    en: "How each finished period ended, by the clock in {zone}. With no start date, the last 30 are searched.",
    zh: "每个已结束周期的最终排名（{zone} 时间）。不填开始日期则查看最近 30 期。",
  },
  neverResets: {
    en: "This game keeps only an all-time board, which never ends and so has no history.",
    zh: "本游戏只有总榜，总榜不会重置，因此没有历史快照。",
  },
  board: { en: "Board", zh: "榜单" },
  from: { en: "From", zh: "开始日期" },
  to: { en: "To", zh: "结束日期" },
  show: { en: "Show", zh: "查看" },
  none: {
    en: "No finished period in this range has any scores. Try an earlier start date.",
    zh: "这段时间内，已结束的周期里没有成绩。可以把开始日期提前试试。",
  },
  periods: { en: "Periods", zh: "周期" },
  players: { en: "{count} players", one: "1 player", zh: "{count} 人" },
  began: { en: "Began on {date}.", zh: "始于 {date}。" },
});

const PAGE_SIZE = 10;
const LAST_DAY = "9999-12-31";

/** @param {{desk: Desk}} props */
export function History({ desk }) {
  const dimensions = desk.game.dimensions.filter((dimension) => dimension !== "alltime");
  const [chosen, choose] = useState("");
  const [typed, setTyped] = useState({ from: "", to: "" });
  // Half a year typed is already a date, so the range waits for the button.
  const [range, setRange] = useState(typed);
  if (dimensions.length === 0) return html`<p class="empty">${t("neverResets")}</p>`;

  const dimension = dimensions.find((each) => each === chosen) ?? dimensions[0];
  const query = { dimension, from: range.from || null, to: range.to || null };

  /** @param {"from" | "to"} end */
  const date = (end) => html`
    <${Field}
      type="date"
      max=${LAST_DAY}
      label=${t(end)}
      value=${typed[end]}
      onValue=${(/** @type {string} */ day) => setTyped({ ...typed, [end]: day })}
    />
  `;

  return html`
    <div class="stack">
      <${Card} title=${t("title")} hint=${t("hint", { zone: desk.game.timezone })}>
        <${Form} onSubmit=${() => setRange(typed)}>
          <div class="range">
            <${Field} as="select" label=${t("board")} value=${dimension} onValue=${choose}>
              ${dimensions.map((each) => html`<option value=${each}>${dimensionName(each)}</option>`)}
            <//>
            ${date("from")} ${date("to")}
            <button class="button primary">${t("show")}</button>
          </div>
        <//>
      <//>
      <${Periods} key=${JSON.stringify(query)} desk=${desk} query=${query} />
    </div>
  `;
}

/** @param {{desk: Desk, query: {dimension: string}}} props */
function Periods({ desk, query }) {
  const history = useLoad(desk, platform(desk).history, [query]);
  const [label, choose] = useState("");
  const [offset, setOffset] = useState(0);
  const periods = history.data?.periods.toReversed() ?? [];
  const chosen = periods.find(({ period }) => period === label) ?? periods[0];

  /** @param {PastPeriod} past */
  const button = ({ period, total, entries: [leader] }) => html`
    <button
      type="button"
      key=${period}
      aria-pressed=${period === chosen.period}
      onClick=${() => choose(period)}
    >
      <strong>${period}</strong>
      <span class="hint">${t("players", { count: total })}</span>
      ${leader && html`<span class="leader"><bdi>${nameOf(leader)}</bdi><b>${formatScore(desk.game, leader.score)}</b></span>`}
    </button>
  `;

  function draw() {
    if (!chosen) return html`<p class="empty">${t("none")}</p>`;
    return html`
      <div class="columns history">
        <${Card} title=${t("periods")}>
          <div class="periods">${periods.slice(offset, offset + PAGE_SIZE).map(button)}</div>
          <${Pager}
            offset=${offset}
            total=${periods.length}
            size=${PAGE_SIZE}
            turnTo=${setOffset}
          />
        <//>
        <${Snapshot}
          key=${chosen.period}
          desk=${desk}
          dimension=${query.dimension}
          past=${chosen}
        />
      </div>
    `;
  }

  const labels = { dimension: t("board"), from: t("from"), to: t("to") };
  return html`<${Loaded} reading=${history} labels=${labels}>${draw}<//>`;
}

/** @param {{desk: Desk, dimension: string, past: PastPeriod}} props */
function Snapshot({ desk, dimension, past: { period, first_day: date } }) {
  const [offset, setOffset] = useState(0);
  const table = useLoad(desk, platform(desk).table, [{ dimension, date, top: PAGE_SIZE, offset }]);
  const day = new Date(date).toLocaleDateString(locale(), { dateStyle: "full", timeZone: "UTC" });

  /** @param {Table} board */
  const draw = ({ entries, total }) => html`
    <${StandingsTable} desk=${desk} entries=${entries} label=${period} prizes=${0} />
    <${Pager} offset=${offset} total=${total} size=${PAGE_SIZE} turnTo=${setOffset} />
  `;

  return html`
    <${Card} title=${period} hint=${t("began", { date: day })}
      ><${Loaded} reading=${table}>${draw}<//><//
    >
  `;
}
