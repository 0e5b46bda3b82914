import { BoardTable, metal, nameOf } from "../../lib/board.js";
import { formatNumber, formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { useTable } from "../../lib/game.js";
import { useUpcoming } from "../../lib/periods.js";
import { Finality } from "../../lib/rounds.js";
import { classes, html, useEffect, useRef } from "../../lib/ui.js";
import { Pending } from "../frame.js";
import { emptyBoard, PAGE_SIZE, Pager } from "../standings.js";
import { t as common } from "../words.js";
import { go, Link } from "../address.js";
import { friends } from "./extras.js";
import { useProfile } from "./profile.js";

/** @import { Page, View } from "../../lib/game.js" */
/** @import { Entry, Standing } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */
/** @import { Profile } from "./profile.js" */

const t = translator({
  you: { en: "You", zh: "我排第" },
  aroundMe: { en: "Around me", zh: "我的附近" },
  around: { en: "Around {name}", zh: "{name} 的附近" },
  toTop: { en: "Back to the top", zh: "回到榜首" },
  players: { en: "{count} players", one: "1 player", zh: "共 {count} 人" },
  upcoming: { en: "The first season has not started yet.", zh: "第一个赛季尚未开始。" },
  emptyPage: { en: "The board does not go this far.", zh: "榜单没有这么长。" },
  notHere: { en: "This player is not on this board.", zh: "这位玩家不在此榜上。" },
});

/**
 * One board: the visitor's place on it, its rows, and the way to its other rows.
 * @param {{scene: Scene, view: View, own: Profile}} props
 */
export function Ranking({ scene, view, own }) {
  const { game, visitor, site } = scene;
  const board = useTable(game.game_id, view, PAGE_SIZE, site.account.user?.token);
  const regional = useProfile(scene, view.region && visitor.userId, view.region);
  const page = board.shown;
  const top = useScrollOnArrival(view, Boolean(board.data));

  if (board.error?.code === "not_ranked") {
    return html`<p class="empty">${t("notHere")} <${Link} to=${{}}>${t("toTop")}<//></p>`;
  }
  if (!page) return html`<${Pending} error=${board.error} />`;
  const standing = view.friendsOf
    ? page.me && { ...page.me, total: page.total }
    : (view.region ? regional : own).dimensions?.[view.dimension];
  const total = page.total + (page.unranked_total ?? 0);
  const showsCount = page.total > 0 && (page.total <= PAGE_SIZE || view.around);
  /** @param {number} offset */
  const turn = (offset) => go({ page: offset ? String(offset / PAGE_SIZE + 1) : "" });
  return html`
    <div ref=${top} class="stack ranking" aria-busy=${!board.data}>
      <${Finality} table=${page} />
      <${OwnLine} ...${{ scene, view, page, standing }} />
      <${Rows} ...${{ scene, view, page }} />
      ${friends && html`<${friends.Unranked} scene=${scene} people=${page.unranked} />`}
      ${
        total > PAGE_SIZE &&
        !view.around &&
        page.view.offset < total &&
        html`<${Pager} page=${{ offset: page.view.offset, total }} onTurn=${turn} />`
      }
      ${showsCount && html`<p class="hint footnote">${t("players", { count: page.total })}</p>`}
    </div>
    ${friends && view.friendsOf && page.view.friendsOf === view.friendsOf && html`<${friends.ManageFriends} scene=${scene} page=${page} />`}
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

/** @param {{scene: Scene, view: View, page: Page}} props */
function Rows({ scene: { game, site, visitor, inspect }, view, page }) {
  const isUpcoming = useUpcoming(page);
  if (page.total === 0) {
    return html`<p class="empty">${isUpcoming ? t("upcoming") : emptyBoard(view)}</p>`;
  }
  if (page.entries.length === 0) {
    return page.unranked?.length
      ? null
      : html`<p class="empty">${t("emptyPage")} <${Link} to=${{}}>${t("toTop")}<//></p>`;
  }
  /** @param {Entry} entry */
  const detail = (entry) =>
    view.friendsOf
      ? friends && html`<${friends.Activity} entry=${entry} game=${game} />`
      : !view.region &&
        entry.region &&
        html`<span class="department">${site.places?.nameOf(entry.region)}</span>`;
  return html`
    <${BoardTable}
      key=${JSON.stringify(page.view)}
      entries=${page.entries}
      game=${game}
      ownId=${view.around ?? visitor.userId}
      detail=${detail}
      onPick=${inspect}
    />
  `;
}

/** @param {{scene: Scene, view: View, page: Page, standing?: Standing | null}} props */
function OwnLine({ scene: { game, visitor, isPast }, view, page, standing }) {
  const { player } = visitor.identity;
  const back = view.around && html`<${Link} class="button small" to=${{}}>${t("toTop")}<//>`;
  if (!standing && view.around) {
    const centre = page.entries.find(({ user_id }) => user_id === view.around);
    const name = nameOf(centre ?? { user_id: view.around });
    return html`<div class="own-line">
      <p>${t("around", { name })}</p>
      ${back}
    </div>`;
  }
  if (!standing) {
    // Looking oneself up in the quiz needs an answer, even if it is no.
    if (!player || visitor.quiz.standing !== null) return null;
    return html`<div class="own-line">
      <p class="muted">
        <bdi>${player.name}</bdi> · ${common(isPast ? "unrankedPast" : "unranked")}
      </p>
    </div>`;
  }
  const { rank, total, score, user_id, tier, tier_rank } = standing;
  const around = html`<${Link}
    class="button small"
    to=${{ around: user_id, tier: "", department: "", team: "" }}
    >${t("aroundMe")}<//
  >`;
  return html`
    <section class=${classes("own-line", metal(rank))} aria-label=${common("myRank")}>
      <p>
        <span class="muted">${t("you")}</span> <strong>${formatNumber(rank)}</strong>${" "}
        <span class="muted">${common("outOf", { total })}</span>${" "}
        <b>${formatScore(game, score)}</b>${" "}
        ${tier && html`<span class="badge tier"><bdi>${tier}</bdi> #${formatNumber(tier_rank)}</span>`}
      </p>
      ${back || (!view.friendsOf && around)}
    </section>
  `;
}
