// The snapshots of finished periods: a range of them, and the table of one.
import { formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { seasonName } from "../../lib/periods.js";
import { html, useState } from "../../lib/ui.js";
import { BoardChoice, ChosenBoard, PeriodTable, useBoardChoice } from "../boards.js";
import { Field, Form } from "../form.js";
import { nameOf } from "../game.js";
import { Loaded, useLoad } from "../loading.js";
import { Pager } from "../pager.js";
import { Card } from "../parts.js";
import { platform } from "./client.js";

/** @import { Dimension } from "../../lib/types.js" */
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
});

const PAGE_SIZE = 10;
const LAST_DAY = "9999-12-31";

/** @param {{desk: Desk}} props */
export function History({ desk }) {
  const choice = useBoardChoice(desk);
  const { round, dimension } = choice;
  const [typed, setTyped] = useState({ from: "", to: "" });
  // Half a year typed is already a date, so the range waits for the button.
  const [range, setRange] = useState(typed);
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

  // The server searches the periods of the current round only. Those of another are stepped through.
  const isSearched = !round && dimension !== "alltime";
  const neverResets = !round && desk.game.dimensions.length === 1;
  return html`
    <div class="stack">
      <${Card}
        title=${t("title")}
        hint=${isSearched ? t("hint", { zone: desk.game.timezone }) : undefined}
      >
        <${BoardChoice} desk=${desk} choice=${choice} />
        ${
          isSearched &&
          html`<${Form} onSubmit=${() => setRange(typed)}>
            <div class="range">
              ${date("from")} ${date("to")}
              <button class="button primary">${t("show")}</button>
            </div>
          <//>`
        }
        ${neverResets && html`<p class="empty">${t("neverResets")}</p>`}
        ${!isSearched && !neverResets && html`<${ChosenBoard} desk=${desk} choice=${choice} />`}
      <//>
      ${isSearched && html`<${Periods} key=${JSON.stringify(query)} desk=${desk} query=${query} />`}
    </div>
  `;
}

/** @param {{desk: Desk, query: {dimension: Dimension}}} props */
function Periods({ desk, query }) {
  const history = useLoad(desk, platform(desk).history, [query]);
  const [label, choose] = useState("");
  const [offset, setOffset] = useState(0);
  const periods = history.data?.periods.toReversed() ?? [];
  const chosen = periods.find(({ period }) => period === label) ?? periods[0];

  const { dimension } = query;
  /** @param {string} period */
  const titleOf = (period) => (dimension === "season" ? seasonName(period) : period);

  /** @param {PastPeriod} past */
  const button = ({ period, total, entries: [leader] }) => html`
    <button
      type="button"
      key=${period}
      aria-pressed=${period === chosen.period}
      onClick=${() => choose(period)}
    >
      <strong>${titleOf(period)}</strong>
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
        <${Card} key=${chosen.period} title=${titleOf(chosen.period)}>
          <${PeriodTable}
            desk=${desk}
            game=${desk.game}
            period=${{ dimension, period: chosen.period }}
          />
        <//>
      </div>
    `;
  }

  const labels = { dimension: t("board"), from: t("from"), to: t("to") };
  return html`<${Loaded} reading=${history} labels=${labels}>${draw}<//>`;
}
