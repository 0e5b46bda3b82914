// Who takes a prize, and any tie that the last one hangs on.
import { formatDuration, formatMoment, formatScore } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Loaded } from "./loading.js";
import { SheetTable } from "./sheet.js";
import { StandingsTable } from "./standings.js";

/** @import { Reading } from "../lib/data.js" */
/** @import { Game } from "../lib/types.js" */
/** @import { Desk, Standings, Tie } from "./types.js" */

const t = translator({
  nobody: { en: "Nobody has a score yet.", zh: "还没有人提交成绩。" },
  noTie: { en: "There is no tie for the last prize.", zh: "获奖线上没有同分。" },
  tie: {
    en: "A tie for the last prize: {count} players have {score}.",
    zh: "获奖线上出现同分：{count} 人的成绩同为 {score}。",
  },
  time_spent: { en: "The shorter time decided it.", zh: "目前按用时长短决出先后。" },
  submitted_at: {
    en: "Their times are equal too, so whoever entered first is ahead.",
    zh: "用时也相同，目前按提交先后排序。",
  },
  untimed: { en: "Whoever reached it first is ahead.", zh: "目前按达到该分数的先后排序。" },
  shared: { en: "Those who share a place all take a prize.", zh: "名次并列的选手都获奖。" },
  advice: {
    en: "You can leave it so, or raise the number of prizes in Set-up.",
    zh: "你可以维持现状，也可以在“设置”中增加获奖名额。",
  },
  tied: { en: "Tied players", zh: "同分选手" },
  rank: { en: "Place", zh: "名次" },
  name: { en: "Name", zh: "姓名" },
  time: { en: "Time", zh: "用时" },
  entered: { en: "Entered", zh: "提交时间" },
  prize: { en: "Prize", zh: "获奖" },
  yes: { en: "Yes", zh: "是" },
  no: { en: "No", zh: "否" },
});

/** @param {{desk: Desk, standings: Reading<Standings>}} props */
export function Winners({ desk, standings }) {
  /** @param {Standings} board */
  function draw({ entries, tie }) {
    if (entries.length === 0) return html`<p class="empty">${t("nobody")}</p>`;
    return html`
      <${StandingsTable} desk=${desk} entries=${entries} />
      ${tie ? html`<${TieNotice} tie=${tie} game=${desk.game} />` : html`<p class="hint">${t("noTie")}</p>`}
    `;
  }

  return html`<div class="stack full"><${Loaded} reading=${standings}>${draw}<//></div>`;
}

/**
 * @param {Tie} tie
 * @param {Game} game
 */
function outcome({ entries, decided_by }, { ties }) {
  if (decided_by === "time_spent") return decided_by;
  if (ties === "shared") return "shared";
  return entries.some((entry) => entry.time_spent) ? decided_by : "untimed";
}

/** @param {{tie: Tie, game: Game}} props */
function TieNotice({ tie, game }) {
  const { entries, decided_by } = tie;
  const rows = entries.map((entry) => [
    entry.rank,
    entry.name,
    decided_by === "time_spent"
      ? formatDuration(entry.time_spent)
      : formatMoment(entry.submitted_at),
    t(entry.rank <= game.prizes ? "yes" : "no"),
  ]);
  const decider = t(decided_by === "time_spent" ? "time" : "entered");
  return html`
    <div class="notice warn stack">
      <div role="status">
        <h3>${t("tie", { count: entries.length, score: formatScore(game, entries[0].score) })}</h3>
        <p>${t(outcome(tie, game))}</p>
        <p class="hint">${t("advice")}</p>
      </div>
      <${SheetTable}
        label=${t("tied")}
        headings=${[t("rank"), t("name"), decider, t("prize")]}
        rows=${rows}
      />
    </div>
  `;
}
