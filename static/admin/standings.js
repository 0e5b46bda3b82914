// The true standings. Unlike the public table, its names lead to corrections and it marks the prizes.
import { metal } from "../lib/board.js";
import { formatDuration, formatScore } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { identifiesByName, scoreLabel } from "../lib/rules.js";
import { classes, html } from "../lib/ui.js";
import { withNamesakes } from "./game.js";
import { PlayerButton, Who } from "./parts.js";

/** @import { Entry, Game } from "../lib/types.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  standings: { en: "True standings", zh: "真实排名" },
  rank: { en: "Rank", zh: "排名" },
  who: { en: "Name", zh: "姓名" },
  time: { en: "Time", zh: "用时" },
  cutOff: { en: "Prizes end here", zh: "获奖线" },
});

/**
 * @param {object} props
 * @param {Desk} props.desk
 * @param {Entry[]} props.entries
 * @param {Game} [props.game] the rules of the table's round
 * @param {string} [props.label]
 * @param {number} [props.prizes]
 */
export function StandingsTable({
  desk,
  entries,
  game = desk.game,
  label = t("standings"),
  prizes = game.prizes,
}) {
  const timed = entries.some((entry) => entry.time_spent);
  // Only the current round can be corrected.
  const Name = game.round === desk.game.round ? PlayerButton : Who;

  /** @type {(entry: Entry, index: number) => unknown} */
  function row(entry, index) {
    const { rank } = entry;
    const firstToMissOut = rank > prizes && entries[index - 1]?.rank <= prizes;
    return html`
      <tr
        key=${entry.user_id}
        class=${classes(metal(rank), firstToMissOut && "cut-off")}
        data-cut-off=${t("cutOff")}
      >
        <td class="rank">${metal(rank) ? html`<span class="medal">${rank}</span>` : rank}</td>
        <td class="who">
          <${Name} desk=${desk} person=${entry} byName=${identifiesByName(game)} />
        </td>
        <td class="score">${formatScore(game, entry.score)}</td>
        ${timed && html`<td class="time">${formatDuration(entry.time_spent)}</td>`}
      </tr>
    `;
  }

  return html`
    <table class="board settled" aria-label=${label}>
      <thead>
        <tr>
          <th class="rank"><span>${t("rank")}</span></th>
          <th class="who"><span>${t("who")}</span></th>
          <th class="score"><span>${scoreLabel(game)}</span></th>
          ${timed && html`<th class="time"><span>${t("time")}</span></th>`}
        </tr>
      </thead>
      <tbody>
        ${withNamesakes(entries).map(row)}
      </tbody>
    </table>
  `;
}
