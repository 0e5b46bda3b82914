import { BoardTable, metal } from "../../lib/board.js";
import { formatMoment, formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { useTable } from "../../lib/platform/table.js";
import { StaleNotice } from "../../lib/status.js";
import { classes, html, useEffect, useRef } from "../../lib/ui.js";
import { PAGE_SIZE, Pager } from "../standings.js";
import { t as common } from "../words.js";
import { go, Link } from "./address.js";
import { friends, regions } from "./extras.js";
import { useProfile } from "./profile.js";

/** @import { TablePage, View } from "../../lib/platform/table.js" */
/** @import { Entry, Standing } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */
/** @import { Profile } from "./profile.js" */

const t = translator({
  you: { en: "You", zh: "我排第" },
  aroundMe: { en: "Around me", zh: "我的附近" },
  toTop: { en: "Back to the top", zh: "回到榜首" },
  players: { en: "{count} players", one: "1 player", zh: "共 {count} 人" },
  emptyPast: { en: "Nobody was ranked in this period.", zh: "这一期没有人上榜。" },
  emptyPage: { en: "The board does not go this far.", zh: "榜单没有这么长。" },
  cached: {
    en: "Saved copy from {time}. Waiting for the live board.",
    zh: "这是 {time} 保存的榜单，正在等待最新数据。",
  },
  asOf: { en: "as of {time}", zh: "截至 {time}" },
});

/**
 * One board: the visitor's place on it, its rows, and the way to its other rows.
 * @param {{scene: Scene, view: View, own: Profile}} props
 */
export function Ranking({ scene, view, own }) {
  const { arena, visitor, site, revision } = scene;
  const { user } = site.account;
  const changes = [revision, user?.name, user?.region_id, view.friendsOf && site.circle?.size];
  const board = useTable(arena, view, PAGE_SIZE, { token: user?.token, changes });
  const regional = useProfile(scene, view.region && visitor.userId, view.region);
  const page = board.data;
  const top = useScrollOnArrival(view, board.hasArrived);

  if (!page || (!board.hasArrived && board.error)) {
    return html`<p class="empty" role="status">${board.error?.message ?? common("loading")}</p>`;
  }
  const standing = view.friendsOf
    ? page.me && { ...page.me, total: page.total }
    : (view.region ? regional : own).dimensions?.[view.dimension];
  const total = page.total + (page.unranked_total ?? 0);
  /** @param {number} offset */
  const turn = (offset) => go({ page: offset ? String(offset / PAGE_SIZE + 1) : "" });
  return html`
    <div
      ref=${top}
      class=${classes("stack ranking", board.isCached && "cached")}
      aria-busy=${!board.hasArrived}
    >
      ${
        board.isCached && arena.isCutOff
          ? html`<p class="notice warn stale" role="alert">
              ${t("cached", { time: formatMoment(board.updatedAt ?? 0) })}
            </p>`
          : html`<${StaleNotice} polled=${board} />`
      }
      <${OwnLine} ...${{ scene, view, standing }} />
      <${Rows} ...${{ scene, view, page }} />
      ${friends && html`<${friends.Unranked} scene=${scene} people=${page.unranked} />`}
      ${
        total > PAGE_SIZE &&
        !view.around &&
        page.offset < total &&
        html`<${Pager} page=${{ offset: page.offset, total }} onTurn=${turn} />`
      }
      <${Footnote} view=${view} page=${page} />
    </div>
  `;
}

/**
 * A ref for the board, which comes into view when another part of it has arrived.
 * @param {View} view
 * @param {boolean} hasArrived
 */
function useScrollOnArrival({ offset, around }, hasArrived) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const part = `${offset} ${around}`;
  const shown = useRef(part);
  useEffect(() => {
    if (!hasArrived || shown.current === part) return;
    shown.current = part;
    const isOutOfSight = (element.current?.getBoundingClientRect().top ?? 0) < 0;
    if (around || isOutOfSight) element.current?.scrollIntoView();
  }, [part, hasArrived]);
  return element;
}

/** @param {{scene: Scene, view: View, page: TablePage}} props */
function Rows({ scene: { arena, visitor, inspect }, view, page }) {
  if (page.total === 0) {
    const now = common(view.department ? "emptyDepartment" : "empty");
    return html`<p class="empty">${view.date ? t("emptyPast") : now}</p>`;
  }
  if (page.entries.length === 0) {
    return page.unranked?.length
      ? null
      : html`<p class="empty">${t("emptyPage")} <${Link} to=${{}}>${t("toTop")}<//></p>`;
  }
  /** @param {Entry} entry */
  const detail = (entry) =>
    view.friendsOf
      ? friends && html`<${friends.Activity} entry=${entry} order=${arena.game?.order} />`
      : !view.region &&
        entry.region &&
        html`<span class="department">${regions?.nameOf(entry.region)}</span>`;
  return html`
    <${BoardTable}
      key=${page.key}
      entries=${page.entries}
      contest=${arena}
      ownId=${view.around ?? visitor.userId}
      arrows
      detail=${detail}
      onPick=${inspect}
    />
  `;
}

/** @param {{scene: Scene, view: View, standing?: Standing | null}} props */
function OwnLine({ scene: { visitor }, view, standing }) {
  const { player } = visitor.identity;
  const back = view.around && html`<${Link} class="button small" to=${{}}>${t("toTop")}<//>`;
  if (!standing) {
    // Looking oneself up in the quiz needs an answer, even if it is no.
    const isUnknown = player && !visitor.usesAccount && !visitor.userId;
    if (!isUnknown && !back) return null;
    return html`<div class="own-line">
      <p class="muted">${isUnknown && html`<bdi>${player.name}</bdi> · ${common("unranked")}`}</p>
      ${back}
    </div>`;
  }
  const { rank, total, score, user_id, tier, tier_rank } = standing;
  const around = html`<${Link}
    class="button small"
    to=${{ around: user_id, tier: "", department: "" }}
    >${t("aroundMe")}<//
  >`;
  return html`
    <section class=${classes("own-line", metal(rank))} aria-label=${common("myRank")}>
      <p>
        <span class="muted">${t("you")}</span> <strong>${formatNumber(rank)}</strong>${" "}
        <span class="muted">${common("outOf", { total })}</span>${" "}
        <b>${formatNumber(score)}</b>${" "}
        ${tier && html`<span class="badge tier"><bdi>${tier}</bdi> #${formatNumber(tier_rank)}</span>`}
      </p>
      ${back || (!view.friendsOf && around)}
    </section>
  `;
}

/** @param {{view: View, page: TablePage}} props */
function Footnote({ view, page: { total, as_of } }) {
  const notes = [
    total > 0 && (total <= PAGE_SIZE || view.around) && t("players", { count: total }),
    as_of && t("asOf", { time: formatMoment(as_of) }),
  ].filter(Boolean);
  return notes.length > 0 && html`<p class="hint footnote">${notes.join(" · ")}</p>`;
}
