import { api } from "../lib/api.js";
import { groupsOf, metal, nameOf } from "../lib/board.js";
import { formatDuration, formatScore } from "../lib/format.js";
import { useData } from "../lib/data.js";
import { groupName } from "../lib/groups.js";
import { scoresAreTimes } from "../lib/rules.js";
import { classes, html } from "../lib/ui.js";
import { t } from "./words.js";

/** @import { Entry, Game, Group, GroupKind } from "../lib/types.js" */

/** @typedef {{revealed: number, entries: Entry[], groups?: GroupKind, group_entries?: Group[]}} Reveal */

/**
 * A player or a group, as the podium shows either.
 * @typedef {Pick<Group, "rank" | "name" | "score"> & {id: string, caption: string, time_spent?: number}} Placed
 */

const PLACES = [1, 2, 3];

/**
 * The prize-giving. The server sends only the places that the organiser has revealed.
 * @param {{game: Game}} props
 */
export function Podium({ game }) {
  /** @type {{data?: Reveal}} */
  const { data } = useData(api, [`/api/games/${game.game_id}/podium`]);
  const bestRevealed = PLACES.length + 1 - (data?.revealed ?? 0);
  const winners = data ? winnersOf(data) : [];
  const places = PLACES.map((place) => {
    const entry = winners[place - bestRevealed];
    return html`
      <li class=${classes("place", metal(place), place >= bestRevealed && "revealed")}>
        ${entry && html`<${Winner} key=${entry.id} game=${game} entry=${entry} />`}
        <div class="step">${entry?.rank ?? place}</div>
      </li>
    `;
  });
  return html`<ol class="podium" aria-label=${t("podium")}>
    ${places}
  </ol>`;
}

/**
 * @param {Reveal} reveal
 * @returns {Placed[]}
 */
function winnersOf({ entries, groups: kind, group_entries = [] }) {
  if (!kind) {
    return entries.map((entry) => ({
      ...entry,
      id: entry.user_id,
      name: nameOf(entry),
      caption: groupsOf(entry),
    }));
  }
  return group_entries.map((group) => ({
    ...group,
    id: group.name,
    name: groupName(kind, group.name),
    caption: t("members", { count: group.members }),
  }));
}

/** @param {{game: Game, entry: Placed}} props */
function Winner({ game, entry: { name, caption, score, time_spent } }) {
  const figure = formatScore(game, score);
  const result = scoresAreTimes(game) ? figure : t("result", { score: figure });
  return html`
    <div class="winner">
      <p class="name">${name}</p>
      ${caption && html`<p class="department">${caption}</p>`}
      <p class="result">${result}${time_spent && ` · ${formatDuration(time_spent)}`}</p>
    </div>
  `;
}
