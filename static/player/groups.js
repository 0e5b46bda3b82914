// The tables of departments, teams and regions, and where the player's own groups stand.
import { api } from "../lib/api.js";
import { metal } from "../lib/board.js";
import { useData } from "../lib/data.js";
import { formatScore } from "../lib/format.js";
import { periodQuery, useGroupTable } from "../lib/game.js";
import {
  GROUP_KINDS,
  groupName,
  groupRule,
  GroupTable,
  kindName,
  kindTitle,
  shortfall,
} from "../lib/groups.js";
import { translator } from "../lib/i18n.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { Pager } from "./standings.js";
import { t as common } from "./words.js";

/** @import { Reading } from "../lib/data.js" */
/** @import { Period } from "../lib/game.js" */
/** @import { Entry, Game, Group, GroupKind } from "../lib/types.js" */

/** @typedef {ReturnType<typeof useGroups>} Groups */

const t = translator({
  kinds: { en: "Kinds of group", zh: "团体类别" },
  own: { en: "My groups", zh: "我所在的团体" },
  place: { en: "No. {rank} of {total}", zh: "第 {rank} 名，共 {total} 个" },
  unranked: { en: "Not ranked yet", zh: "暂无名次" },
  none: { en: "No group has a score in this period.", zh: "这一期还没有团体成绩。" },
  pick: { en: "Pick one to see its members.", zh: "点选即可查看成员。" },
});

const GROUPS_A_PAGE = 10;
const KINDS_INTERVAL = 120_000;

/**
 * The kinds of group that a game has. Most games have none, so this is not asked at each change, but
 * seldom, and when the rows in sight name other kinds than before.
 * @param {Game | undefined} game
 * @param {number | undefined} round a past one
 * @param {(Entry | null | undefined)[]} inSight
 */
function useKinds(game, round, inSight) {
  const named = GROUP_KINDS.filter((kind) => inSight.some((entry) => entry?.[kind]));
  /** @type {(gameId: string, version: unknown) => Promise<{totals: Record<GroupKind, number>}>} */
  const read = (gameId) => api(`/api/games/${gameId}/groups`, { query: { round } });
  const options = { quiet: true, every: KINDS_INTERVAL };
  const { last } = useData(read, game ? [game.game_id, [game.round, named]] : null, options);
  return GROUP_KINDS.filter((kind) => named.includes(kind) || last?.totals[kind]);
}

/**
 * One page of one kind's table, which is all that a phone keeps current.
 * @param {Game | undefined} game
 * @param {Period} period
 * @param {Entry[] | undefined} leaders the rows that the page has anyway
 * @param {Entry | null | undefined} standing the player's, which names their groups
 */
export function useGroups(game, period, leaders = [], standing) {
  const kinds = useKinds(game, period.round, [...leaders, standing]);
  const [asked, show] = useState({ kind: kinds[0], offset: 0 });
  const view = kinds.includes(asked.kind) ? asked : { kind: kinds[0], offset: 0 };
  const table = useGroupTable(game?.game_id, view.kind && { ...period, ...view }, GROUPS_A_PAGE);

  const isPastTheEnd = view.offset > 0 && table.data?.entries.length === 0;
  useEffect(() => void (isPastTheEnd && show({ ...view, offset: 0 })), [isPastTheEnd]);
  return { kinds, view, period, table, standing, show };
}

/**
 * @typedef {object} Props
 * @property {Game} game
 * @property {Groups} groups
 * @property {(kind: GroupKind, name: string) => string} [nameOf]
 */

