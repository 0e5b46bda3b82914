import { api } from "../lib/api.js";
import { metal, nameOf } from "../lib/board.js";
import { formatDuration, formatNumber } from "../lib/format.js";
import { useData } from "../lib/data.js";
import { classes, html } from "../lib/ui.js";
import { t } from "./words.js";

/** @import { Entry, Game } from "../lib/types.js" */

const PLACES = [1, 2, 3];

/**
 * The prize-giving. The server sends only the places that the organiser has revealed.
 * @param {{game: Game}} props
 */
export function Podium({ game }) {
  /** @type {{data?: {revealed: number, entries: Entry[]}}} */
  const { data } = useData(api, [`/api/games/${game.game_id}/podium`]);
  const bestRevealed = PLACES.length + 1 - (data?.revealed ?? 0);
  const places = PLACES.map((place) => {
    const entry = data?.entries[place - bestRevealed];
    return html`
      <li class=${classes("place", metal(place), place >= bestRevealed && "revealed")}>
        ${entry && html`<${Winner} key=${entry.user_id} entry=${entry} />`}
        <div class="step">${entry?.rank ?? place}</div>
      </li>
    `;
  });
  return html`<ol class="podium" aria-label=${t("podium")}>
    ${places}
  </ol>`;
}

/** @param {{entry: Entry}} props */
function Winner({ entry }) {
  const { department, score, time_spent } = entry;
  return html`
    <div class="winner">
      <p class="name">${nameOf(entry)}</p>
      ${department && html`<p class="department">${department}</p>`}
      <p class="result">
        ${t("result", { score: formatNumber(score) })}${time_spent && ` · ${formatDuration(time_spent)}`}
      </p>
    </div>
  `;
}
