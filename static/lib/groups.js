// Departments, teams and regions: their names, how they are scored, and the table of them.
import { metal } from "./board.js";
import { formatNumber, formatScore } from "./format.js";
import { translator } from "./i18n.js";
import { can } from "./server.js";
import { classes, html } from "./ui.js";

/** @import { Game, Group, GroupKind } from "./types.js" */

const regions = can("regions") ? await import("./regions.js") : null;

/** @type {GroupKind[]} */
export const GROUP_KINDS = ["department", "team", "region"];

const singular = translator({
  department: { en: "Department", zh: "部门" },
  team: { en: "Team", zh: "队伍" },
  region: { en: "Region", zh: "地区" },
});

const plural = translator({
  department: { en: "Departments", zh: "部门排名" },
  team: { en: "Teams", zh: "队伍排名" },
  region: { en: "Regions", zh: "地区排名" },
});

const t = translator({
  rank: { en: "Rank", zh: "排名" },
  players: { en: "Players", zh: "人数" },
  average: { en: "Average", zh: "平均分" },
  sum: { en: "Total", zh: "总分" },
  averageOfAll: { en: "Average of all members", zh: "按全体成员的平均成绩排名" },
  sumOfAll: { en: "Sum of all members", zh: "按全体成员的成绩之和排名" },
  averageOfBest: {
    en: "Average of the best {count}",
    one: "The best member counts",
    zh: "按前 {count} 名成员的平均成绩排名",
  },
  sumOfBest: {
    en: "Sum of the best {count}",
    one: "The best member counts",
    zh: "按前 {count} 名成员的成绩之和排名",
  },
  least: { en: "Ranked from {count} players", zh: "满 {count} 人才有名次" },
  tooFew: { en: "Needs {count} more", zh: "还差 {count} 人" },
});

/**
 * What one group of a kind is called: "Team".
 * @param {GroupKind} kind
 */
export const kindName = (kind) => singular(kind);

/**
 * What the table of a kind is called: "Teams".
 * @param {GroupKind} kind
 */
export const kindTitle = (kind) => plural(kind);

/**
 * A region is known to the server by its id.
 * @param {GroupKind} kind
 * @param {string} name
 */
export const groupName = (kind, name) =>
  regions && kind === "region" ? regions.regionName(name) : name;

/**
 * How a game scores its groups, in words.
 * @param {Game} game
 */
export function groupRule({ group_score: { by, count = 0, min_members = 0 } }) {
  const rules = [t(count > 0 ? `${by}OfBest` : `${by}OfAll`, { count })];
  if (min_members > 1) rules.push(t("least", { count: min_members }));
  return rules.join(" · ");
}

/**
 * Why a group has no rank.
 * @param {Game} game
 * @param {Group} group
 */
export function shortfall({ group_score: { min_members = 0 } }, { members }) {
  return t("tooFew", { count: Math.max(1, min_members - members) });
}

/**
 * A page of a table of groups, or the groups on a podium. It needs styles/groups.css.
 * @param {object} props
 * @param {Game} props.game
 * @param {GroupKind} props.kind
 * @param {Group[]} props.groups
 * @param {string} [props.own] the name of the viewer's group
 * @param {(name: string) => string} [props.nameOf] where the page knows better names than `groupName`
 * @param {(name: string) => void} [props.onPick] makes each name a button
 */
export function GroupTable({ game, kind, groups, own, nameOf, onPick }) {
  const shareOf = barLengths(groups);
  const rows = groups.map((group) => {
    const { rank, name, members, score } = group;
    const label = nameOf?.(name) ?? groupName(kind, name);
    return html`
      <tr
        key=${name}
        class=${classes(rank ? metal(rank) : "too-few", name === own && "mine")}
        style=${{ "--share": shareOf(group) }}
      >
        <td class="rank">${formatNumber(rank)}</td>
        <td class="name" title=${label}>
          ${onPick ? html`<button type="button" onClick=${() => onPick(name)}>${label}</button>` : label}
          ${!rank && html` <small>${shortfall(game, group)}</small>`}
        </td>
        <td class="players">${formatNumber(members)}</td>
        <td class="score">${formatScore(game, score)}</td>
      </tr>
    `;
  });
  const longest = Math.max(0, ...groups.map(({ score }) => formatScore(game, score).length));
  return html`
    <table class="groups" style=${{ "--longest-score": longest }} aria-label=${kindTitle(kind)}>
      <thead>
        <tr>
          <th class="rank"><span class="visually-hidden">${t("rank")}</span></th>
          <th class="name"><span>${kindName(kind)}</span></th>
          <th class="players"><span>${t("players")}</span></th>
          <th class="score"><span>${t(game.group_score.by)}</span></th>
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>
  `;
}

/**
 * The first row's bar is full, and the others fall short by their distance from it. That holds for
 * negative scores too, and when the lowest wins. An unranked group has no bar.
 * @param {Group[]} groups
 * @returns {(group: Group) => number}
 */
function barLengths(groups) {
  const scores = groups.filter(({ rank }) => rank).map(({ score }) => score);
  const range = Math.max(0, ...scores) - Math.min(0, ...scores);
  return ({ rank, score }) => (rank && range > 0 ? 1 - Math.abs(score - scores[0]) / range : 0);
}