/** @param {Props & {onPick: (kind: GroupKind, name: string) => void}} props `onPick` shows a group's members */
export function GroupsCard({ game, groups, nameOf = groupName, onPick }) {
  const { kinds, view, show } = groups;
  if (kinds.length === 0) return null;
  const tabs = kinds.map(
    (kind) => html`
      <button
        type="button"
        aria-pressed=${kind === view.kind}
        onClick=${() => show({ kind, offset: 0 })}
      >
        ${kindTitle(kind)}
      </button>
    `,
  );
  return html`
    <section class="card stack group-card" aria-label=${kindTitle(view.kind)}>
      ${kinds.length > 1 ? html`<div class="segments" role="group" aria-label=${t("kinds")}>${tabs}</div>` : html`<h2>${kindTitle(view.kind)}</h2>`}
      <p class="hint">${groupRule(game)}</p>
      <${Rows} ...${{ game, groups, nameOf, onPick }} />
    </section>
  `;
}

/** @param {Required<Parameters<typeof GroupsCard>[0]>} props */
function Rows({ game, groups: { table, standing, show }, nameOf, onPick }) {
  if (!table.shown) return html`<p class="muted">${table.error?.message ?? common("loading")}</p>`;
  const { entries, total, view } = table.shown;
  const { kind, offset } = view;
  if (total === 0) return html`<p class="muted">${t("none")}</p>`;
  return html`
    <${GroupTable}
      ...${{ game, kind }}
      groups=${entries}
      own=${standing?.[kind]}
      nameOf=${(/** @type {string} */ name) => nameOf(kind, name)}
      onPick=${(/** @type {string} */ name) => onPick(kind, name)}
    />
    <p class="hint">${t("pick")}</p>
    ${
      total > GROUPS_A_PAGE &&
      html`<${Pager}
        page=${{ offset, total }}
        size=${GROUPS_A_PAGE}
        range="groupRange"
        onTurn=${(/** @type {number} */ offset) => show({ kind, offset })}
      />`
    }
  `;
}

/** @param {Props} props */
export function OwnGroups({ game, groups, nameOf = groupName }) {
  const lines = groups.kinds.flatMap((kind) => {
    const name = groups.standing?.[kind];
    if (!name) return [];
    return html`<${OwnGroup}
      key=${kind}
      ...${{ game, groups, kind, name }}
      label=${nameOf(kind, name)}
    />`;
  });
  return (
    lines.length > 0 && html`<section class="own-groups" aria-label=${t("own")}>${lines}</section>`
  );
}

/**
 * A group's place. It is read by itself only when the page of the table does not have it.
 * @param {Game} game
 * @param {Groups} groups
 * @param {GroupKind} kind
 * @param {string} name
 */
function usePlace({ game_id }, { view, period, table }, kind, name) {
  const page = view.kind === kind ? table.data : undefined;
  const index = page?.entries.findIndex((group) => group.name === name) ?? -1;
  const pushed =
    page && index >= 0
      ? { ...page.entries[index], offset: view.offset + index, total: page.total }
      : undefined;
  const path = `/api/games/${game_id}/groups/${kind}/${encodeURIComponent(name)}`;
  const paused = view.kind === kind && !page;
  /** @type {Reading<Group & {offset: number, total: number}>} */
  const place = useData(api, [path, { query: periodQuery(period) }], { pushed, paused });
  return place.shown;
}

/** @param {{game: Game, groups: Groups, kind: GroupKind, name: string, label: string}} props */
function OwnGroup({ game, groups, kind, name, label }) {
  const place = usePlace(game, groups, kind, name);
  if (!place) return null;
  const { rank, total, offset, score } = place;
  const showInTable = () => {
    groups.show({ kind, offset: offset - (offset % GROUPS_A_PAGE) });
    document.querySelector(".group-card")?.scrollIntoView();
  };
  return html`
    <button type="button" class=${classes("own-group", metal(rank ?? 0))} onClick=${showInTable}>
      <span><small>${kindName(kind)}</small> <bdi>${label}</bdi></span
      >${" "}
      <span>
        <small>${rank ? formatScore(game, score) : shortfall(game, place)}</small>${" "}
        <b>${rank ? t("place", { rank, total }) : t("unranked")}</b>
      </span>
    </button>
  `;
}
